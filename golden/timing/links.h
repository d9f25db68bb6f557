// What lies between two units. A unit sees of the others only the links that its rules name, and
// predict.c hands it those.
#ifndef WEFT_TIMING_LINKS_H
#define WEFT_TIMING_LINKS_H

#include "golden/timing/context.h"
#include "golden/timing/timeline.h"

enum {
    // Blocks, runs, tiles and fetches are kept until this many more have come.
    WEFT_KEPT = 64,
    WEFT_KEPT_STRIPS = 2 * WEFT_BLOCK_STRIPS,
};

// From the walker to one of those who take blocks.
typedef struct {
    weft_block items[WEFT_KEPT];
    weft_timeline pushed, popped;
} weft_queue;

// The block at a queue's head, or NULL. `*cycle` is held back until it shows there.
static inline const weft_block *weft_head(const weft_queue *queue, int64_t *cycle) {
    return weft_wait(cycle, &queue->pushed, queue->popped.count, 1)
               ? &queue->items[queue->popped.count % WEFT_KEPT]
               : NULL;
}

static inline void weft_pop(weft_queue *queue, int64_t cycle) {
    weft_record(&queue->popped, cycle);
}

// For a walker, which has all the queues. Holds `*cycle` back until each has room; false if that is
// not known yet.
bool weft_wait_for_queues(const weft_queue *queues, int64_t *cycle);
void weft_push_block(const weft_context *job, weft_queue *queues, const weft_block *block,
                     int64_t cycle);

// What the loader fills. All but the ring of scores have two halves.
typedef enum {
    WEFT_BUFFER_INPUT,
    WEFT_BUFFER_WEIGHT,
    WEFT_BUFFER_CONSTANTS,
    WEFT_BUFFER_MASK,
    WEFT_BUFFER_SCORES,
    WEFT_BUFFER_COUNT,
} weft_buffer_kind;

static inline weft_buffer_kind weft_buffer_of(weft_target target) {
    static const weft_buffer_kind buffers[] = {
        WEFT_BUFFER_INPUT,     WEFT_BUFFER_WEIGHT, WEFT_BUFFER_CONSTANTS, WEFT_BUFFER_CONSTANTS,
        WEFT_BUFFER_CONSTANTS, WEFT_BUFFER_WEIGHT, WEFT_BUFFER_SCORES,    WEFT_BUFFER_MASK};
    return buffers[target];
}

// From the loader to a buffer's reader, who frees one half by taking the other.
typedef struct {
    weft_timeline filled, taken; // of loads
    int64_t places;              // for loads that are filled and not yet taken
} weft_buffer;

// Holds `*cycle` back until the buffer has room for another load.
static inline bool weft_wait_for_room(const weft_buffer *buffer, int64_t *cycle) {
    return weft_wait(cycle, &buffer->taken, buffer->filled.count - buffer->places, 1);
}

// Takes the buffer's next load in `*cycle`, or once it is filled.
static inline bool weft_take(weft_buffer *buffer, int64_t *cycle) {
    if (!weft_wait(cycle, &buffer->filled, buffer->taken.count, 0)) {
        return false;
    }
    weft_record(&buffer->taken, *cycle);
    return true;
}

// From the read port to the decoder, or to the encoder once that reads a staged result back.
typedef struct {
    weft_timeline arrived, landed;
} weft_beats;

// From the finisher to the read port and back: single beats, of its table and then of the residual.
typedef struct {
    weft_timeline asked, arrived;
    int64_t addresses[WEFT_HISTORY];
} weft_beat_reads;

typedef struct {
    const weft_block *block;
    int64_t first_pixel, first_filter; // within the block
    int rows, columns;                 // its pixels and its filters
} weft_tile;

// From the engine to the drain: the tiles whose sums are complete, strip after strip.
typedef struct {
    weft_timeline summed;  // by the engine: the cycle before the drain can start on a tile
    weft_timeline started; // by the drain: the cycle of a tile's first column
    int64_t drained[WEFT_MAX_ARRAY_SIDE]; // by the drain: the cycle after each column of the last
    // Only for events: the engine's `held_sum`, and its state.
    uint32_t (*held_sum)(const void *engine, const weft_tile *tile, int row, int column);
    const void *engine;
} weft_sums;

// From softmax to the engine: a strip of queries against a tile of keys.
typedef struct {
    weft_timeline ready, taken;
    uint16_t values[WEFT_KEPT_STRIPS][WEFT_MAX_ARRAY_SIDE][WEFT_KEY_TILE];
} weft_probability_queue;

// From softmax to the drain: for each strip, how to merge its sums, or what to divide them by.
typedef struct {
    weft_timeline ready, released;
} weft_factor_queue;

// Only for events: the values that the operator has, and the loader and the drain do not.
typedef struct {
    // Word `index` of the tensor of a target that is no operand. `place` is that of the block.
    uint32_t (*word)(void *state, weft_target target, const weft_attention_place *place,
                     int64_t index);
    // What becomes of a drained sum of the block's `filter`. `event` has its cycle, row and result.
    int32_t (*result)(void *state, const weft_tile *tile, int64_t filter, uint32_t sum,
                      weft_event event);
    void *state;
} weft_operator_values;

#endif
