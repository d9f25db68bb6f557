#include "harness/sim/wave/expected.h"

#include <stdlib.h>

#include "harness/sim/rules.h"

static int64_t pe_count(const weft_expected *expected) {
    return expected->job->array.rows * expected->job->array.columns;
}

static weft_expectation *row_of(const weft_expected *expected, int64_t cycle) {
    return expected->kept + (cycle - expected->first) * pe_count(expected);
}

static void keep(void *context, const weft_event *event) {
    if (event->kind != WEFT_EVENT_PE_STATE && event->kind != WEFT_EVENT_CLOCK_EDGE)
        return;
    weft_expectation *pe = row_of(context, event->cycle) + event->place;
    pe->known = true;
    if (event->kind == WEFT_EVENT_PE_STATE)
        pe->state = (uint8_t)event->value;
    else
        pe->enable = true;
}

static bool predict_from(weft_expected *expected, int64_t first, weft_error *error) {
    weft_expected_free(expected);
    expected->first = first;
    // Pages past the job's end are never touched, and so cost nothing.
    expected->kept = calloc((size_t)(expected->span * pe_count(expected)), sizeof *expected->kept);
    if (!expected->kept)
        return weft_fail_no_memory(error);
    const weft_event_sink sink = {keep, expected, first, first + expected->span - 1, false};
    const weft_job *job = expected->job;
    weft_counters unused;
    // Of a descriptor that it refuses, the golden model expects nothing.
    if (expected->list.length > 0)
        return weft_predict_list(expected->list, job->array, expected->memory, &sink, &unused, NULL,
                                 NULL) != WEFT_NO_MEMORY ||
               weft_fail_no_memory(error);
    const weft_prediction prediction = {expected->problem, job, expected->memory, .events = &sink};
    weft_error cause;
    if (weft_predict_safely(&prediction, &unused, &cause) ||
        (cause.status == WEFT_EXIT_MISMATCH && !weft_outside_engine_of(job->array.dataflow)))
        return true;
    *error = cause;
    return false;
}

const weft_expectation *weft_expected_at(weft_expected *expected, int64_t cycle,
                                         weft_error *error) {
    const bool is_kept =
        expected->kept && cycle >= expected->first && cycle - expected->first < expected->span;
    return is_kept || predict_from(expected, cycle, error) ? row_of(expected, cycle) : NULL;
}

void weft_expected_free(weft_expected *expected) {
    free(expected->kept);
    expected->kept = NULL;
}
