// Compares the gated clocks of the two sides.
#ifndef WEFT_RUN_COMPARE_CLOCKS_H
#define WEFT_RUN_COMPARE_CLOCKS_H

#include "harness/diverge/mismatch.h"
#include "harness/sim/simulate.h"

typedef struct {
    weft_array array;
    const weft_run_result *rtl;
    const weft_counters *golden;
    // NULL where back-pressure has moved the edges. A clock that runs throughout then still does,
    // and any other has as many edges as predicted.
    const weft_signatures *signatures;
    // In a list it also stretches the gaps between jobs, so no count holds for a steady clock.
    bool skips_pes, skips_gates;
} weft_clocks;

void weft_compare_clocks(const weft_clocks *clocks, weft_mismatch *mismatch);

#endif
