// Where a block lies in the operand buffers, and what it then costs to read.
#ifndef WEFT_DRIVER_LAYOUT_H
#define WEFT_DRIVER_LAYOUT_H

#include "harness/engine/engine.h"

// What begins at a whole slot, or at half of one if it is that short. That spares the readers words
// and conflicts, and cuts the loads into shorter runs.
typedef enum {
    WEFT_ALIGN_NOTHING,
    WEFT_ALIGN_READERS, // each pixel, or each filter
    WEFT_ALIGN_RUNS,    // each run of a filter too
} weft_alignment;

// These set an operand's pitches for the block sizes. False if its box does not fit the buffer.
bool weft_lay_out_input(weft_descriptor *d, weft_array array, weft_alignment alignment);
bool weft_lay_out_weights(weft_descriptor *d, weft_array array, weft_alignment alignment);
// Puts the input's lines `pitch` apart.
bool weft_space_lines(weft_descriptor *d, weft_array array, int64_t pitch);
// Puts them so far apart that a strip on two lines meets in no more banks than a strip on one.
bool weft_stagger_lines(weft_descriptor *d, weft_array array, int readers);

// The readers of one buffer.
typedef struct {
    int64_t count, pitch;
    int64_t length, lanes; // of a run, and the most of it in a fetch
    int64_t step;          // runs begin at multiples of this power of two
} weft_readers;

weft_readers weft_input_readers(const weft_descriptor *d, const weft_host_engine *engine,
                                weft_array array, int count);
weft_readers weft_weight_readers(const weft_descriptor *d, const weft_host_engine *engine,
                                 weft_array array);

typedef struct {
    int shift;
    weft_fetch_cycles cycles;
    bool is_ideal; // no layout would be faster
} weft_banking;

// The best bank shift.
weft_banking weft_choose_banking(const weft_readers *readers, weft_array array);
// The share of strips whose readers meet in a bank because they lie on two lines of the input.
double weft_line_conflicts(const weft_descriptor *d, weft_array array, int readers);

#endif
