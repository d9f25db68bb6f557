#include "harness/sweep/table.h"

#include "harness/base/text.h"
#include "harness/report/limit.h"

enum { MAX_NAME_WIDTH = 40 };

#define ROW "%10s %8s %11s %11s %10s %9s  %-14s %-11s %-6s %s\n"

// The column is as wide as its heading and its `values`.
static void print_cell(FILE *stream, const char *text, const char *heading, const json_t *values) {
    int width = weft_text_width(heading);
    for (size_t index = 0; index < json_array_size(values); index++) {
        const int own = weft_text_width(weft_value_label(json_array_get(values, index)).text);
        width = own > width && own <= MAX_NAME_WIDTH ? own : width;
    }
    fprintf(stream, "%s%*s", text,
            width > weft_text_width(text) ? width - weft_text_width(text) + 2 : 2, "");
}

// Without a `point`, the axes' names.
static void begin_row(FILE *stream, const json_t *sweep, const json_t *point, const char *layer) {
    const json_t *axes = json_object_get(sweep, "axes");
    const int64_t number = weft_integer_at(point, "point");
    for (size_t axis = 0; axis < json_array_size(axes); axis++) {
        const char *name = weft_axis_name(axes, axis);
        const weft_label value = weft_value_label(weft_axis_value(axes, axis, number));
        print_cell(stream, point ? value.text : name, name, weft_axis_values(axes, axis));
    }
    print_cell(stream, layer, "layer", json_object_get(sweep, "layers"));
}

static void end_row(FILE *stream, weft_figures figures, const char *sides, bool passed) {
    const char *limit = weft_limit_of(&figures).unit;
    fprintf(stream, ROW, weft_number_label("%.0f", figures.cycles).text,
            weft_number_label("%.2fx", figures.baseline_cycles / figures.cycles).text,
            weft_number_label("%.1f%%", 100 * weft_utilisation(&figures)).text,
            weft_number_label("%.1f%%", 100 * weft_gated_share(&figures)).text,
            weft_number_label("%.0f", figures.bus_bytes).text,
            weft_energy_label(figures.energy).text, weft_stall_label(&figures).text,
            limit ? limit : "-", sides, passed ? "PASS" : "FAIL");
}

void weft_sweep_print_heading(FILE *stream, const json_t *sweep) {
    begin_row(stream, sweep, NULL, "layer");
    fprintf(stream, ROW, "cycles", "speed-up", "utilisation", "PE gating", "bus bytes", "energy",
            "main stall", "limited by", "model", "check");
}

void weft_sweep_print_point(FILE *stream, const json_t *sweep, const json_t *point) {
    const json_t *layers = json_object_get(point, "layers");
    for (size_t index = 0; index < json_array_size(layers); index++) {
        const json_t *layer = json_array_get(layers, index);
        begin_row(stream, sweep, point, weft_text_at(layer, "name"));
        end_row(stream, weft_figures_of(layer), weft_layer_sides(layer), weft_has_passed(layer));
    }
    if (json_array_size(layers) > 1) {
        begin_row(stream, sweep, point, "total");
        end_row(stream, weft_figures_of_all(layers), "", weft_has_passed(point));
    }
    fflush(stream);
}
