#include "harness/cli/arguments.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/pool.h"
#include "harness/base/words.h"
#include "harness/sim/engine_folder.h"

enum { MAX_JOBS = 512, MAX_NAME = 64 };
#define MAX_CYCLE INT64_C(999999999999999)

// A switch has no `values`.
#define ALTERNATIVE(code, name) "|" #name

static const weft_option_info flags[WEFT_FLAG_COUNT] = {
    [WEFT_FLAG_SOURCE] = {"source", "FILE", NULL,
                          "A file of the RTL, or a .f list; may be repeated"},
    [WEFT_FLAG_TOP] = {"top", "MODULE", "the only one", "The design's top module"},
    [WEFT_FLAG_SCOPE] = {"scope", "PATH", "the one that fits", "Its instance in the trace"},
    [WEFT_FLAG_CLOCK] = {"clock", "NET", "the one with most flip-flops",
                         "The clock whose rising edges are the cycles"},
    [WEFT_FLAG_PARAMETER] = {"parameter", "NAME=VALUE", NULL,
                             "A parameter of the top, as simulated; may be repeated"},
    [WEFT_FLAG_DEFINE] = {"define", "NAME[=VALUE]", NULL, "A macro; may be repeated"},
    [WEFT_FLAG_INCLUDE] = {"include", "DIR", NULL, "A folder of included files; may be repeated"},
    [WEFT_FLAG_RAM] =
        {"ram", "MODULE", NULL,
         "A module that is a RAM, so that all other arrays are flip-flops; may be repeated"},
    [WEFT_FLAG_TRUST] = {"trust", NULL, NULL,
                         "Count on where the trace conflicts with the RTL, as after a `force`"},
    [WEFT_FLAG_SAIF] = {"saif", "FILE", NULL, "Write each net's toggles and times as SAIF"},
    [WEFT_FLAG_MODEL] = {"model", "both|rtl|golden", "both", "Which side runs"},
    [WEFT_FLAG_VARY] =
        {"vary", "OPTION=A,B,C", NULL,
         "An axis of the sweep; may be repeated. ONE+OTHER=A,B moves two options together"},
    [WEFT_FLAG_VERIFY] = {"verify", "N", NULL,
                          "Co-simulate N points, and run the others on the golden model alone"},
    [WEFT_FLAG_CSV] = {"csv", "FILE", NULL,
                       "Write a sweep's CSV, with a row for each layer of each point"},
    [WEFT_FLAG_HTML] = {"html", "FILE", NULL, "Write the page here"},
    [WEFT_FLAG_CASES] = {"count", "N", "300", "How many cases, in all shards together"},
    [WEFT_FLAG_FIRST] = {"first", "N", "0", "The number of the first case"},
    [WEFT_FLAG_SHARD] = {"shard", "I/N", "0/1", "Run only every Nth case, from the Ith on"},
    [WEFT_FLAG_CASE] = {"case", "FILE", NULL, "Run only this case, saved or written by hand"},
    [WEFT_FLAG_TENSOR] = {"tensor", "STREAM=FILE[:KEY]", NULL,
                          "Take an input's fibers from a tensor file; may be repeated"},
    [WEFT_FLAG_OP] = {"op", &(WEFT_LAYER_OPS(ALTERNATIVE) "|network")[1], NULL,
                      "Draw only this operation"},
    [WEFT_FLAG_SHRINK] = {"shrink", "N", "3", "How many failures to shrink; all are saved"},
    [WEFT_FLAG_MAX_FAILURES] = {"max-failures", "N", NULL, "Stop after this many failures"},
    [WEFT_FLAG_THRESHOLD] = {"threshold", "PERCENT", "0", "How far a counter may move"},
    [WEFT_FLAG_JUNIT] = {"junit", "FILE", NULL, "Write JUnit XML, with a test for each case"},
    [WEFT_FLAG_CHECK] =
        {"check", "all|values|events", "all",
         "`values` lets the sides' counters differ; `events` also compares every event"},
    [WEFT_FLAG_NO_SEARCH] = {"no-search", NULL, NULL, "Do not trace a mismatch to its first cycle"},
    [WEFT_FLAG_RTL] = {"rtl", "DIR", NULL, "Use another copy of rtl/"},
    [WEFT_FLAG_ENGINE] = {"engine", "DIR", NULL,
                          "Use your own engine, from this folder, as the dataflow"},
    [WEFT_FLAG_LAYER] = {"layer", "NAME", NULL, "Run only this layer; may be repeated"},
    [WEFT_FLAG_INPUT] = {"input", "[NAME=]FILE", NULL,
                         "Replace a network's input; once for each of them"},
    [WEFT_FLAG_LIST] = {"list", NULL, NULL, "Print one line for each layer, and run nothing"},
    [WEFT_FLAG_JOBS] = {"jobs", "N", "one for each core", "Layers that run side by side"},
    [WEFT_FLAG_ENERGY_TABLE] = {"energy-table", "FILE", "45nm",
                                "Picojoules for each event: a file, 45nm or sg13g2"},
    [WEFT_FLAG_ACTIVITY] = {"activity", NULL, NULL,
                            "Count the clock edges and toggles of every register and unit"},
    [WEFT_FLAG_JSON] = {"json", "FILE", NULL, "Write the report, with every counter"},
    [WEFT_FLAG_OUT] = {"out", "DIR", NULL,
                       "Write each result to DIR/LAYER.npy, or a network's to DIR/output.npy"},
    [WEFT_FLAG_EXPORT] = {"export", "DIR", NULL,
                          "Write each job's memory, registers and result to DIR/LAYER.job.json"},
    [WEFT_FLAG_WAVE] = {"wave", "FILE", NULL,
                        "Trace the RTL to .vcd, .vcd.gz or .fst; several layers get FILE-LAYER"},
    [WEFT_FLAG_WAVE_WINDOW] = {"wave-window", "FIRST:LAST", NULL, "Trace only these cycles"},
    [WEFT_FLAG_WAVE_SCOPE] = {"wave-scope", "SCOPE", NULL,
                              "Trace only these instances, or `gating`: the PEs' clocks"},
    [WEFT_FLAG_HELP] = {"help", NULL, NULL, "Print this help"},
};

const weft_option_info *weft_flag_describe(weft_flag flag) {
    return &flags[flag];
}

const char *weft_flag_text(const weft_arguments *arguments, weft_flag flag) {
    return arguments->given[flag] ? arguments->given[flag] : flags[flag].fallback;
}

bool weft_flag_integer(const weft_arguments *arguments, weft_flag flag, int64_t low, int64_t high,
                       int64_t *value, weft_error *error) {
    const char *text = weft_flag_text(arguments, flag);
    return !text || weft_parse_integer(text, low, high, value, error) ||
           weft_fail_at(error, "--%s", flags[flag].name);
}

static void append(const char **list, const char *word) {
    while (*list)
        list++;
    *list = word;
}

// Either end may be left out.
static bool set_wave_window(weft_run_flags *run, const char *text, weft_error *error) {
    const char *colon = strchr(text, ':');
    if (!colon)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "'%s' is not FIRST:LAST, such as 100:200",
                         text);
    char *first = strndup(text, (size_t)(colon - text));
    if (!first)
        return weft_fail_no_memory(error);
    run->has_wave_window = true;
    run->wave_first = 0;
    run->wave_last = MAX_CYCLE;
    const bool ok =
        (!*first || weft_parse_integer(first, 0, MAX_CYCLE, &run->wave_first, error)) &&
        (!colon[1] || weft_parse_integer(colon + 1, 0, MAX_CYCLE, &run->wave_last, error));
    free(first);
    return ok && (run->wave_first <= run->wave_last ||
                  weft_fail(error, WEFT_EXIT_BAD_INPUT, "'%s' ends before it begins", text));
}

static bool set_flag(weft_arguments *arguments, weft_flag flag, const char *text,
                     weft_error *error) {
    enum { BOTH, RTL, GOLDEN };
    enum { ALL, VALUES, EVENTS };
    static const char *const models[] = {"both", "rtl", "golden", NULL};
    static const char *const checks[] = {"all", "values", "events", NULL};
    weft_run_flags *run = &arguments->run;
    int choice = 0;
    int64_t number = 0;
    bool ok = true;
    arguments->given[flag] = text;
    append(arguments->every[flag], text);
    if (flag == WEFT_FLAG_ENGINE) {
        ok = weft_load_engine(text, &(weft_dataflow){0}, error);
    } else if (flag == WEFT_FLAG_MODEL) {
        ok = weft_parse_choice(text, models, &choice, error);
        run->with_rtl = choice != GOLDEN;
        run->with_golden = choice != RTL;
    } else if (flag == WEFT_FLAG_CHECK) {
        ok = weft_parse_choice(text, checks, &choice, error);
        run->values_only = choice == VALUES;
        run->checks_events = choice == EVENTS;
    } else if (flag == WEFT_FLAG_JOBS) {
        ok = weft_parse_integer(text, 1, MAX_JOBS, &number, error);
        run->jobs = (int)number;
    } else if (flag == WEFT_FLAG_ACTIVITY) {
        run->with_activity = true;
    } else if (flag == WEFT_FLAG_RTL) {
        run->rtl_directory = text;
    } else if (flag == WEFT_FLAG_WAVE_WINDOW) {
        ok = set_wave_window(run, text, error);
    } else if (flag == WEFT_FLAG_WAVE_SCOPE) {
        run->wave_scope = text;
    } else if (flag == WEFT_FLAG_ENERGY_TABLE) {
        ok = weft_energy_table_read(&run->energy_table, text, error);
        if (ok && run->energy_table.may_mix_processes)
            fputs("note: the energy table names no `base`, so the chip's entries that it "
                  "leaves out are of 45 nm\n",
                  stderr);
    }
    return ok || weft_fail_at(error, "--%s", flags[flag].name);
}

static bool set_option(weft_options *options, const char *name, const char *text,
                       weft_error *error) {
    weft_error cause;
    return weft_options_set(options, name, text, &cause) ||
           weft_fail(error, cause.status, "--%s", cause.message);
}

// What a command takes: first its flags, then its options.
typedef struct {
    const char *names[WEFT_FLAG_COUNT + WEFT_OPTION_COUNT + 1];
    weft_flag flags[WEFT_FLAG_COUNT];
    int flag_count;
    bool takes_all_options;
} vocabulary;

static vocabulary vocabulary_of(const weft_command *command) {
    vocabulary words = {.takes_all_options = command->options == WEFT_ALL_OPTIONS};
    for (weft_flag flag = 0; flag < WEFT_FLAG_COUNT; flag++)
        if (flag == WEFT_FLAG_HELP || command->flags & WEFT_BIT(flag)) {
            words.flags[words.flag_count++] = flag;
            append(words.names, flags[flag].name);
        }
    for (weft_option option = 0; option < WEFT_OPTION_COUNT; option++)
        if (command->options & WEFT_BIT(option))
            append(words.names, weft_option_describe(option)->name);
    return words;
}

// Reads "--name value" or "--name=value" at `*cursor`, and moves that to the last word it used.
static bool parse_flag(weft_arguments *arguments, const vocabulary *words, char ***cursor,
                       weft_error *error) {
    const char *word = strcmp(**cursor, "-h") == 0 ? "--help" : **cursor;
    const int length = (int)strcspn(word, "=");
    const int dashes = (int)strspn(word, "-");
    char name[MAX_NAME];
    snprintf(name, sizeof name, "%.*s", length - dashes, word + dashes);

    const int index = weft_word_index(name, words->names);
    const bool is_known = index >= 0 || (words->takes_all_options && weft_option_exists(name));
    if (dashes != 2 || !is_known)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "unknown flag '%.*s'; did you mean '--%s'?",
                         length, word, weft_nearest_word(name, words->names));

    const bool is_flag = index >= 0 && index < words->flag_count;
    const char *value = word[length] ? word + length + 1 : NULL;
    if (is_flag && !flags[words->flags[index]].values)
        return value ? weft_fail(error, WEFT_EXIT_BAD_INPUT, "--%s takes no value", name)
                     : set_flag(arguments, words->flags[index], "", error);
    // A value that looks like a flag is more likely a forgotten one; "--name=--value" gives it.
    if (!value && (*cursor)[1] && strncmp((*cursor)[1], "--", 2) != 0)
        value = *++*cursor;
    if (!value || !*value)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "--%s needs a value", name);
    // It may name an engine whose flag is still to come.
    if (weft_word_index(name, (const char *const[]){"dataflow", NULL}) == 0) {
        arguments->dataflow = value;
        return true;
    }
    return is_flag ? set_flag(arguments, words->flags[index], value, error)
                   : set_option(&arguments->run.options, name, value, error);
}

// A sweep makes an axis of its engines, if need be. Any other command runs one.
static bool choose_dataflow(weft_arguments *arguments, const weft_command *command,
                            weft_error *error) {
    weft_options *options = &arguments->run.options;
    if (arguments->dataflow && !set_option(options, "dataflow", arguments->dataflow, error))
        return false;
    const int engines = weft_dataflow_count() - WEFT_DATAFLOW_COUNT;
    if (engines == 0 || command->flags & WEFT_BIT(WEFT_FLAG_VARY))
        return true;
    if (engines > 1 || (arguments->dataflow && !weft_outside_engine_of(options->dataflow)))
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "`weft %s` takes one --engine, in place of --dataflow; `weft sweep` sets "
                         "several side by side",
                         command->name);
    return set_option(options, "dataflow", weft_dataflow_names()[WEFT_DATAFLOW_COUNT], error);
}

bool weft_arguments_parse(weft_arguments *arguments, const weft_command *command, int argc,
                          char **argv, weft_error *error) {
    *arguments = (weft_arguments){
        .program = argv[0],
        .operands = calloc((size_t)argc * (1 + WEFT_FLAG_COUNT), sizeof(const char *)),
        .run = {.with_rtl = true,
                .with_golden = true,
                .jobs = weft_core_count(),
                .energy_table = weft_energy_built_in(WEFT_ENERGY_BASE_45NM, 1)},
    };
    if (!arguments->operands)
        return weft_fail_no_memory(error);
    for (weft_flag flag = 0; flag < WEFT_FLAG_COUNT; flag++)
        arguments->every[flag] = arguments->operands + (size_t)argc * (1 + flag);

    const vocabulary words = vocabulary_of(command);
    for (char **cursor = argv + 2; *cursor; cursor++) {
        if (**cursor != '-')
            append(arguments->operands, *cursor);
        else if (!parse_flag(arguments, &words, &cursor, error))
            return false;
    }

    if (!choose_dataflow(arguments, command, error))
        return false;
    if (arguments->given[WEFT_FLAG_HELP] || !command->operands == !arguments->operands[0])
        return true;
    if (command->operands)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "usage: weft %s %s [options]; --help says more", command->name,
                         command->operands);
    return weft_fail(error, WEFT_EXIT_BAD_INPUT, "`weft %s` takes only flags, not '%s'",
                     command->name, arguments->operands[0]);
}

void weft_arguments_free(weft_arguments *arguments) {
    free(arguments->operands);
}
