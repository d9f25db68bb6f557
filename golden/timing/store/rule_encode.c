// docs/timing.md, "Encoding".
#include "golden/formats/image.h"
#include "golden/timing/store/storer.h"

void weft_encoder_start(weft_encoder *encoder, int64_t cycle) {
    encoder->started = true;
    encoder->free = cycle + 1;
}

static bool is_nonzero(const weft_storer *storer, int64_t coordinate) {
    return coordinate < storer->job->descriptor->result_count &&
           storer->encoder.results[coordinate] != storer->encoder.zero_point;
}

// The image's bytes from `first` up to `end` lie in one beat.
static void write_beat(weft_storer *storer, int64_t first, int64_t end, int64_t cycle) {
    weft_open_beat(storer,
                   storer->job->descriptor->image_address + weft_beat_start(storer->job, first),
                   cycle);
    if (storer->job->events) {
        weft_note_image_beat(storer, first, end);
    }
}

static void append(weft_storer *storer, int64_t metadata, int64_t values, int64_t cycle) {
    weft_encoder *encoder = &storer->encoder;
    encoder->offset += metadata + values;
    weft_count(storer->job, WEFT_COUNTER_BYTES_METADATA, metadata);
    const int64_t full = weft_beat_start(storer->job, encoder->offset);
    if (full > encoder->written) {
        write_beat(storer, encoder->written, full, cycle);
        encoder->written = full;
    }
}

static weft_encode_step point(weft_storer *storer, int64_t cycle) {
    weft_encoder *encoder = &storer->encoder;
    const bool ends = encoder->word >= storer->job->descriptor->result_count;
    const int64_t first = weft_beat_start(storer->job, WEFT_FIELD_BYTES * encoder->pointers);
    const int64_t end = WEFT_FIELD_BYTES * ++encoder->pointers;
    if (ends || end - first == storer->job->array.bus_bytes) {
        write_beat(storer, first, end, cycle);
        weft_count(storer->job, WEFT_COUNTER_BYTES_METADATA, storer->job->array.bus_bytes);
    }
    encoder->next = encoder->word;
    encoder->entries = 0;
    return ends ? WEFT_ENCODE_FLUSH : WEFT_ENCODE_TAKE;
}

// Of a word, in one step.
static int64_t part_bytes(const weft_storer *storer) {
    return weft_least(storer->job->array.bus_bytes, WEFT_SLICE);
}

static weft_encode_step take(weft_storer *storer, int64_t cycle) {
    const weft_descriptor *d = storer->job->descriptor;
    weft_encoder *encoder = &storer->encoder;
    encoder->lane += part_bytes(storer);
    const int64_t end = encoder->word + encoder->lane;
    if (end >= d->result_count || weft_beat_start(storer->job, end) == end) {
        weft_record(d->stage_results ? &storer->read_back->landed : &encoder->taken, cycle);
        weft_count(storer->job, WEFT_COUNTER_BYTES_PARTIAL,
                   d->stage_results ? storer->job->array.bus_bytes : 0);
    }
    if (encoder->lane < WEFT_SLICE && end < d->result_count) {
        return WEFT_ENCODE_TAKE;
    }
    encoder->lane = 0;
    return d->output_format == WEFT_FORMAT_RLE ? WEFT_ENCODE_ENTRY : WEFT_ENCODE_MASK;
}

static weft_encode_step next_word(weft_storer *storer, weft_encode_step after_chunk) {
    weft_encoder *encoder = &storer->encoder;
    encoder->word += WEFT_SLICE;
    encoder->lane = 0;
    return encoder->word >= storer->job->descriptor->result_count ||
                   encoder->word % weft_chunk_size(storer->job->descriptor->output_format) == 0
               ? after_chunk
               : WEFT_ENCODE_TAKE;
}

static weft_encode_step append_values(weft_storer *storer, int64_t cycle) {
    weft_encoder *encoder = &storer->encoder;
    int64_t nonzeros = 0;
    for (int i = 0; i < part_bytes(storer); i++) {
        nonzeros += is_nonzero(storer, encoder->word + encoder->lane++);
    }
    append(storer, 0, nonzeros, cycle);
    return encoder->lane < WEFT_SLICE ? WEFT_ENCODE_VALUES : next_word(storer, WEFT_ENCODE_POINT);
}

// True once all of the group is stored.
static bool append_group(weft_storer *storer, int64_t cycle) {
    weft_encoder *encoder = &storer->encoder;
    const int64_t bytes =
        weft_least(WEFT_RLE_GROUP_BYTES - encoder->group_bytes, storer->job->array.bus_bytes);
    const int64_t metadata = encoder->group_bytes == 0 ? WEFT_FIELD_BYTES : 0;
    append(storer, metadata, bytes - metadata, cycle);
    encoder->group_bytes = (encoder->group_bytes + bytes) % WEFT_RLE_GROUP_BYTES;
    return encoder->group_bytes == 0;
}

static weft_encode_step add_entry(weft_storer *storer, int64_t cycle) {
    weft_encoder *encoder = &storer->encoder;
    int64_t nonzero = weft_greatest(encoder->word, encoder->next);
    while (nonzero < encoder->word + WEFT_SLICE && !is_nonzero(storer, nonzero)) {
        nonzero++;
    }
    if (nonzero == encoder->word + WEFT_SLICE) {
        return next_word(storer, WEFT_ENCODE_END_SEGMENT);
    }
    if (encoder->entries == WEFT_ENTRIES) {
        encoder->entries = append_group(storer, cycle) ? 0 : WEFT_ENTRIES;
    } else {
        encoder->next = weft_least(nonzero, encoder->next + WEFT_RLE_LONGEST_RUN) + 1;
        encoder->entries++;
    }
    return WEFT_ENCODE_ENTRY;
}

static weft_encode_step act(weft_storer *storer, int64_t cycle) {
    weft_encoder *encoder = &storer->encoder;
    switch (encoder->step) {
    case WEFT_ENCODE_POINT:
        return point(storer, cycle);
    case WEFT_ENCODE_TAKE:
        return take(storer, cycle);
    case WEFT_ENCODE_MASK:
        append(storer, WEFT_FIELD_BYTES, 0, cycle);
        return WEFT_ENCODE_VALUES;
    case WEFT_ENCODE_VALUES:
        return append_values(storer, cycle);
    case WEFT_ENCODE_ENTRY:
        return add_entry(storer, cycle);
    case WEFT_ENCODE_END_SEGMENT:
        return append_group(storer, cycle) ? WEFT_ENCODE_POINT : WEFT_ENCODE_END_SEGMENT;
    case WEFT_ENCODE_FLUSH:
        if (encoder->offset > encoder->written) {
            write_beat(storer, encoder->written, encoder->offset, cycle);
        }
        return WEFT_ENCODE_FINISH;
    default:
        storer->open_burst.last = true;
        weft_close_burst(storer, cycle);
        return WEFT_ENCODE_DONE;
    }
}

static bool wait_for_beat(const weft_storer *storer, int64_t *cycle) {
    return storer->job->descriptor->stage_results
               ? weft_wait(cycle, &storer->read_back->arrived, storer->read_back->landed.count,
                           WEFT_RAM_QUEUE_CYCLES)
               : weft_wait(cycle, &storer->encoder.offered, storer->encoder.taken.count,
                           WEFT_ENCODER_OFFER_CYCLES);
}

bool weft_encode(weft_storer *storer) {
    weft_encoder *encoder = &storer->encoder;
    int64_t cycle = encoder->free;
    if (!encoder->started || encoder->step == WEFT_ENCODE_DONE ||
        !weft_wait(&cycle, &storer->sent, storer->beats_opened - WEFT_WRITE_QUEUE, 1) ||
        (encoder->step == WEFT_ENCODE_TAKE && !wait_for_beat(storer, &cycle))) {
        return false;
    }
    encoder->step = act(storer, cycle);
    encoder->free = cycle + 1;
    weft_count_packing(storer, true, cycle);
    return true;
}
