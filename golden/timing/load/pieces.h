// How each format falls into the pieces that the decoder reads, one a cycle.
#ifndef WEFT_TIMING_LOAD_PIECES_H
#define WEFT_TIMING_LOAD_PIECES_H

#include "golden/formats/image.h"
#include "golden/timing/context.h"

// A run, as the decoder sees it. Coordinates are those in memory.
typedef struct {
    weft_format format;
    const uint32_t *occupancy; // unused for a dense run
    weft_piece_limits limits;
    int64_t first, end;
    int64_t shift; // from a coordinate to its address in the buffer
} weft_stream;

// Where the decoder stands in it.
typedef struct {
    int64_t coordinate, bytes_left;
    int64_t segment_end, entry; // of rle
} weft_cursor;

// What the decoder reads in one cycle: the coordinates from `first` up to `end`.
typedef struct {
    int64_t first, end;
    int64_t needs, bytes, metadata;
    int64_t line;          // the address of the line that they lie in
    uint32_t slots;        // a bit for each 32 lanes of it that get a stored value of the run
    bool leaves_line_open; // the run's next piece is known to lie in it too
} weft_piece;

// Moves the cursor past the next piece.
void weft_next_piece(const weft_stream *stream, weft_cursor *cursor, weft_piece *piece);
// Of the chunk that starts at `first`, in a format that has pointers. Only bitmask needs `size`.
int64_t weft_chunk_bytes(weft_format format, const uint32_t *occupancy, int64_t first,
                         int64_t size);

#endif
