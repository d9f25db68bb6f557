// Decides which batches become loops, and writes a region's functions.
#ifndef WEFT_SIM_ROLL_LOOPS_H
#define WEFT_SIM_ROLL_LOOPS_H

#include "harness/sim/roll/printer.h"

// The batches of one function. A batch of several lanes is a loop.
typedef struct {
    weft_batches batches;
    int number; // from 1
    int unit;
    int size;                                 // in words
    const weft_guard *trigger;                // of all its statements, which the caller tests
    bool restless;                            // it never sleeps
    WEFT_ARRAY_OF(weft_variable *) variables; // one of each store that it uses
} weft_part;

typedef WEFT_ARRAY_OF(weft_part) weft_parts;

// Adds a region's parts. That moves variables, so no part is written until all are planned.
void weft_plan_loops(weft_code *code, weft_batches batches, bool vectors, weft_parts *parts);
// Opens the `if` of the batch's guards at that depth.
void weft_print_guard(weft_printer *printer, const weft_batch *batch, int depth);
// Writes the function's statements.
void weft_print_part(weft_printer *printer, const weft_part *part);

#endif
