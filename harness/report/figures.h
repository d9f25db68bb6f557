// What a layer of a JSON report says, as numbers. One that the report lacks is NAN, and so is any
// sum or share that would need it.
#ifndef WEFT_REPORT_FIGURES_H
#define WEFT_REPORT_FIGURES_H

#include "harness/base/counters.h"
#include "harness/base/json.h"

// The units around the array that can set a layer's pace.
typedef enum {
    WEFT_PACER_MEMORY,
    WEFT_PACER_DECODER,
    WEFT_PACER_DRAIN,
    WEFT_PACER_PACKER,
    WEFT_PACER_SOFTMAX,
    WEFT_PACER_COUNT,
} weft_pacer;

// A sum of figures is the figures of the layers together.
typedef struct {
    double cycles, baseline_cycles;
    double pe_cycles[WEFT_PE_STATE_COUNT], all_pe_cycles, clock_edges;
    double busy_cycles[WEFT_PACER_COUNT];
    double bus_bytes, buffer_bytes; // read and written
    double energy;                  // picojoules
    double area;                    // square millimetres; in a sum, the largest
} weft_figures;

// `path` is such as "bytes.read". NAN unless a count or an amount stands there.
double weft_number_at(const json_t *object, const char *path);

// Whether it has a name, and each side is either absent or has cycles.
bool weft_layer_is_valid(const json_t *layer);
// The RTL's if it has them, or else the golden model's, or NULL.
const json_t *weft_layer_counters(const json_t *layer);
// Which sides have counters: "both", "rtl", "golden" or "none".
const char *weft_layer_sides(const json_t *layer);
bool weft_has_passed(const json_t *object);

weft_figures weft_figures_of(const json_t *layer);
weft_figures weft_figures_of_all(const json_t *layers);
void weft_figures_add(weft_figures *total, const weft_figures *part);

// Shares of all PE cycles.
double weft_utilisation(const weft_figures *figures);
double weft_gated_share(const weft_figures *figures);
weft_pe_state weft_main_stall(const weft_figures *figures);

typedef struct {
    char text[96];
} weft_label;

// Cuts a text that is too long.
weft_label weft_text_label(const char *text);
// A number or a text of JSON, as a user would type it; "" for any other value.
weft_label weft_value_label(const json_t *value);
// `format` takes one double. NAN and infinities give "-".
weft_label weft_number_label(const char *format, double value);
// Three digits and a unit. Each unit is 1000 times the one before, and NULL follows the last.
weft_label weft_scaled_label(double value, const char *const *units);
// Such as "1.25 uJ".
weft_label weft_energy_label(double picojoules);
weft_label weft_area_label(double square_millimetres);
// The main stall and its share, such as "starved 12%".
weft_label weft_stall_label(const weft_figures *figures);

#endif
