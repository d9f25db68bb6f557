// Whole networks, as one program on the RTL.
#include <stdlib.h>
#include <string.h>

#include "harness/workload/options.h"
#include "tests/e2e/faulty_rtl.h"
#include "tests/e2e/report.h"

#define SMALL "network: 1\noptions: {array: 2x4}\n"
#define CONV(name, from, shape, keys)                                                            \
    "  - {name: " name ", op: conv, input: " from ", weight: {shape: " shape ", density: 0.5}, " \
    "requant: {scale: 0.004" keys "}"

static const char block[] =
    SMALL "inputs: [{name: x, tensor: {shape: [1, 5, 6, 4], density: 0.5}}]\nnodes:\n"
          "  - {name: wide, op: pad, input: x, before: [0, 1, 1, 0], after: [0, 1, 1, 0]}\n" CONV(
              "first", "wide", "[4, 4, 3, 3]",
              "") "}\n"
                  "  - {name: sum, op: add, inputs: [x, first], output_scale: 2}\n"
                  "  - {name: bent, op: table, input: sum, function: relu, zero_point: -128}\n"
                  "  - {name: most, op: max_pool, input: bent, size: 3, stride: 1, pad: 1}\n"
                  "  - {name: even, op: average_pool, input: bent, size: 3, stride: 1, pad: 1}\n"
                  "  - {name: both, op: concat, inputs: [most, even]}\n"
                  "  - {name: pooled, op: mean, input: both}\n"
                  "  - {name: logits, op: matmul, a: pooled, b: {shape: [8, 3]}, requant: {scale: "
                  "0.01},\n"
                  "     output_scale: 0.1}\n"
                  "  - {name: scores, op: softmax, input: logits}\n"
                  "outputs: [{from: scores, type: float32, shape: [1, 3]}, both]\n";

// By hand: the sums are 2, 14, 10 and -22, and the greatest of their halves is 7.
static const char by_hand[] =
    SMALL "inputs: [{name: x, tensor: {values: [[[[1], [7]], [[5], [-11]]]]}}]\nnodes:\n"
          "  - {name: same, op: conv, input: x, weight: [[[[-2]]]], requant: {scale: 0.5}}\n"
          "  - {name: back, op: conv, input: same, weight: [[[[-1]]]], requant: {scale: 1}}\n"
          "  - {name: sum, op: add, inputs: [back, x], output_scale: 2}\n"
          "  - {name: most, op: max_pool, input: sum}\n"
          "outputs: [{from: most, shape: [1], expect: [7]}]\n";

START_TEST(a_network_is_one_program_whose_layers_share_its_cycles) {
    e2e_write("net.yaml", block);
    json_t *report = e2e_run(0, "$T/net.yaml --out $T/out");
    ck_assert(json_equal(at(report, "network.rtl"), at(report, "network.golden")));
    ck_assert(json_equal(at(report, "network.bytes"), at(report, "network.rtl.bytes")));
    assert_json(report, "network.on_host", "['softmax']");
    assert_json(report, "layers.0.fused", "['sum', 'bent']");
    assert_json(report, "layers.1.fused", "['both']");
    ck_assert_int_eq(integer_at(report, "layers.2.jobs"), 9);
    json_int_t cycles = 0;
    size_t index;
    json_t *layer;
    json_array_foreach(at(report, "layers"), index, layer) {
        cycles += integer_at(layer, "rtl.cycles");
        ck_assert_int_eq(integer_at(layer, "rtl.cycles"), integer_at(layer, "golden.cycles"));
    }
    ck_assert_int_eq(cycles, integer_at(report, "network.cycles"));
    assert_contains(e2e_shell(0, "weft inspect $T/out/output.npy").out, "[1, 3]");
    assert_contains(e2e_shell(0, "weft inspect $T/out/output-both.npy").out, "[1, 5, 6, 8]");

    const char *size = e2e_shell(0, "weft compile $T/net.yaml --out $T/a && weft compile "
                                    "$T/net.yaml --out $T/b && cmp $T/a $T/b && wc -c <$T/a")
                           .out;
    ck_assert_int_eq(strtoll(size, NULL, 10) + integer_at(report, "network.arena_bytes"),
                     integer_at(report, "network.memory_bytes"));
    json_decref(report);

    e2e_shell(0, "weft run $T/net.yaml --model golden --json $T/r.json --out $T/golden && "
                 "diff -r $T/out $T/golden && weft report $T/r.json --html $T/r.html && "
                 "grep -q 'first <small>conv + sum + bent' $T/r.html");
}
END_TEST

START_TEST(another_input_replaces_the_files_own) {
    e2e_write("net.yaml", by_hand);
    e2e_write("make.yaml", "layers: [{name: x, op: conv, input: [[[[3], [-4]], [[9], [2]]]],\n"
                           "  weight: [[[[1]]], [[[1]]]], groups: 2, requant: {scale: 1}}]\n");
    json_t *report = e2e_run(0, "$T/net.yaml --model rtl");
    assert_json(report, "network.outputs", "[{'name': 'most', 'distance': 0.0}]");
    json_decref(report);
    const char *last = e2e_shell(0, "weft run $T/make.yaml --model golden --out $T >/dev/null && "
                                    "weft run $T/net.yaml --input $T/x.npy --out $T >/dev/null && "
                                    "tail -c 1 $T/output.npy")
                           .out;
    ck_assert_str_eq(last, "\x09");
    e2e_shell(0, "sed -i 's/expect: .7./expect: [8]/' $T/net.yaml");
    assert_contains(e2e_shell(1, "weft run $T/net.yaml").err, "1 steps from `expect`");
}
END_TEST

// The plan sees only zeros. With ones, each sum is 8, each result 4, and each last one 6.
START_TEST(a_compressed_tensor_holds_a_full_input) {
    e2e_write(
        "net.yaml", SMALL
        "inputs: [{name: x, tensor: {shape: [40, 8], fill: 0}}]\nnodes:\n"
        "  - {name: a, op: matmul, a: x, b: {shape: [8, 24], fill: 1}, requant: {scale: 0.5}}\n"
        "  - {name: rows, op: reshape, input: a, shape: [80, 12]}\n"
        "  - {name: b, op: matmul, a: rows, b: {shape: [12, 3], fill: 1},\n"
        "     requant: {scale: 0.125}}\noutputs: [b]\n");
    e2e_write("make.yaml", "layers: [{name: x, op: matmul, a: {shape: [40, 1], fill: 1},\n"
                           "  b: {shape: [1, 8], fill: 1}, requant: {scale: 1}}]\n");
    e2e_shell(0, "weft run $T/make.yaml --model golden --out $T");
    const char *values =
        e2e_shell(0, "for format in bitmask rle; do weft run $T/net.yaml --output-format $format "
                     "--input $T/x.npy --out $T --json $T/r.json >/dev/null && "
                     "grep -q \"output-format.*$format\" $T/r.json && "
                     "tail -c 240 $T/output.npy || exit; done")
            .out;
    ck_assert_uint_eq(strspn(values, "\x06"), 480);
}
END_TEST

START_TEST(a_fault_is_traced_to_its_layer) {
    copy_faulty_rtl(FAULT_PRODUCT, false); // of two negative numbers
    e2e_write("net.yaml", by_hand);
    json_t *report = e2e_run(1, "$T/net.yaml --rtl $T/rtl --out $T/out");
    assert_json(report, "layers.0.mismatch.unit", "'multiplier'");
    assert_json(report, "layers.0.mismatch.coordinate", "[0, 1, 1, 0]");
    assert_contains(text_at(report, "layers.1.mismatch.message"), "layer same failed before");
    e2e_shell(0, "test -s $T/out/network.divergence.vcd");
    json_decref(report);
}
END_TEST

START_TEST(random_networks_pass_whatever_disturbs_them) {
    const char *table =
        e2e_shell(0, "weft regress --op network --array 2x4 --dataflow os --count 30 --out $T").out;
    assert_contains(table, "30 of 30 cases passed");
    e2e_write("net.yaml", block);
    e2e_shell(0, "for kind in abort read-error write-error bad-descriptor; do "
                 "weft run $T/net.yaml --disturbance $kind || exit; done");
}
END_TEST

static const struct {
    const char *command, *cause;
} refusals[] = {
    {"weft run $T/net.yaml --layer sum", "runs as one program, so --layer needs"},
    {"weft run $T/net.yaml $T/net.yaml", "takes no other file"},
    {"weft run tests/workloads/suite.yaml --input $T/x.npy", "--input is for a network"},
    {"weft sweep $T/net.yaml --vary mode=dense,skip", "is a network, which only"},
    {"weft compile $T/model.tflite --out $T/a", "a model, not a network; weft-import"},
    {"weft compile $T/net.yaml --out $T/a.weft && weft run $T/a.weft", "a program for firmware"},
    {"weft compile $T/net.yaml", "usage: weft compile"},
    {"weft compile $T/net.yaml --out $T/net.yaml", "would be overwritten"},
    {"sed -i 's/op: max_pool/&, options: {array: 4x4}/' $T/net.yaml && weft run $T/net.yaml",
     "node most: `array` holds for a whole program"},
};

START_TEST(what_cannot_be_one_program_is_refused) {
    e2e_write("net.yaml", by_hand);
    assert_contains(e2e_shell(2, "%s", refusals[_i].command).err, refusals[_i].cause);
}
END_TEST

// For each option, what shows it, and a value that changes the network's counters.
static const struct {
    const char *flags, *value;
} heeded[WEFT_OPTION_COUNT] = {
    [WEFT_OPTION_MODE] = {"", "dense"},
    [WEFT_OPTION_DATAFLOW] = {"", "lockstep"},
    [WEFT_OPTION_ARRAY] = {"", "4x4"},
    [WEFT_OPTION_FORMAT] = {"", "csr"},
    [WEFT_OPTION_OUTPUT_FORMAT] = {"", "rle"},
    [WEFT_OPTION_SPLIT] = {"--dataflow ws", "uniform"},
    [WEFT_OPTION_BANKS] = {"--dataflow cartesian", "2"},
    [WEFT_OPTION_INTERSECT_WINDOW] = {"", "8"},
    [WEFT_OPTION_INTERSECT_DEPTH] = {"", "1"},
    [WEFT_OPTION_BUFFER_SIZE] = {"", "4096"},
    [WEFT_OPTION_BUS_WIDTH] = {"", "32"},
    [WEFT_OPTION_BANDWIDTH] = {"", "1"},
    [WEFT_OPTION_PLAN_BANDWIDTH] = {"--bandwidth 0.25", "0.25"},
    [WEFT_OPTION_LATENCY] = {"", "90"},
    [WEFT_OPTION_PASSES] = {"", "3"},
    [WEFT_OPTION_SEED] = {"", "7"},
    [WEFT_OPTION_INPUT_DENSITY] = {"", "0.1"},
    [WEFT_OPTION_WEIGHT_DENSITY] = {"", "0.1"},
    [WEFT_OPTION_BLOCKING] = {"", "random"},
    [WEFT_OPTION_BACK_PRESSURE] = {"--model rtl", "50"},
};

START_TEST(a_network_heeds_every_option) {
    if (!heeded[_i].value) { // it changes no counter, and the random networks have it
        ck_assert_int_eq(_i, WEFT_OPTION_DISTURBANCE);
        return;
    }
    const bool attends = _i == WEFT_OPTION_PASSES;
    e2e_write("net.yaml",
              attends ? SMALL "inputs: [{name: x, tensor: {shape: [1, 1, 40, 8]}}]\nnodes:\n"
                              "  - {name: last, op: attention, q: x, k: x, v: x}\noutputs: [last]\n"
                      : SMALL "inputs: [{name: x, tensor: {shape: [1, 6, 6, 128], density: 0.5}}]\n"
                              "nodes:\n" CONV("first", "x", "[24, 128, 3, 3]", "") "}\n" CONV(
                                  "last", "first", "[8, 24, 1, 1]", "") "}\noutputs: [last]\n");
    const bool on_rtl = _i == WEFT_OPTION_BACK_PRESSURE;
    const char *model = on_rtl ? "" : "--model golden",
               *side = on_rtl ? "network.rtl" : "network.golden";
    json_t *plain = e2e_run(0, "$T/net.yaml %s %s", model, heeded[_i].flags);
    json_t *other = e2e_run(0, "$T/net.yaml %s %s --%s %s", model, heeded[_i].flags,
                            weft_option_describe(_i)->name, heeded[_i].value);
    ck_assert_msg(!json_equal(at(plain, side), at(other, side)), "--%s changes nothing",
                  weft_option_describe(_i)->name);
    if (_i == WEFT_OPTION_PLAN_BANDWIDTH)
        ck_assert_int_lt(integer_at(other, "network.cycles"), integer_at(plain, "network.cycles"));
    json_decref(plain);
    json_decref(other);
}
END_TEST

START_TEST(stalls_may_reorder_pointers_and_residuals) {
    e2e_write("add.yaml",
              "network: 1\n"
              "options: {dataflow: lockstep, array: 2x4, format: bitmask, seed: 642618,\n"
              "          blocking: random, back-pressure: 50}\n"
              "inputs:\n"
              "  - {name: x, tensor: {shape: [1, 1, 1, 4], seed: 558450, scale: 1}}\n"
              "nodes: [{name: y, op: add, inputs: [x, x], output_scale: 1, zero_point: 0}]\n"
              "outputs: [y]\n");
    e2e_shell(0, "weft run $T/add.yaml --check events --out $T/out");
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("e2e/network");
    TCase *tests = e2e_case(suite, "network");
    tcase_add_test(tests, a_network_is_one_program_whose_layers_share_its_cycles);
    tcase_add_test(tests, another_input_replaces_the_files_own);
    tcase_add_test(tests, a_compressed_tensor_holds_a_full_input);
    tcase_add_loop_test(tests, what_cannot_be_one_program_is_refused, 0,
                        sizeof refusals / sizeof *refusals);
    tests = e2e_case(suite, "options");
    tcase_add_loop_test(tests, a_network_heeds_every_option, 0, WEFT_OPTION_COUNT);
    tests = e2e_case(suite, "probed");
    tcase_add_test(tests, a_fault_is_traced_to_its_layer);
    tcase_add_test(tests, random_networks_pass_whatever_disturbs_them);
    tcase_add_test(tests, stalls_may_reorder_pointers_and_residuals);
    return suite;
}
