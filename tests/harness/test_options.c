#include "harness/base/words.h"
#include "tests/harness/workload_trial.h"

static const struct {
    weft_option option;
    const char *typed, *printed;
} accepted[] = {
    {WEFT_OPTION_MODE, "Gate", "gate"},
    {WEFT_OPTION_DATAFLOW, "OS", "os"},
    {WEFT_OPTION_DATAFLOW, "Cartesian", "cartesian"},
    {WEFT_OPTION_BANKS, "30", "30"},
    {WEFT_OPTION_INTERSECT_WINDOW, "128", "128"},
    {WEFT_OPTION_INTERSECT_DEPTH, "3", "3"},
    {WEFT_OPTION_BUFFER_SIZE, "16 KiB", "16384"},
    {WEFT_OPTION_BUFFER_SIZE, "64k", "65536"},
    {WEFT_OPTION_ARRAY, "3X5", "3x5"},
    {WEFT_OPTION_ARRAY, "16 x 1", "16x1"},
    {WEFT_OPTION_FORMAT, "bitmask", "bitmask"},
    {WEFT_OPTION_OUTPUT_FORMAT, "dense", "dense"},
    {WEFT_OPTION_BANDWIDTH, "16.0", "16"},
    {WEFT_OPTION_BANDWIDTH, ".5", "0.5"},
    {WEFT_OPTION_BANDWIDTH, "3 / 8", "0.375"},
    {WEFT_OPTION_BANDWIDTH, "1e-3", "0.001"},
    {WEFT_OPTION_PLAN_BANDWIDTH, "1/2", "0.5"},
    {WEFT_OPTION_LATENCY, "010", "10"},
    {WEFT_OPTION_LATENCY, "1e2", "100"},
    {WEFT_OPTION_SEED, "0xff", "255"},
    {WEFT_OPTION_SEED, "9223372036854775807", "9223372036854775807"},
    {WEFT_OPTION_INPUT_DENSITY, "0", "0"},
    {WEFT_OPTION_WEIGHT_DENSITY, "0.30000000000000004", "0.30000000000000004"},
};

START_TEST(a_value_reads_back_from_its_text) {
    const weft_option option = accepted[_i].option;
    const char *const texts[] = {accepted[_i].typed, accepted[_i].printed};
    for (size_t i = 0; i < LENGTH(texts); i++) {
        weft_options options = {0};
        weft_error error;
        assert_ok(weft_options_set(&options, weft_option_describe(option)->name, texts[i], &error),
                  error);
        const weft_option_value value = weft_options_get(&options, option);
        ck_assert_str_eq(value.text, accepted[_i].printed);
    }
}
END_TEST

static const char *const refused[][3] = {
    {"mode", "skipp", "mode: unknown value 'skipp'; did you mean 'skip'?"},
    {"split", "even", "equal"},
    {"dataflow", "scnn", "cartesian"},
    {"banks", "0", "from 1 to 1024"},
    {"banks", "1025", "from 1 to 1024"},
    {"intersect-window", "48", "a power of two from 4 to 128"},
    {"intersect-window", "2", "a power of two from 4 to 128"},
    {"intersect-depth", "0", "from 1 to 32"},
    {"buffer-size", "32", "such as 16384 or 16KiB, not '32'"},
    {"buffer-size", "24KiB", "a power of two from 4096 to 65536"},
    {"buffer-size", "4 MiB", "a power of two from 4096 to 65536"},
    {"output-format", "csr", "dense, bitmask"},
    {"passes", "2", "passes: expected 1 or 3"},
    {"bandwith", "1", "did you mean 'bandwidth'?"},
    {"array", "17x1", "from 1x1 to 16x16"},
    {"array", "0x8", "from 1x1 to 16x16"},
    {"array", "8", "expected RxC"},
    {"array", "8x8x8", "expected RxC"},
    {"bus-width", "16", "a power of two from 32 to 512"},
    {"bus-width", "1024", "a power of two from 32 to 512"},
    {"bandwidth", "64.5", "more than the 64 bytes per cycle that the bus can carry"},
    {"bandwidth", "0", "expected bytes per cycle"},
    {"bandwidth", "1/0", "expected bytes per cycle"},
    {"bandwidth", "1/", "expected bytes per cycle"},
    {"bandwidth", "nan", "expected bytes per cycle"},
    {"bandwidth", "0,5", "not '0,5'"},
    {"latency", "0", "from 1 to"},
    {"latency", "2.5", "expected an integer"},
    {"seed", "-1", "from 0 to"},
    {"seed", "9223372036854775808", "from 0 to"},
    {"seed", "", "expected an integer"},
    {"input-density", "30%", "from 0 to 1"},
    {"weight-density", "nan", "from 0 to 1"},
};

START_TEST(a_bad_value_is_refused_with_its_cause) {
    weft_options options = {0};
    weft_error error;
    ck_assert(!weft_options_set(&options, refused[_i][0], refused[_i][1], &error));
    ck_assert_int_eq(error.status, WEFT_EXIT_BAD_INPUT);
    assert_has(error.message, refused[_i][2]);
    ck_assert(!memchr(options.given, true, sizeof options.given));
}
END_TEST

START_TEST(the_defaults_are_the_documented_ones) {
    const weft_options options = weft_options_default();
    ck_assert(options.mode == WEFT_MODE_SKIP && options.format == WEFT_FORMAT_AUTO);
    ck_assert(options.array.rows == 8 && options.array.columns == 8 && options.seed == 1);
    ck_assert_int_eq(options.memory.bandwidth, 16LL * WEFT_BANDWIDTH_UNIT);
    ck_assert_int_eq(options.memory.latency, 20);
    for (weft_option option = 0; option < WEFT_OPTION_COUNT; option++) {
        const char *fallback = weft_option_describe(option)->fallback;
        const weft_option_value value = weft_options_get(&options, option);
        ck_assert_str_eq(value.text, fallback ? fallback : "");
    }
}
END_TEST

START_TEST(a_flag_beats_the_layer_which_beats_the_file) {
    weft_options flags = {0};
    weft_error error;
    assert_ok(weft_options_set(&flags, "latency", "3", &error), error);
    weft_workload *workload = workload_from(MATMUL(
        "a: [[1]], b: [[1]], options: {latency: 2, array: 2x3}") "\n"
                                                                 "options: {latency: 1, array: "
                                                                 "1x1, bandwidth: 1/4}");
    const weft_options options = weft_layer_options(weft_workload_layer(workload, 0), &flags);
    ck_assert_int_eq(options.memory.latency, 3);
    ck_assert(options.array.rows == 2 && options.array.columns == 3);
    ck_assert_int_eq(options.memory.bandwidth, WEFT_BANDWIDTH_UNIT / 4);
    ck_assert_int_eq(options.mode, WEFT_MODE_SKIP);
    weft_workload_free(workload);
}
END_TEST

START_TEST(the_nearest_word_is_the_one_meant) {
    static const char *const words[] = {"op", "a", "pad", "bias", "input", "zero_point", NULL};
    ck_assert_str_eq(weft_nearest_word("padding", words), "pad");
    ck_assert_str_eq(weft_nearest_word("bais", words), "bias");
    ck_assert_str_eq(weft_nearest_word("ZeroPoint", words), "zero_point");
    ck_assert_str_eq(weft_nearest_word("imput", words), "input");
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("options");
    TCase *tests = scratch_case(suite, "options");
    tcase_add_loop_test(tests, a_value_reads_back_from_its_text, 0, LENGTH(accepted));
    tcase_add_loop_test(tests, a_bad_value_is_refused_with_its_cause, 0, LENGTH(refused));
    tcase_add_test(tests, the_defaults_are_the_documented_ones);
    tcase_add_test(tests, a_flag_beats_the_layer_which_beats_the_file);
    tcase_add_test(tests, the_nearest_word_is_the_one_meant);
    return suite;
}
