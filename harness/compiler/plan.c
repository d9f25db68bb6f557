// Plans each job, and keeps a tensor compressed where its writer and its readers together are
// predicted to be faster for it.
#include <stdlib.h>

#include "golden/formats/image.h"
#include "golden/job/conv.h"
#include "harness/compiler/passes.h"
#include "harness/driver/request.h"
#include "harness/workload/format.h"

// A shorter job has nothing to gain, and a longer one too little for the time that it would take.
enum { LEAST_REFINED_CYCLES = 1000, MOST_REFINED_MACS = 1 << 22 };

typedef struct {
    weft_compilation *compilation;
    int64_t *cycles, *trial_cycles; // of each job; 0 until they are needed
    weft_error *error;
} planning;

weft_job_request weft_step_request(const weft_compilation *compilation, int64_t position) {
    const weft_step *step = weft_step_at(compilation, position);
    const weft_options *options = &step->node->options;
    weft_job_request request = weft_request_of(options);
    request.wish = step->choice.block;
    request.blocking_seed += (uint64_t)position;
    request.input_format = step->reads[WEFT_READ_INPUT]->format;
    request.output_format = step->destination.tensor->format;
    bool *is_free = &request.is_format_free[WEFT_TARGET_WEIGHT];
    if (step->problem.attention) {
        request.weight_format = step->reads[WEFT_READ_KEY]->format;
    } else if (step->choice.has_format) {
        request.weight_format = step->choice.format;
    } else if (step->owns_weights) {
        request.weight_format = weft_activation_format(&step->conv.weight, false, options);
        *is_free = weft_is_activation_format_free(options);
    } else {
        request.weight_format = step->node->layer.formats[WEFT_OPERAND_WEIGHT];
        *is_free = step->node->layer.is_format_free[WEFT_OPERAND_WEIGHT];
    }
    return request;
}

static bool plan(const planning *p, int64_t position, weft_job *job) {
    const weft_step *step = weft_step_at(p->compilation, position);
    const weft_job_request request = weft_step_request(p->compilation, position);
    if (!weft_job_plan(step->problem, &request, job, p->error))
        return weft_blame_node(p->compilation->network, step->node, p->error);
    if (step->problem.conv && request.output_format == WEFT_FORMAT_DENSE) {
        const weft_destination *to = &step->destination;
        job->descriptor.output_stride_0 = (uint32_t)to->strides[0];
        job->descriptor.output_stride_1 = (uint32_t)to->strides[1];
        job->descriptor.output_stride_2 = (uint32_t)to->strides[2];
        job->regions[WEFT_REGION_OUTPUT].bytes =
            (uint32_t)(weft_result_place(step, weft_shape_size(&step->shape) - 1) + 1 - to->offset);
    }
    return true;
}

// As for the planner, neither the mode nor the real bandwidth changes a choice.
static bool predict(const planning *p, int64_t position, int64_t *cycles) {
    const weft_step *step = weft_step_at(p->compilation, position);
    weft_job job;
    if (!plan(p, position, &job))
        return false;
    job.descriptor.mode = WEFT_MODE_SKIP;
    const weft_job_request request = weft_request_of(&step->node->options);
    const weft_memory_timing memory = weft_planned_memory(&request);
    weft_counters counters;
    if (weft_predict(step->problem, &job.descriptor, job.array, memory, NULL, &counters) != WEFT_OK)
        return weft_fail_no_memory(p->error); // the planner has checked the descriptor
    *cycles = (int64_t)counters.value[WEFT_COUNTER_CYCLES];
    return true;
}

static bool touches(const weft_step *step, const weft_activation *tensor) {
    return step == tensor->writer || step->reads[WEFT_READ_INPUT] == tensor ||
           step->reads[WEFT_READ_KEY] == tensor;
}

static int32_t stored_zero_point(const weft_step *step) {
    if (step->problem.attention)
        return step->attention.value.zero_point;
    return step->conv.addition || step->conv.lookup ? step->conv.final_zero_point
                                                    : step->conv.requant.zero_point;
}

// An operand that its readers make of the tensor, if it can be compressed; otherwise NULL. Its
// image leaves out one value, which all of them must take for zero.
static const weft_operand *as_operand(const planning *p, int64_t written,
                                      const weft_activation *tensor) {
    const weft_operand *operand = NULL;
    if (!tensor->writer || tensor->is_output)
        return NULL;
    for (int64_t position = written + 1; position <= tensor->last_read; position++) {
        const weft_step *step = weft_step_at(p->compilation, position);
        for (weft_read read = 0; read < WEFT_READ_COUNT; read++) {
            if (step->reads[read] != tensor)
                continue;
            if (read > WEFT_READ_KEY)
                return NULL;
            operand = weft_operators[weft_op_of(step->problem)]->operand(
                step->problem, read == WEFT_READ_KEY ? WEFT_TARGET_WEIGHT : WEFT_TARGET_INPUT);
            if (operand->zero_point != stored_zero_point(tensor->writer))
                return NULL;
        }
    }
    return operand;
}

static bool keep_if_faster(const planning *p, int64_t written, weft_activation *tensor,
                           weft_format format) {
    int64_t gain = 0;
    for (int64_t position = written; position <= tensor->last_read; position++) {
        if (!touches(weft_step_at(p->compilation, position), tensor))
            continue;
        if (p->cycles[position] == 0 && !predict(p, position, &p->cycles[position]))
            return false;
        tensor->format = format;
        const bool ok = predict(p, position, &p->trial_cycles[position]);
        tensor->format = WEFT_FORMAT_DENSE;
        if (!ok) // a compressed result has a smaller limit
            return p->error->status == WEFT_EXIT_BAD_INPUT;
        gain += p->cycles[position] - p->trial_cycles[position];
    }
    for (int64_t position = written; gain > 0 && position <= tensor->last_read; position++)
        if (touches(weft_step_at(p->compilation, position), tensor))
            p->cycles[position] = p->trial_cycles[position];
    tensor->format = gain > 0 ? format : WEFT_FORMAT_DENSE;
    return true;
}

static bool choose_format(const planning *p, int64_t written) {
    const weft_step *step = weft_step_at(p->compilation, written);
    weft_activation *tensor = step->destination.tensor;
    const weft_operand *operand = as_operand(p, written, tensor);
    const weft_options *options = &step->node->options;
    if (!operand)
        return true;
    const int asked =
        options->output_format != WEFT_FORMAT_DENSE ? (int)options->output_format : options->format;
    if (asked == WEFT_FORMAT_DENSE || asked == WEFT_FORMAT_BITMASK || asked == WEFT_FORMAT_RLE) {
        tensor->format = (weft_format)asked;
        return true;
    }
    const int64_t bitmask = weft_image_bytes(operand->tensor, WEFT_FORMAT_BITMASK);
    const int64_t rle = weft_image_bytes(operand->tensor, WEFT_FORMAT_RLE);
    return (bitmask >= tensor->size && rle >= tensor->size) ||
           keep_if_faster(p, written, tensor,
                          rle < bitmask ? WEFT_FORMAT_RLE : WEFT_FORMAT_BITMASK);
}

static bool try_choice(const planning *p, int64_t position, weft_plan_choice choice) {
    weft_step *step = weft_step_at(p->compilation, position);
    const weft_plan_choice before = step->choice;
    int64_t cycles = INT64_MAX;
    step->choice = choice;
    if (!predict(p, position, &cycles) && p->error->status != WEFT_EXIT_BAD_INPUT)
        return false;
    if (cycles < p->cycles[position])
        p->cycles[position] = cycles;
    else
        step->choice = before;
    return true;
}

// From a quarter to four times the pixels and the filters of the job's block.
static bool try_blocks(const planning *p, int64_t position) {
    static const int eighths[] = {2, 3, 4, 6, 8, 11, 16, 32};
    enum { SIZES = sizeof eighths / sizeof *eighths };
    weft_plan_choice choice = weft_step_at(p->compilation, position)->choice;
    weft_job job;
    bool ok = plan(p, position, &job);
    for (int i = 0; ok && i < SIZES * SIZES; i++) {
        choice.block = (weft_block_wish){
            weft_divide_up(weft_block_pixels(&job.descriptor) * eighths[i / SIZES], 8),
            weft_divide_up(weft_block_filters(&job.descriptor) * eighths[i % SIZES], 8)};
        ok = try_choice(p, position, choice);
    }
    return ok;
}

static bool try_weight_formats(const planning *p, int64_t position) {
    const weft_step *step = weft_step_at(p->compilation, position);
    const weft_tensor *weights = step->conv.weight.tensor;
    bool ok = true;
    if (!weft_step_request(p->compilation, position).is_format_free[WEFT_TARGET_WEIGHT])
        return true;
    for (weft_format format = 0; ok && format < WEFT_FORMAT_COUNT; format++)
        if (weft_image_bytes(weights, format) <= weft_tensor_size(weights) &&
            (format != WEFT_FORMAT_TWO_OF_FOUR || weft_first_crowded_group(weights) < 0))
            ok = try_choice(p, position, (weft_plan_choice){step->choice.block, true, format});
    return ok;
}

// The planner's costs are estimates, and least exact for a short job, whose start and end weigh
// most. So for those, other formats of the weights and other blocks are predicted too.
static bool refine(const planning *p, int64_t position) {
    const weft_step *step = weft_step_at(p->compilation, position);
    int64_t *cycles = &p->cycles[position];
    if (!step->problem.conv || weft_conv_dense_macs(&step->conv) > MOST_REFINED_MACS ||
        step->node->options.blocking == WEFT_BLOCKING_RANDOM)
        return true;
    if (*cycles == 0 && !predict(p, position, cycles))
        return false;
    return *cycles < LEAST_REFINED_CYCLES ||
           (try_weight_formats(p, position) && try_blocks(p, position));
}

bool weft_plan_steps(weft_compilation *compilation, weft_error *error) {
    const int64_t count = compilation->steps.length;
    int64_t *cycles = calloc(2 * (size_t)count, sizeof *cycles);
    weft_listed_job *listed = calloc((size_t)count, sizeof *listed);
    compilation->list = (weft_job_list){listed, count};
    compilation->jobs = calloc((size_t)count, sizeof *compilation->jobs);
    if (!cycles || !listed || !compilation->jobs) {
        free(cycles);
        return weft_fail_no_memory(error);
    }
    bool ok = true;
    for (int64_t position = 0; ok && position < count; position++) {
        const planning p = {compilation, cycles, cycles + count, error};
        weft_job *job = &compilation->jobs[position];
        listed[position] =
            (weft_listed_job){weft_step_at(compilation, position)->problem, &job->descriptor};
        ok = choose_format(&p, position) && refine(&p, position) && plan(&p, position, job);
    }
    free(cycles);
    return ok;
}
