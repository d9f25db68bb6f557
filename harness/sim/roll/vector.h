// Writes a batch with the vectors of model/lanes.h: `i` counts groups of eight lanes, and an `if`
// that may differ between lanes becomes a mask.
#ifndef WEFT_SIM_ROLL_VECTOR_H
#define WEFT_SIM_ROLL_VECTOR_H

#include "harness/sim/roll/printer.h"

// Returns false if the batch has anything but plain arithmetic of up to 32 bits.
bool weft_print_vectors(weft_printer *printer, const weft_batch *batch);

#endif
