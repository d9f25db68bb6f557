// One layer of a workload file, from loading it to writing its result.
#ifndef WEFT_RUN_TASK_H
#define WEFT_RUN_TASK_H

#include "harness/energy/estimate.h"
#include "harness/run/batch.h"
#include "harness/run/mha.h"
#include "harness/run/progress.h"

// What the command line says about every layer.
typedef struct {
    weft_options options;
    bool with_rtl, with_golden, values_only, checks_events, with_activity;
    const char *rtl_directory; // NULL for the project's own
    int jobs;
    bool has_spare_cores; // there are more jobs than layers
    bool has_wave_window;
    int64_t wave_first, wave_last;
    const char *wave_scope; // NULL for the whole design
    weft_energy_table energy_table;
} weft_run_flags;

// What the options and the flags say of any run. The paths may be NULL.
weft_cosim_settings weft_cosim_settings_for(const weft_options *options,
                                            const weft_run_flags *flags, weft_model *model,
                                            const char *wave_path, const char *divergence_path);

// The value of --check.
const char *weft_check_name(const weft_run_flags *flags);

// A worker can send it as it is, but for its one pointer.
typedef struct {
    weft_options options; // as used
    bool is_loaded; // false if the worker crashed or never started; then only a mismatch is known
    weft_format formats[WEFT_MAX_OPERANDS];
    int64_t operand_bytes[WEFT_MAX_OPERANDS]; // as stored
    int32_t zero_point;                       // of the result, as are the scale and the origin
    double scale;
    unsigned origin;
    double logit_scale; // attention's `scale` as used
    bool has_values;
    uint64_t values_hash; // of the RTL's result if the RTL ran
    weft_mha_summary mha;
    weft_verdict verdict;
    weft_energy energy; // from the RTL's counters if the RTL ran
    weft_findings findings;
    bool misses_wave_window; // the layer ended before it
    json_t *activity;        // NULL unless it was counted; the receiver's to release
} weft_task_result;

// Of the jobs before a layer's last, counted from 0; NULL past them.
const char *weft_earlier_job_name(weft_layer_op op, int job);

// The outlines of the task's dependencies need their values. `model` and `meter` may be NULL.
// `*values` becomes what later layers take, or NULL if there is no result: the golden model's where
// it ran, so that one fault fails one layer. The caller frees it.
bool weft_task_run(const weft_task *task, const weft_run_flags *flags, weft_model *model,
                   weft_meter *meter, weft_task_result *result, int32_t **values,
                   weft_error *error);

#endif
