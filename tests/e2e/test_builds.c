// The options that size the hardware. All but the last test need only the golden model.
#include "golden/registers.h"
#include "tests/e2e/report.h"

static const char workload[] = "layers:\n"
                               "  - name: sparse\n"
                               "    op: matmul\n"
                               "    a: {shape: [16, 200], density: 0.4}\n"
                               "    b: {shape: [200, 24], density: 0.4}\n"
                               "  - name: long\n"
                               "    op: matmul\n"
                               "    options: {format: dense}\n"
                               "    a: {shape: [96, 1024], density: 0.05}\n"
                               "    b: {shape: [1024, 96], density: 0.05}\n";

static json_int_t figure(const char *layer, const char *flags, const char *path) {
    e2e_write("w.yaml", workload);
    json_t *report = e2e_run(0, "$T/w.yaml --model golden --layer %s %s", layer, flags);
    const json_int_t value = integer_at(at(report, "layers.0"), path);
    json_decref(report);
    return value;
}

static const struct {
    const char *layer, *option, *rising[4], *falls;
} trades[] = {
    {"sparse", "intersect-depth", {"1", "2", "3", "8"}, "golden.cycles"},
    {"sparse", "intersect-window", {"4", "8", "16", "32"}, "golden.cycles"},
    {"sparse", "intersect-depth 1 --intersect-window", {"16", "32", "64", "128"}, "golden.cycles"},
    {"long", "buffer-size", {"8KiB", "16KiB", "32KiB", "64KiB"}, "golden.bytes.read"},
    {"long", "bus-width", {"32", "64", "128", "256"}, "golden.cycles"},
};

START_TEST(each_step_in_size_gains) {
    json_int_t before = INT64_MAX;
    for (int step = 0; step < 4; step++) {
        char flags[80];
        snprintf(flags, sizeof flags, "--%s %s", trades[_i].option, trades[_i].rising[step]);
        const json_int_t now = figure(trades[_i].layer, flags, trades[_i].falls);
        ck_assert_msg(now < before, "%s gives %lld, after %lld", flags, now, before);
        before = now;
    }
}
END_TEST

START_TEST(a_dense_sum_is_cut_into_windows_of_the_given_width) {
    const int window = WEFT_MIN_WINDOW << _i;
    char flags[64];
    snprintf(flags, sizeof flags, "--mode dense --intersect-window %d", window);
    ck_assert_int_eq(figure("sparse", flags, "golden.intersections"),
                     16LL * 24 * ((200 + window - 1) / window));
}
END_TEST

START_TEST(the_bandwidth_follows_the_bus_unless_it_is_given) {
    ck_assert_int_eq(figure("sparse", "--bus-width 32", "options.bandwidth"), 4);
    ck_assert_int_eq(figure("sparse", "--bus-width 512", "options.bandwidth"), 64);
    ck_assert_int_eq(figure("sparse", "--bandwidth 16 --bus-width 256", "options.bandwidth"), 16);
    e2e_write("own.yaml", "options: {bandwidth: 20}\n"
                          "layers: [{name: x, op: matmul, a: [[1]], b: [[1]]}]\n");
    json_t *report = e2e_run(0, "$T/own.yaml --model golden --bus-width 256");
    assert_json(report, "layers.0.options.bandwidth", "20");
    assert_json(report, "layers.0.golden.bytes.written", "32");
    json_decref(report);
    assert_contains(e2e_shell(2, "weft run $T/own.yaml").err,
                    "bandwidth: 20 is more than the 16 bytes per cycle that the bus can carry");
}
END_TEST

START_TEST(other_dataflows_have_no_intersection_unit_to_size) {
    static const char *const flags[][2] = {
        {"--dataflow ws", "--dataflow ws --intersect-window 4 --intersect-depth 1"},
        {"--dataflow cartesian", "--dataflow cartesian --intersect-window 4 --intersect-depth 1"}};
    ck_assert_int_eq(figure("sparse", flags[_i][0], "golden.cycles"),
                     figure("sparse", flags[_i][1], "golden.cycles"));
}
END_TEST

static const char *const refused[][2] = {
    {"run $T/w.yaml --intersect-window 128 --intersect-depth 9", "--intersect-depth: at most 8"},
    {"build --intersect-window 64 --intersect-depth 17", "intersect-depth: at most 16"},
    {"regress --bus-width 64 --bandwidth 9", "more than the 8 bytes per cycle"},
    {"run $T/head.yaml --model golden --buffer-size 4096",
     "at most 128 features in q and k and 64"},
};

START_TEST(sizes_that_do_not_go_together_are_refused) {
    e2e_write("w.yaml", workload);
    e2e_write("head.yaml", "layers: [{name: x, op: attention, q: {shape: [1, 2, 8]},\n"
                           "          k: {shape: [1, 2, 8]}, v: {shape: [1, 2, 65]}}]\n");
    assert_contains(e2e_shell(2, "weft %s", refused[_i][0]).err, refused[_i][1]);
}
END_TEST

START_TEST(the_rtl_agrees_with_all_four_off_their_defaults) {
    const e2e_output output =
        e2e_shell(0, "export WEFT_QUICK_BUILD=1; weft regress --count 30 --out $T --array 2x2 "
                     "--dataflow os --intersect-window 16 --intersect-depth 3 --buffer-size 4096 "
                     "--bus-width 64");
    assert_contains(output.out, "30 of 30 cases passed");
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("e2e/builds");
    TCase *tests = e2e_case(suite, "builds");
    tcase_add_loop_test(tests, each_step_in_size_gains, 0, sizeof trades / sizeof *trades);
    tcase_add_loop_test(tests, a_dense_sum_is_cut_into_windows_of_the_given_width, 0, 6);
    tcase_add_test(tests, the_bandwidth_follows_the_bus_unless_it_is_given);
    tcase_add_loop_test(tests, other_dataflows_have_no_intersection_unit_to_size, 0, 2);
    tcase_add_loop_test(tests, sizes_that_do_not_go_together_are_refused, 0,
                        sizeof refused / sizeof *refused);
    tcase_add_test(tests, the_rtl_agrees_with_all_four_off_their_defaults);
    return suite;
}
