// Lets a part sleep while running it would change nothing: from a run that changed nothing that it
// had read, until another part changes a variable that it uses. So idle and stalled units cost
// little.
#ifndef WEFT_SIM_ROLL_SLEEP_H
#define WEFT_SIM_ROLL_SLEEP_H

#include "harness/sim/roll/loops.h"

// Finds what each part uses, and which parts can never sleep.
void weft_plan_sleep(weft_code *code, weft_parts parts);
// What comes before a part's statements, and after them.
void weft_print_watches(weft_printer *printer, weft_parts parts, const weft_part *part);
void weft_print_wakes(weft_printer *printer, weft_parts parts, const weft_part *part);

#endif
