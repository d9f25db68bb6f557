// docs/timing.md, "Fetches".
#include "golden/engine/common/feeder.h"

static uint32_t operands_loaded(const weft_block *block) {
    return (uint32_t)block->loads[WEFT_TARGET_INPUT] << WEFT_TARGET_INPUT |
           (uint32_t)block->loads[WEFT_TARGET_WEIGHT] << WEFT_TARGET_WEIGHT |
           (uint32_t)block->loads[WEFT_TARGET_VALUE] << WEFT_TARGET_VALUE;
}

static void share_rows(const weft_feeder *feeder, weft_fetch *fetch) {
    const weft_sharing sharing = weft_sharing_of(feeder, fetch->tile);
    for (int row = sharing.pixels; row < sharing.pixels * sharing.ways; row++) {
        fetch->views[row] = fetch->views[row - sharing.pixels];
        fetch->masked_columns[row] = fetch->masked_columns[row - sharing.pixels];
    }
}

static bool enter_slice(weft_feeder *feeder, weft_fetch *fetch) {
    weft_projection *projection = &feeder->projection;
    int64_t cycle = weft_after_last(&feeder->fetched, 0);
    const weft_tile *tile = weft_next_tile(&feeder->builder, &cycle);
    if (!tile) {
        return false;
    }
    const bool begins_strip = weft_at_tile_start(projection) && tile->first_filter == 0;
    fetch->tile = tile;
    fetch->probabilities = tile->block->kind == WEFT_DRAIN_MERGE;
    fetch->new_probabilities = fetch->probabilities && begins_strip;
    fetch->present = fetch->loaded = cycle + 1;
    feeder->untaken = begins_strip && tile->first_pixel == 0 ? operands_loaded(tile->block) : 0;
    if (feeder->job->descriptor->op == WEFT_OP_ATTENTION) {
        weft_project_attention(feeder, fetch, cycle);
    } else {
        weft_project_slice(projection, feeder->job, tile, cycle, fetch->views);
    }
    share_rows(feeder, fetch);
    fetch->position = projection->position;
    fetch->left = projection->length - projection->position;
    weft_pass_slice(projection);
    if (feeder->skips) {
        weft_skip_ahead(feeder, fetch);
    }

    fetch->ends_tile = weft_at_tile_start(projection);
    fetch->closes = fetch->ends_tile && tile->block->enters[WEFT_QUEUE_DRAIN];
    if (fetch->ends_tile) {
        weft_record(&feeder->builder.emptied, cycle);
    }
    return true;
}

static bool enter(weft_feeder *feeder, weft_fetch *fetch) {
    if (feeder->piece > 0 && feeder->window < WEFT_SLICE) {
        *fetch = feeder->slice;
        fetch->present = fetch->loaded = weft_after_last(&feeder->fetched, 1);
        fetch->new_probabilities = false;
    } else if (!enter_slice(feeder, fetch)) {
        return false;
    }
    if (feeder->window != WEFT_SLICE) {
        weft_fit_to_window(feeder, fetch);
    }
    weft_record(&feeder->entered, fetch->present - 1);
    feeder->parts_begun = 0;
    return true;
}

// Q has one half of its buffer, which the loader gets back only when the next Q is wanted.
static bool take_queries(weft_feeder *feeder, const weft_block *block, int64_t *cycle) {
    weft_buffer *loads = feeder->ports.input->loads;
    if (!weft_wait(cycle, &loads->filled, loads->taken.count, 0)) {
        return false;
    }
    weft_hold_operand(feeder->ports.input, block, WEFT_TARGET_INPUT);
    feeder->holds_queries = true;
    return true;
}

static bool take_operand(weft_feeder *feeder, weft_fetch *fetch) {
    const weft_engine_ports *ports = &feeder->ports;
    const weft_target target = (weft_target)weft_lowest_one(feeder->untaken);
    const weft_block *block = fetch->tile->block;
    const bool is_input = target == WEFT_TARGET_INPUT, scores = block->kind == WEFT_DRAIN_SCORES;
    const bool needs_mask = !is_input && scores && feeder->job->descriptor->mask != WEFT_MASK_NONE;
    int64_t cycle = fetch->present;
    if (is_input && feeder->holds_queries) {
        weft_record(&ports->input->loads->taken, cycle);
        feeder->holds_queries = false;
        return true;
    }
    if ((needs_mask && !weft_wait(&cycle, ports->softmax_popped, block->softmax_blocks - 1, 1)) ||
        !(is_input && scores ? take_queries(feeder, block, &cycle)
                             : weft_take_operand(is_input ? ports->input : ports->weight, block,
                                                 target, &cycle))) {
        return false;
    }
    fetch->loaded = weft_greatest(fetch->loaded, cycle + 1);
    feeder->untaken &= feeder->untaken - 1;
    return true;
}

static bool step(weft_feeder *feeder) {
    weft_fetch *fetch = &feeder->fetches[(uint64_t)feeder->fetched.count % WEFT_KEPT];
    if (feeder->entered.count == feeder->fetched.count) {
        return enter(feeder, fetch);
    }
    return feeder->untaken && take_operand(feeder, fetch);
}

bool weft_feed(weft_feeder *feeder) {
    weft_tile_builder *builder = &feeder->builder;
    for (bool moved = false;; moved = true) {
        const bool brought = weft_bring_parts(feeder);
        if (!step(feeder) && !(weft_wants_tile(builder) &&
                               weft_build_tile(builder, feeder->job, feeder->ports.blocks))) {
            return moved || brought;
        }
    }
}
