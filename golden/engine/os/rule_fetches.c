// docs/timing-os.md, "Fetches".
#include "golden/engine/os/state.h"

static uint32_t operands_loaded(const weft_block *block) {
    return (uint32_t)block->loads[WEFT_TARGET_INPUT] << WEFT_TARGET_INPUT |
           (uint32_t)block->loads[WEFT_TARGET_WEIGHT] << WEFT_TARGET_WEIGHT |
           (uint32_t)block->loads[WEFT_TARGET_VALUE] << WEFT_TARGET_VALUE;
}

static bool enter_slice(weft_os *os, weft_os_fetch *fetch) {
    weft_projection *projection = &os->projection;
    int64_t cycle =
        weft_greatest(weft_after_last(&os->entered, 1), weft_after_last(&os->fetched, 0));
    const weft_tile *tile = weft_next_tile(&os->builder, &cycle);
    if (!tile) {
        return false;
    }
    fetch->tile = tile;
    fetch->probabilities = tile->block->kind == WEFT_DRAIN_MERGE;
    fetch->present = fetch->loaded = cycle + 1;
    if (weft_at_tile_start(projection) && tile->first_filter == 0) {
        os->untaken_probabilities = fetch->probabilities;
        os->untaken = tile->first_pixel == 0 ? operands_loaded(tile->block) : 0;
    }
    if (tile->block->kind == WEFT_DRAIN_RESULTS) {
        weft_project_slice(projection, os->job, tile, cycle, fetch->views);
    } else {
        weft_os_project_attention(os, fetch, cycle);
    }
    fetch->position = projection->position;
    fetch->left = projection->length - projection->position;
    weft_pass_slice(projection);
    weft_os_skip_ahead(os, fetch);

    fetch->ends_tile = weft_at_tile_start(projection);
    fetch->closes = fetch->ends_tile && tile->block->enters[WEFT_QUEUE_DRAIN];
    weft_record(&os->entered, cycle);
    if (fetch->ends_tile) {
        weft_record(&os->builder.emptied, cycle);
    }
    return true;
}

static bool is_within_slice(const weft_os *os) {
    return os->part > 0 && os->job->array.window < WEFT_SLICE;
}

static bool enter_rest_of_slice(weft_os *os, weft_os_fetch *fetch) {
    const int64_t cycle = weft_after_last(&os->fetched, 0);
    *fetch = os->slice;
    fetch->present = fetch->loaded = cycle + 1;
    weft_record(&os->entered, cycle);
    return true;
}

static bool take_operand(weft_os *os, weft_os_fetch *fetch) {
    const weft_target target = (weft_target)weft_lowest_one(os->untaken);
    const weft_block *block = fetch->tile->block;
    const bool needs_mask = target == WEFT_TARGET_WEIGHT && block->kind == WEFT_DRAIN_SCORES &&
                            os->job->descriptor->mask != WEFT_MASK_NONE;
    int64_t cycle = fetch->present;
    if ((needs_mask &&
         !weft_wait(&cycle, os->ports.softmax_popped, block->softmax_blocks - 1, 1)) ||
        !weft_take_operand(target == WEFT_TARGET_INPUT ? os->ports.input : os->ports.weight, block,
                           target, &cycle)) {
        return false;
    }
    fetch->loaded = weft_greatest(fetch->loaded, cycle + 1);
    os->untaken &= os->untaken - 1;
    return true;
}

static bool take_probabilities(weft_os *os, weft_os_fetch *fetch) {
    int64_t cycle = fetch->present;
    if (!weft_wait(&cycle, &os->ports.probabilities->ready, os->strips_taken, 0)) {
        return false;
    }
    weft_record(&os->ports.probabilities->taken, cycle);
    os->strips_taken++;
    fetch->loaded = weft_greatest(fetch->loaded, cycle + 1);
    os->untaken_probabilities = false;
    return true;
}

// Gives the bank cycles.
static int64_t read_slice(const weft_os *os, weft_os_fetch *fetch) {
    const int rows = os->job->array.rows;
    if (fetch->probabilities) {
        weft_os_read_probabilities(os, fetch);
    }
    return weft_greatest(
        weft_read_views(os->ports.input, fetch->views, rows),
        weft_read_views(os->ports.weight, fetch->views + rows, os->job->array.columns));
}

static bool issue(weft_os *os, weft_os_fetch *fetch) {
    const int64_t index = os->fetched.count;
    fetch->issued = fetch->loaded;
    if (!weft_wait(&fetch->issued, &os->finished, os->completed - os->job->array.depth, 1)) {
        return false;
    }
    fetch->fetched = fetch->issued + (is_within_slice(os) ? 0 : read_slice(os, fetch) - 1);
    if (os->job->array.window != WEFT_SLICE) {
        weft_os_fit_to_window(os, fetch);
    }
    os->completed += !fetch->continued;
    weft_record(&os->fetched, fetch->fetched);
    if (os->job->events) {
        weft_os_tell_fetch(os, index);
    }
    return true;
}

static bool step(weft_os *os) {
    weft_os_fetch *fetch = &os->fetches[os->fetched.count % WEFT_KEPT];
    if (os->entered.count == os->fetched.count) {
        return is_within_slice(os) ? enter_rest_of_slice(os, fetch) : enter_slice(os, fetch);
    }
    return os->untaken                 ? take_operand(os, fetch)
           : os->untaken_probabilities ? take_probabilities(os, fetch)
                                       : issue(os, fetch);
}

bool weft_os_fetch_slices(weft_os *os) {
    bool moved = false;
    while (step(os)) {
        moved = true;
    }
    return moved;
}
