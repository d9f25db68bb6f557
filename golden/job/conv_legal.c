// The descriptors of a convolution that the hardware takes.
#include <string.h>

#include "golden/fibertree/bits.h"
#include "golden/formats/image.h"
#include "golden/job/conv.h"
#include "golden/job/dataflow.h"

static bool packs(const int64_t *shape, int64_t fiber, int64_t stride_0, int64_t stride_1,
                  int64_t stride_2) {
    return stride_2 == fiber && stride_1 == stride_2 * shape[2] && stride_0 == stride_1 * shape[1];
}

// Whether no two pixels share a byte: each rank steps over all that those of lesser strides span.
static bool keeps_pixels_apart(const weft_descriptor *d, const int64_t *shape, int64_t fiber) {
    const int64_t strides[] = {d->output_stride_0, d->output_stride_1, d->output_stride_2};
    for (int rank = 0; rank < 3; rank++) {
        int64_t span = fiber;
        for (int inner = 0; inner < 3; inner++) {
            if (inner != rank && strides[inner] <= strides[rank]) {
                span += (shape[inner] - 1) * strides[inner];
            }
        }
        if (shape[rank] > 1 && strides[rank] < span) {
            return false;
        }
    }
    return true;
}

static bool places_result(const weft_descriptor *d, const int64_t *shape) {
    const int64_t fiber = weft_result_bytes(d) * shape[3];
    return d->output_format == WEFT_FORMAT_DENSE
               ? keeps_pixels_apart(d, shape, fiber)
               : packs(shape, fiber, d->output_stride_0, d->output_stride_1, d->output_stride_2);
}

void weft_describe_finish(const weft_conv *conv, weft_descriptor *d) {
    const weft_addition *addition = conv->addition;
    d->reduction = conv->takes_maximum ? WEFT_REDUCER_MAX : WEFT_REDUCER_SUM;
    d->adds_residual = addition != NULL;
    d->has_table = conv->lookup != NULL;
    if (weft_finishes(d)) {
        d->final_zero_point = (uint8_t)conv->final_zero_point;
    }
    if (addition) {
        d->own_zero_point = (uint8_t)addition->inputs[0].zero_point;
        d->own_multiplier = (uint32_t)addition->inputs[0].multiplier;
        d->own_shift = -(uint32_t)addition->inputs[0].shift;
        d->residual_zero_point = (uint8_t)addition->inputs[1].zero_point;
        d->residual_multiplier = (uint32_t)addition->inputs[1].multiplier;
        d->residual_shift = -(uint32_t)addition->inputs[1].shift;
        d->total_zero_point = (uint8_t)addition->output.zero_point;
        d->total_multiplier = (uint32_t)addition->output.multiplier;
        d->total_shift = -(uint32_t)addition->output.shift;
        d->total_clamp_low = (uint8_t)addition->clamp_low;
        d->total_clamp_high = (uint8_t)addition->clamp_high;
    }
}

static bool describes_finish(const weft_descriptor *d, const weft_conv *conv) {
    weft_descriptor wanted = *d;
    weft_describe_finish(conv, &wanted);
    return memcmp(&wanted, d, sizeof wanted) == 0 && (d->requantise || !weft_finishes(d)) &&
           (!conv->takes_maximum ||
            (!d->has_bias && d->input_zero_point == (d->input_unsigned ? 0 : (uint8_t)INT8_MIN)));
}

static bool describes(const weft_descriptor *d, const weft_conv *conv) {
    const int64_t *input = weft_tensor_shape(conv->input.tensor);
    const int64_t *weight = weft_tensor_shape(conv->weight.tensor);
    int64_t output[4];
    weft_conv_output_shape(conv, output);
    return d->batch == input[0] && d->height == input[1] && d->width == input[2] &&
           d->groups == conv->groups && d->filters * conv->groups == weight[0] &&
           d->filter_height == weight[1] && d->filter_width == weight[2] &&
           d->channels == weight[3] && d->output_height == output[1] &&
           d->output_width == output[2] && output[1] * output[2] > 0 &&
           d->stride_height == conv->stride[0] && d->stride_width == conv->stride[1] &&
           d->dilation_height == conv->dilation[0] && d->dilation_width == conv->dilation[1] &&
           d->pad_top == conv->pad[0] && d->pad_left == conv->pad[1] &&
           d->has_bias == (conv->bias != NULL) &&
           d->requantise == (conv->requant.multiplier != NULL) &&
           packs(input, weft_stored_length(d->input_format, input[3]), d->input_stride_0,
                 d->input_stride_1, d->input_stride_2) &&
           packs(weight, weft_stored_length(d->weight_format, weight[3]), d->weight_stride_0,
                 d->weight_stride_1, d->weight_stride_2) &&
           places_result(d, output) && describes_finish(d, conv);
}

// The storer looks at the first block, which is the largest; an engine, at the descriptor's sizes.
static bool holds_sums(const weft_descriptor *d, weft_array array) {
    const weft_geometry engine = weft_geometry_of(d, array);
    if (engine.partial_steps == 0) {
        return weft_block_pixels(d) <= weft_held_pixels(engine, weft_block_filters(d));
    }
    const weft_block block = weft_block_at(d, 0);
    return block.pixels <= weft_held_pixels(engine, block.filters);
}

static bool cuts_well(const weft_descriptor *d, weft_array array) {
    const int64_t summed =
        (int64_t)d->block_filter_height * d->block_filter_width * d->block_channels;
    return weft_block_pixels(d) > 0 && weft_block_filters(d) > 0 && summed > 0 &&
           (!weft_cuts_sums(d) || holds_sums(d, array)) &&
           (d->block_groups == 1 ||
            (d->block_filters >= d->filters && d->block_channels >= d->channels));
}

bool weft_input_box_fits(const weft_descriptor *d, int64_t images, int64_t lines, int64_t pixels,
                         int64_t room) {
    const int64_t end =
        (images - 1) * d->input_pitch_0 +
        (weft_least(lines, (int64_t)d->pad_top + d->height) - 1) * d->input_pitch_1 +
        weft_least(pixels, (int64_t)d->pad_left + d->width) * d->input_pitch_2;
    return end <= room && lines * d->input_pitch_1 <= WEFT_MAX_BOX_BYTES &&
           pixels * d->input_pitch_2 <= WEFT_MAX_BOX_BYTES;
}

// No block is larger than the first.
static bool fits_buffers(const weft_descriptor *d, int64_t room) {
    const weft_block block = weft_block_at(d, 0);
    const int64_t *extent = block.extent;
    const int64_t lines = (extent[WEFT_LOOP_LINE] - 1) * d->stride_height +
                          (extent[WEFT_LOOP_FILTER_LINE] - 1) * d->dilation_height + 1;
    const int64_t pixels = (extent[WEFT_LOOP_PIXEL] - 1) * d->stride_width +
                           (extent[WEFT_LOOP_TAP] - 1) * d->dilation_width + 1;
    return extent[WEFT_LOOP_GROUP] * extent[WEFT_LOOP_CHANNEL] <= d->input_pitch_2 &&
           weft_least(pixels, d->width) * d->input_pitch_2 <= d->input_pitch_1 &&
           weft_least(lines, d->height) * d->input_pitch_1 <= d->input_pitch_0 &&
           weft_input_box_fits(d, extent[WEFT_LOOP_IMAGE], lines, pixels, room) &&
           extent[WEFT_LOOP_CHANNEL] <= d->weight_pitch_2 &&
           extent[WEFT_LOOP_TAP] * d->weight_pitch_2 <= d->weight_pitch_1 &&
           extent[WEFT_LOOP_FILTER_LINE] * d->weight_pitch_1 <= d->weight_pitch_0 &&
           block.filters * d->weight_pitch_0 <= room && block.filters <= weft_stored_filters(d);
}

bool weft_conv_matches(const weft_descriptor *d, weft_problem problem, weft_array array) {
    return describes(d, problem.conv) && cuts_well(d, array) &&
           fits_buffers(d, weft_box_room(array));
}
