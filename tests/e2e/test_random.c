// A few cases of the regression, on arrays from the smallest to the largest.
#include "tests/e2e/shell.h"
#include "tests/support/long.h"

static const struct {
    const char *array;
    int cases;
} arrays[] = {{"1x1", 100}, {"2x4", 100}, {"3x5", 100}, {"8x8", 100}, {"16x16", 40}};

START_TEST(random_cases_pass) {
    const int cases = arrays[_i].cases;
    char verdict[64];
    snprintf(verdict, sizeof verdict, "\n%d of %d cases passed", cases, cases);
    assert_contains(e2e_shell(0,
                              "weft regress --seed %d --count %d --array %s --dataflow os --out $T",
                              _i + 2, cases, arrays[_i].array)
                        .out,
                    verdict);
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("e2e/random");
    tcase_add_loop_test(e2e_case(suite, "random"), random_cases_pass, 0,
                        (int)(sizeof arrays / sizeof *arrays) - (weft_runs_long_tests() ? 0 : 1));
    return suite;
}
