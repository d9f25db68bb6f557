// From a model's input, or a constant, to the int8 values of its node.
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/network/ports.h"

static const char *const type_names[] = {"int8", "uint8", "float32", NULL};

bool weft_parse_port_type(const weft_node_reader *reader, weft_port_type *type) {
    int index = (int)*type;
    const bool ok =
        weft_field_choice(weft_node_key(reader, "type"), type_names, &index, reader->error);
    *type = (weft_port_type)index;
    return ok;
}

weft_walk weft_stream_walk(const weft_tensor_source *source, const weft_rank_order *order) {
    int64_t strides[WEFT_MAX_RANKS] = {0}, stride = 1;
    for (int rank = source->shape.ranks; rank-- > 0;) {
        strides[order->at[rank]] = stride;
        stride *= source->shape.at[order->at[rank]];
    }
    weft_walk walk = {.shape = weft_tensor_source_stream_shape(source)};
    for (int rank = 0; rank < walk.shape.ranks; rank++)
        walk.strides[rank] = strides[source->order[rank]];
    return walk;
}

typedef struct {
    const weft_tensor_source *source;
    weft_network_port *port;
    weft_network_node *node;
    weft_walk walk;
    bool has_reals;
    int64_t nonzeros, lost;
} conversion;

// A float32 input is divided in float32, as the model's own quantiser does.
static int8_t quantise(conversion *state, double real) {
    const weft_network_node *node = state->node;
    const bool is_own = state->port->type == WEFT_PORT_FLOAT32;
    const double ratio = is_own ? (float)real / (float)node->scale : real / node->scale;
    const double steps =
        (is_own && !state->port->rounds_to_even ? round(ratio) : rint(ratio)) + node->zero_point;
    const double value = fmin(fmax(steps, INT8_MIN), INT8_MAX);
    // The largest value of a symmetric range often lies one step outside it.
    state->lost += fabs(value - steps) > 1 || (real != 0 && steps == node->zero_point);
    state->nonzeros += real != 0;
    state->port->clipped += value != steps;
    return (int8_t)value;
}

static bool convert(void *context, int64_t first, size_t count, const double *values,
                    weft_error *error) {
    conversion *state = context;
    const int32_t offset = weft_port_offset(state->port);
    for (size_t i = 0; i < count; i++) {
        const int64_t position = first + (int64_t)i;
        int8_t *place = &state->node->values[weft_walk_index(&state->walk, position)];
        const double value = values[i] - offset;
        if (state->has_reals) {
            *place = quantise(state, values[i]);
        } else if (value >= INT8_MIN && value <= INT8_MAX) {
            *place = (int8_t)value;
        } else {
            const weft_coordinate at = weft_tensor_source_coordinate(state->source, position);
            return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                             "value %.17g at %s does not fit %s; give quantised values, or reals "
                             "as floats",
                             values[i], weft_shape_print(&at).text, offset ? "uint8" : "int8");
        }
    }
    return true;
}

// `source` has the port's shape.
static bool fill(weft_network_node *node, weft_network_port *port, const weft_tensor_source *source,
                 weft_error *error) {
    const bool is_float = port->type == WEFT_PORT_FLOAT32;
    conversion state = {source, port, node, weft_stream_walk(source, &port->order),
                        .has_reals = source->is_real ||
                                     (is_float && source->spec->kind != WEFT_SOURCE_GENERATED)};
    port->clipped = 0;
    if (!weft_tensor_source_visit(source, convert, &state, error))
        return false;
    if (is_float || 2 * state.lost <= state.nonzeros)
        return true;
    weft_fail(error, WEFT_EXIT_BAD_INPUT,
              "'%.200s' takes %g to %g in steps of %g, so over half of these reals would be "
              "clipped or become zero; scale them to fit, or give quantised values as integers",
              node->name, (INT8_MIN - node->zero_point) * node->scale,
              (INT8_MAX - node->zero_point) * node->scale, node->scale);
    if (source->spec->file)
        weft_fail_at(error, "%s", source->spec->file);
    return weft_field_blame(&source->spec->field, error);
}

static bool describe(const weft_node_reader *reader, const weft_tensor_source *source,
                     weft_network_port *port) {
    static const char *const roundings[] = {"away", "even", NULL};
    weft_network_node *node = reader->node;
    const weft_field *field = &source->spec->field;
    int rounding = 0;
    port->shape = source->shape;
    port->type = source->zero_point > INT8_MAX ? WEFT_PORT_UINT8
                 : source->is_real             ? WEFT_PORT_FLOAT32
                                               : WEFT_PORT_INT8;
    if (port->shape.ranks == 0)
        return weft_field_fail(field, reader->error, "needs at least one rank");
    if (!weft_parse_port_type(reader, &port->type) ||
        !weft_node_order(reader, port->shape.ranks, &port->order) ||
        !weft_field_choice(weft_node_key(reader, "rounding"), roundings, &rounding, reader->error))
        return false;
    port->rounds_to_even = rounding;
    node->shape = weft_transposed_shape(&port->shape, &port->order);
    node->scale = source->scale > 0 ? source->scale : 1;
    node->zero_point = source->zero_point - weft_port_offset(port);
    if (node->zero_point < INT8_MIN || node->zero_point > INT8_MAX)
        return weft_field_fail(field, reader->error, "zero point %d does not go with type %s",
                               source->zero_point, type_names[port->type]);
    return source->scale > 0 || (!source->is_real && port->type != WEFT_PORT_FLOAT32) ||
           weft_field_fail(field, reader->error, "reals need a `scale`, the size of one int8 step");
}

static bool parse_tensor(const weft_node_reader *reader, weft_network_port *port) {
    weft_network_node *node = reader->node;
    weft_tensor_spec spec;
    weft_tensor_source source = {0};
    bool ok =
        weft_node_open_tensor(reader, "tensor", &spec, &source) && describe(reader, &source, port);
    if (ok) {
        node->values = malloc(weft_node_size(node));
        ok = node->values ? fill(node, port, &source, reader->error)
                          : weft_fail_no_memory(reader->error);
    }
    weft_tensor_source_close(&source);
    return ok;
}

bool weft_parse_constant(weft_node_reader *reader) {
    return parse_tensor(reader, &(weft_network_port){0});
}

bool weft_parse_input(weft_node_reader *reader) {
    const size_t index = (size_t)(reader->node - reader->network->nodes);
    weft_network_port *port = &reader->network->inputs[index];
    *port = (weft_network_port){reader->node->name, .node = index};
    return parse_tensor(reader, port);
}

// A batch rank of 1 may be left off.
static bool fit_shape(weft_tensor_source *source, const weft_network_port *port,
                      weft_error *error) {
    const weft_shape given = source->shape;
    if (given.ranks + 1 == port->shape.ranks) {
        source->shape = (weft_shape){given.ranks + 1, {1}};
        for (int rank = given.ranks; rank-- > 0;) {
            source->shape.at[rank + 1] = given.at[rank];
            source->order[rank + 1] = source->order[rank] + 1;
        }
        source->order[0] = 0;
    }
    return weft_shape_equal(&source->shape, &port->shape) ||
           weft_fail(error, WEFT_EXIT_BAD_INPUT,
                     "%s: its shape is %s, but the input '%.200s' is %s %s%s", source->spec->file,
                     weft_shape_print(&given).text, port->name, type_names[port->type],
                     weft_shape_print(&port->shape).text,
                     weft_shape_size(&given) == weft_shape_size(&port->shape)
                         ? "; are its ranks in another order?"
                         : "");
}

static bool load_file(weft_network *network, weft_network_port *port, const char *path,
                      const char *key, weft_error *error) {
    weft_archives archives = {0};
    weft_tensor_spec spec = {
        .kind = WEFT_SOURCE_FILE, .archives = &archives, .file = path, .key = key};
    const weft_tensor_source_setting setting = {&network->options, .inner_rank = -1};
    weft_tensor_source source;
    bool ok = weft_tensor_source_open(&source, &spec, &setting, error);
    const weft_file_type *type = weft_file_type_of(path, &(weft_error){0});
    if (!ok && !key && type && type->has_keys) { // of several arrays, the one with the input's name
        weft_tensor_source_close(&source);
        spec.key = port->name;
        ok = weft_tensor_source_open(&source, &spec, &setting, error);
    }
    ok = ok && fit_shape(&source, port, error) &&
         fill(&network->nodes[port->node], port, &source, error);
    weft_tensor_source_close(&source);
    weft_archives_free(&archives);
    return ok;
}

// The index of the input that NAME=FILE names; the count of inputs for none.
static size_t named_input(const weft_network *network, const char *argument) {
    size_t index = 0;
    for (; index < network->input_count; index++) {
        const char *name = network->inputs[index].name;
        const size_t length = strlen(name);
        if (strncmp(argument, name, length) == 0 && argument[length] == '=')
            break;
    }
    return index;
}

// Files without a name fill the other inputs in order.
static bool assign(const weft_network *network, const char *const *arguments, const char **paths,
                   weft_error *error) {
    const size_t count = network->input_count;
    for (size_t i = 0; i < count; i++) {
        const size_t index = named_input(network, arguments[i]);
        if (index == count && strchr(arguments[i], '=') && access(arguments[i], F_OK) != 0)
            return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                             "--input %s: no such file, and %s has no input of that name",
                             arguments[i], network->path);
        if (index < count && paths[index])
            return weft_fail(error, WEFT_EXIT_BAD_INPUT, "--input gives '%.200s' twice",
                             network->inputs[index].name);
        if (index < count)
            paths[index] = arguments[i] + strlen(network->inputs[index].name) + 1;
    }
    for (size_t i = 0, next = 0; i < count; i++) {
        while (paths[next])
            next++;
        if (named_input(network, arguments[i]) == count)
            paths[next] = arguments[i];
    }
    return true;
}

bool weft_network_set_inputs(weft_network *network, const char *const *arguments,
                             weft_error *error) {
    const size_t count = network->input_count;
    size_t given = 0;
    while (arguments[given])
        given++;
    const weft_file_type *type = given == 1 ? weft_file_type_of(*arguments, error) : NULL;
    const bool is_archive = count > 1 && type && type->has_keys;
    if (given != count && !is_archive)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "--input gives %zu arrays, and %s takes %zu",
                         given, network->path, count);
    const char **paths = calloc(count + 1, sizeof *paths);
    if (!paths)
        return weft_fail_no_memory(error);
    bool ok = is_archive || assign(network, arguments, paths, error);
    for (size_t i = 0; ok && i < count; i++) {
        weft_network_port *port = &network->inputs[i];
        ok = is_archive ? load_file(network, port, *arguments, port->name, error)
                        : load_file(network, port, paths[i], NULL, error);
    }
    free(paths);
    for (size_t i = 0; i < network->output_count; i++) {
        free(network->outputs[i].expect);
        network->outputs[i].expect = NULL;
    }
    return ok;
}
