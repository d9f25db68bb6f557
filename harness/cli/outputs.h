// Where a run's files go.
#ifndef WEFT_CLI_OUTPUTS_H
#define WEFT_CLI_OUTPUTS_H

#include "harness/cli/arguments.h"
#include "harness/network/network.h"

// Gives each shown task its paths, and makes sure before the run that every file can be written
// and is neither an input nor another output.
bool weft_prepare_outputs(const weft_arguments *arguments, weft_batch *batch, weft_error *error);
// The same for a network's run. Free the paths after a failure too.
typedef struct {
    char **outputs; // one for each of the network's, and then NULL; NULL without --out
    char *divergence;
} weft_network_paths;

bool weft_prepare_network_files(const weft_arguments *arguments, const weft_network *network,
                                weft_network_paths *paths, weft_error *error);
void weft_network_paths_free(weft_network_paths *paths);
// The same for the file that `weft compile` writes.
bool weft_prepare_program_file(const weft_arguments *arguments, const weft_network *network,
                               weft_error *error);
// The same for --json, --junit, --csv and --html alone. `batch` is NULL if no workload is read.
bool weft_prepare_result_files(const weft_arguments *arguments, const weft_batch *batch,
                               weft_error *error);
// The same for a regression, which saves its failing cases in `folder` unless that is NULL. It also
// reads `inputs`, which end with NULL or are NULL.
bool weft_prepare_regression_files(const weft_arguments *arguments, const char *const *inputs,
                                   const char *folder, weft_error *error);

#endif
