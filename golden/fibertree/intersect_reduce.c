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
                                                               const weft_decoded_window *a,
                                                               const weft_decoded_window *b,
                                                               uint64_t common) {
    if (common) {
        total->matches += weft_count_ones(common);
        total->sum += sum_of_products(a->values, b->values);
    }
}

WEFT_CPU_DISPATCH static weft_reduction reduce(const weft_decoded_window *a, int64_t a_count,
                                               const weft_decoded_window *b, int64_t b_count) {
    weft_reduction total = {0};
    int64_t i = 0;
    // Most fibers lack no window, and then the next pair need not wait for this comparison.
    for (; i < weft_least(a_count, b_count) && a[i].first == b[i].first; i++)
        add_products(&total, &a[i], &b[i], a[i].mask & b[i].mask);
    for (int64_t j = i; i < a_count && j < b_count;) {
        int64_t lead = a[i].first - b[j].first;
        add_products(&total, &a[i], &b[j], a[i].mask & b[j].mask & -(uint64_t)(lead == 0));
        i += lead <= 0; // no branch: in sparse fibers either may be ahead
        j += lead >= 0;
    }
    return total;
}

weft_reduction weft_intersect_reduce(const weft_windows *a, const weft_windows *b) {
    return reduce(a->windows.items, a->windows.length, b->windows.items, b->windows.length);
}

weft_reduction weft_intersect_maximum(const weft_windows *a, const weft_windows *b) {
    const weft_decoded_window *left = a->windows.items, *right = b->windows.items;
    weft_reduction total = {0};
    for (int64_t i = 0, j = 0; i < a->windows.length && j < b->windows.length;) {
        const int64_t lead = left[i].first - right[j].first;
        for (uint64_t common = lead == 0 ? left[i].mask & right[j].mask : 0; common;
             common &= common - 1) {
            const int lane = weft_lowest_one(common);
            total.sum =
                weft_greatest(total.sum, (int64_t)left[i].values[lane] * right[j].values[lane]);
            total.matches++;
        }
        i += lead <= 0;
        j += lead >= 0;
    }
    return total;
}
