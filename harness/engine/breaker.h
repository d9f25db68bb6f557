// Makes descriptors that each break one rule, as edits of a good one. A limit is passed by the
// least amount, and by one that a narrow comparison would take for small.
#ifndef WEFT_HARNESS_ENGINE_BREAKER_H
#define WEFT_HARNESS_ENGINE_BREAKER_H

#include "golden/fibertree/bits.h"
#include "golden/job/array.h"
#include "harness/base/random.h"

enum { WEFT_MAX_BAD_DESCRIPTORS = 96 };

typedef struct {
    int count;
    weft_descriptor descriptors[WEFT_MAX_BAD_DESCRIPTORS];
    const char *faults[WEFT_MAX_BAD_DESCRIPTORS]; // each completes "a descriptor with"
} weft_bad_descriptors;

typedef struct {
    const weft_descriptor *good;
    weft_array array;
    weft_random random;
    weft_bad_descriptors *bad;
} weft_breaker;

// Each adds a copy of the good descriptor, for the caller to spoil. The second's block has one
// whole sum.
weft_descriptor *weft_add_fault(weft_breaker *b, const char *fault);
weft_descriptor *weft_add_small_fault(weft_breaker *b, const char *fault);
// One of the block sizes that make up its pixels, or its filters.
uint32_t *weft_draw_pixel_rank(weft_breaker *b, weft_descriptor *d);
uint32_t *weft_draw_filter_rank(weft_breaker *b, weft_descriptor *d);
// Blocks past the held pixels and filters of the dataflow's geometry.
void weft_break_held_sums(weft_breaker *b);
// The same where the storer holds the sums.
void weft_break_partial_sums(weft_breaker *b);

// These need a weft_breaker `b`.
#define WEFT_ZERO(field) weft_add_fault(b, "`" #field "` 0")->field = 0
#define WEFT_MISALIGN(field)                                 \
    weft_add_fault(b, "a misaligned `" #field "`")->field += \
        1U << weft_draw(&b->random, 0, weft_lowest_one((uint64_t)b->array.bus_bytes) - 1)
#define WEFT_EXCEED(field, most, bits)                     \
    weft_add_fault(b, "too large a `" #field "`")->field = \
        weft_one_in(&b->random, 2)                         \
            ? (uint32_t)(most) + 1                         \
            : (uint32_t)weft_draw(&b->random, (most) + 1, (1 << (bits)) - 1)

#endif
