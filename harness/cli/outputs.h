// Where a run's files go.
#ifndef WEFT_CLI_OUTPUTS_H
#define WEFT_CLI_OUTPUTS_H

#include "harness/cli/arguments.h"

// Gives each shown task its paths, and makes sure before the run that every file can be written
// and is neither an input nor another output.
bool weft_prepare_outputs(const weft_arguments *arguments, weft_batch *batch, weft_error *error);
// The same for --json, --junit, --csv and --html alone. `batch` is NULL if no workload is read.
bool weft_prepare_result_files(const weft_arguments *arguments, const weft_batch *batch,
                               weft_error *error);
// The same for a regression, which saves its failing cases in `folder` unless that is NULL. It also
// reads `inputs`, which end with NULL or are NULL.
bool weft_prepare_regression_files(const weft_arguments *arguments, const char *const *inputs,
                                   const char *folder, weft_error *error);

#endif
