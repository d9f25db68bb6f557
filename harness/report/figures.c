#include "harness/report/figures.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// Past any counter, and small enough that no sum or product of a few overflows.
static const double largest_number = 1e40;

static double number_of(const json_t *value) {
    const double number = json_number_value(value);
    return json_is_number(value) && number >= 0 && number <= largest_number ? number : NAN;
}

double weft_number_at(const json_t *object, const char *path) {
    return number_of(weft_value_at(object, path));
}

static bool is_side(const json_t *side) {
    return !side || json_is_null(side) || json_is_number(json_object_get(side, "cycles"));
}

bool weft_layer_is_valid(const json_t *layer) {
    const json_t *rtl = json_object_get(layer, "rtl"), *golden = json_object_get(layer, "golden");
    // A workload's layer has a name too, but neither side.
    return json_is_string(json_object_get(layer, "name")) && (rtl || golden) && is_side(rtl) &&
           is_side(golden);
}

const json_t *weft_layer_counters(const json_t *layer) {
    const json_t *rtl = json_object_get(layer, "rtl"), *golden = json_object_get(layer, "golden");
    return json_is_object(rtl) ? rtl : json_is_object(golden) ? golden : NULL;
}

const char *weft_layer_sides(const json_t *layer) {
    static const char *const names[2][2] = {{"none", "golden"}, {"rtl", "both"}};
    return names[json_is_object(json_object_get(layer, "rtl"))]
                [json_is_object(json_object_get(layer, "golden"))];
}

bool weft_has_passed(const json_t *object) {
    return !json_is_false(json_object_get(object, "passed"));
}

static double traffic(const json_t *counters, const char *key) {
    const json_t *bytes = json_object_get(counters, key);
    return weft_number_at(bytes, "read") + weft_number_at(bytes, "written");
}

weft_figures weft_figures_of(const json_t *layer) {
    const json_t *counters = weft_layer_counters(layer);
    const json_t *edges = json_object_get(counters, "clock_edges");
    weft_figures figures = {.cycles = weft_number_at(counters, "cycles"),
                            .baseline_cycles = weft_number_at(layer, "baseline_cycles"),
                            .clock_edges = json_is_array(edges) ? 0 : NAN,
                            .bus_bytes = traffic(counters, "bytes"),
                            .buffer_bytes = traffic(counters, "buffer_bytes"),
                            .energy = weft_number_at(layer, "energy.total"),
                            .area = weft_number_at(layer, "area.total")};
    double *busy = figures.busy_cycles;
    busy[WEFT_PACER_MEMORY] = figures.bus_bytes / weft_number_at(layer, "options.bandwidth");
    busy[WEFT_PACER_DECODER] = weft_number_at(counters, "busy_cycles.decoder");
    busy[WEFT_PACER_DRAIN] = weft_number_at(counters, "busy_cycles.drain");
    busy[WEFT_PACER_PACKER] = weft_number_at(counters, "busy_cycles.packer");
    busy[WEFT_PACER_SOFTMAX] = fmax(weft_number_at(layer, "least_softmax_cycles"), 0);
    for (size_t pe = 0; pe < json_array_size(edges); pe++)
        figures.clock_edges += number_of(json_array_get(edges, pe));
    for (weft_pe_state state = 0; state < WEFT_PE_STATE_COUNT; state++) {
        figures.pe_cycles[state] =
            weft_number_at(json_object_get(counters, "pe_cycles"), weft_pe_state_name(state));
        figures.all_pe_cycles += figures.pe_cycles[state];
    }
    return figures;
}

void weft_figures_add(weft_figures *total, const weft_figures *part) {
    total->cycles += part->cycles;
    total->baseline_cycles += part->baseline_cycles;
    for (weft_pe_state state = 0; state < WEFT_PE_STATE_COUNT; state++)
        total->pe_cycles[state] += part->pe_cycles[state];
    total->all_pe_cycles += part->all_pe_cycles;
    for (weft_pacer pacer = 0; pacer < WEFT_PACER_COUNT; pacer++)
        total->busy_cycles[pacer] += part->busy_cycles[pacer];
    total->clock_edges += part->clock_edges;
    total->bus_bytes += part->bus_bytes;
    total->buffer_bytes += part->buffer_bytes;
    total->energy += part->energy;
    total->area = isnan(part->area) || part->area > total->area ? part->area : total->area;
}

weft_figures weft_figures_of_all(const json_t *layers) {
    weft_figures total = weft_figures_of(json_array_get(layers, 0));
    for (size_t index = 1; index < json_array_size(layers); index++) {
        const weft_figures part = weft_figures_of(json_array_get(layers, index));
        weft_figures_add(&total, &part);
    }
    return total;
}

double weft_utilisation(const weft_figures *figures) {
    return (figures->pe_cycles[WEFT_PE_STATE_USEFUL] + figures->pe_cycles[WEFT_PE_STATE_WASTED]) /
           figures->all_pe_cycles;
}

double weft_gated_share(const weft_figures *figures) {
    return 1 - figures->clock_edges / figures->all_pe_cycles;
}

weft_pe_state weft_main_stall(const weft_figures *figures) {
    weft_pe_state worst = WEFT_PE_STATE_STARVED;
    for (weft_pe_state state = worst; state < WEFT_PE_STATE_COUNT; state++)
        if (figures->pe_cycles[state] > figures->pe_cycles[worst])
            worst = state;
    return worst;
}

weft_label weft_text_label(const char *text) {
    weft_label label = {""};
    size_t length = strnlen(text, sizeof label.text - 1);
    while (length > 0 && (text[length] & 0xc0) == 0x80) // not inside a UTF-8 character
        length--;
    memcpy(label.text, text, length);
    return label;
}

weft_label weft_value_label(const json_t *value) {
    weft_label label = {""};
    if (json_is_integer(value))
        snprintf(label.text, sizeof label.text, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_real(value))
        snprintf(label.text, sizeof label.text, "%.15g", json_real_value(value));
    else if (json_is_string(value))
        label = weft_text_label(json_string_value(value));
    return label;
}

weft_label weft_number_label(const char *format, double value) {
    weft_label label = {"-"};
    if (isfinite(value))
        snprintf(label.text, sizeof label.text, format, value);
    return label;
}

weft_label weft_scaled_label(double value, const char *const *units) {
    for (; value >= 999.5 && units[1]; units++)
        value /= 1000;
    weft_label label = {"-"};
    if (isfinite(value))
        snprintf(label.text, sizeof label.text, "%.3g%s", value, *units);
    return label;
}

weft_label weft_energy_label(double picojoules) {
    return weft_scaled_label(picojoules, (const char *[]){" pJ", " nJ", " uJ", " mJ", " J", NULL});
}

weft_label weft_area_label(double square_millimetres) {
    return weft_number_label("%.3g mm2", square_millimetres);
}

weft_label weft_stall_label(const weft_figures *figures) {
    const weft_pe_state state = weft_main_stall(figures);
    weft_label label = {"-"};
    if (figures->pe_cycles[state] > 0)
        snprintf(label.text, sizeof label.text, "%s %.0f%%", weft_pe_state_name(state),
                 100 * figures->pe_cycles[state] / figures->all_pe_cycles);
    return label;
}
