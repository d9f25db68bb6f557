#include "harness/energy/table.h"

#include <stdio.h>
#include <string.h>

#include "harness/base/words.h"
#include "harness/workload/field.h"

static const double max_picojoules = 1e12;

#define KEY(key, unit, part, count) #key,
#define WORD(name) name,
#define IS_ON_CHIP(key, unit, part, count) WEFT_UNIT_##unit != WEFT_UNIT_DRAM,

enum {
    FIRST_DATAFLOW = WEFT_ENERGY_ENTRY_COUNT,
    NAME = FIRST_DATAFLOW + WEFT_DATAFLOW_COUNT,
    BASE,
    SCALE,
    FILE_KEY_COUNT,
};
static const bool is_on_chip[] = {WEFT_ENERGY_ENTRIES(IS_ON_CHIP)};
static const char *const entry_keys[] = {WEFT_ENERGY_ENTRIES(KEY) NULL};
static const char *const file_keys[] = {WEFT_ENERGY_ENTRIES(KEY) WEFT_DATAFLOW_NAMES(WORD) "name",
                                        "base", "scale", NULL};

const char *weft_energy_entry_name(weft_energy_entry entry) {
    return entry_keys[entry];
}

static bool parse_amount(const weft_field *field, double *amount, weft_error *error) {
    return weft_field_real(field, 0, max_picojoules, amount, error);
}

static bool parse_entries(const weft_field *fields, weft_energy_table *table, int dataflow,
                          weft_error *error) {
    for (weft_energy_entry entry = 0; entry < WEFT_ENERGY_ENTRY_COUNT; entry++) {
        if (!parse_amount(&fields[entry], &table->picojoules[dataflow][entry], error))
            return false;
        table->is_own[dataflow][entry] |= fields[entry].node != NULL;
    }
    return true;
}

// A table that gives no name takes its file's.
static bool parse_name(const weft_field *field, weft_energy_table *table, weft_error *error) {
    const char *slash = strrchr(field->path, '/');
    const char *name = slash ? slash + 1 : field->path;
    if (!weft_field_text(field, &name, error))
        return false;
    if (!*name || strlen(name) > WEFT_MAX_ENERGY_NAME_BYTES)
        return weft_field_fail(field, error, "the table needs a name of 1 to %d bytes",
                               WEFT_MAX_ENERGY_NAME_BYTES);
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at < ' ' || *at == '\x7f')
            return weft_field_fail(field, error, "may not hold a control character");
    snprintf(table->name, sizeof table->name, "%s", name);
    return true;
}

bool weft_energy_table_gives_chip(const weft_energy_table *table, weft_dataflow dataflow) {
    for (weft_energy_entry entry = 0; entry < WEFT_ENERGY_ENTRY_COUNT; entry++)
        if (is_on_chip[entry] && table->is_own[dataflow][entry])
            return true;
    return false;
}

// Of any dataflow, since a sweep sets one beside another.
static bool leaves_some_to_base(const weft_energy_table *table) {
    for (int dataflow = 0; dataflow < WEFT_DATAFLOW_COUNT; dataflow++)
        for (weft_energy_entry entry = 0; entry < WEFT_ENERGY_ENTRY_COUNT; entry++)
            if (is_on_chip[entry] && !table->is_own[dataflow][entry] &&
                table->picojoules[dataflow][entry] > 0)
                return true;
    return false;
}

static bool parse_table(const weft_field *file, weft_energy_table *table, weft_error *error) {
    weft_field fields[FILE_KEY_COUNT];
    int base = WEFT_ENERGY_BASE_45NM;
    double scale = 1;
    if (!weft_field_split(file, file_keys, fields, error) ||
        !weft_field_choice(&fields[BASE], weft_energy_base_names, &base, error) ||
        !parse_amount(&fields[SCALE], &scale, error))
        return false;
    *table = weft_energy_built_in(base, scale);
    for (int dataflow = 0; dataflow < WEFT_DATAFLOW_COUNT; dataflow++) {
        weft_field own[WEFT_ENERGY_ENTRY_COUNT];
        if (!parse_entries(fields, table, dataflow, error) ||
            !weft_field_split(&fields[FIRST_DATAFLOW + dataflow], entry_keys, own, error) ||
            !parse_entries(own, table, dataflow, error))
            return false;
        table->gives_a_chip |= weft_energy_table_gives_chip(table, dataflow);
    }
    table->is_from_file = true;
    table->may_mix_processes = table->gives_a_chip && leaves_some_to_base(table) &&
                               !fields[BASE].node && !fields[SCALE].node;
    return parse_name(&fields[NAME], table, error);
}

bool weft_energy_table_read(weft_energy_table *table, const char *path, weft_error *error) {
    const int base = weft_word_index(path, weft_energy_base_names);
    if (base >= 0 && base != WEFT_ENERGY_BASE_NONE) {
        *table = weft_energy_built_in(base, 1);
        return true;
    }
    weft_energy_table read;
    weft_document document;
    const bool ok =
        weft_document_read(&document, path, error) &&
        parse_table(&(weft_field){.node = document.root, .path = path, .line = document.root->line},
                    &read, error);
    weft_document_free(&document);
    if (ok)
        *table = read;
    return ok;
}
