// Addition and table look-up of int8 tensors, in the arithmetic of LiteRT's reference kernels.
#ifndef WEFT_KERNELS_ELEMENTWISE_H
#define WEFT_KERNELS_ELEMENTWISE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { WEFT_ADD_FRACTION_BITS = 20, WEFT_LOOKUP_ENTRIES = 256 };

// The factor is multiplier / 2^31 * 2^shift, rounded as in requant.h. The shift is -31 to 0.
typedef struct {
    int32_t zero_point, multiplier, shift;
} weft_rescaling;

// Each input loses its zero point, gains 20 fraction bits and is rescaled. Their sum is rescaled,
// gains the output's zero point, and is clamped.
typedef struct {
    weft_rescaling inputs[2], output;
    int32_t clamp_low, clamp_high;
} weft_addition;

typedef struct {
    int8_t entries[WEFT_LOOKUP_ENTRIES]; // the result for the value v is at v + 128
} weft_lookup;

// Whether the zero points and the clamp are int8, no multiplier is negative, and the shifts are in
// range.
bool weft_addition_is_valid(const weft_addition *addition);

// In both, `output` may be an input.
void weft_addition_run(const weft_addition *addition, const int8_t *a, const int8_t *b,
                       size_t count, int8_t *output);
void weft_lookup_run(const weft_lookup *lookup, const int8_t *input, size_t count, int8_t *output);

bool weft_lookup_is_identity(const weft_lookup *lookup);

#ifdef __cplusplus
}
#endif

#endif
