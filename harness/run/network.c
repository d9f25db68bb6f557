#include "harness/run/network.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "golden/fibertree/bits.h"
#include "harness/activity/of_model.h"
#include "harness/base/clock.h"
#include "harness/base/hash.h"
#include "harness/run/compare.h"
#include "harness/run/disturbance.h"
#include "harness/run/judge.h"
#include "harness/run/network_layers.h"
#include "harness/run/progress.h"

typedef struct {
    weft_network_run *run;
    weft_compilation *compilation;
    const weft_network_settings *settings;
    weft_cosim_settings cosim;
    weft_verdict *verdict; // of the whole
    weft_error *error;

    weft_counters *golden_shares, *rtl_shares;
    weft_signatures signatures;
    weft_program_run program;
    weft_run_settings simulation; // as the RTL ran
    weft_run_result rtl;
    weft_counters so_far;
    int64_t ended_jobs;
    bool lacks_memory;
    int64_t failed_job;
} runner;

bool weft_load_network_run(weft_network *network, const char *const *inputs, weft_network_run *run,
                           weft_error *error) {
    if (!weft_open_network_run(network, run, error) ||
        (*inputs && !(weft_network_set_inputs(network, inputs, error) &&
                      weft_compilation_evaluate(&run->compilation, error))))
        return false;
    for (size_t port = 0; port < network->input_count && !run->whole.outline.note; port++)
        if (network->inputs[port].clipped > 0) {
            snprintf(run->note, sizeof run->note,
                     "input %.200s: %" PRId64
                     " of its reals lie outside its range, and are clipped",
                     network->inputs[port].name, network->inputs[port].clipped);
            run->whole.outline.note = run->note;
        }
    return weft_network_evaluate(network, error);
}

static bool run_golden(runner *r) {
    weft_side *golden = &r->verdict->golden;
    const double start = weft_seconds();
    const weft_status status = weft_predict_list(
        r->compilation->list, r->compilation->array, r->cosim.request.memory, NULL,
        &golden->counters, r->cosim.model ? &r->signatures : NULL, r->golden_shares);
    golden->ran = golden->finished = true;
    golden->seconds = weft_seconds() - start;
    return weft_golden_succeeded(status, r->error);
}

static void subtract(weft_counters *counters, const weft_counters *earlier) {
    for (int counter = 0; counter < WEFT_COUNTER_COUNT; counter++)
        counters->value[counter] -= earlier->value[counter];
    for (int pe = 0; pe < WEFT_MAX_PES; pe++)
        counters->clock_edges[pe] -= earlier->clock_edges[pe];
    for (int gate = 0; gate < counters->gate_count; gate++)
        counters->gates[gate].edges -= earlier->gates[gate].edges;
}

// A later job may overwrite the results.
static void keep_job(void *context, int64_t position, const uint8_t *arena,
                     const weft_counters *so_far) {
    runner *r = context;
    weft_region *output = &r->compilation->jobs[position].regions[WEFT_REGION_OUTPUT];
    output->data = malloc(output->bytes);
    if (output->data)
        memcpy(output->data, arena + (output->address & ~WEFT_IN_ARENA), output->bytes);
    r->lacks_memory |= !output->data;
    r->rtl_shares[position] = *so_far;
    subtract(&r->rtl_shares[position], &r->so_far);
    r->so_far = *so_far;
    r->ended_jobs = position + 1;
}

static void show_progress(void *context, int64_t cycle, int64_t output_bytes) {
    const runner *r = context;
    if (!weft_progress_tick(r->settings->progress))
        return;
    const int64_t jobs = r->run->whole.job_count, position = weft_least(r->ended_jobs, jobs - 1);
    weft_meter meter = {.cycles = weft_expected_cycles(&r->cosim, &r->verdict->golden)};
    for (int64_t job = 0; job < jobs; job++)
        meter.output_bytes += weft_shape_size(&weft_step_at(r->compilation, job)->shape);
    weft_meter_update(&meter, cycle, output_bytes);
    const weft_network_layer *layer = weft_layer_of_job(r->run, position);
    weft_progress_show(r->settings->progress, meter.share, "layer %td of %zu, %s, cycle %" PRId64,
                       layer - r->run->layers + 1, r->run->layer_count, layer->node->name, cycle);
}

static bool run_rtl(runner *r) {
    r->simulation = weft_simulation_of(&r->cosim, &r->verdict->golden);
    if (r->cosim.with_golden)
        r->simulation.wave_list = r->compilation->list;
    if (!weft_plan_list_disturbance(r->cosim.disturbance, r->compilation->list,
                                    r->compilation->jobs, &r->simulation, r->error))
        return false;
    weft_run_settings simulation = r->simulation;
    weft_progress *progress = r->settings->progress;
    simulation.progress = progress ? show_progress : NULL;
    simulation.progress_context = r;
    weft_program_run program = r->program;
    program.job_ended = keep_job;
    program.context = r;
    const bool ok = weft_run_rtl_side(&r->cosim, NULL, &program, simulation, &r->rtl,
                                      &r->verdict->rtl, r->error);
    if (progress)
        weft_progress_erase(progress);
    return ok && (!r->lacks_memory || weft_fail_no_memory(r->error));
}

static bool count_activity(runner *r) {
    const weft_model_spec spec = {r->cosim.locate.rtl_directory, .array = r->compilation->array};
    weft_model_activity counted;
    bool ok = weft_model_activity_open(&counted, r->cosim.model, &spec, r->error);
    r->cosim.activity = counted.activity;
    ok = ok && run_rtl(r) &&
         (!r->verdict->rtl.finished ||
          (r->run->whole.result.activity = weft_activity_result(counted.activity, r->error)));
    weft_model_activity_close(&counted);
    return ok;
}

static bool read_values(const runner *r, int64_t position, weft_cosim_values *values) {
    const weft_step *step = weft_step_at(r->compilation, position);
    const weft_job *job = &r->compilation->jobs[position];
    const int64_t count = weft_shape_size(&step->shape);
    if ((r->cosim.with_golden && !(values->golden = calloc((size_t)count, sizeof(int32_t)))) ||
        (position < r->ended_jobs && !(values->rtl = calloc((size_t)count, sizeof(int32_t)))))
        return weft_fail_no_memory(r->error);
    for (int64_t i = 0; values->golden && i < count; i++)
        values->golden[i] = (int32_t)step->results[i];
    if (values->rtl && job->descriptor.output_format != WEFT_FORMAT_DENSE) {
        weft_job_read_output(job, values->rtl);
        return true;
    }
    const int8_t *written = (const int8_t *)job->regions[WEFT_REGION_OUTPUT].data;
    for (int64_t i = 0; values->rtl && i < count; i++)
        values->rtl[i] = (int32_t)written[weft_result_place(step, i) - step->destination.offset];
    return true;
}

// The jobs' kernels against the graph's, which shows a fault of the compiler.
static void compare_with_node(const weft_activation *tensor, weft_mismatch *mismatch) {
    for (int64_t i = 0; tensor->node && i < tensor->size; i++)
        if (tensor->values[i] != tensor->node->values[i]) {
            const weft_coordinate at = weft_shape_coordinate(&tensor->node->shape, i);
            weft_mismatch_record(mismatch, WEFT_MISMATCH_ASSERTION,
                                 "the compiled jobs make %.200s%s %d, where the network has %d",
                                 tensor->node->name, weft_shape_print(&at).text, tensor->values[i],
                                 tensor->node->values[i]);
            return;
        }
}

static void blame(runner *r, int64_t position, const weft_mismatch *mismatch) {
    if (r->verdict->mismatch.kind == WEFT_MISMATCH_NONE) {
        r->verdict->mismatch = *mismatch;
        r->failed_job = position;
    }
}

static bool judge_job(runner *r, int64_t position) {
    const weft_step *step = weft_step_at(r->compilation, position);
    const weft_result layout = weft_step_layout(step);
    weft_cosim_settings settings = r->cosim;
    settings.request = weft_step_request(r->compilation, position);
    weft_verdict verdict = {
        .rtl = {r->verdict->rtl.ran, position < r->ended_jobs, .counters = r->rtl_shares[position]},
        .golden = {r->cosim.with_golden, r->cosim.with_golden,
                   .counters = r->golden_shares[position]}};
    weft_cosim_values values = {0};
    const bool ok =
        read_values(r, position, &values) &&
        weft_judge_listed_job(step->problem, &layout, &settings, &r->compilation->jobs[position],
                              &step->summary, &verdict, &values, r->error);
    if (r->verdict->rtl.ran && position == r->ended_jobs)
        weft_record_stop(&r->rtl, &verdict.mismatch);
    if (position == step->destination.tensor->first_written)
        compare_with_node(step->destination.tensor, &verdict.mismatch);
    blame(r, position, &verdict.mismatch);
    weft_add_job_to_layer(r->run, position, &verdict, r->cosim.model ? values.rtl : values.golden);
    weft_cosim_values_free(&values);
    weft_job_free(&r->compilation->jobs[position]);
    return ok;
}

// What only the end of the run shows counts against its last job.
static void judge_whole(runner *r) {
    weft_mismatch mismatch = {0};
    const weft_network *network = r->compilation->network;
    if (r->verdict->rtl.ran)
        weft_record_stop(&r->rtl, &mismatch);
    const bool are_both_done = r->verdict->rtl.finished && r->verdict->golden.finished;
    for (size_t port = 0; are_both_done && port < network->output_count; port++) {
        const weft_network_node *node = &network->nodes[network->outputs[port].node];
        if (memcmp(r->run->outputs[port], node->values, (size_t)weft_shape_size(&node->shape)) != 0)
            weft_mismatch_record(
                &mismatch, WEFT_MISMATCH_VALUE,
                "the driver returns output %.200s with other values than its jobs'",
                network->outputs[port].name);
    }
    weft_cosim_settings settings = r->cosim;
    settings.request.mode = WEFT_MODE_DENSE; // any job's may be
    if (are_both_done)
        weft_compare_timing(&settings, &r->rtl, &r->verdict->golden.counters, &r->signatures,
                            &mismatch);
    blame(r, r->run->whole.job_count - 1, &mismatch);
}

static bool compare_events(runner *r) {
    const int64_t jobs = r->run->whole.job_count;
    weft_result *layouts = calloc((size_t)jobs, sizeof *layouts);
    if (!layouts)
        return weft_fail_no_memory(r->error);
    for (int64_t position = 0; position < jobs; position++)
        layouts[position] = weft_step_layout(weft_step_at(r->compilation, position));
    const weft_search search = {.job = r->compilation->jobs,
                                .settings = r->simulation,
                                .program = &r->program,
                                .list = r->compilation->list,
                                .shares = r->golden_shares};
    const bool ok = weft_compare_events(&r->cosim, search, layouts, r->verdict, r->error);
    free(layouts);
    const weft_detail found = r->verdict->mismatch.job;
    if (found.applies && found.value < r->failed_job) // it began there, and showed only later
        r->failed_job = found.value;
    return ok;
}

static void check_outputs(runner *r) {
    const weft_network *network = r->compilation->network;
    weft_task_result *whole = &r->run->whole.result;
    whole->has_values = true;
    for (size_t index = 0; index < network->output_count; index++) {
        const weft_network_port *port = &network->outputs[index];
        const int8_t *values = r->run->outputs[index];
        for (int64_t i = 0, size = weft_shape_size(&port->shape); i < size; i++)
            whole->values_hash = weft_hash_number(whole->values_hash, (uint32_t)values[i]);
        const double distance = port->expect ? weft_network_distance(network, port, values) : 0;
        if (distance > port->tolerance)
            weft_mismatch_record(
                &r->verdict->mismatch, WEFT_MISMATCH_EXPECT,
                "output %.200s is %g steps from `expect`, past its tolerance of %g", port->name,
                distance, port->tolerance);
    }
}

static void mark_failure(const runner *r) {
    weft_network_run *run = r->run;
    if (r->verdict->mismatch.kind == WEFT_MISMATCH_NONE)
        return;
    weft_network_layer *failed = weft_layer_of_job(run, r->failed_job);
    run->failed_layer = (size_t)(failed - run->layers);
    failed->result.verdict.mismatch = r->verdict->mismatch;
    for (weft_network_layer *later = failed + 1; later < run->layers + run->layer_count; later++)
        weft_mismatch_record(&later->result.verdict.mismatch, WEFT_MISMATCH_ASSERTION,
                             "not judged, because layer %.200s failed before it",
                             failed->node->name);
}

// Without the RTL, the outputs are the reference's, which the jobs' kernels must equal.
static bool open_ports(runner *r, const int8_t **inputs) {
    const weft_network *network = r->compilation->network;
    int8_t **outputs = r->run->outputs = calloc(network->output_count, sizeof(int8_t *));
    for (size_t port = 0; port < network->input_count; port++)
        inputs[port] = network->nodes[network->inputs[port].node].values;
    for (size_t port = 0; outputs && port < network->output_count; port++) {
        const weft_network_node *node = &network->nodes[network->outputs[port].node];
        const size_t size = (size_t)weft_shape_size(&node->shape);
        outputs[port] = calloc(size, 1);
        if (!outputs[port])
            return false;
        if (!r->cosim.model)
            memcpy(outputs[port], node->values, size);
    }
    r->program =
        (weft_program_run){r->compilation->file, r->compilation->jobs, inputs, .outputs = outputs};
    return outputs;
}

static bool run_and_judge(runner *r, const weft_run_flags *flags) {
    weft_network_run *run = r->run;
    bool ok = (!r->cosim.with_golden || run_golden(r)) &&
              (!r->cosim.model || (flags->with_activity ? count_activity(r) : run_rtl(r)));
    for (int64_t position = 0; ok && position < run->whole.job_count; position++)
        ok = judge_job(r, position);
    if (!ok)
        return false;
    judge_whole(r);
    run->has_outputs = !r->cosim.model || r->verdict->rtl.finished;
    run->whole.result.misses_wave_window =
        flags->has_wave_window && r->verdict->rtl.finished && flags->wave_first >= r->rtl.cycle;
    r->program.outputs = NULL; // a replay leaves them as they are
    if (!compare_events(r))
        return false;
    if (run->has_outputs)
        check_outputs(r);
    weft_finish_layers(run, flags);
    mark_failure(r);
    return true;
}

bool weft_run_network(weft_network_run *run, const weft_run_flags *flags,
                      const weft_network_settings *settings, weft_error *error) {
    const weft_network *network = run->compilation.network;
    const size_t jobs = (size_t)run->whole.job_count;
    runner r = {run,
                &run->compilation,
                settings,
                weft_cosim_settings_for(&network->options, flags, settings->model,
                                        settings->wave_path, settings->divergence_path),
                &run->whole.result.verdict,
                error,
                .golden_shares = calloc(2 * jobs, sizeof(weft_counters))};
    r.cosim.is_list = true;
    const int8_t **inputs = calloc(network->input_count + 1, sizeof(int8_t *));
    r.rtl_shares = r.golden_shares ? r.golden_shares + jobs : NULL;
    const bool ok = r.golden_shares && inputs && open_ports(&r, inputs)
                        ? run_and_judge(&r, flags)
                        : weft_fail_no_memory(error);
    free(r.golden_shares);
    free(inputs);
    return ok;
}
