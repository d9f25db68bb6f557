// docs/timing.md, "Clock gates".
#include <stdio.h>

#include "golden/job/dataflow.h"
#include "golden/timing/context.h"

static const struct {
    const char *name;
    weft_op op;   // in whose jobs alone it runs, and which a build must have; or else WEFT_OP_COUNT
    bool in_core; // otherwise only the host wakes it
} gates[WEFT_GATE_COUNT] = {
    [WEFT_GATE_DESCRIPTOR] = {"descriptor", WEFT_OP_COUNT, false},
    [WEFT_GATE_ATTENTION] = {"attention", WEFT_OP_ATTENTION, true},
    [WEFT_GATE_CORE] = {"core", WEFT_OP_COUNT, true},
};

const char *weft_gate_name(weft_gate gate) {
    return gates[gate].name;
}

bool weft_gate_runs_between_jobs(weft_gate gate, weft_history past) {
    const uint32_t causes =
        past.resets | past.writes | (gates[gate].in_core ? past.busy : past.reads);
    return causes >> 1 & weft_low_ones(gates[gate].in_core ? WEFT_CLEARING_CYCLES : 1);
}

static uint64_t sign_every_cycle(const weft_context *job, int64_t first, int64_t end) {
    uint64_t signature = 0;
    for (; job->signatures && first < end; first += WEFT_SIGNED_CYCLES) {
        signature += weft_sign(job, first, (uint32_t)weft_low_ones(end - first));
    }
    return signature;
}

static bool is_built(const weft_context *job, weft_gate gate) {
    const weft_op op = gates[gate].op;
    return op == WEFT_OP_COUNT || weft_limits_of(job->array.dataflow)->runs[op];
}

// An edge in each cycle from `first` up to `end`. `index` is the gate's among those of the build.
static void run_gate(const weft_context *job, weft_gate gate, int index, int64_t first,
                     int64_t end) {
    job->counters->gates[index].edges += (uint64_t)(end - first);
    if (job->signatures) {
        job->signatures->gates[index] += sign_every_cycle(job, first, end);
    }
    if (job->events) {
        for (int64_t cycle = weft_greatest(weft_first_told(job), first);
             cycle < end && cycle <= weft_last_told(job); cycle++) {
            weft_tell(job, cycle, WEFT_EVENT_GATE_EDGE, gate, 0, 0);
        }
    }
}

void weft_count_steady_clocks(const weft_context *job, int64_t cycles) {
    weft_counters *counters = job->counters;
    if (job->descriptor->mode == WEFT_MODE_DENSE) {
        const uint64_t signature = sign_every_cycle(job, 0, cycles);
        for (int pe = 0; pe < job->array.rows * job->array.columns; pe++) {
            counters->clock_edges[pe] = (uint64_t)cycles;
            if (job->signatures) {
                job->signatures->pes[pe] = signature;
            }
        }
    }
    for (weft_gate gate = 0; gate < WEFT_GATE_COUNT; gate++) {
        if (!is_built(job, gate)) {
            continue;
        }
        const weft_op op = gates[gate].op;
        const int index = (int)counters->gate_count++;
        snprintf(counters->gates[index].name, sizeof counters->gates->name, "%s", gates[gate].name);
        if (op == WEFT_OP_COUNT ? gates[gate].in_core : job->descriptor->op == op) {
            run_gate(job, gate, index, 0, cycles);
        }
    }
}

void weft_count_gap_clocks(const weft_context *job, int64_t first) {
    int index = 0;
    for (weft_gate gate = 0; gate < WEFT_GATE_COUNT; gate++) {
        if (is_built(job, gate)) {
            const bool in_core = gates[gate].in_core;
            run_gate(job, gate, index++, in_core ? first : -WEFT_JOB_GAP_CYCLES,
                     in_core ? 0 : 1 - WEFT_JOB_GAP_CYCLES);
        }
    }
}
