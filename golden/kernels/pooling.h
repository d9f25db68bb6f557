// Pooling of an int8 image, in the arithmetic of LiteRT's reference kernels.
#ifndef WEFT_KERNELS_POOLING_H
#define WEFT_KERNELS_POOLING_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { WEFT_MAX_POOLING_WINDOW = 1 << 23 }; // values, so that a sum fits 32 bits

typedef enum {
    WEFT_POOLING_MAX,     // the greatest value that is not padding
    WEFT_POOLING_AVERAGE, // sum / the values that are not padding, with halves away from zero
    WEFT_POOLING_MEAN,    // sum * multiplier / 2^31 * 2^shift, rounded as in requant.h
} weft_pooling_kind;

// `input_offset` is taken from each value first, and `output_offset` is added before the clamp.
// Padding adds nothing to a sum. Each side's is less than the window's size.
typedef struct {
    weft_pooling_kind kind;
    int64_t input_shape[4];     // [N, H, W, C]
    int64_t size[2], stride[2]; // height, width
    int64_t pad[4];             // top, left, bottom, right
    int32_t input_offset, output_offset;
    int32_t multiplier, shift; // of a mean
    int32_t clamp_low, clamp_high;
} weft_pooling;

// [N, P, Q, C]. The window must fit the padded input.
void weft_pooling_output_shape(const weft_pooling *pooling, int64_t shape[4]);
// Divides `multiplier` and `shift` by the window's size, as LiteRT's MEAN does.
void weft_pooling_divide_by_window(weft_pooling *pooling);
void weft_pooling_run(const weft_pooling *pooling, const int8_t *input, int8_t *output);

#ifdef __cplusplus
}
#endif

#endif
