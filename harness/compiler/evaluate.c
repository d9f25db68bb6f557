// The values of every job, from the golden kernels. Each reads what the jobs before it stored.
#include <stdlib.h>
#include <string.h>

#include "golden/fibertree/bits.h"
#include "golden/formats/attention.h"
#include "golden/timing/timing.h"
#include "harness/compiler/passes.h"

static bool untile_values(weft_operand *value, const weft_activation *tiles) {
    const int64_t *shape = weft_tensor_shape(value->tensor);
    int8_t *values = malloc((size_t)tiles->size);
    for (int64_t i = 0; values && i < tiles->size; i++)
        values[weft_untiled_value(shape[1], shape[2], WEFT_FORMAT_DENSE, i)] = tiles->values[i];
    const bool ok = values && weft_refill_operand(value, values);
    free(values);
    return ok;
}

static bool read_operands(weft_step *step) {
    weft_activation *const *reads = step->reads;
    if (step->problem.attention)
        return weft_refill_operand(&step->attention.query, reads[WEFT_READ_INPUT]->values) &&
               weft_refill_operand(&step->attention.key, reads[WEFT_READ_KEY]->values) &&
               untile_values(&step->attention.value, reads[WEFT_READ_VALUE]);
    if (reads[WEFT_READ_RESIDUAL])
        step->conv.residual = reads[WEFT_READ_RESIDUAL]->values;
    return weft_refill_operand(&step->conv.input, reads[WEFT_READ_INPUT]->values);
}

static weft_status evaluate_step(weft_step *step, weft_array array) {
    const size_t count = (size_t)weft_shape_size(&step->shape);
    step->results = step->results ? step->results : malloc(count);
    int32_t *results = malloc(count * sizeof *results);
    const weft_status status =
        results && step->results && read_operands(step)
            ? weft_compute(step->problem, array, step->node->options.split, results, &step->summary)
            : WEFT_NO_MEMORY;
    int8_t *values = step->destination.tensor->values;
    for (size_t i = 0; status == WEFT_OK && i < count; i++)
        values[weft_result_place(step, (int64_t)i)] = step->results[i] = (int8_t)results[i];
    free(results);
    return status;
}

// The size of a compressed operand follows its values.
static void measure_operands(weft_job *job, weft_problem problem) {
    const weft_operator *op = weft_operators[weft_op_of(problem)];
    job->regions[WEFT_REGION_INPUT].bytes = (uint32_t)weft_image_bytes(
        op->operand(problem, WEFT_TARGET_INPUT)->tensor, job->descriptor.input_format);
    job->regions[WEFT_REGION_WEIGHT].bytes = (uint32_t)weft_image_bytes(
        op->operand(problem, WEFT_TARGET_WEIGHT)->tensor, job->descriptor.weight_format);
}

bool weft_compilation_evaluate(weft_compilation *compilation, weft_error *error) {
    for (int64_t index = 0; index < compilation->tensors.length; index++) {
        weft_activation *tensor = weft_activation_at(compilation, index);
        if (tensor->size > 0 && !tensor->values &&
            !(tensor->values = calloc((size_t)tensor->size, 1)))
            return weft_fail_no_memory(error);
        if (tensor->is_given && tensor->values)
            memcpy(tensor->values, tensor->node->values, (size_t)tensor->size);
    }
    for (int64_t position = 0; position < compilation->steps.length; position++) {
        weft_step *step = weft_step_at(compilation, position);
        const weft_status status = evaluate_step(step, compilation->array);
        if (status == WEFT_NO_MEMORY)
            return weft_fail_no_memory(error);
        if (status != WEFT_OK) {
            weft_fail(error, WEFT_EXIT_MISMATCH, "the golden model refuses one of its jobs");
            return weft_blame_node(compilation->network, step->node, error);
        }
        if (compilation->jobs)
            measure_operands(&compilation->jobs[position], step->problem);
    }
    return true;
}
