// What the host does in a simulation: the disturbances' runs, and then the one that counts.
#ifndef WEFT_SIM_RUNS_H
#define WEFT_SIM_RUNS_H

#include "harness/sim/bench.h"

// Fills `result`. Returns false only if the driver refuses the program.
bool weft_make_runs(weft_bench *bench, weft_run_result *result, weft_error *error);

#endif
