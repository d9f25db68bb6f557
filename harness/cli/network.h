// `weft run`, where its file is a network.
#ifndef WEFT_CLI_NETWORK_H
#define WEFT_CLI_NETWORK_H

#include "harness/cli/arguments.h"

bool weft_run_network_file(const weft_arguments *arguments, const char *path, weft_error *error);

#endif
