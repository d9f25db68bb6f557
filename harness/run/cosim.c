#include "harness/run/cosim.h"

#include <stdlib.h>
#include <string.h>

#include "golden/job/result.h"
#include "harness/base/clock.h"
#include "harness/base/counters.h"
#include "harness/driver/request.h"
#include "harness/run/aside.h"
#include "harness/run/disturbance.h"
#include "harness/run/export.h"
#include "harness/run/judge.h"
#include "harness/run/operators.h"
#include "harness/run/progress.h"
#include "harness/sim/rules.h"

// Where cycles are compared, a far longer run has failed anyway, and need not wait for the
// watchdog.
enum { MAX_SLOWDOWN = 10, SPARE_CYCLES = 10000 };

weft_cosim_settings weft_cosim_settings_of(const weft_options *options) {
    return (weft_cosim_settings){
        .request = weft_request_of(options),
        .wants_baseline = true,
        .disturbance = options->disturbance,
        .simulation = {.seed = options->seed,
                       .disturbances.stall_percent = (int)options->back_pressure},
    };
}

static int32_t *new_values(const weft_result *layout) {
    return calloc((size_t)weft_shape_size(&layout->shape), sizeof(int32_t));
}

bool weft_golden_succeeded(weft_status status, weft_error *error) {
    if (status == WEFT_NO_MEMORY)
        return weft_fail_no_memory(error);
    return status == WEFT_OK ||
           weft_fail(error, WEFT_EXIT_MISMATCH, "the golden model refuses the planned job");
}

bool weft_golden_values(weft_problem problem, const weft_result *layout, int32_t **values,
                        weft_conv_summary *summary, weft_error *error) {
    *values = new_values(layout);
    if (!*values)
        return weft_fail_no_memory(error);
    return weft_golden_succeeded(
        weft_operators[weft_op_of(problem)]->compute(problem, *values, summary), error);
}

// Each dataflow computes the values in its own order.
static bool dataflow_values(const weft_job_run *run, int32_t **values, weft_conv_summary *summary) {
    const weft_job_request *request = &run->settings->request;
    *values = new_values(run->layout);
    if (!*values)
        return weft_fail_no_memory(run->error);
    return weft_golden_succeeded(
        weft_compute(run->problem, request->array, request->split, *values, summary), run->error);
}

static void note_summary(const weft_job_run *run, const weft_conv_summary *summary) {
    run->verdict->useful_macs = WEFT_DETAIL(summary->useful_macs);
    run->verdict->wrapped = summary->wrapped;
    if (summary->wrapped > 0)
        run->verdict->first_wrapped = weft_result_coordinate(run->layout, summary->first_wrapped);
}

static bool run_kernel(weft_job_run *run, int32_t **values) {
    weft_conv_summary summary = {0};
    if (!dataflow_values(run, values, &summary))
        return false;
    note_summary(run, &summary);
    return true;
}

// The hardware wraps silently, so a run of the RTL alone asks the kernel whenever that can happen.
static bool look_for_wraps(weft_job_run *run) {
    const weft_job_checks *checks = weft_checks_of(run->problem);
    int32_t *unused = NULL;
    const bool ok =
        !checks->might_wrap || !checks->might_wrap(run->problem) || run_kernel(run, &unused);
    free(unused);
    return ok;
}

static bool predict(const weft_job_run *run, const weft_job *job, weft_counters *counters) {
    const weft_prediction prediction = {run->problem, job, .memory = run->settings->request.memory};
    return weft_predict_safely(&prediction, counters, run->error);
}

static bool has_rules(const weft_cosim_settings *settings) {
    return weft_has_rules(settings->request.array.dataflow);
}

static weft_comparison comparison_of(const weft_cosim_settings *settings) {
    return settings->values_only || !has_rules(settings)         ? WEFT_COMPARE_VALUES
           : settings->simulation.disturbances.stall_percent > 0 ? WEFT_COMPARE_ORDER
                                                                 : WEFT_COMPARE_CYCLES;
}

static bool predict_own_job(weft_job_run *run) {
    weft_counters *counters = &run->verdict->golden.counters;
    if (!run->settings->model || comparison_of(run->settings) != WEFT_COMPARE_CYCLES)
        return predict(run, &run->job, counters);
    const weft_prediction prediction = {run->problem, &run->job, run->settings->request.memory,
                                        .signatures = run->signatures};
    return weft_predict_safely(&prediction, counters, run->error);
}

static bool export_job(weft_job_run *run) {
    const char *path = run->settings->export_path;
    return !path || (weft_job_load(&run->job, run->problem, run->error) &&
                     weft_job_export(path, &run->job, run->values->golden,
                                     &run->verdict->golden.counters, run->error));
}

// Leaves `cycles` unset if the layer is too large to plan with these formats.
static bool predict_dense_mode(const weft_job_run *run, bool with_dense_formats,
                               weft_detail *cycles) {
    weft_job_request request = run->settings->request;
    request.mode = WEFT_MODE_DENSE;
    if (with_dense_formats) {
        request.input_format = request.weight_format = request.value_format =
            request.output_format = WEFT_FORMAT_DENSE;
        memset(request.is_format_free, false, sizeof request.is_format_free);
    }
    weft_job job = {0};
    weft_counters counters;
    if (!weft_job_plan(run->problem, &request, &job, run->error))
        return run->error->status == WEFT_EXIT_BAD_INPUT;
    const bool ok = predict(run, &job, &counters);
    weft_job_free(&job);
    if (ok)
        *cycles = WEFT_DETAIL(counters.value[WEFT_COUNTER_CYCLES]);
    return ok;
}

// Otherwise the run's own mode, or `gate`'s reference, is the baseline.
static bool needs_own_baseline(const weft_job_run *run) {
    const weft_job_request *request = &run->settings->request;
    return weft_mode_of(request) == WEFT_MODE_SKIP ||
           run->verdict->input_format != WEFT_FORMAT_DENSE ||
           run->verdict->weight_format != WEFT_FORMAT_DENSE ||
           run->verdict->value_format != WEFT_FORMAT_DENSE ||
           run->verdict->output_format != WEFT_FORMAT_DENSE;
}

// These two may run beside the prediction, so each sets other fields and has its own error.
static bool compute_values(const void *context, weft_error *error) {
    weft_job_run run = *(const weft_job_run *)context;
    run.error = error;
    return run_kernel(&run, &run.values->golden);
}

static bool predict_baseline(const void *context, weft_error *error) {
    weft_job_run run = *(const weft_job_run *)context;
    run.error = error;
    return !run.settings->wants_baseline || !needs_own_baseline(&run) ||
           predict_dense_mode(&run, true, &run.verdict->baseline_cycles);
}

static bool run_golden(weft_job_run *run, weft_detail *dense_mode_cycles) {
    const weft_mode mode = weft_mode_of(&run->settings->request);
    weft_side *golden = &run->verdict->golden;
    const double start = weft_seconds();
    if (!has_rules(run->settings)) {
        // The side has no counters then, but an export needs this one.
        const bool ok = run_kernel(run, &run->values->golden);
        golden->counters.value[WEFT_COUNTER_PE_CYCLES_USEFUL] =
            (uint64_t)run->verdict->useful_macs.value;
        return ok;
    }
    const bool uses_threads =
        run->settings->has_spare_cores && !weft_outside_engine_of(run->job.array.dataflow);
    weft_aside values, baseline;
    weft_aside_start(&values, compute_values, run, uses_threads);
    weft_aside_start(&baseline, predict_baseline, run, uses_threads);
    bool ok = predict_own_job(run);
    ok = weft_aside_finish(&values, ok, run->error);
    golden->ran = true;
    golden->finished = ok;
    golden->seconds = weft_seconds() - start;

    if (mode == WEFT_MODE_DENSE)
        *dense_mode_cycles = WEFT_DETAIL(golden->counters.value[WEFT_COUNTER_CYCLES]);
    else if (mode == WEFT_MODE_GATE)
        ok = ok && predict_dense_mode(run, false, dense_mode_cycles);
    ok = weft_aside_finish(&baseline, ok, run->error);
    if (!needs_own_baseline(run))
        run->verdict->baseline_cycles = *dense_mode_cycles;
    return ok;
}

int64_t weft_expected_cycles(const weft_cosim_settings *settings, const weft_side *golden) {
    const bool is_stalled = settings->simulation.disturbances.stall_percent > 0;
    return golden->finished && !is_stalled ? (int64_t)golden->counters.value[WEFT_COUNTER_CYCLES]
                                           : 0;
}

weft_run_settings weft_simulation_of(const weft_cosim_settings *settings, const weft_side *golden) {
    weft_run_settings simulation = settings->simulation;
    simulation.memory = settings->request.memory;
    if (settings->with_golden && comparison_of(settings) == WEFT_COMPARE_CYCLES)
        simulation.max_cycles =
            SPARE_CYCLES + MAX_SLOWDOWN * (int64_t)golden->counters.value[WEFT_COUNTER_CYCLES];
    return simulation;
}

bool weft_run_rtl_side(const weft_cosim_settings *settings, weft_job *job,
                       const weft_program_run *program, weft_run_settings simulation,
                       weft_run_result *result, weft_side *rtl, weft_error *error) {
    weft_activity *activity = settings->activity;
    simulation.vcd_stream = activity ? weft_activity_stream(activity) : NULL;
    const double start = weft_seconds();
    if (!(program ? weft_simulate_program(settings->model, program, &simulation, result, error)
                  : weft_simulate(settings->model, job, &simulation, result, error)) ||
        (activity && !weft_activity_end_run(activity, error)))
        return false;
    *rtl =
        (weft_side){.ran = true,
                    .finished = result->end == WEFT_RUN_DONE && result->outcome == WEFT_OUTCOME_OK,
                    .seconds = weft_seconds() - start};
    if (rtl->finished)
        rtl->counters = result->counters;
    return true;
}

static bool run_rtl(weft_job_run *run) {
    weft_run_settings simulation = weft_simulation_of(run->settings, &run->verdict->golden);
    if (run->settings->with_golden && has_rules(run->settings))
        simulation.wave_problem = run->problem;
    if (!weft_plan_disturbance(run->settings->disturbance, run->problem, &run->job, &simulation,
                               run->error))
        return false;
    run->simulation = simulation;
    weft_meter *meter = run->settings->meter;
    if (meter) {
        meter->cycles = weft_expected_cycles(run->settings, &run->verdict->golden);
        meter->output_bytes = run->verdict->stored_bytes[WEFT_REGION_OUTPUT];
        simulation.progress = weft_meter_update;
        simulation.progress_context = meter;
    }
    if (!weft_job_load(&run->job, run->problem, run->error) ||
        !weft_run_rtl_side(run->settings, &run->job, NULL, simulation, &run->rtl,
                           &run->verdict->rtl, run->error))
        return false;
    if (weft_record_stop(&run->rtl, &run->verdict->mismatch))
        return true;
    run->values->rtl = new_values(run->layout);
    if (!run->values->rtl)
        return weft_fail_no_memory(run->error);
    weft_job_read_output(&run->job, run->values->rtl);
    return true;
}

bool weft_compare_events(const weft_cosim_settings *settings, weft_search search,
                         const weft_result *layout, weft_verdict *verdict, weft_error *error) {
    weft_mismatch *mismatch = &verdict->mismatch;
    search.comparison = comparison_of(settings);
    search.model = weft_model_is_probed(settings->model) ? settings->model : NULL;
    if (!settings->model || !settings->with_golden)
        return true;
    if (settings->checks_events && mismatch->kind == WEFT_MISMATCH_NONE &&
        !weft_check_events(settings->locate.rtl_directory, search, mismatch,
                           &verdict->unwatched_events, error))
        return false;
    if (settings->locate.wanted && mismatch->kind != WEFT_MISMATCH_NONE)
        weft_locate_mismatch(&settings->locate, search, layout, mismatch);
    return true;
}

static bool note_plan(const weft_job_run *run) {
    weft_verdict *verdict = run->verdict;
    const weft_descriptor *d = &run->job.descriptor;
    for (int region = 0; region < WEFT_REGION_COUNT; region++)
        verdict->stored_bytes[region] = run->job.regions[region].bytes;
    if (d->output_format == WEFT_FORMAT_DENSE) // its region may have gaps
        verdict->stored_bytes[WEFT_REGION_OUTPUT] = weft_result_count(d) * weft_result_bytes(d);
    verdict->input_format = d->input_format;
    verdict->weight_format = d->weight_format;
    verdict->value_format = d->value_format;
    verdict->output_format = d->output_format;
    verdict->needed_bytes[WEFT_REGION_BIAS] = run->job.regions[WEFT_REGION_BIAS].bytes;
    return weft_checks_of(run->problem)->needed_bytes(run->problem, d, verdict->needed_bytes) ||
           weft_fail_no_memory(run->error);
}

bool weft_judge_listed_job(weft_problem problem, const weft_result *layout,
                           const weft_cosim_settings *settings, weft_job *job,
                           const weft_conv_summary *summary, weft_verdict *verdict,
                           weft_cosim_values *values, weft_error *error) {
    weft_job_run run = {problem,
                        layout,
                        settings,
                        *job,
                        .rtl.counters = verdict->rtl.counters,
                        .verdict = verdict,
                        .values = values,
                        .error = error};
    note_summary(&run, summary);
    const bool ok =
        note_plan(&run) &&
        (!settings->with_golden || predict_dense_mode(&run, true, &verdict->baseline_cycles)) &&
        weft_judge(&run, (weft_detail){0});
    if (ok)
        weft_judge_accuracy(&run);
    *job = run.job;
    return ok;
}

bool weft_cosimulate(weft_problem problem, const weft_result *layout,
                     const weft_cosim_settings *settings, weft_verdict *verdict,
                     weft_cosim_values *values, weft_error *error) {
    *verdict = (weft_verdict){0};
    *values = (weft_cosim_values){0};
    weft_signatures signatures;
    weft_job_run run = {.problem = problem,
                        .signatures = &signatures,
                        .layout = layout,
                        .settings = settings,
                        .verdict = verdict,
                        .values = values,
                        .error = error};
    if (!weft_job_plan(problem, &settings->request, &run.job, error) || !note_plan(&run))
        return false;

    weft_detail dense_mode_cycles = {0};
    bool ok = settings->with_golden ? run_golden(&run, &dense_mode_cycles) && export_job(&run)
                                    : look_for_wraps(&run);
    ok = ok && (!settings->model || run_rtl(&run)) && weft_judge(&run, dense_mode_cycles);
    const weft_search search = {problem, &run.job, .settings = run.simulation};
    ok = ok && weft_compare_events(settings, search, layout, verdict, error);
    weft_job_free(&run.job);
    if (ok)
        weft_judge_accuracy(&run);
    return ok;
}

void weft_cosim_values_free(weft_cosim_values *values) {
    free(values->rtl);
    free(values->golden);
    *values = (weft_cosim_values){0};
}
