// A small generated convolution, planned and loaded, with a model to run it on.
#ifndef WEFT_TESTS_RTL_TRIAL_H
#define WEFT_TESTS_RTL_TRIAL_H

#include "harness/sim/simulate.h"

typedef struct {
    weft_model_spec spec; // an array of `{0}` is 2x4
    weft_mode mode;
    weft_format format;
    int64_t side, channels, filters; // of a square image under 3x3 filters; 0 for a small default
    int64_t more_pad;                // on the right
    bool finishes;                   // an int8 result, with a residual and a table
} weft_trial_plan;

typedef struct {
    weft_conv conv;
    void *constants; // of one that finishes
    weft_job job;
    weft_model *model;
    weft_run_settings settings;
    weft_run_result result;
} weft_trial;

// Each of these fails the test where it cannot do its part.

void weft_trial_open(weft_trial *trial, weft_trial_plan plan);
void weft_trial_close(weft_trial *trial);
// Runs the job with `settings`, into `result`.
void weft_trial_run(weft_trial *trial);
// Runs it, and expects the golden model's values and count of useful MACs.
void weft_trial_expect_pass(weft_trial *trial);
// Runs it, and expects this end, with these words in the message.
void weft_trial_expect_end(weft_trial *trial, weft_run_end end, const char *words);

#endif
