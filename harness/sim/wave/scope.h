// Which part of the design a trace holds.
#ifndef WEFT_SIM_WAVE_SCOPE_H
#define WEFT_SIM_WAVE_SCOPE_H

#include "harness/base/error.h"
#include "harness/base/list.h"
#include "harness/sim/wave/pes.h"

// Whole paths of instances and signals. None is the whole design.
typedef weft_list weft_scope;

// `text` is a list with commas, of `gating` and of instances, each with as much of its path as is
// wanted. Free the scope also after a failure.
bool weft_scope_choose(weft_scope *scope, const char *text, const weft_signals *signals,
                       const weft_traced_pes *pes, weft_error *error);
bool weft_scope_holds(const weft_scope *scope, const weft_signal *signal);

#endif
