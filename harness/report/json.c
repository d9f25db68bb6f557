#include "harness/report/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "golden/formats/image.h"
#include "golden/job/outside.h"
#include "harness/base/counters.h"
#include "harness/base/json.h"
#include "harness/base/output.h"
#include "harness/report/divergence.h"
#include "harness/report/energy.h"
#include "harness/report/limit.h"
#include "harness/report/remarks.h"
#include "harness/run/bounds.h"

enum { SCHEMA = 1 };

static json_t *with_detail(json_t *object, const char *key, weft_detail detail) {
    return detail.applies ? weft_json_with(object, key, json_integer(detail.value)) : object;
}

json_t *weft_json_option(weft_option_value value) {
    switch (value.kind) {
    case WEFT_VALUE_WORD:
        return json_string(value.text);
    case WEFT_VALUE_INTEGER:
        return json_integer(value.integer);
    case WEFT_VALUE_REAL:
        return json_real(value.real);
    default:
        return json_null();
    }
}

static json_t *options_json(const weft_options *used) {
    json_t *object = json_object();
    for (weft_option option = 0; option < WEFT_OPTION_COUNT; option++)
        object = weft_json_with(object, weft_option_describe(option)->name,
                                weft_json_option(weft_options_get(used, option)));
    return object;
}

// A name such as "bytes.read" goes into the object "bytes".
static json_t *with_counter(json_t *object, const char *name, uint64_t value) {
    const char *dot = strchr(name, '.');
    if (!dot)
        return weft_json_with(object, name, json_integer((json_int_t)value));
    char key[32];
    snprintf(key, sizeof key, "%.*s", (int)(dot - name), name);
    json_t *group = json_incref(json_object_get(object, key));
    return weft_json_with(object, key, with_counter(group ? group : json_object(), dot + 1, value));
}

static json_t *counters_json(const weft_side *side, weft_array array) {
    if (!side->finished)
        return json_null();
    json_t *object = json_object();
    for (weft_counter counter = 0; counter < WEFT_COUNTER_COUNT; counter++)
        object = with_counter(object, weft_counter_name(counter), side->counters.value[counter]);
    json_t *edges = json_array();
    for (int pe = 0; pe < weft_array_pes(array); pe++)
        edges =
            weft_json_with_item(edges, json_integer((json_int_t)side->counters.clock_edges[pe]));
    json_t *gates = json_object();
    for (int gate = 0; gate < side->counters.gate_count; gate++)
        gates = weft_json_with(gates, side->counters.gates[gate].name,
                               json_integer((json_int_t)side->counters.gates[gate].edges));
    return weft_json_with(weft_json_with(object, "clock_edges", edges), "gates", gates);
}

json_t *weft_json_mismatch(const weft_mismatch *mismatch, const char *rerun) {
    if (mismatch->kind == WEFT_MISMATCH_NONE)
        return json_null();
    json_t *object = json_pack("{ss so}", "kind", weft_mismatch_kind_name(mismatch->kind),
                               "message", weft_json_text(mismatch->message));
    object = with_detail(object, "cycle", mismatch->cycle);
    object = with_detail(object, "job", mismatch->job);
    object = with_detail(object, "pe", mismatch->pe);
    if (mismatch->counter[0])
        object = weft_json_with(object, "counter", json_string(mismatch->counter));
    if (mismatch->coordinate.ranks > 0)
        object = weft_json_with(object, "coordinate", weft_json_coordinate(&mismatch->coordinate));
    object = with_detail(object, "rtl", mismatch->rtl);
    object = with_detail(object, "golden", mismatch->golden);
    object = with_detail(object, "last_cycle", mismatch->last_cycle);
    object = weft_json_with_all(object, weft_json_finding(&mismatch->finding));
    if (mismatch->kind == WEFT_MISMATCH_EXPECT)
        object = weft_json_with(object, "expect", weft_json_real(mismatch->expected));
    return weft_json_with(object, "rerun", weft_json_text(rerun));
}

static json_t *bounds_json(const weft_task_result *result) {
    const weft_options *options = &result->options;
    weft_bounds bounds;
    if (!result->is_loaded ||
        !weft_roofline(&result->verdict, options->mode, options->array, options->memory, &bounds))
        return json_null();
    return json_pack("{sI sI sf sI sI sI sI}", "unique_bytes", (json_int_t)bounds.unique_bytes,
                     "no_reuse_bytes", (json_int_t)bounds.no_reuse_bytes, "intensity",
                     bounds.intensity, "compute", (json_int_t)bounds.compute, "transfer",
                     (json_int_t)bounds.transfer, "overlap", (json_int_t)bounds.overlap, "serial",
                     (json_int_t)bounds.serial);
}

// Without a `shape`, all of it is data.
static json_t *tensor_json(weft_format format, const weft_shape *shape, int64_t stored_bytes) {
    const int64_t metadata =
        shape ? weft_metadata_bytes(format, weft_shape_size(shape), stored_bytes) : 0;
    return json_pack("{ss sI sI}", "format", weft_format_name(format), "stored_bytes",
                     (json_int_t)stored_bytes, "metadata_bytes", (json_int_t)metadata);
}

static json_t *with_quantisation(json_t *tensor, const weft_quantisation *counts) {
    if (counts->scale == 0)
        return tensor;
    tensor = weft_json_with(tensor, "scale", weft_json_real(counts->scale));
    tensor = weft_json_with(tensor, "lost", json_integer(counts->lost));
    tensor = weft_json_with(tensor, "clipped", json_integer(counts->clipped));
    return weft_json_with(tensor, "raised", json_integer(counts->raised));
}

static json_t *tensors_json(const weft_outline *outline, const weft_task_result *result) {
    if (!result->is_loaded)
        return json_null();
    const int64_t *bytes = result->verdict.stored_bytes;
    json_t *object = json_object();
    for (int operand = 0; operand < outline->operand_count; operand++)
        object = weft_json_with(
            object, outline->keys[operand],
            with_quantisation(tensor_json(result->formats[operand], &outline->shapes[operand],
                                          result->operand_bytes[operand]),
                              &result->findings.operands[operand]));
    if (bytes[WEFT_REGION_MASK] > 0)
        object = weft_json_with(object, "mask",
                                tensor_json(WEFT_FORMAT_BITMASK, NULL, bytes[WEFT_REGION_MASK]));
    if (bytes[WEFT_REGION_BIAS] > 0)
        object = weft_json_with(
            object, "bias",
            with_quantisation(tensor_json(WEFT_FORMAT_DENSE, NULL, bytes[WEFT_REGION_BIAS]),
                              &result->findings.bias));
    return weft_json_with(object, "output",
                          tensor_json(result->verdict.output_format, &outline->result.shape,
                                      bytes[WEFT_REGION_OUTPUT]));
}

static json_t *with_attention(json_t *layer, const weft_task_result *result) {
    const weft_accuracy *accuracy = &result->verdict.accuracy;
    if (accuracy->applies) {
        layer = weft_json_with(layer, "scale", json_real(result->logit_scale));
        layer = weft_json_with(layer, "unmasked_macs", json_integer(result->verdict.unmasked_macs));
        layer = weft_json_with(
            layer, "accuracy",
            json_pack("{sf sf}", "worst_error", accuracy->worst_error, "bound", accuracy->bound));
    }
    const weft_mha_job *jobs = result->mha.jobs;
    if (jobs[0].scale == 0)
        return result->scale > 0 ? weft_json_with(layer, "output_scale", json_real(result->scale))
                                 : layer;
    json_t *cycles = json_object(), *lost = json_object();
    for (int job = 0; job < WEFT_MHA_JOBS && jobs[job].scale > 0; job++) {
        layer = weft_json_with(layer, weft_mha_scale_key(job), json_real(jobs[job].scale));
        cycles = with_detail(cycles, weft_mha_job_name(job), jobs[job].cycles);
        lost = with_detail(lost, weft_mha_job_name(job), jobs[job].lost);
    }
    return weft_json_with(weft_json_with(layer, "job_cycles", cycles), "job_lost", lost);
}

static json_t *engine_json(weft_dataflow dataflow) {
    const weft_outside_engine *engine = weft_outside_engine_of(dataflow);
    return json_pack("{ss so ss sb sb sb so}", "name", engine->name, "folder",
                     weft_json_text(engine->folder), "top", engine->top, "skips", engine->skips,
                     "wide-drain", engine->drains_wide, "rules", engine->rules != NULL, "hash",
                     weft_json_hash(engine->hash));
}

static json_t *with_run(json_t *layer, const weft_task_result *result) {
    const int64_t softmax = result->verdict.least_softmax_cycles;
    if (weft_outside_engine_of(result->options.dataflow))
        layer = weft_json_with(layer, "engine", engine_json(result->options.dataflow));
    layer = weft_json_with(layer, "options", options_json(&result->options));
    if (softmax > 0)
        layer = weft_json_with(layer, "least_softmax_cycles", json_integer(softmax));
    layer =
        weft_json_with(layer, "rtl", counters_json(&result->verdict.rtl, result->options.array));
    layer = weft_json_with(layer, "golden",
                           counters_json(&result->verdict.golden, result->options.array));
    const weft_figures figures = weft_figures_of(layer);
    return weft_json_with(layer, "limit", weft_json_limit(&figures));
}

json_t *weft_json_run(const weft_task_result *result) {
    return with_run(json_object(), result);
}

static json_t *seconds_json(const weft_side *side) {
    return side->ran ? json_real(round(side->seconds * 1e6) / 1e6) : json_null();
}

json_t *weft_json_layer(const char *name, const char *op, const weft_outline *outline,
                        const weft_task_result *result, const char *rerun) {
    const weft_verdict *verdict = &result->verdict;
    json_t *layer = json_pack("{so ss sb}", "name", weft_json_text(name), "op", op, "passed",
                              verdict->mismatch.kind == WEFT_MISMATCH_NONE);
    layer = weft_json_with(layer, "mismatch", weft_json_mismatch(&verdict->mismatch, rerun));
    layer = weft_json_with(layer, "notes", weft_json_remarks(outline, result));
    layer = weft_json_with(layer, "values_hash",
                           result->has_values ? weft_json_hash(result->values_hash) : json_null());
    layer = with_run(layer, result);
    layer = weft_json_with(layer, "dense_macs", json_integer(outline->dense_macs));
    layer = with_detail(layer, "baseline_cycles", verdict->baseline_cycles);
    layer = weft_json_with(layer, "bounds", bounds_json(result));
    layer = weft_json_with(layer, "tensors", tensors_json(outline, result));
    layer = with_attention(layer, result);
    layer = weft_json_with(layer, "energy", weft_json_energy(&result->energy));
    layer = weft_json_with(
        layer, "area",
        result->is_loaded ? weft_json_area(weft_options_hardware(&result->options)) : json_null());
    if (result->activity)
        layer = weft_json_with(layer, "activity", json_incref(result->activity));
    return weft_json_with(layer, "seconds",
                          json_pack("{so so}", "rtl", seconds_json(&verdict->rtl), "golden",
                                    seconds_json(&verdict->golden)));
}

bool weft_json_write_report(const char *path, json_t *layers, json_t *network, bool passed,
                            weft_error *error) {
    json_t *report = json_pack("{si sb sO* sO}", "schema", SCHEMA, "passed", passed, "network",
                               network, "layers", layers);
    // At 15 digits, a decimal that a user typed comes back as it was.
    char *dump = json_dumps(report, JSON_INDENT(1) | JSON_REAL_PRECISION(15));
    json_decref(report);
    if (!dump)
        return weft_fail_no_memory(error);
    weft_output output;
    const bool is_open = weft_output_open(&output, path, error);
    if (is_open)
        fprintf(output.stream, "%s\n", dump);
    free(dump);
    return is_open && weft_output_commit(&output, error);
}
