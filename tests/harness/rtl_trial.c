#include "tests/harness/rtl_trial.h"

#include <check.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/hash.h"

static weft_tensor *half_full_tensor(const int64_t shape[4], uint64_t seed) {
    weft_builder *builder = weft_builder_new(4, shape, NULL);
    ck_assert_ptr_nonnull(builder);
    for (int64_t index = 0; index < shape[0] * shape[1] * shape[2] * shape[3]; index++) {
        const uint64_t bits = weft_hash_number(seed, index);
        const int32_t value = bits >> 63 ? (int32_t)(bits % 256) - 128 : 0;
        if (weft_builder_append(builder, index, &value, 1) != WEFT_OK)
            ck_abort();
    }
    return weft_builder_finish(builder);
}

static void add_finish(weft_trial *trial) {
    static const weft_addition addition = {
        {{3, 1 << 30, 0}, {-7, 1500000000, -1}}, {5, 1900000000, -19}, -100, 120};
    int64_t shape[4];
    weft_conv_output_shape(&trial->conv, shape);
    const int64_t filters = shape[3], bytes = WEFT_LOOKUP_ENTRIES + shape[1] * shape[2] * filters;
    int32_t *words = trial->constants = malloc(2 * filters * sizeof *words + bytes);
    ck_assert_ptr_nonnull(words);
    for (int64_t m = 0; m < filters; m++) {
        words[m] = 1 << 30;
        words[filters + m] = -7;
    }
    int8_t *values = (int8_t *)(words + 2 * filters);
    for (int64_t i = 0; i < bytes; i++)
        values[i] = (int8_t)weft_hash_number(3, i);
    trial->conv.requant = (weft_requant){words, words + filters, 3, INT8_MIN, INT8_MAX};
    trial->conv.addition = &addition;
    trial->conv.lookup = (const weft_lookup *)values;
    trial->conv.residual = values + WEFT_LOOKUP_ENTRIES;
}

void weft_trial_open(weft_trial *trial, weft_trial_plan plan) {
    if (!plan.spec.array.rows)
        plan.spec.array = (weft_array){.rows = 2, .columns = 4};
    const int64_t side = plan.side ? plan.side : 6, channels = plan.channels ? plan.channels : 20;
    const int64_t filters = plan.filters ? plan.filters : 7;
    *trial = (weft_trial){
        .conv = {.input.tensor = half_full_tensor((int64_t[]){1, side, side, channels}, 1),
                 .weight.tensor = half_full_tensor((int64_t[]){filters, 3, 3, channels}, 2),
                 .stride = {1, 1},
                 .dilation = {1, 1},
                 .pad = {1, 1, 1, 1 + plan.more_pad},
                 .groups = 1},
        .settings = {.memory = {WEFT_BUS_BYTES * WEFT_BANDWIDTH_UNIT, 20}, .seed = 1},
    };
    if (plan.finishes)
        add_finish(trial);
    const weft_job_request request = {.array = plan.spec.array,
                                      .memory = trial->settings.memory,
                                      .mode = plan.mode,
                                      .input_format = plan.format,
                                      .weight_format = plan.format};
    weft_error error;
    trial->model = weft_model_open(&plan.spec, &error);
    ck_assert_msg(
        trial->model &&
            weft_job_plan((weft_problem){.conv = &trial->conv}, &request, &trial->job, &error) &&
            weft_job_load(&trial->job, (weft_problem){.conv = &trial->conv}, &error),
        "%s", error.message);
}

void weft_trial_close(weft_trial *trial) {
    weft_model_close(trial->model);
    weft_job_free(&trial->job);
    free(trial->constants);
    weft_tensor_free(trial->conv.input.tensor);
    weft_tensor_free(trial->conv.weight.tensor);
}

void weft_trial_run(weft_trial *trial) {
    const weft_region *output = &trial->job.regions[WEFT_REGION_OUTPUT];
    memset(output->data, 0x5a, output->bytes);
    weft_error error;
    ck_assert_msg(
        weft_simulate(trial->model, &trial->job, &trial->settings, &trial->result, &error), "%s",
        error.message);
}

void weft_trial_expect_pass(weft_trial *trial) {
    weft_trial_run(trial);
    const weft_run_result *result = &trial->result;
    ck_assert_msg(result->end == WEFT_RUN_DONE && result->outcome == WEFT_OUTCOME_OK,
                  "cycle %lld: %s", (long long)result->cycle, result->message);

    int64_t shape[4];
    weft_conv_output_shape(&trial->conv, shape);
    const size_t count = shape[0] * shape[1] * shape[2] * shape[3];
    int32_t *golden = calloc(2 * count, sizeof *golden);
    ck_assert_ptr_nonnull(golden);
    weft_conv_summary summary;
    ck_assert_int_eq(weft_conv_run(&trial->conv, golden, &summary), WEFT_OK);
    weft_job_read_output(&trial->job, golden + count);
    ck_assert_mem_eq(golden + count, golden, count * sizeof *golden);
    ck_assert_uint_eq(result->counters.value[WEFT_COUNTER_PE_CYCLES_USEFUL], summary.useful_macs);
    free(golden);
}

void weft_trial_expect_end(weft_trial *trial, weft_run_end end, const char *words) {
    weft_trial_run(trial);
    const weft_run_result *result = &trial->result;
    ck_assert_msg(result->end == end && strstr(result->message, words),
                  "wanted end %d with \"%s\", got %d in cycle %lld with \"%s\"", end, words,
                  result->end, (long long)result->cycle, result->message);
}
