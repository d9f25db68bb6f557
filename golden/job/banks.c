#include "golden/job/banks.h"

#include "golden/fibertree/bits.h"

enum { LEAST_BANKS = 4 };

weft_banks weft_banks_for(weft_array array, int readers, int shift) {
    const int64_t least = weft_greatest(weft_line_bytes(array) / WEFT_PAIR_BYTES, LEAST_BANKS);
    const int64_t banks = weft_greatest(weft_banks_of_one_parity(readers), least);
    return (weft_banks){weft_lowest_one((uint64_t)banks), shift};
}

// The different words that one part wants of each bank.
typedef struct {
    uint32_t in_use;
    int count[2 * WEFT_MAX_ARRAY_SIDE]; // set only for the banks in use
    uint32_t pairs[2 * WEFT_MAX_ARRAY_SIDE][WEFT_MAX_ARRAY_SIDE];
} bank_demand;

// Gives the word's round, from 1, or 0 if another reader wants it already.
static inline int queue_word(bank_demand *demand, uint32_t bank, uint32_t pair) {
    const int count = demand->in_use >> bank & 1 ? demand->count[bank] : 0;
    for (int i = 0; i < count; i++) {
        if (demand->pairs[bank][i] == pair) {
            return 0;
        }
    }
    demand->in_use |= UINT32_C(1) << bank;
    demand->pairs[bank][count] = pair;
    return demand->count[bank] = count + 1;
}

weft_rounds weft_count_rounds(weft_banks banks, const weft_request *requests, int readers) {
    weft_rounds result = {.parts = 1};
    bank_demand demands[WEFT_MAX_PARTS];
    for (int part = 0; part < WEFT_MAX_PARTS; part++) {
        demands[part].in_use = 0;
        result.rounds[part] = 1;
    }
    for (const weft_request *request = requests; request < requests + readers; request++) {
        int place = 0;
        for (uint32_t words = request->words; words != 0; words &= words - 1, place++) {
            const uint32_t word = (uint32_t)weft_lowest_one(words);
            const uint32_t pair = (uint16_t)(2 * request->slot + word / 2);
            const int round = queue_word(&demands[place / 2],
                                         2 * weft_bank_of_pair(banks, pair) + word % 2, pair);
            result.rounds[place / 2] = (int)weft_greatest(result.rounds[place / 2], round);
            result.words += round != 0;
        }
        result.parts = (int)weft_greatest(result.parts, (place + 1) / 2);
    }
    for (int part = 0; part < result.parts; part++) {
        result.cycles += result.rounds[part];
    }
    return result;
}
