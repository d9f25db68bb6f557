// What follows from a layer's description, before any arithmetic.
#include "golden/fibertree/bits.h"
#include "golden/kernels/conv.h"
#include "golden/kernels/requant.h"

enum { LARGEST_OPERAND = 255 }; // a byte less its zero point

void weft_conv_output_shape(const weft_conv *conv, int64_t shape[4]) {
    const int64_t *input = weft_tensor_shape(conv->input.tensor);
    const int64_t *weight = weft_tensor_shape(conv->weight.tensor);
    shape[0] = input[0];
    for (int axis = 0; axis < 2; axis++) {
        int64_t padded = input[1 + axis] + conv->pad[axis] + conv->pad[2 + axis];
        int64_t reach = conv->dilation[axis] * (weight[1 + axis] - 1) + 1;
        shape[1 + axis] = padded < reach ? 0 : (padded - reach) / conv->stride[axis] + 1;
    }
    shape[3] = weight[0];
}

// The pairs of an output and a tap, along one axis, that meet an input.
static int64_t unpadded_pairs(const weft_conv *conv, int axis, int64_t outputs) {
    const int64_t inputs = weft_tensor_shape(conv->input.tensor)[axis + 1];
    const int64_t stride = conv->stride[axis];
    int64_t pairs = 0;
    for (int64_t tap = 0; tap < weft_tensor_shape(conv->weight.tensor)[axis + 1]; tap++) {
        const int64_t before = conv->pad[axis] - tap * conv->dilation[axis];
        const int64_t first = weft_greatest(before + stride - 1, 0) / stride;
        const int64_t end = weft_greatest(before + inputs + stride - 1, 0) / stride;
        pairs += weft_greatest(weft_least(end, outputs) - first, 0);
    }
    return pairs;
}

int64_t weft_conv_unpadded_macs(const weft_conv *conv) {
    int64_t shape[4];
    weft_conv_output_shape(conv, shape);
    return shape[0] * unpadded_pairs(conv, 0, shape[1]) * unpadded_pairs(conv, 1, shape[2]) *
           shape[3] * weft_tensor_shape(conv->weight.tensor)[3];
}

int64_t weft_conv_dense_macs(const weft_conv *conv) {
    int64_t shape[4];
    weft_conv_output_shape(conv, shape);
    int64_t macs = weft_tensor_size(conv->weight.tensor);
    for (int rank = 0; rank < 3; rank++)
        macs = shape[rank] > 0 && macs > INT64_MAX / shape[rank] ? INT64_MAX : macs * shape[rank];
    return macs;
}

static bool are_all_from(int64_t low, const int64_t *numbers, int count) {
    for (int i = 0; i < count; i++) {
        if (numbers[i] < low || numbers[i] > INT32_MAX)
            return false;
    }
    return true;
}

static bool is_valid_operand(const weft_tensor *tensor) {
    return weft_tensor_ranks(tensor) == 4 && are_all_from(1, weft_tensor_shape(tensor), 4) &&
           weft_tensor_magnitude(tensor) <= LARGEST_OPERAND;
}

static bool is_valid_requant(const weft_requant *requant, int64_t filters) {
    if (!requant->multiplier)
        return true;
    if (!requant->shift || requant->clamp_low > requant->clamp_high)
        return false;
    for (int64_t m = 0; m < filters; m++) {
        if (requant->shift[m] < -WEFT_MAX_SHIFT || requant->shift[m] > WEFT_MAX_SHIFT)
            return false;
    }
    return true;
}

static bool has_only_ones(const weft_tensor *tensor) {
    int32_t value = 0;
    for (int64_t i = 0; i < weft_tensor_size(tensor) && (value == 0 || value == 1); i++)
        weft_tensor_read(tensor, i, 1, &value);
    return value == 0 || value == 1;
}

static bool is_valid_maximum(const weft_conv *conv) {
    return !conv->bias && conv->input.zero_point == (conv->input.is_unsigned ? 0 : INT8_MIN) &&
           has_only_ones(conv->weight.tensor);
}

static bool is_valid_finish(const weft_conv *conv) {
    return (conv->requant.multiplier || (!conv->addition && !conv->lookup)) &&
           (!conv->addition || (conv->residual && weft_addition_is_valid(conv->addition)));
}

bool weft_conv_is_valid(const weft_conv *conv) {
    if (!is_valid_operand(conv->input.tensor) || !is_valid_operand(conv->weight.tensor))
        return false;
    const int64_t *input = weft_tensor_shape(conv->input.tensor);
    const int64_t *weight = weft_tensor_shape(conv->weight.tensor);
    return are_all_from(1, conv->stride, 2) && are_all_from(1, conv->dilation, 2) &&
           are_all_from(0, conv->pad, 4) && are_all_from(1, &conv->groups, 1) &&
           weight[0] % conv->groups == 0 && weight[3] * conv->groups == input[3] &&
           is_valid_requant(&conv->requant, weight[0]) && is_valid_finish(conv) &&
           (!conv->takes_maximum || is_valid_maximum(conv));
}
