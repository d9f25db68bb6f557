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

static uint64_t sign_every_cycle(int64_t cycles) {
    uint64_t signature = 0;
    for (int64_t first = 0; first < cycles; first += WEFT_SIGNED_CYCLES) {
        signature += weft_sign_edges(first, (uint32_t)weft_low_ones(cycles - first));
    }
    return signature;
}

static void tell_every_cycle(const weft_context *job, weft_gate gate, int64_t cycles) {
    for (int64_t cycle = weft_greatest(job->events->first_cycle, 0);
         cycle < cycles && cycle <= job->events->last_cycle; cycle++) {
        weft_tell(job, cycle, WEFT_EVENT_GATE_EDGE, gate, 0, 0);
    }
}

void weft_count_steady_clocks(const weft_context *job, int64_t cycles) {
    weft_counters *counters = job->counters;
    const uint64_t signature = job->signatures ? sign_every_cycle(cycles) : 0;
    const int pes = job->array.rows * job->array.columns;
    for (int pe = 0; job->descriptor->mode == WEFT_MODE_DENSE && pe < pes; pe++) {
        counters->clock_edges[pe] = (uint64_t)cycles;
        if (job->signatures) {
            job->signatures->pes[pe] = signature;
        }
    }
    for (weft_gate gate = 0; gate < WEFT_GATE_COUNT; gate++) {
        const weft_op op = gates[gate].op;
        if (op != WEFT_OP_COUNT && !weft_limits_of(job->array.dataflow)->runs[op]) {
            continue;
        }
        const int index = counters->gate_count++;
        snprintf(counters->gates[index].name, sizeof counters->gates->name, "%s", gates[gate].name);
        if (op == WEFT_OP_COUNT ? gates[gate].in_core : job->descriptor->op == op) {
            counters->gates[index].edges = (uint64_t)cycles;
            if (job->signatures) {
                job->signatures->gates[index] = signature;
            }
            if (job->events) {
                tell_every_cycle(job, gate, cycles);
            }
        }
    }
}
