// Writes the same phrase of several statements as one, in a loop over `i`.
#ifndef WEFT_SIM_ROLL_PRINTER_H
#define WEFT_SIM_ROLL_PRINTER_H

#include <stdio.h>

#include "harness/sim/roll/schedule.h"

typedef struct {
    weft_code *code;
    FILE *text, *tables; // NULL for a trial
    int names;           // made up so far
    int phrases;         // written so far
    int part;            // that is being written
} weft_printer;

// A phrase, and where its copy starts in each lane.
typedef struct {
    weft_phrase first;
    weft_word ***starts;
    int count;
} weft_copies;

// Of the batch's own text if `depth` is 0, and else of its guards' conditions at that depth.
weft_copies weft_copies_of(weft_code *code, const weft_batch *batch, int depth);
// A lane's copy of a word of the first.
weft_word **weft_copy_in(const weft_copies *copies, int lane, weft_word **word);

void weft_print(weft_printer *printer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
// Returns the number of a new table, which is named by it after a `t`.
int weft_print_table(weft_printer *printer, const uint32_t *values, int count);
// An expression for values[i].
void weft_print_sequence(weft_printer *printer, const uint32_t *values, int count);
void weft_print_variable(weft_printer *printer, const weft_variable *variable);
void weft_print_copies(weft_printer *printer, const weft_copies *copies);

#endif
