#include "golden/timing/buffer/buffer.h"

#include <string.h>

static weft_slot slot_for(uint32_t nonzero, bool packs) {
    const bool fits = weft_count_ones(nonzero & 0xffff) <= WEFT_PACKED_PAYLOADS &&
                      weft_count_ones(nonzero >> WEFT_PAIR_BYTES) <= WEFT_PACKED_PAYLOADS;
    return nonzero == 0 ? WEFT_SLOT_EMPTY : packs && fits ? WEFT_SLOT_PACKED : WEFT_SLOT_RAW;
}

WEFT_CPU_DISPATCH static void fill(weft_operand_buffer *buffer, const weft_source *source,
                                   const weft_box *box) {
    const int words = buffer->job->array.buffer_bytes / WEFT_SLICE;
    memset(buffer->nonzero, 0, (size_t)words * sizeof *buffer->nonzero);
    for (int64_t run = 0; run < weft_box_runs(box); run++) {
        int64_t from = 0;
        int64_t to = 0;
        weft_box_run(box, run, &from, &to);
        for (int64_t done = 0; done < box->length; done += WEFT_SLICE) {
            const uint64_t bits = weft_bits_at(source->occupancy, from + done) &
                                  weft_lanes_within(done, 0, box->length);
            uint32_t *word = &buffer->nonzero[(to + done) / WEFT_SLICE];
            word[0] |= (uint32_t)(bits << to % WEFT_SLICE);
            word[1] |= (uint32_t)(bits << to % WEFT_SLICE >> WEFT_SLICE);
        }
        if (buffer->values && box->length > 0) {
            weft_tensor_read(source->operand->tensor, from, (size_t)box->length,
                             &buffer->values[to]);
            for (int64_t i = 0; i < box->length; i++) {
                buffer->indices[to + i] = (int32_t)weft_source_index(source, from + i);
            }
        }
    }
    memset(buffer->occupied, 0, sizeof buffer->occupied);
    // Two slots of one line share their flags, so both take the greater kind.
    const int twin = weft_line_bytes(buffer->job->array) > WEFT_SLICE;
    for (int word = 0; word < words; word++) {
        buffer->slots[word] =
            (uint8_t)weft_greatest(slot_for(buffer->nonzero[word], buffer->packs),
                                   slot_for(buffer->nonzero[word ^ twin], buffer->packs));
        buffer->occupied[word / WEFT_WORD_BITS] |=
            (uint64_t)(buffer->slots[word] != WEFT_SLOT_EMPTY) << word % WEFT_WORD_BITS;
    }
    const int parts = words / WEFT_WORD_BITS;
    for (int part = parts; part < WEFT_BUFFER_SLOTS / WEFT_WORD_BITS; part++) {
        buffer->occupied[part] = buffer->occupied[part - parts];
    }
}

void weft_hold_operand(weft_operand_buffer *buffer, const weft_block *block, weft_target target) {
    const weft_box box = weft_block_box(buffer->job->descriptor, block, target);
    buffer->target = target;
    fill(buffer, &buffer->sources[target], &box);
}

bool weft_take_operand(weft_operand_buffer *buffer, const weft_block *block, weft_target target,
                       int64_t *cycle) {
    if (!weft_take(buffer->loads, cycle)) {
        return false;
    }
    weft_hold_operand(buffer, block, target);
    return true;
}

void weft_tell_view(const weft_operand_buffer *buffer, int reader, const weft_view *view,
                    int64_t cycle, weft_lanes *lanes) {
    for (int lane = 0; lane < WEFT_SLICE; lane++) {
        const bool held = view->lanes >> lane & 1;
        lanes->values[lane] = held ? buffer->values[view->address + lane] : 0;
        lanes->indices[lane] = held ? buffer->indices[view->address + lane] : -1;
    }
    if (view->lanes != 0) {
        const int lane = weft_lowest_one(view->lanes);
        const weft_event event = {cycle, WEFT_EVENT_PROJECT, reader, view->address + lane,
                                  .value = view->lanes};
        weft_tell_value(buffer->job, event, buffer->target, lanes->indices[lane]);
    }
}

void weft_tell_operands(const weft_operand_buffer *buffer, int reader, const weft_lanes *lanes,
                        int first_lane, int64_t cycle) {
    for (int lane = 0; lane < WEFT_SLICE; lane++) {
        const weft_event event = {cycle, WEFT_EVENT_OPERAND, reader, first_lane + lane,
                                  .value = lanes->values[lane]};
        weft_tell_value(buffer->job, event, buffer->target, lanes->indices[lane]);
    }
}
