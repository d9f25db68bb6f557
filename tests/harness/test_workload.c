#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/harness/workload_trial.h"

static void assert_shape(const weft_operand *operand, weft_shape expected) {
    ck_assert_mem_eq(weft_tensor_shape(operand->tensor), expected.at, 4 * sizeof(int64_t));
}

START_TEST(conv_operands_become_channels_last) {
    weft_loaded_layer layer =
        workload_load(CONV("input: [[[[1, 2, 3]], [[4, 5, 6]]]], weight: [[[[1, 2]], [[3, 4]]]], "
                           "stride: [2, 3], dilation: 2, pad: [1, 2, 3, 4]"),
                      0, NULL);
    assert_shape(&layer.conv.input, (weft_shape){4, {1, 1, 3, 2}});
    assert_operand(layer.conv.input, 1, 4, 2, 5, 3, 6);
    assert_operand(layer.conv.weight, 1, 3, 2, 4);
    ck_assert(weft_shape_equal(&layer.outline.result.shape, &(weft_shape){4, {1, 1, 3, 3}}));
    ck_assert_mem_eq(layer.conv.pad, ((int64_t[]){1, 2, 3, 4}), sizeof layer.conv.pad);
    ck_assert(layer.conv.stride[1] == 3 && layer.conv.dilation[1] == 2 && layer.conv.groups == 1);
    ck_assert(!layer.conv.bias && !layer.conv.requant.multiplier && !layer.has_expect);
    weft_loaded_layer_free(&layer);
}
END_TEST

// One matmul, as people and programs write it.
static const char *const spellings[] = {
    MATMUL("a: {values: [[1, 2, 3], [4, 5, 6]]}, b: {values: [[1, 2], [3, 4], [5, 6]]}"),
    MATMUL("a: {values: [[1, 4], [2, 5], [3, 6]], transpose: true}, "
           "b: {values: [[1, 3, 5], [2, 4, 6]], transpose: Yes}"),
    "\xef\xbb\xbf---\r\nOptions:\r\n\r\nLayers:\r\n- Name: x\r\n  OP: MatMul\r\n"
    "  A: [[1, 2, 3], [4, 5, 6]]\r\n  B: [[1, 2], [3, 4], [5, 6]]\r\n---\r\n",
    "{\n\t\"layers\": [{\"name\":\"x\",\"op\":\"matmul\",\"bias\":null,\n"
    "\t\t\"a\":{\"values\":[[1,2,3],[4,5,6]]},\"b\":{\"values\":[[1,2],[3,4],[5,6]]}}]\n}",
    "layers:\n- <<: [{op: matmul, a: [[0]]}, {op: conv, b: [&row [1, 2], [3, 4], [5, 6]]}]\n"
    "  name: x\n  a: [[+1, 0x2, 03], [4, '5', 6]]\n  bias: *row",
};

START_TEST(a_matmul_becomes_a_conv) {
    weft_loaded_layer layer = workload_load(spellings[_i], 0, NULL);
    assert_shape(&layer.conv.input, (weft_shape){4, {1, 2, 1, 3}});
    assert_shape(&layer.conv.weight, (weft_shape){4, {2, 1, 1, 3}});
    assert_operand(layer.conv.input, 1, 2, 3, 4, 5, 6);
    assert_operand(layer.conv.weight, 1, 3, 5, 2, 4, 6);
    ck_assert_double_eq(layer.findings.operands[0].scale, 0);
    weft_loaded_layer_free(&layer);
}
END_TEST

START_TEST(an_operand_is_unsigned_only_if_it_must_be) {
    static const char *const texts[] = {
        MATMUL("a: [[0, 255]], b: [[-128], [127]]"),
        MATMUL("a: {values: [[0, 1]], zero_point: 128}, b: {values: [[0], [1]], zero_point: 127}"),
    };
    weft_loaded_layer layer = workload_load(texts[_i], 0, NULL);
    ck_assert(layer.conv.input.is_unsigned && !layer.conv.weight.is_unsigned);
    weft_loaded_layer_free(&layer);
}
END_TEST

START_TEST(reals_are_quantised_and_noted) {
    weft_loaded_layer layer = workload_load(
        MATMUL("a: [[-63.5, 0.25, -0.25, 10]], bias: [1.5], "
               "b: {values: [[0.5], [-1], [100], [-100]], scale: 0.25, zero_point: 10}"),
        0, NULL);
    assert_operand(layer.conv.input, -127, 1, -1, 20);
    assert_operand(layer.conv.weight, 12, 6, 127, -128);
    ck_assert_int_eq(layer.conv.bias[0], 12);
    ck_assert_double_eq(layer.findings.operands[0].scale, 0.5);
    ck_assert_double_eq(layer.findings.operands[1].scale, 0.25);
    ck_assert_int_eq(layer.findings.operands[1].clipped, 2);
    ck_assert_double_eq(layer.findings.bias.scale, 0.125);
    weft_loaded_layer_free(&layer);
}
END_TEST

static const struct {
    const char *requant;
    int32_t multiplier[2], shift[2];
} requants[] = {
    {"multiplier: 7, shift: [-31, 31]", {7, 7}, {-31, 31}},
    {"multiplier: {values: [[1], [2]]}, shift: {shape: [1], fill: 3}", {1, 2}, {3, 3}},
    {"scale: 0.75", {3 << 29, 3 << 29}, {0, 0}},
    {"scale: [0.1, 4]", {1717986918, 1 << 30}, {-3, 3}},
    {"scale: [0.99999999999, 0]", {1 << 30, 0}, {1, 0}}, // the fraction rounds up to 1
    {"scale: [2.4e-10, 2.3e-10]", {1106804644, 0}, {-31, 0}},
};

START_TEST(requant_gives_each_filter_its_constants) {
    char text[256];
    snprintf(text, sizeof text, MATMUL("a: [[1]], b: [[1, 1]], requant: {%s}"),
             requants[_i].requant);
    weft_loaded_layer layer = workload_load(text, 0, NULL);
    const weft_requant *requant = &layer.conv.requant;
    ck_assert_mem_eq(requant->multiplier, requants[_i].multiplier, 2 * sizeof(int32_t));
    ck_assert_mem_eq(requant->shift, requants[_i].shift, 2 * sizeof(int32_t));
    ck_assert(requant->zero_point == 0 && requant->clamp_low == -128 && requant->clamp_high == 127);
    ck_assert(layer.outline.result.is_int8);
    weft_loaded_layer_free(&layer);
}
END_TEST

#define SPARSE_TIMES_FULL(a_keys, options) \
    MATMUL("a: {shape: [64, 256], density: 0.5" a_keys "}, b: {shape: [256, 64]}, " options)

START_TEST(a_tensors_format_beats_the_option) {
    static const struct {
        const char *text;
        weft_format a, b;
    } cases[] = {
        {SPARSE_TIMES_FULL("", ""), WEFT_FORMAT_BITMASK, WEFT_FORMAT_DENSE},
        {SPARSE_TIMES_FULL(", format: dense", "options: {format: bitmask}"), WEFT_FORMAT_DENSE,
         WEFT_FORMAT_BITMASK},
        {SPARSE_TIMES_FULL(", format: auto", "options: {format: dense}"), WEFT_FORMAT_BITMASK,
         WEFT_FORMAT_DENSE},
    };
    weft_loaded_layer layer = workload_load(cases[_i].text, 0, NULL);
    ck_assert(layer.formats[0] == cases[_i].a && layer.formats[1] == cases[_i].b);
    weft_loaded_layer_free(&layer);
}
END_TEST

// The result is [[[[1, 2], [3, 4]], [[10, 20], [30, 40]]]].
#define EXPECTING(keys) CONV("input: [[[[1, 2], [3, 4]]]], weight: [[[[1]]], [[[10]]]], " keys)

static const struct {
    const char *text;
    int64_t count, index;
    const char *coordinate;
} expectations[] = {
    {EXPECTING("expect: [[[[1, 2], [3, 4]], [[10, 20], [30, 40]]]]"), 0, 0, "[]"},
    {EXPECTING("expect: [[[[1, 2], [3, 5]], [[11, 20], [30, 40]]]]"), 2, 6, "[0, 0, 1, 1]"},
    {EXPECTING("expect: [[[[1.5, 2], [3, 4]], [[10, 20.6], [30, 40]]]], tolerance: 0.5"), 1, 3,
     "[0, 1, 0, 1]"},
    {EXPECTING("expect: {values: [[[[1, 0], [0, 4]], [[10, 30], [20, 40]]]], transpose: true}"), 2,
     2, "[0, 0, 0, 1]"},
    {EXPECTING("expect: {values: [[[[0.5, 1], [1.5, 2]], [[5, 10], [15, 20]]]], scale: 0.5}"), 0, 0,
     "[]"},
};

START_TEST(expect_names_the_first_miss_in_the_users_order) {
    weft_workload *workload = workload_from(expectations[_i].text);
    weft_outline outline;
    const weft_expect_misses misses = workload_run(workload, 0, &outline);
    const weft_shape_text coordinate = weft_shape_print(&misses.coordinate);
    ck_assert_int_eq(misses.count, expectations[_i].count);
    ck_assert_int_eq(misses.index, expectations[_i].index);
    ck_assert_str_eq(coordinate.text, expectations[_i].coordinate);
    free((void *)outline.result.values);
    weft_workload_free(workload);
}
END_TEST

START_TEST(a_result_maps_to_the_users_order_and_back) {
    const weft_result result = {.shape = {4, {2, 3, 4, 5}}};
    for (int64_t user_index = 0; user_index < 120; user_index++) {
        const weft_coordinate at = weft_shape_coordinate(&result.shape, user_index);
        const int64_t index = ((at.at[0] * 4 + at.at[2]) * 5 + at.at[3]) * 3 + at.at[1];
        const weft_coordinate back = weft_result_coordinate(&result, index);
        ck_assert_int_eq(weft_result_index(&result, user_index), index);
        ck_assert(weft_shape_equal(&back, &at));
    }
    const weft_result two_channels = {.shape = {4, {1, 2, 1, 2}},
                                      .values = (int32_t[]){1, 3, 2, 4}};
    int32_t read[3];
    weft_result_read(&two_channels, 1, 3, read);
    ck_assert_mem_eq(read, ((int32_t[]){2, 3, 4}), sizeof read);
}
END_TEST

START_TEST(a_layer_takes_an_earlier_result_and_nothing_else) {
    weft_workload *workload = workload_from(
        "layers:\n"
        "- {name: first, op: conv, input: [[[[1, 2]]]], weight: [[[[1]]], [[[3]]]],\n"
        "   requant: {scale: 1, zero_point: -5}}\n"
        "- {name: broken, op: matmul, a: {file: missing.npy}, b: [[1]]}\n"
        "- {name: second, op: conv, input: {layer: first}, weight: [[[[1]], [[10]]]]}\n"
        "- {name: third, op: conv, input: {layer: second, transpose: true}, weight: [[[[2]]]],\n"
        "   expect: [[[[62], [124]]]]}\n");
    const weft_layer *last = weft_workload_layer(workload, 3);
    ck_assert(last->dependency_count == 1 && last->dependencies[0] == 2);
    ck_assert_str_eq(last->place, "w.yaml:6");

    bool selected[4] = {[3] = true};
    weft_outline outlines[4] = {0};
    weft_error error;
    assert_ok(weft_workload_check(workload, selected, WEFT_CHECK_VALUES, outlines, &error), error);
    ck_assert(selected[0] && !selected[1] && selected[2]);
    ck_assert_str_eq(outlines[3].keys[WEFT_OPERAND_WEIGHT], "weight");
    for (size_t i = 0; i < 4; i++)
        ck_assert(!selected[i] || workload_run(workload, i, outlines).count == 0);
    for (size_t i = 0; i < 4; i++)
        free((void *)outlines[i].result.values);
    weft_workload_free(workload);
}
END_TEST

static size_t run_products(const char *path) {
    weft_error error;
    weft_workload *workload = weft_workload_read(path, &error);
    ck_assert_msg(workload, "%s", error.message);
    weft_outline outlines[64];
    const size_t count = weft_workload_count(workload);
    ck_assert_uint_le(count, LENGTH(outlines));
    for (size_t i = 0; i < count; i++) {
        const char *op = weft_workload_layer(workload, i)->op;
        if (strcmp(op, "conv") != 0 && strcmp(op, "matmul") != 0)
            continue; // the attention suites run it
        ck_assert_msg(workload_run(workload, i, outlines).count == 0, "%s misses its expect",
                      weft_workload_layer(workload, i)->place);
        free((void *)outlines[i].result.values);
    }
    weft_workload_free(workload);
    return count;
}

START_TEST(the_outside_workloads_load_and_give_their_results) {
    const char *data = getenv("DATA");
    if (!data) {
        puts("Skipping the outside workloads: DATA is not set");
        return;
    }
    char pattern[4096];
    glob_t found;
    snprintf(pattern, sizeof pattern, "%s/workloads/outside/*.yaml", data);
    ck_assert_int_eq(glob(pattern, 0, NULL, &found), 0);
    size_t layers = 0;
    for (size_t i = 0; i < found.gl_pathc; i++)
        layers += run_products(found.gl_pathv[i]);
    ck_assert_uint_ge(layers, 84);
    globfree(&found);
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("workload");
    TCase *tests = scratch_case(suite, "layers");
    tcase_add_test(tests, conv_operands_become_channels_last);
    tcase_add_loop_test(tests, a_matmul_becomes_a_conv, 0, LENGTH(spellings));
    tcase_add_loop_test(tests, an_operand_is_unsigned_only_if_it_must_be, 0, 2);
    tcase_add_test(tests, reals_are_quantised_and_noted);
    tcase_add_loop_test(tests, requant_gives_each_filter_its_constants, 0, LENGTH(requants));
    tcase_add_loop_test(tests, a_tensors_format_beats_the_option, 0, 3);
    tcase_add_loop_test(tests, expect_names_the_first_miss_in_the_users_order, 0,
                        LENGTH(expectations));
    tcase_add_test(tests, a_result_maps_to_the_users_order_and_back);
    tcase_add_test(tests, a_layer_takes_an_earlier_result_and_nothing_else);

    TCase *outside = tcase_create("outside");
    tcase_add_test(outside, the_outside_workloads_load_and_give_their_results);
    suite_add_tcase(suite, outside);
    return suite;
}
