// docs/timing.md, "Draining".
#include "golden/timing/store/storer.h"

enum { SUM_BYTES = 4 };

static int rows_of_strip(const weft_storer *storer, const weft_block *block) {
    return (int)weft_least(storer->geometry.strip_pixels, block->pixels - storer->drain_pixel);
}

static int64_t pixel_bytes(const weft_storer *storer, const weft_block *block) {
    return block->filters * weft_stored_bytes(storer->job->descriptor, block);
}

// Its strips take both halves of the output buffer.
static bool is_long(const weft_storer *storer, const weft_block *block) {
    return pixel_bytes(storer, block) > WEFT_STRIP_BYTES / 2;
}

// Its totals stay in the storer, as partial sums or as numerators.
static bool keeps_sums(const weft_block *block) {
    return !block->enters[WEFT_QUEUE_WRITE] && block->kind != WEFT_DRAIN_SCORES;
}

static void count_strip(const weft_storer *storer, const weft_block *block) {
    const weft_context *job = storer->job;
    const int64_t rows = rows_of_strip(storer, block);
    if (block->enters[WEFT_QUEUE_WRITE]) {
        const int64_t bytes = pixel_bytes(storer, block);
        weft_count(job, WEFT_COUNTER_BUFFER_BYTES_WRITTEN,
                   rows * weft_divide_up(bytes, SUM_BYTES) * SUM_BYTES);
        weft_count(job, WEFT_COUNTER_BUFFER_BYTES_READ,
                   rows * weft_beats_for(job, bytes) * job->array.bus_bytes);
    }
    if (block->kind == WEFT_DRAIN_SCORES) {
        return; // softmax counts them
    }
    const int64_t partial = block->filters * storer->geometry.strip_pixels * SUM_BYTES;
    weft_count(job, WEFT_COUNTER_BUFFER_BYTES_READ,
               block->continues || block->kind != WEFT_DRAIN_RESULTS ? partial : 0);
    weft_count(job, WEFT_COUNTER_BUFFER_BYTES_WRITTEN, keeps_sums(block) ? partial : 0);
}

static void finish_strip(weft_storer *storer, const weft_block *block, int64_t cycle) {
    const bool ends_block = storer->drain_pixel + storer->geometry.strip_pixels >= block->pixels;
    count_strip(storer, block);
    if (block->enters[WEFT_QUEUE_WRITE]) {
        weft_record(&storer->strip_ready, cycle + WEFT_STRIP_CYCLES);
        storer->was_long = is_long(storer, block);
    }
    if (block->kind == WEFT_DRAIN_SCORES) {
        weft_record(&storer->scores->filled, cycle + WEFT_SCORE_CYCLES);
    } else if (block->kind == WEFT_DRAIN_MERGE || block->kind == WEFT_DRAIN_DIVIDE) {
        weft_record(&storer->factors->released, cycle + WEFT_WRITE_BACK_CYCLES);
        storer->written_back = cycle + WEFT_WRITE_BACK_CYCLES;
    } else if (ends_block && keeps_sums(block)) {
        storer->written_back = cycle + WEFT_WRITE_BACK_CYCLES;
    }
    storer->drain_filter = 0;
    storer->drain_pixel += storer->geometry.strip_pixels;
    if (ends_block) {
        storer->drain_pixel = 0;
        storer->constants_taken = false;
        weft_pop(storer->drain_blocks, cycle);
    }
}

// A strip of scores also leaves a cycle after the last, in which that one's odd key is written.
static bool wait_for_slot(const weft_buffer *scores, int64_t *cycle) {
    return weft_wait(cycle, &scores->filled, scores->filled.count - 1, 2 - WEFT_SCORE_CYCLES) &&
           weft_wait_for_room(scores, cycle);
}

static bool wait_for_tile(const weft_storer *storer, const weft_block *block, int64_t *cycle) {
    const int64_t strips = storer->was_long || is_long(storer, block) ? 1 : 2; // fit at once
    *cycle = weft_greatest(*cycle, storer->written_back + 1);
    return (block->kind == WEFT_DRAIN_DIVIDE
                ? weft_wait(cycle, &storer->factors->ready, storer->factors->released.count, 0)
                : weft_wait(cycle, &storer->sums->summed, storer->sums->started.count, 1)) &&
           (!block->enters[WEFT_QUEUE_WRITE] ||
            weft_wait(cycle, &storer->strip_packed, storer->strip_ready.count - strips, 1)) &&
           (block->kind != WEFT_DRAIN_SCORES || wait_for_slot(storer->scores, cycle));
}

bool weft_drain_tile(weft_storer *storer) {
    const weft_descriptor *d = storer->job->descriptor;
    int64_t cycle = storer->drain_free;
    const weft_block *block = weft_head(storer->drain_blocks, &cycle);
    if (block && block->new_constants && !storer->constants_taken) {
        storer->constants_taken = weft_take(storer->constants, &cycle);
        storer->drain_free = cycle + storer->constants_taken;
        return storer->constants_taken;
    }
    if (!block || !wait_for_tile(storer, block, &cycle)) {
        return false;
    }

    const int64_t first = storer->drain_filter;
    const int columns = (int)weft_least(storer->geometry.tile_filters, block->filters - first);
    const bool stores = block->enters[WEFT_QUEUE_WRITE];
    const int width = weft_filters_in_step(d, storer->geometry, stores && !block->continues);
    const int64_t steps = weft_divide_up(columns, width);
    for (int column = 0; storer->job->events && column < columns; column++) {
        const weft_tile tile = {block, storer->drain_pixel, first, rows_of_strip(storer, block),
                                columns};
        weft_tell_column(storer, &tile, column, column % width, cycle + column / width);
    }
    if (block->kind != WEFT_DRAIN_DIVIDE) {
        for (int column = 0; column < storer->geometry.tile_filters; column++) {
            storer->sums->drained[column] = cycle + weft_least(column / width + 1, steps);
        }
        weft_record(&storer->sums->started, cycle);
    }
    const int64_t tables = stores ? d->has_bias + 2 * (int64_t)d->requantise : 0;
    const int64_t in_line = WEFT_SHORT_LINE_BYTES / sizeof(int32_t);
    const int64_t lines = weft_divide_up(first + columns, in_line) - first / in_line;
    weft_count(storer->job, WEFT_COUNTER_BUFFER_BYTES_READ, tables * lines * WEFT_SHORT_LINE_BYTES);
    weft_count(storer->job, WEFT_COUNTER_BUSY_CYCLES_DRAIN, steps);

    storer->drain_free = cycle + steps;
    storer->drain_filter += columns;
    if (storer->drain_filter == block->filters) {
        finish_strip(storer, block, cycle + steps - 1);
    }
    return true;
}
