// The events that carry sums from the engine to memory.
#include "golden/kernels/requant.h"
#include "golden/timing/store/storer.h"

// Adds what earlier blocks of a convolution have left, and keeps the total for later ones.
static uint32_t total_of(weft_storer *storer, const weft_tile *tile, int64_t filter, int row,
                         uint32_t sum) {
    const weft_block *block = tile->block;
    const int64_t index =
        tile->first_pixel * block->filters + filter * storer->geometry.strip_pixels + row;
    if (block->continues) {
        storer->partial_sums[index] =
            weft_reduce(storer->job->descriptor, storer->partial_sums[index], sum);
        return storer->partial_sums[index];
    }
    if (block->kind == WEFT_DRAIN_RESULTS && !block->enters[WEFT_QUEUE_WRITE]) {
        storer->partial_sums[index] = sum;
    }
    return sum;
}

void weft_tell_column(weft_storer *storer, const weft_tile *tile, int column, int lane,
                      int64_t cycle) {
    const weft_context *job = storer->job;
    const weft_block *block = tile->block;
    const int64_t size = weft_stored_bytes(job->descriptor, block);
    const int64_t filter = tile->first_filter + column;
    if (lane == 0) {
        weft_tell(job, cycle, WEFT_EVENT_DRAIN, 0, 0, column);
    }
    for (int row = 0; row < tile->rows; row++) {
        const int64_t first = weft_output_index(job, block, tile->first_pixel + row);
        const weft_event event = {cycle,        .place = row,
                                  .at = lane,   .input = -1,
                                  .weight = -1, .output = first < 0 ? -1 : first + filter};
        uint32_t sum = 0;
        if (block->kind != WEFT_DRAIN_DIVIDE) {
            sum = storer->sums->held_sum(storer->sums->engine, tile, row, column);
            weft_tell_as(job, event, WEFT_EVENT_SUM, WEFT_DRAIN_CYCLES, weft_wrap(sum));
            sum = total_of(storer, tile, filter, row, sum);
        }
        if (block->continues && !block->enters[WEFT_QUEUE_WRITE]) {
            weft_tell_as(job, event, WEFT_EVENT_KEPT_SUM, WEFT_DRAIN_CYCLES + WEFT_MERGE_CYCLES,
                         weft_wrap(sum));
        }
        const int32_t result =
            storer->values->result(storer->values->state, tile, filter, sum, event);
        if (block->enters[WEFT_QUEUE_WRITE]) {
            weft_tell_as(job, event, WEFT_EVENT_RESULT, WEFT_RESULT_CYCLES, result);
            uint8_t *bytes = &storer->strips[storer->strip_ready.count % 2][row][filter * size];
            for (int byte = 0; byte < size; byte++) {
                bytes[byte] = (uint8_t)((uint32_t)result >> 8 * byte);
            }
        }
    }
}

static weft_told_beat *last_opened(const weft_storer *storer) {
    return &storer->beats[(storer->beats_opened - 1) % WEFT_WRITE_QUEUE];
}

void weft_tell_fragment(weft_storer *storer, const weft_block *block, int64_t address, bool opens) {
    const weft_descriptor *d = storer->job->descriptor;
    const int row = (int)(storer->pack_pixel % storer->geometry.strip_pixels);
    const uint8_t *bytes = storer->strips[storer->strip_packed.count % 2][row];
    weft_tell(storer->job, storer->pack_free - 1, WEFT_EVENT_FRAGMENT, row, 0, address);
    if (weft_encodes_directly(d) && !weft_finishes(d)) {
        return;
    }
    const weft_finisher *finisher = &storer->finisher;
    weft_told_beat *beat = weft_finishes(d)
                               ? &finisher->told[(finisher->opened - 1) % WEFT_MAX_FINISHER_BEATS]
                               : last_opened(storer);
    const int64_t first = weft_output_index(storer->job, block, storer->pack_pixel);
    const int64_t size = weft_stored_bytes(d, block);
    for (int lane = 0; lane < storer->job->array.bus_bytes; lane++) {
        const int64_t offset = address + lane - storer->pack_address;
        if (offset >= 0 && offset < block->filters * size) {
            beat->bytes[lane] = bytes[offset];
            beat->outputs[lane] = first < 0 ? -1 : first + offset / size;
        } else if (opens) {
            beat->bytes[lane] = -1;
        }
    }
}

void weft_tell_finished(weft_storer *storer, int64_t address, int64_t cycle) {
    const weft_context *job = storer->job;
    weft_told_beat *beat =
        &storer->finisher.told[storer->finisher.finished.count % WEFT_MAX_FINISHER_BEATS];
    for (int lane = 0; lane < job->array.bus_bytes; lane++) {
        if (beat->bytes[lane] >= 0) {
            const int32_t result = weft_conv_finished(
                job->problem.conv, (beat->bytes[lane] ^ 0x80) - 0x80, beat->outputs[lane]);
            beat->bytes[lane] = (uint8_t)result;
            weft_tell_about(job, (weft_event){cycle + 1, WEFT_EVENT_FINISHED, 0, address + lane,
                                              result, -1, -1, beat->outputs[lane], false});
        }
    }
    if (!weft_encodes_directly(job->descriptor)) {
        *last_opened(storer) = *beat;
    }
}

void weft_note_image_beat(weft_storer *storer, int64_t first, int64_t end) {
    weft_told_beat *beat = last_opened(storer);
    for (int lane = 0; lane < storer->job->array.bus_bytes; lane++) {
        const int64_t offset = weft_beat_start(storer->job, first) + lane;
        beat->bytes[lane] =
            (int16_t)(offset >= first && offset < end ? storer->encoder.image[offset] : -1);
        beat->outputs[lane] = -1;
    }
}

void weft_tell_beat(const weft_storer *storer, int64_t address, int64_t cycle) {
    const weft_told_beat *beat = &storer->beats[storer->sent.count % WEFT_WRITE_QUEUE];
    for (int lane = 0; lane < storer->job->array.bus_bytes; lane++) {
        if (beat->bytes[lane] >= 0) {
            weft_tell_about(storer->job,
                            (weft_event){cycle, WEFT_EVENT_WRITE_BYTE, 0, address + lane,
                                         beat->bytes[lane], -1, -1, beat->outputs[lane], false});
        }
    }
}
