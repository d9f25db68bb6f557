// Attention against a softmax in double precision. It shares no code with the golden model, so it
// shows a fault that the RTL and the golden model have in common.
#ifndef WEFT_RUN_ACCURACY_H
#define WEFT_RUN_ACCURACY_H

#include "golden/kernels/attention.h"
#include "harness/base/error.h"

// All in steps of the result.
typedef struct {
    bool applies;
    double worst_error, bound;
    int64_t worst_index;
    double exact;   // at that index
    double largest; // exact result, measured from the zero point and before the gain
    int64_t unmasked_macs;
    int64_t seen_tiles; // summed over the queries: the key tiles in which each sees a key
    int64_t lost;       // results that are zero, and would not be in double precision
} weft_accuracy;

// `values` are [H, P, F]. Without them, only `largest` and the counts of work are found.
bool weft_measure_accuracy(const weft_attention *attention, const int32_t *values,
                           weft_accuracy *accuracy, weft_error *error);

#endif
