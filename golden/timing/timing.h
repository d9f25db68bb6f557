// Predicts every counter of a job from the rules in docs/timing.md.
#ifndef WEFT_TIMING_TIMING_H
#define WEFT_TIMING_TIMING_H

#include "golden/timing/clocks.h"
#include "golden/timing/event.h"

#ifdef __cplusplus
extern "C" {
#endif

// `events` may be NULL. A descriptor that the hardware would refuse is WEFT_INVALID.
weft_status weft_predict(weft_problem problem, const weft_descriptor *descriptor, weft_array array,
                         weft_memory_timing memory, const weft_event_sink *events,
                         weft_counters *counters);

// The same counters, and the cycles of all gated clock edges in short form.
weft_status weft_predict_signed(weft_problem problem, const weft_descriptor *descriptor,
                                weft_array array, weft_memory_timing memory,
                                weft_counters *counters, weft_signatures *signatures);

typedef struct {
    weft_problem problem;
    const weft_descriptor *descriptor;
} weft_listed_job;

typedef struct {
    const weft_listed_job *jobs;
    int64_t length; // at least 1
} weft_job_list;

// A whole list, from its one start to its one done. Events have the list's cycles and the
// program's addresses; the read of descriptor i is told at i * WEFT_DESCRIPTOR_BYTES. `shares[i]`
// gets job i's part of `total`: all from the end of the job before to its own end. `events`,
// `signatures` and `shares` may be NULL.
weft_status weft_predict_list(weft_job_list list, weft_array array, weft_memory_timing memory,
                              const weft_event_sink *events, weft_counters *total,
                              weft_signatures *signatures, weft_counters *shares);

// The problem's values, worked out in the order of the build's dataflow. All give the same.
weft_status weft_compute(weft_problem problem, weft_array array, weft_split split, int32_t *output,
                         weft_conv_summary *summary);

#ifdef __cplusplus
}
#endif

#endif
