// Accesses to the registers of docs/registers.md, with what they must answer.
#ifndef WEFT_SIM_REGISTERS_H
#define WEFT_SIM_REGISTERS_H

#include "harness/sim/bench.h"

bool weft_expect_register(weft_bench *bench, uint32_t offset, const char *name, uint32_t wanted);
// Through the driver. It leaves out the fields that are the same in `held`, which may be NULL.
bool weft_set_job(weft_bench *bench, const weft_descriptor *descriptor,
                  const weft_descriptor *held);

// Runs the job with a host that tries all else that the registers promise: before, during and
// after it. The job must be the first since a reset, and its descriptor not yet written.
bool weft_meddle_with_job(weft_bench *bench);

#endif
