// The command line. One table of flags serves parsing and help; each command names those it takes.
#ifndef WEFT_CLI_ARGUMENTS_H
#define WEFT_CLI_ARGUMENTS_H

#include "harness/run/task.h"

typedef enum {
    WEFT_FLAG_SOURCE,
    WEFT_FLAG_TOP,
    WEFT_FLAG_SCOPE,
    WEFT_FLAG_CLOCK,
    WEFT_FLAG_PARAMETER,
    WEFT_FLAG_DEFINE,
    WEFT_FLAG_INCLUDE,
    WEFT_FLAG_RAM,
    WEFT_FLAG_TRUST,
    WEFT_FLAG_VARY,
    WEFT_FLAG_MODEL,
    WEFT_FLAG_VERIFY,
    WEFT_FLAG_CASES,
    WEFT_FLAG_FIRST,
    WEFT_FLAG_SHARD,
    WEFT_FLAG_CASE,
    WEFT_FLAG_TENSOR,
    WEFT_FLAG_OP,
    WEFT_FLAG_SHRINK,
    WEFT_FLAG_MAX_FAILURES,
    WEFT_FLAG_THRESHOLD,
    WEFT_FLAG_CHECK,
    WEFT_FLAG_NO_SEARCH,
    WEFT_FLAG_RTL,
    WEFT_FLAG_ENGINE,
    WEFT_FLAG_LAYER,
    WEFT_FLAG_INPUT,
    WEFT_FLAG_LIST,
    WEFT_FLAG_JOBS,
    WEFT_FLAG_ENERGY_TABLE,
    WEFT_FLAG_ACTIVITY,
    WEFT_FLAG_JSON,
    WEFT_FLAG_JUNIT,
    WEFT_FLAG_CSV,
    WEFT_FLAG_HTML,
    WEFT_FLAG_SAIF,
    WEFT_FLAG_OUT,
    WEFT_FLAG_EXPORT,
    WEFT_FLAG_WAVE,
    WEFT_FLAG_WAVE_WINDOW,
    WEFT_FLAG_WAVE_SCOPE,
    WEFT_FLAG_HELP,
    WEFT_FLAG_COUNT,
} weft_flag;

#define WEFT_BIT(index) (UINT64_C(1) << (index))
#define WEFT_ALL_OPTIONS (WEFT_BIT(WEFT_OPTION_COUNT) - 1)

typedef struct {
    const char *program;
    const char **operands;               // ends with NULL
    const char **every[WEFT_FLAG_COUNT]; // each flag's values in order, and then NULL
    const char *given[WEFT_FLAG_COUNT];  // each flag's last value; "" for a switch, NULL if absent
    const char *dataflow;                // as given, or NULL
    weft_run_flags run;
} weft_arguments;

typedef struct {
    const char *name;
    const char *operands; // for help; NULL if it takes none, and otherwise it needs one
    const char *summary;
    uint64_t flags, options; // a WEFT_BIT for each weft_flag and weft_option that it takes
    const char *flag_help[WEFT_FLAG_COUNT]; // where the table's does not suit this command
    const char *options_heading;            // if the options' defaults do not apply
    // May return false with an empty message, if it has already said what failed.
    bool (*run)(const weft_arguments *arguments, weft_error *error);
} weft_command;

const weft_option_info *weft_flag_describe(weft_flag flag);
// The flag's value, or else its default.
const char *weft_flag_text(const weft_arguments *arguments, weft_flag flag);
// Leaves `value` alone if the flag has neither.
bool weft_flag_integer(const weft_arguments *arguments, weft_flag flag, int64_t low, int64_t high,
                       int64_t *value, weft_error *error);

// argv[1] is the command's name. Free the arguments also after a failure.
bool weft_arguments_parse(weft_arguments *arguments, const weft_command *command, int argc,
                          char **argv, weft_error *error);
void weft_arguments_free(weft_arguments *arguments);

#endif
