// Runs a batch in a pool of workers, and passes results on to the layers that take them.
#ifndef WEFT_RUN_RUNNER_H
#define WEFT_RUN_RUNNER_H

#include "harness/run/progress.h"
#include "harness/run/task.h"

// Receives each shown task, in order. Returning false ends the run.
typedef struct {
    bool (*receive)(void *context, const weft_task *task, const weft_task_result *result,
                    weft_error *error);
    void *context;
} weft_result_sink;

// A layer that mismatches, hangs or crashes goes to the sink like any other. Returns false for bad
// input or a failed environment.
bool weft_run_batch(weft_batch *batch, const weft_run_flags *flags, weft_result_sink sink,
                    weft_error *error);

// Where some rounds stand among all of a sweep's.
typedef struct {
    weft_progress *progress; // with a meter for each of their tasks
    size_t earlier, in_all;
} weft_rounds_progress;

// The two halves of weft_run_batch(). The second takes a batch of rounds.h, and flags for each
// round; `jobs` and `rtl_directory` are the first round's.
bool weft_check_batch_options(const weft_batch *batch, const weft_run_flags *flags,
                              weft_error *error);
bool weft_run_rounds(weft_batch *batch, const weft_run_flags *flags, size_t rounds,
                     weft_rounds_progress shown, weft_result_sink sink, weft_error *error);

#endif
