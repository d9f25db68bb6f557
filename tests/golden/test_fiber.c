// Operations on projected and clipped rows of random matrices, against dense arrays.
#include <check.h>

#include "golden/fibertree/populate.h"
#include "golden/fibertree/project.h"
#include "golden/fibertree/windows.h"
#include "tests/golden/allocator.h"
#include "tests/golden/sample.h"

enum { SEEDS = 4, ROUNDS = 100, LONGEST = 300, END = 2 * LONGEST };

// A view, and the values that it should hold at the coordinates from -END to END.
typedef struct {
    weft_tensor *tensor;
    weft_fiber fiber;
    int32_t expected[2 * END];
} view;

static int32_t value_at(const view *row, int64_t coordinate) {
    return row->expected[END + coordinate];
}

static view random_view(int64_t lowest) {
    int64_t shape[] = {3, random_between(1, LONGEST)};
    sample dense = random_sample(2, shape);
    view row = {.tensor = tensor_of(&dense, random_formats())};
    int64_t number = random_between(0, 2), offset = random_between(-70, 70);
    int64_t low = random_between(lowest, 50), high = random_between(0, END);
    row.fiber = weft_get_payload(weft_root(row.tensor), number).fiber;
    row.fiber = weft_interval(weft_project(row.fiber, offset), low, high);
    for (int64_t c = 0; c < shape[1]; c++) {
        if (c + offset >= low && c + offset < high)
            row.expected[END + c + offset] = dense.values[number * shape[1] + c];
    }
    free_sample(&dense);
    return row;
}

static void for_any_views(int seed, int64_t lowest, void check(view *, view *)) {
    seed_samples(seed);
    for (int round = 0; round < ROUNDS; round++) {
        view a = random_view(lowest), b = random_view(lowest);
        check(&a, &b);
        weft_tensor_free(a.tensor);
        weft_tensor_free(b.tensor);
    }
}

// Check writes to a pipe for every assertion that holds, which is too slow for these loops.
#define REQUIRE(condition) ((condition) ? (void)0 : (void)ck_abort_msg("%s", #condition))

static void check_merge(const view *a, const view *b, int operands_needed,
                        bool next(weft_fiber *, weft_fiber *, weft_pair *)) {
    weft_fiber rest_of_a = a->fiber, rest_of_b = b->fiber;
    weft_pair pair = {0};
    for (int64_t c = -END; c < END; c++) {
        if ((value_at(a, c) != 0) + (value_at(b, c) != 0) < operands_needed)
            continue;
        REQUIRE(next(&rest_of_a, &rest_of_b, &pair) && pair.coordinate == c);
        REQUIRE(pair.a.value == value_at(a, c) && pair.b.value == value_at(b, c));
    }
    ck_assert(!next(&rest_of_a, &rest_of_b, &pair));
}

static void check_merges(view *a, view *b) {
    for (int64_t c = -END; c < END; c++)
        REQUIRE(weft_get_payload(a->fiber, c).value == value_at(a, c));
    check_merge(a, b, 2, weft_intersect_next);
    check_merge(a, b, 1, weft_union_next);
}

// Takes the next element of `part`, which must be the next of `whole` too.
static bool next_of_both(weft_fiber *part, weft_fiber *whole, int64_t *coordinate) {
    weft_element element, expected = {0};
    if (!weft_next(part, &element))
        return false;
    REQUIRE(weft_next(whole, &expected) && element.coordinate == expected.coordinate);
    REQUIRE(element.payload.value == expected.payload.value);
    *coordinate = element.coordinate;
    return true;
}

static void check_split_equal(weft_fiber fiber, int64_t count) {
    weft_fiber whole = fiber;
    weft_element part;
    for (bool is_first = true; weft_split_equal_next(&fiber, count, &part); is_first = false) {
        int64_t taken = 0, c, low = whole.low;
        while (next_of_both(&part.payload.fiber, &whole, &c))
            REQUIRE(taken++ > 0 || part.coordinate == (is_first ? low : c));
        REQUIRE(taken == count || (taken > 0 && taken < count && !weft_peek(&whole, &part)));
    }
    ck_assert(!weft_next(&whole, &part));
}

static void check_split_uniform(weft_fiber fiber, int64_t step) {
    weft_fiber whole = fiber;
    weft_element part;
    for (int64_t previous = INT64_MIN; weft_split_uniform_next(&fiber, step, &part);) {
        int64_t taken = 0, c;
        for (; next_of_both(&part.payload.fiber, &whole, &c); taken++)
            REQUIRE(c >= part.coordinate && c < part.coordinate + step);
        REQUIRE(taken > 0 && part.coordinate % step == 0 && part.coordinate > previous);
        previous = part.coordinate;
    }
    ck_assert(!weft_next(&whole, &part));
}

static void check_splits(view *a, view *b) {
    check_split_equal(a->fiber, random_between(1, 9));
    check_split_uniform(b->fiber, random_between(1, 70));
}

// z[c] = z[c] + a[c], but 0 where a[c] is even, into the second row of a matrix.
static weft_status populate(const view *z, const view *a, weft_tensor **result) {
    weft_builder *builder = weft_builder_new(2, (int64_t[]){2, END}, NULL);
    if (!builder)
        return WEFT_NO_MEMORY;
    weft_population population = weft_populate(builder, END, z->fiber, a->fiber);
    int32_t *z_value;
    for (weft_element element; weft_populate_next(&population, &z_value, &element);)
        *z_value = element.payload.value % 2 ? *z_value + element.payload.value : 0;
    if (population.status != WEFT_OK) {
        weft_builder_free(builder);
        return population.status;
    }
    *result = weft_builder_finish(builder);
    return *result ? WEFT_OK : WEFT_NO_MEMORY;
}

static weft_status populate_and_free(const void *context) {
    const view *const *views = context;
    weft_tensor *result = NULL;
    weft_status status = populate(views[0], views[1], &result);
    weft_tensor_free(result);
    return status;
}

static void check_populate(view *z, view *a) {
    sample expected = zero_sample(2, (int64_t[]){2, END});
    for (int64_t c = 0; c < END; c++) {
        if (value_at(a, c) == 0 || value_at(a, c) % 2)
            expected.values[END + c] = value_at(z, c) + value_at(a, c);
    }
    weft_tensor *result = NULL;
    ck_assert_int_eq(populate(z, a, &result), WEFT_OK);
    assert_tensor_is(result, &expected);
    weft_tensor_free(result);
    free_sample(&expected);
    fail_each_allocation(populate_and_free, (const view *[]){z, a});
}

static void check_reduction(view *a, view *b) {
    weft_windows whole = {0}, pieces = {0};
    ck_assert_int_eq(weft_windows_append(&whole, &b->fiber), WEFT_OK);
    weft_windows_clear(&whole);
    ck_assert_int_eq(weft_windows_append(&whole, &a->fiber), WEFT_OK);
    int64_t step = random_between(1, 150);
    for (weft_element part; weft_split_uniform_next(&b->fiber, step, &part);)
        REQUIRE(weft_windows_append(&pieces, &part.payload.fiber) == WEFT_OK);
    weft_reduction expected = {0}, found = weft_intersect_reduce(&whole, &pieces);
    for (int64_t c = 0; c < END; c++) {
        expected.sum += value_at(a, c) * value_at(b, c);
        expected.matches += value_at(a, c) && value_at(b, c);
    }
    ck_assert_int_eq(found.sum, expected.sum);
    ck_assert_int_eq(found.matches, expected.matches);
    const weft_windows others[WEFT_FIBERS_AT_ONCE] = {pieces, whole, pieces, pieces};
    weft_reduction each[WEFT_FIBERS_AT_ONCE];
    weft_intersect_reduce_each(&whole, others, each);
    for (int k = 0; k < WEFT_FIBERS_AT_ONCE; k++) {
        found = weft_intersect_reduce(&whole, &others[k]);
        ck_assert_int_eq(each[k].sum, found.sum);
        ck_assert_int_eq(each[k].matches, found.matches);
    }
    weft_windows_free(&whole);
    weft_windows_free(&pieces);
}

// Past the stretch that is summed in one int32, by its length and by its values.
START_TEST(long_reductions_do_not_wrap) {
    enum { LENGTH = 40000 };
    static int32_t values[LENGTH];
    const int64_t value = _i ? WEFT_WINDOW_MAGNITUDE : -255;
    for (int i = 0; i < LENGTH; i++)
        values[i] = (int32_t)value;
    weft_builder *builder = weft_builder_new(1, (int64_t[]){LENGTH}, NULL);
    ck_assert_int_eq(weft_builder_append(builder, 0, values, LENGTH), WEFT_OK);
    weft_tensor *tensor = weft_builder_finish(builder);
    const weft_fiber fiber = weft_root(tensor);
    weft_windows full = {0};
    ck_assert_int_eq(weft_windows_append(&full, &fiber), WEFT_OK);
    weft_reduction each[WEFT_FIBERS_AT_ONCE];
    weft_intersect_reduce_each(&full, (weft_windows[]){full, full, full, full}, each);
    for (int k = 0; k < WEFT_FIBERS_AT_ONCE; k++) {
        ck_assert_int_eq(each[k].sum, LENGTH * value * value);
        ck_assert_int_eq(each[k].matches, LENGTH);
    }
    weft_windows_free(&full);
    weft_tensor_free(tensor);
}
END_TEST

START_TEST(get_payload_intersect_and_union) {
    for_any_views(_i, -100, check_merges);
}
END_TEST

START_TEST(splits_keep_every_element) {
    for_any_views(_i, -100, check_splits);
}
END_TEST

START_TEST(populate_updates_keeps_and_drops) {
    for_any_views(_i, 0, check_populate);
}
END_TEST

START_TEST(windows_reduce_to_the_dot_product) {
    for_any_views(_i, 0, check_reduction);
}
END_TEST

// The example of docs/fibertrees.md.
START_TEST(one_dimensional_convolution) {
    weft_tensor *filter = tensor_of(&(sample){1, {3}, 3, (int32_t[]){8, 0, 6}}, NULL);
    weft_tensor *input = tensor_of(&(sample){1, {6}, 6, (int32_t[]){0, 4, 0, 3, 2, 0}}, NULL);
    int32_t output[4] = {0};
    for (int64_t q = 0; q < 4; q++) {
        weft_fiber f = weft_project(weft_root(filter), q), i = weft_root(input);
        for (weft_pair pair; weft_intersect_next(&f, &i, &pair);)
            output[q] += pair.a.value * pair.b.value;
    }
    ck_assert_mem_eq(output, ((int32_t[]){0, 50, 12, 24}), sizeof output);
    weft_tensor_free(filter);
    weft_tensor_free(input);
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("fiber");
    TCase *tests = tcase_create("all");
    tcase_add_loop_test(tests, get_payload_intersect_and_union, 0, SEEDS);
    tcase_add_loop_test(tests, splits_keep_every_element, 0, SEEDS);
    tcase_add_loop_test(tests, populate_updates_keeps_and_drops, 0, SEEDS);
    tcase_add_loop_test(tests, windows_reduce_to_the_dot_product, 0, SEEDS);
    tcase_add_loop_test(tests, long_reductions_do_not_wrap, 0, 2);
    tcase_add_test(tests, one_dimensional_convolution);
    suite_add_tcase(suite, tests);
    return suite;
}
