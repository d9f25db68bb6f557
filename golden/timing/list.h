// What a list and its jobs ask of each other.
#ifndef WEFT_TIMING_LIST_H
#define WEFT_TIMING_LIST_H

#include "golden/timing/context.h"
#include "golden/timing/memory.h"

// Fills the context's counters, and adds to its signatures, which must start at 0.
weft_status weft_predict_job(weft_context job, weft_memory_timing memory);

// Reads a descriptor of the list from cycle 0 on. Returns the cycle in which the last beat arrives.
int64_t weft_read_descriptor(const weft_context *job, weft_memory_state *memory, int64_t position);

#endif
