// A report names the unit that limits each layer.
#include "tests/e2e/report.h"

#define MATMUL(a, b) "op: matmul, a: {shape: " a "}, b: {shape: " b "}"
#define INT8 ", requant: {scale: 0.001}"
#define HEAD(size) "op: attention, q: &x {shape: [1, 128, " size "]}, k: *x, v: *x, mask: causal"
#define PRUNED MATMUL("[1, 2048]", "[2048, 128], density: 0.03, format: rle") INT8

static const struct {
    const char *unit, *keys, *flags, *sentence;
} layers[] = {
    {"multipliers", MATMUL("[32, 256]", "[256, 32]"), "", "The multipliers limit it"},
    {"decoder", PRUNED, "", "The decoder limits it"},
    {"memory", PRUNED, "--bandwidth 2", "Memory bandwidth limits it"},
    {"latency", PRUNED, "--latency 5000", "Latency limits it"},
    {"drain", MATMUL("[256, 2]", "[2, 32]"), "--array 1x16 --bus-width 256", "The drain limits it"},
    {"packer", MATMUL("[2048, 16], density: 0.3", "[16, 64], density: 0.3") INT8,
     "--output-format rle", "Packing results limits it"},
    {"shape", MATMUL("[64, 512]", "[512, 1]"), "--dataflow lockstep", "Its shape limits it"},
    {"softmax", HEAD("16"), "--array 16x16", "Softmax limits it"},
    {"multipliers", HEAD("64"), "", "The multipliers limit it"},
};

START_TEST(the_report_the_table_and_the_page_name_one_unit) {
    FILE *file = e2e_open("w.yaml", "w");
    fprintf(file, "layers: [{name: x, %s}]", layers[_i].keys);
    fclose(file);
    json_t *report = e2e_run(0, "$T/w.yaml --model golden %s", layers[_i].flags);
    ck_assert_str_eq(text_at(report, "layers.0.limit.unit"), layers[_i].unit);
    ck_assert_double_eq_tol(json_real_value(at(report, "layers.0.limit.busy.decoder")),
                            (double)integer_at(report, "layers.0.golden.busy_cycles.decoder") /
                                (double)integer_at(report, "layers.0.golden.cycles"),
                            1e-4);
    json_decref(report);

    const char *said = e2e_shell(0,
                                 "cd $T && weft run w.yaml --model golden %s --json r.json && "
                                 "weft report r.json --html p.html && cat p.html",
                                 layers[_i].flags)
                           .out;
    char line[32];
    snprintf(line, sizeof line, "\n%-12s x\n", layers[_i].unit);
    assert_contains(said, line);
    assert_contains(said, layers[_i].sentence);
}
END_TEST

// The queries see keys of 2 tiles, 1 and none.
START_TEST(softmax_is_busy_for_the_tiles_that_each_query_sees) {
    FILE *file = e2e_open("w.yaml", "w");
    fputs("layers: [{name: x, op: attention, q: {shape: [2, 3, 4]}, k: &k {shape: [1, 70, 4]},"
          " v: *k, mask: [",
          file);
    for (int query = 0; query < 3; query++)
        for (int key = 0; key < 70; key++)
            fprintf(file, "%s%d%s", key == 0 ? "[" : "",
                    query == 0 ? key == 31 || key >= 64 : query == 1 && key < 32,
                    key == 69 ? "], " : ", ");
    fputs("]}]", file);
    fclose(file);
    const int passes = 1 + 2 * _i;
    json_t *report = e2e_run(0, "$T/w.yaml --model golden --passes %d", passes);
    ck_assert_int_eq(integer_at(report, "layers.0.least_softmax_cycles"),
                     8LL * 2 * (3 * passes + 3));
    json_decref(report);
}
END_TEST

// The scores of one strip fit on chip. Those of more would spill, and then the memory is the limit.
START_TEST(a_plan_for_a_slow_memory_spills_no_scores) {
    FILE *file = e2e_open("w.yaml", "w");
    fputs("layers: [{name: x, op: attention, q: {shape: [1, 64, 8]}, k: &k {shape: [1, 300, 8]},"
          " v: *k}]",
          file);
    fclose(file);
    json_t *report =
        e2e_run(0, "$T/w.yaml --model golden --passes 3 --bandwidth 1 --plan-bandwidth 1");
    ck_assert_int_eq(integer_at(report, "layers.0.golden.bytes.partial"), 0);
    json_decref(report);
    assert_contains(e2e_shell(2, "weft run $T/w.yaml --plan-bandwidth 17").err,
                    "plan-bandwidth: 17 is more than the 16 bytes");
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("e2e/limit");
    tcase_add_loop_test(e2e_case(suite, "limit"), the_report_the_table_and_the_page_name_one_unit,
                        0, sizeof layers / sizeof *layers);
    tcase_add_loop_test(e2e_case(suite, "softmax"),
                        softmax_is_busy_for_the_tiles_that_each_query_sees, 0, 2);
    tcase_add_test(e2e_case(suite, "plan"), a_plan_for_a_slow_memory_spills_no_scores);
    return suite;
}
