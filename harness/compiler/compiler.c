#include <stdlib.h>
#include <string.h>

#include "golden/job/outside.h"
#include "harness/compiler/passes.h"

bool weft_blame_node(const weft_network *network, const weft_network_node *node,
                     weft_error *error) {
    return weft_fail_at(error, "%s:%d: node %.200s", network->path, node->line, node->name);
}

// One program runs on one build, in one memory.
static bool check_options(const weft_network *network, weft_error *error) {
    static const weft_option shared[] = {
        WEFT_OPTION_DATAFLOW,         WEFT_OPTION_ARRAY,           WEFT_OPTION_BANKS,
        WEFT_OPTION_INTERSECT_WINDOW, WEFT_OPTION_INTERSECT_DEPTH, WEFT_OPTION_BUFFER_SIZE,
        WEFT_OPTION_BUS_WIDTH,        WEFT_OPTION_BANDWIDTH,       WEFT_OPTION_LATENCY,
        WEFT_OPTION_BACK_PRESSURE,    WEFT_OPTION_DISTURBANCE};
    if (!weft_options_check(&network->options, error))
        return weft_fail_at(error, "%s", network->path);
    if (weft_outside_engine_of(weft_options_hardware(&network->options).dataflow))
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "%s: an outside engine runs layers, not a whole network; give it the "
                         "workload.yaml that weft-import wrote",
                         network->path);
    for (size_t index = 0; index < network->node_count; index++)
        for (size_t i = 0; i < sizeof shared / sizeof *shared; i++)
            if (strcmp(weft_options_get(&network->nodes[index].options, shared[i]).text,
                       weft_options_get(&network->options, shared[i]).text) != 0) {
                weft_fail(error, WEFT_EXIT_BAD_INPUT,
                          "`%s` holds for a whole program, so give it in the file's `options`",
                          weft_option_describe(shared[i])->name);
                return weft_blame_node(network, &network->nodes[index], error);
            }
    return true;
}

bool weft_compile(const weft_network *network, weft_compilation *compilation, weft_error *error) {
    *compilation = (weft_compilation){network, .array = weft_options_hardware(&network->options)};
    return check_options(network, error) && weft_lower(compilation, error) &&
           weft_compilation_evaluate(compilation, error) && weft_plan_steps(compilation, error) &&
           weft_link(compilation, error);
}

static void free_step(weft_step *step) {
    weft_tensor_free(step->conv.input.tensor);
    weft_tensor_free(step->attention.query.tensor);
    weft_tensor_free(step->attention.key.tensor);
    weft_tensor_free(step->attention.value.tensor);
    if (step->owns_weights) {
        weft_tensor_free(step->conv.weight.tensor);
        free(step->conv.requant.multiplier);
    }
    free(step->results);
    free(step);
}

void weft_compilation_free(weft_compilation *compilation) {
    for (int64_t position = 0; position < compilation->steps.length; position++) {
        free_step(weft_step_at(compilation, position));
        if (compilation->jobs)
            weft_job_free(&compilation->jobs[position]);
    }
    for (int64_t index = 0; index < compilation->tensors.length; index++) {
        free(weft_activation_at(compilation, index)->values);
        free(weft_activation_at(compilation, index));
    }
    weft_vector_free(&compilation->steps);
    weft_vector_free(&compilation->tensors);
    free(compilation->of_node);
    free(compilation->outputs);
    free(compilation->jobs);
    free((void *)compilation->list.jobs);
    free(compilation->file);
    *compilation = (weft_compilation){0};
}
