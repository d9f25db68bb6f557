// `weft regress`
#include <inttypes.h>
#include <string.h>

#include "harness/base/words.h"
#include "harness/cli/cases.h"
#include "harness/cli/commands.h"
#include "harness/cli/outputs.h"
#include "harness/cli/rerun.h"
#include "harness/regress/campaign.h"
#include "harness/report/remarks.h"

static bool read_pins(const weft_arguments *arguments, weft_pins *pins, weft_error *error) {
    weft_options options = weft_options_default();
    weft_options_override(&options, &arguments->run.options);
    if (!weft_options_check(&options, error))
        return false;
    *pins = (weft_pins){.seed = options.seed, .options = arguments->run.options};
    pins->options.given[WEFT_OPTION_SEED] = false;

    const char *kinds[WEFT_LAYER_OP_COUNT + 2] = {[WEFT_LAYER_OP_COUNT] = "network"};
    memcpy(kinds, weft_layer_op_names, WEFT_LAYER_OP_COUNT * sizeof *kinds);
    const char *given = arguments->given[WEFT_FLAG_OP];
    int op = 0;
    if (given && !weft_parse_choice(given, kinds, &op, error))
        return weft_fail_at(error, "--op");
    pins->is_network = op == WEFT_LAYER_OP_COUNT;
    pins->has_op = given && !pins->is_network;
    pins->op = pins->has_op ? (weft_layer_op)op : 0;
    return weft_check_pins(pins, error);
}

// A saved case has all its options.
static char *rerun(const void *context, const char *path, bool checks_events) {
    weft_arguments arguments = *(const weft_arguments *)context;
    arguments.run.options = (weft_options){.dataflow = arguments.run.options.dataflow}; // not given
    if (checks_events)
        arguments.given[WEFT_FLAG_CHECK] = "events";
    return weft_rerun_command(&arguments, path, NULL);
}

static bool read_campaign(const weft_arguments *arguments, weft_campaign *campaign,
                          weft_error *error) {
    const char *folder = arguments->given[WEFT_FLAG_OUT];
    *campaign = (weft_campaign){.flags = arguments->run,
                                .folder = folder ? folder : "failures",
                                .max_failures = WEFT_MAX_CASES,
                                .stops_early = !arguments->given[WEFT_FLAG_MAX_FAILURES],
                                .searches = !arguments->given[WEFT_FLAG_NO_SEARCH],
                                .rerun = rerun,
                                .context = arguments};
    campaign->flags.options = (weft_options){0};
    return read_pins(arguments, &campaign->pins, error) &&
           weft_flag_integer(arguments, WEFT_FLAG_SHRINK, 0, WEFT_MAX_CASES,
                             &campaign->shrunk_failures, error) &&
           weft_flag_integer(arguments, WEFT_FLAG_MAX_FAILURES, 1, WEFT_MAX_CASES,
                             &campaign->max_failures, error);
}

static bool run_cases(const void *campaign, weft_results *results, weft_error *error) {
    return weft_campaign_run(campaign, results, error);
}

static bool regress(const weft_arguments *arguments, weft_error *error) {
    weft_campaign campaign;
    weft_cases cases = {&weft_regression_results, .run = run_cases, .context = &campaign};
    weft_print_engine_notes();
    return read_campaign(arguments, &campaign, error) &&
           weft_flag_range(arguments, &cases.range, error) &&
           weft_prepare_regression_files(arguments, NULL, campaign.folder, error) &&
           (cases.campaign = weft_campaign_json(&campaign, error)) &&
           weft_run_cases(arguments, &cases, error);
}

const weft_command weft_regress_command = {
    .name = "regress",
    .summary = "Run constrained-random cases, and save and shrink those that fail",
    .flags = WEFT_BIT(WEFT_FLAG_CASES) | WEFT_BIT(WEFT_FLAG_FIRST) | WEFT_BIT(WEFT_FLAG_SHARD) |
             WEFT_BIT(WEFT_FLAG_OP) | WEFT_BIT(WEFT_FLAG_SHRINK) |
             WEFT_BIT(WEFT_FLAG_MAX_FAILURES) | WEFT_BIT(WEFT_FLAG_JUNIT) |
             WEFT_BIT(WEFT_FLAG_CHECK) | WEFT_BIT(WEFT_FLAG_NO_SEARCH) | WEFT_BIT(WEFT_FLAG_RTL) |
             WEFT_BIT(WEFT_FLAG_ENGINE) | WEFT_BIT(WEFT_FLAG_JOBS) | WEFT_BIT(WEFT_FLAG_JSON) |
             WEFT_BIT(WEFT_FLAG_OUT),
    .flag_help = {[WEFT_FLAG_JOBS] = "Cases that run side by side",
                  [WEFT_FLAG_JSON] = "Write every case's result, and the feature crosses",
                  [WEFT_FLAG_OUT] = "Save failing cases here, in place of ./failures"},
    .options = WEFT_ALL_OPTIONS,
    .options_heading = "--seed (default: 1) chooses the cases. Any other option is drawn, unless "
                       "its flag pins it",
    .run = regress,
};
