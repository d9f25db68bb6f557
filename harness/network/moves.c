// concat, pad, reshape and transpose, which only move values.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/network/reader.h"
#include "harness/workload/limit.h"

weft_shape weft_transposed_shape(const weft_shape *shape, const weft_rank_order *order) {
    weft_shape result = {.ranks = shape->ranks};
    for (int rank = 0; rank < shape->ranks; rank++)
        result.at[rank] = shape->at[order->at[rank]];
    return result;
}

static int64_t size_from(const weft_shape *shape, int first_rank) {
    int64_t size = 1;
    for (int rank = first_rank; rank < shape->ranks; rank++)
        size *= shape->at[rank];
    return size;
}

weft_walk weft_transposed_walk(const weft_shape *shape, const weft_rank_order *order) {
    weft_walk walk = {.shape = weft_transposed_shape(shape, order)};
    for (int rank = 0; rank < shape->ranks; rank++)
        walk.strides[rank] = size_from(shape, order->at[rank] + 1);
    return walk;
}

int64_t weft_walk_index(const weft_walk *walk, int64_t position) {
    int64_t index = 0;
    for (int rank = walk->shape.ranks; rank-- > 0; position /= walk->shape.at[rank])
        index += position % walk->shape.at[rank] * walk->strides[rank];
    return index;
}

// LiteRT's rule for uint8, in float32. Its int8 kernel takes only equal scales.
static weft_lookup rescaled(const weft_network_node *input, const weft_network_node *result) {
    const bool is_same = input->scale == result->scale;
    const float factor = is_same ? 1 : (float)input->scale * (1 / (float)result->scale);
    const float offset = (float)(INT8_MIN - input->zero_point) * factor;
    weft_lookup lookup;
    for (int i = 0; i < WEFT_LOOKUP_ENTRIES; i++) {
        const float scaled = (float)i * factor;
        const float entry = roundf(scaled + offset) + (float)result->zero_point;
        lookup.entries[i] = (int8_t)fminf(fmaxf(entry, INT8_MIN), INT8_MAX);
    }
    return lookup;
}

bool weft_parse_concat(weft_node_reader *reader) {
    weft_network_node *node = reader->node;
    const weft_network_node *first = weft_node_input(reader->network, node, 0);
    const int ranks = node->shape.ranks;
    int64_t axis = -1;
    if (!weft_field_integer(weft_node_key(reader, "axis"), -ranks, ranks - 1, &axis,
                            reader->error) ||
        !weft_node_steps(reader))
        return false;
    node->axis = (int)(axis < 0 ? axis + ranks : axis);
    node->shape.at[node->axis] = 0;
    node->lookups = calloc(node->input_count, sizeof *node->lookups);
    if (!node->lookups)
        return weft_fail_no_memory(reader->error);
    for (size_t i = 0; i < node->input_count; i++) {
        const weft_network_node *input = weft_node_input(reader->network, node, i);
        weft_shape fitting = first->shape;
        fitting.at[node->axis] = input->shape.at[node->axis];
        if (!weft_shape_equal(&fitting, &input->shape))
            return weft_field_fail(weft_node_key(reader, "inputs"), reader->error,
                                   "'%.200s' has shape %s and '%.200s' has %s, but only rank %d "
                                   "may differ",
                                   first->name, weft_shape_print(&first->shape).text, input->name,
                                   weft_shape_print(&input->shape).text, node->axis);
        node->shape.at[node->axis] += input->shape.at[node->axis];
        node->lookups[i] = rescaled(input, node);
    }
    return true;
}

bool weft_evaluate_concat(const weft_network *network, weft_network_node *node) {
    const int64_t pitch = size_from(&node->shape, node->axis);
    const int64_t runs = weft_shape_size(&node->shape) / pitch;
    int8_t *start = node->values;
    for (size_t i = 0; i < node->input_count; i++) {
        const weft_network_node *input = weft_node_input(network, node, i);
        const int64_t length = size_from(&input->shape, node->axis);
        for (int64_t run = 0; run < runs; run++)
            weft_lookup_run(&node->lookups[i], input->values + run * length, (size_t)length,
                            start + run * pitch);
        start += length;
    }
    return true;
}

static bool parse_margins(const weft_node_reader *reader, const char *key, int64_t *margins) {
    return weft_field_integers(weft_node_key(reader, key), (size_t)reader->node->shape.ranks,
                               "a list with a number for each rank", 0, WEFT_MAX_STEP, margins,
                               reader->error);
}

bool weft_parse_pad(weft_node_reader *reader) {
    weft_network_node *node = reader->node;
    int64_t after[WEFT_MAX_RANKS] = {0}, fill = node->zero_point;
    if (!parse_margins(reader, "before", node->padding.before) ||
        !parse_margins(reader, "after", after) ||
        !weft_field_integer(weft_node_key(reader, "fill"), INT8_MIN, INT8_MAX, &fill,
                            reader->error))
        return false;
    node->padding.fill = (int8_t)fill;
    for (int rank = 0; rank < node->shape.ranks; rank++)
        node->shape.at[rank] += node->padding.before[rank] + after[rank];
    return true;
}

bool weft_evaluate_pad(const weft_network *network, weft_network_node *node) {
    const weft_network_node *input = weft_node_input(network, node, 0);
    weft_walk walk = {.shape = input->shape};
    int8_t *corner = node->values;
    for (int rank = 0; rank < node->shape.ranks; rank++) {
        walk.strides[rank] = size_from(&node->shape, rank + 1);
        corner += node->padding.before[rank] * walk.strides[rank];
    }
    memset(node->values, node->padding.fill, weft_node_size(node));
    const size_t size = weft_node_size(input);
    const size_t row = (size_t)input->shape.at[input->shape.ranks - 1];
    for (size_t first = 0; first < size; first += row)
        memcpy(corner + weft_walk_index(&walk, (int64_t)first), input->values + first, row);
    return true;
}

bool weft_parse_reshape(weft_node_reader *reader) {
    return weft_field_require(weft_node_key(reader, "shape"), reader->error) &&
           weft_node_reshape(reader, &reader->node->shape) && weft_node_steps(reader);
}

bool weft_evaluate_reshape(const weft_network *network, weft_network_node *node) {
    memcpy(node->values, weft_node_input(network, node, 0)->values, weft_node_size(node));
    return true;
}

bool weft_parse_transpose(weft_node_reader *reader) {
    weft_network_node *node = reader->node;
    if (!weft_field_require(weft_node_key(reader, "order"), reader->error) ||
        !weft_node_order(reader, node->shape.ranks, &node->order))
        return false;
    node->shape = weft_transposed_shape(&node->shape, &node->order);
    return true;
}

bool weft_evaluate_transpose(const weft_network *network, weft_network_node *node) {
    const weft_network_node *input = weft_node_input(network, node, 0);
    const weft_walk walk = weft_transposed_walk(&input->shape, &node->order);
    const int64_t size = weft_shape_size(&node->shape);
    for (int64_t i = 0; i < size; i++)
        node->values[i] = input->values[weft_walk_index(&walk, i)];
    return true;
}
