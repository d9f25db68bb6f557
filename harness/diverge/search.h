// Finds the first cycle in which the RTL's events are not the golden model's.
#ifndef WEFT_DIVERGE_SEARCH_H
#define WEFT_DIVERGE_SEARCH_H

#include "harness/sim/simulate.h"

enum { WEFT_HISTORY_EVENTS = 8 };

typedef enum {
    WEFT_COMPARE_CYCLES, // every event, in its cycle
    WEFT_COMPARE_ORDER,  // what each unit does and in which order, but not when
    WEFT_COMPARE_VALUES, // likewise, and only for operands, sums and results
} weft_comparison;

typedef struct {
    weft_problem problem;
    weft_job *job;              // it is loaded anew for each run
    weft_model *model;          // a probed one
    weft_run_settings settings; // only the memory, the seed and the disturbances count
    weft_comparison comparison;
    // For a program, in place of `problem`; then `job` is its first. It needs no `outputs`.
    const weft_program_run *program;
    weft_job_list list;
    const weft_counters *shares; // the golden model's, of each job
} weft_search;

// Runs the search's job or program on its model, with other settings.
bool weft_simulate_search(const weft_search *search, const weft_run_settings *settings,
                          weft_run_result *result, weft_error *error);

// A side that has no event in the cycle may have the same one later.
typedef struct {
    bool has_event, is_later;
    weft_event event;
} weft_account;

typedef struct {
    bool found;
    int64_t cycle;            // the RTL's
    weft_account rtl, golden; // only the golden model's events know the tensor elements
    // What both agreed on just before, at that place or in that unit; oldest first.
    int history_count;
    weft_event history[WEFT_HISTORY_EVENTS];

    uint64_t compared;            // a bit for each kind of event
    uint64_t unwatched;           // likewise, for those whose probe does not fit the RTL
    bool is_outside, lacks_rules; // the engine
    weft_run_result longest;      // of the RTL's runs; it ends soon after a divergence
} weft_divergence;

// Runs each side a few times. Where disturbances make several jobs, it looks at the last. Returns
// false only if the environment fails.
bool weft_find_divergence(const weft_search *search, weft_divergence *divergence,
                          weft_error *error);

// The event that the divergence is about: the golden model's, unless only the RTL has one.
const weft_event *weft_diverging_event(const weft_divergence *divergence);

#endif
