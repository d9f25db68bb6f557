#include "harness/sweep/csv.h"

#include <csv.h>
#include <math.h>
#include <string.h>

#include "harness/report/limit.h"
#include "harness/workload/limit.h"
#include "harness/workload/options.h"

// One function writes the heading and the rows, so that the two cannot drift apart.
typedef struct {
    FILE *stream;
    bool is_heading;
    int cells;
} row;

// Returns whether the value is wanted.
static bool begin_cell(row *line, const char *column) {
    fprintf(line->stream, "%s%s", line->cells++ ? "," : "", line->is_heading ? column : "");
    return !line->is_heading;
}

// A spreadsheet would take some texts for formulas; it shows them as they are after an apostrophe.
static void text_cell(row *line, const char *column, const char *text) {
    if (!begin_cell(line, column))
        return;
    char safe[2 * WEFT_MAX_NAME_BYTES];
    const char first = text[strspn(text, " \t\r\n")];
    snprintf(safe, sizeof safe, "%s%s", first && strchr("=+-@", first) ? "'" : "", text);
    if (strpbrk(safe, ",;\" \t\r\n"))
        csv_fwrite(line->stream, safe, strlen(safe));
    else
        fputs(safe, line->stream);
}

static void number_cell(row *line, const char *column, int digits, double value) {
    if (begin_cell(line, column) && isfinite(value))
        fprintf(line->stream, "%.*g", digits, value);
}

static void write_row(row *line, const json_t *point, const json_t *layer) {
    enum { SHARE = 6, EXACT = 15 };
    static const char *const amounts[] = {
        "dense_macs",     "baseline_cycles", "bounds.unique_bytes", "bounds.intensity",
        "bounds.compute", "bounds.transfer", "energy.total",        "energy.on_chip",
        "energy.dram",    "area.total"};
    number_cell(line, "point", EXACT, weft_number_at(point, "point"));
    text_cell(line, "layer", weft_text_at(layer, "name"));
    text_cell(line, "op", weft_text_at(layer, "op"));
    text_cell(line, "model", weft_layer_sides(layer));
    text_cell(line, "passed", weft_has_passed(layer) ? "true" : "false");
    for (weft_option option = 0; option < WEFT_OPTION_COUNT; option++) {
        const char *name = weft_option_describe(option)->name;
        const json_t *value = json_object_get(json_object_get(layer, "options"), name);
        text_cell(line, name, weft_value_label(value).text);
    }
    for (weft_counter counter = 0; counter < WEFT_COUNTER_COUNT; counter++)
        number_cell(line, weft_counter_name(counter), EXACT,
                    weft_number_at(weft_layer_counters(layer), weft_counter_name(counter)));
    const weft_figures figures = weft_figures_of(layer);
    number_cell(line, "clock_edges", EXACT, figures.clock_edges);
    number_cell(line, "speed_up", SHARE, figures.baseline_cycles / figures.cycles);
    number_cell(line, "utilisation", SHARE, weft_utilisation(&figures));
    number_cell(line, "edges_gated", SHARE, weft_gated_share(&figures));
    for (size_t index = 0; index < sizeof amounts / sizeof *amounts; index++)
        number_cell(line, amounts[index], EXACT, weft_number_at(layer, amounts[index]));
    const char *limit = weft_limit_of(&figures).unit;
    text_cell(line, "limit", limit ? limit : "");
    fputc('\n', line->stream);
}

void weft_sweep_csv_heading(FILE *stream) {
    write_row(&(row){.stream = stream, .is_heading = true}, NULL, NULL);
}

void weft_sweep_csv_point(FILE *stream, const json_t *point) {
    const json_t *layers = json_object_get(point, "layers");
    for (size_t index = 0; index < json_array_size(layers); index++)
        write_row(&(row){.stream = stream}, point, json_array_get(layers, index));
}
