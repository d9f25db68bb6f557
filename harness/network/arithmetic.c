// add, the poolings and softmax. Their constants follow from the scales as they do in LiteRT.
#include <inttypes.h>
#include <math.h>

#include "harness/network/reader.h"
#include "harness/workload/convert.h"
#include "harness/workload/limit.h"

static bool rescaling(double factor, int32_t zero_point, weft_rescaling *result) {
    result->zero_point = zero_point;
    return weft_split_scale(factor, &result->multiplier, &result->shift, &(weft_error){0}) &&
           result->shift <= 0;
}

bool weft_parse_add(weft_node_reader *reader) {
    weft_network_node *node = reader->node;
    const weft_field *inputs = weft_node_key(reader, "inputs");
    if (node->input_count != 2)
        return weft_field_fail(inputs, reader->error, "expected 2 names, not %zu",
                               node->input_count);
    const weft_network_node *a = weft_node_input(reader->network, node, 0);
    const weft_network_node *b = weft_node_input(reader->network, node, 1);
    if (!weft_shape_equal(&a->shape, &b->shape))
        return weft_field_fail(inputs, reader->error, "'%.200s' has shape %s, but '%.200s' has %s",
                               a->name, weft_shape_print(&a->shape).text, b->name,
                               weft_shape_print(&b->shape).text);
    weft_addition *addition = &node->addition;
    if (!weft_node_steps(reader) ||
        !weft_node_clamp(reader, &addition->clamp_low, &addition->clamp_high))
        return false;
    const double common = 2 * fmax(a->scale, b->scale);
    return (rescaling(a->scale / common, a->zero_point, &addition->inputs[0]) &&
            rescaling(b->scale / common, b->zero_point, &addition->inputs[1]) &&
            rescaling(common / ldexp(node->scale, WEFT_ADD_FRACTION_BITS), node->zero_point,
                      &addition->output)) ||
           weft_field_fail(&reader->field, reader->error,
                           "its scale %g must be above 2^-19 of its inputs' %g and %g", node->scale,
                           a->scale, b->scale);
}

bool weft_evaluate_add(const weft_network *network, weft_network_node *node) {
    weft_addition_run(&node->addition, weft_node_input(network, node, 0)->values,
                      weft_node_input(network, node, 1)->values, weft_node_size(node),
                      node->values);
    return true;
}

static bool parse_sizes(const weft_node_reader *reader, const char *key, size_t count,
                        int64_t least, int64_t *sizes) {
    return weft_field_sizes(weft_node_key(reader, key), count, least, sizes, reader->error);
}

static bool parse_window(const weft_node_reader *reader, weft_pooling *pooling) {
    const int64_t *image = pooling->input_shape;
    int64_t *size = pooling->size, *pad = pooling->pad;
    size[0] = image[1];
    size[1] = image[2];
    if (!parse_sizes(reader, "size", 2, 1, size))
        return false;
    const bool is_global = !weft_node_key(reader, "size")->node;
    for (int axis = 0; axis < 2; axis++)
        pooling->stride[axis] = is_global ? 1 : size[axis];
    if (!parse_sizes(reader, "stride", 2, 1, pooling->stride) ||
        !parse_sizes(reader, "pad", 4, 0, pad))
        return false;
    for (int axis = 0; axis < 2; axis++) {
        const int64_t padded = image[1 + axis] + pad[axis] + pad[2 + axis];
        if (pad[axis] >= size[axis] || pad[2 + axis] >= size[axis])
            return weft_field_fail(weft_node_key(reader, "pad"), reader->error,
                                   "must be less than the window's size, %" PRId64, size[axis]);
        if (size[axis] > padded)
            return weft_field_fail(weft_node_key(reader, "size"), reader->error,
                                   "%" PRId64 " is larger than the padded input's %s of %" PRId64,
                                   size[axis], axis ? "width" : "height", padded);
    }
    return size[0] * size[1] <= WEFT_MAX_POOLING_WINDOW ||
           weft_field_fail(&reader->field, reader->error,
                           "its window is past the limit of %d values", WEFT_MAX_POOLING_WINDOW);
}

static bool parse_mean(const weft_node_reader *reader, weft_pooling *pooling) {
    enum { LARGEST_FACTOR = 1 << 22 }; // so that no left shift wraps
    weft_network_node *node = reader->node;
    const double input_scale = node->scale;
    pooling->input_offset = node->zero_point;
    if (!weft_node_steps(reader))
        return false;
    pooling->output_offset = node->zero_point;
    if (input_scale / node->scale >= LARGEST_FACTOR)
        return weft_field_fail(&reader->field, reader->error,
                               "its scale %g must be above 2^-22 of its input's %g", node->scale,
                               input_scale);
    if (!weft_split_scale(input_scale / node->scale, &pooling->multiplier, &pooling->shift,
                          reader->error))
        return false;
    weft_pooling_divide_by_window(pooling);
    return true;
}

bool weft_parse_pooling(weft_node_reader *reader) {
    weft_network_node *node = reader->node;
    weft_pooling *pooling = &node->pooling;
    if (!weft_node_needs_image(reader, "input"))
        return false;
    for (int rank = 0; rank < 4; rank++)
        pooling->input_shape[rank] = node->shape.at[rank];
    pooling->kind = node->op == WEFT_NETWORK_MEAN       ? WEFT_POOLING_MEAN
                    : node->op == WEFT_NETWORK_MAX_POOL ? WEFT_POOLING_MAX
                                                        : WEFT_POOLING_AVERAGE;
    int64_t offset = 0;
    if (!parse_window(reader, pooling) ||
        !weft_node_clamp(reader, &pooling->clamp_low, &pooling->clamp_high) ||
        !weft_field_integer(weft_node_key(reader, "round_from"), INT8_MIN, INT8_MAX, &offset,
                            reader->error))
        return false;
    pooling->input_offset = pooling->output_offset = (int32_t)offset;
    weft_pooling_output_shape(pooling, node->shape.at);
    return pooling->kind != WEFT_POOLING_MEAN || parse_mean(reader, pooling);
}

bool weft_evaluate_pooling(const weft_network *network, weft_network_node *node) {
    weft_pooling_run(&node->pooling, weft_node_input(network, node, 0)->values, node->values);
    return true;
}

bool weft_parse_softmax(weft_node_reader *reader) {
    weft_network_node *node = reader->node;
    double beta = 1;
    if (!weft_node_positive(reader, "beta", &beta))
        return false;
    // At either limit the result has long stopped changing.
    const double step = ldexp(beta * node->scale, WEFT_HOST_LOGIT_FRACTION_BITS);
    node->scale = 1.0 / 256;
    node->zero_point = INT8_MIN;
    return weft_split_scale(fmin(fmax(step, 1), INT32_MAX), &node->softmax.multiplier,
                            &node->softmax.shift, reader->error);
}

bool weft_evaluate_softmax(const weft_network *network, weft_network_node *node) {
    const int8_t *input = weft_node_input(network, node, 0)->values;
    const size_t size = weft_node_size(node), row = (size_t)node->shape.at[node->shape.ranks - 1];
    for (size_t first = 0; first < size; first += row)
        weft_host_softmax_run(node->softmax, input + first, row, node->values + first);
    return true;
}
