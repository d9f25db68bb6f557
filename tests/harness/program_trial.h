// A small program: three convolutions, each of which reads the one before, and attention between.
#ifndef WEFT_TESTS_PROGRAM_TRIAL_H
#define WEFT_TESTS_PROGRAM_TRIAL_H

#include "harness/sim/simulate.h"

enum { TRIAL_CONVS = 3, TRIAL_JOBS = 4, TRIAL_FILTERS = 10, TRIAL_BYTES = 4 * 4 * TRIAL_FILTERS };

typedef struct {
    weft_array array;
    weft_conv convs[TRIAL_CONVS];
    weft_attention attention;
    int32_t multipliers[TRIAL_FILTERS], shifts[TRIAL_FILTERS];

    weft_job jobs[TRIAL_JOBS];
    weft_listed_job listed[TRIAL_JOBS];
    weft_job_list list; // a dataflow without attention has the convolutions alone
    weft_program_header *file;
    int8_t input[TRIAL_BYTES], expected[TRIAL_BYTES]; // the last after a softmax over each pixel
} weft_program_trial;

void weft_program_trial_open(weft_program_trial *trial, weft_array array);
void weft_program_trial_close(weft_program_trial *trial);

#endif
