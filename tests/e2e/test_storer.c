// From the sums to memory: partial sums, the drain's lanes, the requantiser and the output buffer.
#include "harness/base/random.h"
#include "tests/e2e/report.h"

enum { FILTERS = 509 };

static json_int_t counter_of(const char *layer, const char *options, const char *counter) {
    char text[400], path[64];
    snprintf(text, sizeof text, "layers: [{name: x, op: matmul, %s}]", layer);
    e2e_write("x.yaml", text);
    json_t *report = e2e_run(0, "$T/x.yaml %s", options);
    snprintf(path, sizeof path, "layers.0.rtl.%s", counter);
    const json_int_t value = integer_at(report, path);
    json_decref(report);
    return value;
}

// Three strips of 21 filters, in tiles of 8, 8 and 5.
START_TEST(a_step_takes_two_filters_of_int8_results) {
    ck_assert_int_eq(counter_of("a: {shape: [24, 4]}, b: {shape: [4, 21]}, requant: {scale: 0.01}",
                                "", "busy_cycles.drain"),
                     3 * (4 + 4 + 3));
    ck_assert_int_eq(
        counter_of("a: {shape: [24, 4]}, b: {shape: [4, 21]}", "", "busy_cycles.drain"), 3 * 21);
}
END_TEST

// 512 tiles of one product, whose results fill 2048 beats.
START_TEST(short_sums_run_at_the_speed_of_the_bus) {
    const char *layer = "a: {shape: [256, 1]}, b: {shape: [1, 128]}, requant: {scale: 0.01}";
    ck_assert_int_eq(counter_of(layer, "", "busy_cycles.packer"), 2048);
    ck_assert_int_le(counter_of(layer, "", "cycles"), 2048 * 5 / 4);
}
END_TEST

// No buffer holds even one tile's operands, and yet each is read once.
START_TEST(a_long_sum_spans_many_tiles) {
    const char *layer =
        "a: {shape: [16, 8192], density: 0.02}, b: {shape: [8192, 16], density: 0.02},"
        " bias: {shape: [16]}";
    ck_assert_int_le(counter_of(layer, "--format dense", "bytes.read"), 2 * 16 * 8192 + 1024);
}
END_TEST

static void write_table(FILE *file, const char *key, const int32_t *values) {
    fprintf(file, "%s: [", key);
    for (int filter = 0; filter < FILTERS; filter++) {
        fprintf(file, "%s%d", filter ? ", " : "", values[filter]);
    }
    fprintf(file, "], ");
}

// Random constants nearly always clamp. Here each bias suits its filter's shift, and half of them
// put the sums, -4 to 3, around a tie of both roundings.
START_TEST(every_shift_rounds_as_the_reference_does) {
    static const int32_t edges[] = {1 << 30, -(1 << 30), INT32_MIN, INT32_MAX};
    weft_random random = weft_random_stream((uint64_t)_i, "constants");
    int32_t biases[FILTERS], multipliers[FILTERS], shifts[FILTERS];
    for (int filter = 0; filter < FILTERS; filter++) {
        const int right = filter % 36 - 4;
        const int64_t unit = (int64_t)1 << (right > 0 ? right : 0);
        const bool ties = weft_one_in(&random, 2);
        const int64_t bias =
            weft_draw(&random, -300, 300) * unit + (ties ? 0 : weft_draw(&random, 0, unit - 1));
        biases[filter] = (int32_t)(bias < INT32_MIN   ? INT32_MIN
                                   : bias > INT32_MAX ? INT32_MAX
                                                      : bias);
        multipliers[filter] = ties ? edges[weft_draw(&random, 0, 3)]
                                   : (int32_t)weft_draw(&random, INT32_MIN, INT32_MAX);
        shifts[filter] = -right;
    }
    FILE *file = e2e_open("x.yaml", "w");
    fprintf(file,
            "layers: [{name: x, op: matmul, a: [[-4], [-3], [-2], [-1], [0], [1], [2], [3]], b: "
            "{shape: [1, %d], fill: 1}, ",
            FILTERS);
    write_table(file, "bias", biases);
    fprintf(file, "requant: {");
    write_table(file, "multiplier", multipliers);
    write_table(file, "shift", shifts);
    fprintf(file, "zero_point: %d}}]\n", (int[]){0, -128, 127}[_i]);
    ck_assert_int_eq(fclose(file), 0);
    json_t *report = e2e_run(0, "$T/x.yaml");
    ck_assert_int_eq(integer_at(report, "layers.0.rtl.busy_cycles.drain"), (FILTERS + 1) / 2);
    json_decref(report);
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("e2e/storer");
    TCase *tests = e2e_case(suite, "storer");
    tcase_add_test(tests, a_step_takes_two_filters_of_int8_results);
    tcase_add_test(tests, short_sums_run_at_the_speed_of_the_bus);
    tcase_add_test(tests, a_long_sum_spans_many_tiles);
    tcase_add_loop_test(tests, every_shift_rounds_as_the_reference_does, 0, 3);
    return suite;
}
