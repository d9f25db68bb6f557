// docs/timing.md, "Banks".
#include "golden/timing/buffer/buffer.h"

// Deals a reader's non-zeros, `placed` as they lie in its two slots, to the parts that bring them.
static weft_part_payloads count_payloads(uint32_t words, const weft_slot slots[2],
                                         uint64_t placed) {
    weft_part_payloads payloads = {{0}};
    for (int part = 0; placed != 0; part++) {
        words &= words - 1;
        const uint32_t later = words & (words - 1);
        uint64_t brought = placed;
        if (later != 0) {
            const int word = weft_lowest_one(words);
            const int width = slots[word / 4] == WEFT_SLOT_RAW ? WEFT_WORD_BYTES : WEFT_PAIR_BYTES;
            brought &= weft_low_ones(word / 4 * WEFT_SLICE + (word % 4 + 1) * width);
        }
        payloads.count[part] = (uint8_t)weft_count_ones(brought);
        placed ^= brought;
        words = later;
    }
    return payloads;
}

WEFT_CPU_DISPATCH weft_rounds weft_read_parts(const weft_operand_buffer *buffer, weft_view *views,
                                              int readers, weft_part_payloads *payloads) {
    weft_request requests[WEFT_MAX_ARRAY_SIDE];
    int count = 0;
    for (int reader = 0; reader < readers; reader++) {
        weft_view *view = &views[reader];
        payloads[reader] = (weft_part_payloads){{0}};
        if (view->lanes == 0) {
            continue;
        }
        // An address below 0 wraps, but no lane wants its slot.
        const uint64_t address = (uint64_t)view->address, offset = address % WEFT_SLICE;
        const uint64_t first = address / WEFT_SLICE % WEFT_BUFFER_SLOTS;
        const uint64_t second = (first + 1) % WEFT_BUFFER_SLOTS;
        const weft_slot slots[2] = {buffer->slots[first], buffer->slots[second]};
        const uint64_t both = buffer->nonzero[first] | (uint64_t)buffer->nonzero[second]
                                                           << WEFT_SLICE;
        view->nonzero = (uint32_t)(both >> offset) & view->lanes;
        requests[count] = weft_request_at(view->address, view->lanes, slots[0], slots[1]);
        payloads[reader] =
            count_payloads(requests[count++].words, slots, (uint64_t)view->nonzero << offset);
    }
    const weft_rounds rounds = weft_count_rounds(
        weft_banks_for(buffer->job->array, readers, buffer->bank_shift), requests, count);
    weft_count(buffer->job, WEFT_COUNTER_BUFFER_BYTES_READ,
               (int64_t)rounds.words * WEFT_WORD_BYTES);
    return rounds;
}

int64_t weft_read_views(const weft_operand_buffer *buffer, weft_view *views, int readers) {
    weft_part_payloads unused[WEFT_MAX_ARRAY_SIDE];
    return weft_read_parts(buffer, views, readers, unused).cycles;
}
