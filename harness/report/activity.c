#include "harness/report/activity.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    PRINTED_ROWS = 10,
    BRIEF_ROWS = 3,
    MAX_COLUMNS = sizeof weft_activity_tables->columns / sizeof(weft_activity_column)
};

#define PLACE \
    { "where", "file", WEFT_COLUMN_PLACE }
#define COUNT(heading, key) \
    { heading, key, WEFT_COLUMN_COUNT }

// clang-format off
const weft_activity_table weft_activity_tables[] = {
    [WEFT_TABLE_WASTE] = {"waste", "Wasted edges, which load the value that is there already", "register", NULL, false,
        {COUNT("bits", "bits"), COUNT("wasted", "wasted_edges"), PLACE,
         {"longest stretch", "cycles", WEFT_COLUMN_SPAN}}},
    [WEFT_TABLE_UNITS] = {"units", "Units, with edges summed over their bits", "unit", "enabled_edges", false,
        {COUNT("bits", "bits"), COUNT("edges", "edges"), COUNT("enabled", "enabled_edges"),
         {"gated", "gated_share", WEFT_COLUMN_SHARE}, COUNT("changes", "changes"),
         COUNT("toggles", "toggles"), COUNT("net toggles", "net_toggles")}},
    [WEFT_TABLE_GATES] = {"gates", "Clock gates", "gate", "edges", true,
        {COUNT("bits", "bits"), COUNT("edges in", "input_edges"), COUNT("edges", "edges"),
         COUNT("enabled", "enabled_edges"), COUNT("changes", "changes"), COUNT("toggles", "toggles"),
         PLACE}},
    [WEFT_TABLE_REGISTERS] = {"registers", "Registers", "register", "enabled_edges", true,
        {COUNT("bits", "bits"), COUNT("edges", "edges"), COUNT("enabled", "enabled_edges"),
         COUNT("changes", "changes"), COUNT("toggles", "toggles"), PLACE}},
    [WEFT_TABLE_RAMS] = {"rams", "RAMs", "RAM", "writes", true,
        {COUNT("bits", "bits"), COUNT("words", "words"), COUNT("edges", "edges"),
         COUNT("writes", "writes"), PLACE}},
    [WEFT_TABLE_LATCHES] = {"latches", "Latches", "latch", "toggles", false,
        {COUNT("bits", "bits"), COUNT("toggles", "toggles"), PLACE}},
};
// clang-format on

typedef struct {
    double weight;
    size_t index;
} ranked;

static int by_index(const void *left, const void *right) {
    const ranked *a = left, *b = right;
    return (a->index > b->index) - (a->index < b->index);
}

static int by_weight(const void *left, const void *right) {
    const ranked *a = left, *b = right;
    return a->weight == b->weight ? by_index(a, b) : a->weight < b->weight ? 1 : -1;
}

json_t *weft_activity_rows(const json_t *activity, const weft_activity_table *table, size_t most) {
    const json_t *all = json_object_get(activity, table->list);
    const size_t count = json_array_size(all), shown = count < most ? count : most;
    ranked *order = calloc(count + 1, sizeof *order);
    if (!order)
        return NULL;
    for (size_t index = 0; index < count; index++) {
        const json_t *row = json_array_get(all, index);
        const double weight = table->rank ? weft_number_at(row, table->rank) : 0;
        order[index] = (ranked){
            fmax(weight * (table->is_per_bit ? weft_number_at(row, "bits") : 1), 0), index};
    }
    qsort(order, count, sizeof *order, by_weight);
    if (table == &weft_activity_tables[WEFT_TABLE_UNITS])
        qsort(order, shown, sizeof *order, by_index);
    json_t *rows = json_array();
    for (size_t place = 0; rows && place < shown; place++)
        rows = weft_json_with_item(rows, json_incref(json_array_get(all, order[place].index)));
    free(order);
    return rows;
}

const char *weft_activity_short_name(const json_t *activity, const char *path) {
    const char *top = weft_text_at(activity, "top");
    const size_t length = strlen(top);
    return strncmp(path, top, length) == 0 && path[length] == '.' ? path + length + 1 : path;
}

static weft_activity_cell span_of(const json_t *activity, const json_t *row) {
    static const char *const units[] = {"fs", "ps", "ns", "us", "ms", "s", NULL};
    const json_t *cycles = json_object_get(row, "cycles"), *times = json_object_get(row, "times");
    json_int_t first = json_integer_value(json_array_get(times, 0)),
               last = json_integer_value(json_array_get(times, 1));
    const char *const *unit = units;
    while (unit[1] && strcmp(*unit, weft_text_at(activity, "time_unit")) != 0)
        unit++;
    for (; unit < units + 2 && first % 1000 == 0 && last % 1000 == 0; unit++) {
        first /= 1000;
        last /= 1000;
    }
    weft_activity_cell cell;
    snprintf(cell.text, sizeof cell.text, "cycles %lld-%lld, %lld-%lld %s",
             json_integer_value(json_array_get(cycles, 0)),
             json_integer_value(json_array_get(cycles, 1)), first, last, *unit);
    return cell;
}

weft_activity_cell weft_activity_cell_of(const json_t *activity, const json_t *row,
                                         const weft_activity_column *column) {
    weft_activity_cell cell;
    if (!column) {
        const double others = weft_number_at(row, "registers") - 1;
        snprintf(cell.text, sizeof cell.text, "%.400s%s",
                 weft_activity_short_name(activity, weft_text_at(row, "name")),
                 others > 0 ? weft_number_label(" and %.0f more", others).text : "");
    } else if (column->kind == WEFT_COLUMN_SPAN) {
        cell = span_of(activity, row);
    } else if (column->kind == WEFT_COLUMN_PLACE) {
        snprintf(cell.text, sizeof cell.text, "%.400s:%s", weft_text_at(row, "file"),
                 weft_number_label("%.0f", weft_number_at(row, "line")).text);
    } else {
        const json_t *value = json_object_get(row, column->key);
        const double number = json_is_number(value) ? json_number_value(value) : NAN;
        snprintf(cell.text, sizeof cell.text, "%s",
                 column->kind == WEFT_COLUMN_SHARE ? weft_number_label("%.1f%%", 100 * number).text
                                                   : weft_number_label("%.0f", number).text);
    }
    return cell;
}

// Column 0 is the name, and a row of NULL is the headings.
static weft_activity_cell printed(const json_t *activity, const weft_activity_table *table,
                                  const json_t *row, int column) {
    if (row)
        return weft_activity_cell_of(activity, row, column ? &table->columns[column - 1] : NULL);
    weft_activity_cell cell;
    snprintf(cell.text, sizeof cell.text, "%s",
             column ? table->columns[column - 1].heading : table->noun);
    return cell;
}

static void print_rows(FILE *stream, const json_t *activity, const weft_activity_table *table,
                       const json_t *rows) {
    int widths[MAX_COLUMNS + 1] = {0}, columns = 1;
    while (table->columns[columns - 1].heading)
        columns++;
    for (size_t row = 0; row <= json_array_size(rows); row++)
        for (int column = 0; column < columns; column++) {
            const weft_activity_cell cell =
                printed(activity, table, json_array_get(rows, row), column);
            widths[column] = (int)fmax(widths[column], (double)strlen(cell.text));
        }
    for (size_t row = 0; row <= json_array_size(rows); row++) {
        for (int column = 0; column < columns; column++) {
            const bool is_text =
                column == 0 || table->columns[column - 1].kind >= WEFT_COLUMN_PLACE;
            fprintf(
                stream, "  %*s",
                !is_text               ? widths[column]
                : column + 1 < columns ? -widths[column]
                                       : 0,
                printed(activity, table, row ? json_array_get(rows, row - 1) : NULL, column).text);
        }
        fputc('\n', stream);
    }
}

static void print_summary(FILE *stream, const json_t *activity) {
    static const struct {
        const char *key, *meaning;
    } lines[] = {{"edges", "edges reach the flip-flops"},
                 {"enabled_edges", "are left once enables become gates"},
                 {"changes", "change their register"}};
    const double cycles = weft_number_at(activity, "cycles"),
                 bits = weft_number_at(activity, "flip_flops");
    fprintf(stream, "%s, at %s: %.0f flip-flops, %.0f cycles of %s, %s gated\n",
            weft_text_at(activity, "top"), weft_text_at(activity, "scope"), bits, cycles,
            weft_activity_short_name(activity, weft_text_at(activity, "clock")),
            weft_number_label("%.1f%%",
                              100 - 100 * weft_number_at(activity, "enabled_edges") / bits / cycles)
                .text);
    for (size_t line = 0; line < sizeof lines / sizeof *lines; line++) {
        const double edges = weft_number_at(activity, lines[line].key);
        fprintf(stream, "  %14.0f  %6s  %s\n", edges,
                weft_number_label("%.1f%%", 100 * edges / bits / cycles).text, lines[line].meaning);
    }
    const json_t *notes = json_object_get(activity, "notes");
    for (size_t index = 0; index < json_array_size(notes); index++)
        fprintf(stream, "Note: %s\n", json_string_value(json_array_get(notes, index)));
}

bool weft_print_activity(FILE *stream, const json_t *activity, bool is_brief) {
    print_summary(stream, activity);
    for (const weft_activity_table *table = weft_activity_tables;
         table < weft_activity_tables + (is_brief ? WEFT_TABLE_WASTE + 1 : WEFT_ACTIVITY_TABLES);
         table++) {
        const size_t count = json_array_size(json_object_get(activity, table->list));
        if (count == 0)
            continue;
        json_t *rows = weft_activity_rows(activity, table, is_brief ? BRIEF_ROWS : PRINTED_ROWS);
        if (!rows)
            return false;
        fprintf(stream, "\n%s", table->title);
        if (count > PRINTED_ROWS && table->rank)
            fprintf(stream, " (the %d busiest of %zu)", PRINTED_ROWS, count);
        fputc('\n', stream);
        print_rows(stream, activity, table, rows);
        json_decref(rows);
    }
    return true;
}
