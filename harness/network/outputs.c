// From the int8 values of a node to a model's output.
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/network/ports.h"
#include "harness/tensor_io/npy_writer.h"

typedef struct {
    weft_walk walk;
    double *values;
} expectation;

static bool keep_expected(void *context, int64_t first, size_t count, const double *values,
                          weft_error *error) {
    (void)error;
    expectation *state = context;
    for (size_t i = 0; i < count; i++)
        state->values[weft_walk_index(&state->walk, first + (int64_t)i)] = values[i];
    return true;
}

static bool load_expect(const weft_tensor_source *source, weft_network_port *port,
                        weft_error *error) {
    static const weft_rank_order unchanged = {{0, 1, 2, 3, 4, 5, 6, 7}};
    if (!weft_shape_equal(&source->shape, &port->shape))
        return weft_field_fail(&source->spec->field, error, "has shape %s, but the output has %s",
                               weft_shape_print(&source->shape).text,
                               weft_shape_print(&port->shape).text);
    port->expect = calloc((size_t)weft_shape_size(&port->shape), sizeof *port->expect);
    expectation state = {weft_stream_walk(source, &unchanged), port->expect};
    return port->expect ? weft_tensor_source_visit(source, keep_expected, &state, error)
                        : weft_fail_no_memory(error);
}

static bool parse_tolerance(const weft_field *field, double *tolerance, weft_error *error) {
    if (field->node && strcasecmp(field->node->text, "any") == 0) {
        *tolerance = INFINITY;
        return true;
    }
    return weft_field_not_negative(field, tolerance, error);
}

bool weft_parse_output(weft_node_reader *reader, weft_network_port *port) {
    const weft_network_node *node = &reader->network->nodes[port->node];
    if (!weft_parse_port_type(reader, &port->type) ||
        !weft_node_order(reader, node->shape.ranks, &port->order))
        return false;
    port->shape = weft_transposed_shape(&node->shape, &port->order);
    if (!weft_node_reshape(reader, &port->shape) ||
        !parse_tolerance(weft_node_key(reader, "tolerance"), &port->tolerance, reader->error))
        return false;
    weft_tensor_spec spec;
    weft_tensor_source source = {0};
    const bool ok = !weft_node_key(reader, "expect")->node ||
                    (weft_node_open_tensor(reader, "expect", &spec, &source) &&
                     load_expect(&source, port, reader->error));
    weft_tensor_source_close(&source);
    return ok;
}

typedef struct {
    const weft_network_port *port;
    const weft_network_node *node;
    const int8_t *values;
    weft_walk walk;
} result;

static result result_of(const weft_network *network, const weft_network_port *port,
                        const int8_t *values) {
    const weft_network_node *node = &network->nodes[port->node];
    return (result){port, node, values, weft_transposed_walk(&node->shape, &port->order)};
}

// Every type's values fit a float.
static float value_at(const result *output, int64_t index) {
    const int8_t value = output->values[weft_walk_index(&output->walk, index)];
    if (output->port->type == WEFT_PORT_FLOAT32)
        return (float)((value - output->node->zero_point) * output->node->scale);
    return (float)(value + weft_port_offset(output->port));
}

static int32_t bits_at(const void *context, int64_t index) {
    const result *output = context;
    const float value = value_at(output, index);
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return output->port->type == WEFT_PORT_FLOAT32 ? bits : (int32_t)value;
}

bool weft_network_save(const weft_network *network, const weft_network_port *output,
                       const int8_t *values, const char *path, weft_error *error) {
    static const char *const types[] = {"|i1", "|u1", "<f4"};
    const result state = result_of(network, output, values);
    return weft_npy_write(path, &output->shape, types[output->type], bits_at, &state, error);
}

double weft_network_distance(const weft_network *network, const weft_network_port *output,
                             const int8_t *values) {
    const result state = result_of(network, output, values);
    const int64_t size = weft_shape_size(&output->shape);
    double greatest = 0;
    for (int64_t i = 0; i < size; i++)
        greatest = fmax(greatest, fabsf(value_at(&state, i) - (float)output->expect[i]));
    return output->type == WEFT_PORT_FLOAT32 ? greatest / state.node->scale : greatest;
}
