// `weft block`
#include <inttypes.h>

#include "harness/activity/activity.h"
#include "harness/base/escape.h"
#include "harness/block/campaign.h"
#include "harness/block/tensors.h"
#include "harness/cli/cases.h"
#include "harness/cli/commands.h"
#include "harness/cli/outputs.h"

static const char *add_word(weft_list *texts, const char *command, const char *before,
                            const char *word) {
    return weft_list_add(texts, "%s%s%s", command, before,
                         weft_list_take(texts, weft_shell_quote(word)));
}

static bool write_commands(const weft_arguments *arguments, weft_block_campaign *campaign,
                           weft_list *texts, weft_error *error) {
    campaign->command = add_word(texts, add_word(texts, "", "", arguments->program), " block ",
                                 arguments->operands[0]);
    const char *seeded =
        weft_list_add(texts, "%s --seed %" PRIu64, campaign->command, campaign->seed);
    for (const char *const *tensor = arguments->every[WEFT_FLAG_TENSOR]; *tensor; tensor++)
        seeded = add_word(texts, seeded, " --tensor ", *tensor);
    campaign->seeded_command = seeded;
    return !texts->lacks_memory || weft_fail_no_memory(error);
}

static bool check_given_case(const weft_arguments *arguments, weft_error *error) {
    static const weft_flag of_drawn_cases[] = {WEFT_FLAG_CASES, WEFT_FLAG_FIRST, WEFT_FLAG_SHARD,
                                               WEFT_FLAG_TENSOR};
    for (size_t index = 0; index < sizeof of_drawn_cases / sizeof *of_drawn_cases; index++)
        if (arguments->given[WEFT_FLAG_CASE] && arguments->given[of_drawn_cases[index]])
            return weft_fail(error, WEFT_EXIT_BAD_INPUT, "--case runs one case, and takes no --%s",
                             weft_flag_describe(of_drawn_cases[index])->name);
    return true;
}

static bool read_flags(const weft_arguments *arguments, weft_block_campaign *campaign,
                       weft_case_range *range, weft_error *error) {
    const char *const *given = arguments->given;
    if (arguments->operands[1])
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "`weft block` takes one file, not also '%s'",
                         arguments->operands[1]);
    weft_options options = weft_options_default();
    weft_options_override(&options, &arguments->run.options);
    *campaign =
        (weft_block_campaign){.seed = options.seed,
                              .given_path = given[WEFT_FLAG_CASE],
                              .jobs = arguments->run.jobs,
                              .folder = given[WEFT_FLAG_OUT] ? given[WEFT_FLAG_OUT] : "failures",
                              .wave = given[WEFT_FLAG_WAVE],
                              .max_failures = WEFT_MAX_CASES,
                              .with_activity = arguments->run.with_activity};
    return check_given_case(arguments, error) && weft_flag_range(arguments, range, error) &&
           weft_flag_integer(arguments, WEFT_FLAG_SHRINK, 0, WEFT_MAX_CASES,
                             &campaign->shrunk_failures, error) &&
           weft_flag_integer(arguments, WEFT_FLAG_MAX_FAILURES, 1, WEFT_MAX_CASES,
                             &campaign->max_failures, error) &&
           (!campaign->with_activity || weft_activity_find_tools(error));
}

static bool read_stimuli(const weft_arguments *arguments, weft_user_block *block,
                         weft_block_case *given, weft_case_range *range, weft_error *error) {
    if (arguments->given[WEFT_FLAG_CASE]) {
        range->count = 1;
        return weft_block_case_read(block, arguments->given[WEFT_FLAG_CASE], given, error);
    }
    for (const char *const *tensor = arguments->every[WEFT_FLAG_TENSOR]; *tensor; tensor++)
        if (!weft_block_set_tensor(block, *tensor, error))
            return false;
    if (!weft_block_load_tensors(block, error))
        return false;
    const int64_t cases = weft_tensor_cases(block);
    if (cases > 0 && !arguments->given[WEFT_FLAG_CASES])
        range->count = cases;
    return range->count <= WEFT_MAX_CASES ||
           weft_fail(error, WEFT_EXIT_BAD_INPUT,
                     "the tensors make %" PRId64
                     " cases; choose at most %d with --first and --count",
                     cases, WEFT_MAX_CASES);
}

static bool prepare_files(const weft_arguments *arguments, const weft_block_campaign *campaign,
                          weft_error *error) {
    weft_list inputs = {0};
    weft_block_list_files(campaign->block, &inputs);
    if (campaign->given)
        weft_list_add(&inputs, "%s", campaign->given_path);
    const bool ok =
        inputs.lacks_memory
            ? weft_fail_no_memory(error)
            : weft_prepare_regression_files(arguments, weft_list_words(&inputs),
                                            campaign->given ? NULL : campaign->folder, error);
    weft_list_free(&inputs);
    return ok;
}

static bool run_cases(const void *campaign, weft_results *results, weft_error *error) {
    return weft_block_campaign_run(campaign, results, error);
}

static bool test_block(const weft_arguments *arguments, weft_error *error) {
    weft_block_campaign campaign = {0};
    weft_case_range range = {0};
    if (!read_flags(arguments, &campaign, &range, error))
        return false;
    weft_user_block block;
    weft_block_case given = {0};
    weft_list texts = {0};
    campaign.block = &block;
    campaign.given = campaign.given_path ? &given : NULL;
    const bool ok =
        weft_block_read(&block, arguments->operands[0], error) &&
        read_stimuli(arguments, &block, &given, &range, error) &&
        write_commands(arguments, &campaign, &texts, error) &&
        prepare_files(arguments, &campaign, error) && weft_block_build(&block, error) &&
        weft_run_cases(arguments,
                       &(weft_cases){&weft_block_results, weft_block_campaign_json(&campaign),
                                     range, run_cases, &campaign},
                       error);
    weft_list_free(&texts);
    weft_vector_free(&given.cells);
    weft_block_free(&block);
    return ok;
}

const weft_command weft_block_command = {
    .name = "block",
    .operands = "FILE.yaml",
    .summary = "Verify and measure a sparse block of your own, with no testbench to write",
    .flags = WEFT_BIT(WEFT_FLAG_CASES) | WEFT_BIT(WEFT_FLAG_FIRST) | WEFT_BIT(WEFT_FLAG_SHARD) |
             WEFT_BIT(WEFT_FLAG_CASE) | WEFT_BIT(WEFT_FLAG_TENSOR) | WEFT_BIT(WEFT_FLAG_SHRINK) |
             WEFT_BIT(WEFT_FLAG_MAX_FAILURES) | WEFT_BIT(WEFT_FLAG_JOBS) |
             WEFT_BIT(WEFT_FLAG_ACTIVITY) | WEFT_BIT(WEFT_FLAG_JSON) | WEFT_BIT(WEFT_FLAG_JUNIT) |
             WEFT_BIT(WEFT_FLAG_OUT) | WEFT_BIT(WEFT_FLAG_WAVE),
    .flag_help = {[WEFT_FLAG_CASES] =
                      "How many cases; with tensors, by default enough for every fiber",
                  [WEFT_FLAG_SHRINK] = "How many failures to shrink and save",
                  [WEFT_FLAG_JOBS] = "Cases that run side by side",
                  [WEFT_FLAG_JSON] = "Write every case's result, and the totals",
                  [WEFT_FLAG_OUT] =
                      "Save shrunk cases and their waveforms here, in place of ./failures",
                  [WEFT_FLAG_WAVE] =
                      "Trace the first failure, or else the first case, to .vcd, .vcd.gz or .fst"},
    .options = WEFT_BIT(WEFT_OPTION_SEED),
    .options_heading = "--seed (default: 1) chooses the cases",
    .run = test_block,
};
