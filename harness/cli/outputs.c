#include "harness/cli/outputs.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/escape.h"
#include "harness/base/output.h"
#include "harness/base/path.h"
#include "harness/base/text.h"
#include "harness/cli/claims.h"
#include "harness/sim/wave/file.h"

#define CASE_FILES "seed-+([0-9])-case-+([0-9])@(.yaml|-shrunk.yaml|-shrunk.vcd)"

static const weft_flag result_files[] = {WEFT_FLAG_JSON, WEFT_FLAG_JUNIT, WEFT_FLAG_CSV,
                                         WEFT_FLAG_HTML, WEFT_FLAG_SAIF};
enum { RESULT_FILES = sizeof result_files / sizeof *result_files };

static weft_writer writer_of(weft_flag flag, const weft_task *task) {
    return (weft_writer){weft_flag_describe(flag)->name, task ? task->name : NULL};
}

static bool claim_command(weft_claims *claims, const weft_arguments *arguments,
                          const weft_batch *batch, weft_error *error) {
    const char *const *given = arguments->given;
    bool ok = weft_claim_input(claims, given[WEFT_FLAG_ENERGY_TABLE]) &&
              weft_claim_rtl(claims, arguments->run.rtl_directory);
    for (const char *const *path = arguments->operands; ok && *path; path++)
        ok = weft_claim_input(claims, *path);
    for (const char *const *path = arguments->every[WEFT_FLAG_SOURCE]; ok && *path; path++)
        ok = weft_claim_input(claims, *path);
    for (size_t file = 0; ok && batch && file < batch->file_count; file++)
        ok = weft_workload_visit_files(batch->files[file].workload, weft_claim_input, claims);
    if (!ok)
        return weft_fail_no_memory(error);
    for (const weft_flag *flag = result_files; ok && flag < result_files + RESULT_FILES; flag++)
        ok = !given[*flag] ||
             weft_claim_output(claims, given[*flag], writer_of(*flag, NULL), true, error);
    return ok;
}

// Each job of a layer but the last has a file of its own, beside the layer's.
static bool claim_for_jobs(weft_claims *claims, const char *path, weft_flag flag,
                           const weft_task *task, weft_error *error) {
    bool ok = weft_claim_output(claims, path, writer_of(flag, task), true, error);
    const weft_layer_op op = task->outline->op;
    for (int job = 0; ok && weft_earlier_job_name(op, job); job++) {
        const char *name = basename(path);
        char *own =
            weft_text("%.*s%s-%s", (int)(name - path), path, weft_earlier_job_name(op, job), name);
        ok = weft_claim_output(claims, own, writer_of(flag, task), true, error);
        free(own);
    }
    return ok;
}

static bool wants_search(const weft_arguments *arguments) {
    return !arguments->given[WEFT_FLAG_NO_SEARCH] && arguments->run.with_rtl &&
           arguments->run.with_golden;
}

static bool claim_task(weft_claims *claims, const weft_arguments *arguments, bool is_alone,
                       weft_task *task, weft_error *error) {
    const char *folder = arguments->given[WEFT_FLAG_OUT];
    const char *wave = arguments->given[WEFT_FLAG_WAVE];
    const char *jobs = arguments->given[WEFT_FLAG_EXPORT];
    char *name = weft_safe_file_name(task->name);
    if (!name)
        return weft_fail_no_memory(error);
    if (folder)
        task->result_path = weft_text("%s/%s.npy", folder, name);
    if (jobs)
        task->export_path = weft_text("%s/%s.job.json", jobs, name);
    if (wave) {
        const int stem = (int)(weft_wave_ending(wave) - wave);
        task->wave_path =
            is_alone ? strdup(wave) : weft_text("%.*s-%s%s", stem, wave, name, wave + stem);
    }
    const bool searches = wants_search(arguments);
    if (searches)
        task->divergence_path =
            weft_text("%s/%s.divergence.vcd", folder ? folder : weft_cache_directory(), name);
    free(name);
    return (!folder || weft_claim_output(claims, task->result_path, writer_of(WEFT_FLAG_OUT, task),
                                         true, error)) &&
           (!jobs || claim_for_jobs(claims, task->export_path, WEFT_FLAG_EXPORT, task, error)) &&
           (!wave || claim_for_jobs(claims, task->wave_path, WEFT_FLAG_WAVE, task, error)) &&
           (!searches || weft_claim_output(claims, task->divergence_path,
                                           (weft_writer){NULL, task->name}, false, error));
}

static bool check_wave_ending(const char *const *given, weft_error *error) {
    return !given[WEFT_FLAG_WAVE] || weft_wave_ending(given[WEFT_FLAG_WAVE]) ||
           weft_fail(error, WEFT_EXIT_BAD_INPUT, "--wave: '%s' must end in " WEFT_WAVE_ENDINGS,
                     given[WEFT_FLAG_WAVE]);
}

static bool check_wave_flags(const weft_arguments *arguments, weft_error *error) {
    const char *const *given = arguments->given;
    if (given[WEFT_FLAG_WAVE] && !arguments->run.with_rtl)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "--wave traces the RTL, which --model golden leaves out");
    if (!check_wave_ending(given, error))
        return false;
    if (!given[WEFT_FLAG_WAVE] && (given[WEFT_FLAG_WAVE_WINDOW] || given[WEFT_FLAG_WAVE_SCOPE]))
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "--wave-%s needs --wave FILE",
                         given[WEFT_FLAG_WAVE_WINDOW] ? "window" : "scope");
    return true;
}

bool weft_prepare_outputs(const weft_arguments *arguments, weft_batch *batch, weft_error *error) {
    const char *const *given = arguments->given;
    if (!check_wave_flags(arguments, error))
        return false;
    if (given[WEFT_FLAG_EXPORT] && !arguments->run.with_golden)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "--export needs the golden model's result, which --model rtl leaves out");

    weft_task *const end = batch->tasks + batch->task_count;
    size_t shown = 0;
    for (const weft_task *task = batch->tasks; task < end; task++)
        shown += task->is_shown;
    weft_claims claims = {0};
    bool ok = claim_command(&claims, arguments, batch, error);
    for (weft_task *task = batch->tasks; ok && task < end; task++)
        ok = !task->is_shown || claim_task(&claims, arguments, shown == 1, task, error);
    const char *results = given[WEFT_FLAG_OUT], *jobs = given[WEFT_FLAG_EXPORT];
    ok = ok && (!results || weft_claim_folder(&claims, results, "out", error)) &&
         (!jobs || weft_claim_folder(&claims, jobs, "export", error)) &&
         (!results || weft_make_directories(results, error)) &&
         (!jobs || weft_make_directories(jobs, error)) && weft_claims_probe(&claims, error);
    weft_claims_free(&claims);
    return ok;
}

static bool claim_network(weft_claims *claims, const weft_arguments *arguments,
                          const weft_network *network, weft_error *error) {
    bool ok = true;
    for (size_t file = 0; ok && file < network->files.count; file++)
        ok = weft_claim_input(claims, network->files.at[file]);
    // Either the file's name or the input's may have an equals sign.
    for (const char *const *input = arguments->every[WEFT_FLAG_INPUT]; ok && *input; input++)
        for (const char *path = *input; ok && path;) {
            ok = weft_claim_input(claims, path);
            path = strchr(path, '=') ? strchr(path, '=') + 1 : NULL;
        }
    return (ok || weft_fail_no_memory(error)) && claim_command(claims, arguments, NULL, error);
}

static bool claim_network_outputs(weft_claims *claims, const weft_network *network,
                                  const char *folder, weft_network_paths *paths,
                                  weft_error *error) {
    paths->outputs = calloc(network->output_count + 1, sizeof(char *));
    if (!paths->outputs)
        return weft_fail_no_memory(error);
    bool ok = true;
    for (size_t port = 0; ok && port < network->output_count; port++) {
        char *name = weft_safe_file_name(network->outputs[port].name);
        paths->outputs[port] = port == 0 ? weft_text("%s/output.npy", folder)
                               : name    ? weft_text("%s/output-%s.npy", folder, name)
                                         : NULL;
        free(name);
        ok = weft_claim_output(claims, paths->outputs[port], writer_of(WEFT_FLAG_OUT, NULL), true,
                               error);
    }
    return ok && weft_claim_folder(claims, folder, "out", error) &&
           weft_make_directories(folder, error);
}

bool weft_prepare_network_files(const weft_arguments *arguments, const weft_network *network,
                                weft_network_paths *paths, weft_error *error) {
    const char *folder = arguments->given[WEFT_FLAG_OUT], *wave = arguments->given[WEFT_FLAG_WAVE];
    if (wants_search(arguments))
        paths->divergence =
            weft_text("%s/network.divergence.vcd", folder ? folder : weft_cache_directory());
    weft_claims claims = {0};
    const bool ok =
        check_wave_flags(arguments, error) && claim_network(&claims, arguments, network, error) &&
        (!wave || weft_claim_output(&claims, wave, writer_of(WEFT_FLAG_WAVE, NULL), true, error)) &&
        (!wants_search(arguments) ||
         weft_claim_output(&claims, paths->divergence, (weft_writer){0}, false, error)) &&
        (!folder || claim_network_outputs(&claims, network, folder, paths, error)) &&
        weft_claims_probe(&claims, error);
    weft_claims_free(&claims);
    return ok;
}

void weft_network_paths_free(weft_network_paths *paths) {
    for (char **path = paths->outputs; path && *path; path++)
        free(*path);
    free(paths->outputs);
    free(paths->divergence);
}

bool weft_prepare_program_file(const weft_arguments *arguments, const weft_network *network,
                               weft_error *error) {
    weft_claims claims = {0};
    const bool ok = claim_network(&claims, arguments, network, error) &&
                    weft_claim_output(&claims, arguments->given[WEFT_FLAG_OUT],
                                      writer_of(WEFT_FLAG_OUT, NULL), true, error) &&
                    weft_claims_probe(&claims, error);
    weft_claims_free(&claims);
    return ok;
}

bool weft_prepare_result_files(const weft_arguments *arguments, const weft_batch *batch,
                               weft_error *error) {
    weft_claims claims = {0};
    const bool ok =
        claim_command(&claims, arguments, batch, error) && weft_claims_probe(&claims, error);
    weft_claims_free(&claims);
    return ok;
}

static bool claim_case(weft_claims *claims, const char *folder, const char *name,
                       weft_error *error) {
    if (fnmatch(CASE_FILES, name, FNM_EXTMATCH) != 0)
        return true;
    char *path = weft_text("%s/%s", folder, name);
    const bool ok = weft_claim_output(claims, path, writer_of(WEFT_FLAG_OUT, NULL), false, error);
    free(path);
    return ok;
}

// There may be millions, so it claims only those that another output could be: the files that are
// there already, perhaps as links, and those with that output's name.
static bool claim_cases(weft_claims *claims, const char *const *given, const char *folder,
                        weft_error *error) {
    bool ok = true;
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; ok && listing && (entry = readdir(listing));)
        ok = claim_case(claims, folder, entry->d_name, error);
    if (listing)
        closedir(listing);
    for (const weft_flag *flag = result_files; ok && flag < result_files + RESULT_FILES; flag++) {
        char *path = given[*flag] ? weft_path_resolve(given[*flag]) : NULL;
        ok = !path || claim_case(claims, folder, basename(path), error);
        free(path);
    }
    return ok;
}

bool weft_prepare_regression_files(const weft_arguments *arguments, const char *const *inputs,
                                   const char *folder, weft_error *error) {
    const char *const *given = arguments->given;
    weft_claims claims = {0};
    bool ok = check_wave_ending(given, error);
    for (; ok && inputs && *inputs; inputs++)
        ok = weft_claim_input(&claims, *inputs) || weft_fail_no_memory(error);
    ok = ok && claim_command(&claims, arguments, NULL, error) &&
         (!given[WEFT_FLAG_WAVE] ||
          weft_claim_output(&claims, given[WEFT_FLAG_WAVE], writer_of(WEFT_FLAG_WAVE, NULL), true,
                            error)) &&
         (!folder || (claim_cases(&claims, given, folder, error) &&
                      weft_claim_folder(&claims, folder, "out", error) &&
                      (!given[WEFT_FLAG_OUT] || weft_make_directories(folder, error)))) &&
         weft_claims_probe(&claims, error);
    weft_claims_free(&claims);
    return ok;
}
