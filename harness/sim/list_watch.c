#include "harness/sim/list_watch.h"

#include "harness/sim/bench.h"
#include "harness/sim/handshake.h"

// Some counters add a cycle late, and the monitor copies them.
enum { COUNTER_LAG_CYCLES = 2 };

bool weft_list_start(weft_bench *bench) {
    weft_list_watch *watch = &bench->list;
    watch->job_runs = false;
    watch->position = watch->output_bytes = watch->cycles_to_tell = 0;
    watch->failed_position = -1;
    weft_program_memory_forget(&watch->memory);
    for (uint32_t index = 0; index < watch->memory.file->input_count; index++) {
        const weft_program_port *port = &watch->loaded.inputs[index];
        if (!weft_bench_accept(bench,
                               weft_program_set_input(&watch->loaded, index,
                                                      watch->program->inputs[index], port->bytes)))
            return false;
        weft_program_memory_note_write(&watch->memory, port->offset, port->bytes);
    }
    return weft_bench_accept(bench, weft_program_start(&watch->loaded));
}

static bool begin_job(weft_bench *bench) {
    weft_list_watch *watch = &bench->list;
    if (watch->position == watch->memory.file->list_length)
        return weft_breach(&bench->failure, "a job runs past the end of the list");
    bench->job = &watch->program->jobs[watch->position];
    weft_address_map_enter(&bench->map, bench->job);
    weft_watchdog_start(&bench->watchdog, bench->job, &bench->memory);
    return true;
}

static bool end_job(weft_bench *bench) {
    weft_list_watch *watch = &bench->list;
    if (!weft_bench_check_quiet(bench, "a job of the list ends too early") ||
        !weft_address_map_check_complete(&bench->map, &bench->failure))
        return false;
    watch->position++;
    watch->output_bytes += bench->map.output_bytes;
    weft_address_map_restart(&bench->map);
    if (!bench->is_last_job || !watch->program->job_ended)
        return true;
    watch->cycles_to_tell = COUNTER_LAG_CYCLES;
    weft_bench_count(bench, &watch->so_far);
    return weft_gates_count(&bench->gates, &watch->so_far, &(weft_signatures){0}, &bench->failure);
}

// These two go on counting between jobs, so they were taken from the pins as the job ended.
static void tell_of_job(weft_list_watch *watch) {
    for (int counter = 0; counter < WEFT_COUNTER_COUNT; counter++)
        if (counter != WEFT_COUNTER_CYCLES && counter != WEFT_COUNTER_BYTES_READ)
            watch->so_far.value[counter] = watch->monitor.counts[counter];
    watch->program->job_ended(watch->program->context, watch->position - 1, watch->memory.arena,
                              &watch->so_far);
}

// The read of a descriptor belongs to the job that it describes.
static void note_failing_burst(weft_list_watch *watch, const weft_memory *memory) {
    if (watch->failed_position >= 0 || !memory->has_failed)
        return;
    uint32_t address = memory->failed_address;
    watch->failed_position = weft_program_memory_locate(&watch->memory, &address) == WEFT_IN_LIST
                                 ? address / WEFT_DESCRIPTOR_BYTES
                                 : watch->position;
}

bool weft_list_follow(weft_bench *bench) {
    weft_list_watch *watch = &bench->list;
    note_failing_burst(watch, &bench->memory);
    if (watch->cycles_to_tell > 0 && --watch->cycles_to_tell == 0)
        tell_of_job(watch);
    if (watch->job_runs == *watch->monitor.running)
        return true;
    watch->job_runs = !watch->job_runs;
    return watch->job_runs ? begin_job(bench) : end_job(bench);
}

bool weft_list_passes(const weft_list_watch *watch, weft_event *event) {
    const weft_event_kind kind = event->kind;
    if (kind == WEFT_EVENT_READ_BURST || kind == WEFT_EVENT_WRITE_BURST ||
        kind == WEFT_EVENT_WRITE_BYTE) {
        uint32_t address = (uint32_t)event->at;
        weft_program_memory_locate(&watch->memory, &address);
        event->at = address;
        return true;
    }
    return watch->job_runs || kind == WEFT_EVENT_CLOCK_EDGE || kind == WEFT_EVENT_UNWATCHED;
}

bool weft_list_finish(weft_bench *bench, const weft_counters *total) {
    const weft_list_watch *watch = &bench->list;
    const weft_program_run *program = watch->program;
    if (program->job_ended)
        program->job_ended(program->context, watch->position, watch->memory.arena, total);
    for (uint32_t index = 0; program->outputs && index < watch->memory.file->output_count; index++)
        if (!weft_bench_accept(bench, weft_program_get_output(&watch->loaded, index,
                                                              program->outputs[index],
                                                              watch->loaded.outputs[index].bytes)))
            return false;
    return true;
}
