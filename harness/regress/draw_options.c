// An option that has a list of values joins the regression by itself; `rules` holds the exceptions.
#include <string.h>

#include "golden/job/outside.h"
#include "harness/base/random.h"
#include "harness/regress/generate.h"

// Each array of each dataflow is a model to build, so the set widens as the numbers grow.
enum { FIRST_ARRAY_CASES = 32, COMMON_ARRAY_CASES = 1000, DEFAULT_SIZE_CASES = 2000 };
enum { NETWORK_ODDS = 8 };

// Each number of banks is a model too.
static bool is_first_array(const weft_case *c) {
    return c->options.array.rows == WEFT_FIRST_ARRAY.rows &&
           c->options.array.columns == WEFT_FIRST_ARRAY.columns;
}

static bool has_int8_result(const weft_case *c) {
    return c->requant || weft_operator_of(c)->always_int8;
}

static bool has_passes(const weft_case *c) {
    return weft_operator_of(c)->has_passes || c->is_network;
}

typedef struct {
    const char *option;
    const char *values; // in place of the option's own list; a repeat makes one likelier
    int default_percent;
    bool (*applies)(const weft_case *c);
    int64_t first_case;
} rule;

static const rule rules[] = {
    {"mode", .default_percent = 25},
    {"output-format", .applies = has_int8_result},
    {"passes", .applies = has_passes},
    {"banks", "1|4|32", 40, is_first_array, COMMON_ARRAY_CASES},
    {"bandwidth", "1/3|0.7|1|2.5|4|5.3|8|15|15.999999", .default_percent = 50},
    {"latency", "1|1|2|3|7|16|33|64|129|400", .default_percent = 20},
    {"blocking", .default_percent = 25},
    {"back-pressure", "3|10|30|50|75|95", .default_percent = 80},
    {"disturbance", .default_percent = 60},
};

static rule rule_for(weft_option option) {
    for (size_t index = 0; index < sizeof rules / sizeof *rules; index++)
        if (strcmp(rules[index].option, weft_option_describe(option)->name) == 0)
            return rules[index];
    return (rule){0};
}

// Keeps those of "a|b|c" that the option takes, which a placeholder such as "RxC" is not.
static weft_choices accepted(weft_option option, const char *values) {
    weft_choices choices = {0};
    weft_options scratch = {0};
    weft_error unused;
    while (*values && choices.count < WEFT_MAX_CHOICES) {
        const int length = (int)strcspn(values, "|");
        char *word = choices.words[choices.count];
        snprintf(word, sizeof *choices.words, "%.*s", length, values);
        choices.count +=
            weft_options_set(&scratch, weft_option_describe(option)->name, word, &unused);
        values += length + (values[length] == '|');
    }
    return choices;
}

weft_choices weft_option_choices(weft_option option) {
    return accepted(option, weft_option_describe(option)->values);
}

bool weft_option_applies(weft_option option, const weft_case *c) {
    const rule how = rule_for(option);
    return weft_dataflow_heeds(c->options.dataflow, option) && (!how.applies || how.applies(c));
}

static void draw_option(weft_case *c, weft_option option, uint64_t seed, int64_t number) {
    const char *name = weft_option_describe(option)->name;
    const rule how = rule_for(option);
    weft_random random = weft_random_stream(seed, name);
    if (!weft_option_applies(option, c) || number < how.first_case ||
        weft_draw(&random, 1, 100) <= how.default_percent)
        return;
    const weft_choices choices =
        how.values ? accepted(option, how.values) : weft_option_choices(option);
    weft_error unused;
    if (choices.count > 0)
        weft_options_set(&c->options, name, choices.words[weft_draw(&random, 0, choices.count - 1)],
                         &unused);
}

static weft_array draw_array(weft_random *random, int64_t number, bool is_default_dataflow) {
    static const int common[][2] = {{2, 4}, {3, 5}, {8, 8}, {1, 1}, {2, 4}, {3, 5}};
    static const int rare[][2] = {{16, 16}, {1, 16}, {16, 1}, {7, 3}};
    if (number < (is_default_dataflow ? FIRST_ARRAY_CASES : COMMON_ARRAY_CASES))
        return WEFT_FIRST_ARRAY;
    const int *sides = is_default_dataflow && number >= COMMON_ARRAY_CASES && weft_one_in(random, 6)
                           ? rare[weft_draw(random, 0, sizeof rare / sizeof *rare - 1)]
                           : common[weft_draw(random, 0, sizeof common / sizeof *common - 1)];
    return (weft_array){.rows = sides[0], .columns = sides[1]};
}

static bool pins_sizes(const weft_pins *pins) {
    const bool *given = pins->options.given;
    return given[WEFT_OPTION_ARRAY] || given[WEFT_OPTION_INTERSECT_WINDOW] ||
           given[WEFT_OPTION_INTERSECT_DEPTH] || given[WEFT_OPTION_BUFFER_SIZE] ||
           given[WEFT_OPTION_BUS_WIDTH] || given[WEFT_OPTION_BANDWIDTH];
}

// The sizes change together, to keep the models few. The narrowest window has fewer lanes than
// there are rows to share them.
static void draw_other_sizes(weft_random *random, weft_options *options) {
    static const struct {
        int rows;
        int64_t window, depth, buffer;
        const char *bus;
    } builds[] = {{9, 4, 32, 4096, "32"},
                  {3, 16, 1, 16384, "64"},
                  {3, 64, 2, 8192, "256"},
                  {3, 128, 3, 65536, "512"}};
    const int64_t build = weft_draw(random, 0, sizeof builds / sizeof *builds - 1);
    weft_error unused;
    options->array = (weft_array){.rows = builds[build].rows, .columns = 2};
    options->intersect_window = builds[build].window;
    options->intersect_depth = builds[build].depth;
    options->buffer_size = builds[build].buffer;
    weft_options_set(options, "bus-width", builds[build].bus, &unused);
}

static weft_op pinned_out_job(const weft_pins *pins, weft_layer_op op) {
    return pins->options.given[WEFT_OPTION_DATAFLOW] ? weft_missing_job(op, pins->options.dataflow)
                                                     : WEFT_OP_COUNT;
}

static bool allows_networks(const weft_pins *pins) {
    return !weft_outside_engine_of(pins->options.dataflow);
}

bool weft_check_pins(const weft_pins *pins, weft_error *error) {
    if (pins->is_network && !allows_networks(pins))
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "--op network: an outside engine runs layers, not a whole network");
    const weft_op missing = pins->has_op ? pinned_out_job(pins, pins->op) : WEFT_OP_COUNT;
    return missing == WEFT_OP_COUNT ||
           weft_fail(error, WEFT_EXIT_BAD_INPUT, "--op %s runs only with --dataflow %s",
                     weft_layer_op_names[pins->op], weft_dataflows_running(missing).text);
}

// An op that takes the place of `op`, or else `op`.
static weft_layer_op draw_replacement(const weft_pins *pins, weft_layer_op op,
                                      weft_random *random) {
    for (weft_layer_op other = WEFT_LAYER_OP_COUNT - 1; other > op; other--)
        if (weft_case_forms[other].replaces == op && pinned_out_job(pins, other) == WEFT_OP_COUNT &&
            weft_one_in(random, weft_case_forms[other].odds))
            return other;
    return op;
}

static weft_layer_op draw_op(const weft_pins *pins, weft_random *random) {
    if (pins->has_op)
        return pins->op;
    weft_layer_op op = 0, next;
    while ((next = draw_replacement(pins, op, random)) != op)
        op = next;
    return op;
}

static bool runs_everywhere(weft_layer_op op) {
    for (weft_dataflow dataflow = 0; dataflow < WEFT_DATAFLOW_COUNT; dataflow++)
        if (weft_missing_job(op, dataflow) != WEFT_OP_COUNT)
            return false;
    return true;
}

void weft_draw_options(const weft_pins *pins, int64_t number, weft_case *c) {
    const uint64_t seed = weft_hash_number(pins->seed, (uint64_t)number);
    weft_random random = weft_random_stream(seed, "op");
    *c = (weft_case){.op = draw_op(pins, &random), .options = weft_options_default()};
    weft_random other = weft_random_stream(seed, "network");
    if (pins->is_network || (!pins->has_op && allows_networks(pins) &&
                             number >= FIRST_ARRAY_CASES && weft_one_in(&other, NETWORK_ODDS)))
        *c =
            (weft_case){.options = c->options, .is_network = true, .requant = WEFT_CONSTANTS_USUAL};
    if (!has_int8_result(c))
        c->requant = WEFT_PICK(&random, WEFT_CONSTANTS_NONE, WEFT_CONSTANTS_NONE,
                               WEFT_CONSTANTS_ALIKE, WEFT_CONSTANTS_USUAL, WEFT_CONSTANTS_EXTREME);
    if (!has_int8_result(c) && pins->options.output_format != WEFT_FORMAT_DENSE)
        c->requant = WEFT_CONSTANTS_USUAL;

    if (runs_everywhere(c->op) && number >= FIRST_ARRAY_CASES && !weft_one_in(&random, 4))
        draw_option(c, WEFT_OPTION_DATAFLOW, seed, number);
    weft_options_override(&c->options, &pins->options);
    if (!pins->options.given[WEFT_OPTION_ARRAY])
        c->options.array =
            draw_array(&random, number, c->options.dataflow == weft_options_default().dataflow);
    if (number >= DEFAULT_SIZE_CASES && !pins_sizes(pins) && weft_one_in(&random, 8))
        draw_other_sizes(&random, &c->options);
    for (weft_option option = 0; option < WEFT_OPTION_COUNT; option++)
        if (option != WEFT_OPTION_DATAFLOW && !pins->options.given[option])
            draw_option(c, option, seed, number);
    // Those in `rules` are for the default bus.
    if (c->options.has_own_bandwidth && !pins->options.given[WEFT_OPTION_BANDWIDTH])
        c->options.memory.bandwidth = c->options.memory.bandwidth *
                                      weft_options_hardware(&c->options).bus_bytes / WEFT_BUS_BYTES;
    c->options.seed = (uint64_t)weft_draw(&random, 1, 999999);
    // A layer's tensors carry them instead.
    c->options.given[WEFT_OPTION_INPUT_DENSITY] &= c->is_network;
    c->options.given[WEFT_OPTION_WEIGHT_DENSITY] &= c->is_network;
}
