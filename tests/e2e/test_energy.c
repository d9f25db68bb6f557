// The estimates of energy and area, the energy table, the Pareto front, and the count of
// intersections.
#include <stdbool.h>

#include "golden/registers.h"
#include "tests/e2e/report.h"

#define LAYER "tests/baseline/layers.yaml --model golden --layer conv-gate "

static double real_at(json_t *root, const char *path) {
    return json_real_value(at(root, path));
}

START_TEST(each_part_is_its_counters_times_the_table) {
    e2e_write("t.yaml", "name: primes\nbase: none\nload_byte: 29\ncontrol_cycle: 31\n"
                        "cycle: 2\nclock_edge: 3\nuseful_mac: 5\nwasted_mac: 7\n"
                        "gated_mac: 11\nintersection: 0.5\nbuffer_byte_read: 13\n"
                        "buffer_byte_written: 17\nbus_byte_read: 19\nbus_byte_written: 23\n");
    json_t *report = e2e_run(0, LAYER "--dataflow cartesian --array 8x8 --energy-table $T/t.yaml");
    json_t *counters = at(report, "layers.0.golden"), *energy = at(report, "layers.0.energy");
#define COUNT(path) (double)integer_at(counters, path)
    const struct {
        const char *path;
        double picojoules;
    } parts[] = {
        {"parts.clock",
         (double)(2 * sum_at(counters, "pe_cycles") + 3 * sum_at(counters, "clock_edges"))},
        {"parts.mac", 5 * COUNT("pe_cycles.useful") + 7 * COUNT("pe_cycles.wasted") +
                          11 * COUNT("pe_cycles.gated")},
        {"parts.intersection", 0.5 * COUNT("intersections")},
        {"parts.buffer", 13 * COUNT("buffer_bytes.read") + 17 * COUNT("buffer_bytes.written")},
        {"parts.logic", 29 * COUNT("bytes.read") + 31 * COUNT("cycles")},
        {"parts.bus", 19 * COUNT("bytes.read") + 23 * COUNT("bytes.written")},
    };
    ck_assert(COUNT("pe_cycles.wasted") > 0 && COUNT("pe_cycles.gated") > 0);
    double total = 0;
    for (size_t part = 0; part < sizeof parts / sizeof *parts; part++) {
        ck_assert_double_gt(parts[part].picojoules, 0);
        ck_assert_double_eq(real_at(energy, parts[part].path), parts[part].picojoules);
        total += parts[part].picojoules;
    }
    ck_assert_double_eq(real_at(energy, "total"), total);
    ck_assert_double_eq(real_at(energy, "dram"), real_at(energy, "parts.bus"));
    ck_assert_double_eq(real_at(energy, "on_chip"), total - real_at(energy, "dram"));
    ck_assert_double_eq(real_at(energy, "units.load"), 29 * COUNT("bytes.read"));
    ck_assert_double_eq(real_at(energy, "units.pe"),
                        parts[0].picojoules + parts[1].picojoules + parts[2].picojoules);
    ck_assert_str_eq(text_at(energy, "table"), "primes");
    json_decref(report);
}
END_TEST

START_TEST(a_table_replaces_only_what_it_gives) {
    e2e_write("mine.json", "\xEF\xBB\xBF{\"cycle\": 1,\r\n\"ws\": {\"cycle\": 4}}");
    json_t *built_in = e2e_run(0, LAYER), *os = e2e_run(0, LAYER "--energy-table $T/mine.json");
    json_t *ws = e2e_run(0, LAYER "--energy-table $T/mine.json --dataflow ws");
    assert_json(built_in, "layers.0.energy.table", "'45nm'");
    assert_json(os, "layers.0.energy.table", "'mine.json'");
    assert_json(os, "layers.0.energy.entries.cycle", "1.0");
    assert_json(ws, "layers.0.energy.entries.cycle", "4.0");
    ck_assert_double_gt(real_at(os, "layers.0.energy.parts.bus"), 0);
    ck_assert_double_eq(real_at(os, "layers.0.energy.parts.bus"),
                        real_at(built_in, "layers.0.energy.parts.bus"));
    assert_contains(e2e_shell(0, "weft run " LAYER "--energy-table $T/mine.json").out,
                    "%\nenergy table: mine.json\n");
    json_decref(built_in);
    json_decref(os);
    json_decref(ws);
}
END_TEST

static double energy_of(const char *flags, const char *key) {
    json_t *report = e2e_run(0, LAYER "%s", flags);
    const double picojoules = real_at(at(report, "layers.0.energy"), key);
    json_decref(report);
    return picojoules;
}

START_TEST(one_factor_scales_the_chip_and_leaves_dram) {
    e2e_write("t.yaml", "base: sg13g2\nscale: 0.5");
    const double measured = energy_of("--energy-table sg13g2", "on_chip");
    ck_assert_double_eq_tol(energy_of("", "on_chip") / measured, 0.1947, 0.0001);
    ck_assert_double_eq_tol(energy_of("--energy-table $T/t.yaml", "on_chip") / measured, 0.5, 1e-9);
    ck_assert_double_eq(energy_of("--energy-table $T/t.yaml", "dram"), energy_of("", "dram"));
}
END_TEST

static const struct {
    const char *table;
    bool mixes, unawares;
} mixtures[] = {
    {"useful_mac: 1", true, true},
    {"useful_mac: 1\nbase: 45nm", true, false},
    {"useful_mac: 1\nbase: none", false, false},
    {"bus_byte_read: 1", true, false},
    {"ws: {useful_mac: 1}", true, true},
};

START_TEST(a_mixture_of_tables_is_told) {
    e2e_write("t.yaml", mixtures[_i].table);
    const bool is_noted =
        strstr(e2e_shell(0, "weft sweep " LAYER "--vary mode=gate --energy-table $T/t.yaml").err,
               "are of 45 nm");
    ck_assert_int_eq(is_noted, mixtures[_i].unawares);
    const bool has_share = strstr(e2e_shell(0, "weft run " LAYER "--energy-table $T/t.yaml").out,
                                  "from the built-in table 45nm");
    ck_assert_int_eq(has_share, mixtures[_i].mixes);
    ck_assert_int_eq(energy_of("--energy-table $T/t.yaml", "from_base") > 0, mixtures[_i].mixes);
}
END_TEST

// Gives every entry for `os`, and none for the others.
static void write_whole_table_of_os(const char *other_keys) {
    json_t *report = e2e_run(0, LAYER);
    char *entries = json_dumps(at(report, "layers.0.energy.entries"), 0), text[4096];
    snprintf(text, sizeof text, "%sos: %s", other_keys, entries);
    e2e_write("t.yaml", text);
    free(entries);
    json_decref(report);
}

START_TEST(a_mixture_across_dataflows_is_told) {
    write_whole_table_of_os("");
    assert_contains(
        e2e_shell(0, "weft sweep " LAYER "--vary dataflow=os,lockstep --energy-table $T/t.yaml")
            .err,
        "are of 45 nm");
    ck_assert_double_eq(energy_of("--energy-table $T/t.yaml", "from_base"), 0);
    ck_assert_double_eq_tol(energy_of("--energy-table $T/t.yaml --dataflow lockstep", "from_base"),
                            energy_of("--dataflow lockstep", "on_chip"), 1e-3);
}
END_TEST

START_TEST(a_chip_without_entries_is_not_free) {
    write_whole_table_of_os("base: none\nbus_byte_read: 1\n");
    json_t *report = e2e_run(0, LAYER "--dataflow ws --energy-table $T/t.yaml");
    assert_json(report, "layers.0.energy", "null");
    json_decref(report);
    e2e_write("t.yaml", "base: none\nbus_byte_read: 1");
    ck_assert_double_gt(energy_of("--energy-table $T/t.yaml", "dram"), 0);
}
END_TEST

START_TEST(a_units_cycle_costs_by_its_area) {
    e2e_write("t.yaml", "base: none\nengine_cycle: 1");
    json_t *report = e2e_run(0, LAYER "--array 2x2 --energy-table $T/t.yaml");
    const double share = real_at(report, "layers.0.energy.total") /
                         (double)integer_at(report, "layers.0.golden.cycles");
    ck_assert(share > 0.05 && share < 0.5);
    json_decref(report);
}
END_TEST

#define WORD(name) name,
static const char *const dataflows[] = {WEFT_DATAFLOW_NAMES(WORD)};

// `make area` holds it to the netlists.
START_TEST(area_grows_with_the_array_and_the_buffers) {
    static const char *const sizes[] = {"1x1 --buffer-size 4096", "4x4 --buffer-size 4096",
                                        "4x4 --buffer-size 65536", "16x16 --buffer-size 65536"};
    double before = 0;
    for (size_t size = 0; size < sizeof sizes / sizeof *sizes; size++) {
        json_t *report = e2e_run(0, LAYER "--dataflow %s --array %s", dataflows[_i], sizes[size]);
        json_t *area = at(report, "layers.0.area");
        if (!json_is_null(area)) { // a new dataflow has none until it is fitted
            ck_assert_double_gt(real_at(area, "total"), before);
            before = real_at(area, "total");
            ck_assert_double_eq_tol(real_at(area, "logic") + real_at(area, "rams"), before, 1e-6);
        }
        ck_assert(_i > 0 || before > 0);
        json_decref(report);
    }
}
END_TEST

// `dense` takes the cycles of `gate` and more energy, and a larger array trades area for cycles.
// Each density has a front of its own.
START_TEST(the_front_holds_the_points_that_none_beats) {
    e2e_write("w.yaml",
              "layers: [{name: x, op: matmul, a: {shape: [32, 64]}, b: {shape: [64, 32]}}]");
    e2e_shell(0, "weft sweep $T/w.yaml --model golden --format dense --vary array=2x2,4x4 --vary "
                 "mode=dense,gate "
                 "--vary input-density=0.3,0.6 --json $T/s.json && "
                 "weft report $T/s.json --html $T/s.html");
    const char *rows =
        e2e_shell(0, "grep -o \"swatch c[0-9]'></i>[0-9]*</td><td class='name'>[^<]*\" "
                     "$T/s.html | sed 's/.*>//'")
            .out;
    ck_assert_str_eq(rows, "array=4x4 mode=gate input-density=0.3\n"
                           "array=2x2 mode=gate input-density=0.3\n"
                           "array=4x4 mode=gate input-density=0.6\n"
                           "array=2x2 mode=gate input-density=0.6\n");
}
END_TEST

START_TEST(points_without_rivals_have_no_front) {
    e2e_shell(0, "weft sweep " LAYER "--vary input-density=0.3,0.6 --json $T/s.json && "
                 "weft report $T/s.json --html $T/s.html");
    e2e_shell(1, "grep -q Pareto $T/s.html");
}
END_TEST

static const char *const refused[][2] = {
    {"cycle: 1\nuseful_macs: 2", "t.yaml:2"},
    {"useful_macs: 2", "did you mean 'useful_mac'"},
    {"cycle: -1", "cycle"},
    {"cycle: 1,5", "1,5"},
    {"cycle: 3 nJ", "3 nJ"},
    {"cycle: .nan", "cycle"},
    {"os: {ws: 1}", "'ws'"},
    {"os: 1", "os"},
    {"base: 28nm", "sg13g2"},
    {"scale: -1", "scale"},
    {"name: \"a\\nb\"", "control character"},
    {"[1]", "t.yaml"},
    {"", "t.yaml"},
};

START_TEST(a_bad_table_is_refused) {
    e2e_write("t.yaml", refused[_i][0]);
    assert_contains(e2e_shell(2, "weft run " LAYER "--energy-table $T/t.yaml").err, refused[_i][1]);
}
END_TEST

START_TEST(the_report_does_not_replace_the_table) {
    e2e_write("t.json", "{\"cycle\": 1}");
    assert_contains(e2e_shell(2, "weft run " LAYER "--energy-table $T/t.json --json $T/t.json").err,
                    "would be overwritten");
}
END_TEST

// 15 sums of 64 products, which is two windows each. In `os`, two rows share each of the 3 pixels.
static const struct {
    const char *dataflow;
    int intersections;
} counts[] = {{"os", 15 * 2 * 2}, {"ws", 15 * 64}, {"cartesian", 15 * 64}};

START_TEST(intersections_follow_from_the_shape) {
    e2e_write("w.yaml",
              "layers: [{name: x, op: matmul, a: {shape: [3, 64]}, b: {shape: [64, 5]}}]");
    json_t *report = e2e_run(0, "$T/w.yaml --model golden --dataflow %s", counts[_i].dataflow);
    ck_assert_int_eq(integer_at(report, "layers.0.golden.intersections"), counts[_i].intersections);
    json_decref(report);
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("e2e/energy");
    TCase *tests = e2e_case(suite, "energy");
    tcase_add_test(tests, each_part_is_its_counters_times_the_table);
    tcase_add_test(tests, a_table_replaces_only_what_it_gives);
    tcase_add_test(tests, one_factor_scales_the_chip_and_leaves_dram);
    tcase_add_loop_test(tests, a_mixture_of_tables_is_told, 0, sizeof mixtures / sizeof *mixtures);
    tcase_add_test(tests, a_mixture_across_dataflows_is_told);
    tcase_add_test(tests, a_chip_without_entries_is_not_free);
    tcase_add_test(tests, a_units_cycle_costs_by_its_area);
    tcase_add_loop_test(tests, area_grows_with_the_array_and_the_buffers, 0, WEFT_DATAFLOW_COUNT);
    tcase_add_test(tests, the_front_holds_the_points_that_none_beats);
    tcase_add_test(tests, points_without_rivals_have_no_front);
    tcase_add_loop_test(tests, a_bad_table_is_refused, 0, sizeof refused / sizeof *refused);
    tcase_add_test(tests, the_report_does_not_replace_the_table);
    tcase_add_loop_test(tests, intersections_follow_from_the_shape, 0,
                        sizeof counts / sizeof *counts);
    return suite;
}
