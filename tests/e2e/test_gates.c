// Each clock gate is checked in every cycle, with no flag given.
#include "golden/registers.h"
#include "tests/e2e/faulty_rtl.h"
#include "tests/e2e/report.h"

#define AS_ELEMENT(name) name,
static const char *const dataflows[] = {WEFT_DATAFLOW_NAMES(AS_ELEMENT)};

// The environment chooses the fault, so that a dataflow needs one model. A gate is tied open if its
// path holds $OPEN, and only between jobs if it holds $OPEN_IDLE.
static const char openable_gate[] =
    "  string path; bit is_open, is_open_idle;\n"
    "  initial begin\n"
    "    path = $sformatf(\"%m\");\n"
    "    is_open = $c1(\"!!strstr(\", path, \".c_str(), getenv(\\\"OPEN\\\"))\");\n"
    "    is_open_idle = $c1(\"!!strstr(\", path, \".c_str(), getenv(\\\"OPEN_IDLE\\\"))\");\n"
    "  end\n"
    "  always_latch if (!clk_i) enable_latched = is_open || is_open_idle && !weft_sim_top.busy_o "
    "||";

// With $LATE, each edge of a PE's gate comes a cycle late. The PE gets a clock that is on time, so
// that nothing else shows it.
static const char late_gate[] =
    "module late_gate (input logic clk_i, enable_i, test_enable_i, output logic clk_o);\n"
    "  bit is_late = $c1(\"!!getenv(\\\"LATE\\\")\");\n"
    "  logic enable_q, latched, clk_gated;\n"
    "  always_ff @(posedge clk_i) enable_q <= enable_i;\n"
    "  weft_clock_gate u_gate (.enable_i(is_late ? enable_q : enable_i), .clk_o(clk_gated), .*);\n"
    "  always_latch if (!clk_i) latched = enable_i;\n"
    "  assign clk_o = clk_i & latched;\n"
    "endmodule\n";

static void copy_rtl(void) {
    e2e_shell(0, "cp -R rtl $T/rtl && sed -i s/weft_clock_gate/late_gate/ $T/rtl/engine/*/*_pe.sv");
    e2e_write("rtl/late_gate.sv", late_gate);
    edit_once("rtl/common/weft_clock_gate.sv",
              "  always_latch if (!clk_i) enable_latched =", openable_gate);
    e2e_write("net.yaml", "layers: [{name: x, op: matmul, options: {array: 1x2},"
                          " a: [[1, 0, 2], [3, 4, 0]], b: [[5, 6], [0, 7], [8, 0]]}]");
}

static const char *run(int status, const char *fault, int dataflow) {
    return e2e_shell(status,
                     "export OPEN=/ OPEN_IDLE=/ WEFT_QUICK_BUILD=1 %s; weft run $T/net.yaml "
                     "--rtl $T/rtl --no-search --dataflow %s --json $T/r.json",
                     fault, dataflows[dataflow])
        .err;
}

static void expect_failure(const char *fault, int dataflow, const char *words) {
    const char *said = run(1, fault, dataflow);
    assert_contains(said, words);
}

START_TEST(each_gate_that_is_tied_open_is_named) {
    copy_rtl();
    run(0, "", _i);
    json_t *report = e2e_load("r.json"), *edges;
    ck_assert(json_equal(at(report, "layers.0.rtl.gates"), at(report, "layers.0.golden.gates")));
    ck_assert_int_eq(integer_at(report, "layers.0.rtl.gates.descriptor"), 0);
    ck_assert_int_eq(integer_at(report, "layers.0.rtl.gates.core"),
                     integer_at(report, "layers.0.rtl.cycles"));
    const char *gate;
    char fault[64], words[96];
    json_object_foreach(at(report, "layers.0.rtl.gates"), gate, edges) {
        snprintf(fault, sizeof fault, "OPEN=u_%s_gate", gate);
        snprintf(words, sizeof words, "the clock gate `%s`", gate);
        expect_failure(fault, _i, words);
    }
    json_decref(report);
    expect_failure("OPEN='g_column[0]'", _i, "the PE in row 0, column 0");
    expect_failure("OPEN='g_column[1]'", _i, "the PE in row 0, column 1");
    expect_failure("OPEN_IDLE='g_column[1]'", _i, "between jobs, the PE in row 0, column 1 has");
    expect_failure("OPEN_IDLE=descriptor", _i, "between jobs, the clock gate `descriptor` has");
}
END_TEST

START_TEST(late_edges_fail_though_the_counts_agree) {
    copy_rtl();
    expect_failure("LATE=1", _i, "on both sides, but not in the same cycles");
    json_t *report = e2e_load("r.json");
    ck_assert(json_equal(at(report, "layers.0.rtl"), at(report, "layers.0.golden")));
    json_decref(report);
}
END_TEST

START_TEST(a_new_gate_is_found_and_counted) {
    copy_rtl();
    edit_once("rtl/weft_top.sv", "endmodule",
              "for (genvar i = 0; i < 1; i++) begin : g_queue if (1) begin : g_used\n"
              "  for (genvar j = 0; j < 1; j++) begin : g_slot\n" // two indices, and no PE's
              "    weft_clock_gate u_mine_gate (.enable_i(m_axi_arvalid), .clk_o(), .*);\n"
              "end end end endmodule");
    expect_failure("", 0, "the clock gate `mine` is in the RTL, and the golden model has no rule");
    json_t *report = e2e_load("r.json");
    ck_assert_int_eq(integer_at(report, "layers.0.rtl.gates.mine"), 2); // a burst for each operand
    json_decref(report);
}
END_TEST

// The product is 1 too large, and requantising rounds that away.
START_TEST(comparing_events_finds_what_no_result_shows) {
    copy_faulty_rtl(FAULT_PRODUCT, false);
    e2e_write("net.yaml", "layers: [{name: x, op: matmul, options: {array: 2x4}, a: [[-8]],"
                          " b: [[-8]], requant: {scale: 0.015625}}]");
    e2e_shell(0, "weft run $T/net.yaml --rtl $T/rtl");
    json_t *report = e2e_run(1, "$T/net.yaml --rtl $T/rtl --out $T/out --check events");
    assert_json(report, "layers.0.mismatch.unit", "'multiplier'");
    json_decref(report);
}
END_TEST

START_TEST(attention_runs_its_clock_throughout) {
    e2e_write("net.yaml", "layers: [{name: x, op: attention, q: {shape: [1, 2, 4]},"
                          " k: {shape: [1, 3, 4]}, v: {shape: [1, 3, 4]}}]");
    json_t *report = e2e_run(0, "$T/net.yaml --array 2x4 --check events");
    ck_assert_int_eq(integer_at(report, "layers.0.rtl.gates.attention"),
                     integer_at(report, "layers.0.rtl.cycles"));
    json_decref(report);
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("e2e/gates");
    TCase *tests = e2e_case(suite, "gates");
    tcase_add_loop_test(tests, each_gate_that_is_tied_open_is_named, 0, WEFT_DATAFLOW_COUNT);
    tcase_add_loop_test(tests, late_edges_fail_though_the_counts_agree, 0, WEFT_DATAFLOW_COUNT);
    tcase_add_test(tests, a_new_gate_is_found_and_counted);
    tcase_add_test(tests, comparing_events_finds_what_no_result_shows);
    tcase_add_test(tests, attention_runs_its_clock_throughout);
    return suite;
}
