// Holds what the two sides made of a job against each other, and against what must always hold.
#ifndef WEFT_RUN_JUDGE_H
#define WEFT_RUN_JUDGE_H

#include "harness/run/cosim.h"

typedef struct {
    weft_problem problem;
    const weft_result *layout;
    const weft_cosim_settings *settings;
    weft_job job;
    weft_run_settings simulation; // as the RTL ran
    weft_run_result rtl;
    weft_signatures *signatures; // the golden model's
    weft_verdict *verdict;
    weft_cosim_values *values;
    weft_error *error;
} weft_job_run;

static inline weft_mode weft_mode_of(const weft_job_request *request) {
    return weft_mode_in_effect(request->array.dataflow, request->mode);
}

// Records any mismatch in the verdict, and frees the job's images. False for a failed environment.
bool weft_judge(weft_job_run *run, weft_detail dense_mode_cycles);
// Of attention. It comes last, since no event of the RTL explains such a mismatch.
void weft_judge_accuracy(const weft_job_run *run);

// If the RTL did not end well, it records that and returns true.
bool weft_record_stop(const weft_run_result *result, weft_mismatch *mismatch);
// Without `signatures`, clock edges are only counted.
void weft_compare_timing(const weft_cosim_settings *settings, const weft_run_result *rtl,
                         const weft_counters *golden, const weft_signatures *signatures,
                         weft_mismatch *mismatch);

#endif
