// Every way in which two sides' clocks can differ is found and named.
#include <check.h>
#include <string.h>

#include "harness/run/compare_clocks.h"

enum { CYCLES = 100, PES = 6 };

static weft_run_result rtl;
static weft_counters golden;
static weft_signatures signatures;

static void agree(void) {
    golden = (weft_counters){.value[WEFT_COUNTER_CYCLES] = CYCLES,
                             .clock_edges = {5, 5, 5, 5, 5, 5},
                             .gates = {{"descriptor", 0}, {"attention", CYCLES}},
                             .gate_count = 2};
    rtl = (weft_run_result){.counters = golden};
    signatures = (weft_signatures){0};
}

static weft_mismatch compare(const weft_signatures *predicted) {
    weft_mismatch mismatch = {0};
    weft_compare_clocks(
        &(weft_clocks){{.rows = 2, .columns = 3}, &rtl, &golden, .signatures = predicted},
        &mismatch);
    return mismatch;
}

static void expect(const char *counter, const char *words) {
    const weft_mismatch mismatch = compare(&signatures);
    ck_assert_int_eq(mismatch.kind, WEFT_MISMATCH_TIMING);
    ck_assert_str_eq(mismatch.counter, counter);
    ck_assert_msg(strstr(mismatch.message, words), "%s", mismatch.message);
    agree();
}

START_TEST(each_difference_is_named) {
    ck_assert_int_eq(compare(&signatures).kind, WEFT_MISMATCH_NONE);
    for (int pe = 0; pe < PES; pe++) {
        rtl.counters.clock_edges[pe]++;
        ck_assert_int_eq(compare(&signatures).pe.value, pe);
        expect("clock_edges", "is 6 on the RTL and 5 on the golden model");
        rtl.signatures.pes[pe]++;
        ck_assert_int_eq(compare(&signatures).pe.value, pe);
        expect("clock_edges", "has 5 clock edges on both sides, but not in the same cycles");
    }
    rtl.counters.gates[0].edges = 1;
    expect("gates.descriptor", "the clock gate `descriptor` is 1 on the RTL and 0 on");
    rtl.signatures.gates[1] = 1;
    expect("gates.attention", "not in the same cycles");
    rtl.counters.gate_count = 1;
    expect("gates.attention", "`attention` is not in the RTL");
    rtl.counters.gates[rtl.counters.gate_count++] = (weft_gate_edges){"mine", 0};
    expect("gates.mine", "`mine` is in the RTL, and the golden model has no rule for it");
    rtl.stray_edge = (weft_stray_edge){.found = true, .pe = 4};
    expect("clock_edges", "between jobs, the PE in row 1, column 1 has a clock edge");
}
END_TEST

START_TEST(back_pressure_moves_edges_and_adds_none) {
    rtl.counters.value[WEFT_COUNTER_CYCLES] = rtl.counters.gates[1].edges = 2 * CYCLES;
    rtl.signatures.pes[0] = 1;
    ck_assert_int_eq(compare(NULL).kind, WEFT_MISMATCH_NONE);
    rtl.counters.clock_edges[2]++;
    ck_assert_int_eq(compare(NULL).pe.value, 2);
}
END_TEST

// A plain sum of cycles would miss two edges that move apart.
START_TEST(no_two_pairs_of_edges_share_a_signature) {
    enum { SPAN = 200 };
    for (int64_t first = 0; first < SPAN; first++)
        for (int64_t second = first + 1; second < SPAN; second++)
            for (int64_t move = 1; move <= first; move++)
                if (weft_sign_edges(first, 1) + weft_sign_edges(second, 1) ==
                    weft_sign_edges(first - move, 1) + weft_sign_edges(second + move, 1))
                    ck_abort_msg("cycles %d and %d, moved by %d", (int)first, (int)second,
                                 (int)move);
}
END_TEST

START_TEST(a_pattern_is_signed_as_its_edges_are) {
    const uint32_t pattern = 0x8f0a51c3;
    for (int64_t first = 0; first < 100; first++) {
        uint64_t sum = 0;
        for (int bit = 0; bit < 32; bit++)
            sum += weft_sign_edges(first + bit, pattern >> bit & 1);
        ck_assert_uint_eq(weft_sign_edges(first, pattern), sum);
    }
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("harness/clocks");
    TCase *tests = tcase_create("clocks");
    tcase_add_checked_fixture(tests, agree, NULL);
    tcase_add_test(tests, each_difference_is_named);
    tcase_add_test(tests, back_pressure_moves_edges_and_adds_none);
    tcase_add_test(tests, no_two_pairs_of_edges_share_a_signature);
    tcase_add_test(tests, a_pattern_is_signed_as_its_edges_are);
    suite_add_tcase(suite, tests);
    return suite;
}
