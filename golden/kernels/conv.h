// Convolution on fibertrees. A matmul is the case N = W = R = S = 1.
#ifndef WEFT_KERNELS_CONV_H
#define WEFT_KERNELS_CONV_H

#include "golden/fibertree/tensor.h"
#include "golden/kernels/elementwise.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    weft_tensor *tensor; // holds value - zero_point, so that a zero is absent
    int32_t zero_point;
    bool is_unsigned; // values and zero point fit uint8; otherwise int8
} weft_operand;

typedef struct {
    int32_t *multiplier; // one for each filter; NULL leaves the sums as int32
    int32_t *shift;      // one for each filter, -31 to 31; positive is left
    int32_t zero_point, clamp_low, clamp_high;
} weft_requant;

typedef struct {
    weft_operand input;  // [N, H, W, C]
    weft_operand weight; // [M, R, S, C / groups]
    int32_t *bias;       // one for each filter, or NULL
    weft_requant requant;
    int64_t stride[2], dilation[2]; // height, width
    int64_t pad[4];                 // top, left, bottom, right
    int64_t groups;
    // The greatest product takes the place of the sum. The weights must be 0 or 1, and the input's
    // zero point the least value of its type, so that no product is negative. There is no bias.
    bool takes_maximum;
    // What becomes of an int8 result, in this order. Each may be NULL.
    const weft_addition *addition; // of the result, as its first input, and the residual
    const int8_t *residual;        // row-major, as the result
    const weft_lookup *lookup;
    int32_t final_zero_point; // after either: the value that a compressed result leaves out
} weft_conv;

typedef struct {
    int64_t useful_macs;   // products of two non-zeros
    int64_t wrapped;       // results that did not fit 32 bits
    int64_t first_wrapped; // row-major index of the first of them, or -1
} weft_conv_summary;

// [N, P, Q, M]. P or Q is 0 where the filter is larger than the padded input.
void weft_conv_output_shape(const weft_conv *conv, int64_t shape[4]);
// The whole iteration space, padding included; INT64_MAX if it is larger.
int64_t weft_conv_dense_macs(const weft_conv *conv);
// Those that meet no padding, of a layer whose dense MACs are below INT64_MAX.
int64_t weft_conv_unpadded_macs(const weft_conv *conv);
// Whether the shapes fit each other, the steps and padding are below 2^31, the operands' values
// take nine bits, and the shifts are in range.
bool weft_conv_is_valid(const weft_conv *conv);
// The result at row-major `index` from the exact sum of filter `m`'s products, before any addition
// or table. Notes a wrap.
int32_t weft_conv_requantised(const weft_conv *conv, int64_t m, int64_t sum, int64_t index,
                              weft_conv_summary *summary);
// The same after them.
int32_t weft_conv_finished(const weft_conv *conv, int32_t requantised, int64_t index);
// Both steps.
int32_t weft_conv_result(const weft_conv *conv, int64_t m, int64_t sum, int64_t index,
                         weft_conv_summary *summary);
// Fills output[N][P][Q][M]. Any other layer than a valid one is WEFT_INVALID.
weft_status weft_conv_run(const weft_conv *conv, int32_t *output, weft_conv_summary *summary);

#ifdef __cplusplus
}
#endif

#endif
