#include "harness/report/network.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "harness/report/figures.h"
#include "harness/report/json.h"

static bool has_softmax(const weft_network *network) {
    for (size_t port = 0; port < network->output_count; port++)
        if (network->nodes[network->outputs[port].node].op == WEFT_NETWORK_SOFTMAX)
            return true;
    return false;
}

// NAN without values, or without an `expect`.
static double distance_of(const weft_network_run *run, size_t port) {
    const weft_network *network = run->compilation.network;
    return run->has_outputs && network->outputs[port].expect
               ? weft_network_distance(network, &network->outputs[port], run->outputs[port])
               : NAN;
}

static json_t *outputs_json(const weft_network_run *run) {
    const weft_network *network = run->compilation.network;
    json_t *list = json_array();
    for (size_t port = 0; port < network->output_count; port++)
        list = weft_json_with_item(
            list, json_pack("{so so}", "name", weft_json_text(network->outputs[port].name),
                            "distance", weft_json_real(distance_of(run, port))));
    return list;
}

static json_t *or_null(json_t *value) {
    return value ? value : json_null();
}

json_t *weft_json_network(const weft_network_run *run) {
    const weft_compilation *program = &run->compilation;
    const weft_task_result *result = &run->whole.result;
    json_t *sides = weft_json_layer("", "", &run->whole.outline, result, "");
    const json_t *counters = weft_layer_counters(sides);
    json_t *network = json_pack(
        "{sO sO sI sI sI sI so so}", "cycles", or_null(json_object_get(counters, "cycles")),
        "bytes", or_null(json_object_get(counters, "bytes")), "memory_bytes",
        (json_int_t)program->file->bytes + program->arena_bytes, "program_bytes",
        (json_int_t)program->file->bytes, "arena_bytes", (json_int_t)program->arena_bytes, "jobs",
        (json_int_t)run->whole.job_count, "on_host",
        has_softmax(program->network) ? json_pack("[s]", "softmax") : json_array(), "outputs",
        outputs_json(run));
    static const char *const kept[] = {"values_hash", "notes",  "options", "rtl",
                                       "golden",      "energy", "seconds", "activity"};
    bool ok = sides != NULL;
    for (size_t key = 0; ok && key < sizeof kept / sizeof *kept; key++) {
        json_t *value = json_object_get(sides, kept[key]);
        ok = !value || json_object_set(network, kept[key], value) == 0;
    }
    json_decref(sides);
    if (ok)
        return network;
    json_decref(network);
    return NULL;
}

// Those of the layer's last job; NULL where there is none, or it is the layer's own node.
static const weft_network_node *fused_node(const weft_network_run *run,
                                           const weft_network_layer *layer, size_t which) {
    const weft_step *step =
        weft_step_at(&run->compilation, layer->first_job + layer->job_count - 1);
    return step->fused[which] == layer->node ? NULL : step->fused[which];
}

json_t *weft_json_jobs(const weft_network_run *run, const weft_network_layer *layer) {
    json_t *fused = json_array();
    for (size_t which = 0; which < WEFT_FUSED_COUNT; which++)
        if (fused_node(run, layer, which))
            fused = weft_json_with_item(fused, weft_json_text(fused_node(run, layer, which)->name));
    return json_pack("{sI sI so}", "first_job", (json_int_t)layer->first_job, "jobs",
                     (json_int_t)layer->job_count, "fused", fused);
}

void weft_list_network(FILE *stream, const weft_network_run *run) {
    const weft_network_layer *const end = run->layers + run->layer_count;
    int width = 0;
    for (const weft_network_layer *layer = run->layers; layer < end; layer++)
        if ((int)strlen(layer->node->name) > width)
            width = (int)strlen(layer->node->name);
    for (const weft_network_layer *layer = run->layers; layer < end; layer++) {
        const int64_t last = layer->first_job + layer->job_count - 1;
        fprintf(stream, "%-*s  %-12s  job %" PRId64, width, layer->node->name,
                weft_network_op_name(layer->node->op), layer->first_job);
        if (last > layer->first_job)
            fprintf(stream, " to %" PRId64, last);
        fprintf(
            stream, " -> %s %s", weft_shape_print(&layer->node->shape).text,
            weft_format_name(weft_step_at(&run->compilation, last)->destination.tensor->format));
        for (size_t which = 0; which < WEFT_FUSED_COUNT; which++)
            if (fused_node(run, layer, which))
                fprintf(stream, ", with %s", fused_node(run, layer, which)->name);
        fputc('\n', stream);
    }
}

void weft_print_program(FILE *stream, const weft_compilation *compilation) {
    fprintf(stream,
            "program: %" PRId64 " job%s in %" PRIu32 " bytes, and an arena of %" PRId64 "%s\n",
            compilation->steps.length, compilation->steps.length == 1 ? "" : "s",
            compilation->file->bytes, compilation->arena_bytes,
            has_softmax(compilation->network) ? "; the driver does the softmax" : "");
}

void weft_print_network(FILE *stream, const weft_network_run *run) {
    const weft_network *network = run->compilation.network;
    const weft_verdict *verdict = &run->whole.result.verdict;
    const weft_side *side = verdict->rtl.ran ? &verdict->rtl : &verdict->golden;
    weft_print_program(stream, &run->compilation);
    if (side->finished)
        fprintf(stream, "network: %" PRIu64 " cycles from the one start to the one done\n",
                side->counters.value[WEFT_COUNTER_CYCLES]);
    for (size_t port = 0; port < network->output_count; port++)
        if (!isnan(distance_of(run, port)))
            fprintf(stream, "output %s: at most %.3g steps from `expect`\n",
                    network->outputs[port].name, distance_of(run, port));
}
