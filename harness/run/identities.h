// Relations that the counters of every run must meet. They catch a fault that the RTL and the
// timing model share.
#ifndef WEFT_RUN_IDENTITIES_H
#define WEFT_RUN_IDENTITIES_H

#include "golden/timing/timing.h"
#include "harness/diverge/mismatch.h"

typedef struct {
    weft_mode mode;
    weft_array array;
    int64_t dense_macs;            // less those that a mask rules out, or padding that is skipped
    weft_detail useful_macs;       // as the kernel counted them
    weft_detail dense_mode_cycles; // of the same layer and formats in `dense`
    bool is_listed;       // so the cycles include some before the job, in which no PE has a clock
    int64_t least_cycles; // the roofline's `overlap`
} weft_identity_facts;

// `side` is such as "the RTL". A broken identity is recorded as an assertion.
void weft_check_identities(const char *side, const weft_counters *counters,
                           const weft_identity_facts *facts, weft_mismatch *mismatch);

#endif
