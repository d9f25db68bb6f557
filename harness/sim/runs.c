#include "harness/sim/runs.h"

#include <inttypes.h>

#include "harness/driver/bad_descriptors.h"
#include "harness/driver/program_file.h"
#include "harness/sim/handshake.h"
#include "harness/sim/registers.h"

#define AS_ELEMENT(name) name,

static const char *outcome_name(weft_outcome outcome) {
    static const char *const names[] = {WEFT_OUTCOME_NAMES(AS_ELEMENT)};
    return names[outcome];
}

static bool reset(weft_bench *bench) {
    return weft_bench_reset(bench) &&
           weft_expect_register(bench, WEFT_REG_IDENTITY, "identity", WEFT_IDENTITY) &&
           weft_expect_register(bench, WEFT_REG_STATUS, "status", 0);
}

static bool expect_build(weft_bench *bench) {
    const weft_build_registers build = weft_build_registers_of(bench->job->array);
    return weft_expect_register(bench, WEFT_REG_ARRAY, "array", build.array) &&
           weft_expect_register(bench, WEFT_REG_BUFFER_BYTES, "buffer_bytes", build.buffer_bytes) &&
           weft_expect_register(bench, WEFT_REG_BUS_BYTES, "bus_bytes", build.bus_bytes);
}

static bool load_program(weft_bench *bench) {
    const weft_placement placement = weft_program_memory_placement(&bench->list.memory);
    const weft_driver_status status =
        weft_program_load(&bench->list.loaded, &bench->device, &placement);
    return !bench->device_has_failed &&
           (status == WEFT_DRIVER_OK ||
            weft_fail(&bench->failure, WEFT_EXIT_BAD_INPUT, "%s", weft_driver_status_text(status)));
}

static bool configure(weft_bench *bench) {
    return weft_bench_accept(bench, weft_device_open(&bench->device)) &&
           (bench->list.program ? load_program(bench)
                                : weft_set_job(bench, &bench->job->descriptor, NULL));
}

// `status` is what the driver's wait gave.
static bool check_end(weft_bench *bench, weft_driver_status status, weft_outcome *outcome) {
    if (bench->device_has_failed)
        return false;
    if ((bench->last_status & ~WEFT_STATUS_OUTCOME_MASK) != WEFT_STATUS_DONE ||
        (int)status >= WEFT_OUTCOME_COUNT)
        return weft_breach(&bench->failure,
                           "register `status` reads 0x%" PRIx32 " after the interrupt",
                           bench->last_status);
    if (bench->phase != WEFT_PHASE_DONE)
        return weft_breach(&bench->failure, "`done` is set, but irq_o did not rise");
    *outcome = (weft_outcome)status;
    return !bench->out.irq ||
           weft_breach(&bench->failure, "writing 1 to `done` did not clear irq_o");
}

// A read in mid-job would wake the descriptor's clock, so the driver is asked only afterwards.
static weft_driver_status wait_quietly(weft_bench *bench) {
    bench->device.sleep(bench);
    return weft_device_wait(&bench->device, 1);
}

static bool read_counters(weft_bench *bench, weft_counters *counters) {
    weft_counters seen;
    weft_bench_count(bench, &seen);
    *counters = seen;
    for (weft_counter counter = 0; counter < WEFT_COUNTER_COUNT; counter++)
        counters->value[counter] = weft_device_counter(&bench->device, counter);
    if (bench->device_has_failed)
        return false;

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

static bool check_position(weft_bench *bench, weft_outcome outcome) {
    const weft_list_watch *list = &bench->list;
    const int64_t ended_well = list->position + (outcome == WEFT_OUTCOME_OK);
    if (list->program && outcome == WEFT_OUTCOME_OK && ended_well != list->memory.file->list_length)
        return weft_breach(&bench->failure, "done after %" PRId64 " of the list's %" PRIu32 " jobs",
                           ended_well, list->memory.file->list_length);
    const uint32_t position = weft_device_position(&bench->device);
    return !bench->device_has_failed &&
           (position == ended_well ||
            weft_breach(&bench->failure, "register `position` reads %" PRIu32 ", not %" PRId64,
                        position, ended_well));
}

static bool collect(weft_bench *bench, weft_driver_status status, weft_run_result *result) {
    if (!check_end(bench, status, &result->outcome) || !read_counters(bench, &result->counters))
        return false;
    result->signatures = (weft_signatures){0};
    if (!weft_gates_count(&bench->gates, &result->counters, &result->signatures, &bench->failure))
        return false;
    if (result->jobs_done++ == 0) {
        result->first_outcome = result->outcome;
        result->first_position = bench->list.position + (result->outcome == WEFT_OUTCOME_OK);
    }
    return (result->outcome != WEFT_OUTCOME_OK ||
            weft_address_map_check_complete(&bench->map, &bench->failure)) &&
           check_position(bench, result->outcome);
}

// Here the driver waits in its own ways: it polls for every other seed.
static bool run_disturbed(weft_bench *bench, int64_t abort_cycle, weft_run_result *result) {
    weft_device device = bench->device;
    if (bench->settings->seed % 2)
        device.sleep = NULL;
    return weft_bench_start_job(bench, 0, false) && weft_bench_run_until(bench, abort_cycle) &&
           collect(bench,
                   (abort_cycle ? weft_device_abort : weft_device_wait)(&device, WEFT_NO_LIMIT),
                   result);
}

static bool check_fault(weft_bench *bench, const weft_disturbances *faults, weft_outcome outcome) {
    // An abort in the last cycles may come too late.
    const bool aborted =
        faults->abort_cycle && (bench->was_aborted_in_time || outcome == WEFT_OUTCOME_ABORTED);
    const weft_outcome due = faults->earlier_job_is_bad ? WEFT_OUTCOME_BAD_DESCRIPTOR
                             : bench->memory.has_failed ? WEFT_OUTCOME_BUS_ERROR
                             : faults->damage.bytes     ? WEFT_OUTCOME_BAD_DATA
                             : aborted                  ? WEFT_OUTCOME_ABORTED
                                                        : WEFT_OUTCOME_OK;
    if (outcome != due)
        return weft_breach(&bench->failure, "the job before ended with outcome %s, not %s",
                           outcome_name(outcome), outcome_name(due));
    const weft_list_watch *list = &bench->list;
    const int64_t position = due == WEFT_OUTCOME_BAD_DESCRIPTOR ? faults->bad_position
                             : due == WEFT_OUTCOME_BUS_ERROR    ? list->failed_position
                                                                : list->position;
    return !list->program || list->position == position ||
           weft_breach(&bench->failure,
                       "the list before ended at position %" PRId64
                       ", but its fault was at %" PRId64,
                       list->position, position);
}

// Puts a descriptor in the registers, or in the place of the list's bad one.
static bool substitute(weft_bench *bench, const weft_disturbances *faults, bool is_own) {
    weft_list_watch *list = &bench->list;
    if (!list->program)
        return weft_set_job(bench, is_own ? &bench->job->descriptor : &faults->earlier_job, NULL);
    if (faults->earlier_job_is_bad)
        weft_program_memory_list(&list->memory, faults->bad_position,
                                 is_own ? &list->program->jobs[faults->bad_position].descriptor
                                        : &faults->earlier_job);
    return true;
}

static bool run_earlier_job(weft_bench *bench, weft_run_result *result) {
    weft_disturbances *faults = &bench->memory.settings.disturbances;
    const weft_job *own = bench->job;
    weft_job earlier = *own;
    earlier.descriptor = faults->earlier_job;
    if (!faults->earlier_job_is_bad && !bench->list.program)
        bench->job = &earlier; // for the watchdog's limits
    const bool ended =
        substitute(bench, faults, false) && run_disturbed(bench, faults->abort_cycle, result);
    bench->job = own;
    if (!ended)
        return weft_fail_at(&bench->failure, "in the job before");
    if (!check_fault(bench, faults, result->outcome))
        return false;
    faults->failing_read = faults->failing_write = faults->damage.bytes = 0;
    return substitute(bench, faults, true);
}

static bool offer_bad_descriptors(weft_bench *bench) {
    weft_bad_descriptors bad;
    const weft_descriptor *held = &bench->job->descriptor;
    weft_break_descriptor(held, bench->job->array, bench->settings->seed, &bad);
    for (int index = 0; index < bad.count; held = &bad.descriptors[index++]) {
        weft_outcome outcome = WEFT_OUTCOME_OK;
        if (!(weft_set_job(bench, &bad.descriptors[index], held) &&
              weft_bench_start_job(bench, 0, false) &&
              check_end(bench, wait_quietly(bench), &outcome) &&
              (outcome == WEFT_OUTCOME_BAD_DESCRIPTOR ||
               weft_breach(&bench->failure, "it ended with outcome %s", outcome_name(outcome)))))
            return weft_fail_at(&bench->failure, "a descriptor with %s is not refused",
                                bad.faults[index]);
    }
    return weft_set_job(bench, &bench->job->descriptor, held);
}

static bool meddle(weft_bench *bench, weft_run_result *result) {
    return (weft_meddle_with_job(bench) && collect(bench, wait_quietly(bench), result)) ||
           weft_fail_at(&bench->failure, "with a meddling host");
}

static bool prepare_job(weft_bench *bench, const weft_disturbances *disturbances,
                        weft_run_result *result) {
    return expect_build(bench) &&
           (disturbances->meddles ? meddle(bench, result) : configure(bench)) &&
           (!disturbances->breaks_every_rule || offer_bad_descriptors(bench));
}

static bool run_into_reset(weft_bench *bench, int64_t reset_cycle, weft_run_result *result) {
    return weft_bench_start_job(bench, reset_cycle, false) && weft_bench_await_job(bench) &&
           (bench->phase != WEFT_PHASE_DONE || collect(bench, wait_quietly(bench), result)) &&
           reset(bench) && configure(bench);
}

static bool run_jobs(weft_bench *bench, const weft_disturbances *disturbances,
                     weft_run_result *result) {
    const bool is_program = bench->list.program != NULL;
    if (!reset(bench) ||
        !(is_program ? configure(bench) : prepare_job(bench, disturbances, result)) ||
        (disturbances->has_earlier_job && !run_earlier_job(bench, result)) ||
        (disturbances->reset_cycle && !run_into_reset(bench, disturbances->reset_cycle, result)))
        return false;
    for (int left = disturbances->repeats; left >= 0; left--)
        if (!weft_bench_start_job(bench, 0, left == 0) ||
            !collect(bench, wait_quietly(bench), result))
            return false;
    return weft_expect_register(bench, WEFT_REG_STATUS, "status",
                                result->outcome << WEFT_STATUS_OUTCOME_SHIFT) &&
           (!is_program || result->outcome != WEFT_OUTCOME_OK ||
            weft_list_finish(bench, &result->counters));
}

bool weft_make_runs(weft_bench *bench, weft_run_result *result, weft_error *error) {
    const bool done = run_jobs(bench, &bench->settings->disturbances, result);
    if (!done && bench->failure.status == WEFT_EXIT_BAD_INPUT) {
        *error = bench->failure;
        return false;
    }
    result->position = bench->list.position + (done && result->outcome == WEFT_OUTCOME_OK);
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
    return true;
}
