// The comparison can fail: each fault, put into a copy of the RTL, is found and named.
#include <sys/resource.h>

#include "tests/e2e/report.h"

typedef struct {
    const char *file, *find, *replace;
} fault;

enum { WRONG_PRODUCT, EXTRA_CYCLE, STUCK_CLOCK_GATE, NEVER_DONE, CRASH, FALLING_VALID, BAD_SYNTAX };

static const fault faults[] = {
    [WRONG_PRODUCT] = {"array/weft_mac.sv",
                       "assign product =", "assign product = a_q == 3 && b_q == 5 ? 32'sd16 :"},
    [EXTRA_CYCLE] =
        {"control/weft_job.sv", "assign finish_o =",
         "logic due; always_ff @(posedge clk_i) finish_o <= running_i && due && !finish_o;"
         " assign due ="},
    [STUCK_CLOCK_GATE] = {"common/weft_clock_gate.sv", "clk_i & enable_latched", "clk_i"},
    [NEVER_DONE] = {"control/weft_job.sv", "assign finish_o =", "assign finish_o = 1'b0 &&"},
    [CRASH] = {"array/weft_mac.sv", "endmodule",
               "always_ff @(posedge clk_i) if (a_i == 3 && b_i == 5) $c(\"abort();\"); endmodule"},
    [FALLING_VALID] = {"common/weft_fifo.sv", "assign valid_o =",
                       "logic offered_q; always_ff @(posedge clk_i) offered_q <= valid_o;"
                       " assign valid_o = !(offered_q && $bits(T) > 256) &&"},
    [BAD_SYNTAX] = {"array/weft_mac.sv", "endmodule", "endmodel"},
};

// Only `product` multiplies 3 by 5, for its result [1, 0].
static const char workload[] = "options: {array: 1x1}\n"
                               "layers:\n"
                               "  - name: product\n"
                               "    op: matmul\n"
                               "    a: {values: [[1, 0], [3, 2]]}\n"
                               "    b: {values: [[5, 0], [1, 7]]}\n"
                               "  - name: next\n"
                               "    op: matmul\n"
                               "    a: {layer: product}\n"
                               "    b: {values: [[1], [2]]}\n";

#define FAULTY "$T/net.yaml --rtl \"$T/faulty rtl\" --no-search"

static void inject(int which) {
    const fault *change = &faults[which];
    e2e_write("net.yaml", workload);
    e2e_shell(0, "cp -R rtl \"$T/faulty rtl\"");
    const char *source = e2e_shell(0, "cat rtl/%s", change->file).out;
    const char *found = strstr(source, change->find);
    ck_assert_msg(found && !strstr(found + 1, change->find), "rtl/%s must hold '%s' exactly once",
                  change->file, change->find);

    char name[128];
    snprintf(name, sizeof name, "faulty rtl/%s", change->file);
    FILE *file = e2e_open(name, "w");
    fprintf(file, "%.*s%s%s", (int)(found - source), source, change->replace,
            found + strlen(change->find));
    ck_assert_int_eq(fclose(file), 0);
}

// Returns the report, after checking that its `rerun` shows the same mismatch.
static json_t *run_faulty(const char *kind) {
    json_t *report = e2e_run(1, FAULTY " --latency 3 --out $T/out");
    assert_json(report, "passed", "false");
    assert_json(report, "layers.0.passed", "false");
    ck_assert_str_eq(text_at(report, "layers.0.mismatch.kind"), kind);
    const e2e_output again =
        e2e_shell(1, "%s --no-search", text_at(report, "layers.0.mismatch.rerun"));
    assert_contains(again.err, text_at(report, "layers.0.mismatch.message"));
    assert_contains(again.out, "FAIL");
    assert_contains(again.out, "0 of 1 layer passed");
    return report;
}

START_TEST(the_unchanged_rtl_passes) {
    e2e_write("net.yaml", workload);
    e2e_shell(0, "cp -R rtl \"$T/faulty rtl\" && weft run " FAULTY);
}
END_TEST

START_TEST(a_wrong_product_is_found) {
    inject(WRONG_PRODUCT);
    json_t *report = run_faulty("value");
    assert_json(report, "layers.0.mismatch.coordinate", "[1, 0]");
    assert_json(report, "layers.0.mismatch.rtl", "18");
    assert_json(report, "layers.0.mismatch.golden", "17");
    assert_json(report, "layers.1.passed", "true");
    // --out holds what the RTL computed.
    ck_assert_str_eq(e2e_shell(0, "echo $(tail -c 16 $T/out/product.npy | od -An -td4)").out,
                     "5 0 18 14\n");
    e2e_shell(1, "weft run " FAULTY " --check values");
    json_decref(report);
}
END_TEST

START_TEST(an_extra_cycle_is_found) {
    inject(EXTRA_CYCLE);
    json_t *report = run_faulty("timing");
    assert_json(report, "layers.0.mismatch.counter", "'cycles'");
    ck_assert_int_eq(integer_at(report, "layers.0.mismatch.rtl"),
                     integer_at(report, "layers.0.mismatch.golden") + 1);
    e2e_shell(0, "weft run " FAULTY " --check values");
    json_decref(report);
}
END_TEST

START_TEST(a_stuck_clock_gate_is_found) {
    inject(STUCK_CLOCK_GATE);
    json_t *report = run_faulty("timing");
    assert_json(report, "layers.0.mismatch.counter", "'clock_edges'");
    assert_json(report, "layers.0.mismatch.pe", "0");
    ck_assert_int_eq(integer_at(report, "layers.0.mismatch.rtl"),
                     integer_at(report, "layers.0.rtl.cycles"));
    json_decref(report);
}
END_TEST

START_TEST(a_hang_is_a_timeout) {
    inject(NEVER_DONE);
    json_t *report = run_faulty("timeout");
    ck_assert_int_gt(integer_at(report, "layers.0.mismatch.cycle"), 0);
    assert_json(report, "layers.0.rtl", "null");
    ck_assert_str_eq(e2e_shell(0, "ls -A $T/out").out, "");
    assert_contains(e2e_shell(1, "weft run " FAULTY " --model rtl").err,
                    "layer product gave no result");
    json_decref(report);
}
END_TEST

START_TEST(a_crash_fails_its_layer_and_the_run_goes_on) {
    inject(CRASH);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    json_t *report = e2e_run(1, FAULTY " tests/workloads/edges.yaml --array 1x1 --layer product "
                                       "--layer odd-sizes");
    assert_json(report, "layers.0.mismatch.kind", "'assertion'");
    assert_contains(text_at(report, "layers.0.mismatch.message"), "crashed");
    assert_json(report, "layers.1.passed", "true");
    json_decref(report);
}
END_TEST

// Registers, the gated clock, ports, a record's field and a module all get other names. The plain
// model still counts each edge, and the traced and probed one is built with the probes that fit.
START_TEST(renamed_signals_stop_no_build) {
    inject(WRONG_PRODUCT);
    e2e_shell(0, "find \"$T/faulty rtl\" -name '*.sv*' -exec sed -Ei 's/\\b(\\w+_q|busy|busy_o|"
                 "clk_gated|state_o|finish_o|lanes|weft_packer)\\b/&_renamed/g' {} +");
    const e2e_output run =
        e2e_shell(1, "weft run $T/net.yaml --rtl \"$T/faulty rtl\" --out $T/out --json $T/r.json");
    json_t *report = e2e_load("r.json");
    assert_json(report, "layers.0.mismatch.rtl", "18");
    assert_json(report, "layers.1.passed", "true");
    assert_contains(run.err, "multiplier");
    assert_contains(run.err, "fragment");
    e2e_shell(0, "test -s $T/out/product.divergence.vcd");
    json_decref(report);
}
END_TEST

START_TEST(a_broken_stream_is_an_assertion) {
    inject(FALLING_VALID);
    json_t *report = run_faulty("assertion");
    assert_contains(text_at(report, "layers.0.mismatch.message"), "u_tile_queue");
    assert_contains(text_at(report, "layers.0.mismatch.message"), "valid fell");
    json_decref(report);
}
END_TEST

START_TEST(a_model_that_does_not_build_is_a_failed_environment) {
    inject(BAD_SYNTAX);
    e2e_write("old.json", "old");
    assert_contains(e2e_shell(3, "weft run " FAULTY " --json $T/old.json").err, "weft_mac.sv");
    ck_assert_str_eq(e2e_shell(0, "cat $T/old.json").out, "old");
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("e2e/faults");
    TCase *tests = e2e_case(suite, "faults");
    tcase_add_test(tests, the_unchanged_rtl_passes);
    tcase_add_test(tests, a_wrong_product_is_found);
    tcase_add_test(tests, an_extra_cycle_is_found);
    tcase_add_test(tests, a_stuck_clock_gate_is_found);
    tcase_add_test(tests, a_hang_is_a_timeout);
    tcase_add_test(tests, a_crash_fails_its_layer_and_the_run_goes_on);
    tcase_add_test(tests, renamed_signals_stop_no_build);
    tcase_add_test(tests, a_broken_stream_is_an_assertion);
    tcase_add_test(tests, a_model_that_does_not_build_is_a_failed_environment);
    return suite;
}
