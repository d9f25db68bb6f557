// conv, matmul and attention. Each is read as a workload's layer, with zeros in the place of the
// operands that are nodes.
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "golden/fibertree/bits.h"
#include "harness/network/reader.h"
#include "harness/workload/format.h"

static bool is_operand_key(const weft_network_node *node, int key) {
    return key >= WEFT_FIRST_OPERAND_KEY && key < WEFT_FIRST_OPERAND_KEY + (int)node->input_count;
}

static bool write_layer(const weft_node_reader *reader, weft_document *document) {
    weft_node *layer = weft_document_add(document, NULL, WEFT_NODE_MAPPING, "", reader->field.line);
    document->root = layer;
    for (int key = 0; layer && reader->keys[key]; key++) {
        const weft_field *field = &reader->fields[key];
        if (!field->node || strcmp(reader->keys[key], "output_scale") == 0)
            continue;
        if (!weft_document_add(document, layer, WEFT_NODE_SCALAR, reader->keys[key], field->line))
            return false;
        weft_node *zeros = weft_document_add(document, layer, WEFT_NODE_LIST, "", field->line);
        if (!zeros || !weft_document_add(document, zeros, WEFT_NODE_SCALAR, "0", field->line))
            return false;
        if (!is_operand_key(reader->node, key))
            layer->children[layer->count - 1] = field->node;
    }
    return layer;
}

// The shape that a workload has for this operand.
static weft_shape layer_shape(weft_network_op op, const weft_shape *shape) {
    const int64_t *at = shape->at, depth = at[shape->ranks - 1];
    if (op == WEFT_NETWORK_CONV)
        return (weft_shape){4, {at[0], at[3], at[1], at[2]}};
    return op == WEFT_NETWORK_MATMUL ? (weft_shape){2, {weft_shape_size(shape) / depth, depth}}
                                     : *shape;
}

// A workload would name the input's shape with the channels first.
static bool check_channels(const weft_node_reader *reader, const weft_layer_spec *spec) {
    const weft_tensor_spec *weight = &spec->tensors[WEFT_ROLE_WEIGHT];
    const weft_shape *image = &reader->node->shape;
    const weft_tensor_source_setting setting = {&reader->node->options, .inner_rank = -1,
                                                .opening = WEFT_OPEN_HEADER};
    weft_tensor_source source;
    const bool ok = weft_tensor_source_open(&source, weight, &setting, reader->error);
    const weft_shape shape = source.shape;
    weft_tensor_source_close(&source);
    return ok && (shape.ranks != 4 || shape.at[1] * spec->conv.groups == image->at[3] ||
                  weft_field_fail(&weight->field, reader->error,
                                  "shape %s with groups = %" PRId64 " needs %" PRId64
                                  " input channels, but the input is %s, with the channels last",
                                  weft_shape_print(&shape).text, spec->conv.groups,
                                  shape.at[1] * spec->conv.groups, weft_shape_print(image).text));
}

static bool load(const weft_node_reader *reader, const weft_node *layer, weft_layer_spec *spec) {
    weft_network_node *node = reader->node;
    weft_field field = reader->field;
    field.node = layer;
    if (!weft_layer_spec_parse(reader->workload, &field, spec, reader->error) ||
        (node->op == WEFT_NETWORK_CONV && !check_channels(reader, spec)))
        return false;
    spec->layer.options = node->options;
    for (size_t role = 0; role < node->input_count; role++) {
        const weft_network_node *input = weft_node_input(reader->network, node, role);
        weft_tensor_spec *operand = &spec->tensors[role];
        operand->kind = WEFT_SOURCE_FILL;
        operand->shape = layer_shape(node->op, &input->shape);
        operand->fill = operand->zero_point = input->zero_point;
        operand->scale = input->scale;
    }
    for (int role = 0; role < WEFT_ROLE_COUNT; role++)
        if (!weft_node_note_file(reader, &spec->tensors[role]))
            return false;

    weft_workload workload = *reader->workload;
    workload.layers = spec;
    workload.count = 1;
    if (!weft_workload_check_options(&workload, 0, reader->flags, reader->error) ||
        !weft_workload_load(&workload, 0, reader->flags, NULL, &node->layer, reader->error))
        return false;
    for (int role = 0; role < node->layer.outline.operand_count; role++)
        node->layer.outline.keys[role] = reader->keys[WEFT_FIRST_OPERAND_KEY + role];
    return true;
}

static bool finish_product(const weft_node_reader *reader, const weft_layer_spec *spec) {
    weft_network_node *node = reader->node;
    const weft_result *result = &node->layer.outline.result;
    const int64_t *at = result->shape.at;
    if (node->op == WEFT_NETWORK_CONV)
        node->shape = (weft_shape){4, {at[0], at[2], at[3], at[1]}};
    else
        node->shape.at[node->shape.ranks - 1] = at[1];
    if (spec->tensors[WEFT_ROLE_WEIGHT].scale > 0 ||
        node->layer.findings.operands[WEFT_ROLE_WEIGHT].scale > 0)
        node->scale = result->scale;
    return weft_node_positive(reader, "output_scale", &node->scale) &&
           (!isnan(node->scale) ||
            weft_field_fail(&reader->field, reader->error,
                            "its `requant` gives the result no single scale; add `output_scale`"));
}

static bool finish_attention(const weft_node_reader *reader) {
    weft_network_node *node = reader->node;
    const weft_result *result = &node->layer.outline.result;
    double wanted = result->scale;
    if (!weft_node_positive(reader, "output_scale", &wanted))
        return false;
    node->layer.attention.gain = weft_nearest_gain(result->scale / wanted);
    node->scale = result->scale / weft_gain_value(node->layer.attention.gain);
    node->shape = result->shape;
    return true;
}

bool weft_parse_layer_node(weft_node_reader *reader) {
    weft_network_node *node = reader->node;
    const bool is_attention = node->op == WEFT_NETWORK_ATTENTION;
    if (node->op == WEFT_NETWORK_CONV && !weft_node_needs_image(reader, "input"))
        return false;
    const weft_field *requant = weft_node_key(reader, "requant");
    if (!is_attention && !requant->node)
        return weft_field_fail(requant, reader->error,
                               "this key is missing; in a network every result is int8");
    weft_document document = {0};
    weft_layer_spec spec = {0};
    const bool ok = (write_layer(reader, &document) || weft_fail_no_memory(reader->error)) &&
                    load(reader, document.root, &spec) &&
                    (is_attention ? finish_attention(reader) : finish_product(reader, &spec));
    node->zero_point = node->layer.outline.result.zero_point;
    weft_document_free(&document);
    return ok;
}

bool weft_refill_operand(weft_operand *operand, const int8_t *values) {
    weft_builder *builder = weft_builder_new(weft_tensor_ranks(operand->tensor),
                                             weft_tensor_shape(operand->tensor), NULL);
    if (!builder)
        return false;
    const int64_t size = weft_tensor_size(operand->tensor);
    for (int64_t first = 0; first < size; first += WEFT_SOURCE_BATCH) {
        int32_t centred[WEFT_SOURCE_BATCH];
        const int64_t count = weft_least(size - first, WEFT_SOURCE_BATCH);
        for (int64_t i = 0; i < count; i++)
            centred[i] = values[first + i] - operand->zero_point;
        if (weft_builder_append(builder, first, centred, (size_t)count) != WEFT_OK) {
            weft_builder_free(builder);
            return false;
        }
    }
    weft_tensor *tensor = weft_builder_finish(builder);
    if (tensor) {
        weft_tensor_free(operand->tensor);
        operand->tensor = tensor;
    }
    return tensor;
}

bool weft_evaluate_layer(const weft_network *network, weft_network_node *node) {
    weft_loaded_layer *layer = &node->layer;
    const bool is_attention = node->op == WEFT_NETWORK_ATTENTION;
    weft_operand *operands[] = {is_attention ? &layer->attention.query : &layer->conv.input,
                                &layer->attention.key, &layer->attention.value};
    for (size_t role = 0; role < (is_attention ? 3U : 1U); role++) {
        if (!weft_refill_operand(operands[role], weft_node_input(network, node, role)->values))
            return false;
        if (layer->is_format_free[role])
            layer->formats[role] =
                weft_activation_format(operands[role], role == WEFT_ROLE_VALUE, &layer->options);
    }
    const size_t size = weft_node_size(node);
    int32_t *results = malloc(size * sizeof *results);
    if (!results)
        return false;
    const weft_status status =
        is_attention ? weft_attention_run(&layer->attention, results, &node->summary.useful_macs)
                     : weft_conv_run(&layer->conv, results, &node->summary);
    for (size_t i = 0; status == WEFT_OK && i < size; i++)
        node->values[i] = (int8_t)results[i];
    free(results);
    return status == WEFT_OK;
}
