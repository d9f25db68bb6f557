// A trace shows the same gated clocks and states that the report counts.
#include <stdlib.h>

#include "tests/e2e/report.h"
#include "tests/e2e/vcd.h"
#include "tests/support/long.h"

enum { COLUMNS = 4, PES = 2 * COLUMNS };

#define SMALL "tests/workloads/waves.yaml"

static const char workload[] = "options: {array: 2x4}\n"
                               "layers:\n"
                               "  - name: conv\n"
                               "    op: conv\n"
                               "    input: {shape: [1, 5, 5, 5], density: 0.5}\n"
                               "    weight: {shape: [7, 5, 2, 2], density: 0.4}\n"
                               "  - name: a/b\n"
                               "    op: matmul\n"
                               "    a: {shape: [5, 40], density: 0.5}\n"
                               "    b: {shape: [40, 6], density: 0.5}\n"
                               "  - name: attention\n"
                               "    op: attention\n"
                               "    q: {shape: [1, 3, 8], density: 0.5, scale: 0.02}\n"
                               "    k: {shape: [1, 9, 8], density: 0.5, scale: 0.02}\n"
                               "    v: {shape: [1, 9, 5], density: 0.5}\n";

// Valid until the next call.
static const char *in_view(int pe, const char *signal) {
    static char path[64];
    snprintf(path, sizeof path, "gating.pe_%d_%d.%s", pe / COLUMNS, pe % COLUMNS, signal);
    return path;
}

static const char *clk_gated(const vcd *trace, int pe) {
    char ending[64];
    snprintf(ending, sizeof ending, "g_row[%d].g_column[%d].u_pe.clk_gated", pe / COLUMNS,
             pe % COLUMNS);
    for (void *it = json_object_iter(trace->codes); it;
         it = json_object_iter_next(trace->codes, it))
        if (strstr(json_object_iter_key(it), ending))
            return json_object_iter_key(it);
    ck_abort_msg("the trace has no %s", ending);
}

static json_int_t reported_edges(json_t *layer, int pe) {
    return json_integer_value(json_array_get(at(layer, "rtl.clock_edges"), (size_t)pe));
}

static void assert_states_match(const vcd *trace, json_t *layer) {
    const char *state;
    json_t *reported;
    json_object_foreach(at(layer, "rtl.pe_cycles"), state, reported) {
        json_int_t cycles = 0, golden_cycles = 0;
        for (int pe = 0; pe < PES; pe++) {
            cycles += vcd_cycles_at(trace, in_view(pe, "state"), state);
            golden_cycles += vcd_cycles_at(trace, in_view(pe, "golden_state"), state);
        }
        ck_assert_int_eq(cycles, json_integer_value(reported));
        ck_assert_int_eq(golden_cycles, cycles);
    }
}

static void assert_trace_matches(const char *name, json_t *layer) {
    vcd trace = vcd_read(name);
    ck_assert_uint_eq(vcd_count_paths(&trace, "clk_gated"), PES);
    ck_assert_int_gt(sum_at(layer, "rtl.clock_edges"), 0);
    for (int pe = 0; pe < PES; pe++) {
        const json_int_t edges = reported_edges(layer, pe);
        ck_assert_int_eq(vcd_rising_edges(&trace, clk_gated(&trace, pe)), edges);
        ck_assert_int_eq(vcd_rising_edges(&trace, in_view(pe, "gated_clock")), edges);
        ck_assert_int_eq(vcd_cycles_at(&trace, in_view(pe, "enable"), "1"), edges);
        ck_assert_int_eq(vcd_cycles_at(&trace, in_view(pe, "golden_enable"), "1"), edges);
    }
    assert_states_match(&trace, layer);
    ck_assert_int_eq(vcd_cycles_at(&trace, "gating.differs", "0"), integer_at(layer, "rtl.cycles"));
    vcd_free(&trace);
}

START_TEST(each_layer_has_a_trace_that_matches_the_report) {
    static const char *const modes[] = {"dense", "gate", "skip"};
    static const char *const endings[] = {".vcd", ".VCD.gz", ".fst"};
    static const char *const layers[] = {"conv", "a%2Fb", "attention"};
    const char *ending = endings[_i % 3];
    e2e_write("net.yaml", workload);
    json_t *report = e2e_run(0, "$T/net.yaml --mode %s --wave $T/run%s %s", modes[_i / 3], ending,
                             _i % 2 ? "--wave-scope gating" : "");
    for (size_t layer = 0; layer < 3; layer++) {
        char name[64];
        snprintf(name, sizeof name, "run-%s%s", layers[layer], ending);
        assert_trace_matches(name, json_array_get(at(report, "layers"), layer));
    }
    json_decref(report);
}
END_TEST

START_TEST(a_single_layer_takes_the_name_as_given) {
    e2e_shell(0, "TMPDIR=$T weft run " SMALL " --wave $T/run.fst");
    ck_assert_str_eq(e2e_shell(0, "ls $T").out, "run.fst\n");
}
END_TEST

START_TEST(windows_cut_a_run_into_parts) {
    static const struct {
        const char *text;
        json_int_t first, last;
    } windows[] = {
        {":149", 0, 149}, {"150:150", 150, 150}, {"151:200", 151, 200}, {"201:", 201, -1}};
    e2e_write("net.yaml", workload);
    json_int_t edges = 0, expected_edges = 0, reported = 0;
    for (size_t i = 0; i < sizeof windows / sizeof *windows; i++) {
        json_t *report =
            e2e_run(0, "$T/net.yaml --layer conv --mode gate --wave $T/run.vcd --wave-window %s",
                    windows[i].text);
        const json_int_t end =
            windows[i].last < 0 ? integer_at(report, "layers.0.rtl.cycles") : windows[i].last + 1;
        vcd trace = vcd_read("run.vcd");
        ck_assert_int_eq(trace.first_time, 10 * windows[i].first);
        ck_assert_int_eq(trace.last_time / 10, end);
        ck_assert_int_eq(vcd_cycles_at(&trace, "gating.differs", "0"), end - windows[i].first);
        for (int pe = 0; pe < PES; pe++) {
            edges += vcd_rising_edges(&trace, clk_gated(&trace, pe));
            expected_edges += vcd_cycles_at(&trace, in_view(pe, "golden_enable"), "1");
        }
        reported = sum_at(report, "layers.0.rtl.clock_edges");
        vcd_free(&trace);
        json_decref(report);
    }
    ck_assert_int_eq(edges, reported);
    ck_assert_int_eq(expected_edges, reported);
}
END_TEST

START_TEST(a_window_past_the_end_warns) {
    assert_contains(
        e2e_shell(0, "weft run " SMALL " --wave $T/run.vcd --wave-window 9000:9100").err,
        "--wave-window begins after");
    vcd trace = vcd_read("run.vcd");
    ck_assert_int_eq(trace.first_time, trace.last_time);
    vcd_free(&trace);
}
END_TEST

static vcd trace_small(const char *flags) {
    e2e_shell(0, "weft run " SMALL " --wave $T/run.vcd %s", flags);
    return vcd_read("run.vcd");
}

START_TEST(a_scope_holds_its_instances_and_no_more) {
    vcd whole = trace_small("");
    vcd part = trace_small("--wave-scope u_read_port,dut.u_storer");
    const size_t wanted =
        vcd_count_paths(&whole, ".u_read_port.") + vcd_count_paths(&whole, ".u_storer.");
    ck_assert_uint_eq(json_object_size(part.codes), wanted + 2); // and the clock and `cycle`
    const char *path;
    json_t *code;
    json_object_foreach(part.codes, path, code)
        ck_assert_msg(json_equal(vcd_changes(&part, path), vcd_changes(&whole, path)), "%s", path);
    vcd_free(&part);

    part = trace_small("--wave-scope 'g_row[1].g_column[2]' --model rtl");
    ck_assert_uint_eq(vcd_count_paths(&part, "clk_gated"), 1);
    ck_assert_uint_eq(vcd_count_paths(&part, "gating.pe_"),
                      vcd_count_paths(&part, "gating.pe_1_2."));
    ck_assert(json_equal(vcd_changes(&part, "gating.pe_1_2.state"),
                         vcd_changes(&whole, "gating.pe_1_2.state")));
    ck_assert_uint_eq(vcd_count_paths(&part, "golden"), 0);
    vcd_free(&part);

    part = trace_small("--wave-scope gating");
    ck_assert_uint_lt(10 * json_object_size(part.codes), json_object_size(whole.codes));
    vcd_free(&part);
    vcd_free(&whole);
}
END_TEST

START_TEST(each_signal_of_the_layouts_exists) {
    static const struct {
        const char *files, *flags;
    } layouts[] = {
        {"waves/gating.gtkw waves/array.gtkw waves/bus.gtkw waves/*.tcl", ""},
        {"waves/gating.gtkw waves/array.gtkw waves/*.tcl", "--wave-scope gating"},
        {"waves/ws.gtkw waves/array.gtkw waves/bus.gtkw waves/*.tcl", "--dataflow ws"},
        {"waves/cartesian.gtkw waves/array.gtkw waves/bus.gtkw waves/*.tcl",
         "--dataflow cartesian"},
        {"waves/lockstep.gtkw waves/array.gtkw waves/bus.gtkw waves/*.tcl", "--dataflow lockstep"}};
    vcd trace = trace_small(layouts[_i].flags);
    // In a layout, every line but a setting, a format or a heading ends in a signal.
    char *paths =
        e2e_shell(0,
                  "for file in %s; do case $file in *.tcl) grep -o 'gating\\.[^ ]*' $file;; "
                  "*) sed '/^[[*@-]/d; s/^+{.*} //' $file;; esac; done",
                  layouts[_i].files)
            .out;
    int count = 0;
    for (char *path = strtok(paths, "\n"); path; path = strtok(NULL, "\n"), count++)
        ck_assert_uint_gt(json_array_size(vcd_changes(&trace, path)), 0);
    ck_assert_int_gt(count, 30);
    vcd_free(&trace);
}
END_TEST

#define TRACE "weft run " SMALL " --wave $T/old.fst "
#define WITH_CONVERTER(script) \
    "printf '#!/bin/sh\\n%s\\n' '" script "' >$T/vcd2fst && chmod +x $T/vcd2fst && PATH=$T:$PATH "

static const struct {
    int status;
    const char *command, *words;
} refusals[] = {
    {2, TRACE "--wave-window 100", "FIRST:LAST"},
    {2, TRACE "--wave-window 9:8", "ends before it begins"},
    {2, TRACE "--wave-window=-1:8", "--wave-window: expected an integer"},
    {2, TRACE "--wave-window 1:2:3", "--wave-window"},
    {2, TRACE "--wave-scope u_lodaer", "did you mean 'u_loader'"},
    {2, TRACE "--wave-scope dut.u_store", "did you mean 'dut.u_storer'"},
    {2, TRACE "--wave-scope gateing", "did you mean 'gating'"},
    {2, TRACE "--wave-scope ,", "names nothing"},
    {2, "weft run " SMALL " --wave-scope gating", "needs --wave"},
    {2, "weft run " SMALL " --wave-window 1:2", "needs --wave"},
    {3, "ln -s /dev/full $T/full.vcd && weft run " SMALL " --wave $T/full.vcd", "No space"},
    {3, "ln -s /dev/full $T/full.vcd.gz && weft run " SMALL " --wave $T/full.vcd.gz", "No space"},
    {3, "ln -s /dev/full $T/full.fst && weft run " SMALL " --wave $T/full.fst", "No space"},
    {3, "TMPDIR=$T/absent " TRACE, "absent"},
    {3, WITH_CONVERTER("exit 1") TRACE, "no whole file"},
    // As on a full disk, which the converter does not notice.
    {3, WITH_CONVERTER("PATH=${PATH#*:} vcd2fst \"$@\"; truncate -s -9 \"$3\"") TRACE,
     "no whole file"},
};

START_TEST(a_refusal_names_its_cause_and_keeps_the_old_trace) {
    e2e_write("old.fst", "old");
    assert_contains(e2e_shell(refusals[_i].status, "%s", refusals[_i].command).err,
                    refusals[_i].words);
    ck_assert_str_eq(e2e_shell(0, "cat $T/old.fst; find $T -name '*.part'").out, "old");
}
END_TEST

START_TEST(a_killed_run_leaves_no_folder_of_the_converter) {
    e2e_write("vcd2fst",
              "#!/bin/sh\n: >$T/started\nwhile [ -e $T/started ]; do sleep 0.05; done\n");
    e2e_shell(0, "mkdir $T/tmp; chmod +x $T/vcd2fst; weft run " SMALL " --wave $T/x.vcd\n"
                 "PATH=$T:$PATH TMPDIR=$T/tmp \"$WEFT_PROGRAM\" run " SMALL " --wave $T/x.fst &\n"
                 "until [ -e $T/started ]; do kill -0 $! || exit 1; sleep 0.05; done\n"
                 "kill -KILL $!\n"
                 "for try in $(seq 200); do [ -n \"$(ls $T/tmp)\" ] || exit 0; sleep 0.05; done\n"
                 "rm $T/started; exit 1");
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("e2e/waves");
    TCase *tests = e2e_case(suite, "waves");
    tcase_add_loop_test(tests, each_layer_has_a_trace_that_matches_the_report, 0, 9);
    tcase_add_test(tests, a_single_layer_takes_the_name_as_given);
    tcase_add_test(tests, windows_cut_a_run_into_parts);
    tcase_add_test(tests, a_window_past_the_end_warns);
    tcase_add_test(tests, a_scope_holds_its_instances_and_no_more);
    tcase_add_loop_test(tests, each_signal_of_the_layouts_exists, 0,
                        weft_runs_long_tests() ? 5 : 2);
    tcase_add_loop_test(tests, a_refusal_names_its_cause_and_keeps_the_old_trace, 0,
                        sizeof refusals / sizeof *refusals);
    tcase_add_test(tests, a_killed_run_leaves_no_folder_of_the_converter);
    return suite;
}
