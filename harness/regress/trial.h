// Runs cases in the pool's workers, by way of their workload text, just as `weft run` would.
#ifndef WEFT_REGRESS_TRIAL_H
#define WEFT_REGRESS_TRIAL_H

#include "harness/base/pool.h"
#include "harness/regress/case.h"
#include "harness/run/models.h"
#include "harness/run/task.h"

typedef struct {
    weft_run_flags flags; // without options, which each case carries
    weft_models models, probed_models;
    bool searches, has_pinned_array;
    const char *divergence_path; // for the waveform of a mismatch; NULL for no search
} weft_tester;

// It holds no pointer, so a worker can send it as it is.
typedef struct {
    weft_outline outline; // its keys are below
    char keys[WEFT_MAX_OPERANDS][16];
    weft_task_result result;
    uint64_t workload_hash, values_hash;
    double seconds;
} weft_case_outcome;

// In the parent, before a worker needs it.
bool weft_tester_prepare(weft_tester *tester, const weft_case *c, weft_error *error);
// The `work` of a pool.
void weft_tester_work(weft_tester *tester, const weft_case *c, FILE *reply);
// A crash or a refusal is the case's mismatch. Returns false if the environment failed or the run
// was interrupted.
bool weft_tester_read(const weft_reply *reply, weft_case_outcome *outcome, weft_error *error);
// Runs a failing case again, to find its first divergence and write the waveform around it.
bool weft_tester_locate(weft_tester *tester, const weft_case *c, const char *wave_path,
                        weft_case_outcome *outcome, weft_error *error);

static inline weft_mismatch_kind weft_case_failure(const weft_case_outcome *outcome) {
    return outcome->result.verdict.mismatch.kind;
}

#endif
