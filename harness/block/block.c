#include "harness/block/block.h"

#include <ctype.h>
#include <dlfcn.h>
#include <inttypes.h>
#include <libgen.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/path.h"
#include "harness/base/words.h"
#include "harness/block/builtin.h"
#include "harness/block/ports.h"

enum {
    TOP,
    SOURCES,
    INCLUDES,
    DEFINES,
    PARAMETERS,
    CLOCK,
    RESET,
    TIES,
    REFERENCE,
    TIMING,
    STREAMS,
    TIMEOUT,
    INPUTS_CHANGE,
    WAITS,
    KEYS
};
static const char *const keys[] = {"top",           "sources",         "includes", "defines",
                                   "parameters",    "clock",           "reset",    "ties",
                                   "reference",     "timing",          "streams",  "timeout",
                                   "inputs-change", "waits-for-valid", NULL};
static const char *const booleans[] = {"false", "true", NULL};

enum { RESET_CYCLES = 4, TIMEOUT_CYCLES = 10000, MAX_CYCLES = 100000000 };

typedef bool text_taker(weft_design_sources *sources, const char *text, weft_error *error);

// One text stands for a list of one.
static bool read_each(weft_user_block *block, const weft_field *list, text_taker *take,
                      weft_error *error) {
    const bool is_list = list->node && list->node->kind == WEFT_NODE_LIST;
    const size_t count = is_list ? list->node->count : list->node != NULL;
    for (size_t index = 0; index < count; index++) {
        const weft_field item = is_list ? weft_field_item(list, index) : *list;
        const char *text = "";
        if (!weft_field_text(&item, &text, error))
            return false;
        if (!take(&block->design.sources, text, error))
            return weft_field_blame(&item, error);
    }
    return true;
}

static bool add_define(weft_design_sources *sources, const char *text, weft_error *error) {
    weft_list_add(&sources->defines, "%s", text);
    return !sources->defines.lacks_memory || weft_fail_no_memory(error);
}

static bool read_defines(weft_user_block *block, const weft_field *defines, weft_error *error) {
    if (!defines->node || defines->node->kind != WEFT_NODE_MAPPING)
        return read_each(block, defines, add_define, error);
    weft_list *list = &block->design.sources.defines;
    for (size_t index = 0; index < defines->node->count / 2; index++) {
        weft_field value;
        const char *name = weft_mapping_entry(defines, index, &value, error);
        if (!name || (value.node->kind != WEFT_NODE_NULL &&
                      !weft_field_expect(&value, WEFT_NODE_SCALAR, error)))
            return false;
        weft_list_add(list, "%s=%s", name, value.node->text);
    }
    return !list->lacks_memory || weft_fail_no_memory(error);
}

static bool is_literal(const char *text) {
    regex_t literal;
    if (regcomp(&literal,
                "^([0-9]*'[sS]?[bodhBODH][0-9a-fA-F_]+|-?[0-9]+\\.[0-9]+([eE][-+]?[0-9]+)?)$",
                REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    const bool matches = regexec(&literal, text, 0, NULL, 0) == 0;
    regfree(&literal);
    return matches;
}

// The value goes into SystemVerilog, so whatever is not a number becomes a string.
static bool add_parameter(weft_list *list, const char *name, const weft_field *value,
                          weft_error *error) {
    const char *text = "";
    if (!weft_check_identifier(value, name, error) || !weft_field_text(value, &text, error))
        return false;
    int64_t number = weft_word_index(text, booleans);
    if (number >= 0 || weft_parse_integer(text, INT64_MIN, INT64_MAX, &number, &(weft_error){0}))
        weft_list_add(list, number == (int32_t)number ? "%s=%" PRId64 : "%s=64'sh%" PRIx64, name,
                      number);
    else if (is_literal(text))
        weft_list_add(list, "%s=%s", name, text);
    else if (strpbrk(text, "\"\\\r\n"))
        return weft_field_fail(value, error, "a string may hold no quote, backslash or line break");
    else
        weft_list_add(list, "%s=\"%s\"", name, text);
    return !list->lacks_memory || weft_fail_no_memory(error);
}

static bool read_parameters(weft_user_block *block, const weft_field *parameters,
                            weft_error *error) {
    if (!weft_field_expect(parameters, WEFT_NODE_MAPPING, error))
        return false;
    for (size_t index = 0; parameters->node && index < parameters->node->count / 2; index++) {
        weft_field value;
        const char *name = weft_mapping_entry(parameters, index, &value, error);
        if (!name || !add_parameter(&block->design.sources.parameters, name, &value, error))
            return false;
    }
    return true;
}

// SystemVerilog would take the letters of an enum's name or of an expression for a number.
static bool check_strings(const weft_user_block *block, const weft_field *parameters,
                          weft_error *error) {
    const weft_netlist *netlist = &block->design.netlist;
    for (size_t index = 0; index < block->design.sources.parameters.count; index++) {
        weft_field value;
        const char *name = weft_mapping_entry(parameters, index, &value, error);
        const weft_xml *var = weft_netlist_parameter(netlist, name);
        const char *type = weft_xml_get(var, "vartype");
        const int64_t width = weft_type_width(netlist, weft_type_of(netlist, var));
        if (strchr(block->design.sources.parameters.at[index], '"') && width > 0 &&
            (strcmp(type, "logic") != 0 || width < 8 * (int64_t)strlen(value.node->text)))
            return weft_field_fail(&value, error,
                                   "expected a number, such as 12 or 8'hff, not '%.200s'",
                                   value.node->text);
    }
    return true;
}

static bool read_design(weft_user_block *block, const weft_field *fields, weft_error *error) {
    weft_design_sources *sources = &block->design.sources;
    char *path = strdup(block->path);
    sources->base = path ? strdup(dirname(path)) : NULL;
    free(path);
    if (!sources->base)
        return weft_fail_no_memory(error);
    if (!weft_field_text(&fields[TOP], &sources->top, error) ||
        !weft_check_identifier(&fields[TOP], sources->top, error) ||
        !read_each(block, &fields[INCLUDES], weft_design_add_include, error) ||
        !read_each(block, &fields[SOURCES], weft_design_add_source, error) ||
        !read_defines(block, &fields[DEFINES], error) ||
        !read_parameters(block, &fields[PARAMETERS], error))
        return false;
    if (sources->files.count == 0)
        return weft_field_fail(&fields[SOURCES], error, "names no Verilog file");
    if (!weft_design_elaborate(&block->design, error))
        return error->status == WEFT_EXIT_BAD_INPUT && weft_fail_at(error, "%s", block->path);
    block->is_named = calloc(block->design.netlist.input_bits + 1U, 1);
    return block->is_named ? check_strings(block, &fields[PARAMETERS], error)
                           : weft_fail_no_memory(error);
}

static bool read_reset(weft_user_block *block, const weft_field *reset, weft_error *error) {
    enum { PORT, ACTIVE, CYCLES };
    static const char *const levels[] = {"0", "1", "low", "high", "false", "true", NULL};
    weft_field fields[3];
    int level = 0;
    block->reset_cycles = RESET_CYCLES;
    if (weft_says_none(reset))
        return true;
    if (reset->node->kind == WEFT_NODE_SCALAR)
        return weft_field_fail(reset, error, "say its level too, as in {port: %.200s, active: 0}",
                               reset->node->text);
    const bool ok =
        weft_field_split(reset, (const char *[]){"port", "active", "cycles", NULL}, fields,
                         error) &&
        weft_bind_port(block, &fields[PORT], WEFT_INPUT, 1, &block->reset, error) &&
        weft_field_require(&fields[ACTIVE], error) &&
        weft_field_choice(&fields[ACTIVE], levels, &level, error) &&
        weft_field_integer(&fields[CYCLES], 1, TIMEOUT_CYCLES, &block->reset_cycles, error);
    block->reset_level = level % 2;
    return ok;
}

// Besides YAML's numbers, it takes those of Verilog, and the words for one bit.
static bool read_tie_value(const weft_field *field, weft_tie *tie, weft_error *error) {
    static const char letters[] = "bodh";
    static const int bases[] = {2, 8, 10, 16};
    const int width = tie->wire.width;
    const char *text = "";
    if (!weft_field_text(field, &text, error))
        return false;
    tie->value = weft_word_index(text, booleans);
    if (tie->value >= 0)
        return true;
    const char *quote = is_literal(text) ? strchr(text, '\'') : NULL;
    const char *letter = quote ? strchr(letters, tolower((unsigned char)quote[1])) : NULL;
    if (!letter)
        return weft_field_integer(field, weft_lowest_of(width, true), weft_highest_of(width, false),
                                  &tie->value, error);
    const int base = bases[letter - letters];
    uint64_t value = 0;
    bool fits = true;
    for (const char *at = quote + 2; fits && *at; at++) {
        const int digit = (int)strtol((char[]){*at, '\0'}, NULL, 16);
        fits = *at == '_' || (digit < base && !__builtin_mul_overflow(value, base, &value) &&
                              !__builtin_add_overflow(value, digit, &value));
    }
    tie->value = (int64_t)value;
    return (fits && (width == 64 || value >> width == 0)) ||
           weft_field_fail(field, error, "%.200s is no number that fits the port's %d bits", text,
                           width);
}

static bool read_ties(weft_user_block *block, const weft_field *ties, weft_error *error) {
    if (!ties->node || !weft_field_expect(ties, WEFT_NODE_MAPPING, error))
        return !ties->node;
    if (!weft_vector_extend(&block->ties, (int64_t)ties->node->count / 2, sizeof(weft_tie)))
        return weft_fail_no_memory(error);
    for (size_t index = 0; index < ties->node->count / 2; index++) {
        weft_tie *tie = (weft_tie *)block->ties.items + index;
        const weft_field port = weft_field_item(ties, 2 * index);
        weft_field value;
        if (!weft_mapping_entry(ties, index, &value, error) ||
            !weft_bind_port(block, &port, WEFT_INPUT, WEFT_MAX_FIELD_BITS, &tie->wire, error) ||
            !read_tie_value(&value, tie, error))
            return false;
    }
    return true;
}

static void note_unnamed_inputs(const weft_user_block *block) {
    const weft_netlist *netlist = &block->design.netlist;
    int count = 0;
    for (const weft_port *port = netlist->ports; port < netlist->ports + netlist->port_count;
         port++)
        if (port->wire.is_input && port->wire.width > 0 &&
            !memchr(block->is_named + port->wire.offset, true, (size_t)port->wire.width))
            fprintf(stderr, "%s%s",
                    count++ ? ", " : "note: held at 0, as no key names them: ", port->name);
    if (count)
        fputc('\n', stderr);
}

static bool find_c_file(weft_user_block *block, const weft_field *field, const char *name,
                        weft_error *error) {
    block->c_path = weft_list_take(&block->texts, weft_path_beside(block->path, name));
    return access(block->c_path, R_OK) == 0 ||
           weft_field_fail(field, error, "%.500s: no such file", name);
}

// `settings` takes the reference's mapping, if it has one.
static bool read_reference(weft_user_block *block, const weft_field *fields, weft_field *settings,
                           weft_error *error) {
    weft_field name = *settings = fields[REFERENCE];
    const char *timing = NULL;
    if (name.node->kind != WEFT_NODE_MAPPING)
        settings->node = NULL;
    else if (!weft_field_find(settings, "name", &name, error) || !weft_field_require(&name, error))
        return false;
    if (!weft_field_text(&name, &block->reference_name, error) ||
        !weft_field_text(&fields[TIMING], &timing, error))
        return false;
    if (weft_path_ends_with(block->reference_name, ".c"))
        return timing ? weft_field_fail(&fields[TIMING], error,
                                        "is for a built-in reference; yours can state its own")
                      : find_c_file(block, &name, block->reference_name, error);
    block->builtin = weft_find_builtin(block->reference_name, error);
    if (!block->builtin)
        return weft_field_blame(&name, error);
    block->reference_name = block->builtin->name;
    return !timing || find_c_file(block, &fields[TIMING], timing, error);
}

// YAML takes the bracket of `{payload: data[7:0]}` for the start of a list.
static bool explain_syntax(weft_error *error) {
    const weft_error cause = *error;
    return strstr(cause.message, "while parsing a flow mapping") &&
           weft_fail(error, cause.status,
                     "%.700s; within {...}, a name with brackets needs quotes, as in \"data[7:0]\"",
                     cause.message);
}

bool weft_block_read(weft_user_block *block, const char *path, weft_error *error) {
    static const int needed[] = {TOP, SOURCES, CLOCK, RESET, REFERENCE, STREAMS};
    static const char *const edges[] = {"fall", "rise", NULL};
    *block = (weft_user_block){.path = path, .timeout = TIMEOUT_CYCLES, .waits_for_valid = true};
    if (!weft_document_read(&block->document, path, error))
        return explain_syntax(error);
    const weft_field root = {.node = block->document.root, .path = path, .line = 1};
    weft_field fields[KEYS], settings;
    if (!weft_field_split(&root, keys, fields, error))
        return false;
    for (size_t index = 0; index < sizeof needed / sizeof *needed; index++)
        if (!weft_field_require(&fields[needed[index]], error))
            return false;
    int edge = 0;
    if (!weft_field_integer(&fields[TIMEOUT], 1, MAX_CYCLES, &block->timeout, error) ||
        !weft_field_choice(&fields[INPUTS_CHANGE], edges, &edge, error) ||
        !weft_field_boolean(&fields[WAITS], &block->waits_for_valid, error) ||
        !read_reference(block, fields, &settings, error) || !read_design(block, fields, error) ||
        !(weft_says_none(&fields[CLOCK]) ||
          weft_bind_port(block, &fields[CLOCK], WEFT_INPUT, 1, &block->clock, error)) ||
        !read_reset(block, &fields[RESET], error) || !read_ties(block, &fields[TIES], error) ||
        !weft_read_streams(block, &fields[STREAMS], &settings, error))
        return false;
    block->inputs_change_at_rise = edge;
    note_unnamed_inputs(block);
    return block->texts.lacks_memory
               ? weft_fail_no_memory(error)
               : weft_find_gated_clocks(&block->design.gates, &block->design.netlist, block->clock,
                                        error);
}

bool weft_block_build(weft_user_block *block, weft_error *error) {
    if (block->c_path) {
        block->c_library = weft_compile_reference(block->c_path, error);
        if (!block->c_library)
            return false;
        *(void **)&block->c_function = dlsym(block->c_library, "weft_reference");
        if (!block->c_function)
            return weft_fail(error, WEFT_EXIT_BAD_INPUT, "%s does not define weft_reference()",
                             block->c_path);
    }
    return weft_design_build(&block->design, error);
}

void weft_block_list_files(const weft_user_block *block, weft_list *paths) {
    const weft_design *design = &block->design;
    weft_list_add(paths, "%s", block->path);
    if (block->c_path)
        weft_list_add(paths, "%s", block->c_path);
    for (size_t index = 0; index < design->files_read.count; index++)
        weft_list_add(paths, "%s", design->files_read.at[index]);
    for (size_t index = 0; index < design->sources.lists.count; index++)
        weft_list_take(paths, weft_design_path(&design->sources, design->sources.lists.at[index]));
    for (int stream = 0; stream < block->stream_count; stream++)
        if (block->streams[stream].tensor.path)
            weft_list_add(paths, "%s", block->streams[stream].tensor.path);
}

void weft_block_free(weft_user_block *block) {
    if (block->c_library)
        dlclose(block->c_library);
    for (int stream = 0; stream < block->stream_count; stream++)
        weft_vector_free(&block->streams[stream].tensor.entries);
    free(block->is_named);
    weft_vector_free(&block->ties);
    weft_list_free(&block->texts);
    weft_design_free(&block->design);
    weft_document_free(&block->document);
}

int weft_stream_number(const weft_user_block *block, const char *name) {
    for (int stream = 0; stream < block->stream_count; stream++)
        if (strcmp(block->streams[stream].name, name) == 0)
            return stream;
    return -1;
}

int weft_field_number_of(const weft_stream *stream, const char *name) {
    for (int field = 0; field < stream->field_count; field++)
        if (strcmp(stream->fields[field].name, name) == 0)
            return field;
    return -1;
}
