// The roofline's figures, and the cycles and clock edges that the hardware is meant to reach.
#include <stdlib.h>

#include "tests/e2e/report.h"

START_TEST(roofline_bounds_hold) {
    json_t *report = e2e_run(0, "tests/workloads/roofline.yaml");
    assert_json(report, "layers.0.dense_macs", "1152");
    assert_json(report, "layers.0.bounds",
                "{'unique_bytes': 224, 'no_reuse_bytes': 2384, 'intensity': 5.14,"
                " 'compute': 288, 'transfer': 224, 'overlap': 288, 'serial': 512}");
    assert_json(report, "layers.1.bounds",
                "{'unique_bytes': 224, 'no_reuse_bytes': 2384, 'intensity': 5.14,"
                " 'compute': 288, 'transfer': 448, 'overlap': 448, 'serial': 736}");
    for (size_t index = 0; index < 2; index++) {
        json_t *layer = json_array_get(at(report, "layers"), index);
        ck_assert_int_ge(integer_at(layer, "rtl.cycles"), integer_at(layer, "bounds.overlap"));
        ck_assert_int_le(2 * integer_at(layer, "rtl.cycles"),
                         3 * integer_at(layer, "bounds.serial"));
    }
    json_decref(report);
}
END_TEST

static json_t *run_sparse_conv(const char *flags) {
    return e2e_run(0, "tests/workloads/bench.yaml --layer sparse-conv %s", flags);
}

static double cycles_of(json_t *report) {
    return (double)integer_at(report, "layers.0.rtl.cycles");
}

static void assert_busy(json_t *report) {
    const json_int_t multiplies = integer_at(report, "layers.0.rtl.pe_cycles.useful") +
                                  integer_at(report, "layers.0.rtl.pe_cycles.wasted");
    ck_assert_double_ge((double)multiplies / (64 * cycles_of(report)), 0.9);
}

START_TEST(gating_keeps_the_schedule_and_stops_the_clocks) {
    json_t *dense = run_sparse_conv("--mode dense");
    json_t *gate = run_sparse_conv("--mode gate");
    assert_busy(dense);
    ck_assert_double_eq(cycles_of(gate), cycles_of(dense));
    ck_assert_double_le((double)sum_at(gate, "layers.0.rtl.clock_edges"),
                        1.1 * (double)integer_at(gate, "layers.0.rtl.pe_cycles.useful"));
    json_decref(dense);
    json_decref(gate);
}
END_TEST

START_TEST(skipping_saves_cycles) {
    json_t *dense = run_sparse_conv("--mode dense --format dense");
    json_t *skip = run_sparse_conv("--mode skip");
    assert_busy(dense);
    ck_assert_double_ge(cycles_of(dense) / cycles_of(skip), 6.5);
    ck_assert_int_eq(integer_at(skip, "layers.0.baseline_cycles"),
                     integer_at(dense, "layers.0.rtl.cycles"));
    json_decref(dense);
    json_decref(skip);
}
END_TEST

// Eight pixels of a strip lie on two lines, whose pitch would put them into the same banks.
START_TEST(a_narrow_depthwise_layer_has_no_bank_conflict) {
    e2e_write("x.yaml", "layers: [{name: x, op: conv, groups: 128, pad: 1, requant: {scale: 0.01},"
                        " input: {shape: [1, 128, 6, 6], density: 0.4, format: bitmask},"
                        " weight: {shape: [128, 1, 3, 3]}}]");
    json_t *report = e2e_run(0, "$T/x.yaml");
    assert_json(report, "layers.0.rtl.pe_cycles.conflict", "0");
    json_decref(report);
}
END_TEST

// One pixel on eight rows: each takes an eighth of the lanes, so none is idle.
START_TEST(idle_rows_share_a_pixel) {
    e2e_write("x.yaml",
              "layers: [{name: x, op: matmul, a: {shape: [1, 256]}, b: {shape: [256, 8]}}]");
    json_t *report = e2e_run(0, "$T/x.yaml");
    assert_json(report, "layers.0.rtl.pe_cycles.tail", "0");
    assert_json(report, "layers.0.rtl.clock_edges.0", "32");
    assert_json(report, "layers.0.rtl.clock_edges.63", "32");
    json_decref(report);
}
END_TEST

static json_int_t total(json_t *report, const char *path) {
    json_int_t sum = 0;
    for (size_t index = 0; index < json_array_size(at(report, "layers")); index++)
        sum += integer_at(json_array_get(at(report, "layers"), index), path);
    return sum;
}

START_TEST(alexnet_gains_from_its_sparsity) {
    json_t *report = e2e_run(0, "tests/workloads/alexnet.yaml --model golden");
    ck_assert_double_ge((double)total(report, "dense_macs") / 64,
                        3.2 * (double)total(report, "golden.cycles"));
    json_decref(report);
}
END_TEST

static const struct {
    const char *name;
    double least_busy;
} networks[] = {{"resnet8", 0.85}, {"kws", 0.5}, {"vww", 0.5}, {"person_detect", 0.5}};

START_TEST(a_trained_network_fills_the_array_and_never_loses_by_skipping) {
#define NETWORK "\"$DATA\"/workloads/outside/%s.yaml --model golden --mode %s"
    json_t *dense = e2e_run(0, NETWORK, networks[_i].name, "dense");
    json_t *skip = e2e_run(0, NETWORK, networks[_i].name, "skip");
    ck_assert_double_ge((double)total(dense, "dense_macs") / 64,
                        networks[_i].least_busy * (double)total(dense, "golden.cycles"));
    ck_assert_int_lt(total(skip, "golden.cycles"), total(skip, "baseline_cycles"));
    for (size_t index = 0; index < json_array_size(at(skip, "layers")); index++) {
        json_t *layer = json_array_get(at(skip, "layers"), index);
        const json_int_t cycles = integer_at(layer, "golden.cycles");
        ck_assert_int_le(cycles,
                         integer_at(json_array_get(at(dense, "layers"), index), "golden.cycles"));
        ck_assert_int_le(100 * cycles, 105 * integer_at(layer, "baseline_cycles"));
    }
    json_decref(dense);
    json_decref(skip);
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("e2e/cycles");
    TCase *tests = e2e_case(suite, "cycles");
    tcase_add_test(tests, roofline_bounds_hold);
    tcase_add_test(tests, gating_keeps_the_schedule_and_stops_the_clocks);
    tcase_add_test(tests, skipping_saves_cycles);
    tcase_add_test(tests, a_narrow_depthwise_layer_has_no_bank_conflict);
    tcase_add_test(tests, idle_rows_share_a_pixel);
    tcase_add_test(tests, alexnet_gains_from_its_sparsity);
    const char *data = getenv("DATA");
    if (data && *data)
        tcase_add_loop_test(tests, a_trained_network_fills_the_array_and_never_loses_by_skipping, 0,
                            sizeof networks / sizeof *networks);
    return suite;
}
