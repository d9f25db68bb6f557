// Estimates a blocking's cycles and traffic from averages, in constant time.
#ifndef WEFT_DRIVER_COST_H
#define WEFT_DRIVER_COST_H

#include <math.h>

#include "harness/driver/blocking.h"

// Good enough to rank plans by. The predictions that are reported are the golden model's.
typedef struct {
    double dense, skipping; // cycles
    double bytes;
} weft_estimate;

// One plan serves all modes and memories. `skip` counts three times as much as the other modes, and
// twice the bytes as much as 4% more cycles.
static inline double weft_cost_of(weft_estimate estimate) {
    return estimate.skipping * estimate.skipping * estimate.skipping * estimate.dense *
           sqrt(sqrt(estimate.bytes));
}

typedef struct {
    weft_descriptor descriptor;
    weft_estimate estimate;
    double cost;
} weft_plan;

// Tries the blocks of `trial` in each loop order and storage, and keeps in `best` what costs less.
// `fetches` are those of the input and the weights.
void weft_improve_plan(weft_plan *best, const weft_descriptor *trial, const weft_planning *planning,
                       const weft_fetch_cycles fetches[2]);

// What no way to cut the sums of these blocks can beat, unless it saves MACs. `whole` is laid out,
// and need not fit.
weft_estimate weft_least_of_cut_sums(const weft_descriptor *whole, const weft_planning *planning);

#endif
