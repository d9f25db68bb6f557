// The units that only attention has: its walker, and softmax.
#ifndef WEFT_TIMING_ATTENTION_UNITS_H
#define WEFT_TIMING_ATTENTION_UNITS_H

#include "golden/job/attention.h"
#include "golden/timing/links.h"

enum { WEFT_MAX_BLOCK_QUERIES = WEFT_BLOCK_STRIPS * WEFT_MAX_ARRAY_SIDE };

typedef enum {
    WEFT_STEP_BEGIN_PASS,
    WEFT_STEP_NEXT_TILE,
    WEFT_STEP_LOAD_SUMMARY,
    WEFT_STEP_AWAIT_SUMMARY,
    WEFT_STEP_EXPECT_MASK,
    WEFT_STEP_LOAD_MASK,
    WEFT_STEP_MULTIPLY_KEYS,
    WEFT_STEP_REPLAY,
    WEFT_STEP_MULTIPLY_VALUES,
    WEFT_STEP_FENCE,
    WEFT_STEP_DIVIDE,
    WEFT_STEP_FINISHED,
} weft_attention_step;

typedef struct {
    const weft_context *job;
    weft_queue *queues; // of each kind
    weft_buffer *mask_buffer;
    const weft_timeline *scores_answered;

    int64_t free; // the cycle after the last step
    weft_attention_step step;
    weft_attention_place place;
    bool queries_loaded;
    int64_t masks, spills; // so far
    int64_t summaries;     // in this pass
} weft_attention_walker;

// The tile of keys that was multiplied last.
typedef struct {
    int64_t first; // 1 + its first row
    int16_t values[WEFT_KEY_TILE * WEFT_MAX_HEAD_SIZE];
} weft_key_cache;

// One query's part of a weft_factor_queue's item.
typedef struct {
    weft_merge merge;
    int32_t reciprocal;
} weft_factors;

// Which probabilities are zero decides the cycles, so the model has to compute them.
typedef struct {
    const weft_context *job;
    weft_queue *blocks;
    weft_buffer *masks, *scores;
    weft_probability_queue *probabilities;
    weft_factor_queue *factors;

    weft_softmax_constants constants;
    int64_t free, next_slot, query;
    weft_running running[WEFT_MAX_BLOCK_QUERIES];
    weft_factors factor_values[WEFT_KEPT_STRIPS][WEFT_MAX_ARRAY_SIDE];
    weft_key_cache keys;
} weft_softmax_unit;

// Each takes one step of its rule, and is false if that has to wait.
bool weft_walk_attention(weft_attention_walker *walker);
bool weft_run_softmax(weft_softmax_unit *softmax);

// For one query of the place's block, and the place's tile of keys. A masked key's score is 0.
weft_scores weft_score_keys(const weft_context *job, weft_key_cache *keys,
                            const weft_attention_place *place, int64_t query);

#endif
