#include "harness/sim/gates.h"

#include <stdlib.h>
#include <string.h>

#include "harness/sim/handshake.h"

enum { EXCUSED_CYCLES = 2 };

struct weft_watched_gate {
    const weft_gate_monitor *monitor;
    weft_gate rule; // WEFT_GATE_COUNT for a PE's, and for one that the rules lack
    uint64_t seen;  // edges up to the last look
    // While a job runs, these hold the negative of where they stood as it began.
    weft_gate_edges job;
    uint64_t signature;
};

static uint64_t whole(const uint32_t *const *halves) {
    return (uint64_t)*halves[1] << 32 | *halves[0];
}

// The last names of the gate's path, for example "descriptor" for the one name u_descriptor_gate.
static void name_gate(weft_watched_gate *gate, int names) {
    const char *path = gate->monitor->path, *end = strrchr(path, '.'), *start = end;
    for (int left = names; start > path && left > 0;)
        left -= *--start == '.';
    start += *start == '.';
    if (names == 1 && strncmp(start, "u_", strlen("u_")) == 0)
        start += strlen("u_");
    const ptrdiff_t suffix = strlen("_gate"), room = sizeof gate->job.name - 1;
    if (names == 1 && end - start > suffix && strncmp(end - suffix, "_gate", suffix) == 0)
        end -= suffix;
    start = end - start > room ? end - room : start;
    snprintf(gate->job.name, sizeof gate->job.name, "%.*s", (int)(end - start), start);
}

static bool is_named_before(const weft_gate_watch *watch, const weft_watched_gate *gate) {
    for (const weft_watched_gate *other = watch->gates; other < gate; other++)
        if (strcmp(other->job.name, gate->job.name) == 0)
            return true;
    return false;
}

bool weft_gates_open(weft_gate_watch *watch, const weft_model_interface *calls,
                     const weft_instance *instance) {
    enum { MOST_NAMES = 16 };
    *watch = (weft_gate_watch){0};
    const weft_gate_monitor *monitors = calls->gates(instance, &watch->count);
    watch->gates = calloc((size_t)watch->count + 1, sizeof *watch->gates);
    for (int index = 0; watch->gates && index < watch->count; index++) {
        weft_watched_gate *gate = &watch->gates[index];
        gate->monitor = &monitors[index];
        for (int names = 1; gate->monitor->pe < 0 && names <= MOST_NAMES; names++) {
            name_gate(gate, names);
            if (!is_named_before(watch, gate))
                break;
        }
        while (gate->rule < WEFT_GATE_COUNT &&
               strcmp(gate->job.name, weft_gate_name(gate->rule)) != 0)
            gate->rule++;
    }
    return watch->gates != NULL;
}

void weft_gates_close(weft_gate_watch *watch) {
    free(watch->gates);
}

static bool has_risen(weft_watched_gate *gate) {
    const uint64_t before = gate->seen;
    gate->seen = whole(gate->monitor->edges);
    return gate->seen != before;
}

// Returns the history as it was in the cycle that has just ended.
static weft_history follow_host(weft_gate_watch *watch, const weft_pins_in *in, bool was_busy) {
    weft_history past = watch->past;
    past.busy |= was_busy;
    const bool reads = in->control.ar.valid, writes = in->control.aw.valid && in->control.w.valid;
    watch->past = (weft_history){.resets = past.resets << 1 | in->reset,
                                 .reads = past.reads << 1 | (reads && !watch->was_offered),
                                 .writes = past.writes << 1 | (writes && !watch->was_offered),
                                 .busy = past.busy << 1};
    watch->was_offered = reads || writes;
    return past;
}

void weft_gates_rest(weft_gate_watch *watch, const weft_pins_in *in) {
    const weft_history past = follow_host(watch, in, false);
    for (weft_watched_gate *gate = watch->gates; gate < watch->gates + watch->count; gate++) {
        const int pe = gate->monitor->pe;
        const bool has_rule = gate->rule < WEFT_GATE_COUNT;
        const bool due = has_rule && weft_gate_runs_between_jobs(gate->rule, past);
        if (has_risen(gate) == due || (!has_rule && pe < 0) || watch->unchecked_cycles > 0 ||
            watch->stray.found)
            continue;
        watch->stray = (weft_stray_edge){.found = true, .is_missing = due, .pe = pe};
        memcpy(watch->stray.gate, gate->job.name, sizeof watch->stray.gate);
    }
    watch->unchecked_cycles -= watch->unchecked_cycles > 0;
}

void weft_gates_work(weft_gate_watch *watch, const weft_pins_in *in, int64_t cycle,
                     const weft_event_sink *events) {
    follow_host(watch, in, true);
    for (int index = 0; events && index < watch->count; index++) {
        weft_watched_gate *gate = &watch->gates[index];
        if (gate->rule < WEFT_GATE_COUNT && has_risen(gate) && cycle >= events->first_cycle &&
            cycle <= events->last_cycle)
            events->emit(events->context, &(weft_event){cycle, WEFT_EVENT_GATE_EDGE, gate->rule, 0,
                                                        0, -1, -1, -1, false});
    }
}

void weft_gates_begin_job(weft_gate_watch *watch) {
    watch->in_job = true;
    for (weft_watched_gate *gate = watch->gates; gate < watch->gates + watch->count; gate++) {
        gate->job.edges = -whole(gate->monitor->edges);
        gate->signature = -whole(gate->monitor->signature);
    }
}

void weft_gates_end_job(weft_gate_watch *watch) {
    watch->in_job = false;
    for (weft_watched_gate *gate = watch->gates; gate < watch->gates + watch->count; gate++) {
        gate->job.edges += gate->seen = whole(gate->monitor->edges);
        gate->signature += whole(gate->monitor->signature);
    }
}

void weft_gates_excuse_clearing(weft_gate_watch *watch) {
    watch->unchecked_cycles = EXCUSED_CYCLES;
}

// The gates with a rule come first and in its order, as the golden model lists them.
bool weft_gates_count(const weft_gate_watch *watch, weft_counters *counters,
                      weft_signatures *signatures, weft_error *error) {
    for (weft_gate rule = 0; rule <= WEFT_GATE_COUNT; rule++)
        for (int index = 0; index < watch->count; index++) {
            const weft_watched_gate *gate = &watch->gates[index];
            const int pe = gate->monitor->pe;
            if (gate->rule != rule)
                continue;
            weft_gate_edges job = gate->job;
            job.edges += watch->in_job ? whole(gate->monitor->edges) : 0;
            if (pe >= 0) {
                counters->clock_edges[pe] += job.edges;
                signatures->pes[pe] += gate->signature;
            } else if (counters->gate_count < WEFT_MAX_GATES) {
                signatures->gates[counters->gate_count] = gate->signature;
                counters->gates[counters->gate_count++] = job;
            } else {
                return weft_breach(error, "the RTL has over %d clock gates outside its PEs",
                                   WEFT_MAX_GATES);
            }
        }
    return true;
}
