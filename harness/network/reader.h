// What the files of this folder share: the table of ops, and the keys that several ops have.
#ifndef WEFT_NETWORK_READER_H
#define WEFT_NETWORK_READER_H

#include "harness/network/network.h"
#include "harness/workload/source.h"

enum { WEFT_MAX_NODE_KEYS = 16 };

// One mapping of the file: a node, an input or an output.
typedef struct {
    weft_network *network;
    weft_workload *workload; // has no layers; it is what the parsers of tensors ask for
    const weft_options *flags;
    weft_error *error;
    weft_field field;
    const char *const *keys;
    weft_field fields[WEFT_MAX_NODE_KEYS];
    weft_network_node *node;
} weft_node_reader;

// The node starts with its inputs, and with the shape, scale and zero point of the first.
typedef bool weft_node_parser(weft_node_reader *reader);
// Fills `node->values`. False without memory.
typedef bool weft_node_evaluator(const weft_network *network, weft_network_node *node);

typedef struct {
    const char *name;
    // The keys start with name, op and options, and then come those that name nodes. Of these,
    // `inputs` is a list.
    int operand_keys;
    const char *keys[WEFT_MAX_NODE_KEYS + 1];
    weft_node_parser *parse;
    weft_node_evaluator *evaluate; // NULL if it has its values already
} weft_node_operator;

enum { WEFT_FIRST_OPERAND_KEY = 3 };
extern const weft_node_operator weft_node_operators[WEFT_NETWORK_OP_COUNT];
extern const char *const weft_table_functions[]; // ends with NULL

weft_node_parser weft_parse_layer_node, weft_parse_add, weft_parse_pooling, weft_parse_table,
    weft_parse_concat, weft_parse_pad, weft_parse_reshape, weft_parse_transpose, weft_parse_softmax,
    weft_parse_constant, weft_parse_input;
weft_node_evaluator weft_evaluate_layer, weft_evaluate_add, weft_evaluate_pooling,
    weft_evaluate_table, weft_evaluate_concat, weft_evaluate_pad, weft_evaluate_reshape,
    weft_evaluate_transpose, weft_evaluate_softmax;
// Fills the network's nodes and ports from the file's three lists.
bool weft_parse_graph(const weft_node_reader *reader, const weft_field *inputs,
                      const weft_field *nodes, const weft_field *outputs);
// `port` has its node.
bool weft_parse_output(weft_node_reader *reader, weft_network_port *port);

static inline const weft_network_node *
weft_node_input(const weft_network *network, const weft_network_node *node, size_t index) {
    return &network->nodes[node->inputs[index]];
}

static inline size_t weft_node_size(const weft_network_node *node) {
    return (size_t)weft_shape_size(&node->shape);
}

// A key that the op does not have is absent.
const weft_field *weft_node_key(const weft_node_reader *reader, const char *key);
// A number above 0.
bool weft_node_positive(const weft_node_reader *reader, const char *key, double *value);
// `output_scale` and `zero_point`.
bool weft_node_steps(const weft_node_reader *reader);
bool weft_node_clamp(const weft_node_reader *reader, int32_t *low, int32_t *high);
// `order`, which is the identity if absent.
bool weft_node_order(const weft_node_reader *reader, int ranks, weft_rank_order *order);
// `shape`, which must keep the size of `*shape`.
bool weft_node_reshape(const weft_node_reader *reader, weft_shape *shape);
bool weft_node_needs_image(const weft_node_reader *reader, const char *key);

// Adds the tensor's file, if it has one, to the network's.
bool weft_node_note_file(const weft_node_reader *reader, const weft_tensor_spec *spec);
// Opens a required tensor. The caller closes `source`, which starts as {0}, in any case.
bool weft_node_open_tensor(const weft_node_reader *reader, const char *key, weft_tensor_spec *spec,
                           weft_tensor_source *source);

// Walks a tensor in row-major order, and gives each value's index in another.
typedef struct {
    weft_shape shape;
    int64_t strides[WEFT_MAX_RANKS];
} weft_walk;

weft_shape weft_transposed_shape(const weft_shape *shape, const weft_rank_order *order);
// Walks the transposed tensor, with indices into one of `shape`.
weft_walk weft_transposed_walk(const weft_shape *shape, const weft_rank_order *order);
int64_t weft_walk_index(const weft_walk *walk, int64_t position);

#endif
