#include "harness/report/remarks.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "golden/job/outside.h"
#include "harness/report/json.h"

// Remarks go to standard error if there is a task, and otherwise to the list.
typedef struct {
    const weft_task *task;
    json_t *list;
    bool has_failed;
} listener;

__attribute__((format(printf, 2, 3))) static void say(listener *to, const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) {
        to->has_failed = true;
        return;
    }
    if (to->task)
        fprintf(stderr, "%s: layer %s: %s\n", to->task->layer->place, to->task->name, text);
    else
        to->has_failed |= json_array_append_new(to->list, weft_json_text(text)) != 0;
    free(text);
}

static void tell_quantisation(listener *to, const char *key, const weft_quantisation *counts) {
    char clipped[48] = "", raised[80] = "";
    if (counts->clipped)
        snprintf(clipped, sizeof clipped, "; %" PRId64 " of them clipped", counts->clipped);
    if (counts->raised)
        snprintf(raised, sizeof raised, ", %" PRId64 " raised to one step to keep the pattern",
                 counts->raised);
    if (counts->scale > 0)
        say(to,
            "note: %s: %s quantised with scale %g%s; %" PRId64 " of %" PRId64 " non-zeros lost%s",
            key, counts->is_sparse ? "entries" : "reals", counts->scale, clipped, counts->lost,
            counts->nonzeros, raised);
}

static void tell_notes(listener *to, const weft_outline *outline, const weft_task_result *result) {
    const weft_findings *findings = &result->findings;
    if (outline->note)
        say(to, "note: %s", outline->note);
    for (int operand = 0; operand < outline->operand_count; operand++)
        tell_quantisation(to, outline->keys[operand], &findings->operands[operand]);
    tell_quantisation(to, "bias", &findings->bias);
    if (findings->has_unsigned_value)
        say(to, "note: v: is uint8, so the int8 result and its zero point lie 128 lower");
    const weft_mha_job *jobs = result->mha.jobs;
    if (jobs[WEFT_MHA_OUTPUT].scale > 0)
        say(to, "note: q_scale %g, k_scale %g, v_scale %g, attention_scale %g, output_scale %g",
            jobs[WEFT_MHA_Q].scale, jobs[WEFT_MHA_K].scale, jobs[WEFT_MHA_V].scale,
            jobs[WEFT_MHA_ATTENTION].scale, jobs[WEFT_MHA_OUTPUT].scale);
    for (weft_event_kind kind = 0; kind < WEFT_EVENT_KIND_COUNT; kind++)
        if (result->verdict.unwatched_events >> kind & 1)
            say(to, "warning: `%s` events were not compared, as %s",
                weft_event_describe(kind)->name,
                weft_outside_engine_of(result->options.dataflow)
                    ? "the engine's probes and rules do not both tell them"
                    : "their probe does not fit this RTL");
}

static void tell_of_engine(listener *to, weft_dataflow dataflow) {
    const weft_outside_engine *engine = weft_outside_engine_of(dataflow);
    if (engine)
        say(to, "note: %s is an outside engine, with no fitted energy or area%s", engine->name,
            engine->rules ? ""
                          : "; it has no rules, so its cycles and clock edges are the RTL's alone, "
                            "and are not checked");
}

void weft_print_engine_notes(void) {
    listener to = {.list = json_array()};
    for (int code = WEFT_DATAFLOW_COUNT; code < weft_dataflow_count(); code++)
        tell_of_engine(&to, (weft_dataflow)code);
    for (size_t index = 0; index < json_array_size(to.list); index++)
        fprintf(stderr, "%s\n", json_string_value(json_array_get(to.list, index)));
    json_decref(to.list);
}

static void tell_wraps(listener *to, const weft_verdict *verdict) {
    if (verdict->wrapped > 0)
        say(to, "warning: %" PRId64 " result%s wrapped at 32 bits, first at %s", verdict->wrapped,
            verdict->wrapped == 1 ? "" : "s", weft_shape_print(&verdict->first_wrapped).text);
}

static void tell_missed_window(listener *to, const weft_task_result *result) {
    if (result->misses_wave_window)
        say(to,
            "warning: --wave-window begins after the layer's %" PRIu64
            " cycles, so the trace shows only the end",
            result->verdict.rtl.counters.value[WEFT_COUNTER_CYCLES]);
}

void weft_print_notes(const weft_task *task, const weft_task_result *result) {
    tell_notes(&(listener){.task = task}, task->outline, result);
}

void weft_warn_of_wraps(const weft_task *task, const weft_task_result *result) {
    tell_wraps(&(listener){.task = task}, &result->verdict);
}

void weft_warn_of_missed_window(const weft_task *task, const weft_task_result *result) {
    tell_missed_window(&(listener){.task = task}, result);
}

json_t *weft_json_remarks(const weft_outline *outline, const weft_task_result *result) {
    listener to = {.list = json_array()};
    tell_of_engine(&to, result->options.dataflow);
    tell_notes(&to, outline, result);
    tell_wraps(&to, &result->verdict);
    tell_missed_window(&to, result);
    if (!to.has_failed)
        return to.list;
    json_decref(to.list);
    return NULL;
}
