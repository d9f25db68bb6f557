// What a run gives back: result files, the report, the table and warnings.
#include <stdlib.h>

#include "tests/e2e/report.h"

static const char *const models[] = {"both", "rtl", "golden"};

static void assert_npy(const char *name, const char *type, const char *shape, int item_bytes,
                       int items, const char *values) {
    const char *header = e2e_shell(0, "tail -c +11 $T/out/%s.npy | head -n 1", name).out;
    assert_contains(header, type);
    assert_contains(header, shape);
    ck_assert_str_eq(
        e2e_shell(0, "printf %%s \"$(echo $(tail -c %d $T/out/%s.npy | od -An -v -td%d))\"",
                  items * item_bytes, name, item_bytes)
            .out,
        values);
}

START_TEST(results_are_written_in_the_users_order) {
    e2e_shell(0,
              "weft run tests/workloads/edges.yaml --model %s --out $T/out "
              "--layer depthwise --layer rounding --layer empty-rows",
              models[_i]);
    ck_assert_str_eq(e2e_shell(0, "ls -A $T/out").out,
                     "depthwise.npy\nempty-rows.npy\nrounding.npy\n");
    assert_npy("depthwise", "<i4", "(1, 2, 2, 2", 4, 8, "54 63 90 99 -18 -18 -18 -18");
    assert_npy("empty-rows", "<i4", "(3, 2", 4, 6, "0 4 0 0 0 0");
    assert_npy("rounding", "|i1", "(1, 1, 1, 6", 1, 6, "2 -1 1 -1 2 -2");
}
END_TEST

START_TEST(a_wrapped_result_warns) {
    const e2e_output output = e2e_shell(
        0, "weft run tests/workloads/edges.yaml --layer long-fiber --layer wraps --model %s",
        models[_i]);
    assert_contains(output.err,
                    "layer wraps: warning: 1 result wrapped at 32 bits, first at [0, 0]");
    ck_assert_ptr_null(strstr(output.err, "long-fiber"));
}
END_TEST

START_TEST(a_wrong_expect_fails) {
    e2e_write("net.yaml", "layers:\n"
                          "  - {name: \"-it's $x\", op: matmul, a: {values: [[2]]},\n"
                          "     b: {values: [[3, 4]]}, expect: {values: [[6, 9]]}}\n");
    json_t *report = e2e_run(1, "$T/net.yaml --model %s", models[_i]);
    json_t *mismatch = at(report, "layers.0.mismatch");
    assert_json(mismatch, "kind", "'expect'");
    assert_json(mismatch, "coordinate", "[0, 1]");
    assert_json(mismatch, strcmp(models[_i], "golden") == 0 ? "golden" : "rtl", "8");
    ck_assert_double_eq(json_number_value(at(mismatch, "expect")), 9);
    assert_contains(e2e_shell(1, "%s", text_at(mismatch, "rerun")).err, "net.yaml:2");
    json_decref(report);
}
END_TEST

// `first` gives 7 and 12 around the zero point 10. `last` takes them as -3 and 2.
static const char chain[] =
    "layers:\n"
    "  - {name: first, op: matmul, a: {values: [[1]]}, b: {values: [[-3, 2]]},\n"
    "     requant: {multiplier: 1073741824, shift: 1, zero_point: 10}}\n"
    "  - {name: apart, op: matmul, a: {values: [[1]]}, b: {values: [[1]]}}\n"
    "  - {name: middle, op: matmul, a: {layer: first}, b: {values: [[1], [5]]}}\n"
    "  - {name: last, op: matmul, a: {layer: middle}, b: {layer: first},\n"
    "     expect: {values: [[-21, 14]]}}\n";

START_TEST(a_layer_takes_earlier_results) {
    e2e_write("chain.yaml", chain);
    assert_contains(e2e_shell(0, "weft run $T/chain.yaml --jobs 4 --model %s", models[_i]).out,
                    "4 of 4 layers passed");
    json_t *report = e2e_run(0, "$T/chain.yaml --layer last --out $T/out --model %s", models[_i]);
    ck_assert_uint_eq(json_array_size(at(report, "layers")), 1);
    ck_assert_str_eq(e2e_shell(0, "ls $T/out").out, "last.npy\n");
    assert_npy("last", "<i4", "(1, 2", 4, 2, "-21 14");
    json_decref(report);
}
END_TEST

START_TEST(names_from_several_files_stay_distinct) {
    e2e_write("one.yaml", "layers:\n"
                          "  - {name: x, op: matmul, a: {values: [[1]]}, b: {values: [[1]]}}\n"
                          "  - {name: y, op: matmul, a: {values: [[1]]}, b: {values: [[1]]}}\n");
    e2e_shell(0, "mkdir $T/other && head -n 2 $T/one.yaml | tee $T/two.yaml >$T/other/one.yaml");
#define LIST "weft run $T/one.yaml $T/two.yaml $T/other/one.yaml --list %s | cut -d' ' -f1"
    ck_assert_str_eq(e2e_shell(0, LIST, "").out, "one.x\ny\ntwo.x\none.x-2\n");
    ck_assert_str_eq(e2e_shell(0, LIST, "--layer two.x").out, "two.x\n");
    ck_assert_str_eq(e2e_shell(0, LIST, "--layer x").out, "one.x\ntwo.x\none.x-2\n");
}
END_TEST

START_TEST(the_job_count_changes_nothing) {
    e2e_shell(0, "for jobs in 1 5; do weft run tests/workloads/edges.yaml --model golden "
                 "--jobs $jobs >$T/$jobs 2>&1 || exit; done; cmp $T/1 $T/5");
}
END_TEST

START_TEST(the_report_describes_the_layer) {
    json_t *report = e2e_run(0, "tests/workloads/roofline.yaml --model golden --latency=7");
    assert_json(report, "schema", "1");
    json_t *layer = at(report, "layers.1");
    assert_json(layer, "name", "'half-byte'");
    assert_json(layer, "op", "'conv'");
    assert_json(layer, "options",
                "{'mode': 'dense', 'dataflow': 'os', 'array': '2x2', 'format': 'dense',"
                " 'output-format': 'dense', 'split': null, 'banks': null,"
                " 'intersect-window': 32, 'intersect-depth': 8, 'buffer-size': 32768,"
                " 'bus-width': 128,"
                " 'bandwidth': 0.5, 'plan-bandwidth': null, 'latency': 7,"
                " 'passes': null, 'seed': 1,"
                " 'input-density': null, 'weight-density': null, 'blocking': 'planned',"
                " 'back-pressure': 0, 'disturbance': 'none'}");
    assert_json(layer, "tensors",
                "{'input': {'format': 'dense', 'stored_bytes': 72, 'metadata_bytes': 0},"
                " 'weight': {'format': 'dense', 'stored_bytes': 72, 'metadata_bytes': 0},"
                " 'bias': {'format': 'dense', 'stored_bytes': 16, 'metadata_bytes': 0},"
                " 'output': {'format': 'dense', 'stored_bytes': 64, 'metadata_bytes': 0}}");
    assert_json(layer, "rtl", "null");
    assert_json(layer, "seconds.rtl", "null");
    ck_assert(json_is_real(at(layer, "seconds.golden")));
    ck_assert_int_ge(integer_at(layer, "golden.bytes.written"), 64);
    ck_assert_int_gt(integer_at(layer, "golden.buffer_bytes.read"), 0);
    json_decref(report);
}
END_TEST

START_TEST(the_table_follows_from_the_report) {
#define LAYER "tests/workloads/suite.yaml --layer matmul"
    json_t *report = e2e_run(0, LAYER);
    json_t *layer = at(report, "layers.0");
    const json_int_t cycles = integer_at(layer, "rtl.cycles");
    const json_int_t useful = integer_at(layer, "rtl.pe_cycles.useful");
    const double all = 64.0 * (double)cycles;
    const double busy = (double)(useful + integer_at(layer, "rtl.pe_cycles.wasted"));
    char row[128];
    snprintf(row, sizeof row, "matmul skip 8x8 %lld %lld %.1f%% %.1f%% %.2fx ", cycles, cycles,
             100 * busy / all, 100 * (all - (double)sum_at(layer, "rtl.clock_edges")) / all,
             (double)integer_at(layer, "baseline_cycles") / (double)cycles);
    assert_contains(e2e_shell(0, "weft run " LAYER " | tr -s ' '").out, row);
    ck_assert_int_eq(integer_at(layer, "bounds.compute"), (useful + 63) / 64);
    assert_json(layer, "tensors.a.format", "'bitmask'");
    json_decref(report);
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("e2e/results");
    TCase *tests = e2e_case(suite, "results");
    const int model_count = sizeof models / sizeof *models;
    tcase_add_loop_test(tests, results_are_written_in_the_users_order, 0, model_count);
    tcase_add_loop_test(tests, a_wrapped_result_warns, 0, model_count);
    tcase_add_loop_test(tests, a_wrong_expect_fails, 0, model_count);
    tcase_add_loop_test(tests, a_layer_takes_earlier_results, 0, model_count);
    tcase_add_test(tests, names_from_several_files_stay_distinct);
    tcase_add_test(tests, the_job_count_changes_nothing);
    tcase_add_test(tests, the_report_describes_the_layer);
    tcase_add_test(tests, the_table_follows_from_the_report);
    return suite;
}
