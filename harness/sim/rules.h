// An outside engine's timing rules. They are a user's code, which may crash or never end.
#ifndef WEFT_SIM_RULES_H
#define WEFT_SIM_RULES_H

#include "golden/job/outside.h"
#include "golden/timing/timing.h"
#include "harness/base/list.h"
#include "harness/driver/job.h"

// Compiles some C files of its folder, and sets `engine->rules`.
bool weft_load_rules(weft_outside_engine *engine, const weft_list *names, weft_error *error);

// Fails if neither the RTL nor rules would run, as a layer would then pass with nothing checked.
bool weft_check_engine_runs(weft_dataflow dataflow, bool with_rtl, weft_error *error);

// Whether they have a `held_sum`, without which no event after the drain has its value.
bool weft_rules_tell_sums(weft_dataflow dataflow);

typedef struct {
    weft_problem problem;
    const weft_job *job;
    weft_memory_timing memory;
    const weft_event_sink *events; // at most one of these two is not NULL
    weft_signatures *signatures;
} weft_prediction;

// weft_predict() or weft_predict_signed(), with whatever goes wrong as an error. For an outside
// engine, the process must have only one thread.
bool weft_predict_safely(const weft_prediction *prediction, weft_counters *counters,
                         weft_error *error);

#endif
