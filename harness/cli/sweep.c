// `weft sweep`
#include "harness/sweep/sweep.h"

#include "harness/cli/commands.h"
#include "harness/cli/outputs.h"
#include "harness/cli/rerun.h"
#include "harness/report/remarks.h"
#include "harness/sweep/engines.h"

static char *rerun(const void *context, const weft_run_flags *flags, const weft_task *task) {
    weft_arguments arguments = *(const weft_arguments *)context;
    arguments.run = *flags;
    if (flags->with_rtl && flags->with_golden)
        arguments.given[WEFT_FLAG_MODEL] = NULL;
    return weft_rerun_command(&arguments, task->file->path, task->layer->name);
}

static bool read_verify(const weft_arguments *arguments, weft_sweep *plan, weft_error *error) {
    if (!arguments->given[WEFT_FLAG_VERIFY])
        return true;
    if (arguments->given[WEFT_FLAG_MODEL] && plan->flags.with_rtl)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "--verify needs --model golden; --model %s runs the RTL at every point",
                         arguments->given[WEFT_FLAG_MODEL]);
    plan->flags.with_rtl = false;
    if (!weft_flag_integer(arguments, WEFT_FLAG_VERIFY, 0, WEFT_MAX_POINTS, &plan->verified, error))
        return false;
    if (plan->verified > plan->grid->points)
        plan->verified = plan->grid->points;
    return true;
}

static bool run_grid(const weft_arguments *arguments, const weft_grid *grid, weft_error *error) {
    weft_batch batch = {0};
    weft_sweep plan = {.batch = &batch,
                       .grid = grid,
                       .flags = arguments->run,
                       .rerun = rerun,
                       .context = arguments};
    weft_sweep_results results = {.range.count = grid->points,
                                  .json_path = arguments->given[WEFT_FLAG_JSON],
                                  .csv_path = arguments->given[WEFT_FLAG_CSV]};
    if (read_verify(arguments, &plan, error) &&
        weft_parse_shard(weft_flag_text(arguments, WEFT_FLAG_SHARD), &results.range.shard, error) &&
        weft_batch_open(&batch, arguments->operands, arguments->every[WEFT_FLAG_LAYER],
                        WEFT_CHECK_VALUES, error) &&
        weft_prepare_result_files(arguments, &batch, error))
        results.sweep = weft_sweep_json(&plan, error);
    const bool ok = results.sweep && weft_sweep_results_open(&results, error) &&
                    weft_sweep_run(&plan, &results, error) &&
                    weft_sweep_results_finish(&results, error);
    json_decref(results.sweep);
    weft_sweep_results_free(&results);
    weft_batch_free(&batch);
    return ok;
}

static bool sweep(const weft_arguments *given, weft_error *error) {
    weft_arguments arguments = *given;
    weft_list axes = {0};
    weft_grid grid = {0};
    bool ok =
        weft_axes_with_engines(given->every[WEFT_FLAG_VARY], &arguments.run.options, &axes, error);
    if (ok && axes.count == 0)
        ok = weft_fail(error, WEFT_EXIT_BAD_INPUT,
                       "a sweep needs --vary, as in --vary weight-density=0.1,0.5,1");
    if (ok)
        weft_print_engine_notes();
    ok = ok && weft_grid_parse(&grid, weft_list_words(&axes), &arguments.run.options, error) &&
         run_grid(&arguments, &grid, error);
    weft_grid_free(&grid);
    weft_list_free(&axes);
    return ok;
}

const weft_command weft_sweep_command = {
    .name = "sweep",
    .operands = "FILE... --vary OPTION=A,B,C",
    .summary = "Run the layers once for each combination of some options' values",
    .flags = WEFT_BIT(WEFT_FLAG_VARY) | WEFT_BIT(WEFT_FLAG_MODEL) | WEFT_BIT(WEFT_FLAG_VERIFY) |
             WEFT_BIT(WEFT_FLAG_SHARD) | WEFT_BIT(WEFT_FLAG_CHECK) | WEFT_BIT(WEFT_FLAG_RTL) |
             WEFT_BIT(WEFT_FLAG_ENGINE) | WEFT_BIT(WEFT_FLAG_LAYER) | WEFT_BIT(WEFT_FLAG_JOBS) |
             WEFT_BIT(WEFT_FLAG_JSON) | WEFT_BIT(WEFT_FLAG_CSV) | WEFT_BIT(WEFT_FLAG_ENERGY_TABLE),
    .flag_help = {[WEFT_FLAG_ENGINE] =
                      "Add your own engine, from this folder, to the dataflows; may be repeated",
                  [WEFT_FLAG_MODEL] = "Which side runs; `golden` builds no RTL",
                  [WEFT_FLAG_SHARD] = "Run only every Nth point, from the Ith on",
                  [WEFT_FLAG_JSON] = "Write each point's report"},
    .options = WEFT_ALL_OPTIONS,
    .run = sweep,
};
