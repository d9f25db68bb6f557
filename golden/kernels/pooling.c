#include "golden/kernels/pooling.h"

#include "golden/fibertree/bits.h"
#include "golden/kernels/requant.h"

typedef struct {
    int64_t first, end;
} span;

void weft_pooling_output_shape(const weft_pooling *pooling, int64_t shape[4]) {
    shape[0] = pooling->input_shape[0];
    shape[3] = pooling->input_shape[3];
    for (int axis = 0; axis < 2; axis++) {
        const int64_t padded =
            pooling->input_shape[1 + axis] + pooling->pad[axis] + pooling->pad[2 + axis];
        shape[1 + axis] = (padded - pooling->size[axis]) / pooling->stride[axis] + 1;
    }
}

void weft_pooling_divide_by_window(weft_pooling *pooling) {
    const int64_t count = pooling->size[0] * pooling->size[1];
    int bits = 0;
    while (count >> (bits + 1) && pooling->shift - bits > -WEFT_MAX_SHIFT)
        bits++;
    pooling->multiplier = (int32_t)(((int64_t)pooling->multiplier << bits) / count);
    pooling->shift -= bits;
}

// The part of a window that is not padding.
static span inside(const weft_pooling *pooling, int axis, int64_t position) {
    const int64_t first = position * pooling->stride[axis] - pooling->pad[axis];
    return (span){weft_greatest(first, 0),
                  weft_least(first + pooling->size[axis], pooling->input_shape[1 + axis])};
}

// `plane` is the first value of one channel of one image.
static int8_t pool(const weft_pooling *pooling, const int8_t *plane, span rows, span columns) {
    const int64_t width = pooling->input_shape[2], channels = pooling->input_shape[3];
    int64_t sum = 0, greatest = INT32_MIN;
    for (int64_t row = rows.first; row < rows.end; row++)
        for (int64_t column = columns.first; column < columns.end; column++) {
            const int64_t value = plane[(row * width + column) * channels] - pooling->input_offset;
            sum += value;
            greatest = weft_greatest(greatest, value);
        }

    const weft_requant ending = {.zero_point = pooling->output_offset,
                                 .clamp_low = pooling->clamp_low,
                                 .clamp_high = pooling->clamp_high};
    if (pooling->kind == WEFT_POOLING_MEAN)
        return (int8_t)weft_requantise((int32_t)sum, pooling->multiplier, pooling->shift, &ending);
    const int64_t count = (rows.end - rows.first) * (columns.end - columns.first);
    const int64_t average = (sum < 0 ? sum - count / 2 : sum + count / 2) / count;
    const int64_t result =
        (pooling->kind == WEFT_POOLING_MAX ? greatest : average) + ending.zero_point;
    return (int8_t)weft_least(weft_greatest(result, ending.clamp_low), ending.clamp_high);
}

void weft_pooling_run(const weft_pooling *pooling, const int8_t *input, int8_t *output) {
    int64_t shape[4];
    weft_pooling_output_shape(pooling, shape);
    const int64_t image_size = pooling->input_shape[1] * pooling->input_shape[2] * shape[3];
    for (int64_t image = 0; image < shape[0]; image++)
        for (int64_t pixel = 0; pixel < shape[1] * shape[2]; pixel++) {
            const span rows = inside(pooling, 0, pixel / shape[2]);
            const span columns = inside(pooling, 1, pixel % shape[2]);
            for (int64_t channel = 0; channel < shape[3]; channel++)
                *output++ = pool(pooling, input + image * image_size + channel, rows, columns);
        }
}
