// The planner's row for a convolution.
#include <string.h>

#include "golden/formats/image.h"
#include "harness/driver/layout.h"
#include "harness/driver/operator.h"
#include "harness/driver/transfer.h"

static bool describe(weft_problem problem, const weft_job_request *request, weft_descriptor *d,
                     weft_error *error) {
    (void)request, (void)error;
    const weft_conv *conv = problem.conv;
    const int64_t *input = weft_tensor_shape(conv->input.tensor);
    const int64_t *weight = weft_tensor_shape(conv->weight.tensor);
    int64_t output[4];
    weft_conv_output_shape(conv, output);
    const int64_t pixel_bytes = output[3] * (conv->requant.multiplier ? 1 : 4);
    const int64_t common[] = {weft_common_divisor(conv->stride[0], conv->dilation[0]),
                              weft_common_divisor(conv->stride[1], conv->dilation[1])};
    *d = (weft_descriptor){
        .op = WEFT_OP_CONV,
        .has_bias = conv->bias != NULL,
        .requantise = conv->requant.multiplier != NULL,
        .output_zero_point = (uint8_t)conv->requant.zero_point,
        .clamp_low = (uint8_t)conv->requant.clamp_low,
        .clamp_high = (uint8_t)conv->requant.clamp_high,
        .batch = (uint32_t)input[0],
        .height = (uint32_t)input[1],
        .width = (uint32_t)input[2],
        .groups = (uint32_t)conv->groups,
        .channels = (uint32_t)weight[3],
        .filters = (uint32_t)(weight[0] / conv->groups),
        .filter_height = (uint32_t)weight[1],
        .filter_width = (uint32_t)weight[2],
        .output_height = (uint32_t)output[1],
        .output_width = (uint32_t)output[2],
        .stride_height = (uint32_t)conv->stride[0],
        .stride_width = (uint32_t)conv->stride[1],
        .dilation_height = (uint32_t)conv->dilation[0],
        .dilation_width = (uint32_t)conv->dilation[1],
        .phases_height = (uint32_t)(conv->stride[0] / common[0]),
        .phases_width = (uint32_t)(conv->stride[1] / common[1]),
        .reach_height = (uint32_t)(conv->dilation[0] / common[0]),
        .reach_width = (uint32_t)(conv->dilation[1] / common[1]),
        .pad_top = (uint32_t)conv->pad[0],
        .pad_left = (uint32_t)conv->pad[1],
        .output_stride_0 = (uint32_t)(output[1] * output[2] * pixel_bytes),
        .output_stride_1 = (uint32_t)(output[2] * pixel_bytes),
        .output_stride_2 = (uint32_t)pixel_bytes,
    };
    weft_describe_finish(conv, d);
    return true;
}

// Sets the operand's three strides, and lists the formats that have those.
static weft_storage_list lay_out_operand(const weft_tensor *tensor, weft_format format,
                                         bool is_free, weft_array array,
                                         uint32_t *const strides[3]) {
    const int64_t *shape = weft_tensor_shape(tensor);
    if (is_free && weft_stored_length(format, shape[3]) != shape[3]) {
        format = WEFT_FORMAT_BITMASK; // filled-up fibers would each be a run of their own
    }
    int64_t stride = weft_stored_length(format, shape[3]);
    for (int rank = 2; rank >= 0; stride *= shape[rank--]) {
        *strides[rank] = (uint32_t)stride;
    }
    return weft_storages_for(tensor, format, is_free, array);
}

static void choose_blocks(weft_descriptor *d, weft_problem problem, const weft_planning *given) {
    weft_planning planning = *given;
    planning.storages[WEFT_TARGET_INPUT] = lay_out_operand(
        problem.conv->input.tensor, d->input_format, given->is_format_free[WEFT_TARGET_INPUT],
        given->array, (uint32_t *[]){&d->input_stride_0, &d->input_stride_1, &d->input_stride_2});
    planning.storages[WEFT_TARGET_WEIGHT] = lay_out_operand(
        problem.conv->weight.tensor, d->weight_format, given->is_format_free[WEFT_TARGET_WEIGHT],
        given->array,
        (uint32_t *[]){&d->weight_stride_0, &d->weight_stride_1, &d->weight_stride_2});
    weft_choose_conv_blocks(d, &planning);
}

typedef struct {
    weft_random *random;
    double blocks;
} cutter;

static uint32_t draw_span(cutter *cut, uint32_t size, bool is_whole) {
    const int64_t span =
        is_whole || weft_one_in(cut->random, 2) ? size : weft_draw_small(cut->random, size);
    cut->blocks *= (double)weft_divide_up(size, span);
    return (uint32_t)span;
}

static bool draw_blocks(weft_descriptor *d, weft_random *random, weft_array array) {
    const bool whole_sums = weft_one_in(random, 2);
    cutter cut = {random, 1};
    d->block_batch = draw_span(&cut, d->batch, false);
    d->block_height = draw_span(&cut, d->output_height, false);
    d->block_width = draw_span(&cut, d->output_width, false);
    d->block_groups = draw_span(&cut, d->groups, false);
    d->block_filters = draw_span(&cut, d->filters, false);
    d->block_filter_height = draw_span(&cut, d->filter_height, whole_sums);
    d->block_filter_width = draw_span(&cut, d->filter_width, whole_sums);
    d->block_channels = draw_span(&cut, d->channels, whole_sums);
    d->weights_outer = weft_one_in(random, 2);
    if (weft_host_engine_of(array)->draw_layout) {
        weft_host_engine_of(array)->draw_layout(d, random);
    }

    const int64_t gap = weft_one_in(random, 2) ? 0 : weft_draw(random, 1, 4); // in pixels
    return cut.blocks <= WEFT_MAX_DRAWN_BLOCKS &&
           weft_lay_out_input(d, array,
                              weft_one_in(random, 3) ? WEFT_ALIGN_READERS : WEFT_ALIGN_NOTHING) &&
           weft_lay_out_weights(d, array, (weft_alignment)weft_draw(random, 0, WEFT_ALIGN_RUNS)) &&
           weft_space_lines(d, array, d->input_pitch_1 + gap * d->input_pitch_2);
}

static bool size_regions(weft_problem problem, const weft_descriptor *d, int64_t *bytes) {
    const int64_t table = 4 * weft_tensor_shape(problem.conv->weight.tensor)[0];
    bytes[WEFT_REGION_BIAS] = d->has_bias ? table : 0;
    bytes[WEFT_REGION_MULTIPLIER] = bytes[WEFT_REGION_SHIFT] = d->requantise ? table : 0;
    bytes[WEFT_REGION_RESIDUAL] = d->adds_residual ? weft_result_count(d) : 0;
    bytes[WEFT_REGION_TABLE] = d->has_table ? WEFT_TABLE_ENTRIES : 0;
    return true;
}

static void store_table(const int32_t *values, const weft_region *region) {
    for (uint32_t byte = 0; byte < region->bytes; byte++) {
        region->data[byte] = (uint8_t)((uint32_t)values[byte / 4] >> byte % 4 * 8);
    }
}

// It lies as the result does.
static void store_residual(const int8_t *values, const weft_descriptor *d,
                           const weft_region *region) {
    const int64_t filters = (int64_t)d->groups * d->filters,
                  pixels = weft_result_count(d) / filters;
    uint8_t *first = region->data + (d->residual_address - region->address);
    for (int64_t pixel = 0; pixel < pixels; pixel++) {
        memcpy(first + weft_pixel_offset(d, pixel), values + pixel * filters, (size_t)filters);
    }
}

static bool store(weft_problem problem, const weft_job *job) {
    store_table(problem.conv->bias, &job->regions[WEFT_REGION_BIAS]);
    store_table(problem.conv->requant.multiplier, &job->regions[WEFT_REGION_MULTIPLIER]);
    store_table(problem.conv->requant.shift, &job->regions[WEFT_REGION_SHIFT]);
    if (problem.conv->addition) {
        store_residual(problem.conv->residual, &job->descriptor,
                       &job->regions[WEFT_REGION_RESIDUAL]);
    }
    if (problem.conv->lookup) {
        memcpy(job->regions[WEFT_REGION_TABLE].data, problem.conv->lookup->entries,
               WEFT_TABLE_ENTRIES);
    }
    return true;
}

const weft_planner weft_conv_planner = {describe,     choose_blocks, draw_blocks,
                                        size_regions, store,         weft_break_conv_rules};
