// Gives every outside engine its place in a sweep.
#ifndef WEFT_SWEEP_ENGINES_H
#define WEFT_SWEEP_ENGINES_H

#include "harness/base/list.h"
#include "harness/workload/options.h"

// Copies the `texts` of --vary to `axes`. The engines that they don't name join the axis of
// dataflows. Without one, several dataflows become an axis, and a single one is `fixed`.
bool weft_axes_with_engines(const char *const *texts, weft_options *fixed, weft_list *axes,
                            weft_error *error);

#endif
