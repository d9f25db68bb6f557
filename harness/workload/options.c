#include "harness/workload/options.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "golden/job/outside.h"
#include "harness/base/words.h"

enum { MAX_LATENCY = 1000000 };
static const double min_bandwidth = 0.001;

typedef struct option_row option_row;

typedef struct {
    bool (*parse)(const option_row *row, const char *text, void *field, weft_error *error);
    weft_option_value (*print)(const option_row *row, const void *field);
} option_type;

struct option_row {
    weft_option_info info;
    size_t offset, size; // of its field in weft_options
    const option_type *type;
    const char *const *words; // for a choice
    int64_t low, high;        // for an integer
    unsigned needs;
};

static weft_option_value real_value(double real) {
    weft_option_value value = {.kind = WEFT_VALUE_REAL, .real = real};
    snprintf(value.text, sizeof value.text, "%.15g", real);
    if (strtod(value.text, NULL) != real)
        snprintf(value.text, sizeof value.text, "%.17g", real);
    return value;
}

static bool parse_choice(const option_row *row, const char *text, void *field, weft_error *error) {
    return weft_parse_choice(text, row->words, field, error);
}

static weft_option_value print_choice(const option_row *row, const void *field) {
    weft_option_value value = {.kind = WEFT_VALUE_WORD};
    snprintf(value.text, sizeof value.text, "%s", row->words[*(const int *)field]);
    return value;
}

static bool parse_dataflow(const option_row *row, const char *text, void *field,
                           weft_error *error) {
    (void)row;
    if (weft_parse_choice(text, weft_dataflow_names(), field, error))
        return true;
    const weft_error cause = *error;
    return weft_fail(error, cause.status, "%s; an outside engine needs --engine DIR",
                     cause.message);
}

static weft_option_value print_dataflow(const option_row *row, const void *field) {
    (void)row;
    return print_choice(&(option_row){.words = weft_dataflow_names()}, field);
}

// The hardware writes only some of the formats that it reads.
static bool parse_output_format(const option_row *row, const char *text, void *field,
                                weft_error *error) {
    const char *const words[] = {row->words[WEFT_FORMAT_DENSE], row->words[WEFT_FORMAT_BITMASK],
                                 row->words[WEFT_FORMAT_RLE], NULL};
    int choice;
    return weft_parse_choice(text, words, &choice, error) &&
           parse_choice(row, words[choice], field, error);
}

static bool parse_integer(const option_row *row, const char *text, void *field, weft_error *error) {
    return weft_parse_integer(text, row->low, row->high, field, error);
}

static weft_option_value print_integer(const option_row *row, const void *field) {
    (void)row;
    weft_option_value value = {.kind = WEFT_VALUE_INTEGER, .integer = *(const int64_t *)field};
    value.real = (double)value.integer;
    snprintf(value.text, sizeof value.text, "%" PRId64, value.integer);
    return value;
}

static bool parse_passes(const option_row *row, const char *text, void *field, weft_error *error) {
    return (parse_integer(row, text, field, error) && *(int64_t *)field != 2) ||
           weft_fail(error, WEFT_EXIT_BAD_INPUT, "expected 1 or 3, not '%.200s'", text);
}

static bool parse_power_of_two(const option_row *row, const char *text, void *field,
                               weft_error *error) {
    int64_t value = 0;
    if (!parse_integer(row, text, &value, error) || (value & (value - 1)) != 0)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "expected a power of two from %" PRId64 " to %" PRId64 ", not '%.200s'",
                         row->low, row->high, text);
    *(int64_t *)field = value;
    return true;
}

static bool parse_size(const option_row *row, const char *text, void *field, weft_error *error) {
    enum { KIB = 1024 };
    static const char *const units[] = {"k", "kb", "kib", NULL};
    char digits[8], unit[4], bytes[32];
    int end = 0;
    const bool in_kib = sscanf(text, " %7[0-9] %3s %n", digits, unit, &end) == 2 && !text[end] &&
                        weft_word_index(unit, units) >= 0;
    if (in_kib)
        snprintf(bytes, sizeof bytes, "%lld", strtoll(digits, NULL, 10) * KIB);
    return parse_power_of_two(row, in_kib ? bytes : text, field, error) ||
           weft_fail(error, WEFT_EXIT_BAD_INPUT,
                     "expected bytes, a power of two from %" PRId64 " to %" PRId64
                     ", such as 16384 or 16KiB, not '%.200s'",
                     row->low, row->high, text);
}

static bool parse_array(const option_row *row, const char *text, void *field, weft_error *error) {
    char sides[2][4];
    int end = 0;
    int64_t rows, columns;
    if (sscanf(text, " %3[0-9] %*1[xX] %3[0-9] %n", sides[0], sides[1], &end) != 2 || text[end] ||
        !weft_parse_integer(sides[0], row->low, row->high, &rows, error) ||
        !weft_parse_integer(sides[1], row->low, row->high, &columns, error))
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "expected RxC from 1x1 to %dx%d, not '%.200s'",
                         WEFT_MAX_ARRAY_SIDE, WEFT_MAX_ARRAY_SIDE, text);
    *(weft_array *)field = (weft_array){.rows = (int)rows, .columns = (int)columns};
    return true;
}

static weft_option_value print_array(const option_row *row, const void *field) {
    (void)row;
    const weft_array *array = field;
    weft_option_value value = {.kind = WEFT_VALUE_WORD};
    snprintf(value.text, sizeof value.text, "%dx%d", array->rows, array->columns);
    return value;
}

static bool parse_bandwidth(const option_row *row, const char *text, void *field,
                            weft_error *error) {
    (void)row;
    char *end;
    double bytes = strtod(text, &end);
    end += strspn(end, " ");
    if (*end == '/')
        bytes /= strtod(end + 1, &end);
    if (*end || !isfinite(bytes) || bytes < min_bandwidth)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "expected bytes per cycle from %g to %d, such as 0.5 or 1/3, not '%.200s'",
                         min_bandwidth, WEFT_MAX_BUS_BYTES, text);
    if (bytes > WEFT_MAX_BUS_BYTES)
        return weft_fail(
            error, WEFT_EXIT_BAD_INPUT,
            "%.200s is more than the %d bytes per cycle that the bus can carry at its widest", text,
            WEFT_MAX_BUS_BYTES);
    *(int64_t *)field = llround(bytes * WEFT_BANDWIDTH_UNIT);
    return true;
}

static weft_option_value print_bandwidth(const option_row *row, const void *field) {
    const int64_t units = *(const int64_t *)field, whole = units / WEFT_BANDWIDTH_UNIT;
    return units % WEFT_BANDWIDTH_UNIT ? real_value((double)units / WEFT_BANDWIDTH_UNIT)
                                       : print_integer(row, &whole);
}

static bool parse_density(const option_row *row, const char *text, void *field, weft_error *error) {
    (void)row;
    return weft_parse_real(text, 0, 1, field, error);
}

static weft_option_value print_density(const option_row *row, const void *field) {
    (void)row;
    return real_value(*(const double *)field);
}

static const option_type choice_type = {parse_choice, print_choice};
static const option_type dataflow_type = {parse_dataflow, print_dataflow};
static const option_type output_format_type = {parse_output_format, print_choice};
static const option_type integer_type = {parse_integer, print_integer};
static const option_type passes_type = {parse_passes, print_integer};
static const option_type power_of_two_type = {parse_power_of_two, print_integer};
static const option_type size_type = {parse_size, print_integer};
static const option_type array_type = {parse_array, print_array};
static const option_type bandwidth_type = {parse_bandwidth, print_bandwidth};
static const option_type density_type = {parse_density, print_density};

#define WORD(name) name,
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define FIELD(name) offsetof(weft_options, name), sizeof(((weft_options *)NULL)->name)

static const char *const modes[] = {WEFT_MODE_NAMES(WORD) NULL};
#define ALTERNATIVE(code, name) "|" #name
static const char *const splits[] = {WEFT_SPLIT_NAMES(WORD) NULL};
static const char *const formats[] = {WEFT_FORMAT_NAMES(WORD) "auto", NULL};

// clang-format off
static const option_row table[WEFT_OPTION_COUNT] = {
    [WEFT_OPTION_MODE] = {
        {"mode", "dense|gate|skip", "skip", "A zero operand is multiplied, gated or skipped"},
        FIELD(mode), &choice_type, .words = modes},
    [WEFT_OPTION_DATAFLOW] = {
        {"dataflow", &WEFT_DATAFLOWS(ALTERNATIVE)[1], WEFT_DEFAULT_DATAFLOW,
         "The engine that multiplies"},
        FIELD(dataflow), .type = &dataflow_type},
    [WEFT_OPTION_ARRAY] = {
        {"array", "RxC", "8x8", "Rows and columns of multipliers, 1x1 to 16x16"},
        FIELD(array), &array_type, .low = 1, .high = WEFT_MAX_ARRAY_SIDE},
    [WEFT_OPTION_FORMAT] = {
        {"format", "dense|bitmask|csr|rle|2:4|auto", "auto",
         "How operands lie in memory; auto is the fastest by estimate"},
        FIELD(format), &choice_type, .words = formats},
    [WEFT_OPTION_OUTPUT_FORMAT] = {
        {"output-format", "dense|bitmask|rle", "dense", "How an int8 result lies in memory"},
        FIELD(output_format), &output_format_type, .words = formats},
    [WEFT_OPTION_SPLIT] = {
        {"split", "equal|uniform", "equal", "Deals weights to rows by position, or by coordinate"},
        FIELD(split), &choice_type, .words = splits, .needs = WEFT_HAS_SPLIT},
    [WEFT_OPTION_BANKS] = {
        {"banks", "N", NULL, "Accumulator banks, 1 to 1024; by default twice the PEs"},
        FIELD(banks), &integer_type, .low = 1, .high = WEFT_MAX_BANKS, .needs = WEFT_HAS_BANKS},
    [WEFT_OPTION_INTERSECT_WINDOW] = {
        {"intersect-window", "N", "32",
         "Coordinates that a PE intersects at once; a power of two, 4 to 128"},
        FIELD(intersect_window), &power_of_two_type, .low = WEFT_MIN_WINDOW, .high = WEFT_MAX_WINDOW,
        .needs = WEFT_HAS_INTERSECTION},
    [WEFT_OPTION_INTERSECT_DEPTH] = {
        {"intersect-depth", "N", "8", "Windows that each row and column queues, 1 to 32"},
        FIELD(intersect_depth), &integer_type, .low = 1, .high = WEFT_MAX_WINDOW_DEPTH,
        .needs = WEFT_HAS_INTERSECTION},
    [WEFT_OPTION_BUFFER_SIZE] = {
        {"buffer-size", "BYTES", "32768",
         "Each half of the input and of the weight buffer; a power of two, 4KiB to 64KiB"},
        FIELD(buffer_size), &size_type, .low = WEFT_MIN_BUFFER_BYTES, .high = WEFT_MAX_BUFFER_BYTES},
    [WEFT_OPTION_BUS_WIDTH] = {
        {"bus-width", "BITS", "128", "Of the memory port's data: 32, 64, 128, 256 or 512"},
        FIELD(bus_width), &power_of_two_type,
        .low = CHAR_BIT * WEFT_MIN_BUS_BYTES, .high = CHAR_BIT * WEFT_MAX_BUS_BYTES},
    [WEFT_OPTION_BANDWIDTH] = {
        {"bandwidth", "BYTES", "16",
         "Memory bytes per cycle, such as 4, 0.5 or 1/3. The default follows bus-width"},
        FIELD(memory.bandwidth), .type = &bandwidth_type},
    [WEFT_OPTION_PLAN_BANDWIDTH] = {
        {"plan-bandwidth", "BYTES", NULL,
         "The bandwidth that blocks and formats are chosen for; by default the bus's"},
        FIELD(plan_bandwidth), .type = &bandwidth_type},
    [WEFT_OPTION_LATENCY] = {
        {"latency", "CYCLES", "20", "From a memory request to its first data; at least 1"},
        FIELD(memory.latency), &integer_type, .low = 1, .high = MAX_LATENCY},
    [WEFT_OPTION_PASSES] = {
        {"passes", "1|3", "1", "Attention's passes over the keys"},
        FIELD(passes), &passes_type, .low = 1, .high = 3},
    [WEFT_OPTION_SEED] = {
        {"seed", "N", "1", "For generated tensors that have no seed of their own"},
        FIELD(seed), &integer_type, .low = 0, .high = INT64_MAX},
    [WEFT_OPTION_INPUT_DENSITY] = {
        {"input-density", "0..1", NULL, "Share of non-zeros in each generated input, a or q"},
        FIELD(input_density), .type = &density_type},
    [WEFT_OPTION_WEIGHT_DENSITY] = {
        {"weight-density", "0..1", NULL, "Share of non-zeros in each other generated operand"},
        FIELD(weight_density), .type = &density_type},
    [WEFT_OPTION_BLOCKING] = {
        {"blocking", "planned|random", "planned", "`random` draws the block sizes from the seed"},
        FIELD(blocking), &choice_type, .words = WORDS("planned", "random")},
    [WEFT_OPTION_BACK_PRESSURE] = {
        {"back-pressure", "PERCENT", "0",
         "Share of cycles in which each AXI channel stalls; above 0, timing is not compared"},
        FIELD(back_pressure), &integer_type, .low = 0, .high = WEFT_MAX_STALL_PERCENT},
    [WEFT_OPTION_DISTURBANCE] = {
        {"disturbance", "none|read-error|write-error|bad-descriptor|reset|other-job|bad-data|meddling|abort",
         "none",
         "What the RTL goes through just before the layer"},
        FIELD(disturbance), &choice_type,
        .words = WORDS("none", "read-error", "write-error", "bad-descriptor", "reset", "other-job",
                       "bad-data", "meddling", "abort")},
};
// clang-format on

const weft_option_info *weft_option_describe(weft_option option) {
    return &table[option].info;
}

unsigned weft_option_needs(weft_option option) {
    return table[option].needs;
}

bool weft_dataflow_heeds(weft_dataflow dataflow, weft_option option) {
    return !(table[option].needs & ~weft_limits_of(dataflow)->options);
}

void weft_option_names(const char *names[WEFT_OPTION_COUNT + 1]) {
    for (int option = 0; option < WEFT_OPTION_COUNT; option++)
        names[option] = table[option].info.name;
    names[WEFT_OPTION_COUNT] = NULL;
}

bool weft_option_exists(const char *name) {
    const char *names[WEFT_OPTION_COUNT + 1];
    weft_option_names(names);
    return weft_word_index(name, names) >= 0;
}

static int64_t bus_bandwidth(const weft_options *options) {
    return options->bus_width / CHAR_BIT * WEFT_BANDWIDTH_UNIT;
}

static void follow_bus(weft_options *options) {
    if (options->given[WEFT_OPTION_BUS_WIDTH] && !options->has_own_bandwidth)
        options->memory.bandwidth = bus_bandwidth(options);
}

weft_options weft_options_default(void) {
    weft_options options = {0};
    weft_error unused;
    for (const option_row *row = table; row < table + WEFT_OPTION_COUNT; row++)
        if (row->info.fallback)
            weft_options_set(&options, row->info.name, row->info.fallback, &unused);
    options.has_own_bandwidth = false;
    return options;
}

bool weft_options_set(weft_options *options, const char *name, const char *text,
                      weft_error *error) {
    const char *names[WEFT_OPTION_COUNT + 1];
    weft_option_names(names);
    const int option = weft_word_index(name, names);
    if (option < 0) {
        weft_fail_unknown(error, "option", name, names);
    } else {
        const option_row *row = &table[option];
        if (row->type->parse(row, text, (char *)options + row->offset, error)) {
            options->given[option] = true;
            options->has_own_bandwidth |= option == WEFT_OPTION_BANDWIDTH;
            follow_bus(options);
            return true;
        }
    }
    return weft_fail_at(error, "%.200s", name);
}

void weft_options_override(weft_options *options, const weft_options *stronger) {
    for (int option = 0; option < WEFT_OPTION_COUNT; option++) {
        if (stronger->given[option]) {
            const option_row *row = &table[option];
            memmove((char *)options + row->offset, (const char *)stronger + row->offset, row->size);
            options->given[option] = true;
        }
    }
    if (stronger->given[WEFT_OPTION_BANDWIDTH])
        options->has_own_bandwidth = stronger->has_own_bandwidth;
    follow_bus(options);
}

weft_option_value weft_options_get(const weft_options *options, weft_option option) {
    const option_row *row = &table[option];
    if (!options->given[option])
        return (weft_option_value){.kind = WEFT_VALUE_NONE};
    return row->type->print(row, (const char *)options + row->offset);
}

bool weft_options_check(const weft_options *options, weft_error *error) {
    const weft_array array = weft_options_hardware(options);
    const weft_option faster = options->plan_bandwidth > options->memory.bandwidth
                                   ? WEFT_OPTION_PLAN_BANDWIDTH
                                   : WEFT_OPTION_BANDWIDTH;
    if (options->memory.bandwidth > bus_bandwidth(options) ||
        options->plan_bandwidth > bus_bandwidth(options))
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "%s: %s is more than the %d bytes per cycle that the bus can "
                         "carry, with a bus-width of %" PRId64,
                         table[faster].info.name, weft_options_get(options, faster).text,
                         array.bus_bytes, options->bus_width);
    return array.window * array.depth <= WEFT_MAX_QUEUED ||
           weft_fail(error, WEFT_EXIT_BAD_INPUT,
                     "intersect-depth: at most %d with an intersect-window of %d, not %d",
                     WEFT_MAX_QUEUED / array.window, array.window, array.depth);
}

weft_array weft_options_hardware(const weft_options *options) {
    weft_array array = options->array;
    array.dataflow = options->dataflow;
    array.bus_bytes = (int)options->bus_width / CHAR_BIT;
    array.buffer_bytes = (int)options->buffer_size;
    const unsigned heeded = weft_limits_of(array.dataflow)->options;
    if (heeded & WEFT_HAS_BANKS)
        array.banks = options->given[WEFT_OPTION_BANKS] ? (int)options->banks : 0;
    if (heeded & WEFT_HAS_INTERSECTION) {
        array.window = (int)options->intersect_window;
        array.depth = (int)options->intersect_depth;
    }
    return weft_with_defaults(array);
}

const char *weft_format_name(weft_format format) {
    return formats[format];
}
