#include "harness/activity/result.h"

#include <stdlib.h>

#include "harness/base/json.h"

// Over the bits of the registers in a unit, or behind a gate.
typedef struct {
    json_int_t bits, edges, enabled, changes, wasted, toggles, net_toggles, unknown;
} sums;

static void add(sums *to, const sums *more) {
    to->bits += more->bits;
    to->edges += more->edges;
    to->enabled += more->enabled;
    to->changes += more->changes;
    to->wasted += more->wasted;
    to->toggles += more->toggles;
    to->net_toggles += more->net_toggles;
    to->unknown += more->unknown;
}

static sums sums_of(const weft_edge_counter *counter, const weft_tally *tally, size_t index) {
    const weft_store *store = &counter->plan->stores[index];
    const weft_store_tally *count = &tally->stores[index];
    const json_int_t bits = store->width;
    return (sums){.bits = bits,
                  .edges = bits * counter->domains[store->domain].edges,
                  .enabled = bits * count->enabled,
                  .changes = bits * count->changes,
                  .wasted = bits * count->wasted,
                  .toggles = count->toggles,
                  .unknown = bits * count->unknown};
}

// A copy of an entry's `about`, and then the `counts`, whose reference it takes.
static json_t *described(const json_t *entry, json_t *counts) {
    return weft_json_with_all(json_copy(json_object_get(entry, "about")), counts);
}

static json_t *store_counts(const weft_edge_counter *counter, const weft_tally *tally,
                            size_t index) {
    const weft_store *store = &counter->plan->stores[index];
    const weft_store_tally *count = &tally->stores[index];
    const json_int_t edges = counter->domains[store->domain].edges, enabled = count->enabled;
#define IF_TRACED(number) (store->is_traced ? json_integer(number) : json_null())
    if (store->kind == WEFT_STORE_LATCH)
        return json_pack("{so}", "toggles", IF_TRACED(count->toggles));
    if (store->kind == WEFT_STORE_RAM)
        return json_pack("{sI sI}", "edges", edges, "writes", enabled);
    return json_pack("{sI sI so so so}", "edges", edges, "enabled_edges", enabled, "changes",
                     IF_TRACED(count->changes), "wasted_edges", IF_TRACED(count->wasted), "toggles",
                     IF_TRACED(count->toggles));
}

static json_t *sums_json(const sums *sum, uint64_t cycles) {
    const double all = (double)sum->bits * (double)cycles;
    return json_pack("{sI sI sI so sI sI sI sI}", "flip_flops", sum->bits, "edges", sum->edges,
                     "enabled_edges", sum->enabled, "gated_share",
                     all > 0 ? json_real(1 - (double)sum->enabled / all) : json_null(), "changes",
                     sum->changes, "wasted_edges", sum->wasted, "toggles", sum->toggles,
                     "net_toggles", sum->net_toggles);
}

// Leaves the design's sums in `all[0]`.
static json_t *units_json(const weft_edge_counter *counter, const weft_tally *tally, sums *all) {
    const weft_activity_plan *plan = counter->plan;
    const json_t *units = json_object_get(plan->root, "units");
    for (size_t index = 0; index < plan->store_count; index++)
        if (plan->stores[index].kind == WEFT_STORE_REGISTER) {
            const sums own = sums_of(counter, tally, index);
            add(&all[plan->stores[index].unit], &own);
        }
    for (size_t index = json_array_size(units); index-- > 0;) {
        const json_t *unit = json_array_get(units, index), *runs = json_object_get(unit, "runs");
        for (size_t run = 0; run < json_array_size(runs); run++)
            for (weft_bit_run bits = weft_plan_run(runs, run); bits.first < bits.end; bits.first++)
                all[index].net_toggles += counter->nets.toggles[bits.first];
        if (index > 0)
            add(&all[weft_plan_number(unit, "parent")], &all[index]);
    }
    json_t *list = json_array();
    for (size_t index = 0; list && index < json_array_size(units); index++) {
        json_t *counts = weft_json_with(sums_json(&all[index], counter->cycles), "bits",
                                        json_integer(all[index].bits));
        list = weft_json_with_item(list, described(json_array_get(units, index), counts));
    }
    return list;
}

static bool add_gates(json_t *list, const weft_edge_counter *counter, const weft_tally *tally) {
    const weft_activity_plan *plan = counter->plan;
    sums *behind = calloc(plan->clock_count, sizeof *behind);
    for (size_t index = 0; behind && index < plan->store_count; index++) {
        const sums own = sums_of(counter, tally, index);
        for (int clock = (int)plan->stores[index].domain / 2;
             clock >= 0 && plan->stores[index].kind == WEFT_STORE_REGISTER;
             clock = plan->clocks[clock].parent)
            add(&behind[clock], &own);
    }
    bool ok = behind;
    for (size_t clock = 0; ok && clock < plan->clock_count; clock++) {
        const int parent = plan->clocks[clock].parent;
        if (parent < 0)
            continue;
        json_t *counts =
            json_pack("{sI sI sI sI sI sI}", "bits", behind[clock].bits, "input_edges",
                      (json_int_t)counter->domains[2 * parent].edges, "edges",
                      (json_int_t)counter->domains[2 * clock].edges, "enabled_edges",
                      (json_int_t)tally->loading[clock].count, "changes",
                      (json_int_t)tally->changing[clock].count, "toggles", behind[clock].toggles);
        const json_t *entry = json_array_get(json_object_get(plan->root, "clocks"), clock);
        ok = json_array_append_new(list, described(entry, counts)) == 0;
    }
    free(behind);
    return ok;
}

// What follows the main clock's last edge is added to the last step.
static json_t *series(const weft_edge_counter *counter, const weft_tally *tally,
                      const uint64_t *first) {
    const size_t steps = ((counter->cycles - 1) >> counter->timeline_shift) + 1;
    const size_t stride = sizeof *tally->timeline / sizeof *first;
    json_t *list = json_array();
    for (size_t step = 0; list && step < steps; step++) {
        const bool has_tail = step + 1 == steps && steps < WEFT_TIMELINE_STEPS;
        const uint64_t sum = first[step * stride] + (has_tail ? first[steps * stride] : 0);
        list = weft_json_with_item(list, json_integer((json_int_t)sum));
    }
    return list;
}

static json_t *timeline_json(const weft_edge_counter *counter, const weft_tally *tally) {
    const weft_timeline_step *first = tally->timeline;
    const json_t *lanes = json_object_get(counter->plan->root, "lanes");
    json_t *units = json_array();
    for (size_t lane = 0; lane < json_array_size(lanes); lane++)
        units = weft_json_with_item(
            units, described(json_array_get(lanes, lane),
                             json_pack("{so}", "enabled_edges",
                                       series(counter, tally, &first->lanes[lane]))));
    return json_pack("{sI so so so so so}", "step_cycles", (json_int_t)1 << counter->timeline_shift,
                     "edges", series(counter, tally, &first->edges), "enabled_edges",
                     series(counter, tally, &first->enabled), "changes",
                     series(counter, tally, &first->changes), "toggles",
                     series(counter, tally, &first->toggles), "units", units);
}

static bool note_mishaps(json_t *notes, const weft_edge_counter *counter,
                         const weft_mishaps *mishaps, const char *what, const char *so) {
    if (!mishaps->cycles)
        return true;
    weft_error first;
    weft_edges_describe(counter, mishaps, &first);
    return json_array_append_new(notes, json_sprintf("%s in %llu of the cycles; %s. First, %s.",
                                                     what, (unsigned long long)mishaps->cycles, so,
                                                     first.message)) == 0;
}

static bool add_notes(json_t *notes, const weft_edge_counter *counter, const weft_tally *tally,
                      const sums *design) {
    bool ok = tally->order != WEFT_INPUTS_BEFORE_EDGE ||
              json_array_append_new(
                  notes, json_string("The testbench changes inputs in the time step of a clock "
                                     "edge, and the registers take the new values.")) == 0;
    ok = ok &&
         note_mishaps(notes, counter, &tally->conflicts, "The trace conflicts with the RTL",
                      "a change there counts as a load") &&
         note_mishaps(notes, counter, &tally->races, "An input or a gate races with the clock",
                      "a load there that changes nothing is counted by the likelier order") &&
         note_mishaps(notes, counter, &tally->glitches, "A gate lets a pulse of no width through",
                      "only pulses that change a register are counted");
    if (ok && design->unknown)
        ok = json_array_append_new(
                 notes,
                 json_sprintf("The load condition is unknown at %lld of the edges. They count "
                              "as enabled unless the register is seen to hold.",
                              design->unknown)) == 0;
    return ok;
}

json_t *weft_activity_json(const weft_edge_counter *counter, const weft_tally *tally) {
    const weft_activity_plan *plan = counter->plan;
    const json_t *root = plan->root, *stores = json_object_get(root, "stores");
    sums *all = calloc(json_array_size(json_object_get(root, "units")), sizeof *all);
    if (!all)
        return NULL;
    const json_t *clock = json_array_get(json_object_get(root, "clocks"), plan->main_clock);
    json_t *lists = json_pack("{sI so so so s[] s[] s[] s[] so}", "unknown_edges", (json_int_t)0,
                              "notes", json_copy(json_object_get(root, "notes")), "waste",
                              weft_waste_json(counter, tally), "units",
                              units_json(counter, tally, all), "gates", "registers", "rams",
                              "latches", "timeline", timeline_json(counter, tally));
    json_t *result =
        json_pack("{sO sO sO ss sI}", "top", json_object_get(root, "top"), "scope",
                  json_object_get(root, "scope"), "clock", weft_value_at(clock, "about.name"),
                  "time_unit", counter->vcd->time_unit, "cycles", (json_int_t)counter->cycles);
    bool ok = json_object_update_new(result, sums_json(all, counter->cycles)) == 0 &&
              json_object_update(result, lists) == 0 &&
              json_integer_set(json_object_get(result, "unknown_edges"), all->unknown) == 0 &&
              add_notes(json_object_get(result, "notes"), counter, tally, all) &&
              add_gates(json_object_get(result, "gates"), counter, tally);
    for (size_t index = 0; ok && index < plan->store_count; index++)
        ok =
            json_array_append_new(
                json_object_get(result, weft_store_lists[plan->stores[index].kind]),
                described(json_array_get(stores, index), store_counts(counter, tally, index))) == 0;
    free(all);
    json_decref(lists);
    if (ok)
        return result;
    json_decref(result);
    return NULL;
}
