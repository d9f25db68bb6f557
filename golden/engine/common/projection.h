// Which coordinates each reader sees of each slice of a convolution. A reader is a PE row, or the
// number of rows plus a PE column.
#ifndef WEFT_ENGINE_COMMON_PROJECTION_H
#define WEFT_ENGINE_COMMON_PROJECTION_H

#include "golden/job/conv.h"
#include "golden/timing/buffer/buffer.h"

enum { WEFT_MAX_READERS = 2 * WEFT_MAX_ARRAY_SIDE };

// A reader's run: the address of position 0, and the positions that hold data.
typedef struct {
    int64_t address, low, high;
} weft_reach;

// Goes through a tile's filter lines, the runs of each, and the slices of each run.
typedef struct {
    int64_t lines, runs, length; // of the tile
    int64_t line, run, position; // of the next slice
    // A row's image, line and column in the input box; a column's filter and its group's first
    // channel.
    int64_t points[WEFT_MAX_READERS][3];
    weft_reach reaches[WEFT_MAX_READERS];
    weft_reach common; // the positions that hold data for every reader
} weft_projection;

static inline bool weft_at_tile_start(const weft_projection *projection) {
    return (projection->line | projection->run | projection->position) == 0;
}

// Fills in every reader's view of the tile's next slice, which enters in `cycle`.
void weft_project_slice(weft_projection *projection, const weft_context *job, const weft_tile *tile,
                        int64_t cycle, weft_view *views);

// Moves on by one slice; after a tile's last, to the start of the next.
static inline void weft_pass_slice(weft_projection *projection) {
    projection->position += WEFT_SLICE;
    if (projection->position >= projection->length) {
        projection->position = 0;
        if (++projection->run == projection->runs) {
            projection->run = 0;
            projection->line = projection->line + 1 < projection->lines ? projection->line + 1 : 0;
        }
    }
}

// For an engine that has no tiles: the image, line and column in the input box of a block's pixel,
void weft_place_pixel(const weft_descriptor *d, const weft_block *block, int64_t pixel,
                      int64_t point[3]);
// and what that pixel sees of a run. `position` and `end` count coordinates from the run's first.
weft_view weft_pixel_view(const weft_descriptor *d, const weft_block *block, const int64_t *point,
                          int64_t filter_line, int64_t run, int64_t position, int64_t end);

#endif
