// A build of the accelerator, and the memory around it.
#ifndef WEFT_JOB_ARRAY_H
#define WEFT_JOB_ARRAY_H

#include <stdbool.h>

#include "golden/registers.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    WEFT_MAX_ARRAY_SIDE = 16,
    WEFT_MAX_PES = WEFT_MAX_ARRAY_SIDE * WEFT_MAX_ARRAY_SIDE,
    WEFT_MAX_GATES = 32,      // outside the PEs
    WEFT_SLICE = WEFT_WINDOW, // coordinates in a buffer's slot, and in one fetch of a reader
    WEFT_BANDWIDTH_UNIT = 1000000,
    WEFT_MAX_WINDOW_DEPTH = 32,
    WEFT_MAX_QUEUED = WEFT_MAX_WINDOW_DEPTH * WEFT_WINDOW, // coordinates in a window queue
};

typedef struct {
    int rows, columns;
    weft_dataflow dataflow;
    // In these, 0 stands for the default.
    int banks;         // of the accumulators, in a dataflow that has them banked
    int window, depth; // of the intersection, in a dataflow that has one
    int buffer_bytes;  // in one half of each operand buffer
    int bus_bytes;     // in a beat
} weft_array;

weft_array weft_with_defaults(weft_array array);
// Whether there is such a build. It must have its defaults.
bool weft_array_exists(weft_array array);

typedef struct {
    int64_t bandwidth; // bytes per cycle, times WEFT_BANDWIDTH_UNIT
    int64_t latency;   // cycles; at least 1
} weft_memory_timing;

typedef struct {
    char name[56];
    uint64_t edges;
} weft_gate_edges;

// What a job leaves in the counters.
typedef struct {
    uint64_t value[WEFT_COUNTER_COUNT];
    uint64_t clock_edges[WEFT_MAX_PES];    // row by row; 0 past the array
    weft_gate_edges gates[WEFT_MAX_GATES]; // the clock gates outside the PEs
    int64_t gate_count;
} weft_counters;

// The banks of an operand buffer for its even words, and as many for its odd ones.
static inline int weft_banks_of_one_parity(int readers) {
    return 2 << (31 - __builtin_clz((unsigned)(readers - 1) | 1)); // a power of two, at least 2
}

// The loader grows with the bus. It writes an operand in lines of this length, one a cycle.
static inline int weft_line_bytes(weft_array array) {
    const int bytes = 4 * array.bus_bytes;
    return bytes < WEFT_SLICE            ? WEFT_SLICE
           : bytes < WEFT_MAX_LINE_BYTES ? bytes
                                         : WEFT_MAX_LINE_BYTES;
}

// The runs in each of its two queues.
static inline int weft_queued_runs(weft_array array) {
    return array.bus_bytes > 32 ? 2 * WEFT_RUN_QUEUE : WEFT_RUN_QUEUE;
}

// The most that its decoder takes in a cycle.
typedef struct {
    int lanes, values;
    int groups, records; // of rle, and of csr
} weft_piece_limits;

static inline weft_piece_limits weft_piece_limits_of(weft_array array) {
    const int lanes = weft_line_bytes(array);
    const int values = array.bus_bytes <= 16 ? WEFT_SLICE : 2 * array.bus_bytes;
    const weft_piece_limits limits = {lanes, values, lanes / WEFT_SLICE + 1,
                                      values / WEFT_SLICE * WEFT_ENTRIES};
    return limits;
}

// The beats that may wait in the finisher.
static inline int weft_finisher_beats(weft_array array) {
    const int beats = WEFT_FINISHER_BYTES / array.bus_bytes;
    return beats > WEFT_FINISHER_QUEUE ? beats : WEFT_FINISHER_QUEUE;
}

// Where a box must end.
static inline int weft_box_room(weft_array array) {
    return array.buffer_bytes < WEFT_MAX_BOX_BYTES ? array.buffer_bytes : WEFT_MAX_BOX_BYTES;
}

#ifdef __cplusplus
}
#endif

#endif
