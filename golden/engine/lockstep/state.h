// The plain dense array: docs/timing-lockstep.md.
#ifndef WEFT_ENGINE_LOCKSTEP_STATE_H
#define WEFT_ENGINE_LOCKSTEP_STATE_H

#include "golden/engine/common/feeder.h"

typedef struct {
    const weft_context *job;
    weft_feeder feeder;

    int64_t last;    // the cycle of the last step so far
    bool complete;   // that step closed sums, which have not been handed over
    int64_t room;    // the cycle after the latest step, and after the latest `handed`
    int64_t counted; // the PEs' states are counted up to this cycle

    // Only for events.
    uint32_t sums[WEFT_MAX_PES], results[WEFT_MAX_PES];
    weft_lanes lanes[][WEFT_MAX_READERS];
} weft_lockstep;

// Each takes one step of its rule, or is false if that has to wait.
bool weft_lockstep_issue(weft_lockstep *engine);
bool weft_lockstep_hand_over(weft_lockstep *engine);

// The PEs have nothing to do for as long as the next step waits for `cycle`.
static inline void weft_lockstep_wait(weft_lockstep *engine, weft_pe_state state, int64_t cycle) {
    weft_all_idle_until(engine->job, &engine->counted, state, cycle + WEFT_LOCKSTEP_STEP_CYCLES);
}

// Only for events: the step for a `lane` of the next fetch, which is issued in `cycle`.
void weft_lockstep_tell_step(weft_lockstep *engine, int lane, int64_t cycle);

#endif
