// Puts statements in an order that keeps every dependence and brings together those of one shape,
// and of one unit of the design.
#ifndef WEFT_SIM_ROLL_SCHEDULE_H
#define WEFT_SIM_ROLL_SCHEDULE_H

#include "harness/sim/roll/code.h"

// Statements of one shape, none of which depends on another.
typedef struct {
    const weft_statement **lanes;
    int count;
    bool vector;
    int unit; // those of one unit tend to be idle together
} weft_batch;

typedef WEFT_ARRAY_OF(weft_batch) weft_batches;

weft_batches weft_schedule(weft_code *code, weft_statements statements);
// The innermost guard that all the lanes share.
const weft_guard *weft_shared_guard(const weft_batch *batch);

#endif
