#include "harness/sweep/sweep.h"

#include <stdlib.h>

#include "harness/base/hash.h"
#include "harness/base/spread.h"
#include "harness/report/json.h"
#include "harness/report/remarks.h"
#include "harness/run/progress.h"
#include "harness/run/rounds.h"
#include "harness/run/runner.h"
#include "harness/sim/rules.h"
#include "harness/sim/sources.h"
#include "harness/weft.h"
#include "harness/workload/spec.h"

// Layers for each pool. It bounds the tables that every fork copies.
enum { MAX_STRETCH = 2048 };

typedef struct {
    const weft_sweep *sweep;
    weft_sweep_results *results;
    bool *is_verified; // for each point
    json_t *layers;    // of the point that is due
    bool passed;
    weft_progress progress;
} sweeper;

static const char *model_name(const weft_run_flags *flags) {
    return !flags->with_rtl ? "golden" : flags->with_golden ? "both" : "rtl";
}

// Of what the file says, so comments and line ends don't count.
static uint64_t hash_node(uint64_t hash, const weft_node *node) {
    hash = weft_hash_text(weft_hash_number(hash, node->count), node->text);
    for (size_t child = 0; child < node->count; child++)
        hash = hash_node(hash, node->children[child]);
    return hash;
}

typedef struct {
    uint64_t hash;
    json_t *seen; // the hash of each path, as one archive may hold the tensors of many layers
} file_hashes;

static bool hash_tensor_file(void *context, const char *path) {
    file_hashes *files = context;
    if (!json_object_get(files->seen, path)) {
        uint64_t hash = 0;
        weft_hash_file(&hash, path); // that of a layer which is left out may be missing
        if (json_object_set_new_nocheck(files->seen, path, json_integer((json_int_t)hash)) != 0)
            return false;
    }
    files->hash = weft_hash_number(
        files->hash, (uint64_t)json_integer_value(json_object_get(files->seen, path)));
    return true;
}

// NULL without memory.
static json_t *hash_tensor_files(const weft_batch *batch) {
    file_hashes files = {.seen = json_object()};
    bool ok = true;
    for (size_t file = 0; ok && file < batch->file_count; file++)
        ok = weft_workload_visit_files(batch->files[file].workload, hash_tensor_file, &files);
    json_decref(files.seen);
    return ok ? weft_json_hash(files.hash) : NULL;
}

// Each point reads the files anew.
static bool check_tensors_stayed(const weft_batch *batch, const json_t *description,
                                 weft_error *error) {
    json_t *hash = hash_tensor_files(batch);
    if (!hash)
        return weft_fail_no_memory(error);
    const bool stayed = json_equal(hash, json_object_get(description, "tensors_hash"));
    json_decref(hash);
    return stayed || weft_fail(error, WEFT_EXIT_BAD_INPUT,
                               "a tensor file changed during the sweep, so its points do not "
                               "belong together; run it again");
}

json_t *weft_sweep_json(const weft_sweep *sweep, weft_error *error) {
    const weft_batch *batch = sweep->batch;
    uint64_t rtl_hash, workload_hash = 0;
    if (!weft_rtl_hash(sweep->flags.rtl_directory, &rtl_hash, error))
        return NULL;
    for (size_t file = 0; file < batch->file_count; file++)
        workload_hash = hash_node(workload_hash, batch->files[file].workload->document.root);

    json_t *names = json_array(), *fixed = json_object();
    for (const weft_task *task = batch->tasks; task < batch->tasks + batch->task_count; task++)
        if (task->is_shown)
            names = weft_json_with_item(names, weft_json_text(task->name));
    const weft_options *options = &sweep->flags.options;
    for (weft_option option = 0; option < WEFT_OPTION_COUNT; option++)
        if (options->given[option])
            fixed = weft_json_with(fixed, weft_option_describe(option)->name,
                                   weft_json_option(weft_options_get(options, option)));
    const weft_energy_table *energy = &sweep->flags.energy_table;
    json_t *json = json_pack(
        "{sO so so ss sI ss so so so so ss}", "axes", sweep->grid->axes, "layers", names, "options",
        fixed, "model", model_name(&sweep->flags), "verify", (json_int_t)sweep->verified, "check",
        weft_check_name(&sweep->flags), "workload_hash", weft_json_hash(workload_hash), "rtl_hash",
        weft_json_hash(rtl_hash), "energy_hash",
        weft_json_hash(weft_hash_bytes(0, energy->picojoules, sizeof energy->picojoules)),
        "tensors_hash", hash_tensor_files(batch), "version", WEFT_VERSION);
    if (!json)
        weft_fail_no_memory(error);
    return json;
}

static int64_t point_at(const sweeper *run, int64_t position) {
    return weft_range_case(run->results->range, position);
}

static weft_run_flags flags_of(const sweeper *run, int64_t point) {
    weft_run_flags flags = run->sweep->flags;
    weft_grid_apply(run->sweep->grid, point, &flags.options);
    flags.with_rtl = flags.with_rtl || run->is_verified[point];
    return flags;
}

static bool blame_point(const sweeper *run, int64_t point, weft_error *error) {
    return weft_fail_at(error, "%s", weft_name_point(run->sweep->grid->axes, point, SIZE_MAX).text);
}

static bool finish_point(sweeper *run, int64_t point, const weft_run_flags *flags,
                         weft_error *error) {
    const json_t *axes = run->sweep->grid->axes;
    json_t *values = json_object();
    for (size_t axis = 0; axis < json_array_size(axes); axis++)
        values = weft_json_with(values, weft_axis_name(axes, axis),
                                json_incref(weft_axis_value(axes, axis, point)));
    json_t *record =
        json_pack("{sI so ss sb sO}", "point", (json_int_t)point, "values", values, "model",
                  model_name(flags), "passed", run->passed, "layers", run->layers);
    const bool ok =
        record ? weft_sweep_results_add(run->results, record, error) : weft_fail_no_memory(error);
    json_decref(record);
    json_array_clear(run->layers);
    run->passed = true;
    return ok;
}

static bool receive(void *context, const weft_task *task, const weft_task_result *result,
                    weft_error *error) {
    sweeper *run = context;
    const int64_t point = point_at(run, run->results->finished);
    const weft_run_flags flags = flags_of(run, point);
    if (run->results->finished == 0) // most notes are about the files, and so the same each time
        weft_print_notes(task, result);
    weft_warn_of_wraps(task, result);

    char *rerun = run->sweep->rerun(run->sweep->context, &flags, task);
    json_t *layer =
        rerun ? weft_json_layer(task->name, task->layer->op, task->outline, result, rerun) : NULL;
    free(rerun);
    if (json_array_append_new(run->layers, layer) != 0)
        return weft_fail_no_memory(error);
    run->passed = run->passed && result->verdict.mismatch.kind == WEFT_MISMATCH_NONE;
    const size_t due = json_array_size(json_object_get(run->results->sweep, "layers"));
    return json_array_size(run->layers) < due || finish_point(run, point, &flags, error);
}

static size_t stretch_points(const weft_batch *batch) {
    size_t layers = 0;
    for (size_t file = 0; file < batch->file_count; file++)
        layers += weft_workload_count(batch->files[file].workload);
    return 1 + MAX_STRETCH / (layers + 1);
}

static bool run_stretch(sweeper *run, weft_error *error) {
    const int64_t first = run->results->finished;
    const size_t left = (size_t)(weft_range_size(run->results->range) - first);
    const size_t most = stretch_points(run->sweep->batch), count = left < most ? left : most;
    weft_run_flags *flags = calloc(count, sizeof *flags);
    if (!flags)
        return weft_fail_no_memory(error);
    for (size_t round = 0; round < count; round++)
        flags[round] = flags_of(run, point_at(run, first + (int64_t)round));
    const weft_rounds_progress shown = {&run->progress, (size_t)first, (size_t)first + left};
    weft_batch rounds;
    const bool ok =
        weft_rounds_open(&rounds, run->sweep->batch, count, error) &&
        weft_run_rounds(&rounds, flags, count, shown, (weft_result_sink){receive, run}, error);
    weft_rounds_free(&rounds);
    free(flags);
    // Results come in order, so a layer that was refused belongs to the point that is due.
    if (!ok && error->status == WEFT_EXIT_BAD_INPUT)
        blame_point(run, point_at(run, run->results->finished), error);
    return ok;
}

static bool choose_verified(sweeper *run, weft_error *error) {
    const int64_t points = run->sweep->grid->points;
    const size_t most = (size_t)run->sweep->verified;
    int64_t *picks = calloc(most + 1, sizeof *picks);
    run->is_verified = calloc((size_t)points, sizeof(bool));
    const bool ok = picks && run->is_verified;
    for (size_t left = ok ? weft_spread(points, most, picks) : 0; left > 0; left--)
        run->is_verified[picks[left - 1]] = true;
    free(picks);
    if (!ok)
        weft_fail_no_memory(error);
    return ok;
}

bool weft_sweep_run(const weft_sweep *sweep, weft_sweep_results *results, weft_error *error) {
    const int64_t size = weft_range_size(results->range);
    sweeper run = {.sweep = sweep, .results = results, .layers = json_array(), .passed = true};
    bool ok = choose_verified(&run, error);
    for (int64_t position = 0; ok && position < size; position++) {
        const weft_run_flags flags = flags_of(&run, point_at(&run, position));
        ok = (weft_check_engine_runs(flags.options.dataflow, flags.with_rtl, error) &&
              weft_check_batch_options(sweep->batch, &flags, error)) ||
             blame_point(&run, point_at(&run, position), error);
    }
    run.progress = weft_progress_open(stretch_points(sweep->batch) * sweep->batch->task_count);
    while (ok && results->finished < size)
        ok = run_stretch(&run, error);
    weft_progress_close(&run.progress);
    free(run.is_verified);
    json_decref(run.layers);
    return ok && check_tensors_stayed(sweep->batch, results->sweep, error);
}
