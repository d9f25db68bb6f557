// The host's choice of block sizes, loop order, buffer layout and formats. Any valid choice gives
// the same values; these functions look for a fast one. They never look at the mode, so that all
// three modes run the same blocks.
#ifndef WEFT_DRIVER_BLOCKING_H
#define WEFT_DRIVER_BLOCKING_H

#include "harness/driver/job.h"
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
    // With `plan_bandwidth`, whatever the real one: a plan that followed that could be slower with
    // more of it.
    weft_memory_timing memory;
    weft_sparsity input, weight;
    const bool *is_format_free;    // for each target
    weft_storage_list storages[2]; // a conv's candidates for the input and the weights
    weft_block_wish wish;
} weft_planning;

void weft_choose_conv_blocks(weft_descriptor *descriptor, const weft_planning *planning);
void weft_choose_attention_blocks(weft_descriptor *descriptor, weft_problem problem,
                                  const weft_planning *planning);

// Sets `stage_results` to suit the blocks, and says whether the descriptor is then valid.
bool weft_accept_blocking(weft_descriptor *descriptor, weft_problem problem, weft_array array);

#endif
