#include "golden/job/banks.h"

#include "golden/fibertree/bits.h"

enum { LEAST_BANKS = 4 };

weft_banks weft_banks_for(weft_array array, int readers, int shift) {
    const int64_t least = weft_greatest(weft_line_bytes(array) / WEFT_PAIR_BYTES, LEAST_BANKS);
    const int64_t banks = weft_greatest(weft_banks_of_one_parity(readers), least);
    return (weft_banks){weft_lowest_one((uint64_t)banks), shift};
}

enum { VECTOR_LANES = 8 };

// What each reader wants at one turn of a part. One that wants nothing has no bank.
typedef struct {
    uint32_t pair[WEFT_MAX_ARRAY_SIDE], bank_bit[WEFT_MAX_ARRAY_SIDE];
} wanted_words;

// Takes the first of the words that each of eight readers has left. It compiles to vector
// instructions.
static inline __attribute__((always_inline)) void
take_words(weft_banks banks, const uint32_t *restrict slots, uint32_t *restrict left,
           uint32_t *restrict pairs, uint32_t *restrict bank_bits) {
#pragma GCC unroll 1
    for (int i = 0; i < VECTOR_LANES; i++) {
        const int32_t word_bit = (int32_t)(left[i] & -left[i]);
        const uint32_t pair = (word_bit > 0x2) + (word_bit > 0x8) + (word_bit > 0x20);
        pairs[i] = (2 * slots[i] + pair) & UINT16_MAX;
        bank_bits[i] = (uint32_t)(word_bit != 0)
                       << (2 * weft_bank_of_pair(banks, pairs[i]) + ((word_bit & 0xaa) != 0));
        left[i] &= left[i] - 1;
    }
}

// Readers that want different words of one bank take turns. Adds the words that are read.
static int take_turns(const wanted_words wanted[2], int readers, int *words) {
    uint8_t counts[2 * WEFT_MAX_ARRAY_SIDE] = {0};
    uint32_t pairs[2 * WEFT_MAX_ARRAY_SIDE][WEFT_MAX_ARRAY_SIDE]; // that each bank gives
    int rounds = 1;
    for (const wanted_words *turn = wanted; turn < wanted + 2; turn++) {
        for (int reader = 0; reader < readers; reader++) {
            if (turn->bank_bit[reader] == 0) {
                continue;
            }
            const int bank = weft_lowest_one(turn->bank_bit[reader]);
            int round = 0;
            while (round < counts[bank] && pairs[bank][round] != turn->pair[reader]) {
                round++;
            }
            if (round == counts[bank]) {
                pairs[bank][counts[bank]++] = turn->pair[reader];
                rounds = (int)weft_greatest(rounds, round + 1);
                ++*words;
            }
        }
    }
    return rounds;
}

WEFT_CPU_DISPATCH static void count_rounds(weft_banks banks, const weft_request *requests,
                                           int readers, weft_rounds *result) {
    uint32_t slots[WEFT_MAX_ARRAY_SIDE] = {0}, left[WEFT_MAX_ARRAY_SIDE] = {0};
    for (int reader = 0; reader < readers; reader++) {
        slots[reader] = requests[reader].slot;
        left[reader] = requests[reader].words;
    }
    for (uint32_t any_left = 1; any_left != 0; result->parts++) {
        wanted_words wanted[2];
        uint32_t in_use = 0;
        int count = 0;
        any_left = 0;
        for (int first = 0; first < readers; first += VECTOR_LANES) {
            for (int turn = 0; turn < 2; turn++) {
                take_words(banks, slots + first, left + first, wanted[turn].pair + first,
                           wanted[turn].bank_bit + first);
            }
#pragma GCC unroll 1
            for (int i = 0; i < VECTOR_LANES; i++) {
                const uint32_t one = wanted[0].bank_bit[first + i],
                               other = wanted[1].bank_bit[first + i];
                in_use |= one | other;
                count += (one != 0) + (other != 0);
                any_left |= left[first + i];
            }
        }
        if (weft_count_ones(in_use) == count) { // no two meet
            result->words += count;
        } else {
            result->rounds[result->parts] = take_turns(wanted, readers, &result->words);
        }
        result->cycles += result->rounds[result->parts];
    }
}

weft_rounds weft_count_rounds(weft_banks banks, const weft_request *requests, int readers) {
    weft_rounds result = {.rounds = {1, 1, 1}};
    count_rounds(banks, requests, readers, &result);
    return result;
}
