#include "harness/report/table.h"

#include <math.h>

#include "golden/job/outside.h"
#include "harness/base/counters.h"
#include "harness/base/text.h"
#include "harness/report/figures.h"
#include "harness/report/json.h"

enum { NAME_WIDTH = 18, LEGEND_WIDTH = 12, LINE_WIDTH = 100 };

// With the name, a row takes 100 columns.
#define ROW " %-5s %5s %10s %10s %11s %6s %8s %-14s %s\n"
static const char heading[] =
    "                                      RTL     golden           PE edges\n"
    "layer              mode  array     cycles     cycles utilisation  gated speed-up main stall\n";

static double cycles_of(const weft_side *side) {
    return side->finished ? (double)side->counters.value[WEFT_COUNTER_CYCLES] : NAN;
}

static weft_table_figures figures_of(const weft_verdict *verdict) {
    weft_table_figures figures = {
        cycles_of(&verdict->rtl), cycles_of(&verdict->golden), {.baseline_cycles = NAN}};
    if (!verdict->rtl.ran && !verdict->golden.ran)
        return figures;
    const weft_counters *counters =
        verdict->rtl.ran ? &verdict->rtl.counters : &verdict->golden.counters;
    weft_figures *shown = &figures.shown;
    shown->cycles = (double)counters->value[WEFT_COUNTER_CYCLES];
    if (verdict->baseline_cycles.applies && shown->cycles > 0)
        shown->baseline_cycles = (double)verdict->baseline_cycles.value;
    shown->clock_edges = (double)weft_all_clock_edges(counters);
    shown->all_pe_cycles = (double)weft_all_pe_cycles(counters);
    for (weft_pe_state state = 0; state < WEFT_PE_STATE_COUNT; state++)
        shown->pe_cycles[state] = (double)weft_pe_cycles(counters, state);
    return figures;
}

// A name that is too long gets a line of its own.
static void print_name(FILE *stream, const char *name) {
    const int characters = weft_text_width(name);
    if (characters > NAME_WIDTH)
        fprintf(stream, "%s\n%*s", name, NAME_WIDTH, "");
    else
        fprintf(stream, "%s%*s", name, NAME_WIDTH - characters, "");
}

static void print_row(FILE *stream, const char *name, const char *mode, const char *array,
                      const weft_table_figures *figures, bool passed) {
    const weft_figures *shown = &figures->shown;
    const double all = shown->all_pe_cycles, speed_up = shown->baseline_cycles / shown->cycles;
    const double busy =
        shown->pe_cycles[WEFT_PE_STATE_USEFUL] + shown->pe_cycles[WEFT_PE_STATE_WASTED];
    print_name(stream, name);
    fprintf(stream, ROW, mode, array, weft_number_label("%.0f", figures->rtl_cycles).text,
            weft_number_label("%.0f", figures->golden_cycles).text,
            weft_number_label("%.1f%%", 100 * busy / all).text,
            weft_number_label("%.1f%%", 100 * (all - shown->clock_edges) / all).text,
            weft_number_label(speed_up < 100 ? "%.2fx" : "%.0fx", speed_up).text,
            weft_stall_label(shown).text, passed ? "PASS" : "FAIL");
    fflush(stream);
}

static bool note_limit(weft_table *table, const char *name, const weft_task_result *result) {
    json_t *run = weft_json_run(result);
    if (!run)
        return false;
    const char *unit = weft_text_at(run, "limit.unit");
    bool ok = true;
    if (*unit) {
        table->limited = table->limited ? table->limited : json_object();
        if (!json_object_get(table->limited, unit))
            json_object_set_new(table->limited, unit, json_array());
        ok =
            json_array_append_new(json_object_get(table->limited, unit), weft_json_text(name)) == 0;
    }
    json_decref(run);
    return ok;
}

static void print_limits(const weft_table *table) {
    const char *unit;
    json_t *names;
    if (table->limited)
        fputs("\nlimited by   layers\n", table->stream);
    json_object_foreach(table->limited, unit, names) {
        int column = fprintf(table->stream, "%-*s", LEGEND_WIDTH, unit);
        for (size_t index = 0; index < json_array_size(names); index++) {
            const char *name = json_string_value(json_array_get(names, index));
            const int width = weft_text_width(name) + 2;
            if (index > 0 && column + width > LINE_WIDTH) {
                fprintf(table->stream, "\n%*s", LEGEND_WIDTH, "");
                column = LEGEND_WIDTH;
            }
            fprintf(table->stream, " %s%s", name, index + 1 < json_array_size(names) ? "," : "");
            column += width;
        }
        fputc('\n', table->stream);
    }
}

bool weft_table_add(weft_table *table, const char *name, const weft_task_result *result) {
    const weft_table_figures figures = figures_of(&result->verdict);
    const bool passed = result->verdict.mismatch.kind == WEFT_MISMATCH_NONE;
    if (table->layers == 0)
        fputs(heading, table->stream);
    table->total.rtl_cycles += figures.rtl_cycles;
    table->total.golden_cycles += figures.golden_cycles;
    weft_figures_add(&table->total.shown, &figures.shown);
    const weft_accuracy *accuracy = &result->verdict.accuracy;
    if (accuracy->applies && accuracy->worst_error >= table->accuracy.worst_error)
        table->accuracy = *accuracy;
    weft_estimate_sum_add(&table->estimates, &result->energy,
                          weft_options_hardware(&result->options));
    table->layers++;
    table->failures += !passed;
    print_row(table->stream, name, weft_options_get(&result->options, WEFT_OPTION_MODE).text,
              weft_options_get(&result->options, WEFT_OPTION_ARRAY).text, &figures, passed);
    return note_limit(table, name, result);
}

static const char *what_was_checked(const weft_run_flags *flags) {

    if (!flags->with_rtl)
        return "only the golden model ran, so only `expect` and the counter identities are checked";
    if (!flags->with_golden)
        return "only the RTL ran, so only `expect` and the counter identities are checked";
    if (!weft_has_rules(flags->options.dataflow))
        return "the RTL has the golden model's values, and meets the counter identities";
    return flags->values_only
               ? "the RTL and the golden model agree in every value; counters are not compared"
           : flags->checks_events
               ? "the RTL and the golden model agree in every value, counter, gated clock edge and "
                 "event"
               : "the RTL and the golden model agree in every value, counter and gated clock edge";
}

void weft_table_finish(const weft_table *table, const weft_run_flags *flags) {
    if (table->layers > 1)
        print_row(table->stream, "total", "", "", &table->total, table->failures == 0);
    print_limits(table);
    fprintf(table->stream,
            "\n"
            "utilisation  share of PE cycles that multiply, memory traffic included\n"
            "PE edges     share of the PEs' own clock edges that their gates held back; not the "
            "chip's\n"
            "speed-up     over the golden model's cycles for the layer in dense mode with dense "
            "formats\n"
            "main stall   the commonest idle state, and its share of PE cycles\n"
            "limited by   the busiest unit; for the array, what it spends its time on\n"
            "PASS         %s\n"
            "\n",
            what_was_checked(flags));
    if (table->accuracy.applies)
        fprintf(
            table->stream,
            "attention's worst error against double precision: %.2f output steps (bound %.2f)\n",
            table->accuracy.worst_error, table->accuracy.bound);
    weft_estimate_sum_print(table->stream, &table->estimates);
    fprintf(table->stream, "%zu of %zu layer%s passed\n", table->layers - table->failures,
            table->layers, table->layers == 1 ? "" : "s");
}

void weft_table_free(weft_table *table) {
    json_decref(table->limited);
}
