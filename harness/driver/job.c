#include "harness/driver/job.h"

#include <stdlib.h>
#include <string.h>

#include "golden/job/result.h"
#include "harness/driver/operator.h"
#include "harness/driver/random_blocking.h"

enum {
    FIRST_ADDRESS = 0x10000,
    // Regions lie a page apart, so that an access just past one faults.
    PAGE_BYTES = 4096,
    UNWRITTEN_BYTE = 0xa5,
};

#define ROW(code, name) [code] = &weft_##name##_planner,
const weft_planner *const weft_planners[WEFT_OP_COUNT] = {WEFT_OPERATORS(ROW)};

weft_memory_timing weft_planned_memory(const weft_job_request *request) {
    const int64_t bus = (int64_t)weft_with_defaults(request->array).bus_bytes * WEFT_BANDWIDTH_UNIT;
    return (weft_memory_timing){request->plan_bandwidth > 0 ? request->plan_bandwidth : bus,
                                request->memory.latency};
}

const char *weft_region_name(weft_region_kind kind) {
    static const char *const names[] = {"input", "weight", "bias",    "multiplier",
                                        "shift", "value",  "mask",    "residual",
                                        "table", "scores", "staging", "output"};
    return names[kind];
}

static const weft_operand *input_of(weft_problem problem) {
    return weft_operators[weft_op_of(problem)]->operand(problem, WEFT_TARGET_INPUT);
}

static const weft_operand *weight_of(weft_problem problem) {
    return weft_operators[weft_op_of(problem)]->operand(problem, WEFT_TARGET_WEIGHT);
}

static bool size_regions(weft_problem problem, const weft_descriptor *d, int64_t beat,
                         int64_t *bytes) {
    bytes[WEFT_REGION_INPUT] = weft_image_bytes(input_of(problem)->tensor, d->input_format);
    bytes[WEFT_REGION_WEIGHT] = weft_image_bytes(weight_of(problem)->tensor, d->weight_format);
    bytes[WEFT_REGION_OUTPUT] = d->output_format == WEFT_FORMAT_DENSE
                                    ? weft_result_count(d) * weft_result_bytes(d)
                                    : weft_result_room(d);
    if (d->output_format != WEFT_FORMAT_DENSE) {
        bytes[WEFT_REGION_STAGING] = weft_divide_up(d->result_count, beat) * beat;
    }
    return weft_planners[d->op]->size_regions(problem, d, bytes);
}

static int64_t spaced(int64_t bytes) {
    return (weft_divide_up(bytes, PAGE_BYTES) + 1) * PAGE_BYTES;
}

// At any beat of the address space that leaves the regions room, and often at its very end.
static int64_t draw_first_address(const int64_t *bytes, int64_t beat, uint64_t seed) {
    weft_random random = weft_random_stream(seed, "addresses");
    int64_t last = UINT32_MAX;
    for (int kind = 0; kind < WEFT_REGION_COUNT; kind++) {
        last -= spaced(bytes[kind]);
    }
    const int64_t beats = weft_greatest(last, 0) / beat;
    return (weft_one_in(&random, 8) ? beats : weft_draw(&random, 0, beats)) * beat;
}

void weft_job_move(weft_job *job, weft_region_kind kind, uint32_t address) {
    weft_descriptor *d = &job->descriptor;
    uint32_t *const fields[WEFT_REGION_COUNT] = {
        &d->input_address,
        &d->weight_address,
        &d->bias_address,
        &d->multiplier_address,
        &d->shift_address,
        &d->value_address,
        &d->mask_address,
        &d->residual_address,
        &d->table_address,
        &d->score_address,
        &d->output_address,
        d->output_format == WEFT_FORMAT_DENSE ? &d->output_address : &d->image_address};
    job->regions[kind].address = *fields[kind] = address;
}

static bool place_regions(weft_problem problem, const weft_job_request *request, weft_job *job,
                          weft_error *error) {
    const weft_descriptor *d = &job->descriptor;
    int64_t bytes[WEFT_REGION_COUNT] = {0};
    if (!size_regions(problem, d, job->array.bus_bytes, bytes)) {
        return weft_fail_no_memory(error);
    }

    int64_t address = request->has_random_blocking
                          ? draw_first_address(bytes, job->array.bus_bytes, request->blocking_seed)
                          : FIRST_ADDRESS;
    for (int kind = 0; kind < WEFT_REGION_COUNT; kind++) {
        job->regions[kind].bytes = (uint32_t)bytes[kind];
        weft_job_move(job, kind, (uint32_t)address);
        address += spaced(bytes[kind]);
    }
    return address <= UINT32_MAX ||
           weft_fail(error, WEFT_EXIT_BAD_INPUT,
                     "the layer's tensors take %lld bytes, and the accelerator addresses 4 GiB",
                     (long long)address);
}

bool weft_accept_blocking(weft_descriptor *descriptor, weft_problem problem, weft_array array) {
    descriptor->stage_results =
        descriptor->output_format != WEFT_FORMAT_DENSE && !weft_results_come_in_order(descriptor);
    return weft_descriptor_matches(descriptor, problem, array);
}

static double density_of(const weft_tensor *tensor) {
    return (double)weft_tensor_nonzeros(tensor) / (double)weft_tensor_size(tensor);
}

bool weft_job_plan(weft_problem problem, const weft_job_request *request, weft_job *job,
                   weft_error *error) {
    *job = (weft_job){.array = weft_with_defaults(request->array)};
    const weft_op op = weft_op_of(problem);
    if (!weft_limits_of(job->array.dataflow)->runs[op]) {
#define NAME(name) name,
        static const char *const names[] = {WEFT_OP_NAMES(NAME)};
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "%s runs only with `dataflow: %s`", names[op],
                         weft_dataflows_running(op).text);
    }
    weft_descriptor *d = &job->descriptor;
    if (!weft_planners[op]->describe(problem, request, d, error)) {
        return false;
    }

    if (d->reduction == WEFT_REDUCER_MAX && !weft_limits_of(job->array.dataflow)->takes_maximum) {
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "this dataflow cannot take a maximum");
    }

    d->mode = request->mode;
    d->split = request->split;
    d->input_format = request->input_format;
    d->weight_format = request->weight_format;
    d->value_format = request->value_format;
    if (request->output_format != WEFT_FORMAT_DENSE && weft_result_bytes(d) == 1) {
        d->output_format = request->output_format;
        d->result_count = (uint32_t)weft_least(weft_result_count(d), UINT32_MAX);
    }
    d->input_zero_point = (uint8_t)input_of(problem)->zero_point;
    d->weight_zero_point = (uint8_t)weight_of(problem)->zero_point;
    d->input_unsigned = input_of(problem)->is_unsigned;
    d->weight_unsigned = weight_of(problem)->is_unsigned;

    const weft_planning planning = {
        .array = job->array,
        .engine = weft_host_engine_of(job->array),
        .geometry = weft_geometry_of(d, job->array),
        .memory = weft_planned_memory(request),
        .input = weft_sparsity_of(density_of(input_of(problem)->tensor)),
        .weight = weft_sparsity_of(density_of(weight_of(problem)->tensor)),
        .is_format_free = request->is_format_free,
        .wish = request->wish,
    };
    weft_planners[op]->choose_blocks(d, problem, &planning);
    if ((request->wish.pixels || request->wish.filters) && d->block_width == 0) {
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "no block of the wished size fits");
    }

    if (request->has_random_blocking && weft_accept_blocking(d, problem, job->array)) {
        weft_randomise_blocking(d, problem, job->array, request->blocking_seed);
    }
    return place_regions(problem, request, job, error) &&
           (weft_accept_blocking(d, problem, job->array) ||
            weft_fail(
                error, WEFT_EXIT_BAD_INPUT,
                "the layer does not fit the descriptor: sizes, the result's too, must be below "
                "2^24, and stride, dilation and padding below 2^16"));
}

bool weft_job_load(weft_job *job, weft_problem problem, weft_error *error) {
    weft_region *regions = job->regions;
    weft_job_free(job);
    for (int kind = 0; kind < WEFT_REGION_COUNT; kind++) {
        const size_t bytes =
            (size_t)weft_divide_up(regions[kind].bytes, WEFT_MAX_BUS_BYTES) * WEFT_MAX_BUS_BYTES;
        if (bytes > 0) {
            regions[kind].data = malloc(bytes);
            if (!regions[kind].data) {
                return weft_fail_no_memory(error);
            }
            memset(regions[kind].data, UNWRITTEN_BYTE, bytes);
        }
    }
    weft_image_encode(input_of(problem), job->descriptor.input_format,
                      regions[WEFT_REGION_INPUT].data);
    weft_image_encode(weight_of(problem), job->descriptor.weight_format,
                      regions[WEFT_REGION_WEIGHT].data);
    return weft_planners[job->descriptor.op]->store(problem, job) || weft_fail_no_memory(error);
}

void weft_job_free(weft_job *job) {
    for (int kind = 0; kind < WEFT_REGION_COUNT; kind++) {
        free(job->regions[kind].data);
        job->regions[kind].data = NULL;
    }
}
