// docs/timing.md, "Banks".
#include "golden/timing/buffer/buffer.h"

#include <string.h>

// Deals a reader's non-zeros, `placed` as they lie in its two slots, to the parts that bring them.
static inline __attribute__((always_inline)) void count_payloads(weft_reading *reading, int reader,
                                                                 uint32_t words,
                                                                 const weft_slot slots[2],
                                                                 uint64_t placed) {
    int part = 0;
    for (words &= words - 1; words & (words - 1); words &= words - 1, words &= words - 1) {
        const unsigned word = (unsigned)weft_lowest_one(words); // the part's second
        const unsigned width = slots[word / 4] == WEFT_SLOT_RAW ? WEFT_WORD_BYTES : WEFT_PAIR_BYTES;
        const uint64_t later = UINT64_MAX << (word / 4 * WEFT_SLICE + (word % 4 + 1) * width);
        reading->payloads[part++][reader] = (uint8_t)weft_count_ones(placed & ~later);
        placed &= later;
    }
    reading->payloads[part][reader] = (uint8_t)weft_count_ones(placed);
}

WEFT_CPU_DISPATCH static void work_out(const weft_operand_buffer *buffer, weft_view *views,
                                       int readers, weft_known_fetch *fetch) {
    weft_request requests[WEFT_MAX_ARRAY_SIDE];
    memset(fetch->reading.payloads, 0, sizeof fetch->reading.payloads);
    for (int reader = 0; reader < readers; reader++) {
        weft_view *view = &views[reader];
        // An address below 0 wraps, but no lane wants its slot.
        const uint32_t address = (uint32_t)view->address, offset = address % WEFT_SLICE;
        const uint32_t first = address / WEFT_SLICE % WEFT_BUFFER_SLOTS;
        const uint32_t second = (first + 1) % WEFT_BUFFER_SLOTS;
        const weft_slot slots[2] = {buffer->slots[first], buffer->slots[second]};
        const uint64_t both = buffer->nonzero[first] | (uint64_t)buffer->nonzero[second]
                                                           << WEFT_SLICE;
        view->nonzero = (uint32_t)(both >> offset) & view->lanes;
        requests[reader] = weft_request_at(address, view->lanes, slots[0], slots[1]);
        count_payloads(&fetch->reading, reader, requests[reader].words, slots,
                       (uint64_t)view->nonzero << offset);
        fetch->views[reader] = (weft_view){view->address, view->lanes, view->nonzero, 0};
    }
    fetch->readers = readers;
    fetch->reading.rounds = weft_count_rounds(
        weft_banks_for(buffer->job->array, readers, buffer->bank_shift), requests, readers);
}

// False if these are other views, whose `nonzero` is then still to be found.
static inline bool recall(const weft_known_fetches *known, unsigned place, weft_view *views,
                          int readers) {
    const weft_known_fetch *fetch = &known->latest[place];
    if (place >= known->count || fetch->views[0].address != views[0].address ||
        fetch->readers != readers) {
        return false;
    }
#pragma GCC unroll 4
    for (int reader = 0; reader < readers; reader++) {
        if (memcmp(&fetch->views[reader], &views[reader], offsetof(weft_view, nonzero)) != 0) {
            return false;
        }
        views[reader].nonzero = fetch->views[reader].nonzero;
    }
    return true;
}

const weft_reading *weft_read_parts(const weft_operand_buffer *buffer, weft_view *views,
                                    int readers) {
    weft_known_fetches *known = buffer->known;
    known->last = (known->last + 1) % WEFT_KNOWN_FETCHES; // they mostly come in the same order
    if (!recall(known, known->last, views, readers)) {
        const uint32_t key = (uint32_t)views[0].address + views[0].lanes * 0x85ebca6bU;
        uint8_t *place = &known->by_hash[key * 0x9e3779b9U >> (32 - WEFT_FETCH_HASH_BITS)];
        if (!recall(known, *place, views, readers)) {
            *place = (uint8_t)(known->count++ % WEFT_KNOWN_FETCHES);
            work_out(buffer, views, readers, &known->latest[*place]);
        }
        known->last = *place;
    }
    const weft_known_fetch *fetch = &known->latest[known->last];
    weft_count(buffer->job, WEFT_COUNTER_BUFFER_BYTES_READ,
               (int64_t)fetch->reading.rounds.words * WEFT_WORD_BYTES);
    return &fetch->reading;
}

int64_t weft_read_views(const weft_operand_buffer *buffer, weft_view *views, int readers) {
    return weft_read_parts(buffer, views, readers)->rounds.cycles;
}
