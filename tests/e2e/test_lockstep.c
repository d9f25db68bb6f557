// The plain dense array, as its users see it.
#include "tests/e2e/report.h"

#define LOCKSTEP "--dataflow lockstep --array 2x4"

START_TEST(edge_cases_pass) {
    assert_passes_in_all_modes("tests/workloads/edges.yaml " LOCKSTEP, 15);
}
END_TEST

// Two pixels and three filters, in three steps: 18 products, of which 11 have no zero.
START_TEST(skip_acts_as_gate) {
    e2e_write("x.yaml", "layers: [{name: x, op: matmul, a: [[1, 0, 2], [3, 4, 5]],"
                        " b: [[1, 2, 3], [4, 5, 6], [0, 0, 7]]}]");
    json_t *gate = e2e_run(0, "$T/x.yaml " LOCKSTEP " --mode gate");
    json_t *skip = e2e_run(0, "$T/x.yaml " LOCKSTEP " --mode skip");
    assert_json(skip, "layers.0.options.mode", "'gate'");
    assert_json(skip, "layers.0.rtl.clock_edges", "[1, 1, 2, 0, 2, 2, 3, 0]");
    assert_json(skip, "layers.0.rtl.pe_cycles.gated", "7");
    assert_json(skip, "layers.0.rtl.pe_cycles.tail", "6");
    assert_json(skip, "layers.0.rtl.intersections", "0");
    assert_json(skip, "layers.0.bounds.compute", "3");
    ck_assert_int_eq(integer_at(skip, "layers.0.rtl.cycles"),
                     integer_at(gate, "layers.0.rtl.cycles"));
    json_decref(gate);
    json_decref(skip);
}
END_TEST

// Six readers have eight words each, for 64 steps; and each of two pixels has a beat of results.
START_TEST(a_word_is_read_once_for_all_its_steps) {
    e2e_write("x.yaml",
              "layers: [{name: x, op: matmul, a: {shape: [2, 64]}, b: {shape: [64, 4]}}]");
    json_t *report = e2e_run(0, "$T/x.yaml " LOCKSTEP);
    ck_assert_int_eq(integer_at(report, "layers.0.rtl.buffer_bytes.read"), 6 * 8 * 8 + 2 * 16);
    json_decref(report);
}
END_TEST

START_TEST(a_dense_convolution_keeps_it_busy) {
    json_t *report = e2e_run(0, "tests/workloads/bench.yaml --layer dense-conv --dataflow lockstep "
                                "--model golden");
    ck_assert_int_ge(100 * integer_at(report, "layers.0.dense_macs"),
                     95 * sum_at(report, "layers.0.golden.pe_cycles"));
    json_decref(report);
}
END_TEST

START_TEST(attention_is_refused) {
    const e2e_output output = e2e_shell(2, "weft run tests/workloads/suite.yaml " LOCKSTEP);
    assert_contains(output.err, "attention runs only in the os dataflow, not in lockstep");
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("e2e/lockstep");
    TCase *tests = e2e_case(suite, "lockstep");
    tcase_add_test(tests, edge_cases_pass);
    tcase_add_test(tests, skip_acts_as_gate);
    tcase_add_test(tests, a_word_is_read_once_for_all_its_steps);
    tcase_add_test(tests, a_dense_convolution_keeps_it_busy);
    tcase_add_test(tests, attention_is_refused);
    return suite;
}
