#include "harness/run/batch.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/words.h"
#include "harness/network/network.h"
#include "harness/run/names.h"

static bool read_file(weft_batch_file *file, const char *path, weft_error *error) {
    file->path = path;
    file->workload = weft_workload_read(path, error);
    if (!file->workload)
        return weft_is_network(path) &&
               weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "%s is a network, which only `weft run` and `weft compile` take; "
                         "weft-import wrote its layers to workload.yaml",
                         path);
    const size_t layers = weft_workload_count(file->workload);
    file->outlines = calloc(layers + 1, sizeof(weft_outline));
    file->tasks = calloc(layers + 1, sizeof(weft_task *));
    return (file->outlines && file->tasks) || weft_fail_no_memory(error);
}

// Makes a task of every layer.
static bool read_files(weft_batch *batch, const char *const *paths, weft_error *error) {
    size_t file_count = 0;
    while (paths[file_count])
        file_count++;
    batch->files = calloc(file_count + 1, sizeof *batch->files);
    if (!batch->files)
        return weft_fail_no_memory(error);
    size_t layers = 0;
    while (batch->file_count < file_count) {
        weft_batch_file *file = &batch->files[batch->file_count];
        if (!read_file(file, paths[batch->file_count++], error))
            return false;
        layers += weft_workload_count(file->workload);
    }

    batch->tasks = calloc(layers + 1, sizeof *batch->tasks);
    if (!batch->tasks)
        return weft_fail_no_memory(error);
    for (const weft_batch_file *file = batch->files; file < batch->files + file_count; file++)
        for (size_t index = 0; index < weft_workload_count(file->workload); index++)
            batch->tasks[batch->task_count++] = (weft_task){
                .file = file,
                .index = index,
                .layer = weft_workload_layer(file->workload, index),
                .outline = &file->outlines[index],
            };
    return true;
}

static bool fail_unknown_layer(const weft_batch *batch, const char *name, weft_error *error) {
    const char **known = calloc(batch->task_count + 1, sizeof *known);
    if (!known)
        return weft_fail_no_memory(error);
    for (size_t task = 0; task < batch->task_count; task++)
        known[task] = batch->tasks[task].name;
    weft_fail(error, WEFT_EXIT_BAD_INPUT, "--layer: there is no layer '%s'; did you mean '%s'?",
              name, weft_nearest_word(name, known));
    free(known);
    return false;
}

static bool choose(weft_batch *batch, const char *const *names, weft_error *error) {
    weft_task *const end = batch->tasks + batch->task_count;
    for (weft_task *task = batch->tasks; task < end; task++)
        task->is_shown = !names[0];
    for (const char *const *name = names; *name; name++) {
        bool found = false;
        for (weft_task *task = batch->tasks; task < end; task++)
            if (strcmp(*name, task->name) == 0 || strcmp(*name, task->layer->name) == 0)
                found = task->is_shown = true;
        if (!found)
            return fail_unknown_layer(batch, *name, error);
    }
    return true;
}

// `tasks` are those of all the file's layers. Frees the names of those that need not run.
static bool check_file(const weft_batch_file *file, weft_task *tasks, weft_check_depth depth,
                       weft_error *error) {
    const size_t layers = weft_workload_count(file->workload);
    bool *needed = calloc(layers + 1, sizeof *needed);
    if (!needed)
        return weft_fail_no_memory(error);
    for (size_t index = 0; index < layers; index++)
        needed[index] = tasks[index].is_shown;
    const bool ok = weft_workload_check(file->workload, needed, depth, file->outlines, error);
    for (size_t index = 0; index < layers; index++)
        if (!needed[index]) {
            free(tasks[index].name);
            tasks[index].name = NULL;
        }
    free(needed);
    return ok;
}

static void drop_nameless_tasks(weft_batch *batch) {
    weft_task *kept = batch->tasks;
    for (size_t position = 0; position < batch->task_count; position++) {
        if (!batch->tasks[position].name)
            continue;
        *kept = batch->tasks[position];
        kept->file->tasks[kept->index] = kept;
        for (size_t which = 0; which < kept->layer->dependency_count; which++)
            weft_task_dependency(kept, which)->users++;
        kept++;
    }
    batch->task_count = (size_t)(kept - batch->tasks);
}

bool weft_batch_open(weft_batch *batch, const char *const *paths, const char *const *names,
                     weft_check_depth depth, weft_error *error) {
    *batch = (weft_batch){0};
    if (!read_files(batch, paths, error) || !weft_name_tasks(batch, error) ||
        !choose(batch, names, error))
        return false;
    weft_task *tasks = batch->tasks;
    for (size_t file = 0; file < batch->file_count; file++) {
        if (!check_file(&batch->files[file], tasks, depth, error))
            return false;
        tasks += weft_workload_count(batch->files[file].workload);
    }
    drop_nameless_tasks(batch);
    return true;
}

void weft_batch_free(weft_batch *batch) {
    for (size_t task = 0; task < batch->task_count; task++) {
        free(batch->tasks[task].name);
        free(batch->tasks[task].result_path);
        free(batch->tasks[task].wave_path);
        free(batch->tasks[task].export_path);
        free(batch->tasks[task].divergence_path);
    }
    for (size_t file = 0; file < batch->file_count; file++) {
        if (batch->files[file].workload)
            weft_workload_free(batch->files[file].workload);
        free(batch->files[file].outlines);
        free(batch->files[file].tasks);
    }
    free(batch->tasks);
    free(batch->files);
    *batch = (weft_batch){0};
}
