// Where an operand buffer keeps its words, and the cycles that a fetch takes: docs/timing.md,
// "Banks". The timing rules and the planner both count with this.
#ifndef WEFT_JOB_BANKS_H
#define WEFT_JOB_BANKS_H

#include <stdint.h>

#include "golden/job/array.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    WEFT_WORD_BYTES = 8,
    WEFT_PAIR_BYTES = 2 * WEFT_WORD_BYTES, // an even word and the odd one after it
    WEFT_PACKED_PAYLOADS = 6,              // the most in a packed word
    WEFT_MAX_PARTS = 3,
    WEFT_MAX_BANK_SHIFT = 15,
};

// How a buffer holds 32 coordinates.
typedef enum { WEFT_SLOT_EMPTY, WEFT_SLOT_PACKED, WEFT_SLOT_RAW } weft_slot;

typedef struct {
    int bits;  // there are 2^bits banks of each parity
    int shift; // readers that lie an odd number of 2^shift pairs apart never meet
} weft_banks;

weft_banks weft_banks_for(weft_array array, int readers, int shift);

// The bank of a pair's even word, and of its odd one. `pair` is the address / WEFT_PAIR_BYTES.
static inline uint32_t weft_bank_of_pair(weft_banks banks, uint32_t pair) {
    const int low = banks.shift < banks.bits ? banks.shift : banks.bits;
    const int high = banks.shift + banks.bits - low;
    return (pair & ((1U << banks.bits) - 1)) ^ (pair >> high & ((1U << low) - 1));
}

// The words of two slots that hold some of `lanes`, a bit for each of the eight.
static inline uint32_t weft_slot_words(weft_slot first, weft_slot second, uint64_t lanes) {
    static const uint8_t if_raw[] = {0, 0, 0xf}, if_packed[] = {0, 0x3, 0}; // for each weft_slot
    // Each byte that is not 0 sets its top bit, and the product gathers those.
    const uint64_t low = UINT64_C(0x7f7f7f7f7f7f7f7f);
    const uint64_t tops = (((lanes & low) + low) | lanes) & ~low;
    const uint32_t raw = (uint32_t)(tops * UINT64_C(0x0002040810204081) >> 56);
    const uint32_t pairs = raw | raw >> 1, packed = (pairs & 0x11) | (pairs >> 1 & 0x22);
    return (raw & (if_raw[first] | (uint32_t)if_raw[second] << 4)) |
           (packed & (if_packed[first] | (uint32_t)if_packed[second] << 4));
}

// What one reader wants.
typedef struct {
    uint32_t slot;  // that holds its lane 0
    uint32_t words; // a bit for each word of that slot, and of the next
} weft_request;

// Of a reader whose lane 0 lies at `address`, where its slot is `first` and the next is `second`.
// `lanes` are consecutive.
static inline weft_request weft_request_at(int64_t address, uint32_t lanes, weft_slot first,
                                           weft_slot second) {
    const uint64_t placed = (uint64_t)lanes << (uint64_t)address % WEFT_SLICE;
    return (weft_request){(uint32_t)((uint64_t)address / WEFT_SLICE),
                          weft_slot_words(first, second, placed)};
}

typedef struct {
    int parts;                  // at least 1
    int rounds[WEFT_MAX_PARTS]; // of each part; 1 for those that the fetch does not have
    int cycles;                 // the rounds of its parts
    int words;                  // that are read
} weft_rounds;

weft_rounds weft_count_rounds(weft_banks banks, const weft_request *requests, int readers);

#ifdef __cplusplus
}
#endif

#endif
