#include "harness/sim/bench.h"

#include <inttypes.h>
#include <stdlib.h>

#include "harness/base/hash.h"
#include "harness/sim/handshake.h"

enum {
    RESET_CYCLES = 2, // the least that the RTL asks for
    MAX_CONTROL_CYCLES = 1000,
    PROGRESS_CYCLES = 4096,
};

static void pass_event_on(const void *context, int64_t cycle, int kind, int place, int64_t at,
                          int64_t value) {
    const weft_bench *bench = context;
    const weft_event_sink *sink = bench->settings->events;
    weft_event event = {cycle, kind, place, at, value, -1, -1, -1, false};
    if (bench->is_last_job && cycle >= sink->first_cycle && cycle <= sink->last_cycle &&
        (!bench->list.program || weft_list_passes(&bench->list, &event)))
        sink->emit(sink->context, &event);
}

static uint32_t driver_reads(void *context, uint32_t offset) {
    weft_bench *bench = context;
    uint32_t value = 0;
    bench->device_has_failed = bench->device_has_failed || !weft_bench_read(bench, offset, &value);
    if (offset == WEFT_REG_STATUS)
        bench->last_status = value;
    return bench->device_has_failed ? 0 : value;
}

static void driver_writes(void *context, uint32_t offset, uint32_t value) {
    weft_bench *bench = context;
    bench->device_has_failed = bench->device_has_failed || !weft_bench_write(bench, offset, value);
    if (offset == WEFT_REG_ABORT)
        bench->was_aborted_in_time = bench->phase == WEFT_PHASE_BUSY;
}

static void driver_sleeps(void *context) {
    weft_bench *bench = context;
    bench->device_has_failed = bench->device_has_failed || !weft_bench_await_job(bench);
}

static bool open_memory(weft_bench *bench, const weft_program_run *program) {
    weft_memory_init(&bench->memory, &bench->map, bench->settings);
    if (!program)
        return weft_address_map_open(&bench->map, bench->job);
    weft_program_memory *memory = &bench->list.memory;
    bench->list.program = program;
    if (!weft_program_memory_open(memory, program->file, bench->settings->seed))
        return false;
    uint32_t *damaged = &bench->memory.settings.disturbances.damage.address;
    *damaged = weft_program_memory_on_bus(memory, *damaged);
    return weft_address_map_open_program(&bench->map, memory);
}

weft_bench *weft_bench_new(const weft_model_interface *calls, const weft_job *job,
                           const weft_program_run *program, const weft_run_settings *settings,
                           weft_dump dump) {
    weft_bench *bench = calloc(1, sizeof *bench);
    if (!bench)
        return NULL;
    bench->calls = calls;
    bench->job = job;
    bench->settings = settings;
    bench->wave = dump.stream;
    bench->traced_cycle = -1;
    bench->end = WEFT_RUN_ASSERTION;
    bench->in.reset = true;
    bench->host.stalls.percent = settings->disturbances.stall_percent;
    bench->host.stalls.seed = weft_hash_text(settings->seed, "host");
    bench->device = (weft_device){driver_reads, driver_writes, driver_sleeps, NULL, bench};
    if (open_memory(bench, program))
        bench->instance = calls->create(settings->seed, dump);
    if (bench->instance)
        bench->list.monitor = calls->list(bench->instance);
    if (bench->instance && settings->events)
        calls->listen(bench->instance, pass_event_on, bench);
    if (bench->instance && weft_gates_open(&bench->gates, calls, bench->instance))
        return bench;
    weft_bench_free(bench);
    return NULL;
}

void weft_bench_free(weft_bench *bench) {
    if (bench->instance) {
        if (!bench->has_dumped) // a run that ends before its window still shows its last state
            bench->calls->start_trace(bench->instance,
                                      bench->traced_cycle > 0 ? bench->traced_cycle : 0);
        bench->calls->destroy(bench->instance);
    }
    weft_gates_close(&bench->gates);
    weft_address_map_close(&bench->map);
    weft_program_memory_close(&bench->list.memory);
    free(bench);
}

// A window's trace includes the clock edge that ends its last cycle.
static void enter_traced_cycle(weft_bench *bench) {
    const weft_run_settings *settings = bench->settings;
    const int64_t cycle = ++bench->traced_cycle;
    if (cycle == (settings->has_wave_window ? settings->wave_first : 0)) {
        bench->has_dumped = true;
        bench->calls->start_trace(bench->instance, cycle);
    } else if (settings->has_wave_window && cycle - 1 == settings->wave_last) {
        bench->calls->stop_trace(bench->instance);
    }
}

static bool step(weft_bench *bench, bool reset) {
    bench->in = (weft_pins_in){reset, bench->host.request, bench->memory.response};
    const char *stopped = bench->calls->step(bench->instance, &bench->in, &bench->out);
    if (bench->phase == WEFT_PHASE_BUSY)
        weft_gates_work(&bench->gates, &bench->in, bench->cycle,
                        bench->is_last_job ? bench->settings->events : NULL);
    else
        weft_gates_rest(&bench->gates, &bench->in);
    if (bench->traced_cycle >= 0 && !(bench->is_last_job && bench->phase == WEFT_PHASE_DONE))
        enter_traced_cycle(bench);
    return !stopped || weft_breach(&bench->failure, "%s", stopped);
}

static bool time_out(weft_bench *bench) {
    bench->end = WEFT_RUN_TIMEOUT;
    return false;
}

bool weft_bench_reset(weft_bench *bench) {
    bench->phase = WEFT_PHASE_IDLE;
    bench->reset_cycle = 0;
    weft_host_reset(&bench->host);
    weft_memory_reset(&bench->memory);
    weft_gates_excuse_clearing(&bench->gates);
    if (!bench->in.reset && !step(bench, true))
        return false;
    weft_gates_excuse_clearing(&bench->gates);
    // The reset is synchronous, so it shows from its first clock edge on.
    for (int edge = 1; edge <= RESET_CYCLES; edge++) {
        if (!step(bench, edge < RESET_CYCLES))
            return false;
        const char *raised = weft_raised_memory_valid(&bench->out.memory);
        raised = raised ? raised : weft_raised_control_valid(&bench->out.control);
        raised = raised ? raised : bench->out.irq ? "irq_o" : NULL;
        if (raised)
            return weft_breach(&bench->failure, "%s is high in reset", raised);
    }
    return true;
}

bool weft_bench_check_quiet(weft_bench *bench, const char *complaint) {
    if (weft_memory_is_idle(&bench->memory))
        return true;
    char pending[256];
    weft_memory_describe(&bench->memory, pending, sizeof pending);
    return weft_breach(&bench->failure, "%s; %s", complaint, pending);
}

static bool end_job(weft_bench *bench) {
    bench->phase = WEFT_PHASE_DONE;
    weft_gates_end_job(&bench->gates);
    if (bench->is_last_job)
        bench->calls->stop_trace(bench->instance);
    else
        weft_gates_excuse_clearing(&bench->gates);
    return weft_bench_check_quiet(bench, "done too early");
}

static bool report_progress(weft_bench *bench) {
    const weft_run_settings *settings = bench->settings;
    if (settings->progress)
        settings->progress(settings->progress_context, bench->cycle,
                           bench->list.output_bytes + bench->map.output_bytes);
    // No use going on once the trace is lost; closing it will name the cause.
    return !bench->wave || !ferror(bench->wave);
}

// Looks at the cycle that has just begun.
static bool follow_job(weft_bench *bench) {
    const weft_pins_out *out = &bench->out;
    if (bench->phase == WEFT_PHASE_BUSY) {
        if (++bench->cycle % PROGRESS_CYCLES == 0 && !report_progress(bench))
            return false;
        if (!out->busy && !end_job(bench))
            return false;
    } else if (out->busy) {
        if (bench->phase != WEFT_PHASE_STARTING)
            return weft_breach(&bench->failure, "busy rose without a start");
        bench->phase = WEFT_PHASE_BUSY;
        weft_gates_begin_job(&bench->gates);
        if (bench->traced_cycle < 0)
            enter_traced_cycle(bench);
        bench->traced_start = bench->traced_cycle;
    }

    if (out->busy)
        return !bench->list.program || weft_list_follow(bench);
    const char *raised = weft_raised_memory_valid(&out->memory);
    return !raised || weft_breach(&bench->failure, "%s is high while no job runs", raised);
}

static bool is_reset_due(const weft_bench *bench) {
    return bench->reset_cycle && bench->phase == WEFT_PHASE_BUSY &&
           bench->cycle + 1 >= bench->reset_cycle;
}

static bool tick(weft_bench *bench) {
    weft_error *failure = &bench->failure;
    if (!weft_host_cycle(&bench->host, &bench->out.control, failure) ||
        !weft_memory_cycle(&bench->memory, &bench->out.memory, failure))
        return false;
    if (bench->phase == WEFT_PHASE_BUSY &&
        !weft_watchdog_cycle(&bench->watchdog, &bench->memory, failure))
        return time_out(bench);
    if (bench->is_last_job && bench->settings->max_cycles > 0 &&
        bench->cycle > bench->settings->max_cycles) {
        weft_breach(failure,
                    "the RTL is still busy, long after the golden model is done; %" PRId64
                    " output bytes written",
                    bench->map.output_bytes);
        return time_out(bench);
    }
    if (bench->settings->events && bench->is_last_job &&
        bench->cycle > bench->settings->events->last_cycle)
        return time_out(bench);
    return step(bench, false) && follow_job(bench);
}

static bool finish_access(weft_bench *bench) {
    for (const char *awaited; (awaited = weft_host_awaited(&bench->host));) {
        if (is_reset_due(bench))
            return true;
        if (bench->host.cycles_kept_waiting > MAX_CONTROL_CYCLES) {
            weft_breach(&bench->failure,
                        "the RTL hangs: no %s in %d cycles for register 0x%03" PRIx32, awaited,
                        MAX_CONTROL_CYCLES, bench->host.offset);
            return time_out(bench);
        }
        if (!tick(bench))
            return false;
    }
    return true;
}

bool weft_bench_read(weft_bench *bench, uint32_t offset, uint32_t *value) {
    weft_host_begin_read(&bench->host, offset);
    bool ok = finish_access(bench);
    *value = bench->host.value;
    return ok;
}

bool weft_bench_write_as(weft_bench *bench, uint32_t offset, uint32_t value, uint8_t strobes,
                         uint8_t wanted_response) {
    weft_host_begin_write(&bench->host, offset, value, strobes, wanted_response);
    return finish_access(bench);
}

bool weft_bench_write(weft_bench *bench, uint32_t offset, uint32_t value) {
    return weft_bench_write_as(bench, offset, value, WEFT_WHOLE_WORD, WEFT_AXI_OKAY);
}

bool weft_bench_accept(weft_bench *bench, weft_driver_status status) {
    return !bench->device_has_failed &&
           (status == WEFT_DRIVER_OK ||
            weft_breach(&bench->failure, "the driver says: %s", weft_driver_status_text(status)));
}

static bool start(weft_bench *bench) {
    if (bench->list.program)
        return weft_list_start(bench);
    weft_device_start_job(&bench->device);
    return !bench->device_has_failed;
}

bool weft_bench_start_job(weft_bench *bench, int64_t reset_cycle, bool is_last) {
    bench->phase = WEFT_PHASE_STARTING;
    bench->is_last_job = is_last;
    bench->cycle = 0;
    bench->reset_cycle = reset_cycle;
    bench->beats_read = bench->memory.beats_read;
    bench->beats_written = bench->memory.beats_written;
    weft_address_map_restart(&bench->map);
    weft_watchdog_start(&bench->watchdog, bench->job, &bench->memory);

    bool ok = start(bench);
    for (int waited = 0; ok && bench->phase == WEFT_PHASE_STARTING; waited++) {
        if (waited == MAX_CONTROL_CYCLES) {
            weft_breach(&bench->failure, "the RTL hangs: not busy %d cycles after `start`", waited);
            return time_out(bench);
        }
        ok = tick(bench);
    }
    return ok;
}

bool weft_bench_run_until(weft_bench *bench, int64_t cycle) {
    bool ok = true;
    while (ok && !bench->out.irq && bench->phase == WEFT_PHASE_BUSY && bench->cycle < cycle &&
           !is_reset_due(bench))
        ok = tick(bench);
    return ok;
}

bool weft_bench_await_job(weft_bench *bench) {
    return weft_bench_run_until(bench, INT64_MAX);
}

void weft_bench_count(const weft_bench *bench, weft_counters *seen) {
    *seen = (weft_counters){0};
    seen->value[WEFT_COUNTER_CYCLES] = bench->cycle;
    seen->value[WEFT_COUNTER_BYTES_READ] =
        (bench->memory.beats_read - bench->beats_read) * bench->map.beat_bytes;
    seen->value[WEFT_COUNTER_BYTES_WRITTEN] =
        (bench->memory.beats_written - bench->beats_written) * bench->map.beat_bytes;
}
