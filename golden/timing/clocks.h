// docs/timing.md, "Clock gates".
#ifndef WEFT_TIMING_CLOCKS_H
#define WEFT_TIMING_CLOCKS_H

#include "golden/job/descriptor.h"

#ifdef __cplusplus
extern "C" {
#endif

// The gates outside the PEs.
typedef enum {
    WEFT_GATE_DESCRIPTOR,
    WEFT_GATE_ATTENTION,
    WEFT_GATE_CORE,
    WEFT_GATE_COUNT
} weft_gate;

// Bit i of each says that it happened i cycles ago. An access counts in the first cycle in which
// the host offers the whole of it.
typedef struct {
    uint32_t resets, reads, writes, busy;
} weft_history;

const char *weft_gate_name(weft_gate gate);
// Whether it has an edge in a cycle with no job.
bool weft_gate_runs_between_jobs(weft_gate gate, weft_history past);

// For each clock, a sum over its edges that depends on each edge's cycle.
typedef struct {
    uint64_t pes[WEFT_MAX_PES];
    uint64_t gates[WEFT_MAX_GATES]; // in the order of the counters' `gates`
} weft_signatures;

enum { WEFT_SIGNED_CYCLES = 32 };

// An edge in cycle c adds 2^(c % 32) times this key of c / 32.
static inline uint32_t weft_signature_key(uint32_t group) {
    const uint32_t spread = (group + 1) * 0x9e3779b9U;
    return (spread ^ spread >> 15) * 0x85ebca6bU | 1;
}

// What edges add to a signature. Bit i of `edges` is one in cycle `first` + i.
static inline uint64_t weft_sign_edges(int64_t first, uint32_t edges) {
    const uint32_t group = (uint32_t)((uint64_t)first / WEFT_SIGNED_CYCLES);
    const uint32_t shift = (uint32_t)first % WEFT_SIGNED_CYCLES;
    const uint32_t later = edges >> 1 >> (WEFT_SIGNED_CYCLES - 1 - shift);
    return (uint64_t)(edges << shift) * weft_signature_key(group) +
           (uint64_t)later * weft_signature_key(group + 1);
}

#ifdef __cplusplus
}
#endif

#endif
