// What the golden model expects of each PE in each cycle. Its events come in no order, so a span of
// cycles is predicted at once and kept.
#ifndef WEFT_SIM_WAVE_EXPECTED_H
#define WEFT_SIM_WAVE_EXPECTED_H

#include "golden/timing/timing.h"
#include "harness/driver/job.h"

typedef struct {
    uint8_t known : 1; // false outside the job as the golden model sees it
    uint8_t enable : 1;
    uint8_t state : 6;
} weft_expectation;

typedef struct {
    weft_problem problem;
    weft_job_list list; // in place of the problem and the job's descriptor, unless it is empty
    const weft_job *job;
    weft_memory_timing memory;
    int64_t span; // cycles, each of which takes a byte for each PE

    int64_t first;
    weft_expectation *kept; // NULL until the first is asked for
} weft_expected;

// One for each PE, until the next call. Returns NULL on a failure.
const weft_expectation *weft_expected_at(weft_expected *expected, int64_t cycle, weft_error *error);
void weft_expected_free(weft_expected *expected);

#endif
