// A network's names, and an order in which its nodes can run.
#include <stdlib.h>
#include <string.h>

#include "harness/base/words.h"
#include "harness/network/reader.h"
#include "harness/workload/limit.h"

static const int64_t most_bytes = INT32_MAX; // of all nodes' tensors

// An input or a node, in the file's order.
typedef struct {
    weft_field field; // its `layer` is the name
    weft_network_op op;
    enum { WAITING, OPEN, DONE } state;
    size_t operand_count, next_operand;
    size_t *operands; // entries; its node takes them over
    size_t node;      // once it is done
} entry;

typedef struct {
    weft_node_reader reader;
    size_t count;
    entry *entries;
    const char **names; // sorted, and then NULL
    entry **by_name;
    int64_t bytes;
} graph;

static bool split(weft_node_reader *reader, const weft_field *field, const char *const *keys) {
    reader->field = *field;
    reader->keys = keys;
    return weft_field_split(field, keys, reader->fields, reader->error);
}

// A model has an activation as an operator of its own.
static bool refuse_function(const weft_field *op, weft_error *error) {
    const int function = weft_word_index(op->node->text, weft_table_functions);
    return function < 0 || weft_field_fail(op, error, "write 'op: table, function: %s'",
                                           weft_table_functions[function]);
}

static bool start_entry(entry *it, const weft_field *list, size_t index, bool is_input,
                        weft_error *error) {
    weft_field field;
    it->field = weft_field_item(list, index);
    *it->field.key = '\0';
    if (!weft_field_find(&it->field, "name", &field, error) || !weft_field_require(&field, error) ||
        !weft_field_name(&field, &it->field.layer, error))
        return false;
    const char *ops[WEFT_NETWORK_INPUT + 1] = {NULL};
    for (weft_network_op op = 0; op < WEFT_NETWORK_INPUT; op++)
        ops[op] = weft_network_op_name(op);
    int op = WEFT_NETWORK_INPUT;
    const bool ok =
        is_input ||
        (weft_field_find(&it->field, "op", &field, error) && weft_field_require(&field, error) &&
         refuse_function(&field, error) && weft_field_choice(&field, ops, &op, error));
    it->op = (weft_network_op)op;
    return ok;
}

static int compare_entries(const void *a, const void *b) {
    const entry *left = *(entry *const *)a, *right = *(entry *const *)b;
    const int order = strcmp(left->field.layer, right->field.layer);
    return order ? order : (left > right) - (left < right);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool index_names(graph *g) {
    for (size_t i = 0; i < g->count; i++)
        g->by_name[i] = &g->entries[i];
    qsort(g->by_name, g->count, sizeof(entry *), compare_entries);
    for (size_t i = 0; i < g->count; i++) {
        g->names[i] = g->by_name[i]->field.layer;
        if (i && strcmp(g->names[i - 1], g->names[i]) == 0)
            return weft_field_fail(&g->by_name[i]->field, g->reader.error,
                                   "duplicate name; line %d has it too",
                                   g->by_name[i - 1]->field.line);
    }
    return true;
}

static bool find(const graph *g, const weft_field *field, size_t *index) {
    weft_error *error = g->reader.error;
    if (!weft_field_require(field, error))
        return false;
    if (field->node->kind != WEFT_NODE_SCALAR)
        return weft_field_fail(field, error,
                               "expected the name of an input or a node; a tensor that is given "
                               "here needs a node with 'op: constant'");
    const char *name = field->node->text;
    const char **found = bsearch(&name, g->names, g->count, sizeof *g->names, compare_names);
    if (!found)
        return weft_field_fail(field, error,
                               "no input or node is named '%.200s'; did you mean '%.200s'?", name,
                               weft_nearest_word(name, g->names));
    *index = (size_t)(g->by_name[found - g->names] - g->entries);
    return true;
}

static bool find_operands(graph *g, entry *it) {
    const weft_node_operator *op = &weft_node_operators[it->op];
    weft_error *error = g->reader.error;
    if (!split(&g->reader, &it->field, op->keys))
        return false;
    const weft_field *fields = &g->reader.fields[WEFT_FIRST_OPERAND_KEY];
    const bool is_list = weft_word_index("inputs", op->keys) >= 0;
    if (is_list &&
        (!weft_field_require(fields, error) || !weft_field_expect(fields, WEFT_NODE_LIST, error)))
        return false;
    it->operand_count = is_list ? fields->node->count : (size_t)op->operand_keys;
    if (is_list && (it->operand_count == 0 || it->operand_count > WEFT_MAX_LAYERS))
        return weft_field_fail(fields, error, "expected 1 to %d names", WEFT_MAX_LAYERS);
    it->operands = calloc(it->operand_count + 1, sizeof *it->operands);
    if (!it->operands)
        return weft_fail_no_memory(error);
    for (size_t i = 0; i < it->operand_count; i++) {
        const weft_field name = is_list ? weft_field_item(fields, i) : fields[i];
        if (!find(g, &name, &it->operands[i]))
            return false;
    }
    return true;
}

static bool connect(graph *g, entry *it, weft_network_node *node) {
    node->input_count = it->operand_count;
    node->inputs = it->operands;
    it->operands = NULL;
    for (size_t i = 0; i < node->input_count; i++) {
        node->inputs[i] = g->entries[node->inputs[i]].node;
        weft_network_node *input = &g->reader.network->nodes[node->inputs[i]];
        input->reader_count++;
        if (input->op == WEFT_NETWORK_SOFTMAX)
            return weft_field_fail(&it->field, g->reader.error,
                                   "it reads the softmax '%.200s', which runs on the host and so "
                                   "can only be an output",
                                   input->name);
        if (i == 0) {
            node->shape = input->shape;
            node->scale = input->scale;
            node->zero_point = input->zero_point;
        }
    }
    return true;
}

static bool add_node(graph *g, entry *it) {
    weft_node_reader *reader = &g->reader;
    weft_network *network = reader->network;
    const weft_node_operator *op = &weft_node_operators[it->op];
    it->node = network->node_count++;
    it->state = DONE;
    weft_network_node *node = reader->node = &network->nodes[it->node];
    *node =
        (weft_network_node){it->field.layer, it->field.line, it->op, .options = network->options};
    if (!connect(g, it, node) || !split(reader, &it->field, op->keys) ||
        !weft_options_parse(weft_node_key(reader, "options"), &node->options, reader->error))
        return false;
    weft_options_override(&node->options, reader->flags);
    if (!op->parse(reader))
        return false;
    if (!weft_shape_check(&node->shape, reader->error))
        return weft_field_blame(&it->field, reader->error);
    g->bytes += weft_shape_size(&node->shape);
    return g->bytes <= most_bytes ||
           weft_field_fail(&it->field, reader->error,
                           "the nodes' tensors up to here are past the limit of %lld bytes",
                           (long long)most_bytes);
}

// Depth first, so that a file that is already in order keeps it. `path` has room for every entry.
static bool add_with_operands(graph *g, entry *first, entry **path) {
    size_t depth = 0;
    path[depth++] = first;
    while (depth) {
        entry *it = path[depth - 1];
        it->state = OPEN;
        if (it->next_operand == it->operand_count) {
            if (!add_node(g, it))
                return false;
            depth--;
            continue;
        }
        entry *operand = &g->entries[it->operands[it->next_operand++]];
        if (operand->state == OPEN)
            return weft_field_fail(&it->field, g->reader.error,
                                   "a cycle: it reads '%.200s', which needs its result",
                                   operand->field.layer);
        if (operand->state == WAITING)
            path[depth++] = operand;
    }
    return true;
}

static bool add_nodes(graph *g, const weft_field *inputs, const weft_field *nodes) {
    const size_t ports = g->reader.network->input_count;
    for (size_t i = 0; i < g->count; i++)
        if (!start_entry(&g->entries[i], i < ports ? inputs : nodes, i < ports ? i : i - ports,
                         i < ports, g->reader.error))
            return false;
    bool ok = index_names(g);
    for (size_t i = 0; ok && i < g->count; i++)
        ok = find_operands(g, &g->entries[i]);
    entry **path = calloc(g->count + 1, sizeof(entry *));
    if (!path)
        return weft_fail_no_memory(g->reader.error);
    for (size_t i = 0; ok && i < g->count; i++)
        ok = g->entries[i].state == DONE || add_with_operands(g, &g->entries[i], path);
    free(path);
    return ok;
}

// A bare name stands for {from: name}.
static bool add_output(graph *g, const weft_field *field, weft_network_port *port) {
    static const char *const keys[] = {"from",  "name",   "type",      "order",
                                       "shape", "expect", "tolerance", NULL};
    weft_node_reader *reader = &g->reader;
    const bool is_bare = field->node->kind == WEFT_NODE_SCALAR;
    weft_field mapping = *field;
    mapping.node = is_bare ? NULL : field->node;
    mapping.layer = NULL;
    size_t index = 0;
    if (!split(reader, &mapping, keys) || !find(g, is_bare ? field : reader->fields, &index))
        return false;
    port->node = g->entries[index].node;
    port->name = g->entries[index].field.layer;
    reader->network->nodes[port->node].reader_count++;
    reader->node = NULL;
    const weft_field *name = weft_node_key(reader, "name");
    if (!weft_field_name(name, &port->name, reader->error))
        return false;
    for (const weft_network_port *other = reader->network->outputs; other < port; other++)
        if (strcmp(other->name, port->name) == 0)
            return weft_field_fail(field, reader->error, "two are named '%.200s'", port->name);
    for (int key = 0; keys[key]; key++)
        reader->fields[key].layer = port->name;
    return weft_parse_output(reader, port);
}

static bool count_list(const weft_field *list, int most, size_t *count, weft_error *error) {
    if (!weft_field_require(list, error) || !weft_field_expect(list, WEFT_NODE_LIST, error))
        return false;
    *count = list->node->count;
    return (*count > 0 && *count <= (size_t)most) ||
           weft_field_fail(list, error, "expected 1 to %d entries, not %zu", most, *count);
}

static bool parse_graph(graph *g, const weft_field *inputs, const weft_field *nodes,
                        const weft_field *outputs) {
    enum { MOST_PORTS = 1024 };
    weft_network *network = g->reader.network;
    weft_error *error = g->reader.error;
    size_t node_count = 0, output_count = 0;
    if (!count_list(inputs, MOST_PORTS, &network->input_count, error) ||
        !count_list(nodes, WEFT_MAX_LAYERS, &node_count, error) ||
        !count_list(outputs, MOST_PORTS, &output_count, error))
        return false;
    g->count = network->input_count + node_count;
    g->entries = calloc(g->count + 1, sizeof *g->entries);
    g->names = calloc(g->count + 1, sizeof *g->names);
    g->by_name = calloc(g->count + 1, sizeof(entry *));
    network->nodes = calloc(g->count + 1, sizeof *network->nodes);
    network->inputs = calloc(network->input_count + 1, sizeof *network->inputs);
    network->outputs = calloc(output_count + 1, sizeof *network->outputs);
    if (!g->entries || !g->names || !g->by_name || !network->nodes || !network->inputs ||
        !network->outputs)
        return weft_fail_no_memory(error);
    bool ok = add_nodes(g, inputs, nodes);
    while (ok && network->output_count < output_count) {
        const weft_field output = weft_field_item(outputs, network->output_count);
        ok = add_output(g, &output, &network->outputs[network->output_count++]);
    }
    return ok;
}

bool weft_parse_graph(const weft_node_reader *reader, const weft_field *inputs,
                      const weft_field *nodes, const weft_field *outputs) {
    graph g = {.reader = *reader};
    const bool ok = parse_graph(&g, inputs, nodes, outputs);
    for (size_t i = 0; g.entries && i < g.count; i++)
        free(g.entries[i].operands);
    free(g.entries);
    free(g.names);
    free(g.by_name);
    return ok;
}
