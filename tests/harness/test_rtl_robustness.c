// Whatever the system around it does, the RTL ends each job with a status, and runs the next.
#include <check.h>
#include <stddef.h>
#include <string.h>

#include "golden/job/descriptor.h"
#include "harness/base/random.h"
#include "harness/driver/layout.h"
#include "tests/harness/rtl_trial.h"

// Past the variants of `os`, one for each mode of each other dataflow.
enum {
    VARIANTS = WEFT_MODE_COUNT * WEFT_FORMAT_TWO_OF_FOUR, // the formats that hold any data
    FINISHING = VARIANTS + WEFT_MODE_COUNT * (WEFT_DATAFLOW_COUNT - 1), // `os` with the finisher
    ALL_VARIANTS,
};

static weft_trial trial;

static void open_variant(int variant) {
    if (variant == FINISHING) {
        weft_trial_open(&trial, (weft_trial_plan){.mode = WEFT_MODE_SKIP,
                                                  .format = WEFT_FORMAT_BITMASK,
                                                  .channels = 5,
                                                  .finishes = true});
        return;
    }
    const int dataflow = variant < VARIANTS ? 0 : 1 + (variant - VARIANTS) / WEFT_MODE_COUNT;
    const int banks = dataflow == WEFT_DATAFLOW_CARTESIAN ? 16 : 0;
    weft_trial_open(&trial,
                    (weft_trial_plan){.spec.array = {2, 4, .dataflow = dataflow, .banks = banks},
                                      .mode = variant % WEFT_MODE_COUNT,
                                      .format = variant % VARIANTS / WEFT_MODE_COUNT});
}

static void close_trial(void) {
    weft_trial_close(&trial);
}

static weft_counters undisturbed_counters(void) {
    weft_trial_expect_pass(&trial);
    return trial.result.counters;
}

static void expect_pass_with(const weft_counters *counters) {
    weft_trial_expect_pass(&trial);
    ck_assert_mem_eq(&trial.result.counters, counters, sizeof *counters);
}

START_TEST(power_up_contents_change_nothing) {
    open_variant(_i);
    const weft_counters first = undisturbed_counters();
    for (trial.settings.seed = 2; trial.settings.seed < 10; trial.settings.seed++)
        expect_pass_with(&first);
}
END_TEST

START_TEST(back_pressure_only_slows_the_job) {
    open_variant(_i);
    const weft_counters free_running = undisturbed_counters();
    for (int percent = 5; percent <= WEFT_MAX_STALL_PERCENT; percent += 15) {
        trial.settings.seed++;
        trial.settings.disturbances.stall_percent = percent;
        weft_trial_expect_pass(&trial);
        ck_assert_uint_eq(trial.result.counters.value[WEFT_COUNTER_BYTES_READ],
                          free_running.value[WEFT_COUNTER_BYTES_READ]);
    }
    ck_assert_int_gt(trial.result.cycle, free_running.value[WEFT_COUNTER_CYCLES]);
}
END_TEST

START_TEST(jobs_back_to_back_are_alike) {
    open_variant(_i);
    const weft_counters alone = undisturbed_counters();
    trial.settings.disturbances.repeats = 2;
    expect_pass_with(&alone);
    ck_assert_int_eq(trial.result.jobs_done, 3);
}
END_TEST

START_TEST(a_reset_at_any_point_leaves_no_trace) {
    open_variant(_i);
    const weft_counters alone = undisturbed_counters();
    const int64_t cycles = trial.result.cycle;
    for (int64_t early = 1; early < cycles; early += early / 2 + 1) {
        const int64_t points[] = {early, cycles - early};
        for (int i = 0; i < 2; i++) {
            trial.settings.disturbances.reset_cycle = points[i];
            expect_pass_with(&alone);
            ck_assert_int_eq(trial.result.jobs_done, 1);
        }
    }
    trial.settings.disturbances.reset_cycle = cycles + 1;
    expect_pass_with(&alone);
    ck_assert_int_eq(trial.result.jobs_done, 2);
}
END_TEST

// Fails each burst in turn, until the job has no more.
START_TEST(a_bus_error_ends_the_job_and_spares_the_next) {
    const bool on_write = _i & 1;
    open_variant((int[]){0, VARIANTS - 1, VARIANTS, FINISHING}[_i / 2]);
    int64_t burst = 0;
    do {
        burst++;
        trial.settings.disturbances = (weft_disturbances){.failing_read = on_write ? 0 : burst,
                                                          .failing_write = on_write ? burst : 0,
                                                          .decode_error = burst % 2,
                                                          .stall_percent = burst % 3 * 30};
        weft_trial_run(&trial);
        ck_assert_msg(trial.result.end == WEFT_RUN_DONE, "%s", trial.result.message);
        if (trial.result.outcome != WEFT_OUTCOME_OK) {
            trial.settings.disturbances.repeats = 1;
            weft_trial_expect_pass(&trial);
            ck_assert_int_eq(trial.result.first_outcome, WEFT_OUTCOME_BUS_ERROR);
        }
    } while (trial.result.first_outcome != WEFT_OUTCOME_OK);

    // No burst is longer than this, so an error that was ignored would end the loop too soon.
    const uint64_t *value = trial.result.counters.value;
    ck_assert_uint_ge((burst - 1) * (on_write ? WEFT_WRITE_BURST_BEATS : WEFT_BURST_BEATS) *
                          WEFT_BUS_BYTES,
                      value[on_write ? WEFT_COUNTER_BYTES_WRITTEN : WEFT_COUNTER_BYTES_READ]);
}
END_TEST

#define EDIT(field, value) \
    { offsetof(weft_descriptor, field), value }

static const struct {
    size_t offset;
    uint32_t value;
} bad_edits[] = {
    EDIT(op, WEFT_OP_COUNT),
    EDIT(mode, WEFT_MODE_COUNT),
    EDIT(input_format, 7),
    EDIT(weight_format, 7),
    EDIT(input_address, 8),
    EDIT(adds_residual, 1),
    EDIT(has_table, 1),
    EDIT(reduction, WEFT_REDUCER_MAX),
    EDIT(batch, 0),
    EDIT(channels, 0),
    EDIT(groups, 0),
    EDIT(output_width, 0),
    EDIT(stride_height, 0),
    EDIT(dilation_width, 0),
    EDIT(block_width, 0),
    EDIT(block_filters, 0),
    EDIT(block_channels, 0),
    EDIT(input_pitch_1, 0xffff),
    EDIT(weight_pitch_0, 0xffff),
};

START_TEST(a_bad_descriptor_is_refused) {
    open_variant(_i % VARIANTS);
    memcpy((char *)&trial.job.descriptor + bad_edits[_i].offset, &bad_edits[_i].value,
           sizeof bad_edits[_i].value);
    trial.settings.disturbances = (weft_disturbances){.repeats = 1, .stall_percent = _i % 2 * 50};
    weft_trial_expect_end(&trial, WEFT_RUN_DONE, "bad_descriptor");
    ck_assert_int_eq(trial.result.first_outcome, WEFT_OUTCOME_BAD_DESCRIPTOR);
}
END_TEST

START_TEST(ws_refuses_more_sums_than_it_holds) {
    weft_trial_open(&trial, (weft_trial_plan){.spec.array = {2, 4, .dataflow = WEFT_DATAFLOW_WS},
                                              .filters = WEFT_WS_FILTERS + 1});
    weft_descriptor *d = &trial.job.descriptor;
    if (_i == 0) {
        d->block_filters = WEFT_WS_FILTERS + 1;
    } else { // cut sums, for 18 pixels where a band has 16
        d->block_channels = d->channels - 1;
        d->block_height = 3;
        d->block_width = 6;
    }
    ck_assert(weft_lay_out_input(d, trial.job.array, WEFT_ALIGN_NOTHING));
    ck_assert(weft_lay_out_weights(d, trial.job.array, WEFT_ALIGN_NOTHING));
    ck_assert(!weft_descriptor_matches(d, (weft_problem){.conv = &trial.conv}, trial.job.array));
    weft_trial_expect_end(&trial, WEFT_RUN_DONE, "bad_descriptor");
}
END_TEST

START_TEST(a_blank_descriptor_is_refused) {
    open_variant(0);
    trial.job.descriptor = (weft_descriptor){0};
    weft_trial_expect_end(&trial, WEFT_RUN_DONE, "bad_descriptor");
    ck_assert_uint_eq(trial.result.counters.value[WEFT_COUNTER_BYTES_READ], 0);
}
END_TEST

START_TEST(cartesian_refuses_more_sums_than_it_holds) {
    open_variant(VARIANTS + WEFT_MODE_COUNT * WEFT_DATAFLOW_CARTESIAN - 1);
    trial.job.descriptor.sum_pitch = _i ? WEFT_ACCUMULATORS + 1 : 0;
    weft_trial_expect_end(&trial, WEFT_RUN_DONE, "bad_descriptor");
}
END_TEST

// A blank csr image is an empty tensor.
START_TEST(a_blank_image_is_bad_data) {
    static const weft_format formats[] = {WEFT_FORMAT_BITMASK, WEFT_FORMAT_RLE,
                                          WEFT_FORMAT_TWO_OF_FOUR};
    open_variant(0);
    const weft_region *weights = &trial.job.regions[WEFT_REGION_WEIGHT];
    memset(weights->data, 0, weights->bytes);
    trial.job.descriptor.weight_format = formats[_i];
    weft_trial_expect_end(&trial, WEFT_RUN_DONE, "bad_data");
}
END_TEST

// A wrong pointer may also lead outside the tensor, where the memory model stops the run.
START_TEST(a_damaged_image_never_hangs_the_job) {
    weft_random random = weft_random_stream(_i, "damage");
    int refused = 0;
    for (int attempt = 0; attempt < 40; attempt++) {
        close_trial();
        open_variant(_i * WEFT_MODE_COUNT + attempt % WEFT_MODE_COUNT);
        const weft_region *image =
            &trial.job.regions[attempt % 2 ? WEFT_REGION_INPUT : WEFT_REGION_WEIGHT];
        for (int bit = 0; bit <= attempt; bit++)
            ((uint8_t *)image->data)[weft_draw(&random, 0, image->bytes - 1)] ^= 1 << bit % 8;
        weft_trial_run(&trial);
        ck_assert_msg(trial.result.end == WEFT_RUN_DONE ||
                          strstr(trial.result.message, "forbidden read"),
                      "attempt %d: %s", attempt, trial.result.message);
        refused += trial.result.outcome == WEFT_OUTCOME_BAD_DATA;
    }
    ck_assert_int_gt(refused, 0);
}
END_TEST

START_TEST(a_slow_job_is_not_taken_for_a_hang) {
    static const struct {
        weft_trial_plan plan;
        weft_memory_timing memory;
    } cases[] = {
        {{.side = 1, .channels = 2, .filters = 1}, {WEFT_BANDWIDTH_UNIT / 1000, 1}},
        {{.side = 1, .channels = 2, .filters = 1}, {WEFT_BANDWIDTH_UNIT, 30000}},
        {{.spec.array = {.rows = 1, .columns = 1}, .side = 2, .channels = 300, .filters = 12},
         {WEFT_BUS_BYTES * WEFT_BANDWIDTH_UNIT, 1}},
        {{.side = 1, .channels = 9000, .filters = 2}, {WEFT_BUS_BYTES * WEFT_BANDWIDTH_UNIT, 1}},
    };
    weft_trial_open(&trial, cases[_i].plan);
    trial.settings.memory = cases[_i].memory;
    weft_trial_expect_pass(&trial);
}
END_TEST

// Each of the 40 pixels is a block, and only the first two have an input to read.
START_TEST(blocks_of_padding_are_not_taken_for_a_hang) {
    weft_trial_open(&trial,
                    (weft_trial_plan){.side = 1, .channels = 900, .filters = 1, .more_pad = 39});
    weft_descriptor *d = &trial.job.descriptor;
    d->block_width = d->block_height = 1;
    d->block_filter_height = d->block_filter_width = 3;
    d->block_channels = d->channels;
    ck_assert(weft_lay_out_input(d, trial.job.array, WEFT_ALIGN_NOTHING));
    ck_assert(weft_lay_out_weights(d, trial.job.array, WEFT_ALIGN_NOTHING));
    weft_trial_expect_pass(&trial);
}
END_TEST

Suite *weft_test_suite(void) {
    TCase *tests = tcase_create("rtl_robustness");
    tcase_add_checked_fixture(tests, NULL, close_trial);
    tcase_add_loop_test(tests, power_up_contents_change_nothing, 0, ALL_VARIANTS);
    tcase_add_loop_test(tests, back_pressure_only_slows_the_job, 0, ALL_VARIANTS);
    tcase_add_loop_test(tests, jobs_back_to_back_are_alike, 0, ALL_VARIANTS);
    tcase_add_loop_test(tests, a_reset_at_any_point_leaves_no_trace, 0, ALL_VARIANTS);
    tcase_add_loop_test(tests, a_bus_error_ends_the_job_and_spares_the_next, 0, 8);
    tcase_add_loop_test(tests, a_bad_descriptor_is_refused, 0,
                        sizeof bad_edits / sizeof *bad_edits);
    tcase_add_loop_test(tests, ws_refuses_more_sums_than_it_holds, 0, 2);
    tcase_add_test(tests, a_blank_descriptor_is_refused);
    tcase_add_loop_test(tests, cartesian_refuses_more_sums_than_it_holds, 0, 2);
    tcase_add_loop_test(tests, a_blank_image_is_bad_data, 0, 3);
    tcase_add_loop_test(tests, a_damaged_image_never_hangs_the_job, WEFT_FORMAT_BITMASK,
                        WEFT_FORMAT_TWO_OF_FOUR);
    tcase_add_loop_test(tests, a_slow_job_is_not_taken_for_a_hang, 0, 4);
    tcase_add_test(tests, blocks_of_padding_are_not_taken_for_a_hang);
    Suite *suite = suite_create("rtl_robustness");
    suite_add_tcase(suite, tests);
    return suite;
}
