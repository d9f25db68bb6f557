// What every unit knows of the job, none of which changes, and where it reports to.
#ifndef WEFT_TIMING_CONTEXT_H
#define WEFT_TIMING_CONTEXT_H

#include <stddef.h>

#include "golden/fibertree/bits.h"
#include "golden/job/latencies.h"
#include "golden/timing/timing.h"

typedef struct {
    weft_problem problem;
    const weft_descriptor *descriptor;
    weft_array array;
    const weft_event_sink *events; // NULL unless they are wanted; only events need values
    weft_counters *counters;
    weft_signatures *signatures; // NULL unless they are wanted
    // In a list: the list's cycle that is the job's cycle 0, and the descriptor that is read in it.
    int64_t origin;
    int64_t next_position; // 0 for none
} weft_context;

static inline void weft_count(const weft_context *job, weft_counter counter, int64_t amount) {
    job->counters->value[counter] += (uint64_t)amount;
}

// The first and the last of the job's cycles whose events are wanted. They need `events`.
static inline int64_t weft_first_told(const weft_context *job) {
    return weft_greatest(job->events->first_cycle, 0) - job->origin;
}

static inline int64_t weft_last_told(const weft_context *job) {
    return job->events->last_cycle - job->origin;
}

static inline void weft_tell_about(const weft_context *job, weft_event event) {
    const weft_event_sink *sink = job->events;
    event.cycle += job->origin;
    if (sink && event.cycle >= sink->first_cycle && event.cycle <= sink->last_cycle) {
        sink->emit(sink->context, &event);
    }
}

// An event that concerns no one element.
static inline void weft_tell(const weft_context *job, int64_t cycle, weft_event_kind kind,
                             int32_t place, int64_t at, int64_t value) {
    if (job->events) {
        weft_tell_about(job, (weft_event){cycle, kind, place, at, value, -1, -1, -1, false});
    }
}

// Another event about the same place and elements, `delay` cycles later.
static inline void weft_tell_as(const weft_context *job, weft_event event, weft_event_kind kind,
                                int64_t delay, int64_t value) {
    event.cycle += delay;
    event.kind = kind;
    event.value = value;
    weft_tell_about(job, event);
}

// What edges add to a signature. Bit i of `edges` is one in the job's cycle `first` + i.
static inline uint64_t weft_sign(const weft_context *job, int64_t first, uint32_t edges) {
    return weft_sign_edges(job->origin + first, edges);
}

// Counts the clocks that run for all of a job or none: the PEs' in `dense`, and those outside them.
void weft_count_steady_clocks(const weft_context *job, int64_t cycles);
// Adds their edges from cycle `first` up to cycle 0, in which a list makes the job ready.
void weft_count_gap_clocks(const weft_context *job, int64_t first);

// Tells a value unless it is 0. `index` is its place in the target's tensor. Needs `events`.
void weft_tell_value(const weft_context *job, weft_event event, weft_target target, int64_t index);
// The index in the tensor of an element that lies at `index` of the target's image; -1 stays.
int64_t weft_element_index(const weft_context *job, weft_target target, int64_t index);
// The index in the result of a pixel's first filter in the block; -1 for scores.
int64_t weft_output_index(const weft_context *job, const weft_block *block, int64_t pixel);

// The beat in which a byte lies. A shift, because the rules ask for every piece and fragment.
static inline int64_t weft_beat_of(const weft_context *job, int64_t byte) {
    return byte >> weft_lowest_one((uint64_t)job->array.bus_bytes);
}

// The beats that so many bytes fill or begin.
static inline int64_t weft_beats_for(const weft_context *job, int64_t bytes) {
    return weft_beat_of(job, bytes + job->array.bus_bytes - 1);
}

static inline int64_t weft_beat_start(const weft_context *job, int64_t byte) {
    return byte & -(int64_t)job->array.bus_bytes;
}

// The lanes of a slice whose coordinates lie in [low, high), where lane 0 stands at `first`.
static inline uint32_t weft_lanes_within(int64_t first, int64_t low, int64_t high) {
    if (low <= first && first + WEFT_SLICE <= high) {
        return UINT32_MAX;
    }
    return (uint32_t)(weft_low_ones(weft_greatest(high - first, 0)) &
                      ~weft_low_ones(weft_greatest(low - first, 0)));
}

// The 32 bits from bit `first` on. The array has a word to spare.
static inline uint32_t weft_bits_at(const uint32_t *words, int64_t first) {
    const uint64_t bit = (uint64_t)first;
    const uint32_t *word = &words[bit / WEFT_SLICE];
    return (uint32_t)((word[0] | (uint64_t)word[1] << WEFT_SLICE) >> bit % WEFT_SLICE);
}

#endif
