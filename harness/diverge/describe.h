// Puts events into words, with coordinates in the user's rank order.
#ifndef WEFT_DIVERGE_DESCRIBE_H
#define WEFT_DIVERGE_DESCRIBE_H

#include "harness/diverge/finding.h"
#include "harness/diverge/search.h"
#include "harness/workload/result.h"

// `layout` gives the result's shape, and with it the op's.
void weft_describe_divergence(const weft_search *search, const weft_result *layout,
                              const weft_divergence *divergence, weft_finding *finding);

#endif
