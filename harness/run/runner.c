#include "harness/run/runner.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/pool.h"
#include "harness/run/models.h"
#include "harness/run/progress.h"

// Up to here, a model without optimisation saves more time in its build than it loses in the runs.
enum { BRIEF_MACS = 4 << 20 };

typedef struct {
    weft_batch *batch;
    const weft_run_flags *flags; // for each round
    size_t round_tasks;
    weft_result_sink sink;
    weft_models models;
    weft_rounds_progress shown;
    size_t delivered;
    double work, delivered_work; // in the unit of work_of()
} runner;

// A worker's reply. Any activity follows as JSON, and then the values, if later layers take them.
typedef struct {
    bool ok;
    weft_error error;
    weft_task_result result;
    size_t activity_bytes;
} reply_head;

static size_t value_bytes(const weft_task *task) {
    return (size_t)weft_shape_size(&task->outline->result.shape) * sizeof(int32_t);
}

static const weft_run_flags *flags_of(const runner *run, const weft_task *task) {
    return &run->flags[(size_t)(task - run->batch->tasks) / run->round_tasks];
}

static weft_meter *meter_of(const runner *run, size_t position) {
    weft_meter *meters = run->shown.progress->meters;
    return meters ? &meters[position] : NULL;
}

// A rough measure of its time, before anything is planned.
static double work_of(const weft_task *task) {
    enum { START_MACS = 1 << 18 }; // take as long as a worker's start
    return START_MACS + (task->is_shown ? (double)task->outline->dense_macs : 0);
}

static bool find_model(runner *run, const weft_task *task, weft_model **model, weft_error *error) {
    *model = NULL;
    if (!flags_of(run, task)->with_rtl || !task->is_shown)
        return true;
    const weft_options options = weft_layer_options(task->layer, &flags_of(run, task)->options);
    *model = weft_models_get(&run->models, weft_options_hardware(&options), error);
    return *model != NULL;
}

// A result in which only a mismatch is still to be recorded.
static weft_task_result empty_result(const runner *run, const weft_task *task) {
    const weft_run_flags *flags = flags_of(run, task);
    return (weft_task_result){.options =
                                  weft_workload_used_options(task->file->workload, task->index,
                                                             &flags->options, flags->with_rtl)};
}

static const weft_task *dependency_without_result(const weft_task *task) {
    for (size_t which = 0; which < task->layer->dependency_count; which++)
        if (!weft_task_dependency(task, which)->outline->result.values)
            return weft_task_dependency(task, which);
    return NULL;
}

static void work(void *context, size_t position, FILE *reply) {
    runner *run = context;
    const weft_task *task = &run->batch->tasks[position];
    weft_meter *meter = meter_of(run, position);
    reply_head head = {.ok = true, .result = empty_result(run, task)};
    int32_t *values = NULL;
    weft_model *model = NULL;
    weft_run_flags flags = *flags_of(run, task);
    flags.has_spare_cores = (size_t)run->flags->jobs > run->batch->task_count;

    const weft_task *missing = dependency_without_result(task);
    if (missing)
        weft_mismatch_record(&head.result.verdict.mismatch, WEFT_MISMATCH_ASSERTION,
                             "not run, because layer %s gave no result", missing->name);
    else
        head.ok = find_model(run, task, &model, &head.error) &&
                  weft_task_run(task, &flags, model, meter, &head.result, &values, &head.error);

    char *activity = json_dumps(head.result.activity, JSON_COMPACT);
    head.ok = head.ok && (activity || !head.result.activity || weft_fail_no_memory(&head.error));
    head.activity_bytes = activity ? strlen(activity) : 0;
    json_decref(head.result.activity);
    head.result.activity = NULL;
    fwrite(&head, sizeof head, 1, reply);
    fputs(activity ? activity : "", reply);
    free(activity);
    if (head.ok && values && task->users > 0)
        fwrite(values, value_bytes(task), 1, reply);
    if (meter)
        meter->share = 1;
    free(values);
}

static void drop_values(const weft_task *task) {
    free((void *)task->outline->result.values);
    task->outline->result.values = NULL;
}

static bool read_reply(const weft_task *task, const weft_reply *reply, weft_task_result *result,
                       weft_error *error) {
    const reply_head *head = (const reply_head *)reply->bytes;
    if (!head->ok) {
        *error = head->error;
        return false;
    }
    *result = head->result;
    const char *activity = (const char *)(head + 1);
    if (head->activity_bytes &&
        !(result->activity = json_loadb(activity, head->activity_bytes, 0, NULL)))
        return weft_fail_no_memory(error);
    if (reply->size == sizeof *head + head->activity_bytes)
        return true;
    int32_t *values = malloc(value_bytes(task));
    if (!values)
        return weft_fail_no_memory(error);
    task->outline->result.zero_point = result->zero_point;
    task->outline->result.scale = result->scale;
    task->outline->result.origin = result->origin;
    task->outline->result.values =
        memcpy(values, activity + head->activity_bytes, value_bytes(task));
    return true;
}

static bool read_crash(const weft_task *task, int signal, weft_task_result *result,
                       weft_error *error) {
    // These come from outside: from a resource limit, the kernel's search for memory, or a person.
    if (signal == SIGKILL || signal == SIGTERM || signal == SIGXFSZ || signal == SIGXCPU)
        return weft_fail(error, WEFT_EXIT_ENVIRONMENT, "%s: layer %s was stopped: %s%s",
                         task->layer->place, task->layer->name, strsignal(signal),
                         signal == SIGKILL ? "; if memory ran out, try fewer --jobs" : "");
    weft_mismatch_record(&result->verdict.mismatch, WEFT_MISMATCH_ASSERTION,
                         "the simulation crashed: %s", signal ? strsignal(signal) : "early exit");
    return true;
}

static bool deliver(void *context, size_t position, const weft_reply *reply, weft_error *error) {
    runner *run = context;
    const weft_task *task = &run->batch->tasks[position];
    weft_progress_erase(run->shown.progress);
    run->delivered = position + 1;
    run->delivered_work += work_of(task);
    for (size_t which = 0; which < task->layer->dependency_count; which++)
        if (--weft_task_dependency(task, which)->users == 0)
            drop_values(weft_task_dependency(task, which));

    weft_task_result result = empty_result(run, task);
    const bool ok = (reply->crashed ? read_crash(task, reply->signal, &result, error)
                                    : read_reply(task, reply, &result, error)) &&
                    (!task->is_shown || run->sink.receive(run->sink.context, task, &result, error));
    json_decref(result.activity);
    return ok;
}

static size_t waits_for(void *context, size_t position) {
    const weft_task *tasks = ((const runner *)context)->batch->tasks;
    const weft_task *end = tasks;
    for (size_t which = 0; which < tasks[position].layer->dependency_count; which++)
        if (weft_task_dependency(&tasks[position], which) >= end)
            end = weft_task_dependency(&tasks[position], which) + 1;
    return (size_t)(end - tasks);
}

static void tick(void *context) {
    const runner *run = context;
    const weft_rounds_progress *shown = &run->shown;
    const weft_task *tasks = run->batch->tasks;
    if (!weft_progress_tick(shown->progress) || !shown->progress->meters)
        return;
    double done = run->delivered_work;
    for (size_t position = run->delivered; position < run->batch->task_count; position++)
        done += work_of(&tasks[position]) * meter_of(run, position)->share;
    const size_t rounds = run->batch->task_count / run->round_tasks;
    const double share =
        ((double)shown->earlier + done / run->work * (double)rounds) / (double)shown->in_all;

    char point[64] = "", cycle[32] = "";
    const int64_t cycles = meter_of(run, run->delivered)->cycle;
    if (shown->in_all > 1)
        snprintf(point, sizeof point, "point %zu of %zu, ",
                 shown->earlier + run->delivered / run->round_tasks + 1, shown->in_all);
    if (cycles > 0)
        snprintf(cycle, sizeof cycle, ", cycle %" PRId64, cycles);
    weft_progress_show(shown->progress, share, "%slayer %zu of %zu, %s%s", point,
                       run->delivered % run->round_tasks + 1, run->round_tasks,
                       tasks[run->delivered].name, cycle);
}

static bool open_models(runner *run, weft_error *error) {
    const weft_task *const end = run->batch->tasks + run->batch->task_count;
    for (const weft_task *task = run->batch->tasks; task < end; task++)
        run->models.traced =
            run->models.traced || task->wave_path || flags_of(run, task)->with_activity;
    double macs = 0;
    bool may_search = false;
    for (const weft_task *task = run->batch->tasks; task < end; task++) {
        macs += task->is_shown ? (double)task->outline->dense_macs : 0;
        may_search |= task->divergence_path || flags_of(run, task)->checks_events;
    }
    run->models.is_brief = run->models.probes_edited = may_search && macs <= BRIEF_MACS;
    weft_model *model = NULL;
    for (const weft_task *task = run->batch->tasks; task < end; task++)
        if (!find_model(run, task, &model, error))
            return false;
    return true;
}

bool weft_check_batch_options(const weft_batch *batch, const weft_run_flags *flags,
                              weft_error *error) {
    for (const weft_task *task = batch->tasks; task < batch->tasks + batch->task_count; task++)
        if (task->is_shown &&
            !weft_workload_check_options(task->file->workload, task->index, &flags->options, error))
            return false;
    return true;
}

bool weft_run_rounds(weft_batch *batch, const weft_run_flags *flags, size_t rounds,
                     weft_rounds_progress shown, weft_result_sink sink, weft_error *error) {
    runner run = {.batch = batch,
                  .flags = flags,
                  .round_tasks = batch->task_count / rounds,
                  .sink = sink,
                  .shown = shown,
                  .models = {.rtl_directory = flags->rtl_directory}};
    const weft_pool pool = {.tasks = batch->task_count,
                            .jobs = flags->jobs,
                            .context = &run,
                            .work = work,
                            .deliver = deliver,
                            .waits_for = waits_for,
                            .tick = tick};
    for (size_t position = 0; position < batch->task_count; position++) {
        run.work += work_of(&batch->tasks[position]);
        if (meter_of(&run, position))
            *meter_of(&run, position) = (weft_meter){0};
    }
    const bool ok = open_models(&run, error) && weft_pool_run(&pool, error);
    weft_progress_erase(shown.progress);
    for (size_t position = 0; position < batch->task_count; position++)
        drop_values(&batch->tasks[position]);
    weft_models_close(&run.models);
    return ok;
}

bool weft_run_batch(weft_batch *batch, const weft_run_flags *flags, weft_result_sink sink,
                    weft_error *error) {
    weft_progress progress = weft_progress_open(batch->task_count);
    const bool ok =
        weft_check_batch_options(batch, flags, error) &&
        weft_run_rounds(batch, flags, 1, (weft_rounds_progress){&progress, 0, 1}, sink, error);
    weft_progress_close(&progress);
    return ok;
}
