// One table of options serves flags, workload keys, help and the report.
#ifndef WEFT_WORKLOAD_OPTIONS_H
#define WEFT_WORKLOAD_OPTIONS_H

#include "golden/job/dataflow.h"
#include "harness/base/error.h"

typedef enum {
    WEFT_OPTION_MODE,
    WEFT_OPTION_DATAFLOW,
    WEFT_OPTION_ARRAY,
    WEFT_OPTION_FORMAT,
    WEFT_OPTION_OUTPUT_FORMAT,
    WEFT_OPTION_SPLIT,
    WEFT_OPTION_BANKS,
    WEFT_OPTION_INTERSECT_WINDOW,
    WEFT_OPTION_INTERSECT_DEPTH,
    WEFT_OPTION_BUFFER_SIZE,
    WEFT_OPTION_BUS_WIDTH,
    WEFT_OPTION_BANDWIDTH,
    WEFT_OPTION_PLAN_BANDWIDTH,
    WEFT_OPTION_LATENCY,
    WEFT_OPTION_PASSES,
    WEFT_OPTION_SEED,
    WEFT_OPTION_INPUT_DENSITY,
    WEFT_OPTION_WEIGHT_DENSITY,
    WEFT_OPTION_BLOCKING,
    WEFT_OPTION_BACK_PRESSURE,
    WEFT_OPTION_DISTURBANCE,
    WEFT_OPTION_COUNT,
} weft_option;

typedef enum { WEFT_BLOCKING_PLANNED, WEFT_BLOCKING_RANDOM } weft_blocking;

// What happens to a job that runs before the one that is checked.
typedef enum {
    WEFT_DISTURBANCE_NONE,
    WEFT_DISTURBANCE_READ_ERROR,
    WEFT_DISTURBANCE_WRITE_ERROR,
    WEFT_DISTURBANCE_BAD_DESCRIPTOR,
    WEFT_DISTURBANCE_RESET,
    WEFT_DISTURBANCE_OTHER_JOB,
    WEFT_DISTURBANCE_BAD_DATA,
    WEFT_DISTURBANCE_MEDDLING,
    WEFT_DISTURBANCE_ABORT,
} weft_disturbance;

enum { WEFT_MAX_STALL_PERCENT = 95 }; // of `back_pressure`

// Stands beside the values of weft_format: the planner's choice for each tensor.
enum { WEFT_FORMAT_AUTO = WEFT_FORMAT_COUNT };

// `{0}` gives no option at all.
typedef struct {
    bool given[WEFT_OPTION_COUNT];
    weft_mode mode;
    weft_dataflow dataflow;
    weft_array array; // its size alone; see weft_options_hardware()
    int format;       // a weft_format, or WEFT_FORMAT_AUTO
    weft_format output_format;
    weft_split split;
    int64_t banks;
    int64_t intersect_window, intersect_depth;
    int64_t buffer_size;
    int64_t bus_width;      // bits
    bool has_own_bandwidth; // otherwise it is all that the bus can carry
    weft_memory_timing memory;
    int64_t plan_bandwidth; // 0 if not given
    int64_t passes;
    uint64_t seed; // below 2^63
    double input_density, weight_density;
    weft_blocking blocking;
    int64_t back_pressure; // per cent
    weft_disturbance disturbance;
} weft_options;

typedef struct {
    const char *name;     // the key, and the flag without its dashes
    const char *values;   // for help, such as "dense|gate|skip" or "RxC"
    const char *fallback; // the default as a user would type it; NULL for none
    const char *help;
} weft_option_info;

typedef struct {
    enum { WEFT_VALUE_NONE, WEFT_VALUE_WORD, WEFT_VALUE_INTEGER, WEFT_VALUE_REAL } kind;
    char text[32]; // weft_options_set() reads it back to the same value; empty for none
    int64_t integer;
    double real;
} weft_option_value;

const weft_option_info *weft_option_describe(weft_option option);
// A WEFT_HAS_ flag if only some dataflows heed the option; otherwise 0.
unsigned weft_option_needs(weft_option option);
bool weft_dataflow_heeds(weft_dataflow dataflow, weft_option option);
// True for every name that weft_options_set() knows.
bool weft_option_exists(const char *name);
// Those names in the order of weft_option, and then NULL.
void weft_option_names(const char *names[WEFT_OPTION_COUNT + 1]);

// Gives every option that has a default.
weft_options weft_options_default(void);
// The message of a failure starts with `name`. An unknown name suggests the nearest known one.
bool weft_options_set(weft_options *options, const char *name, const char *text, weft_error *error);
// Copies the options that `stronger` gives.
void weft_options_override(weft_options *options, const weft_options *stronger);
weft_option_value weft_options_get(const weft_options *options, weft_option option);

// Refuses values that do not go together. The options must include the defaults. The message
// starts with the name of the one that has to give way.
bool weft_options_check(const weft_options *options, weft_error *error);

// The build of the accelerator that the options ask for.
weft_array weft_options_hardware(const weft_options *options);

const char *weft_format_name(weft_format format);

#endif
