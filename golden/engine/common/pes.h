// Counts the PEs' cycles by state, and tells them. A PE is row * columns + column.
#ifndef WEFT_ENGINE_COMMON_PES_H
#define WEFT_ENGINE_COMMON_PES_H

#include "golden/timing/context.h"

static inline int weft_pes(const weft_context *job) {
    return job->array.rows * job->array.columns;
}

static inline void weft_count_state(const weft_context *job, weft_pe_state state, int64_t cycles) {
    weft_count(job, WEFT_COUNTER_PE_CYCLES_USEFUL + state, cycles);
}

// Of a PE that spends a cycle on a zero operand.
static inline weft_pe_state weft_zero_state(const weft_context *job) {
    return job->descriptor->mode == WEFT_MODE_DENSE ? WEFT_PE_STATE_WASTED : WEFT_PE_STATE_GATED;
}

// Whether the engine must say in which cycles its PEs' clocks rise.
static inline bool weft_signs_edges(const weft_context *job) {
    return job->signatures && job->descriptor->mode != WEFT_MODE_DENSE;
}

// Bit i of `edges` is an edge of the PE's clock in cycle `first` + i.
static inline void weft_sign_pe(const weft_context *job, int pe, int64_t first, uint32_t edges) {
    job->signatures->pes[pe] += weft_sign(job, first, edges);
}

// Only for events: the state of the event's PE, and the clock edge that goes with it. The edge of a
// gated clock comes `gate_cycles` later.
void weft_tell_state(const weft_context *job, weft_event event, weft_pe_state state,
                     int gate_cycles);
// Only for events: the same for each cycle from `first` up to `end`, with no operands.
void weft_tell_idle(const weft_context *job, int pe, weft_pe_state state, int64_t first,
                    int64_t end);

// Counts and tells a PE as idle from cycle `*free` up to `end`, if that is later, and moves `*free`
// there.
static inline void weft_idle_until(const weft_context *job, int pe, int64_t *free,
                                   weft_pe_state state, int64_t end) {
    if (*free < end) {
        weft_count_state(job, state, end - *free);
        if (job->events) {
            weft_tell_idle(job, pe, state, *free, end);
        }
        *free = end;
    }
}

// The same for an array whose PEs all move together.
static inline void weft_all_idle_until(const weft_context *job, int64_t *free, weft_pe_state state,
                                       int64_t end) {
    if (*free < end) {
        weft_count_state(job, state, (end - *free) * weft_pes(job));
        for (int pe = 0; job->events && pe < weft_pes(job); pe++) {
            weft_tell_idle(job, pe, state, *free, end);
        }
        *free = end;
    }
}

#endif
