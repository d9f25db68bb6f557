#include "golden/timing/buffer/buffer.h"

#include <string.h>

static inline weft_slot slot_for(uint32_t nonzero, bool packs) {
    const bool fits = weft_count_ones(nonzero & 0xffff) <= WEFT_PACKED_PAYLOADS &&
                      weft_count_ones(nonzero >> WEFT_PAIR_BYTES) <= WEFT_PACKED_PAYLOADS;
    return nonzero == 0 ? WEFT_SLOT_EMPTY : packs && fits ? WEFT_SLOT_PACKED : WEFT_SLOT_RAW;
}

// Gives the number of slots that the box reaches into.
static int fill(weft_operand_buffer *buffer, const weft_source *source, const weft_box *box) {
    int64_t end = 0;
    for (int64_t run = 0, runs = weft_box_runs(box); run < runs && box->length > 0; run++) {
        int64_t from = 0;
        int64_t to = 0;
        weft_box_run(box, run, &from, &to);
        end = weft_greatest(end, to + box->length);
        for (int64_t done = 0; done < box->length; done += WEFT_SLICE) {
            const uint64_t bits = weft_bits_at(source->occupancy, from + done) &
                                  weft_lanes_within(done, 0, box->length);
            const uint64_t at = (uint64_t)(to + done), placed = bits << at % WEFT_SLICE;
            buffer->nonzero[at / WEFT_SLICE] |= (uint32_t)placed;
            buffer->nonzero[at / WEFT_SLICE + 1] |= (uint32_t)(placed >> WEFT_SLICE);
        }
        if (buffer->values) {
            weft_tensor_read(source->operand->tensor, from, (size_t)box->length,
                             &buffer->values[to]);
            for (int64_t i = 0; i < box->length; i++) {
                buffer->indices[to + i] = (int32_t)weft_source_index(source, from + i);
            }
        }
    }
    return (int)weft_divide_up(end, WEFT_SLICE);
}

WEFT_CPU_DISPATCH static void set_flags(weft_operand_buffer *buffer, int slots) {
    // Two slots of one line share their flags, so both take the greater kind.
    const bool has_twins = weft_line_bytes(buffer->job->array) > WEFT_SLICE;
    for (unsigned slot = 0; slot < (unsigned)slots; slot += 2) {
        weft_slot even = slot_for(buffer->nonzero[slot], buffer->packs);
        weft_slot odd = slot_for(buffer->nonzero[slot + 1], buffer->packs);
        if (has_twins) {
            even = odd = (weft_slot)weft_greatest(even, odd);
        }
        buffer->slots[slot] = (uint8_t)even;
        buffer->slots[slot + 1] = (uint8_t)odd;
        buffer->occupied[slot / WEFT_WORD_BITS] |=
            (uint64_t)((even != WEFT_SLOT_EMPTY) | (odd != WEFT_SLOT_EMPTY) << 1)
            << slot % WEFT_WORD_BITS;
    }
    const int parts = buffer->job->array.buffer_bytes / WEFT_SLICE / WEFT_WORD_BITS;
    for (int part = parts; part < WEFT_BUFFER_SLOTS / WEFT_WORD_BITS; part++) {
        buffer->occupied[part] = buffer->occupied[part - parts];
    }
}

void weft_hold_operand(weft_operand_buffer *buffer, const weft_block *block, weft_target target) {
    const weft_box box = weft_block_box(buffer->job->descriptor, block, target);
    buffer->target = target;
    buffer->known->count = 0;
    const size_t slots = (size_t)buffer->job->array.buffer_bytes / WEFT_SLICE;
    memset(buffer->nonzero, 0, slots * sizeof *buffer->nonzero);
    memset(buffer->slots, WEFT_SLOT_EMPTY, slots);
    memset(buffer->occupied, 0, sizeof buffer->occupied);
    set_flags(buffer, fill(buffer, &buffer->sources[target], &box));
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
