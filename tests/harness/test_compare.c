// Every comparison and every identity can fail.
#include <check.h>
#include <string.h>

#include "harness/base/counters.h"
#include "harness/run/compare.h"
#include "harness/run/identities.h"

static const weft_array array = {.rows = 2, .columns = 3};

START_TEST(the_first_wrong_value_in_the_users_order_is_named) {
    const weft_result layout = {.shape = {4, {1, 2, 1, 3}}};
    const int32_t golden[] = {1, 2, 3, 4, 5, 6};
    const int32_t rtl[] = {1, -2, 3, 4, -5, 6}; // at [0, 1, 0, 0] and [0, 0, 0, 2]
    weft_mismatch mismatch = {0};
    weft_compare_values(&layout, golden, golden, &mismatch);
    ck_assert_int_eq(mismatch.kind, WEFT_MISMATCH_NONE);
    weft_compare_values(&layout, rtl, golden, &mismatch);
    ck_assert_int_eq(mismatch.kind, WEFT_MISMATCH_VALUE);
    ck_assert_str_eq(
        mismatch.message,
        "result [0, 0, 0, 2] is -5 on the RTL and 5 on the golden model; 2 of 6 differ");
}
END_TEST

static weft_mismatch compare_with_zeros(const weft_counters *rtl) {
    const weft_counters zeros = {0};
    weft_mismatch mismatch = {0};
    weft_compare_counters(rtl, &zeros, &mismatch);
    ck_assert_int_eq(mismatch.kind, WEFT_MISMATCH_TIMING);
    ck_assert(mismatch.rtl.value == 1 && mismatch.golden.value == 0);
    return mismatch;
}

START_TEST(every_counter_is_compared) {
    for (weft_counter counter = 0; counter < WEFT_COUNTER_COUNT; counter++) {
        weft_counters rtl = {0};
        rtl.value[counter] = 1;
        const weft_mismatch mismatch = compare_with_zeros(&rtl);
        ck_assert_str_eq(mismatch.counter, weft_counter_name(counter));
    }
}
END_TEST

// Six PEs run for ten cycles on a layer of 50 MACs, of which 20 are useful.
static const struct {
    weft_mode mode;
    uint64_t useful, wasted, gated, control, last_pe_edges;
    int64_t dense_mode_cycles;
    const char *broken;
} cases[] = {
    {WEFT_MODE_DENSE, 20, 30, 0, 10, 10, 10, NULL},
    {WEFT_MODE_GATE, 20, 0, 30, 10, 3, 10, NULL},
    {WEFT_MODE_SKIP, 20, 0, 0, 40, 3, 99, NULL},
    {WEFT_MODE_SKIP, 20, 0, 0, 41, 3, 10, "cycles x PEs"},
    {WEFT_MODE_SKIP, 21, 0, 0, 39, 3, 10, "two non-zeros"},
    {WEFT_MODE_DENSE, 20, 29, 1, 10, 10, 10, "useful + wasted"},
    {WEFT_MODE_DENSE, 20, 30, 0, 10, 9, 10, "clock_edges = cycles"},
    {WEFT_MODE_GATE, 20, 1, 29, 10, 3, 10, "useful + gated"},
    {WEFT_MODE_GATE, 20, 0, 30, 10, 3, 11, "cycles in dense"},
};

START_TEST(a_broken_identity_is_named) {
    const weft_counters counters = {
        .value = {[WEFT_COUNTER_CYCLES] = 10,
                  [WEFT_COUNTER_PE_CYCLES_USEFUL] = cases[_i].useful,
                  [WEFT_COUNTER_PE_CYCLES_WASTED] = cases[_i].wasted,
                  [WEFT_COUNTER_PE_CYCLES_GATED] = cases[_i].gated,
                  [WEFT_COUNTER_PE_CYCLES_CONTROL] = cases[_i].control},
        .clock_edges = {10, 10, 10, 10, 10, cases[_i].last_pe_edges},
    };
    const weft_identity_facts facts = {
        cases[_i].mode,    array, 50, WEFT_DETAIL(20), WEFT_DETAIL(cases[_i].dense_mode_cycles),
        .least_cycles = 10};
    weft_mismatch mismatch = {0};
    weft_check_identities("the RTL", &counters, &facts, &mismatch);
    ck_assert_int_eq(mismatch.kind,
                     cases[_i].broken ? WEFT_MISMATCH_ASSERTION : WEFT_MISMATCH_NONE);
    if (cases[_i].broken)
        ck_assert_msg(strstr(mismatch.message, cases[_i].broken), "%s", mismatch.message);
}
END_TEST

START_TEST(a_run_may_not_beat_its_bound) {
    const weft_counters counters = {
        .value = {[WEFT_COUNTER_CYCLES] = 10, [WEFT_COUNTER_PE_CYCLES_CONTROL] = 60}};
    const weft_identity_facts facts = {.mode = WEFT_MODE_SKIP, .array = array, .least_cycles = 11};
    weft_mismatch mismatch = {0};
    weft_check_identities("the RTL", &counters, &facts, &mismatch);
    ck_assert_str_eq(mismatch.message, "the RTL breaks `cycles >= bounds.overlap`: 10 against 11");
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("harness/compare");
    TCase *tests = tcase_create("compare");
    tcase_add_test(tests, the_first_wrong_value_in_the_users_order_is_named);
    tcase_add_test(tests, every_counter_is_compared);
    tcase_add_loop_test(tests, a_broken_identity_is_named, 0, sizeof cases / sizeof *cases);
    tcase_add_test(tests, a_run_may_not_beat_its_bound);
    suite_add_tcase(suite, tests);
    return suite;
}
