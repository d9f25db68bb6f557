// A fiber of the last rank, decoded for arithmetic: split uniformly into windows of 64 coordinates,
// of which only those with an element are kept. Two windows intersect in one AND, and their
// products are summed by vector instructions.
#ifndef WEFT_FIBERTREE_WINDOWS_H
#define WEFT_FIBERTREE_WINDOWS_H

#include "golden/fibertree/bits.h"
#include "golden/fibertree/fiber.h"
#include "golden/fibertree/vector.h"

#ifdef __cplusplus
extern "C" {
#endif

// 64 products of values up to this magnitude sum within an int32.
enum { WEFT_WINDOW_MAGNITUDE = 4096 };

typedef struct {
    int64_t first; // a multiple of 64
    uint64_t mask;
} weft_decoded_window;

// All zeros is the empty fiber.
typedef struct {
    weft_vector windows; // weft_decoded_window
    weft_vector values;  // 64 int16 for each window; 0 where its mask is
    int64_t magnitude;   // no value has a greater one
} weft_windows;

static inline const int16_t *weft_window_values(const weft_windows *decoded, int64_t window) {
    return (const int16_t *)decoded->values.items + window * WEFT_WORD_BITS;
}

typedef struct {
    int64_t sum;     // of the products
    int64_t matches; // coordinates in the intersection
} weft_reduction;

// Adds the elements of `fiber`. Their coordinates are past all earlier ones and not negative, and
// their values are within WEFT_WINDOW_MAGNITUDE.
weft_status weft_windows_append(weft_windows *decoded, const weft_fiber *fiber);
// Empties it, and keeps its memory for the next fiber.
void weft_windows_clear(weft_windows *decoded);
void weft_windows_free(weft_windows *decoded);

// The sum of a[k] * b[k] over a & b.
weft_reduction weft_intersect_reduce(const weft_windows *a, const weft_windows *b);
// The same of `a` with each of WEFT_FIBERS_AT_ONCE others, for which it is read only once.
enum { WEFT_FIBERS_AT_ONCE = 4 };
void weft_intersect_reduce_each(const weft_windows *a, const weft_windows *others,
                                weft_reduction *totals);
// The same as the first, with the greatest of them and 0 for the sum.
weft_reduction weft_intersect_maximum(const weft_windows *a, const weft_windows *b);

#ifdef __cplusplus
}
#endif

#endif
