// The output-stationary engine: docs/timing-os.md.
#ifndef WEFT_ENGINE_OS_STATE_H
#define WEFT_ENGINE_OS_STATE_H

#include "golden/engine/common/feeder.h"

// A PE that has no window before cycle `until` is in `state`, unless an earlier wait holds.
typedef struct {
    weft_pe_state state;
    int64_t until;
} weft_os_wait;

// What the queues add to a fetch.
typedef struct {
    int wait_count;
    weft_os_wait waits[4 + 2 * WEFT_MAX_PARTS];
    uint32_t covered[WEFT_MAX_ARRAY_SIDE]; // of each row: the columns that it works with
} weft_os_queued;

// Bytes of each reader's ring, from the job's start and modulo 2^16.
typedef struct {
    uint16_t rows[WEFT_MAX_ARRAY_SIDE], columns[WEFT_MAX_ARRAY_SIDE];
} weft_os_rings;

typedef struct {
    weft_lanes lanes[WEFT_KEPT][WEFT_MAX_READERS];
    uint16_t probabilities[WEFT_MAX_ARRAY_SIDE][WEFT_KEY_TILE];
    uint32_t sums[WEFT_MAX_PES], held[WEFT_MAX_PES];
} weft_os_values;

typedef struct {
    const weft_context *job;
    weft_feeder feeder;

    weft_os_queued queued[WEFT_KEPT];
    int64_t fetches_pushed;
    int part;               // of the next fetch, that is pushed next
    int copied;             // quarters of its probabilities, if it brings new ones
    int64_t may_push;       // the cycle after the last push or copy
    int64_t completed;      // windows whose last part has been pushed
    int64_t freed;          // windows whose room the last push needed
    weft_timeline finished; // of windows
    int64_t consumed;       // fetches that the PEs have been through

    // The bytes that have been pushed, and those that may be once a window is finished.
    weft_os_rings heads, limits[WEFT_KEPT];
    uint16_t row_ring_bytes, column_ring_bytes;
    uint32_t weighed[WEFT_MAX_ARRAY_SIDE]; // each row's probabilities that are not 0

    // A PE is free from the cycle after its last window, `origin` + its lag. The queues keep the
    // PEs close together, so the lags are small.
    int64_t origin, first_free;
    int32_t lag[WEFT_MAX_PES], greatest_lag;
    bool outside[WEFT_MAX_PES]; // that window did not cover it
    bool any_outside;
    int32_t edges[WEFT_MAX_PES]; // of its clock in this tile, which are not counted yet

    weft_os_values values[]; // one, and only for events
} weft_os;

void weft_os_open_queues(weft_os *os);
// Each takes all the steps of its rule that it can, and says whether it took any.
bool weft_os_push_parts(weft_os *os);
bool weft_os_run_pes(weft_os *os);

static inline const weft_fetch *weft_os_fetch(const weft_os *os, int64_t index) {
    return &os->feeder.fetches[(uint64_t)index % WEFT_KEPT];
}

static inline int64_t weft_os_free(const weft_os *os, int pe) {
    return os->origin + os->lag[pe];
}

// Only for events. `index` counts fetches: the window's last, and then its first.
void weft_os_tell_window(weft_os *os, int64_t index, int64_t cycle);
void weft_os_tell_work(weft_os *os, int64_t index, int pe, int64_t start, int64_t steps,
                       int64_t done);

// The window comes in the fetches `first` to `last`, and the PEs are through it.
void weft_os_sign_window(const weft_os *os, int64_t first, int64_t last, const int64_t *starts,
                         const int32_t *steps);

#endif
