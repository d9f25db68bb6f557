// Follows every clock gate that the RTL has. A job's edges are counted and signed, to be compared
// when it is over; between jobs each cycle is compared at once.
#ifndef WEFT_SIM_GATES_H
#define WEFT_SIM_GATES_H

#include "harness/sim/model/interface.h"
#include "harness/sim/simulate.h"

typedef struct weft_watched_gate weft_watched_gate;

typedef struct {
    weft_watched_gate *gates;
    int count;
    int unchecked_cycles;
    bool was_offered, in_job;
    weft_history past; // bit 0 is the present cycle
    weft_stray_edge stray;
} weft_gate_watch;

// Returns false without memory. Close it in both cases.
bool weft_gates_open(weft_gate_watch *watch, const weft_model_interface *calls,
                     const weft_instance *instance);
void weft_gates_close(weft_gate_watch *watch);

// Call these after each clock edge, with the inputs of the cycle that it began. The first is for an
// edge that ended a cycle with no job, and the second for one that ended `cycle` of a job.
void weft_gates_rest(weft_gate_watch *watch, const weft_pins_in *in);
void weft_gates_work(weft_gate_watch *watch, const weft_pins_in *in, int64_t cycle,
                     const weft_event_sink *events);

void weft_gates_begin_job(weft_gate_watch *watch);
void weft_gates_end_job(weft_gate_watch *watch);
// The rules don't say what was in flight when a job was cut short, or at power-up.
void weft_gates_excuse_clearing(weft_gate_watch *watch);

// Adds the edges of the job that runs, or else ended last; only then do the signatures mean
// anything. Fails if there are too many gates outside the PEs.
bool weft_gates_count(const weft_gate_watch *watch, weft_counters *counters,
                      weft_signatures *signatures, weft_error *error);

#endif
