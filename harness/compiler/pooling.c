// Pooling as depthwise convs with constant weights.
#include <inttypes.h>

#include "golden/fibertree/bits.h"
#include "harness/compiler/passes.h"

// The first rounding leaves at least two steps between sums, with an error below one. So it moves
// no sum onto or across a half, and leaves a half exact for the second, which rounds away from 0.
void weft_average_constants(int64_t count, int32_t *multiplier, int32_t *shift) {
    int bits = 1;
    while ((INT64_C(1) << bits) < 2 * count)
        bits++;
    const int64_t divisor = WEFT_AVERAGE_WEIGHT * count;
    *multiplier = (int32_t)(((INT64_C(1) << (31 + bits)) + divisor / 2) / divisor);
    *shift = -bits;
}

static weft_made_conv whole_pooling(const weft_pooling *pooling, weft_activation *input) {
    weft_made_conv made = weft_copy_of(input, pooling->input_shape, pooling->input_offset);
    for (int axis = 0; axis < 2; axis++) {
        made.run *= made.filter[1 + axis] = pooling->size[axis];
        made.stride[axis] = pooling->stride[axis];
        made.pad[axis] = pooling->pad[axis];
        made.pad[2 + axis] = pooling->pad[2 + axis];
    }
    return made;
}

// Where one window is the whole image, channels may as well be pixels. That gives the array's rows
// work, and needs far fewer weights.
static void spread_channels(weft_made_conv *made, int columns) {
    const int64_t *image = made->image, *pad = made->pad;
    if (made->run != image[1] * image[2] || (pad[0] | pad[1] | pad[2] | pad[3]) != 0)
        return;
    int64_t channels = columns;
    while (image[3] % channels != 0)
        channels--;
    const weft_made_conv flat = {made->input,
                                 {image[0], made->run, image[3] / channels, channels},
                                 {channels, made->run, 1, 1},
                                 .run = made->run,
                                 .weight = made->weight,
                                 .zero_point = made->zero_point,
                                 .bias = made->bias,
                                 .multiplier = made->multiplier,
                                 .shift = made->shift};
    *made = flat;
}

static weft_step *add_pooling(const weft_lowering *lowering, weft_made_conv made) {
    spread_channels(&made, lowering->compilation->array.columns);
    weft_step *step = weft_add_conv(lowering, &made);
    if (step) {
        step->conv.requant.clamp_low = lowering->node->pooling.clamp_low;
        step->conv.requant.clamp_high = lowering->node->pooling.clamp_high;
    }
    return step;
}

// The lines, or the columns, that one job of an average gives, all divided by one count. A job
// can't begin inside its input, so that of a last line also gives the first, and is overwritten.
typedef struct {
    int64_t count;
    int64_t stride, before, after; // of the conv
    int64_t first, step;           // among the results
} band;

static band band_of_edge(const weft_pooling *pooling, int axis, int64_t position) {
    const int64_t length = pooling->input_shape[1 + axis], size = pooling->size[axis];
    const int64_t start = position * pooling->stride[axis] - pooling->pad[axis];
    const int64_t count = weft_least(start + size, length) - weft_greatest(start, 0);
    const int64_t after = weft_greatest(start + size - length, 0);
    if (start > 0)
        return (band){count, start + pooling->pad[axis], pooling->pad[axis], after, 0, position};
    return (band){count, length - start + after - size + 1, -start, after, position, 1};
}

// Bands run from `*position` = outputs, which stands for all that meet no padding, down to 0.
static bool next_band(const weft_pooling *pooling, int axis, int64_t outputs, int64_t *position,
                      band *next) {
    const int64_t size = pooling->size[axis], stride = pooling->stride[axis];
    const int64_t before = pooling->pad[axis], slack = pooling->input_shape[1 + axis] - size;
    const int64_t first_full = weft_divide_up(before, stride);
    const int64_t end_of_full = slack + before < 0 ? 0 : (slack + before) / stride + 1;
    if (--*position == outputs) {
        *next = (band){size, stride, before, pooling->pad[2 + axis], 0, 1};
        if (first_full < end_of_full)
            return true;
        --*position;
    }
    if (*position >= first_full && *position < end_of_full)
        *position = first_full > 0 ? first_full - 1 : end_of_full < outputs ? 0 : -1;
    if (*position >= 0)
        *next = band_of_edge(pooling, axis, *position);
    return *position >= 0;
}

static bool average_bands(const weft_lowering *lowering, weft_made_conv made, const band bands[2],
                          weft_activation *result) {
    const int64_t count = bands[0].count * bands[1].count;
    const int32_t origin = lowering->node->pooling.input_offset;
    // The input keeps its zero point, and so its zeros. The bias makes up for that.
    made.zero_point = lowering->node->zero_point;
    made.weight = WEFT_AVERAGE_WEIGHT;
    made.bias = (int32_t)(count * made.weight * (made.zero_point - origin));
    weft_average_constants(count, &made.multiplier, &made.shift);
    for (int axis = 0; axis < 2; axis++) {
        made.stride[axis] = bands[axis].stride;
        made.pad[axis] = bands[axis].before;
        made.pad[2 + axis] = bands[axis].after;
    }
    weft_step *step = add_pooling(lowering, made);
    if (!step)
        return false;
    step->conv.requant.zero_point = origin;
    step->destination.tensor = result;
    if (weft_shape_size(&step->shape) == result->size && bands[0].step * bands[1].step == 1)
        return true;
    const int64_t *shape = lowering->node->shape.at, pixel = shape[3], line = shape[2] * pixel;
    step->destination =
        (weft_destination){result,
                           bands[0].first * line + bands[1].first * pixel,
                           {shape[1] * line, bands[0].step * line, bands[1].step * pixel}};
    return true;
}

static weft_activation *lower_average(const weft_lowering *lowering, const weft_made_conv *made) {
    const weft_pooling *pooling = &lowering->node->pooling;
    const weft_shape *shape = &lowering->node->shape;
    if (made->run > WEFT_MAX_AVERAGED) {
        weft_fail(lowering->error, WEFT_EXIT_BAD_INPUT,
                  "the hardware averages at most %d values exactly, not %" PRId64,
                  WEFT_MAX_AVERAGED, made->run);
        return NULL;
    }
    const weft_vector *steps = &lowering->compilation->steps;
    const int64_t earlier = steps->length;
    weft_activation *result = weft_new_activation(lowering, weft_shape_size(shape));
    band bands[2];
    for (int64_t p = shape->at[1] + 1; result && next_band(pooling, 0, shape->at[1], &p, bands);)
        for (int64_t q = shape->at[2] + 1; next_band(pooling, 1, shape->at[2], &q, bands + 1);)
            if (!average_bands(lowering, *made, bands, result))
                return NULL;
    if (result && steps->length == earlier + 1)
        result->writer = weft_step_at(lowering->compilation, earlier);
    return result;
}

weft_activation *weft_lower_pooling(const weft_lowering *lowering, weft_activation *input) {
    const weft_pooling *pooling = &lowering->node->pooling;
    weft_made_conv made = whole_pooling(pooling, input);
    if (pooling->kind == WEFT_POOLING_AVERAGE)
        return lower_average(lowering, &made);
    if (pooling->kind == WEFT_POOLING_MAX)
        made.zero_point = INT8_MIN; // so that padding is never the greatest
    weft_step *step = add_pooling(lowering, made);
    if (step && pooling->kind == WEFT_POOLING_MAX)
        step->conv.takes_maximum = true;
    if (step && pooling->kind == WEFT_POOLING_MEAN) {
        step->conv.requant.zero_point = pooling->output_offset;
        for (int64_t m = 0; m < step->shape.at[3]; m++) {
            step->conv.requant.multiplier[m] = pooling->multiplier;
            step->conv.requant.shift[m] = pooling->shift;
        }
    }
    return weft_write_whole(lowering, step);
}
