// Intersects at two ranks: windows by their first coordinates, then elements by their masks.
#include "golden/fibertree/windows.h"

// Outside the intersection one factor is 0, so no lane needs to be picked out.
static inline int32_t sum_of_products(const int16_t *a, const int16_t *b) {
    int32_t sum = 0;
#pragma GCC unroll 8
    for (int lane = 0; lane < WEFT_WORD_BITS; lane++)
        sum += a[lane] * b[lane];
    return sum;
}

static inline __attribute__((always_inline)) void add_products(weft_reduction *total,
                                                               const weft_windows *a, int64_t i,
                                                               const weft_windows *b, int64_t j,
                                                               uint64_t common) {
    if (common) {
        total->matches += weft_count_ones(common);
        total->sum += sum_of_products(weft_window_values(a, i), weft_window_values(b, j));
    }
}

// From window `i` of both on.
WEFT_CPU_DISPATCH static weft_reduction reduce(const weft_windows *a, const weft_windows *b,
                                               int64_t i, weft_reduction total) {
    const weft_decoded_window *left = a->windows.items, *right = b->windows.items;
    const int64_t a_count = a->windows.length, b_count = b->windows.length;
    // Most fibers lack no window, and then the next pair need not wait for this comparison.
    for (; i < weft_least(a_count, b_count) && left[i].first == right[i].first; i++)
        add_products(&total, a, i, b, i, left[i].mask & right[i].mask);
    for (int64_t j = i; i < a_count && j < b_count;) {
        const int64_t lead = left[i].first - right[j].first;
        add_products(&total, a, i, b, j, left[i].mask & right[j].mask & -(uint64_t)(lead == 0));
        i += lead <= 0; // no branch: in sparse fibers either may be ahead
        j += lead >= 0;
    }
    return total;
}

weft_reduction weft_intersect_reduce(const weft_windows *a, const weft_windows *b) {
    return reduce(a, b, 0, (weft_reduction){0});
}

// How many windows, from the first on, all the fibers have, as far as their products fit an int32.
static inline int64_t common_stretch(const weft_windows *a, const weft_windows *others) {
    enum { LONGEST = 512 }; // enough for 8-bit operands
    const weft_decoded_window *own = a->windows.items;
    int64_t count = weft_least(a->windows.length, LONGEST), magnitude = 0;
    for (int k = 0; k < WEFT_FIBERS_AT_ONCE; k++) {
        count = weft_least(count, others[k].windows.length);
        magnitude = weft_greatest(magnitude, others[k].magnitude);
    }
    if (count == 0 || count * WEFT_WORD_BITS * a->magnitude * magnitude > INT32_MAX)
        return 0;
    int64_t gaps = own[count - 1].first ^ (count - 1) * WEFT_WORD_BITS;
    for (int k = 0; k < WEFT_FIBERS_AT_ONCE; k++)
        gaps |= ((const weft_decoded_window *)others[k].windows.items)[count - 1].first ^
                own[count - 1].first;
    return gaps == 0 ? count : 0;
}

WEFT_CPU_DISPATCH static void reduce_each(const weft_windows *a, const weft_windows *others,
                                          weft_reduction *totals) {
    const int64_t stretch = common_stretch(a, others);
    const weft_decoded_window *own = a->windows.items;
    const int16_t *values = a->values.items;
    int32_t sums[WEFT_FIBERS_AT_ONCE] = {0};
    int64_t matches[WEFT_FIBERS_AT_ONCE] = {0};
    for (uint32_t lane = 0; lane < (uint32_t)stretch * WEFT_WORD_BITS; lane++) {
#pragma GCC unroll 4
        for (int k = 0; k < WEFT_FIBERS_AT_ONCE; k++)
            sums[k] += values[lane] * weft_window_values(&others[k], 0)[lane];
    }
    for (int64_t i = 0; i < stretch; i++) {
#pragma GCC unroll 4
        for (int k = 0; k < WEFT_FIBERS_AT_ONCE; k++)
            matches[k] += weft_count_ones(
                own[i].mask & ((const weft_decoded_window *)others[k].windows.items)[i].mask);
    }
#pragma GCC unroll 4
    for (int k = 0; k < WEFT_FIBERS_AT_ONCE; k++) {
        totals[k] = (weft_reduction){sums[k], matches[k]};
        if (stretch < a->windows.length && stretch < others[k].windows.length)
            totals[k] = reduce(a, &others[k], stretch, totals[k]);
    }
}

void weft_intersect_reduce_each(const weft_windows *a, const weft_windows *others,
                                weft_reduction *totals) {
    reduce_each(a, others, totals);
}

weft_reduction weft_intersect_maximum(const weft_windows *a, const weft_windows *b) {
    const weft_decoded_window *left = a->windows.items, *right = b->windows.items;
    weft_reduction total = {0};
    for (int64_t i = 0, j = 0; i < a->windows.length && j < b->windows.length;) {
        const int64_t lead = left[i].first - right[j].first;
        for (uint64_t common = lead == 0 ? left[i].mask & right[j].mask : 0; common;
             common &= common - 1) {
            const int lane = weft_lowest_one(common);
            total.sum = weft_greatest(total.sum, (int64_t)weft_window_values(a, i)[lane] *
                                                     weft_window_values(b, j)[lane]);
            total.matches++;
        }
        i += lead <= 0;
        j += lead >= 0;
    }
    return total;
}
