// `weft report`
#include <stdbool.h>

#include "tests/e2e/report.h"

#define MATMUL "op: matmul, a: {shape: [16, 256]}, b: {shape: [256, 16]}"

static int count_of(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

// Every element is closed in order, and is of a kind that loads and runs nothing.
static void assert_inert(const char *page) {
    static const char allowed[] =
        " html head meta title style body h1 h2 h3 p b i small span div nav a "
        "section table tr th td br pre code ol ul li figure figcaption details "
        "summary svg g path polyline circle rect text ";
    char open[32][16];
    int depth = 0;
    for (const char *tag = strstr(page, "<html"); tag; tag = strchr(tag + 1, '<')) {
        const bool closes = tag[1] == '/';
        char name[16];
        snprintf(name, sizeof name, " %.*s ", (int)strcspn(tag + 1 + closes, " />"),
                 tag + 1 + closes);
        if (!strstr(allowed, name) || depth == 32 ||
            (closes && (!depth || strcmp(open[--depth], name) != 0)))
            ck_abort_msg("unexpected %.80s", tag);
        if (!closes && strchr(tag, '>')[-1] != '/')
            memcpy(open[depth++], name, sizeof name);
    }
    ck_assert_int_eq(depth, 0);
    ck_assert_int_eq(count_of(page, "href="), count_of(page, "href='#"));
    static const char *const absent[] = {"://", "url(", "@import", "nan", "inf'", "inf,", "inf "};
    for (size_t i = 0; i < sizeof absent / sizeof *absent; i++)
        ck_assert_msg(!strstr(page, absent[i]), "the page holds %s", absent[i]);
}

// Valid until the next command.
static const char *page_of(const char *json) {
    const char *page = e2e_shell(0, "weft report %s --html $T/p.html && cat $T/p.html", json).out;
    assert_contains(page, "</html>\n");
    assert_inert(page);
    return page;
}

// 100 cycles on 1x2 PEs, with a bus of 4 bytes a cycle.
static void write_report(int useful, int gated, int starved, int conflict, int read) {
    FILE *file = e2e_open("r.json", "w");
    fprintf(
        file,
        "{\"layers\": [{\"name\": \"x\", \"dense_macs\": 150, \"baseline_cycles\": 250,"
        " \"options\": {\"mode\": \"skip\", \"array\": \"1x2\", \"bandwidth\": 4},"
        " \"bounds\": {\"unique_bytes\": 80},"
        " \"tensors\": {\"a\": {\"format\": \"csr\", \"stored_bytes\": 60, \"metadata_bytes\": 20},"
        "  \"output\": {\"format\": \"dense\", \"stored_bytes\": 20, \"metadata_bytes\": 0}},"
        " \"rtl\": {\"cycles\": 100, \"clock_edges\": [90, 30],"
        "  \"bytes\": {\"read\": %d, \"written\": 20, \"metadata\": 10, \"partial\": 0},"
        "  \"pe_cycles\": {\"useful\": %d, \"wasted\": 0, \"gated\": %d, \"starved\": %d,"
        "   \"blocked\": 0, \"imbalance\": 0, \"conflict\": %d, \"tail\": 0, \"control\": 0}}}]}",
        read, useful, gated, starved, conflict);
    ck_assert_int_eq(fclose(file), 0);
}

START_TEST(each_figure_shows_the_reports_numbers) {
    write_report(120, 0, 60, 20, 80);
    const char *page = page_of("$T/r.json");
    assert_contains(page, "<b>2.50x</b>over dense");
    assert_contains(page, "The roof is 2 multipliers and 4 bytes a cycle");
    assert_contains(page, "x: 1.2 MACs a cycle, 1.2 a byte moved, 1.5 a byte needed");
    assert_contains(page, "width:30.00%' title='starved: 30%'");
    assert_contains(page, "row 0, column 0: 10%");
    assert_contains(page, "row 0, column 1: 70%");
    assert_contains(page, "width:50.00%' title='a as csr: 40 B'");
    assert_contains(page, "width:25.00%' title='metadata of a: 20 B'");
    assert_contains(page, "title='values: 90 B'");
    assert_contains(page, "holds no energy estimate");
}
END_TEST

static const struct {
    int useful, gated, starved, conflict, read;
    const char *sentence;
} limits[] = {
    {180, 0, 20, 0, 80, "The multipliers limit it: they hold operands in 90% of PE cycles."},
    {45, 135, 20, 0, 80, "in 90% of PE cycles, but only 25% of those give a useful product."},
    {160, 0, 40, 0, 380, "the bus is busy 100% of the time, and carries 5.0 times the bytes"},
    {40, 0, 160, 0, 80, "Loading or storing limits it: PEs wait for more than the bus explains"},
    {120, 0, 20, 60, 80, "Reading the buffers limits it: PEs wait for a busy bank in 30% of"},
};

START_TEST(a_sentence_names_the_limit) {
    write_report(limits[_i].useful, limits[_i].gated, limits[_i].starved, limits[_i].conflict,
                 limits[_i].read);
    assert_contains(page_of("$T/r.json"), limits[_i].sentence);
}
END_TEST

START_TEST(a_real_run_has_every_figure_and_names_stay_text) {
    e2e_write("net.yaml", "options: {array: 2x4}\nlayers:\n"
                          "  - {name: \"<script>a&'%s\\\"\", " MATMUL "}\n"
                          "  - {name: empty, options: {input-density: 0}, " MATMUL "}\n"
                          "  - {name: wrong, options: {bandwidth: 1}, " MATMUL
                          ", expect: {shape: [16, 16], fill: 0}}\n");
    json_t *report = e2e_run(1, "$T/net.yaml --model golden");
    const char *page = page_of("$T/.json");
    assert_contains(page, "&#60;script&#62;a&#38;&#39;%s&#34;");
    assert_contains(page, "<b class='fail'>2 of 3</b>");
    assert_contains(page, "--layer wrong");
    assert_contains(page, "scaled to its own roof");
    assert_contains(page, "no MAC or no counters: 1.");
    assert_contains(page, text_at(report, "layers.0.energy.table"));
    ck_assert_int_eq(count_of(page, "<rect "), 3 * 8);
    ck_assert_int_eq(count_of(page, " limit it: ") + count_of(page, " limits it: "), 3);
    ck_assert_int_eq(count_of(page, "</p></section>"), count_of(page, "<section"));
    json_decref(report);
}
END_TEST

START_TEST(a_sweep_marks_the_break_even_between_the_points_around_it) {
    e2e_write("net.yaml", "layers: [{name: x, " MATMUL "}]");
    e2e_shell(0, "cd $T && weft sweep net.yaml --model golden --bandwidth 1 --json s.json "
                 "--vary format=csr,dense --vary input-density+weight-density=0.5,0.1,1");
    json_t *sweep = e2e_load("s.json");
    const double saved = (double)(integer_at(sweep, "points.1.layers.0.baseline_cycles") -
                                  integer_at(sweep, "points.1.layers.0.golden.cycles"));
    const double lost = (double)(integer_at(sweep, "points.0.layers.0.golden.cycles") -
                                 integer_at(sweep, "points.0.layers.0.baseline_cycles"));
    ck_assert(saved > 0 && lost > 0);
    char mark[64];
    snprintf(mark, sizeof mark, ">break-even %.3g<", 0.1 + 0.4 * saved / (saved + lost));
    const char *page = page_of("$T/s.json");
    assert_contains(page, mark);
    ck_assert_int_eq(count_of(page, "<polyline"), 4 * 2);
    ck_assert_int_eq(count_of(page, "<figcaption>"), 6);
    json_decref(sweep);
}
END_TEST

START_TEST(a_large_sweep_and_a_shard_say_what_they_leave_out) {
    e2e_write("net.yaml",
              "layers: [{name: x, op: matmul, a: {shape: [1, 1]}, b: {shape: [1, 1]}}]");
    e2e_shell(0,
              "cd $T && weft sweep net.yaml --model golden --array 1x1 --json s.json --shard 1/2 "
              "--vary latency=$(seq -s, 70) --vary seed=$(seq -s, 7)");
    const char *page = page_of("$T/s.json");
    assert_contains(page, "<b>1/2</b>only this shard");
    assert_contains(page, "240 of the 245 layer runs are drawn");
    assert_contains(page, "10 of 70 curves are drawn");
}
END_TEST

START_TEST(a_regression_shows_its_crosses_and_cases) {
    e2e_shell(0, "weft regress --array 2x4 --dataflow os --count 6 --out $T --json $T/r.json");
    const char *page = page_of("$T/r.json");
    assert_contains(page, "<b class='pass'>6 of 6</b>cases passed");
    assert_contains(page, "<th>array</th><td>2x4</td>");
    ck_assert_int_eq(count_of(page, "<rect "), 6 * 8);

    e2e_write("cut.json",
              "{\"campaign\": {}, \"first\": 0, \"count\": 3, \"shard\": [0, 1], \"cases\": "
              "[{\"case\": 0, \"passed\": false, \"features\": {}, \"shrunk\": "
              "{\"mismatch\": {\"rerun\": \"weft run <small>\"}}}]}");
    page = page_of("$T/cut.json");
    assert_contains(page, "<b class='fail'>2</b>did not run");
    assert_contains(page, "rerun: weft run &#60;small&#62;");
}
END_TEST

START_TEST(reports_with_less_in_them_still_open) {
    assert_contains(page_of("tests/baseline/counters.json"), "title='useful: ");
    write_report(120, 0, 60, 20, 80);
    e2e_shell(0, "sed -i 's/, \"metadata_bytes\": [0-9]*//g' $T/r.json");
    assert_contains(page_of("$T/r.json"), "title='a as csr: 60 B'");
    e2e_write("r.json", "{\"layers\": [{\"name\": \"x\", \"rtl\": null, \"energy\": null}]}");
    assert_contains(page_of("$T/r.json"), "no counters to tell");
}
END_TEST

static const struct {
    int status;
    const char *json, *flags, *message;
} refusals[] = {
    {2, "{}", "", "--html FILE"},
    {2, "{}", "r.json --html p.html", "`weft merge` joins"},
    {2, "{", "--html p.html", "r.json:1: not JSON"},
    {2, "[]", "--html p.html", "is not the --json"},
    {2, "{\"schema\": 2}", "--html p.html", "newer"},
    {2, "{\"layers\": [3]}", "--html p.html", "layer 0 needs a `name`"},
    {2, "{\"layers\": [{\"name\": \"x\", \"op\": \"conv\"}]}", "--html p.html", "`cycles` on each"},
    {2, "{\"sweep\": {}}", "--html p.html", "not from `weft sweep"},
    {2, "{}", "--html ./r.json", "would be overwritten"},
    {3, "{}", "--html absent/p.html", "absent/p.html"},
};

START_TEST(a_refusal_names_its_cause_and_writes_nothing) {
    e2e_write("r.json", refusals[_i].json);
    assert_contains(
        e2e_shell(refusals[_i].status, "cd $T && weft report r.json %s", refusals[_i].flags).err,
        refusals[_i].message);
    ck_assert_str_eq(e2e_shell(0, "ls $T").out, "r.json\n");
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("e2e/page");
    TCase *tests = e2e_case(suite, "page");
    tcase_add_test(tests, each_figure_shows_the_reports_numbers);
    tcase_add_loop_test(tests, a_sentence_names_the_limit, 0, sizeof limits / sizeof *limits);
    tcase_add_test(tests, a_real_run_has_every_figure_and_names_stay_text);
    tcase_add_test(tests, a_sweep_marks_the_break_even_between_the_points_around_it);
    tcase_add_test(tests, a_large_sweep_and_a_shard_say_what_they_leave_out);
    tcase_add_test(tests, a_regression_shows_its_crosses_and_cases);
    tcase_add_test(tests, reports_with_less_in_them_still_open);
    tcase_add_loop_test(tests, a_refusal_names_its_cause_and_writes_nothing, 0,
                        sizeof refusals / sizeof *refusals);
    return suite;
}
