#include "harness/run/task.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/activity/of_model.h"
#include "harness/base/hash.h"
#include "harness/run/progress.h"

weft_cosim_settings weft_cosim_settings_for(const weft_options *options,
                                            const weft_run_flags *flags, weft_model *model,
                                            const char *wave_path, const char *divergence_path) {
    weft_cosim_settings settings = weft_cosim_settings_of(options);
    settings.model = model;
    settings.with_golden = flags->with_golden;
    settings.values_only = flags->values_only;
    settings.checks_events = flags->checks_events;
    settings.has_spare_cores = flags->has_spare_cores;
    settings.locate = (weft_locate_settings){.wanted = divergence_path != NULL,
                                             .rtl_directory = flags->rtl_directory,
                                             .wave_path = divergence_path};
    weft_run_settings *simulation = &settings.simulation;
    simulation->wave_path = wave_path;
    simulation->has_wave_window = flags->has_wave_window;
    simulation->wave_first = flags->wave_first;
    simulation->wave_last = flags->wave_last;
    simulation->wave_scope = flags->wave_scope;
    return settings;
}

static weft_cosim_settings settings_for(const weft_task *task, const weft_run_flags *flags,
                                        const weft_loaded_layer *loaded, weft_model *model,
                                        weft_meter *meter) {
    weft_cosim_settings settings = weft_cosim_settings_for(&loaded->options, flags, model,
                                                           task->wave_path, task->divergence_path);
    settings.request.input_format = loaded->formats[WEFT_OPERAND_INPUT];
    settings.request.weight_format = loaded->formats[WEFT_OPERAND_WEIGHT];
    settings.request.value_format = loaded->formats[WEFT_OPERAND_VALUE];
    settings.request.is_format_free[WEFT_TARGET_INPUT] = loaded->is_format_free[WEFT_OPERAND_INPUT];
    settings.request.is_format_free[WEFT_TARGET_WEIGHT] =
        loaded->is_format_free[WEFT_OPERAND_WEIGHT];
    settings.request.is_format_free[WEFT_TARGET_VALUE] = loaded->is_format_free[WEFT_OPERAND_VALUE];
    settings.export_path = task->export_path;
    settings.meter = meter;
    return settings;
}

static bool check_expect(const weft_task *task, const weft_run_flags *flags,
                         const weft_result *result, const weft_cosim_values *values,
                         weft_mismatch *mismatch, weft_error *error) {
    weft_expect_misses misses;
    if (!weft_workload_compare_expect(task->file->workload, task->index, &flags->options,
                                      task->file->outlines, result, &misses, error))
        return false;
    if (misses.count == 0 ||
        !weft_mismatch_record(
            mismatch, WEFT_MISMATCH_EXPECT,
            "result %s is %" PRId32 " and `expect` has %.10g; %" PRId64 " of %" PRId64 " differ",
            weft_shape_print(&misses.coordinate).text, result->values[misses.index],
            misses.expected, misses.count, weft_shape_size(&result->shape)))
        return true;
    mismatch->coordinate = misses.coordinate;
    mismatch->expected = misses.expected;
    if (values->rtl)
        mismatch->rtl = WEFT_DETAIL(values->rtl[misses.index]);
    if (values->golden)
        mismatch->golden = WEFT_DETAIL(values->golden[misses.index]);
    return true;
}

// Without `settings`, only the golden kernels run.
typedef bool layer_runner(const weft_loaded_layer *loaded, const weft_cosim_settings *settings,
                          weft_task_result *result, weft_cosim_values *values, weft_error *error);

static bool run_job(const weft_loaded_layer *loaded, const weft_cosim_settings *settings,
                    weft_task_result *result, weft_cosim_values *values, weft_error *error) {
    const weft_problem problem = weft_loaded_problem(loaded);
    const weft_result *layout = &loaded->outline.result;
    if (!settings)
        return weft_golden_values(problem, layout, &values->golden, &(weft_conv_summary){0}, error);
    const bool ok = weft_cosimulate(problem, layout, settings, &result->verdict, values, error);
    result->formats[WEFT_OPERAND_INPUT] = result->verdict.input_format;
    result->formats[WEFT_OPERAND_WEIGHT] = result->verdict.weight_format;
    result->formats[WEFT_OPERAND_VALUE] = result->verdict.value_format;
    const int64_t *bytes = result->verdict.stored_bytes;
    result->operand_bytes[WEFT_OPERAND_INPUT] = bytes[WEFT_REGION_INPUT];
    result->operand_bytes[WEFT_OPERAND_WEIGHT] = bytes[WEFT_REGION_WEIGHT];
    result->operand_bytes[WEFT_OPERAND_VALUE] = bytes[WEFT_REGION_VALUE];
    return ok;
}

static bool run_mha(const weft_loaded_layer *loaded, const weft_cosim_settings *settings,
                    weft_task_result *result, weft_cosim_values *values, weft_error *error) {
    const bool ok =
        weft_cosimulate_mha(loaded, settings, &result->verdict, values, &result->mha, error);
    result->scale = result->mha.jobs[WEFT_MHA_OUTPUT].scale;
    result->logit_scale = result->mha.logit_scale;
    memcpy(result->operand_bytes, result->mha.stored_bytes, sizeof result->mha.stored_bytes);
    memcpy(result->formats, result->mha.formats, sizeof result->mha.formats);
    return ok;
}

// The ops that are several jobs.
static const struct {
    layer_runner *run;
    int earlier_jobs;
    const char *(*job_name)(int job);
} chains[WEFT_LAYER_OP_COUNT] = {[WEFT_LAYER_MHA] = {run_mha, WEFT_MHA_OUTPUT, weft_mha_job_name}};

const char *weft_earlier_job_name(weft_layer_op op, int job) {
    return job < chains[op].earlier_jobs ? chains[op].job_name(job) : NULL;
}

static bool run_layer(const weft_loaded_layer *loaded, const weft_cosim_settings *settings,
                      weft_task_result *result, weft_cosim_values *values, weft_error *error) {
    const weft_result *layout = &loaded->outline.result;
    result->zero_point = layout->zero_point;
    result->scale = layout->scale;
    result->origin = layout->origin;
    result->logit_scale = loaded->logit_scale;
    layer_runner *run = chains[loaded->outline.op].run;
    return (run ? run : run_job)(loaded, settings, result, values, error);
}

static bool run_with_activity(const weft_run_flags *flags, const weft_loaded_layer *loaded,
                              weft_cosim_settings *settings, weft_task_result *result,
                              weft_cosim_values *values, weft_error *error) {
    const weft_model_spec spec = {.rtl_directory = flags->rtl_directory,
                                  .array = weft_options_hardware(&loaded->options)};
    weft_model_activity counted;
    bool ok = weft_model_activity_open(&counted, settings->model, &spec, error);
    settings->activity = counted.activity;
    ok = ok && run_layer(loaded, settings, result, values, error) &&
         (!result->verdict.rtl.finished ||
          (result->activity = weft_activity_result(counted.activity, error)));
    weft_model_activity_close(&counted);
    return ok;
}

static uint64_t hash_values(const weft_result *result) {
    uint64_t hash = 0;
    for (int rank = 0; rank < result->shape.ranks; rank++)
        hash = weft_hash_number(hash, (uint64_t)result->shape.at[rank]);
    for (int64_t index = 0, size = weft_shape_size(&result->shape); index < size; index++)
        hash = weft_hash_number(hash, (uint32_t)result->values[index]);
    return hash;
}

static bool cosimulate(const weft_task *task, const weft_run_flags *flags,
                       const weft_loaded_layer *loaded, weft_model *model, weft_meter *meter,
                       weft_task_result *outcome, weft_cosim_values *values, weft_error *error) {
    weft_cosim_settings settings = settings_for(task, flags, loaded, model, meter);
    weft_result result = loaded->outline.result;
    if (!(flags->with_activity ? run_with_activity(flags, loaded, &settings, outcome, values, error)
                               : run_layer(loaded, &settings, outcome, values, error)))
        return weft_fail_at(error, "%s: layer %s", task->layer->place, task->name);
    const weft_side *side = model ? &outcome->verdict.rtl : &outcome->verdict.golden;
    const weft_layer_op op = loaded->outline.op;
    if (side->finished)
        outcome->energy = weft_energy_estimate(
            &flags->energy_table, weft_options_hardware(&loaded->options),
            op == WEFT_LAYER_ATTENTION || op == WEFT_LAYER_MHA, &side->counters);
    outcome->misses_wave_window =
        flags->has_wave_window && outcome->verdict.rtl.finished &&
        flags->wave_first >= (int64_t)side->counters.value[WEFT_COUNTER_CYCLES];
    result.values = model ? values->rtl : values->golden;
    if (!result.values)
        return true;
    outcome->has_values = true;
    outcome->values_hash = hash_values(&result);
    return (!loaded->has_expect ||
            check_expect(task, flags, &result, values, &outcome->verdict.mismatch, error)) &&
           (!task->result_path || weft_result_save(task->result_path, &result, error));
}

bool weft_task_run(const weft_task *task, const weft_run_flags *flags, weft_model *model,
                   weft_meter *meter, weft_task_result *result, int32_t **values,
                   weft_error *error) {
    *values = NULL;
    weft_loaded_layer loaded;
    if (!weft_workload_load(task->file->workload, task->index, &flags->options,
                            task->file->outlines, &loaded, error))
        return false;
    *result =
        (weft_task_result){.options = weft_workload_used_options(task->file->workload, task->index,
                                                                 &flags->options, model != NULL),
                           .is_loaded = true,
                           .findings = loaded.findings};
    memcpy(result->formats, loaded.formats, sizeof result->formats);

    weft_cosim_values sides = {0};
    const bool ok = task->is_shown
                        ? cosimulate(task, flags, &loaded, model, meter, result, &sides, error)
                        : run_layer(&loaded, NULL, result, &sides, error);
    int32_t **kept = sides.golden ? &sides.golden : &sides.rtl;
    *values = *kept;
    *kept = NULL;
    weft_cosim_values_free(&sides);
    weft_loaded_layer_free(&loaded);
    return ok;
}

const char *weft_check_name(const weft_run_flags *flags) {
    return flags->values_only ? "values" : flags->checks_events ? "events" : "all";
}
