// What the commands that run numbered cases have in common.
#ifndef WEFT_CLI_CASES_H
#define WEFT_CLI_CASES_H

#include "harness/cli/arguments.h"
#include "harness/regress/results.h"

// Reads --first, --count and --shard.
bool weft_flag_range(const weft_arguments *arguments, weft_case_range *range, weft_error *error);

typedef struct {
    const weft_results_style *style;
    json_t *campaign; // is taken over; NULL for lack of memory
    weft_case_range range;
    bool (*run)(const void *context, weft_results *results, weft_error *error);
    const void *context;
} weft_cases;

// Writes --json and --junit for those that finished, even after an error or an interrupt.
bool weft_run_cases(const weft_arguments *arguments, const weft_cases *cases, weft_error *error);

#endif
