#include "harness/regress/campaign.h"

#include <inttypes.h>
#include <stdlib.h>

#include "harness/base/interrupt.h"
#include "harness/base/output.h"
#include "harness/base/text.h"
#include "harness/regress/record.h"
#include "harness/regress/shrink.h"
#include "harness/report/json.h"
#include "harness/run/progress.h"
#include "harness/sim/sources.h"
#include "harness/weft.h"

// Cases for each pool. It bounds the pool's table, which every fork copies.
enum { MAX_STRETCH = 4096 };
// So many cases keep all their counters, for `weft report`. With all, a long run's file is huge.
enum { DETAILED_CASES = 100 };
// Up to here, a model without optimisation saves more time in its build than it loses in the cases.
enum { BRIEF_CASES = 300 };

typedef struct {
    const weft_campaign *campaign;
    weft_results *results;
    weft_tester tester;
    weft_progress progress;
    int64_t base;          // the position of the pool's first case
    const int64_t *scouts; // unless NULL, the numbers of the pool's cases, which run out of turn
    bool has_stopped;
} regression;

json_t *weft_campaign_json(const weft_campaign *campaign, weft_error *error) {
    uint64_t hash;
    if (!weft_rtl_hash(campaign->flags.rtl_directory, &hash, error))
        return NULL;

    const weft_pins *pins = &campaign->pins;
    json_t *pinned = json_pack("{ss*}", "op",
                               pins->is_network ? "network"
                               : pins->has_op   ? weft_layer_op_names[pins->op]
                                                : NULL);
    const weft_outside_engine *engine = weft_outside_engine_of(pins->options.dataflow);
    int failed = 0;
    for (weft_option option = 0; option < WEFT_OPTION_COUNT; option++)
        if (pins->options.given[option])
            failed |=
                json_object_set_new(pinned, weft_option_describe(option)->name,
                                    json_string(weft_options_get(&pins->options, option).text));
    json_t *json =
        json_pack("{sI so ss so ss ss*}", "seed", (json_int_t)pins->seed, "pins", pinned, "check",
                  weft_check_name(&campaign->flags), "rtl_hash", weft_json_hash(hash), "version",
                  WEFT_VERSION, "engine", engine ? engine->name : NULL);
    if (json && !failed)
        return json;
    json_decref(json);
    weft_fail_no_memory(error);
    return NULL;
}

static bool write_workload(const char *path, const weft_case *c, const char *rerun,
                           weft_error *error) {
    weft_output output;
    if (!weft_output_open(&output, path, error))
        return false;
    weft_write_rerun_comment(output.stream, rerun);
    weft_case_write(output.stream, c);
    return weft_output_commit(&output, error);
}

static char *case_path(const weft_campaign *campaign, int64_t number, const char *ending) {
    return weft_text("%s/seed-%" PRIu64 "-case-%" PRId64 "%s", campaign->folder,
                     campaign->pins.seed, number, ending);
}

// Sets `workload` and `mismatch` in `object`.
static bool save_failure(const weft_campaign *campaign, int64_t number, const char *ending,
                         const weft_failure *failure, json_t *object, weft_error *error) {
    char *path = case_path(campaign, number, ending);
    const weft_mismatch *mismatch = &failure->outcome.result.verdict.mismatch;
    char *rerun = path ? campaign->rerun(campaign->context, path, mismatch->only_in_events) : NULL;
    const bool ok =
        rerun && json_object_set_new(object, "workload", weft_json_text(path)) == 0 &&
                json_object_set_new(object, "mismatch", weft_json_mismatch(mismatch, rerun)) == 0
            ? weft_make_directories(campaign->folder, error) &&
                  write_workload(path, &failure->c, rerun, error)
            : weft_fail_no_memory(error);
    free(path);
    free(rerun);
    return ok;
}

static bool locate(regression *run, int64_t number, weft_failure *failure, weft_error *error) {
    char *path = case_path(run->campaign, number, "-shrunk.vcd");
    const bool ok =
        path ? weft_tester_locate(&run->tester, &failure->c, path, &failure->outcome, error)
             : weft_fail_no_memory(error);
    free(path);
    return ok;
}

static bool shrink_and_save(regression *run, weft_failure *failure, json_t *record,
                            weft_error *error) {
    const bool ok =
        weft_shrink(&run->tester, &run->campaign->pins, failure, error) &&
        (!run->campaign->searches || locate(run, weft_record_number(record), failure, error));
    if (!ok && !weft_is_interrupted())
        return false;
    json_t *shrunk = json_pack("{si}", "runs", failure->runs);
    if (json_object_set_new(record, "shrunk", shrunk) != 0)
        return weft_fail_no_memory(error);
    if (!save_failure(run->campaign, weft_record_number(record), "-shrunk.yaml", failure, shrunk,
                      error))
        return false;
    weft_record_print_shrunk(stderr, record);
    return true;
}

static bool handle_failure(regression *run, weft_failure *failure, json_t *record,
                           weft_error *error) {
    const int64_t earlier = run->results->failures;
    const bool shrinks = earlier < run->campaign->shrunk_failures;
    weft_progress_erase(&run->progress);
    if (!save_failure(run->campaign, weft_record_number(record), ".yaml", failure, record, error))
        return false;
    if (shrinks || earlier < WEFT_PRINTED_FAILURES)
        weft_record_print_failure(stderr, record);
    return !shrinks || shrink_and_save(run, failure, record, error);
}

static int64_t number_at(const regression *run, size_t task) {
    return run->scouts ? run->scouts[task]
                       : weft_range_case(run->results->range, run->base + (int64_t)task);
}

static bool has_had_enough(const regression *run) {
    return weft_is_interrupted() || run->has_stopped ||
           run->results->failures >= run->campaign->max_failures;
}

static void work(void *context, size_t task, FILE *reply) {
    regression *run = context;
    const weft_case c = weft_draw_case(&run->campaign->pins, number_at(run, task));
    weft_tester_work(&run->tester, &c, reply);
}

static bool deliver(void *context, size_t task, const weft_reply *reply, weft_error *error) {
    regression *run = context;
    const int64_t number = number_at(run, task);
    weft_failure done = {.c = weft_draw_case(&run->campaign->pins, number)};
    if (!weft_tester_read(reply, &done.outcome, error))
        return weft_fail_at(error, "case %" PRId64, number);
    if (run->scouts && weft_case_failure(&done.outcome) == WEFT_MISMATCH_NONE)
        return !has_had_enough(run); // it runs again in its turn
    run->has_stopped = run->scouts != NULL;
    json_t *record = weft_case_record(number, &done.c, &done.outcome);
    if (!record || (number - run->results->range.first < DETAILED_CASES &&
                    !weft_record_add_layer(record, &done.c, &done.outcome))) {
        json_decref(record);
        return weft_fail_no_memory(error);
    }
    const bool handled = weft_case_failure(&done.outcome) == WEFT_MISMATCH_NONE ||
                         handle_failure(run, &done, record, error);
    const bool ok = weft_results_add(run->results, record, error) && handled;
    json_decref(record);
    return ok && !has_had_enough(run);
}

static void tick(void *context) {
    regression *run = context;
    weft_progress_count(&run->progress, run->results->finished,
                        weft_range_size(run->results->range), run->results->failures);
}

// A model is built only when its first case is due, so that an early failure shows early.
static bool run_stretch(regression *run, weft_error *error) {
    weft_pool pool = {.jobs = run->tester.flags.jobs,
                      .context = run,
                      .work = work,
                      .deliver = deliver,
                      .tick = tick};
    run->base = run->results->finished;
    const size_t left = (size_t)(weft_range_size(run->results->range) - run->base);
    weft_progress_erase(&run->progress);
    for (; pool.tasks < left && pool.tasks < MAX_STRETCH; pool.tasks++) {
        weft_case c;
        weft_draw_options(&run->campaign->pins, number_at(run, pool.tasks), &c);
        const weft_array array = weft_options_hardware(&c.options);
        run->has_stopped = pool.tasks == 0 && run->results->failures > 0 &&
                           run->campaign->stops_early &&
                           weft_is_edited(run->campaign->flags.rtl_directory, array.dataflow) &&
                           !weft_models_find(&run->tester.models, array);
        if (run->has_stopped) {
            fputs("weft: stopped before building another model; --max-failures N goes on\n",
                  stderr);
            return true;
        }
        if (pool.tasks == 0 && !weft_tester_prepare(&run->tester, &c, error))
            return false;
        if (!weft_models_find(&run->tester.models, array))
            break;
    }
    return weft_pool_run(&pool, error);
}

// The first cases are all of the default dataflow. If an edit left that one alone, those of the
// edited ones go ahead, on the smallest array, and the first that fails ends the regression.
static bool scout(regression *run, weft_error *error) {
    const weft_campaign *campaign = run->campaign;
    const weft_case_range range = run->results->range;
    unsigned edited = 0;
    if (!campaign->flags.rtl_directory || campaign->pins.options.given[WEFT_OPTION_DATAFLOW] ||
        range.shard.count > 1 || !(campaign->stops_early || campaign->max_failures == 1))
        return true;
    bool ok = weft_edited_dataflows(campaign->flags.rtl_directory, &edited, error);
    if (edited >> weft_options_default().dataflow & 1)
        return ok;
    int64_t numbers[BRIEF_CASES];
    run->scouts = numbers;
    for (weft_dataflow flow = 0; ok && flow < WEFT_DATAFLOW_COUNT && !has_had_enough(run); flow++) {
        weft_pool pool = {
            .jobs = run->tester.flags.jobs, .context = run, .work = work, .deliver = deliver};
        for (int64_t position = 0;
             ok && edited >> flow & 1 && position < BRIEF_CASES && position < range.count;
             position++) {
            weft_case c;
            numbers[pool.tasks] = weft_range_case(range, position);
            weft_draw_options(&campaign->pins, numbers[pool.tasks], &c);
            if (c.options.dataflow == flow && pool.tasks == 0)
                ok = weft_tester_prepare(&run->tester, &c, error);
            pool.tasks += c.options.dataflow == flow &&
                          weft_models_find(&run->tester.models, weft_options_hardware(&c.options));
        }
        ok = ok && (pool.tasks == 0 || weft_pool_run(&pool, error));
    }
    run->scouts = NULL;
    return ok;
}

bool weft_campaign_run(const weft_campaign *campaign, weft_results *results, weft_error *error) {
    regression run = {
        .campaign = campaign,
        .results = results,
        .tester = {.flags = campaign->flags,
                   .probed_models = {.rtl_directory = campaign->flags.rtl_directory,
                                     .traced = true,
                                     .probed = true},
                   .models = {.rtl_directory = campaign->flags.rtl_directory,
                              .is_brief = weft_range_size(results->range) <= BRIEF_CASES},
                   .searches = campaign->searches && campaign->shrunk_failures > 0,
                   .has_pinned_array = campaign->pins.options.given[WEFT_OPTION_ARRAY]},
        .progress = weft_progress_open(1),
    };
    *error = (weft_error){0};
    bool ok = scout(&run, error);
    while (ok && !has_had_enough(&run) && results->finished < weft_range_size(results->range))
        ok = run_stretch(&run, error);
    weft_progress_close(&run.progress);
    weft_models_close(&run.tester.models);
    weft_models_close(&run.tester.probed_models);
    return weft_is_interrupted() || error->status == WEFT_EXIT_OK;
}
