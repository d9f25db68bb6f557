// The driver: what a host's software does, in the order of docs/registers.md.
#include "harness/sim/simulate.h"

#include <inttypes.h>

#include "harness/driver/bad_descriptors.h"
#include "harness/sim/cache.h"
#include "harness/sim/handshake.h"
#include "harness/sim/registers.h"
#include "harness/sim/wave/trace.h"

#define AS_ELEMENT(name) name,

static bool reset(weft_bench *bench) {
    const weft_array array = bench->job->array;
    return weft_bench_reset(bench) &&
           weft_expect_register(bench, WEFT_REG_IDENTITY, "identity", WEFT_IDENTITY) &&
           weft_expect_register(bench, WEFT_REG_ARRAY, "array",
                                array.rows | array.columns << 8 |
                                    weft_hardware_code(array.dataflow) << 16) &&
           weft_expect_register(bench, WEFT_REG_STATUS, "status", 0);
}

static bool configure(weft_bench *bench) {
    return weft_write_descriptor(bench, &bench->job->descriptor, NULL) &&
           weft_bench_write(bench, WEFT_REG_INTERRUPT_ENABLE, 1);
}

static bool read_outcome(weft_bench *bench, weft_outcome *outcome) {
    uint32_t status;
    if (!weft_bench_read(bench, WEFT_REG_STATUS, &status))
        return false;
    *outcome = (status & WEFT_STATUS_OUTCOME_MASK) >> WEFT_STATUS_OUTCOME_SHIFT;
    return (status & ~WEFT_STATUS_OUTCOME_MASK) == WEFT_STATUS_DONE ||
           weft_breach(&bench->failure, "register `status` reads 0x%" PRIx32 " after the interrupt",
                       status);
}

static bool read_counters(weft_bench *bench, weft_counters *counters) {
    weft_counters seen;
    weft_bench_count(bench, &seen);
    *counters = seen;
    for (int counter = 0; counter < WEFT_COUNTER_COUNT; counter++) {
        uint32_t offset = WEFT_REG_COUNTERS + counter * sizeof(uint64_t), low, high;
        if (!weft_bench_read(bench, offset, &low) ||
            !weft_bench_read(bench, offset + sizeof low, &high))
            return false;
        counters->value[counter] = (uint64_t)high << 32 | low;
    }

    static const char *const names[] = {WEFT_COUNTER_NAMES(AS_ELEMENT)};
    static const weft_counter visible[] = {WEFT_COUNTER_CYCLES, WEFT_COUNTER_BYTES_READ,
                                           WEFT_COUNTER_BYTES_WRITTEN};
    for (size_t i = 0; i < sizeof visible / sizeof *visible; i++)
        if (counters->value[visible[i]] != seen.value[visible[i]])
            return weft_breach(
                &bench->failure, "counter `%s` reads %" PRIu64 ", but the pins showed %" PRIu64,
                names[visible[i]], counters->value[visible[i]], seen.value[visible[i]]);
    return true;
}

static bool collect(weft_bench *bench, weft_run_result *result) {
    if (!read_outcome(bench, &result->outcome) || !read_counters(bench, &result->counters))
        return false;
    result->signatures = (weft_signatures){0};
    if (!weft_gates_count(&bench->gates, &result->counters, &result->signatures, &bench->failure))
        return false;
    if (result->jobs_done++ == 0)
        result->first_outcome = result->outcome;
    return result->outcome != WEFT_OUTCOME_OK ||
           weft_address_map_check_complete(&bench->map, &bench->failure);
}

static bool acknowledge(weft_bench *bench) {
    uint32_t status;
    return weft_bench_write(bench, WEFT_REG_STATUS, WEFT_STATUS_DONE) &&
           weft_bench_read(bench, WEFT_REG_STATUS, &status) &&
           (!(status & WEFT_STATUS_DONE || bench->out.irq) ||
            weft_breach(&bench->failure, "writing 1 to `done` did not clear it and irq_o"));
}

static const char *outcome_name(weft_outcome outcome) {
    static const char *const names[] = {WEFT_OUTCOME_NAMES(AS_ELEMENT)};
    return names[outcome];
}

static bool run_earlier_job(weft_bench *bench, weft_run_result *result) {
    weft_disturbances *faults = &bench->memory.settings.disturbances;
    const weft_job *own = bench->job;
    weft_job earlier = *own;
    earlier.descriptor = faults->earlier_job;
    bench->job = faults->earlier_job_is_bad ? own : &earlier; // for the watchdog's limits
    const bool ended = weft_write_descriptor(bench, &earlier.descriptor, NULL) &&
                       weft_bench_run_job(bench, 0, false) && collect(bench, result);
    bench->job = own;
    if (!ended)
        return weft_fail_at(&bench->failure, "in the job before");

    const bool burst_failed =
        (faults->failing_read && bench->memory.reads.accepted >= faults->failing_read) ||
        (faults->failing_write && bench->memory.writes.accepted >= faults->failing_write);
    const weft_outcome due = faults->earlier_job_is_bad ? WEFT_OUTCOME_BAD_DESCRIPTOR
                             : burst_failed             ? WEFT_OUTCOME_BUS_ERROR
                             : faults->damage.bytes     ? WEFT_OUTCOME_BAD_DATA
                                                        : WEFT_OUTCOME_OK;
    faults->failing_read = faults->failing_write = faults->damage.bytes = 0;
    if (result->outcome != due)
        return weft_breach(&bench->failure, "the job before ended with outcome %s, not %s",
                           outcome_name(result->outcome), outcome_name(due));
    return weft_write_descriptor(bench, &own->descriptor, NULL);
}

static bool offer_bad_descriptors(weft_bench *bench) {
    weft_bad_descriptors bad;
    const weft_descriptor *held = &bench->job->descriptor;
    weft_break_descriptor(held, bench->job->array, bench->settings->seed, &bad);
    for (int index = 0; index < bad.count; held = &bad.descriptors[index++]) {
        weft_outcome outcome;
        if (!(weft_write_descriptor(bench, &bad.descriptors[index], held) &&
              weft_bench_run_job(bench, 0, false) && read_outcome(bench, &outcome) &&
              (outcome == WEFT_OUTCOME_BAD_DESCRIPTOR ||
               weft_breach(&bench->failure, "it ended with outcome %s", outcome_name(outcome)))))
            return weft_fail_at(&bench->failure, "a descriptor with %s is not refused",
                                bad.faults[index]);
    }
    return weft_write_descriptor(bench, &bench->job->descriptor, held);
}

static bool meddle(weft_bench *bench, weft_run_result *result) {
    return (weft_meddle_with_job(bench) && collect(bench, result)) ||
           weft_fail_at(&bench->failure, "with a meddling host");
}

static bool run_jobs(weft_bench *bench, const weft_disturbances *disturbances,
                     weft_run_result *result) {
    if (!reset(bench) || !(disturbances->meddles ? meddle(bench, result) : configure(bench)) ||
        (disturbances->breaks_every_rule && !offer_bad_descriptors(bench)) ||
        (disturbances->has_earlier_job && !run_earlier_job(bench, result)))
        return false;
    if (disturbances->reset_cycle &&
        !(weft_bench_run_job(bench, disturbances->reset_cycle, false) &&
          (bench->phase != WEFT_PHASE_DONE || collect(bench, result)) && reset(bench) &&
          configure(bench)))
        return false;
    for (int left = disturbances->repeats; left >= 0; left--)
        if (!weft_bench_run_job(bench, 0, left == 0) || !collect(bench, result))
            return false;
    return acknowledge(bench);
}

static void run(weft_bench *bench, weft_run_result *result) {
    bool done = run_jobs(bench, &bench->settings->disturbances, result);
    result->end = done ? WEFT_RUN_DONE : bench->end;
    result->cycle = bench->cycle;
    result->reached_last_job = bench->is_last_job;
    result->stray_edge = bench->gates.stray;
    result->traced_start = bench->traced_start;
    if (!done)
        snprintf(result->message, sizeof result->message, "%.*s", (int)sizeof result->message - 1,
                 bench->failure.message);
    else if (result->outcome != WEFT_OUTCOME_OK)
        snprintf(result->message, sizeof result->message, "the job ended with outcome %s",
                 outcome_name(result->outcome));
}

static const char *broken_setting(const weft_model *model, const weft_job *job,
                                  const weft_run_settings *settings) {
    const weft_disturbances *disturbances = &settings->disturbances;
    if (settings->memory.bandwidth < 1 ||
        settings->memory.bandwidth >
            (int64_t)weft_with_defaults(job->array).bus_bytes * WEFT_BANDWIDTH_UNIT)
        return "the bandwidth must be above 0, and no more than the bus can carry";
    if (settings->memory.latency < 1)
        return "the latency must be at least 1";
    if (disturbances->stall_percent < 0 || disturbances->stall_percent > WEFT_MAX_STALL_PERCENT)
        return "the share of stalls is out of range";
    if (disturbances->repeats < 0 || disturbances->reset_cycle < 0)
        return "the repeats and the cycle of a reset cannot be negative";
    if ((settings->wave_path || settings->vcd_stream) && !model->traced)
        return "a trace needs a traced model";
    if (settings->has_wave_window &&
        (settings->wave_first < 0 || settings->wave_last < settings->wave_first))
        return "a trace's window is empty";
    return NULL;
}

bool weft_simulate(weft_model *model, weft_job *job, const weft_run_settings *settings,
                   weft_run_result *result, weft_error *error) {
    *result = (weft_run_result){0};
    const char *broken = broken_setting(model, job, settings);
    if (broken)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "%s", broken);
    weft_trace *trace = NULL;
    if (settings->wave_path && !(trace = weft_trace_open(model->calls, job, settings, error)))
        return false;
    const weft_dump dump = trace ? weft_trace_dump(trace) : (weft_dump){settings->vcd_stream, NULL};
    weft_bench *bench = weft_bench_new(model->calls, job, settings, dump);
    if (!bench) {
        weft_trace_discard(trace);
        return weft_fail_no_memory(error);
    }
    run(bench, result);
    weft_bench_free(bench);
    return !trace || weft_trace_commit(trace, error);
}
