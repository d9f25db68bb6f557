#include "harness/sim/simulate.h"

#include <inttypes.h>

#include "harness/sim/cache.h"
#include "harness/sim/runs.h"
#include "harness/sim/wave/trace.h"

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
    if (disturbances->repeats < 0 || disturbances->reset_cycle < 0 || disturbances->abort_cycle < 0)
        return "the repeats and the cycle of a reset or an abort cannot be negative";
    if ((settings->wave_path || settings->vcd_stream) && !model->traced)
        return "a trace needs a traced model";
    if (settings->has_wave_window &&
        (settings->wave_first < 0 || settings->wave_last < settings->wave_first))
        return "a trace's window is empty";
    return NULL;
}

// The memory model hands out pointers into the program's memory, and so must know this first.
static bool check_regions(const weft_list_watch *list, weft_error *error) {
    for (uint32_t position = 0; position < list->memory.file->list_length; position++)
        for (weft_region_kind kind = 0; kind < WEFT_REGION_COUNT; kind++) {
            const weft_region *region = &list->program->jobs[position].regions[kind];
            if (region->bytes > 0 &&
                (!weft_program_memory_at(&list->memory, region->address, region->bytes) ||
                 (kind == WEFT_REGION_OUTPUT && !(region->address & WEFT_IN_ARENA))))
                return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                                 "the %s tensor of job %" PRIu32
                                 " lies outside the program's memory",
                                 weft_region_name(kind), position);
        }
    return list->monitor.running ||
           weft_fail(
               error, WEFT_EXIT_BAD_INPUT,
               "a program needs weft_counters, with the signals that weft_list_monitor.sv names");
}

static bool simulate(weft_model *model, const weft_job *job, const weft_program_run *program,
                     const weft_run_settings *settings, weft_run_result *result,
                     weft_error *error) {
    *result = (weft_run_result){0};
    const char *broken = broken_setting(model, job, settings);
    if (broken)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "%s", broken);
    weft_trace *trace = NULL;
    if (settings->wave_path && !(trace = weft_trace_open(model->calls, job, settings, error)))
        return false;
    const weft_dump dump = trace ? weft_trace_dump(trace) : (weft_dump){settings->vcd_stream, NULL};
    weft_bench *bench = weft_bench_new(model->calls, job, program, settings, dump);
    if (!bench) {
        weft_trace_discard(trace);
        return weft_fail_no_memory(error);
    }
    const bool ok =
        (!program || check_regions(&bench->list, error)) && weft_make_runs(bench, result, error);
    weft_bench_free(bench);
    if (!ok)
        weft_trace_discard(trace);
    return ok && (!trace || weft_trace_commit(trace, error));
}

bool weft_simulate(weft_model *model, weft_job *job, const weft_run_settings *settings,
                   weft_run_result *result, weft_error *error) {
    return simulate(model, job, NULL, settings, result, error);
}

bool weft_simulate_program(weft_model *model, const weft_program_run *program,
                           const weft_run_settings *settings, weft_run_result *result,
                           weft_error *error) {
    const weft_program_header *file = program->file;
    const weft_driver_status status = weft_program_check(file, file->bytes);
    if (status != WEFT_DRIVER_OK)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "%s", weft_driver_status_text(status));
    if ((uint64_t)settings->disturbances.bad_position >= file->list_length)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "the program has no job at position %" PRId64,
                         settings->disturbances.bad_position);
    return simulate(model, program->jobs, program, settings, result, error);
}
