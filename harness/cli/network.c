#include "harness/cli/network.h"

#include <stdlib.h>

#include "harness/base/text.h"
#include "harness/cli/outputs.h"
#include "harness/cli/rerun.h"
#include "harness/report/activity.h"
#include "harness/report/divergence.h"
#include "harness/report/json.h"
#include "harness/report/network.h"
#include "harness/report/table.h"
#include "harness/run/models.h"
#include "harness/run/progress.h"

static bool check_flags(const weft_arguments *arguments, const char *path, weft_error *error) {
    const char *cause = arguments->operands[1] ? "so it takes no other file"
                        : arguments->given[WEFT_FLAG_LAYER]
                            ? "so --layer needs the workload.yaml that weft-import wrote beside it"
                        : arguments->given[WEFT_FLAG_EXPORT]
                            ? "which `weft compile` writes; --export is for a workload"
                            : NULL;
    return !cause ||
           weft_fail(error, WEFT_EXIT_BAD_INPUT, "%s runs as one program, %s", path, cause);
}

static bool report_layer(const weft_network_run *run, size_t index, const char *rerun,
                         weft_table *table, json_t *layers) {
    const weft_network_layer *layer = &run->layers[index];
    const char *name = layer->node->name;
    char *place = weft_text("%s:%d", run->compilation.network->path, layer->node->line);
    json_t *entry = weft_json_layer(name, weft_network_op_name(layer->node->op), &layer->outline,
                                    &layer->result, rerun);
    const bool ok = place && json_object_update_new(entry, weft_json_jobs(run, layer)) == 0 &&
                    json_array_append(layers, entry) == 0 &&
                    weft_table_add(table, name, &layer->result);
    const json_t *notes = json_object_get(entry, "notes");
    for (size_t note = 0; ok && note < json_array_size(notes); note++)
        fprintf(stderr, "%s: layer %s: %s\n", place, name,
                json_string_value(json_array_get(notes, note)));
    if (ok && index == run->failed_layer) { // the later ones only follow from it
        fprintf(stderr, "%s: layer %s: ", place, name);
        weft_print_mismatch(stderr, json_object_get(entry, "mismatch"));
    }
    json_decref(entry);
    free(place);
    return ok;
}

static bool report(const weft_arguments *arguments, const weft_network_run *run,
                   weft_error *error) {
    const char *path = run->compilation.network->path, *json = arguments->given[WEFT_FLAG_JSON];
    char *rerun = weft_rerun_command(arguments, path, NULL);
    json_t *layers = json_array(), *network = weft_json_network(run);
    weft_table table = {.stream = stdout};
    bool ok = rerun && layers && network;
    for (size_t index = 0; ok && index < run->layer_count; index++)
        ok = report_layer(run, index, rerun, &table, layers);
    const json_t *notes = json_object_get(network, "notes");
    for (size_t note = 0; ok && note < json_array_size(notes); note++)
        fprintf(stderr, "%s: %s\n", path, json_string_value(json_array_get(notes, note)));
    if (ok) {
        weft_table_finish(&table, &arguments->run);
        weft_print_network(stdout, run);
    }
    if (ok && run->whole.result.activity) {
        fputs("\nThe whole program: ", stdout);
        ok = weft_print_activity(stdout, run->whole.result.activity, false);
    }
    fflush(stdout);
    ok = (ok || weft_fail_no_memory(error)) &&
         (!json || weft_json_write_report(json, layers, network, table.failures == 0, error)) &&
         (table.failures == 0 || weft_fail(error, WEFT_EXIT_MISMATCH, "%s", ""));
    weft_table_free(&table);
    json_decref(network);
    json_decref(layers);
    free(rerun);
    return ok;
}

static bool run_and_save(const weft_arguments *arguments, weft_network *network,
                         weft_network_run *run, weft_error *error) {
    const weft_run_flags *flags = &arguments->run;
    weft_network_paths paths = {0};
    weft_network_settings settings = {.wave_path = arguments->given[WEFT_FLAG_WAVE]};
    weft_models models = {.rtl_directory = flags->rtl_directory,
                          .traced = settings.wave_path || flags->with_activity};
    weft_progress progress = weft_progress_open(1);
    bool ok = weft_prepare_network_files(arguments, network, &paths, error) &&
              weft_load_network_run(network, arguments->every[WEFT_FLAG_INPUT], run, error) &&
              (!flags->with_rtl ||
               (settings.model = weft_models_get(&models, run->compilation.array, error)));
    settings.divergence_path = paths.divergence;
    settings.progress = &progress;
    ok = ok && weft_run_network(run, flags, &settings, error);
    weft_progress_close(&progress);
    weft_models_close(&models);
    for (size_t port = 0; ok && paths.outputs && run->has_outputs && paths.outputs[port]; port++)
        ok = weft_network_save(network, &network->outputs[port], run->outputs[port],
                               paths.outputs[port], error);
    weft_network_paths_free(&paths);
    return ok;
}

bool weft_run_network_file(const weft_arguments *arguments, const char *path, weft_error *error) {
    weft_network *network = check_flags(arguments, path, error)
                                ? weft_network_read(path, &arguments->run.options, error)
                                : NULL;
    if (!network)
        return false;
    weft_network_run run = {0};
    const bool only_lists = arguments->given[WEFT_FLAG_LIST] != NULL;
    const bool ok = only_lists ? weft_open_network_run(network, &run, error)
                               : run_and_save(arguments, network, &run, error) &&
                                     report(arguments, &run, error);
    if (ok && only_lists)
        weft_list_network(stdout, &run);
    weft_network_run_free(&run);
    weft_network_free(network);
    return ok;
}
