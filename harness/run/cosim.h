// Runs one layer on the golden model and on the RTL, and compares them. It needs no file, and
// prints nothing.
#ifndef WEFT_RUN_COSIM_H
#define WEFT_RUN_COSIM_H

#include "harness/activity/activity.h"
#include "harness/diverge/locate.h"
#include "harness/diverge/mismatch.h"
#include "harness/run/accuracy.h"
#include "harness/sim/simulate.h"
#include "harness/workload/options.h"
#include "harness/workload/result.h"

typedef struct {
    weft_job_request request;
    weft_model *model;            // NULL leaves the RTL out
    bool with_golden;             // at least one side must run
    bool is_list;                 // the counters include the cycles before each job of a program
    bool values_only;             // let the counters of the two sides differ
    bool checks_events;           // compare every event too, on a probed model
    bool wants_baseline;          // also predict `baseline_cycles`
    bool has_spare_cores;         // for the golden model's threads; no result depends on it
    weft_run_settings simulation; // its `memory` is taken from `request`
    const char *export_path;      // NULL for none; needs the golden model
    weft_activity *activity;      // counts the RTL's run; may be NULL
    struct weft_meter *meter;     // follows the RTL's run; may be NULL
    weft_disturbance disturbance;
    weft_locate_settings locate; // what follows a mismatch between the two sides
} weft_cosim_settings;

// What the options say. The caller adds the operands' formats, and the sides.
weft_cosim_settings weft_cosim_settings_of(const weft_options *options);

typedef struct {
    bool ran;
    bool finished; // so it has counters
    weft_counters counters;
    double seconds;
} weft_side;

// It holds no pointer, so a worker can send it as it is.
typedef struct {
    weft_side rtl, golden;
    weft_mismatch mismatch;
    int64_t stored_bytes[WEFT_REGION_COUNT];
    int64_t needed_bytes[WEFT_REGION_COUNT]; // those of the tensors read that the result depends on
    weft_format input_format, weight_format, value_format, output_format; // as planned
    weft_detail useful_macs;
    int64_t unmasked_macs; // all but those of the pairs that attention masks, or of skipped padding
    weft_accuracy accuracy; // of attention
    int64_t least_softmax_cycles;
    // The golden model's cycles for this layer in `dense` mode with dense formats.
    weft_detail baseline_cycles;
    int64_t wrapped; // results that did not fit 32 bits
    weft_coordinate first_wrapped;
    uint64_t unwatched_events; // a bit for each kind that `checks_events` could not compare
} weft_verdict;

// Adds a later job's counts; not its bytes, nor its mismatch.
void weft_verdict_add(weft_verdict *total, const weft_verdict *part, bool is_first);

// In the order that the layout gives; NULL for a side that gave no result.
typedef struct {
    int32_t *rtl, *golden;
} weft_cosim_values;

// `layout` gives the result's shape, and needs no values. Returns false for bad input or a failed
// environment; what either side does wrong is in the verdict. Free `values` in both cases.
bool weft_cosimulate(weft_problem problem, const weft_result *layout,
                     const weft_cosim_settings *settings, weft_verdict *verdict,
                     weft_cosim_values *values, weft_error *error);
void weft_cosim_values_free(weft_cosim_values *values);

// The golden kernel alone. The caller frees `*values`, also after a failure.
bool weft_golden_values(weft_problem problem, const weft_result *layout, int32_t **values,
                        weft_conv_summary *summary, weft_error *error);

// Below are its steps, which a program's run shares.

bool weft_golden_succeeded(weft_status status, weft_error *error);
// `golden` has its prediction, if it is to run at all.
weft_run_settings weft_simulation_of(const weft_cosim_settings *settings, const weft_side *golden);
// For the display of progress; 0 if they are not known.
int64_t weft_expected_cycles(const weft_cosim_settings *settings, const weft_side *golden);
// Simulates `program`, or without one `job`, which is loaded.
bool weft_run_rtl_side(const weft_cosim_settings *settings, weft_job *job,
                       const weft_program_run *program, weft_run_settings simulation,
                       weft_run_result *result, weft_side *rtl, weft_error *error);
// Fills a verdict that has only its two sides, which are the job's shares of a list. If the RTL has
// values, the job's output region has what it wrote, which this frees.
bool weft_judge_listed_job(weft_problem problem, const weft_result *layout,
                           const weft_cosim_settings *settings, weft_job *job,
                           const weft_conv_summary *summary, weft_verdict *verdict,
                           weft_cosim_values *values, weft_error *error);
// Checks every event, or traces the verdict's mismatch, as far as the settings ask for that.
bool weft_compare_events(const weft_cosim_settings *settings, weft_search search,
                         const weft_result *layout, weft_verdict *verdict, weft_error *error);

#endif
