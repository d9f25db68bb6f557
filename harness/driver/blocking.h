// The host's choice of block sizes, loop order, buffer layout and formats. Any valid choice gives
// the same values; these functions look for a fast one. They never look at the mode, so that all
// three modes run the same blocks.
#ifndef WEFT_DRIVER_BLOCKING_H
#define WEFT_DRIVER_BLOCKING_H

#include "harness/engine/engine.h"

// An operand in one format.
typedef struct {
    weft_format format;
    double bytes, pieces; // stored and decoded, for each coordinate
} weft_storage;

typedef struct {
    int count;
    weft_storage at[WEFT_FORMAT_COUNT];
} weft_storage_list;

typedef struct {
    weft_array array;
    const weft_host_engine *engine;
    weft_geometry geometry;
    // As fast as the bus, whatever the real one: a plan that followed the bandwidth could be slower
    // with more of it.
    weft_memory_timing memory;
    double input_density, weight_density;
    // For the input and the weights: whether the format may change, and a conv's candidates.
    bool is_format_free[2];
    weft_storage_list storages[2];
} weft_planning;

void weft_choose_conv_blocks(weft_descriptor *descriptor, const weft_planning *planning);
void weft_choose_attention_blocks(weft_descriptor *descriptor, weft_problem problem,
                                  const weft_planning *planning);

// Sets `stage_results` to suit the blocks, and says whether the descriptor is then valid.
bool weft_accept_blocking(weft_descriptor *descriptor, weft_problem problem, weft_array array);

// Sets the pitches for the block sizes; with `padded`, readers lie a whole number of word pairs
// apart. False if the block does not fit the buffers.
bool weft_lay_out_block(weft_descriptor *descriptor, weft_array array, bool padded);
// Puts the input's lines `pitch` apart. False if they then do not fit.
bool weft_space_lines(weft_descriptor *d, weft_array array, int64_t pitch);

typedef struct {
    int shift;
    double cycles; // for a fetch, on average
} weft_banking;

// The best bank shift for readers that lie `pitch` coordinates apart.
weft_banking weft_choose_banking(int64_t pitch, int readers, int buffer_bytes);

// The share of strips whose readers meet in a bank because they lie on two lines of the input.
double weft_line_conflicts(const weft_descriptor *descriptor, int readers);
// Pads the input's lines so that none do in a block of full width. False if they then do not fit
// the buffer.
bool weft_stagger_lines(weft_descriptor *descriptor, weft_array array, int readers);

// Good enough to rank plans by. The predictions that are reported are the golden model's.
typedef struct {
    double dense, skipping; // cycles
    double bytes;
} weft_estimate;

typedef struct {
    weft_descriptor descriptor;
    weft_estimate estimate;
    double cost; // the geometric mean of the two counts of cycles, and a little for the bytes
} weft_plan;

// Tries the blocks of `trial` in each loop order and storage, and keeps in `best` what costs less.
void weft_improve_plan(weft_plan *best, const weft_descriptor *trial, const weft_planning *planning,
                       double fetch_cycles);

// fmax() and fmin() are calls into the library, which a search would spend most of its time in.
static inline double weft_greater(double a, double b) {
    return a > b ? a : b;
}

static inline double weft_lesser(double a, double b) {
    return a < b ? a : b;
}

#endif
