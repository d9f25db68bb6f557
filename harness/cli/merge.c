// `weft merge`
#include "harness/regress/merge.h"

#include "harness/block/campaign.h"
#include "harness/cli/commands.h"
#include "harness/cli/outputs.h"
#include "harness/sweep/results.h"

static bool merge_regression(const char *const *given, const weft_shard_set *shards,
                             weft_error *error) {
    if (given[WEFT_FLAG_CSV])
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "--csv is for a sweep, not a regression");
    const weft_results_style *style = json_object_get(shards->files->common, "block")
                                          ? &weft_block_results
                                          : &weft_regression_results;
    weft_results results;
    const bool ok =
        weft_merge_cases(shards, style, &results, error) &&
        weft_results_finish(&results, given[WEFT_FLAG_JSON], given[WEFT_FLAG_JUNIT], error);
    weft_results_free(&results);
    return ok;
}

static bool merge_sweep(const char *const *given, const weft_shard_set *shards, weft_error *error) {
    if (given[WEFT_FLAG_JUNIT])
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "--junit is for a regression, not a sweep");
    weft_sweep_results results = {.sweep = shards->files->common,
                                  .range = shards->whole,
                                  .json_path = given[WEFT_FLAG_JSON],
                                  .csv_path = given[WEFT_FLAG_CSV]};
    bool ok = weft_sweep_results_open(&results, error);
    for (int64_t point = 0; ok && point < shards->whole.count; point++)
        ok = weft_sweep_results_add(&results, weft_shards_entry(shards, point), error);
    ok = ok && weft_sweep_results_finish(&results, error);
    weft_sweep_results_free(&results);
    return ok;
}

static bool merge(const weft_arguments *arguments, weft_error *error) {
    static const weft_shard_kind *const kinds[] = {&weft_regression_shards, &weft_sweep_shards,
                                                   NULL};
    weft_shard_set shards = {0};
    const bool ok = weft_prepare_result_files(arguments, NULL, error) &&
                    weft_shards_read(&shards, arguments->operands, kinds, error) &&
                    (shards.files->kind == &weft_sweep_shards ? merge_sweep : merge_regression)(
                        arguments->given, &shards, error);
    weft_shards_free(&shards);
    return ok;
}

const weft_command weft_merge_command = {
    .name = "merge",
    .operands = "SHARD.json...",
    .summary =
        "Join the shards of a regression, a block or a sweep, and check that none is missing",
    .flags = WEFT_BIT(WEFT_FLAG_JSON) | WEFT_BIT(WEFT_FLAG_JUNIT) | WEFT_BIT(WEFT_FLAG_CSV),
    .flag_help = {[WEFT_FLAG_JSON] = "Write the results as one run would have"},
    .run = merge,
};
