// An outside engine's rules, where only a trace calls them. tests/e2e/test_engine.c has the rest.
#include <check.h>
#include <stdlib.h>
#include <string.h>

#include "golden/engine/engine.h"
#include "golden/job/outside.h"
#include "harness/sim/wave/expected.h"
#include "tests/harness/rtl_trial.h"

static void crash(void *state, const weft_context *job, const weft_engine_ports *ports) {
    (void)state, (void)job, (void)ports;
    abort();
}

START_TEST(rules_that_crash_are_an_error) {
    weft_trial trial;
    weft_trial_open(&trial, (weft_trial_plan){0});
    static weft_engine rules;
    rules = *weft_engine_of((weft_array){.dataflow = WEFT_PLAINEST_DATAFLOW});
    rules.open = crash;
    const weft_dataflow mine =
        weft_add_outside_engine(&(weft_outside_engine){"mine", .folder = "mine", .rules = &rules});
    weft_error error;
    const weft_job_request request = {.array = {2, 4, .dataflow = mine},
                                      .memory = trial.settings.memory};
    weft_job job;
    ck_assert(weft_job_plan((weft_problem){.conv = &trial.conv}, &request, &job, &error));
    weft_expected expected = {
        .problem.conv = &trial.conv, .job = &job, .memory = request.memory, .span = 1};
    ck_assert_ptr_null(weft_expected_at(&expected, 0, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "the rules in mine crashed"));
    weft_expected_free(&expected);
    weft_job_free(&job);
    weft_trial_close(&trial);
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("harness/rules");
    TCase *tests = tcase_create("rules");
    tcase_add_test(tests, rules_that_crash_are_an_error);
    suite_add_tcase(suite, tests);
    return suite;
}
