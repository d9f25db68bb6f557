#include "tests/harness/program_trial.h"

#include <check.h>
#include <stdlib.h>
#include <string.h>

#include "golden/job/dataflow.h"
#include "harness/base/hash.h"
#include "harness/driver/program_file.h"

static const int64_t image_shape[] = {1, 4, 4, TRIAL_FILTERS};
static const weft_host_softmax softmax = {1 << 30, 22};

typedef struct {
    uint8_t constants[1 << 14];
    uint32_t constant_bytes, arena_bytes;
} layout;

static weft_tensor *tensor_of(int ranks, const int64_t *shape, const int32_t *values) {
    weft_builder *builder = weft_builder_new(ranks, shape, NULL);
    int64_t count = 1;
    for (int rank = 0; rank < ranks; rank++)
        count *= shape[rank];
    ck_assert(builder && weft_builder_append(builder, 0, values, count) == WEFT_OK);
    return weft_builder_finish(builder);
}

// Half are zeros. They last until the next call.
static const int32_t *noise(uint64_t seed) {
    static int32_t values[1024];
    for (size_t index = 0; index < sizeof values / sizeof *values; index++) {
        const uint64_t bits = weft_hash_number(seed, index);
        values[index] = bits >> 63 ? (int32_t)(bits % 256) - 128 : 0;
    }
    return values;
}

static uint32_t take(uint32_t *used, uint32_t bytes) {
    const uint32_t offset = *used;
    *used += (bytes + WEFT_MAX_BUS_BYTES - 1) & -(uint32_t)WEFT_MAX_BUS_BYTES;
    return offset;
}

// Its input is a constant if `input` is 0.
static void place(weft_job *job, uint32_t input, layout *memory) {
    for (int kind = 0; kind < WEFT_REGION_COUNT; kind++) {
        weft_region *region = &job->regions[kind];
        if (kind == WEFT_REGION_INPUT && input) {
            region->address = input;
        } else if (kind == WEFT_REGION_STAGING || kind == WEFT_REGION_OUTPUT) {
            region->address = WEFT_IN_ARENA | take(&memory->arena_bytes, region->bytes);
        } else if (region->bytes > 0) {
            region->address = take(&memory->constant_bytes, region->bytes);
            ck_assert_uint_le(memory->constant_bytes, sizeof memory->constants);
            memcpy(memory->constants + region->address, region->data, region->bytes);
        }
    }
    weft_descriptor *d = &job->descriptor;
    const bool is_dense = d->output_format == WEFT_FORMAT_DENSE;
    d->input_address = job->regions[WEFT_REGION_INPUT].address;
    d->weight_address = job->regions[WEFT_REGION_WEIGHT].address;
    d->multiplier_address = job->regions[WEFT_REGION_MULTIPLIER].address;
    d->shift_address = job->regions[WEFT_REGION_SHIFT].address;
    d->value_address = job->regions[WEFT_REGION_VALUE].address;
    d->output_address = job->regions[is_dense ? WEFT_REGION_OUTPUT : WEFT_REGION_STAGING].address;
    d->image_address = job->regions[WEFT_REGION_OUTPUT].address;
    weft_job_free(job);
}

// Returns the address of its result.
static uint32_t add_job(weft_program_trial *trial, weft_problem problem, weft_job_request request,
                        uint32_t input, layout *memory) {
    weft_job *job = &trial->jobs[trial->list.length];
    trial->listed[trial->list.length++] = (weft_listed_job){problem, &job->descriptor};
    request.array = trial->array;
    request.memory.latency = 20;
    weft_error error;
    ck_assert_msg(weft_job_plan(problem, &request, job, &error) &&
                      weft_job_load(job, problem, &error),
                  "%s", error.message);
    place(job, input, memory);
    return job->regions[WEFT_REGION_OUTPUT].address;
}

static void add_attention(weft_program_trial *trial, layout *memory) {
    const int64_t shape[] = {1, 5, 8};
    trial->attention = (weft_attention){.scale = 1.0 / 4096, .passes = 1};
    trial->attention.query.tensor = tensor_of(3, shape, noise(10));
    trial->attention.key.tensor = tensor_of(3, shape, noise(11));
    trial->attention.value.tensor = tensor_of(3, shape, noise(12));
    add_job(trial, (weft_problem){.attention = &trial->attention},
            (weft_job_request){.mode = WEFT_MODE_SKIP}, 0, memory);
}

void weft_program_trial_open(weft_program_trial *trial, weft_array array) {
    static const weft_job_request requests[TRIAL_CONVS] = {
        {.mode = WEFT_MODE_SKIP, .weight_format = WEFT_FORMAT_RLE},
        {.mode = WEFT_MODE_DENSE, .output_format = WEFT_FORMAT_BITMASK},
        {.mode = WEFT_MODE_GATE, .input_format = WEFT_FORMAT_BITMASK},
    };
    *trial = (weft_program_trial){.array = weft_with_defaults(array), .list.jobs = trial->listed};
    for (int filter = 0; filter < TRIAL_FILTERS; filter++) {
        trial->multipliers[filter] = 1 << 30;
        trial->shifts[filter] = -7;
    }
    int32_t values[TRIAL_BYTES];
    memcpy(values, noise(1), sizeof values);
    for (int at = 0; at < TRIAL_BYTES; at++)
        trial->input[at] = (int8_t)values[at];

    layout memory = {0};
    uint32_t address = WEFT_IN_ARENA | take(&memory.arena_bytes, TRIAL_BYTES);
    for (int index = 0; index < TRIAL_CONVS; index++) {
        weft_conv *conv = &trial->convs[index];
        *conv =
            (weft_conv){.input.tensor = tensor_of(4, image_shape, values),
                        .weight.tensor = tensor_of(
                            4, (int64_t[]){TRIAL_FILTERS, 3, 3, TRIAL_FILTERS}, noise(2 + index)),
                        .requant = {trial->multipliers, trial->shifts, 0, 0, INT8_MAX},
                        .stride = {1, 1},
                        .dilation = {1, 1},
                        .pad = {1, 1, 1, 1},
                        .groups = 1};
        ck_assert_int_eq(weft_conv_run(conv, values, &(weft_conv_summary){0}), WEFT_OK);
        if (index == 2 && weft_limits_of(array.dataflow)->runs[WEFT_OP_ATTENTION])
            add_attention(trial, &memory);
        address = add_job(trial, (weft_problem){.conv = conv}, requests[index], address, &memory);
    }
    for (int at = 0; at < TRIAL_BYTES; at++)
        trial->expected[at] = (int8_t)values[at];
    for (int at = 0; at < TRIAL_BYTES; at += TRIAL_FILTERS)
        weft_host_softmax_run(softmax, trial->expected + at, TRIAL_FILTERS, trial->expected + at);

    const weft_program_parts parts = {
        .array = array,
        .jobs = trial->jobs,
        .job_count = trial->list.length,
        .constants = memory.constants,
        .constant_bytes = memory.constant_bytes,
        .arena_bytes = memory.arena_bytes,
        .inputs = &(weft_program_port){.bytes = TRIAL_BYTES},
        .outputs = &(weft_program_port){.offset = address & ~WEFT_IN_ARENA,
                                        .bytes = TRIAL_BYTES,
                                        .softmax_row = TRIAL_FILTERS,
                                        .softmax = softmax},
        .input_count = 1,
        .output_count = 1,
    };
    weft_error error;
    trial->file = weft_program_file_make(&parts, &error);
    ck_assert_msg(trial->file, "%s", error.message);
}

void weft_program_trial_close(weft_program_trial *trial) {
    for (int index = 0; index < TRIAL_CONVS; index++) {
        weft_tensor_free(trial->convs[index].input.tensor);
        weft_tensor_free(trial->convs[index].weight.tensor);
    }
    weft_tensor_free(trial->attention.query.tensor);
    weft_tensor_free(trial->attention.key.tensor);
    weft_tensor_free(trial->attention.value.tensor);
    free(trial->file);
}
