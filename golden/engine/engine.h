// The contract of a dataflow's timing rules. An engine lies between the operand buffers and the
// drain. It sees its blocks, when buffers are filled and when sums are drained, and nothing else of
// the model. What it allows of a job is in golden/job/dataflow.h, and parts to build it from are in
// golden/engine/common/.
//
// For each block, in order, an engine
//   1. waits for it with weft_head(), and calls weft_pop() when it needs it no more;
//   2. calls weft_take_operand() for each operand that the block `loads`, which also frees the half
//      that it read until then, and fetches with weft_read_views();
//   3. counts each cycle of each PE in one state, and the PEs' `clock_edges` and `intersections`;
//      if weft_signs_edges(), it also gives each edge's cycle to weft_sign_pe();
//   4. if the block enters the drain's queue, records each of its tiles in `sums->summed`.
#ifndef WEFT_ENGINE_ENGINE_H
#define WEFT_ENGINE_ENGINE_H

#include "golden/engine/common/pes.h"
#include "golden/job/dataflow.h"
#include "golden/timing/buffer/buffer.h"

typedef struct {
    weft_queue *blocks;
    weft_operand_buffer *input, *weight;
    weft_sums *sums;
    // Only attention uses these. A block's mask is at the head of softmax's queue.
    weft_probability_queue *probabilities;
    const weft_timeline *softmax_popped;
} weft_engine_ports;

typedef struct weft_engine {
    // `state` is the engine's alone, and starts as so many zeros; with events, `event_bytes` more.
    size_t state_bytes, event_bytes;
    // `job`, and all that the ports point to, last as long as `state`.
    void (*open)(void *state, const weft_context *job, const weft_engine_ports *ports);
    // Goes on for as long as all that it waits for is known, and says whether it did at all.
    bool (*run)(void *state);
    // The job took `cycles`: counts those that the PEs have left. In `dense`, the caller then sets
    // every PE's `clock_edges` to `cycles`.
    void (*finish)(void *state, int64_t cycles);
    // Only for events: a sum of the tile that the drain is about to record in `sums->started`.
    uint32_t (*held_sum)(const void *state, const weft_tile *tile, int row, int column);
    // What weft_conv_run() gives, in the dataflow's own order. NULL if that is the same.
    weft_status (*conv_run)(const weft_conv *conv, weft_array array, weft_split split,
                            int32_t *output, weft_conv_summary *summary);
} weft_engine;

#define WEFT_DECLARE_ENGINE(code, name) extern const weft_engine weft_##name##_engine;
WEFT_DATAFLOWS(WEFT_DECLARE_ENGINE)

// What the rules of an outside engine define.
extern const weft_engine weft_rules;

// For an outside engine without rules, those of the plainest dataflow. They drain the same sums in
// the same order, but their timing says nothing of it.
const weft_engine *weft_engine_of(weft_array array);

#endif
