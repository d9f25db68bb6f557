// What each dataflow allows of a job. golden/engine/NAME/limits.c fills it in; the rest of an
// engine is behind golden/engine/engine.h.
#ifndef WEFT_JOB_DATAFLOW_H
#define WEFT_JOB_DATAFLOW_H

#include "golden/job/array.h"

#ifdef __cplusplus
extern "C" {
#endif

// The one table of dataflows: X(its code less WEFT_DATAFLOW_, its folder in golden/engine/ and
// harness/engine/).
#define WEFT_DATAFLOWS(X)   \
    X(OS, os)               \
    X(WS, ws)               \
    X(CARTESIAN, cartesian) \
    X(LOCKSTEP, lockstep)
#define WEFT_DEFAULT_DATAFLOW "os"
// An outside engine starts as a copy of this one, and is planned for as it is.
#define WEFT_PLAINEST_DATAFLOW WEFT_DATAFLOW_LOCKSTEP

typedef struct {
    int strip_pixels, tile_filters; // of the tiles that it hands to the drain
    int held_pixels, held_filters;  // the most of each in a block that cuts its sums
    int block_filters;              // the most in any block
    int drain_filters;              // in a step of the drain, for int8 results of whole sums
    int partial_steps;              // strips x filters whose sums the storer keeps; 0 if none
} weft_geometry;

// The options that only some dataflows heed.
enum {
    WEFT_HAS_INTERSECTION = 1 << 0, // the array's `window` and `depth`
    WEFT_HAS_BANKS = 1 << 1,        // the array's `banks`
    WEFT_HAS_SPLIT = 1 << 2,        // the descriptor's `split`
};

typedef struct {
    bool runs[WEFT_OP_COUNT];
    unsigned options;
    bool never_skips;   // so `skip` acts as `gate`
    bool takes_maximum; // `reduction` may be `max`
    weft_geometry (*geometry)(weft_array array);
    // These may be NULL.
    void (*set_defaults)(weft_array *array);
    bool (*accepts)(const weft_descriptor *descriptor, weft_array array); // further rules
} weft_dataflow_limits;

#define WEFT_DECLARE_LIMITS(code, name) extern const weft_dataflow_limits weft_##name##_limits;
WEFT_DATAFLOWS(WEFT_DECLARE_LIMITS)

const weft_dataflow_limits *weft_limits_of(weft_dataflow dataflow);

// What the dataflow does when a descriptor asks for `mode`.
weft_mode weft_mode_in_effect(weft_dataflow dataflow, weft_mode mode);

typedef struct {
    char text[16 * WEFT_DATAFLOW_COUNT];
} weft_dataflow_list;

// For a message: the names of those that run an operator, with "or" between them.
weft_dataflow_list weft_dataflows_running(weft_op op);
// Likewise, of those that have a WEFT_HAS_ flag.
weft_dataflow_list weft_dataflows_having(unsigned option);

// The dataflow's geometry, with no more filters than the storer takes of this job.
weft_geometry weft_geometry_of(const weft_descriptor *descriptor, weft_array array);
// The most filters whose constants and results the storer holds.
int weft_stored_filters(const weft_descriptor *descriptor);
// The most pixels of a block that cuts its sums, and has so many filters.
int64_t weft_held_pixels(weft_geometry geometry, int64_t filters);
// The filters that a step of the drain takes, in a block that has all of its sums or not.
int weft_filters_in_step(const weft_descriptor *descriptor, weft_geometry geometry, bool whole);
// The `drain_filters` that empty a tile in about four steps.
int weft_drain_width(int columns);
// These two are of an array that keeps one sum in each PE, and leaves partial sums to the storer.
int weft_partial_steps(weft_array array);
weft_geometry weft_one_sum_in_each_pe(weft_array array);

#ifdef __cplusplus
}
#endif

#endif
