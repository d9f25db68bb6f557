// `weft run`
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/cli/commands.h"
#include "harness/cli/network.h"
#include "harness/cli/outputs.h"
#include "harness/cli/rerun.h"
#include "harness/report/activity.h"
#include "harness/report/divergence.h"
#include "harness/report/json.h"
#include "harness/report/remarks.h"
#include "harness/report/table.h"
#include "harness/run/runner.h"
#include "harness/sim/rules.h"

typedef struct {
    const weft_arguments *arguments;
    weft_table table;
    json_t *layers;   // NULL without --json
    FILE *activities; // their tables wait here for the end of the layers' own
    bool is_one_layer;
} reporter;

static void list_layers(const weft_batch *batch) {
    const weft_task *const end = batch->tasks + batch->task_count;
    int width = 0;
    for (const weft_task *task = batch->tasks; task < end; task++)
        if (task->is_shown && (int)strlen(task->name) > width)
            width = (int)strlen(task->name);
    for (const weft_task *task = batch->tasks; task < end; task++) {
        const weft_outline *outline = task->outline;
        if (!task->is_shown)
            continue;
        printf("%-*s  %-6s  ", width, task->name, task->layer->op);
        for (int operand = 0; operand < outline->operand_count; operand++)
            printf("%s%s", operand ? " * " : "", weft_shape_print(&outline->shapes[operand]).text);
        printf(" -> %s, %" PRId64 " MACs\n", weft_shape_print(&outline->result.shape).text,
               outline->dense_macs);
    }
}

static void print_remarks(const weft_task *task, const weft_task_result *result,
                          const char *rerun) {
    weft_print_notes(task, result);
    weft_warn_of_wraps(task, result);
    json_t *mismatch = weft_json_mismatch(&result->verdict.mismatch, rerun);
    if (json_is_object(mismatch)) {
        fprintf(stderr, "%s: layer %s: ", task->layer->place, task->name);
        weft_print_mismatch(stderr, mismatch);
    }
    json_decref(mismatch);
}

static bool report_layer(void *context, const weft_task *task, const weft_task_result *result,
                         weft_error *error) {
    reporter *report = context;
    char *rerun = weft_rerun_command(report->arguments, task->file->path, task->layer->name);
    if (!rerun)
        return weft_fail_no_memory(error);
    bool ok = weft_table_add(&report->table, task->name, result);
    weft_warn_of_missed_window(task, result);
    print_remarks(task, result, rerun);
    if (ok && report->layers)
        ok = json_array_append_new(report->layers, weft_json_layer(task->name, task->layer->op,
                                                                   task->outline, result, rerun)) ==
             0;
    if (ok && result->activity) {
        fprintf(report->activities, "\nLayer %s: ", task->name);
        ok = weft_print_activity(report->activities, result->activity, !report->is_one_layer);
    }
    free(rerun);
    return ok || weft_fail_no_memory(error);
}

static bool run_and_report(const weft_arguments *arguments, weft_batch *batch, weft_error *error) {
    const char *json_path = arguments->given[WEFT_FLAG_JSON];
    reporter report = {
        .arguments = arguments, .table.stream = stdout, .layers = json_path ? json_array() : NULL};
    size_t shown = 0, activity_bytes = 0;
    for (size_t index = 0; index < batch->task_count; index++)
        shown += batch->tasks[index].is_shown;
    report.is_one_layer = shown == 1;
    char *activities = NULL;
    report.activities = open_memstream(&activities, &activity_bytes);

    weft_print_engine_notes();
    bool ok =
        ((report.activities && (!json_path || report.layers)) || weft_fail_no_memory(error)) &&
        weft_run_batch(batch, &arguments->run, (weft_result_sink){report_layer, &report}, error);
    if (report.activities && fclose(report.activities) != 0)
        ok = ok && weft_fail_no_memory(error);
    const bool passed = report.table.failures == 0;
    if (ok) {
        weft_table_finish(&report.table, &arguments->run);
        fputs(activities, stdout);
        fflush(stdout);
        ok = !json_path || weft_json_write_report(json_path, report.layers, NULL, passed, error);
    }
    json_decref(report.layers);
    weft_table_free(&report.table);
    free(activities);
    return ok && (passed || weft_fail(error, WEFT_EXIT_MISMATCH, "%s", ""));
}

static bool can_count_activity(const weft_arguments *arguments, weft_error *error) {
    const weft_run_flags *flags = &arguments->run;
    if (flags->with_activity && !flags->with_rtl)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "--activity counts the RTL, which --model golden leaves out");
    if (flags->with_activity && (flags->has_wave_window || flags->wave_scope))
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "--activity counts the whole design in every cycle, so --wave-%s needs a "
                         "run of its own",
                         flags->wave_scope ? "scope" : "window");
    return !flags->with_activity || weft_activity_find_tools(error);
}

static bool run(const weft_arguments *arguments, weft_error *error) {
    for (const char *const *path = arguments->operands; *path; path++)
        if (weft_is_network(*path))
            return can_count_activity(arguments, error) &&
                   weft_run_network_file(arguments, *path, error);
    if (arguments->given[WEFT_FLAG_INPUT])
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "--input is for a network, such as the network.yaml of weft-import; a "
                         "workload names each layer's tensors");
    const bool only_list = arguments->given[WEFT_FLAG_LIST] != NULL;
    weft_batch batch;
    bool ok = weft_batch_open(&batch, arguments->operands, arguments->every[WEFT_FLAG_LAYER],
                              only_list ? WEFT_CHECK_SHAPES : WEFT_CHECK_VALUES, error);
    if (ok && only_list)
        list_layers(&batch);
    else if (ok)
        ok = weft_check_engine_runs(arguments->run.options.dataflow, arguments->run.with_rtl,
                                    error) &&
             can_count_activity(arguments, error) &&
             weft_prepare_outputs(arguments, &batch, error) &&
             run_and_report(arguments, &batch, error);
    weft_batch_free(&batch);
    return ok;
}

const weft_command weft_run_command = {
    .name = "run",
    .operands = "FILE...",
    .summary = "Run layers, or a network, on the RTL and on the golden model, and compare",
    .flags = WEFT_BIT(WEFT_FLAG_MODEL) | WEFT_BIT(WEFT_FLAG_CHECK) | WEFT_BIT(WEFT_FLAG_NO_SEARCH) |
             WEFT_BIT(WEFT_FLAG_RTL) | WEFT_BIT(WEFT_FLAG_ENGINE) | WEFT_BIT(WEFT_FLAG_LAYER) |
             WEFT_BIT(WEFT_FLAG_LIST) | WEFT_BIT(WEFT_FLAG_JOBS) | WEFT_BIT(WEFT_FLAG_JSON) |
             WEFT_BIT(WEFT_FLAG_OUT) | WEFT_BIT(WEFT_FLAG_WAVE) | WEFT_BIT(WEFT_FLAG_WAVE_WINDOW) |
             WEFT_BIT(WEFT_FLAG_WAVE_SCOPE) | WEFT_BIT(WEFT_FLAG_EXPORT) |
             WEFT_BIT(WEFT_FLAG_ENERGY_TABLE) | WEFT_BIT(WEFT_FLAG_ACTIVITY) |
             WEFT_BIT(WEFT_FLAG_INPUT),
    .options = WEFT_ALL_OPTIONS,
    .run = run,
};
