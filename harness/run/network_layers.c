#include "harness/run/network_layers.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/hash.h"

static weft_shape shape_of(const weft_operand *operand) {
    weft_shape shape = {.ranks = weft_tensor_ranks(operand->tensor)};
    memcpy(shape.at, weft_tensor_shape(operand->tensor), (size_t)shape.ranks * sizeof *shape.at);
    return shape;
}

// A layer's tensors are those of its last job.
static void outline_job(weft_network_layer *layer, const weft_step *step) {
    static const weft_target targets[] = {WEFT_TARGET_INPUT, WEFT_TARGET_WEIGHT, WEFT_TARGET_VALUE};
    weft_outline *outline = &layer->outline;
    const weft_outline *own = &layer->node->layer.outline;
    const int64_t macs = outline->dense_macs;
    *outline =
        step->owns_weights ? (weft_outline){.operand_count = 2, .keys = {"input", "weight"}} : *own;
    outline->dense_macs =
        macs + (step->problem.conv ? weft_conv_dense_macs(&step->conv) : own->dense_macs);
    for (int operand = 0; operand < outline->operand_count && operand <= WEFT_OPERAND_VALUE;
         operand++)
        outline->shapes[operand] = shape_of(
            weft_operators[weft_op_of(step->problem)]->operand(step->problem, targets[operand]));
    outline->result = weft_step_layout(step);
    if (layer->job_count > 1 && step->destination.tensor->node)
        outline->result.shape = step->destination.tensor->node->shape;
}

bool weft_open_network_run(const weft_network *network, weft_network_run *run, weft_error *error) {
    *run = (weft_network_run){0};
    if (!weft_compile(network, &run->compilation, error))
        return false;
    const int64_t jobs = run->whole.job_count = run->compilation.steps.length;
    run->layers = calloc((size_t)jobs, sizeof *run->layers);
    if (!run->layers)
        return weft_fail_no_memory(error);
    for (int64_t position = 0; position < jobs; position++) {
        const weft_step *step = weft_step_at(&run->compilation, position);
        if (position == 0 || run->layers[run->layer_count - 1].node != step->node)
            run->layers[run->layer_count++] =
                (weft_network_layer){step->node, .first_job = position};
        weft_network_layer *layer = &run->layers[run->layer_count - 1];
        layer->job_count++;
        outline_job(layer, step);
    }
    run->failed_layer = run->layer_count;
    return true;
}

void weft_network_run_free(weft_network_run *run) {
    for (size_t port = 0; run->outputs && port < run->compilation.network->output_count; port++)
        free(run->outputs[port]);
    free(run->outputs);
    free(run->layers);
    json_decref(run->whole.result.activity);
    weft_compilation_free(&run->compilation);
    *run = (weft_network_run){0};
}

weft_network_layer *weft_layer_of_job(const weft_network_run *run, int64_t position) {
    size_t low = 0, high = run->layer_count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(run->layers[middle].first_job <= position ? &low : &high) = middle;
    }
    return &run->layers[low];
}

void weft_add_job_to_layer(weft_network_run *run, int64_t position, const weft_verdict *job,
                           const int32_t *values) {
    weft_network_layer *layer = weft_layer_of_job(run, position);
    weft_task_result *result = &layer->result;
    weft_verdict *total = &result->verdict;
    const bool is_first = position == layer->first_job;
    const int64_t written = total->stored_bytes[WEFT_REGION_OUTPUT];
    weft_verdict_add(total, job, is_first);
    memcpy(total->stored_bytes, job->stored_bytes, sizeof total->stored_bytes);
    total->stored_bytes[WEFT_REGION_OUTPUT] +=
        job->output_format == WEFT_FORMAT_DENSE ? written : 0;
    for (int region = 0; region < WEFT_REGION_COUNT; region++)
        total->needed_bytes[region] += job->needed_bytes[region];

    result->formats[WEFT_OPERAND_INPUT] = job->input_format;
    result->formats[WEFT_OPERAND_WEIGHT] = job->weight_format;
    result->operand_bytes[WEFT_OPERAND_INPUT] = job->stored_bytes[WEFT_REGION_INPUT];
    result->operand_bytes[WEFT_OPERAND_WEIGHT] = job->stored_bytes[WEFT_REGION_WEIGHT];
    result->operand_bytes[WEFT_OPERAND_VALUE] = job->stored_bytes[WEFT_REGION_VALUE];
    const weft_step *step = weft_step_at(&run->compilation, position);
    result->has_values = values && (is_first || result->has_values);
    for (int64_t i = 0, size = weft_shape_size(&step->shape); values && i < size; i++)
        result->values_hash = weft_hash_number(result->values_hash, (uint32_t)values[i]);
    if (step->destination.tensor->node)
        result->scale = step->destination.tensor->node->scale;
}

static void describe(weft_task_result *result, const weft_options *options, bool attends,
                     const weft_run_flags *flags) {
    result->is_loaded = true;
    result->options = weft_options_in_effect(options, attends, flags->with_rtl);
    result->options.output_format = result->verdict.output_format;
    const weft_side *side = flags->with_rtl ? &result->verdict.rtl : &result->verdict.golden;
    if (side->finished)
        result->energy = weft_energy_estimate(&flags->energy_table, weft_options_hardware(options),
                                              attends, &side->counters);
}

void weft_finish_layers(weft_network_run *run, const weft_run_flags *flags) {
    weft_verdict *whole = &run->whole.result.verdict;
    const weft_side rtl = whole->rtl, golden = whole->golden;
    bool any_attends = false;
    for (size_t index = 0; index < run->layer_count; index++) {
        weft_network_layer *layer = &run->layers[index];
        const weft_verdict *verdict = &layer->result.verdict;
        const bool attends = layer->node->op == WEFT_NETWORK_ATTENTION;
        any_attends |= attends;
        layer->result.findings = layer->node->layer.findings;
        layer->result.logit_scale = layer->node->layer.logit_scale;
        describe(&layer->result, &layer->node->options, attends, flags);
        weft_verdict_add(whole, verdict, index == 0);
        run->whole.outline.dense_macs += layer->outline.dense_macs;
        whole->stored_bytes[WEFT_REGION_OUTPUT] += verdict->stored_bytes[WEFT_REGION_OUTPUT];
        for (int region = 0; region < WEFT_REGION_COUNT; region++)
            whole->needed_bytes[region] += verdict->needed_bytes[region];
    }
    whole->rtl = rtl; // as read at the end, and not as summed
    whole->golden = golden;
    whole->wrapped = 0; // their layers warn of them
    describe(&run->whole.result, &run->compilation.network->options, any_attends, flags);
}
