// Each command is defined in the file of its name, and listed in main.c.
#ifndef WEFT_CLI_COMMANDS_H
#define WEFT_CLI_COMMANDS_H

#include "harness/cli/arguments.h"

extern const weft_command weft_run_command, weft_build_command, weft_activity_command;
extern const weft_command weft_inspect_command, weft_sweep_command, weft_report_command;
extern const weft_command weft_regress_command, weft_merge_command, weft_diff_command;
extern const weft_command weft_block_command, weft_new_command, weft_compile_command;

#endif
