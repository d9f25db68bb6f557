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
        return storer->partial_sums[index] += sum;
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

void weft_tell_fragment(weft_storer *storer, const weft_block *block, int64_t address, bool opens) {
    const int row = (int)(storer->pack_pixel % storer->geometry.strip_pixels);
    const uint8_t *bytes = storer->strips[storer->strip_packed.count % 2][row];
    weft_tell(storer->job, storer->pack_free - 1, WEFT_EVENT_FRAGMENT, row, 0, address);
    if (weft_encodes_directly(storer->job->descriptor)) {
        return;
    }
    int16_t *beat = storer->beats[(storer->beats_opened - 1) % WEFT_HISTORY];
    storer->beat_has_results[(storer->beats_opened - 1) % WEFT_HISTORY] =
        block->kind != WEFT_DRAIN_SCORES;
    for (int lane = 0; lane < storer->job->array.bus_bytes; lane++) {
        const int64_t offset = address + lane - storer->pack_address;
        if (offset >= 0 &&
            offset < block->filters * weft_stored_bytes(storer->job->descriptor, block)) {
            beat[lane] = bytes[offset];
        } else if (opens) {
            beat[lane] = -1;
        }
    }
}

void weft_note_image_beat(weft_storer *storer, int64_t first, int64_t end) {
    const int64_t index = (storer->beats_opened - 1) % WEFT_HISTORY;
    storer->beat_has_results[index] = false;
    for (int lane = 0; lane < storer->job->array.bus_bytes; lane++) {
        const int64_t offset = weft_beat_start(storer->job, first) + lane;
        storer->beats[index][lane] =
            (int16_t)(offset >= first && offset < end ? storer->encoder.image[offset] : -1);
    }
}

void weft_tell_beat(const weft_storer *storer, int64_t address, int64_t cycle) {
    const weft_descriptor *d = storer->job->descriptor;
    const int16_t *beat = storer->beats[storer->sent.count % WEFT_HISTORY];
    for (int lane = 0; lane < storer->job->array.bus_bytes; lane++) {
        if (beat[lane] >= 0) {
            const int64_t output =
                !storer->beat_has_results[storer->sent.count % WEFT_HISTORY]
                    ? -1
                    : (address + lane - d->output_address) / weft_result_bytes(d);
            weft_tell_about(storer->job,
                            (weft_event){cycle, WEFT_EVENT_WRITE_BYTE, 0, address + lane,
                                         beat[lane], -1, -1, output, false});
        }
    }
}
