#include <stdio.h>
#include <stdlib.h>

#include "harness/network/network.h"
#include "harness/tensor_io/npy_writer.h"
#include "tests/harness/workload_trial.h"

#define NETWORK(input, nodes, outputs) \
    "network: 1\ninputs: [{name: x, " input "}]\nnodes: [" nodes "]\noutputs: [" outputs "]"
#define ON(tensor, keys) NETWORK("tensor: " tensor, "{name: y, " keys "}", "y")
#define IMAGE "{values: [[[[1], [2], [-7]], [[4], [-8], [6]]]], zero_point: 1}"
#define ON_IMAGE(keys) ON(IMAGE, keys)
#define COPY "{name: y, op: table, input: x}"

static weft_network *read_text(const char *text, weft_error *error) {
    scratch_write("n.yaml", text, strlen(text));
    return weft_network_read("n.yaml", NULL, error);
}

static weft_network *evaluated(const char *text) {
    weft_error error;
    weft_network *network = read_text(text, &error);
    assert_ok(network, error);
    assert_ok(weft_network_evaluate(network, &error), error);
    return network;
}

static const weft_network_node *result_of(const weft_network *network) {
    return &network->nodes[network->outputs[0].node];
}

static void assert_result(const weft_network *network, const char *expected) {
    const weft_network_node *node = result_of(network);
    char text[400];
    int length = snprintf(text, sizeof text, "%s", weft_shape_print(&node->shape).text);
    for (int64_t i = 0; i < weft_shape_size(&node->shape); i++)
        length += snprintf(text + length, sizeof text - (size_t)length, " %d", node->values[i]);
    ck_assert_str_eq(text, expected);
}

// Each result is worked out from the rules in docs/networks.md.
static const char *const results[][2] = {
    {ON_IMAGE("op: conv, input: x, weight: [[[[1, 2]]], [[[0, -1]]]], bias: [0, 10], "
              "requant: {scale: 1, zero_point: 3}"),
     "[1, 2, 2, 2] 5 12 -12 21 -12 22 4 8"},
    {ON("[[[1, 2]], [[3, 4]]]", "op: matmul, a: x, b: [[1, 0, 2], [1, 1, 0]], requant: {scale: 1}"),
     "[2, 1, 3] 3 2 2 7 4 6"},
    {ON("[[[10, 0], [30, 8]]]", "op: attention, q: x, k: x, v: x, scale: 0, mask: causal, "
                                "output_scale: 0.5"),
     "[1, 2, 2] 20 0 40 8"},
    {ON("{values: [1, 4, 100, -50], zero_point: 1}",
        "op: add, inputs: [x, x], output_scale: 4, zero_point: 0, clamp: [-20, 127]"),
     "[4] 0 2 50 -20"},
    {ON_IMAGE("op: max_pool, input: x, size: [1, 2], pad: [0, 0, 0, 1]"), "[1, 2, 2, 1] 2 -7 4 6"},
    {ON_IMAGE("op: average_pool, input: x, size: 2, pad: [0, 1, 0, 0]"), "[1, 1, 2, 1] 3 -2"},
    {ON_IMAGE("op: average_pool, input: x, size: [2, 1]"), "[1, 1, 3, 1] 3 -3 -1"},
    {ON_IMAGE("op: average_pool, input: x, size: [2, 1], round_from: -128"), "[1, 1, 3, 1] 3 -3 0"},
    {ON_IMAGE("op: mean, input: x, output_scale: 0.125, zero_point: 0"), "[1, 1, 1, 1] -11"},
    {ON("[-3, 0, 5, 127]", "op: table, input: x, function: relu, output_scale: 0.5"),
     "[4] 0 0 10 127"},
    {ON("[-3, 9]", "op: table, input: x, table: {shape: [256], fill: 7}"), "[2] 7 7"},
    {NETWORK("tensor: [[1], [2]]",
             "{name: y, op: concat, inputs: [x, c]}, "
             "{name: c, op: constant, tensor: {values: [[3, 4], [5, 100]], scale: 2}}",
             "y"),
     "[2, 3] 1 6 8 2 10 127"},
    {ON("{values: [[1, 2]], zero_point: 9}", "op: pad, input: x, before: [1, 0], after: [0, 1]"),
     "[2, 3] 9 9 9 1 2 9"},
    {ON("[[1, 2], [3, 4]]", "op: reshape, input: x, shape: [4]"), "[4] 1 2 3 4"},
    {ON("[[1, 2, 3], [4, 5, 6]]", "op: transpose, input: x, order: [1, 0]"), "[3, 2] 1 4 2 5 3 6"},
    {ON("[[5, 5], [1, 0], [127, -128]]", "op: softmax, input: x"), "[3, 2] 0 0 59 -59 127 -128"},
    {NETWORK("tensor: {values: [[0, 255], [130, 7]], zero_point: 130}, order: [1, 0]", COPY, "y"),
     "[2, 2] -128 2 127 -121"},
    {NETWORK("tensor: {values: [0.25, -1.25, 99.0], scale: 0.5}", COPY, "y"), "[3] 1 -3 127"},
    {NETWORK("tensor: {values: [0.25, -1.25], scale: 0.5}, rounding: even", COPY, "y"), "[2] 0 -2"},
};

START_TEST(each_op_follows_its_rule) {
    weft_network *network = evaluated(results[_i][0]);
    assert_result(network, results[_i][1]);
    weft_network_free(network);
}
END_TEST

static const char *const refusals[][2] = {
    {"nodes: []", "n.yaml:1: a network needs its version"},
    {"layers: []", "n.yaml:1: a workload, whose layers run alone"},
    {"network: 2\nnovelty: 1", "version 2 needs a later Weft"},
    {"network: 1\nunsupported: [LSTM x 2, GATHER x 1]", "LSTM x 2; GATHER x 1. To run its layers"},
    {"network: 1\nunsupported: [LSTM x 2]", "weft run workload.yaml"},
    {"network: 1", "inputs: this key is missing"},
    {NETWORK("tensor: [1]", COPY, ""), "outputs: expected 1 to"},
    {NETWORK("tensor: [1]", COPY, "y, y"), "two are named 'y'"},
    {NETWORK("tensor: [1]", COPY, "z"), "no input or node is named 'z'"},
    {NETWORK("tensor: [1]", COPY "," COPY, "y"), "duplicate name"},
    {NETWORK("tensor: [1]", COPY, "{from: y, expect: [1, 2]}"), "but the output has [1]"},
    {NETWORK("tensor: [1], type: uint8",
             "{name: y, op: add, inputs: [x, z]}, "
             "{name: z, op: table, input: y}",
             "z"),
     "n.yaml:3: layer 'z': a cycle: it reads 'y'"},
    {NETWORK("tensor: [1]", "{name: s, op: softmax, input: x}, {name: y, op: table, input: s}",
             "y"),
     "can only be an output"},
    {NETWORK("tensor: [-1], type: uint8", COPY, "y"), "value -1 at [0] does not fit uint8"},
    {ON("[0.5]", "op: table, input: x"), "reals need a `scale`"},
    {ON("[1]", "op: table, input: xx"), "input: no input or node is named 'xx'; did you mean 'x'?"},
    {ON("[1]", "op: table, input: [1]"), "needs a node with 'op: constant'"},
    {ON("[1]", "op: table, input: x, table: [1, 2]"), "expected shape [256]"},
    {ON("[1]", "op: table, input: x, table: {shape: [256], fill: 200}"), "does not fit int8"},
    {ON("[1]", "op: ReLU, input: x"), "op: write 'op: table, function: relu'"},
    {ON("[1]", "op: maxpool, input: x"), "did you mean 'max_pool'?"},
    {ON("[1]", "op: max_pool, input: x"), "expected 4 ranks, [N, H, W, C]"},
    {ON("[1]", "op: add, inputs: [x]"), "expected 2 names"},
    {ON("[1]", "op: add, inputs: [x, x], output_scale: 1e-9"), "must be above 2^-19"},
    {ON("[1]", "op: matmul, a: x, b: [[1]]"), "requant: this key is missing"},
    {ON("[1]", "op: matmul, a: x, b: [[1], [2]], requant: {scale: 1}"), "has K = 2"},
    {ON("[1]", "op: matmul, a: x, b: {layer: x}, requant: {scale: 1}"), "unknown earlier layer"},
    {ON_IMAGE("op: conv, input: x, weight: {shape: [1, 2, 1, 1]}, requant: {scale: 1}"),
     "the input is [1, 2, 3, 1], with the channels last"},
    {ON_IMAGE("op: attention, q: x, k: x, v: x, options: {dataflow: ws}"), "runs only in"},
    {ON_IMAGE("op: max_pool, input: x, size: 3"), "larger than the padded input's height of 2"},
    {ON_IMAGE("op: max_pool, input: x, size: 2, pad: 2"), "must be less than the window's size"},
    {ON_IMAGE("op: reshape, input: x, shape: [5]"), "cannot reshape [1, 2, 3, 1] to [5]"},
    {ON_IMAGE("op: transpose, input: x, order: [0, 1, 1, 2]"), "has rank 1 twice"},
    {ON_IMAGE("op: pad, input: x, before: [60000, 60000, 60000, 0]"), "limit"},
    {NETWORK("tensor: [[1]]",
             "{name: p, op: pad, input: x, after: [30000, 30000]}, "
             "{name: y, op: table, input: p}, {name: z, op: table, input: y}",
             "z"),
     "layer 'z': the nodes' tensors up to here are past the limit"},
    {NETWORK("tensor: [[1]]",
             "{name: p, op: pad, input: x, after: [1, 0]}, "
             "{name: y, op: concat, inputs: [x, p]}",
             "y"),
     "only rank 1 may differ"},
    {NETWORK("tensor: [1]",
             "{name: p, op: pad, input: x, after: [1]}, "
             "{name: y, op: add, inputs: [x, p]}",
             "y"),
     "'x' has shape [1], but 'p' has [2]"},
};

START_TEST(a_bad_file_is_refused_with_its_cause) {
    weft_error error;
    ck_assert_ptr_null(read_text(refusals[_i][0], &error));
    ck_assert_int_eq(error.status, WEFT_EXIT_BAD_INPUT);
    assert_has(error.message, refusals[_i][1]);
}
END_TEST

START_TEST(a_network_is_told_from_a_workload_by_its_keys) {
    weft_network_free(evaluated(results[0][0]));
    ck_assert(weft_is_network("n.yaml"));
    weft_workload_free(workload_from(MATMUL("a: [[1]], b: [[1]]")));
    ck_assert(!weft_is_network("w.yaml") && !weft_is_network("absent.yaml"));
}
END_TEST

static int32_t counting(const void *first, int64_t index) {
    return *(const int32_t *)first + (int32_t)index;
}

static bool set_input(weft_network *network, weft_shape shape, int32_t first, weft_error *error) {
    assert_ok(weft_npy_write("x.npy", &shape, "<i4", counting, &first, error), *error);
    return weft_network_set_inputs(network, (const char *[]){"x.npy", NULL}, error) &&
           weft_network_evaluate(network, error);
}

START_TEST(another_input_replaces_the_files_own) {
    weft_error error;
    weft_network *network = evaluated(NETWORK(
        "tensor: {shape: [1, 2, 3], fill: 9}, order: [0, 2, 1]",
        "{name: y, op: matmul, a: x, b: [[1], [10]], requant: {scale: 1}, output_scale: 0.5}",
        "{from: y, type: float32, shape: [3], expect: [49.5, 48.0, 49.5]}"));
    const weft_network_port *output = &network->outputs[0];
    ck_assert_double_eq(weft_network_distance(network, output, result_of(network)->values), 3);

    assert_ok(set_input(network, (weft_shape){2, {2, 3}}, 1, &error), error);
    assert_result(network, "[1, 3, 1] 41 52 63");
    ck_assert_ptr_null(output->expect);
    assert_ok(weft_network_save(network, output, result_of(network)->values, "y.npy", &error),
              error);
    char bytes[256];
    const size_t length = scratch_read("y.npy", bytes, sizeof bytes);
    assert_has(bytes + 10, "'<f4', 'fortran_order': False, 'shape': (3,)");
    ck_assert_mem_eq(bytes + length - 12, ((float[]){20.5F, 26, 31.5F}), 12);

    ck_assert(!set_input(network, (weft_shape){3, {1, 3, 2}}, 1, &error));
    assert_has(error.message, "x.npy: its shape is [1, 3, 2], but the input 'x' is int8 [1, 2, 3]");
    ck_assert(!set_input(network, (weft_shape){2, {2, 3}}, 125, &error));
    assert_has(error.message, "x.npy: value 128 at [0, 1, 0] does not fit int8");
    weft_network_free(network);
}
END_TEST

START_TEST(an_only_input_is_found_among_an_archives_arrays) {
    static const char file[] =
        "\x6d\0\0\0\0\0\0\0"
        "{\"label\":{\"dtype\":\"I8\",\"shape\":[1],\"data_offsets\":[0,1]},"
        "\"x\":{\"dtype\":\"I8\",\"shape\":[1],\"data_offsets\":[1,2]}}\x05\x07";
    weft_error error;
    weft_network *network = evaluated(NETWORK("tensor: [1]", COPY, "y"));
    scratch_write("a.safetensors", file, sizeof file - 1);
    assert_ok(weft_network_set_inputs(network, (const char *[]){"a.safetensors", NULL}, &error) &&
                  weft_network_evaluate(network, &error),
              error);
    assert_result(network, "[1] 7");
    weft_network_free(network);
}
END_TEST

START_TEST(a_long_flat_softmax_does_not_overflow) {
    enum { COUNT = 10000 };
    static int8_t row[COUNT];
    weft_host_softmax_run((weft_host_softmax){1 << 30, 23}, row, COUNT, row);
    for (int i = 0; i < COUNT; i++)
        if (row[i] != INT8_MIN)
            ck_abort_msg("%d at %d", row[i], i);
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("network");
    TCase *tests = scratch_case(suite, "network");
    tcase_add_loop_test(tests, each_op_follows_its_rule, 0, LENGTH(results));
    tcase_add_loop_test(tests, a_bad_file_is_refused_with_its_cause, 0, LENGTH(refusals));
    tcase_add_test(tests, a_network_is_told_from_a_workload_by_its_keys);
    tcase_add_test(tests, another_input_replaces_the_files_own);
    tcase_add_test(tests, an_only_input_is_found_among_an_archives_arrays);
    tcase_add_test(tests, a_long_flat_softmax_does_not_overflow);
    return suite;
}
