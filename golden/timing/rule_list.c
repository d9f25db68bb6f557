// docs/timing.md, "Lists".
#include <string.h>

#include "golden/timing/list.h"

int64_t weft_read_descriptor(const weft_context *job, weft_memory_state *memory, int64_t position) {
    const int64_t beats = weft_beats_for(job, WEFT_DESCRIPTOR_BYTES);
    const int64_t burst_beats = weft_least(beats, WEFT_BURST_BEATS);
    int64_t arrived = 0;
    for (int64_t beat = 0; beat < beats; beat++) {
        const int64_t handshake = beat / burst_beats;
        if (beat % burst_beats == 0) {
            weft_tell(job, handshake, WEFT_EVENT_READ_BURST, 0,
                      position * WEFT_DESCRIPTOR_BYTES + beat * job->array.bus_bytes, burst_beats);
        }
        arrived = weft_serve_beat(memory, handshake);
    }
    weft_count(job, WEFT_COUNTER_BYTES_READ, WEFT_DESCRIPTOR_BYTES);
    return arrived;
}

static void add_counters(weft_counters *total, const weft_counters *share) {
    for (int counter = 0; counter < WEFT_COUNTER_COUNT; counter++) {
        total->value[counter] += share->value[counter];
    }
    for (int pe = 0; pe < WEFT_MAX_PES; pe++) {
        total->clock_edges[pe] += share->clock_edges[pe];
    }
    total->gate_count = share->gate_count;
    for (int gate = 0; gate < share->gate_count; gate++) {
        memcpy(total->gates[gate].name, share->gates[gate].name, sizeof share->gates->name);
        total->gates[gate].edges += share->gates[gate].edges;
    }
}

static void add_signatures(weft_signatures *total, const weft_signatures *share) {
    for (int pe = 0; pe < WEFT_MAX_PES; pe++) {
        total->pes[pe] += share->pes[pe];
    }
    for (int gate = 0; gate < WEFT_MAX_GATES; gate++) {
        total->gates[gate] += share->gates[gate];
    }
}

// Events cost far more than counters, so a job makes them only if some of its cycles are wanted.
static weft_status run_job(weft_context job, weft_memory_timing memory) {
    if (job.events && (weft_first_told(&job) > 0 || weft_last_told(&job) < 0)) {
        weft_context untold = job;
        untold.events = NULL;
        const weft_status status = weft_predict_job(untold, memory);
        if (status != WEFT_OK || weft_last_told(&job) < 0 ||
            weft_first_told(&job) >= (int64_t)job.counters->value[WEFT_COUNTER_CYCLES]) {
            return status;
        }
        if (job.signatures) {
            *job.signatures = (weft_signatures){0};
        }
    }
    return weft_predict_job(job, memory);
}

// The cycles before the job's first, in which no job runs.
static void count_gap(const weft_context *job, int64_t cycles) {
    weft_count(job, WEFT_COUNTER_CYCLES, cycles);
    weft_count(job, WEFT_COUNTER_PE_CYCLES_CONTROL, cycles * job->array.rows * job->array.columns);
    weft_count_gap_clocks(job, -cycles);
}

weft_status weft_predict_list(weft_job_list list, weft_array array, weft_memory_timing memory,
                              const weft_event_sink *events, weft_counters *total,
                              weft_signatures *signatures, weft_counters *shares) {
    array = weft_with_defaults(array);
    if (list.length < 1 || !weft_array_exists(array) || memory.bandwidth < 1) {
        return WEFT_INVALID;
    }
    *total = (weft_counters){0};
    if (signatures) {
        *signatures = (weft_signatures){0};
    }
    // Each later descriptor is asked for before the job's own bursts, and so is there at its end.
    weft_counters first_read = {0};
    int64_t take =
        1 + weft_read_descriptor(
                &(weft_context){.array = array, .events = events, .counters = &first_read},
                &(weft_memory_state){.timing = memory, .bus_bytes = array.bus_bytes}, 0);

    for (int64_t position = 0; position < list.length; position++) {
        weft_counters share;
        weft_signatures own_signatures = {0};
        const weft_context job = {
            .problem = list.jobs[position].problem,
            .descriptor = list.jobs[position].descriptor,
            .array = array,
            .events = events,
            .counters = &share,
            .signatures = signatures ? &own_signatures : NULL,
            .origin = take + WEFT_JOB_GAP_CYCLES,
            .next_position = (position + 1) % list.length,
        };
        const weft_status status = run_job(job, memory);
        if (status != WEFT_OK) {
            return status;
        }
        count_gap(&job, job.origin - (int64_t)total->value[WEFT_COUNTER_CYCLES]);
        if (position == 0) {
            weft_count(&job, WEFT_COUNTER_BYTES_READ,
                       (int64_t)first_read.value[WEFT_COUNTER_BYTES_READ]);
        }
        add_counters(total, &share);
        if (signatures) {
            add_signatures(signatures, &own_signatures);
        }
        if (shares) {
            shares[position] = share;
        }
        take = (int64_t)total->value[WEFT_COUNTER_CYCLES];
    }
    return WEFT_OK;
}
