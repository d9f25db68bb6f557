// The feeder of an array that has a pixel on each row and a filter on each column: docs/timing.md,
// "Fetches". It brings each fetch part by part, and the engine records when it takes one.
#ifndef WEFT_ENGINE_COMMON_FEEDER_H
#define WEFT_ENGINE_COMMON_FEEDER_H

#include "golden/engine/common/projection.h"
#include "golden/engine/common/tiles.h"
#include "golden/engine/engine.h"

// What one fetch brings: a slice, or as much of one as a narrower window holds.
typedef struct {
    const weft_tile *tile;
    bool ends_tile, closes;
    bool continued;         // the next fetch belongs to the same window
    int lane_offset;        // from a lane of the slice to that of the window
    uint32_t left_out;      // the slice's lanes that belong to other windows
    bool probabilities;     // the rows hold them, and the columns values
    bool new_probabilities; // it is the first of their strip
    int64_t present, loaded;
    int64_t position, left; // coordinates of its run before the slice, and from it on
    weft_view views[WEFT_MAX_READERS];
    uint32_t masked_columns[WEFT_MAX_ARRAY_SIDE]; // of each row: keys that its query may not see

    int parts;
    weft_reading readings[2]; // of the rows, and of the columns
} weft_fetch;

// Row r has pixel r mod `pixels` of the strip, and the lanes that are r / `pixels` mod `ways`.
typedef struct {
    int pixels, ways;
} weft_sharing;

typedef struct {
    // The engine sets these.
    const weft_context *job;
    weft_engine_ports ports;
    int window;
    bool skips, shares;
    weft_lanes (*lanes)[WEFT_MAX_READERS]; // only for events: of the last WEFT_KEPT fetches

    weft_tile_builder builder;
    weft_projection projection;
    weft_fetch fetches[WEFT_KEPT];
    weft_timeline entered, fetched; // of fetches
    weft_timeline moved, pushed;    // of parts; the engine records `pushed`

    int piece;                             // of the next fetch, in its slice or its window
    weft_fetch slice;                      // from which narrow windows are being cut
    int64_t run_slices;                    // that have entered
    uint32_t untaken;                      // a bit for each target that the last slice has to take
    bool holds_queries;                    // the loader cannot bring the next ones
    uint32_t allowed[WEFT_MAX_ARRAY_SIDE]; // the keys that each row may see

    int parts_begun; // of the fetch that entered last
    struct {
        int rounds; // 0 if there is none
        int64_t first_read;
        bool ends_fetch;
    } unmoved; // the part that has begun, and has not moved
} weft_feeder;

// Takes all the steps that it can, and says whether it took any.
bool weft_feed(weft_feeder *feeder);

// Holds `*cycle` back until the next part is in the word registers. False if that is not known yet.
static inline bool weft_wait_for_part(const weft_feeder *feeder, int64_t *cycle) {
    return weft_wait(cycle, &feeder->moved, feeder->pushed.count, 1);
}

static inline weft_sharing weft_sharing_of(const weft_feeder *feeder, const weft_tile *tile) {
    const int rows = feeder->job->array.rows;
    weft_sharing sharing = {rows, 1};
    for (int half = weft_banks_of_one_parity(rows + 1) / 4; feeder->shares && half >= tile->rows;
         half /= 2) {
        sharing = (weft_sharing){half, (int)weft_least(2LL * sharing.ways, feeder->window)};
    }
    return sharing;
}

// Only for events: tells `operand` for some lanes of a reader's fetch, numbered from `first_lane`.
void weft_tell_fetched(const weft_feeder *feeder, int64_t index, int reader, uint32_t lanes,
                       int first_lane, int64_t cycle);

// The rest is between the feeder's own rules.

// Moves parts on, and reads the fetch that has its buffers, as far as it can. False if not at all.
bool weft_bring_parts(weft_feeder *feeder);
// In `skip`, moves the projection past the slices after `fetch` that are known to be empty.
void weft_skip_ahead(weft_feeder *feeder, const weft_fetch *fetch);
// Where windows are not as wide as slices: gives the fetch its place in one, and moves on.
void weft_fit_to_window(weft_feeder *feeder, weft_fetch *fetch);
// What weft_project_slice() does for a convolution.
void weft_project_attention(weft_feeder *feeder, weft_fetch *fetch, int64_t cycle);

#endif
