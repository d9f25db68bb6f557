// Convolution as an operator: what its blocks load, and where their results go.
#include "golden/job/conv.h"

#include <stddef.h>

#include "golden/fibertree/bits.h"

static const weft_operand *operand(weft_problem problem, weft_target target) {
    return target == WEFT_TARGET_INPUT    ? &problem.conv->input
           : target == WEFT_TARGET_WEIGHT ? &problem.conv->weight
                                          : NULL;
}

static weft_status compute(weft_problem problem, int32_t *output, weft_conv_summary *summary) {
    return weft_conv_run(problem.conv, output, summary);
}

static int64_t clip(int64_t coordinate, int64_t size) {
    return weft_least(weft_greatest(coordinate, 0), size);
}

// The padding is not part of the box, which begins behind it.
static weft_box input_box(const weft_descriptor *d, const weft_block *block) {
    const int64_t *origin = block->origin;
    const int64_t *extent = block->extent;
    const int64_t bottom = block->top + (extent[WEFT_LOOP_LINE] - 1) * d->stride_height +
                           (extent[WEFT_LOOP_FILTER_LINE] - 1) * d->dilation_height + 1;
    const int64_t right = block->left + (extent[WEFT_LOOP_PIXEL] - 1) * d->stride_width +
                          (extent[WEFT_LOOP_TAP] - 1) * d->dilation_width + 1;
    const int64_t line = clip(block->top, d->height);
    const int64_t pixel = clip(block->left, d->width);
    const weft_box box = {
        .source = origin[WEFT_LOOP_IMAGE] * d->input_stride_0 + line * d->input_stride_1 +
                  pixel * d->input_stride_2 + origin[WEFT_LOOP_GROUP] * d->channels +
                  origin[WEFT_LOOP_CHANNEL],
        .destination =
            (line - block->top) * d->input_pitch_1 + (pixel - block->left) * d->input_pitch_2,
        .length = extent[WEFT_LOOP_GROUP] * extent[WEFT_LOOP_CHANNEL],
        .extent = {extent[WEFT_LOOP_IMAGE], clip(bottom, d->height) - line,
                   clip(right, d->width) - pixel},
        .stride = {d->input_stride_0, d->input_stride_1, d->input_stride_2},
        .pitch = {d->input_pitch_0, d->input_pitch_1, d->input_pitch_2},
    };
    if (weft_box_runs(&box) == 0) {
        return (weft_box){.source = box.source, .extent = {1, 1, 1}};
    }
    return box;
}

static weft_box weight_box(const weft_descriptor *d, const weft_block *block) {
    const int64_t *origin = block->origin;
    const int64_t *extent = block->extent;
    return (weft_box){
        .source = block->first_filter * d->weight_stride_0 +
                  origin[WEFT_LOOP_FILTER_LINE] * d->weight_stride_1 +
                  origin[WEFT_LOOP_TAP] * d->weight_stride_2 + origin[WEFT_LOOP_CHANNEL],
        .length = extent[WEFT_LOOP_CHANNEL],
        .extent = {block->filters, extent[WEFT_LOOP_FILTER_LINE], extent[WEFT_LOOP_TAP]},
        .stride = {d->weight_stride_0, d->weight_stride_1, d->weight_stride_2},
        .pitch = {d->weight_pitch_0, d->weight_pitch_1, d->weight_pitch_2},
    };
}

static weft_box box(const weft_descriptor *d, const weft_block *block, weft_target target) {
    return target == WEFT_TARGET_INPUT ? input_box(d, block)
           : target == WEFT_TARGET_WEIGHT
               ? weight_box(d, block)
               : weft_box_of_lines(4 * block->first_filter, 1, 4 * block->filters, 0, 0);
}

static int64_t output(const weft_descriptor *d, const weft_block *block, int64_t pixel) {
    int64_t point[3];
    weft_block_pixel(block, pixel, point);
    return d->output_address + (block->origin[WEFT_LOOP_IMAGE] + point[0]) * d->output_stride_0 +
           (block->origin[WEFT_LOOP_LINE] + point[1]) * d->output_stride_1 +
           (block->origin[WEFT_LOOP_PIXEL] + point[2]) * d->output_stride_2 +
           block->first_filter * weft_result_bytes(d);
}

static int64_t output_index(const weft_descriptor *d, const weft_block *block, int64_t pixel) {
    int64_t point[3];
    weft_block_pixel(block, pixel, point);
    const int64_t line = (block->origin[WEFT_LOOP_IMAGE] + point[0]) * d->output_height +
                         block->origin[WEFT_LOOP_LINE] + point[1];
    return (line * d->output_width + block->origin[WEFT_LOOP_PIXEL] + point[2]) * d->groups *
               d->filters +
           block->first_filter;
}

static int64_t result_count(const weft_descriptor *d) {
    return (int64_t)d->batch * d->output_height * d->output_width * d->groups * d->filters;
}

static uint32_t zero_point_byte(const weft_descriptor *d) {
    return weft_finishes(d) ? d->final_zero_point : d->output_zero_point;
}

const weft_operator weft_conv_operator = {
    .operand = operand,
    .compute = compute,
    .matches = weft_conv_matches,
    .box = box,
    .output = output,
    .output_index = output_index,
    .result_count = result_count,
    .zero_point_byte = zero_point_byte,
    .results_in_order = weft_blocks_come_in_order,
};
