// The regression's cases reach what they should, and the stress options really disturb the RTL.
#include <check.h>
#include <string.h>

#include "golden/job/outside.h"
#include "harness/regress/generate.h"
#include "harness/run/disturbance.h"
#include "tests/harness/rtl_trial.h"

enum { CI_CASES = 300, MANY_CASES = 5000 };

static const weft_pins no_pins = {.seed = 1};

static bool is_drawn(weft_option option, const char *word) {
    for (int number = 0; number < CI_CASES; number++) {
        const weft_case c = weft_draw_case(&no_pins, number);
        if (weft_option_applies(option, &c) &&
            strcmp(weft_options_get(&c.options, option).text, word) == 0)
            return true;
    }
    return false;
}

START_TEST(a_short_run_has_every_listed_value_of_every_option) {
    ck_assert_int_eq(weft_option_choices(WEFT_OPTION_FORMAT).count, WEFT_FORMAT_COUNT + 1);
    ck_assert_int_eq(weft_option_choices(WEFT_OPTION_ARRAY).count, 0);
    for (weft_option option = 0; option < WEFT_OPTION_COUNT; option++) {
        const weft_choices choices = weft_option_choices(option);
        for (int index = 0; index < choices.count; index++)
            ck_assert_msg(is_drawn(option, choices.words[index]), "no case has %s %s",
                          weft_option_describe(option)->name, choices.words[index]);
    }
}
END_TEST

START_TEST(cases_are_valid_and_reach_the_limits) {
    int64_t largest[WEFT_SIZE_COUNT] = {0};
    for (int number = 0; number < MANY_CASES; number++) {
        const weft_case c = weft_draw_case(&no_pins, number);
        ck_assert_msg(c.is_network || weft_case_is_valid(&c), "case %d", number);
        for (int size = 0; size < WEFT_SIZE_COUNT; size++)
            largest[size] = c.size[size] > largest[size] ? c.size[size] : largest[size];
    }
    ck_assert_int_gt(largest[WEFT_SIZE_CHANNELS], WEFT_BUFFER_BYTES);
    ck_assert_int_gt(largest[WEFT_SIZE_FILTERS], WEFT_BLOCK_FILTERS);
    ck_assert_int_eq(largest[WEFT_SIZE_KEY_SIZE], WEFT_MAX_HEAD_SIZE);
    ck_assert_int_eq(largest[WEFT_SIZE_VALUE_SIZE], WEFT_MAX_HEAD_SIZE);
}
END_TEST

START_TEST(only_long_runs_build_other_sizes) {
    int64_t bus_widths[2] = {0};
    for (int number = 0; number < MANY_CASES; number++)
        bus_widths[number >= CI_CASES] |= weft_draw_case(&no_pins, number).options.bus_width;
    ck_assert_int_eq(bus_widths[0], 128);
    ck_assert_int_eq(bus_widths[1], 32 | 64 | 128 | 256 | 512);
}
END_TEST

START_TEST(an_outside_engine_gets_only_what_it_can_run) {
    weft_pins pins = {.seed = 1, .options = weft_options_default()};
    weft_error error;
    ck_assert_int_ge(weft_add_outside_engine(&(weft_outside_engine){.name = "mine"}), 0);
    ck_assert(weft_options_set(&pins.options, "dataflow", "mine", &error));
    for (int64_t number = 0; number < CI_CASES; number++) {
        const weft_case c = weft_draw_case(&pins, number);
        ck_assert(!c.is_network);
        ck_assert_int_eq(weft_missing_job(c.op, c.options.dataflow), WEFT_OP_COUNT);
    }
}
END_TEST

START_TEST(pins_hold_in_every_case) {
    weft_pins pins = {.seed = 3};
    weft_error error;
    static const char *const pinned[][2] = {
        {"dataflow", "ws"}, {"array", "4x3"}, {"format", "2:4"}, {"weight-density", "0.25"}};
    for (size_t i = 0; i < sizeof pinned / sizeof *pinned; i++)
        ck_assert(weft_options_set(&pins.options, pinned[i][0], pinned[i][1], &error));
    for (int number = 0; number < CI_CASES; number++) {
        const weft_case c = weft_draw_case(&pins, number);
        ck_assert(c.op == WEFT_LAYER_CONV || c.op == WEFT_LAYER_MATMUL);
        ck_assert_int_eq(c.options.dataflow, WEFT_DATAFLOW_WS);
        ck_assert_int_eq(c.options.array.rows, 4);
        if (c.is_network) {
            ck_assert(c.options.given[WEFT_OPTION_WEIGHT_DENSITY]);
            continue;
        }
        ck_assert(c.operands[1].is_two_of_four && !c.operands[1].own_format);
        ck_assert_int_eq(c.operands[1].density, WEFT_FULL_DENSITY / 4);
    }
}
END_TEST

START_TEST(each_disturbance_takes_effect_and_spares_the_job) {
    static const weft_outcome first_outcomes[] = {
        [WEFT_DISTURBANCE_READ_ERROR] = WEFT_OUTCOME_BUS_ERROR,
        [WEFT_DISTURBANCE_WRITE_ERROR] = WEFT_OUTCOME_BUS_ERROR,
        [WEFT_DISTURBANCE_BAD_DESCRIPTOR] = WEFT_OUTCOME_BAD_DESCRIPTOR,
        [WEFT_DISTURBANCE_OTHER_JOB] = WEFT_OUTCOME_OK,
        [WEFT_DISTURBANCE_BAD_DATA] = WEFT_OUTCOME_BAD_DATA,
        [WEFT_DISTURBANCE_MEDDLING] = WEFT_OUTCOME_OK,
        [WEFT_DISTURBANCE_ABORT] = WEFT_OUTCOME_ABORTED,
    };
    weft_trial trial;
    weft_error error;
    weft_trial_open(&trial, (weft_trial_plan){.mode = WEFT_MODE_SKIP, .format = WEFT_FORMAT_RLE});
    for (trial.settings.seed = 1; trial.settings.seed <= 12; trial.settings.seed++) {
        trial.settings.disturbances = (weft_disturbances){0};
        ck_assert(weft_plan_disturbance(_i, (weft_problem){.conv = &trial.conv}, &trial.job,
                                        &trial.settings, &error));
        weft_trial_expect_pass(&trial);
        const int64_t cycles = (int64_t)trial.result.counters.value[WEFT_COUNTER_CYCLES];
        const bool may_be_late = trial.settings.disturbances.abort_cycle > cycles - 8;
        ck_assert(trial.result.first_outcome == first_outcomes[_i] || may_be_late);
        if (_i == WEFT_DISTURBANCE_RESET)
            ck_assert_int_gt(trial.settings.disturbances.reset_cycle, 0);
        else
            ck_assert_int_eq(trial.result.jobs_done, 2);
    }
    weft_trial_close(&trial);
}
END_TEST

START_TEST(a_bad_descriptor_that_is_accepted_fails_the_run) {
    weft_trial trial;
    weft_trial_open(&trial, (weft_trial_plan){.mode = WEFT_MODE_SKIP});
    trial.settings.disturbances = (weft_disturbances){
        .has_earlier_job = true, .earlier_job_is_bad = true, .earlier_job = trial.job.descriptor};
    weft_trial_expect_end(&trial, WEFT_RUN_ASSERTION, "outcome ok, not bad_descriptor");
    weft_trial_close(&trial);
}
END_TEST

Suite *weft_test_suite(void) {
    TCase *tests = tcase_create("cases");
    tcase_add_test(tests, a_short_run_has_every_listed_value_of_every_option);
    tcase_add_test(tests, cases_are_valid_and_reach_the_limits);
    tcase_add_test(tests, only_long_runs_build_other_sizes);
    tcase_add_test(tests, an_outside_engine_gets_only_what_it_can_run);
    tcase_add_test(tests, pins_hold_in_every_case);
    tcase_add_loop_test(tests, each_disturbance_takes_effect_and_spares_the_job,
                        WEFT_DISTURBANCE_READ_ERROR, WEFT_DISTURBANCE_ABORT + 1);
    tcase_add_test(tests, a_bad_descriptor_that_is_accepted_fails_the_run);
    Suite *suite = suite_create("cases");
    suite_add_tcase(suite, tests);
    return suite;
}
