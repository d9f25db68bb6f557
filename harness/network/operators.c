#include <stdlib.h>

#include "harness/network/reader.h"

#define KEYS(...) \
    { "name", "op", "options", __VA_ARGS__ }
#define STEPS "output_scale", "zero_point"
#define WINDOW "size", "stride", "pad", "clamp"

// clang-format off
const weft_node_operator weft_node_operators[] = {
    [WEFT_NETWORK_CONV] = {"conv", 1,
        KEYS("input", "weight", "stride", "pad", "dilation", "groups", "bias", "requant",
             "output_scale"),
        weft_parse_layer_node, weft_evaluate_layer},
    [WEFT_NETWORK_MATMUL] = {"matmul", 1, KEYS("a", "b", "bias", "requant", "output_scale"),
        weft_parse_layer_node, weft_evaluate_layer},
    [WEFT_NETWORK_ATTENTION] = {"attention", 3,
        KEYS("q", "k", "v", "scale", "mask", "window", "output_scale"),
        weft_parse_layer_node, weft_evaluate_layer},
    [WEFT_NETWORK_ADD] = {"add", 1, KEYS("inputs", STEPS, "clamp"),
        weft_parse_add, weft_evaluate_add},
    [WEFT_NETWORK_MAX_POOL] = {"max_pool", 1, KEYS("input", WINDOW),
        weft_parse_pooling, weft_evaluate_pooling},
    [WEFT_NETWORK_AVERAGE_POOL] = {"average_pool", 1, KEYS("input", WINDOW, "round_from"),
        weft_parse_pooling, weft_evaluate_pooling},
    [WEFT_NETWORK_MEAN] = {"mean", 1, KEYS("input", WINDOW, STEPS),
        weft_parse_pooling, weft_evaluate_pooling},
    [WEFT_NETWORK_TABLE] = {"table", 1, KEYS("input", "table", "function", STEPS, "clamp"),
        weft_parse_table, weft_evaluate_table},
    [WEFT_NETWORK_CONCAT] = {"concat", 1, KEYS("inputs", "axis", STEPS),
        weft_parse_concat, weft_evaluate_concat},
    [WEFT_NETWORK_PAD] = {"pad", 1, KEYS("input", "before", "after", "fill"),
        weft_parse_pad, weft_evaluate_pad},
    [WEFT_NETWORK_RESHAPE] = {"reshape", 1, KEYS("input", "shape", "output_scale"),
        weft_parse_reshape, weft_evaluate_reshape},
    [WEFT_NETWORK_TRANSPOSE] = {"transpose", 1, KEYS("input", "order"),
        weft_parse_transpose, weft_evaluate_transpose},
    [WEFT_NETWORK_SOFTMAX] = {"softmax", 1, KEYS("input", "beta"),
        weft_parse_softmax, weft_evaluate_softmax},
    [WEFT_NETWORK_CONSTANT] = {"constant", 0, KEYS("tensor"), weft_parse_constant, NULL},
    // Not an `op`: these are the entries of the file's `inputs`.
    [WEFT_NETWORK_INPUT] = {"input", 0, {"name", "tensor", "type", "order", "rounding"},
        weft_parse_input, NULL},
};
// clang-format on

const char *weft_network_op_name(weft_network_op op) {
    return weft_node_operators[op].name;
}

bool weft_network_evaluate(weft_network *network, weft_error *error) {
    for (size_t index = 0; index < network->node_count; index++) {
        weft_network_node *node = &network->nodes[index];
        weft_node_evaluator *evaluate = weft_node_operators[node->op].evaluate;
        if (evaluate && !node->values)
            node->values = malloc(weft_node_size(node));
        if (!node->values || (evaluate && !evaluate(network, node)))
            return weft_fail_no_memory(error);
    }
    return true;
}
