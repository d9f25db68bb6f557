// The blocks that a job is cut into, and the boxes of the tensors that each needs.
#ifndef WEFT_JOB_BLOCK_H
#define WEFT_JOB_BLOCK_H

#include "golden/job/array.h"

#ifdef __cplusplus
extern "C" {
#endif

// What a load fills.
typedef enum {
    WEFT_TARGET_INPUT,
    WEFT_TARGET_WEIGHT,
    WEFT_TARGET_BIAS,
    WEFT_TARGET_MULTIPLIER,
    WEFT_TARGET_SHIFT,
    WEFT_TARGET_VALUE,
    WEFT_TARGET_SCORES,
    WEFT_TARGET_MASK,
    WEFT_TARGET_COUNT,
} weft_target;

typedef enum {
    WEFT_LOOP_CHANNEL,
    WEFT_LOOP_TAP,
    WEFT_LOOP_FILTER_LINE,
    WEFT_LOOP_FILTER,
    WEFT_LOOP_PIXEL,
    WEFT_LOOP_LINE,
    WEFT_LOOP_IMAGE,
    WEFT_LOOP_GROUP,
    WEFT_LOOP_COUNT,
} weft_loop;

// Runs of `length` coordinates, at every point of three outer ranks.
typedef struct {
    int64_t source, destination, length;
    int64_t extent[3], stride[3], pitch[3];
} weft_box;

// Those who take blocks.
typedef enum {
    WEFT_QUEUE_LOAD,
    WEFT_QUEUE_TILE,
    WEFT_QUEUE_DRAIN,
    WEFT_QUEUE_WRITE,
    WEFT_QUEUE_SOFTMAX,
    WEFT_QUEUE_COUNT,
} weft_queue_kind;

// Where a block's sums go.
typedef enum {
    WEFT_DRAIN_RESULTS,
    WEFT_DRAIN_SCORES,
    WEFT_DRAIN_MERGE,  // into the running numerators
    WEFT_DRAIN_DIVIDE, // it has no sums, and takes the numerators instead
} weft_drain_kind;

// The first four are the passes.
typedef enum {
    WEFT_SOFTMAX_ONLINE,
    WEFT_SOFTMAX_MAXIMUM,
    WEFT_SOFTMAX_SUM,
    WEFT_SOFTMAX_WEIGH,
    WEFT_SOFTMAX_RECIPROCAL,
    WEFT_SOFTMAX_AWAIT_MASK,
} weft_softmax_op;

// Where a block of attention stands. Rows count queries or keys over all heads.
typedef struct {
    weft_softmax_op op;
    bool first;                   // live tile of its pass
    bool takes_mask;              // as softmax ends the block, which frees the mask's buffer
    int64_t query_row, key_row;   // of the block's first query, and of its head's first key
    int64_t tile, keys;           // keys: in this tile
    int64_t first_query, queries; // the part of the block that softmax takes
} weft_attention_place;

typedef struct {
    bool enters[WEFT_QUEUE_COUNT];
    bool loads[WEFT_TARGET_COUNT];
    bool new_constants;
    bool continues; // the drain adds its sums to those of the block before
    bool last;
    weft_drain_kind kind;
    int64_t pixels, filters; // the PE rows' and the columns' items

    int64_t origin[WEFT_LOOP_COUNT], extent[WEFT_LOOP_COUNT];
    int64_t top, left; // the input point under the first tap; negative in the padding
    int64_t first_filter;

    weft_attention_place place;
    int64_t softmax_blocks; // before this one
} weft_block;

int64_t weft_box_runs(const weft_box *box);
void weft_box_run(const weft_box *box, int64_t run, int64_t *source, int64_t *destination);
// Joins the inner ranks that are contiguous both in memory and in the buffer into longer runs.
weft_box weft_box_flatten(weft_box box);
weft_box weft_box_of_lines(int64_t source, int64_t count, int64_t length, int64_t stride,
                           int64_t pitch);

static inline int64_t weft_common_divisor(int64_t a, int64_t b) {
    return b == 0 ? a : weft_common_divisor(b, a % b);
}

static inline int64_t weft_divide_up(int64_t value, int64_t divisor) {
    return (value + divisor - 1) / divisor;
}

#ifdef __cplusplus
}
#endif

#endif
