// The operand buffers' banks, and data that is denser than its plan.
#include <check.h>
#include <stddef.h>
#include <string.h>

#include "golden/job/banks.h"
#include "golden/weft_golden.h"
#include "tests/harness/rtl_trial.h"

static weft_rounds fetch(int readers, int shift, int64_t first, int64_t pitch, uint32_t lanes,
                         weft_slot slot) {
    weft_request requests[WEFT_MAX_ARRAY_SIDE];
    for (int reader = 0; reader < readers; reader++) {
        requests[reader] = weft_request_at(first + reader * pitch, lanes, slot, slot);
    }
    const weft_array array = weft_with_defaults((weft_array){.rows = readers, .columns = 1});
    return weft_count_rounds(weft_banks_for(array, readers, shift), requests, readers);
}

START_TEST(a_fetch_takes_the_cycles_that_the_manual_gives) {
    ck_assert_int_eq(fetch(8, 4, 0, 256, UINT32_MAX, WEFT_SLOT_EMPTY).words, 0);
    ck_assert_int_eq(fetch(8, 4, 0, 256, UINT32_MAX, WEFT_SLOT_PACKED).cycles, 1);
    ck_assert_int_eq(fetch(8, 4, 16, 256, UINT32_MAX, WEFT_SLOT_PACKED).cycles, 1);
    ck_assert_int_eq(fetch(8, 4, 5, 256, UINT32_MAX, WEFT_SLOT_PACKED).cycles, 2);
    ck_assert_int_eq(fetch(8, 4, 29, 256, 0xff, WEFT_SLOT_RAW).cycles, 1);
    ck_assert_int_eq(fetch(8, 4, 8, 256, UINT32_MAX, WEFT_SLOT_RAW).cycles, 2);
    ck_assert_int_eq(fetch(8, 4, 5, 256, UINT32_MAX, WEFT_SLOT_RAW).cycles, 3);
    ck_assert_int_eq(fetch(8, 0, 0, 256, UINT32_MAX, WEFT_SLOT_PACKED).cycles, 8);
    ck_assert_int_eq(fetch(8, 0, 0, 0, UINT32_MAX, WEFT_SLOT_RAW).words, 4);
}
END_TEST

START_TEST(readers_at_the_shifts_pitch_never_meet) {
    for (int readers = 1; readers <= WEFT_MAX_ARRAY_SIDE; readers++) {
        for (int shift = 0; shift <= 5; shift++) {
            for (int64_t odd = 1; odd <= 7; odd += 2) {
                const weft_rounds rounds =
                    fetch(readers, shift, 37 * odd + readers, odd * WEFT_PAIR_BYTES << shift,
                          UINT32_MAX, WEFT_SLOT_RAW);
                ck_assert_int_eq(rounds.cycles, rounds.parts);
            }
        }
    }
}
END_TEST

// Every `step`th value is not 0.
static weft_tensor *thinned(const weft_tensor *like, int64_t step) {
    const int64_t *shape = weft_tensor_shape(like);
    weft_builder *builder = weft_builder_new(4, shape, NULL);
    for (int64_t i = 0; i < shape[0] * shape[1] * shape[2] * shape[3]; i += step) {
        const int32_t value = (int32_t)(i % 127 + 1) * (i % 3 ? 1 : -1);
        ck_assert_int_eq(weft_builder_append(builder, i, &value, 1), WEFT_OK);
    }
    return weft_builder_finish(builder);
}

static void plan_for(weft_trial *trial, int64_t step) {
    weft_operand *operands[] = {&trial->conv.input, &trial->conv.weight};
    for (int i = 0; i < 2; i++) {
        weft_tensor *tensor = thinned(operands[i]->tensor, step + (step > 1 ? i : 0));
        weft_tensor_free(operands[i]->tensor);
        operands[i]->tensor = tensor;
    }
    const weft_job_request request = {.array = {.rows = 2, .columns = 4},
                                      .memory = trial->settings.memory,
                                      .mode = WEFT_MODE_SKIP,
                                      .input_format = WEFT_FORMAT_BITMASK,
                                      .weight_format = WEFT_FORMAT_BITMASK};
    weft_error error;
    weft_job_free(&trial->job);
    ck_assert_msg(
        weft_job_plan((weft_problem){.conv = &trial->conv}, &request, &trial->job, &error), "%s",
        error.message);
}

START_TEST(full_tensors_run_under_a_plan_for_sparse_ones) {
    weft_trial trial;
    weft_trial_open(&trial, (weft_trial_plan){.side = 3, .channels = 512, .filters = 9});
    plan_for(&trial, 20);
    const weft_descriptor sparse = trial.job.descriptor;
    plan_for(&trial, 1);
    const size_t first = offsetof(weft_descriptor, block_batch);
    memcpy((char *)&trial.job.descriptor + first, (const char *)&sparse + first,
           offsetof(weft_descriptor, value_address) - first);

    const weft_problem problem = {.conv = &trial.conv};
    weft_error error;
    ck_assert_msg(weft_job_load(&trial.job, problem, &error), "%s", error.message);
    weft_trial_expect_pass(&trial);
    weft_counters predicted;
    ck_assert_int_eq(weft_predict(problem, &trial.job.descriptor,
                                  (weft_array){.rows = 2, .columns = 4}, trial.settings.memory,
                                  NULL, &predicted),
                     WEFT_OK);
    ck_assert_mem_eq(predicted.value, trial.result.counters.value, sizeof predicted.value);
    weft_trial_close(&trial);
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("harness/operand_buffers");
    TCase *tests = tcase_create("operand_buffers");
    tcase_set_timeout(tests, 600);
    tcase_add_test(tests, a_fetch_takes_the_cycles_that_the_manual_gives);
    tcase_add_test(tests, readers_at_the_shifts_pitch_never_meet);
    tcase_add_test(tests, full_tensors_run_under_a_plan_for_sparse_ones);
    suite_add_tcase(suite, tests);
    return suite;
}
