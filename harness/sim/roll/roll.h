// Verilator writes each instance's logic out on its own, and runs all of it in every cycle. This
// rolls the statements that instances have in common back into loops, eight lanes at a time where
// it can, and skips the units whose inputs have not changed. It knows nothing of what the design
// does: names only guide the grouping, and every read sees what it would in Verilator's own code.
#ifndef WEFT_SIM_ROLL_ROLL_H
#define WEFT_SIM_ROLL_ROLL_H

#include <stdbool.h>

// Rewrites Verilator's output in `folder`. `vectors` allows AVX2. Returns false, with the files as
// they were, if they hold anything that is not understood; and also if a write fails.
bool weft_roll(const char *folder, bool vectors);

#endif
