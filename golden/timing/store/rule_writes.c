// docs/timing.md, "Write bursts".
#include "golden/timing/store/storer.h"

void weft_close_burst(weft_storer *storer, int64_t cycle) {
    storer->open_burst.closed = cycle;
    storer->bursts[storer->burst_count++ % WEFT_HISTORY] = storer->open_burst;
    storer->open_burst = (weft_burst){0};
}

void weft_close_results(weft_storer *storer, int64_t cycle) {
    storer->open_burst.ends_staging = storer->job->descriptor->stage_results;
    storer->open_burst.last = !storer->open_burst.ends_staging;
    weft_close_burst(storer, cycle);
}

bool weft_continues_burst(const weft_context *job, int64_t before, int64_t address) {
    return address == before + job->array.bus_bytes &&
           weft_beat_of(job, address) % WEFT_WRITE_BURST_BEATS != 0;
}

void weft_open_beat(weft_storer *storer, int64_t address, int64_t cycle) {
    weft_burst *burst = &storer->open_burst;
    const bool continues =
        burst->beats > 0 &&
        weft_continues_burst(storer->job,
                             burst->address + (burst->beats - 1) * storer->job->array.bus_bytes,
                             address);
    if (!continues) {
        if (burst->beats > 0) {
            weft_close_burst(storer, cycle);
        }
        *burst = (weft_burst){.address = address};
    }
    burst->beats++;
    storer->beats_opened++;
}

static void flush(weft_storer *storer, const weft_block *block, int64_t cycle) {
    const weft_descriptor *d = storer->job->descriptor;
    storer->pack_beat = 0;
    if (weft_finishes(d)) {
        weft_finisher_flush(storer, cycle);
    } else if (weft_encodes_directly(d)) {
        weft_record(&storer->encoder.offered, cycle);
    } else if (block->kind == WEFT_DRAIN_SCORES) {
        storer->open_burst.ends_scores = true;
        weft_close_burst(storer, cycle);
    } else {
        weft_close_results(storer, cycle);
    }
}

// Holds `*cycle` back until there is room for another beat; false if that is not known yet.
static bool open_next_beat(weft_storer *storer, int64_t address, int64_t *cycle) {
    weft_encoder *encoder = &storer->encoder;
    if (weft_finishes(storer->job->descriptor)) {
        return weft_finisher_open(storer, address, cycle);
    }
    if (weft_encodes_directly(storer->job->descriptor)) {
        const bool holds_one = storer->pack_beat != 0;
        if (!weft_wait(cycle, &encoder->taken,
                       encoder->offered.count + holds_one - WEFT_ENCODER_QUEUE, 1)) {
            return false;
        }
        if (holds_one) {
            weft_record(&encoder->offered, *cycle);
        }
        return true;
    }
    if (!weft_wait(cycle, &storer->sent, storer->beats_opened - WEFT_WRITE_QUEUE, 1)) {
        return false;
    }
    weft_open_beat(storer, address, *cycle);
    return true;
}

static void finish_pixel(weft_storer *storer, const weft_block *block) {
    const int64_t cycle = storer->pack_free - 1;
    storer->pack_fragment = 0;
    storer->pack_pixel = storer->pack_pixel + 1 < block->pixels ? storer->pack_pixel + 1 : 0;
    if (storer->pack_pixel % storer->geometry.strip_pixels == 0) {
        weft_record(&storer->strip_packed, cycle);
    }
    if (storer->pack_pixel == 0) {
        weft_pop(storer->write_blocks, cycle);
        if (block->last || block->kind == WEFT_DRAIN_SCORES) {
            flush(storer, block, cycle + 1);
        }
    }
}

static bool pack_fragment(weft_storer *storer) {
    const weft_descriptor *d = storer->job->descriptor;
    int64_t cycle = storer->pack_free;
    if (!weft_wait(&cycle, &storer->strip_ready, storer->strip_packed.count, 0)) {
        return false;
    }
    const weft_block *block = weft_head(storer->write_blocks, &cycle);
    if (storer->pack_fragment == 0) {
        storer->pack_address = weft_block_output(d, block, storer->pack_pixel);
    }
    const int64_t address =
        (weft_beat_of(storer->job, storer->pack_address) + storer->pack_fragment) *
        storer->job->array.bus_bytes;
    const bool opens = address + 1 != storer->pack_beat;
    if (opens && !open_next_beat(storer, address, &cycle)) {
        return false;
    }
    if (opens && (block->kind == WEFT_DRAIN_SCORES || d->stage_results)) {
        weft_count(storer->job, WEFT_COUNTER_BYTES_PARTIAL, storer->job->array.bus_bytes);
    }
    const int64_t end = storer->pack_address + block->filters * weft_stored_bytes(d, block);
    if (weft_finishes(d)) {
        weft_finisher_fill(storer, storer->pack_address, end);
    }
    storer->pack_beat = address + 1;
    storer->pack_free = cycle + 1;
    weft_count_packing(storer, false, cycle);
    if (storer->job->events) {
        weft_tell_fragment(storer, block, address, opens);
    }
    storer->pack_fragment++;
    if (address + storer->job->array.bus_bytes >= end) {
        finish_pixel(storer, block);
    }
    return true;
}

bool weft_pack_fragments(weft_storer *storer) {
    bool moved = false;
    while (pack_fragment(storer)) {
        moved = true;
    }
    return moved;
}

bool weft_next_write(const weft_storer *storer, int64_t *cycle) {
    const int64_t index = storer->answered.count;
    if (index == storer->burst_count) {
        return false;
    }
    *cycle =
        weft_greatest(storer->bursts[index % WEFT_HISTORY].closed + 1 + WEFT_WRITE_QUEUE_CYCLES,
                      weft_after_last(&storer->sent, 1));
    return weft_wait(cycle, &storer->answered, index - WEFT_WRITE_BURSTS, 1);
}

const weft_burst *weft_send_write(weft_storer *storer, int64_t cycle) {
    const weft_burst *burst = &storer->bursts[storer->answered.count % WEFT_HISTORY];
    weft_tell(storer->job, cycle, WEFT_EVENT_WRITE_BURST, 0, burst->address, burst->beats);
    int64_t answered = 0;
    for (int64_t beat = 0; beat < burst->beats; beat++) {
        if (storer->job->events) {
            weft_tell_beat(storer, burst->address + beat * storer->job->array.bus_bytes,
                           cycle + beat);
        }
        weft_record(&storer->sent, cycle + beat);
        answered = weft_serve_beat(storer->memory, cycle);
    }
    weft_record(&storer->answered, answered);
    weft_count(storer->job, WEFT_COUNTER_BYTES_WRITTEN,
               burst->beats * storer->job->array.bus_bytes);
    if (burst->ends_scores) {
        weft_record(storer->scores_answered, answered);
    }
    return burst;
}
