// docs/timing-attention.md, "Blocks".
#include "golden/formats/attention.h"
#include "golden/timing/attention/units.h"

static int64_t queries_in_block(const weft_descriptor *d, const weft_attention_place *at) {
    return weft_heads_in_block(d, at) * weft_positions_in_block(d, at);
}

static bool is_live(const weft_attention_walker *walker, const weft_attention_place *at) {
    const int64_t queries = queries_in_block(walker->job->descriptor, at);
    for (int64_t query = 0; query < queries; query++) {
        if (weft_allowed_keys(walker->job->problem.attention, at, query)) {
            return true;
        }
    }
    return false;
}

static bool mask_fills_buffer(const weft_attention_walker *walker) {
    const weft_descriptor *d = walker->job->descriptor;
    return d->mask == WEFT_MASK_TENSOR && !weft_mask_has_halves(d, walker->job->array);
}

// Such a mask must wait for the last, and would hold K up.
static bool loads_mask_late(const weft_attention_walker *walker) {
    return mask_fills_buffer(walker) && walker->place.op <= WEFT_SOFTMAX_MAXIMUM;
}

// A step that pushes nothing gives a block that enters no queue.
static weft_block block_of_step(const weft_attention_walker *walker) {
    const weft_descriptor *d = walker->job->descriptor;
    weft_block block = {.place = walker->place,
                        .softmax_blocks = walker->queues[WEFT_QUEUE_SOFTMAX].pushed.count,
                        .pixels = queries_in_block(d, &walker->place),
                        .filters = d->value_size};
    weft_attention_place *at = &block.place;
    bool *enters = block.enters;
    const bool keeps_mask = mask_fills_buffer(walker);
    at->keys = weft_least(WEFT_KEY_TILE, d->keys - at->tile * WEFT_KEY_TILE);
    at->queries = block.pixels;
    switch (walker->step) {
    case WEFT_STEP_LOAD_SUMMARY:
        // Its row of the image.
        at->tile = weft_divide_up(d->keys, WEFT_KEY_TILE) + walker->summaries;
        enters[WEFT_QUEUE_LOAD] = block.loads[WEFT_TARGET_MASK] = true;
        break;
    case WEFT_STEP_EXPECT_MASK:
        enters[WEFT_QUEUE_SOFTMAX] = true;
        at->op = WEFT_SOFTMAX_AWAIT_MASK;
        break;
    case WEFT_STEP_LOAD_MASK:
        enters[WEFT_QUEUE_LOAD] = block.loads[WEFT_TARGET_MASK] = true;
        enters[WEFT_QUEUE_SOFTMAX] = !loads_mask_late(walker);
        at->op = WEFT_SOFTMAX_AWAIT_MASK;
        at->takes_mask = !keeps_mask;
        break;
    case WEFT_STEP_MULTIPLY_KEYS:
        enters[WEFT_QUEUE_LOAD] = enters[WEFT_QUEUE_TILE] = enters[WEFT_QUEUE_DRAIN] = true;
        enters[WEFT_QUEUE_SOFTMAX] = block.loads[WEFT_TARGET_WEIGHT] = true;
        enters[WEFT_QUEUE_WRITE] = weft_spills(d);
        block.loads[WEFT_TARGET_INPUT] = !walker->queries_loaded;
        block.kind = WEFT_DRAIN_SCORES;
        block.filters = at->keys;
        at->takes_mask = keeps_mask;
        break;
    case WEFT_STEP_REPLAY:
        enters[WEFT_QUEUE_SOFTMAX] = true;
        if (weft_spills(d)) {
            enters[WEFT_QUEUE_LOAD] = block.loads[WEFT_TARGET_SCORES] = true;
            at->queries = weft_least(walker->job->array.rows, block.pixels - at->first_query);
        }
        at->takes_mask = keeps_mask && at->first_query + at->queries == block.pixels;
        break;
    case WEFT_STEP_MULTIPLY_VALUES:
        enters[WEFT_QUEUE_LOAD] = enters[WEFT_QUEUE_TILE] = enters[WEFT_QUEUE_DRAIN] = true;
        block.loads[WEFT_TARGET_VALUE] = true;
        block.kind = WEFT_DRAIN_MERGE;
        break;
    case WEFT_STEP_DIVIDE:
        enters[WEFT_QUEUE_DRAIN] = enters[WEFT_QUEUE_WRITE] = enters[WEFT_QUEUE_SOFTMAX] = true;
        block.kind = WEFT_DRAIN_DIVIDE;
        block.last = at->query_row + block.pixels ==
                     (int64_t)d->key_heads * d->heads_per_key_head * d->queries;
        at->op = WEFT_SOFTMAX_RECIPROCAL;
        break;
    default:
        break;
    }
    return block;
}

static weft_attention_step end_tile(weft_attention_place *at) {
    at->tile++;
    at->first = false;
    return WEFT_STEP_NEXT_TILE;
}

// Under a tensor mask, one step passes all dead tiles up to the end of their summary.
static weft_attention_step find_live_tile(weft_attention_walker *walker, int64_t tiles_end) {
    weft_attention_place *at = &walker->place;
    const int64_t first = at->tile;
    const int64_t summarised = walker->summaries * WEFT_SUMMARY_TILES;
    if (first >= summarised) {
        return WEFT_STEP_LOAD_SUMMARY;
    }
    while (at->tile < weft_least(summarised, tiles_end) && !is_live(walker, at)) {
        at->tile++;
    }
    return at->tile != first         ? WEFT_STEP_NEXT_TILE
           : loads_mask_late(walker) ? WEFT_STEP_EXPECT_MASK
                                     : WEFT_STEP_LOAD_MASK;
}

static weft_attention_step after_keys(weft_attention_place *at) {
    return at->op == WEFT_SOFTMAX_MAXIMUM ? end_tile(at) : WEFT_STEP_MULTIPLY_VALUES;
}

static weft_attention_step next_step(weft_attention_walker *walker, const weft_block *block) {
    const weft_descriptor *d = walker->job->descriptor;
    weft_attention_place *at = &walker->place;
    const weft_attention_step work = at->op <= WEFT_SOFTMAX_MAXIMUM ? WEFT_STEP_MULTIPLY_KEYS
                                     : at->op == WEFT_SOFTMAX_SUM   ? WEFT_STEP_REPLAY
                                                                    : WEFT_STEP_MULTIPLY_VALUES;
    const weft_tile_range tiles = weft_tiles_in_block(d, at);
    switch (walker->step) {
    case WEFT_STEP_BEGIN_PASS:
        at->tile = tiles.first;
        at->first = true;
        walker->summaries = 0;
        return WEFT_STEP_NEXT_TILE;
    case WEFT_STEP_NEXT_TILE:
        if (at->tile < tiles.end) {
            return d->mask == WEFT_MASK_TENSOR ? find_live_tile(walker, tiles.end) : work;
        }
        return at->op == WEFT_SOFTMAX_MAXIMUM || at->op == WEFT_SOFTMAX_SUM ? WEFT_STEP_FENCE
                                                                            : WEFT_STEP_DIVIDE;
    case WEFT_STEP_LOAD_SUMMARY:
        walker->masks++;
        walker->summaries++;
        return WEFT_STEP_AWAIT_SUMMARY;
    case WEFT_STEP_AWAIT_SUMMARY:
        weft_record(&walker->mask_buffer->taken, weft_after_last(&walker->mask_buffer->filled, 0));
        return WEFT_STEP_NEXT_TILE;
    case WEFT_STEP_EXPECT_MASK:
        return work;
    case WEFT_STEP_LOAD_MASK:
        walker->masks++;
        return loads_mask_late(walker) ? after_keys(at) : work;
    case WEFT_STEP_MULTIPLY_KEYS:
        walker->queries_loaded = true;
        walker->spills += weft_spills(d);
        return loads_mask_late(walker) ? WEFT_STEP_LOAD_MASK : after_keys(at);
    case WEFT_STEP_REPLAY:
        at->first_query = (at->first_query + block->place.queries) % block->pixels;
        return at->first_query != 0 ? WEFT_STEP_REPLAY : end_tile(at);
    case WEFT_STEP_MULTIPLY_VALUES:
        return at->op == WEFT_SOFTMAX_ONLINE ? end_tile(at) : WEFT_STEP_REPLAY;
    case WEFT_STEP_FENCE:
        at->op++;
        return WEFT_STEP_BEGIN_PASS;
    default:
        walker->queries_loaded = false;
        at->op = d->three_passes ? WEFT_SOFTMAX_MAXIMUM : WEFT_SOFTMAX_ONLINE;
        at->query_row += block->pixels;
        at->key_row = at->query_row / d->queries / d->heads_per_key_head * d->keys;
        return block->last ? WEFT_STEP_FINISHED : WEFT_STEP_BEGIN_PASS;
    }
}

static bool wait_for_step(const weft_attention_walker *walker, int64_t *cycle, bool *pushes) {
    switch (walker->step) {
    case WEFT_STEP_FINISHED:
        return false;
    case WEFT_STEP_BEGIN_PASS:
    case WEFT_STEP_NEXT_TILE:
        return true;
    case WEFT_STEP_AWAIT_SUMMARY:
        return weft_wait(cycle, &walker->mask_buffer->filled, walker->masks - 1, 0);
    case WEFT_STEP_FENCE:
        return weft_wait(cycle, walker->scores_answered, walker->spills - 1, 1);
    default:
        *pushes = true;
        return weft_wait_for_queues(walker->queues, cycle);
    }
}

bool weft_walk_attention(weft_attention_walker *walker) {
    int64_t cycle = walker->free + WEFT_ATTENTION_STEP_CYCLES - 1;
    bool pushes = false;
    if (!wait_for_step(walker, &cycle, &pushes)) {
        return false;
    }
    const weft_block block = block_of_step(walker);
    if (pushes) {
        weft_push_block(walker->job, walker->queues, &block, cycle);
    }
    walker->step = next_step(walker, &block);
    walker->free = cycle + 1;
    return true;
}
