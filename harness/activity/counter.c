#include "harness/activity/counter.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/activity/readings.h"
#include "harness/activity/tally.h"
#include "harness/base/json.h"

// Nodes that may be evaluated before loaded values are checked less often, and more for each step.
enum { FIRST_ALLOWANCE = 20000000, STEP_ALLOWANCE = 100 };
// Loaded values are all checked for this many cycles after a race, since they settle the next.
enum { WARY_CYCLES = 64 };
// More could hide another design.
enum { MAX_DOUBTS = 16, MIN_CYCLES_FOR_A_DOUBT = 8 };

static void sort_into_domains(weft_edge_counter *counter) {
    const weft_activity_plan *plan = counter->plan;
    for (size_t index = 0; index < plan->store_count; index++) {
        const weft_store *store = &plan->stores[index];
        counter->domains[store->domain].first += store->kind != WEFT_STORE_LATCH;
        if (store->kind == WEFT_STORE_REGISTER)
            counter->domains[store->domain].flip_flops += store->width;
    }
    uint32_t start = 0;
    for (weft_domain *domain = counter->domains; domain < counter->domains + 2 * plan->clock_count;
         domain++) {
        const uint32_t size = domain->first;
        domain->first = domain->end = start;
        start += size;
    }
    for (uint32_t index = 0; index < plan->store_count; index++)
        if (plan->stores[index].kind != WEFT_STORE_LATCH)
            counter->members[counter->domains[plan->stores[index].domain].end++] = index;
}

bool weft_edges_open(weft_edge_counter *counter, bool keeps_times) {
    const weft_activity_plan *plan = counter->plan;
    counter->logic = (weft_logic){.nodes = plan->nodes,
                                  .vcd = counter->vcd,
                                  .known = calloc(plan->node_count, sizeof(uint64_t))};
    counter->domains = calloc(2 * plan->clock_count, sizeof *counter->domains);
    counter->members = calloc(plan->store_count + 1, sizeof *counter->members);
    counter->levels = malloc(plan->clock_count);
    counter->old_levels = malloc(plan->clock_count);
    counter->reset_steps = calloc(plan->reset_count, sizeof *counter->reset_steps);
    counter->period = UINT64_MAX;
    counter->check_allowance = FIRST_ALLOWANCE;
    counter->tally_count = 1;
    for (int reading = 0; reading < WEFT_READINGS; reading++)
        if (!(counter->loads[reading] = calloc(plan->store_count + 1, 1)) ||
            !(counter->expected[reading] = calloc(plan->entry_count + 1, 1)))
            return false;
    if (!counter->logic.known || !counter->domains || !counter->members || !counter->levels ||
        !counter->old_levels || !counter->reset_steps ||
        !weft_tally_open(counter->tallies, plan, NULL) ||
        !weft_nets_open(&counter->nets, counter->vcd, plan, keeps_times))
        return false;
    memset(counter->levels, WEFT_UNKNOWN, plan->clock_count);
    sort_into_domains(counter);
    return true;
}

// An edge, or a change to or from X.
static bool is_stirred(const weft_edge_counter *counter, size_t domain) {
    const uint8_t old = counter->old_levels[domain / 2], new = counter->levels[domain / 2];
    return counter->domains[domain].has_edge || (old == WEFT_UNKNOWN) != (new == WEFT_UNKNOWN);
}

// Whether the enable of a gate on the way to a clock changes in the same step as some clock.
static bool does_gate_race(const weft_edge_counter *counter, size_t index) {
    const weft_clock *clock = &counter->plan->clocks[index];
    bool has_changed = false;
    for (; clock->parent >= 0; clock = &counter->plan->clocks[clock->parent])
        for (size_t at = 0; at < json_array_size(clock->enables); at++) {
            const weft_bit_run run = weft_plan_run(clock->enables, at);
            has_changed |= memcmp(counter->vcd->before + run.first, counter->vcd->after + run.first,
                                  run.end - run.first) != 0;
        }
    return has_changed &&
           memcmp(counter->levels, counter->old_levels, counter->plan->clock_count) != 0;
}

// A trace holds no pulse that ends in the step that it starts in, but a register may show one.
static void find_glitches(weft_edge_counter *counter) {
    for (size_t at = 0; at < counter->nets.changed_count; at++) {
        const uint32_t index = counter->nets.changed[at];
        const weft_store *store = &counter->plan->stores[index];
        const size_t clock = store->domain / 2;
        if (store->kind == WEFT_STORE_REGISTER && counter->old_levels[clock] <= WEFT_HIGH &&
            counter->levels[clock] == counter->old_levels[clock] &&
            !weft_was_reset_since(counter, store, counter->step) && does_gate_race(counter, clock))
            counter->domains[2 * clock].has_glitch = counter->domains[2 * clock + 1].has_glitch =
                true;
    }
}

// Returns whether any store has an edge.
static bool follow_clocks(weft_edge_counter *counter) {
    const weft_activity_plan *plan = counter->plan;
    weft_logic_look(&counter->logic, WEFT_STEP_END);
    memcpy(counter->old_levels, counter->levels, plan->clock_count);
    for (size_t clock = 0; clock < plan->clock_count; clock++) {
        counter->levels[clock] = weft_logic_value(&counter->logic, plan->clocks[clock].value);
        counter->domains[2 * clock].has_glitch = counter->domains[2 * clock + 1].has_glitch = false;
    }
    for (size_t reset = 0; reset < plan->reset_count; reset++)
        if (weft_logic_value(&counter->logic, plan->resets[reset]) != WEFT_LOW)
            counter->reset_steps[reset] = counter->step;
    find_glitches(counter);
    bool is_any = false;
    for (size_t index = 0; index < 2 * plan->clock_count; index++) {
        weft_domain *domain = &counter->domains[index];
        domain->has_edge = domain->has_glitch || (counter->old_levels[index / 2] == index % 2 &&
                                                  counter->levels[index / 2] == !(index % 2));
        domain->edges += domain->has_edge;
        is_any |= domain->has_edge && domain->end > domain->first;
    }
    return is_any;
}

static void take_edges(weft_edge_counter *counter, bool checks_values) {
    const size_t domains = 2 * counter->plan->clock_count;
    for (size_t index = 0; index < domains; index++) {
        weft_domain *domain = &counter->domains[index];
        if (!is_stirred(counter, index))
            continue;
        for (int order = 0; order < counter->tally_count; order++)
            weft_tally_close_edge(counter, &counter->tallies[order], domain);
        if (index == 2 * counter->plan->main_clock && domain->is_edge && domain->has_edge)
            counter->period = counter->vcd->time - domain->last.time;
        domain->last = (weft_moment){counter->cycles, counter->vcd->time};
        domain->last_step = counter->step;
        domain->is_edge = domain->has_edge;
        domain->may_be_late =
            does_gate_race(counter, index / 2) ||
            (counter->plan->clocks[index / 2].is_divided && counter->nets.has_input_changed);
        domain->is_disputed = domain->may_be_late || counter->nets.has_input_changed;
    }
    weft_readings_look(counter, checks_values);
    for (const weft_domain *domain = counter->domains; domain < counter->domains + domains;
         domain++)
        for (int order = 0; domain->has_edge && order < counter->tally_count; order++)
            weft_tally_open_edge(counter, &counter->tallies[order], domain, checks_values);
}

static const weft_tally *likelier_tally(const weft_edge_counter *counter) {
    const weft_tally *late = &counter->tallies[WEFT_INPUTS_AFTER_EDGE],
                     *early = &counter->tallies[WEFT_INPUTS_BEFORE_EDGE];
    return counter->tally_count > 1 && early->races.cycles < late->races.cycles ? early : late;
}

void weft_edges_describe(const weft_edge_counter *counter, const weft_mishaps *mishaps,
                         weft_error *error) {
    const json_t *about = json_object_get(
        json_array_get(json_object_get(counter->plan->root, "stores"), mishaps->store), "about");
    weft_fail(error, WEFT_EXIT_BAD_INPUT,
              "at %" PRIu64 " %s, in cycle %" PRIu64 ", %s (%s:%" PRIu32 ") %s",
              mishaps->when.time * counter->vcd->time_factor, counter->vcd->time_unit,
              mishaps->when.cycle, weft_text_at(about, "name"), weft_text_at(about, "file"),
              weft_plan_number(about, "line"), mishaps->what);
}

static bool judge(const weft_edge_counter *counter, bool is_last, weft_error *error) {
    const weft_tally *tally = likelier_tally(counter);
    const bool has_conflict = tally->conflicts.cycles > 0;
    const bool is_doubt_rare =
        tally->doubts.cycles <= MAX_DOUBTS &&
        (!is_last || tally->doubts.cycles * MIN_CYCLES_FOR_A_DOUBT <= counter->cycles);
    if (counter->trusts || (!has_conflict && is_doubt_rare))
        return true;
    weft_error first;
    weft_edges_describe(counter, has_conflict ? &tally->conflicts : &tally->doubts, &first);
    if (is_last && has_conflict && tally->conflicts.when.time == counter->vcd->time)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "the trace is cut in its last time step: %s",
                         first.message);
    return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                     "the trace is of another design, or of other parameters or defines: %s. If "
                     "the testbench %s, --trust counts on",
                     first.message, has_conflict ? "forces it" : "races with the clock");
}

bool weft_edges_step(weft_edge_counter *counter, bool is_last, weft_error *error) {
    counter->step++;
    weft_nets_step(&counter->nets, counter->vcd);
    if (follow_clocks(counter) && counter->nets.has_input_changed && counter->tally_count == 1) {
        weft_tally *early = &counter->tallies[counter->tally_count++];
        if (!weft_tally_open(early, counter->plan, counter->tallies))
            return weft_fail_no_memory(error);
        early->order = WEFT_INPUTS_BEFORE_EDGE;
    }
    if (counter->cycles >> counter->timeline_shift == WEFT_TIMELINE_STEPS) {
        counter->timeline_shift++;
        for (int order = 0; order < counter->tally_count; order++)
            weft_tally_halve_timeline(&counter->tallies[order]);
    }

    const uint64_t work = counter->logic.work;
    counter->check_allowance += STEP_ALLOWANCE;
    const weft_mishaps *races = &likelier_tally(counter)->races;
    const bool is_wary = races->cycles && counter->cycles < races->last_cycle + WARY_CYCLES;
    const bool checks_values =
        counter->plan->has_next &&
        (is_last || is_wary || counter->check_work < counter->check_allowance);
    take_edges(counter, checks_values);
    counter->check_work += checks_values ? counter->logic.work - work : 0;
    for (int order = 0; order < counter->tally_count; order++) {
        weft_tally_changes(counter, &counter->tallies[order]);
        if (is_last)
            weft_tally_check_end(counter, &counter->tallies[order]);
    }
    counter->cycles = counter->domains[2 * counter->plan->main_clock].edges;
    if (is_last) // another run may follow
        memset(counter->levels, WEFT_UNKNOWN, counter->plan->clock_count);
    return judge(counter, is_last, error);
}

const weft_tally *weft_edges_finish(weft_edge_counter *counter) {
    for (weft_tally *tally = counter->tallies; tally < counter->tallies + counter->tally_count;
         tally++) {
        // The simulation may have ended before the last edge took effect.
        for (size_t index = 0; index < counter->plan->store_count; index++)
            tally->stores[index].has_expected &=
                tally->stores[index].is_prompt &&
                counter->domains[counter->plan->stores[index].domain].last_step < counter->step;
        for (size_t domain = 0; domain < 2 * counter->plan->clock_count; domain++)
            weft_tally_close_edge(counter, tally, &counter->domains[domain]);
    }
    return likelier_tally(counter);
}

void weft_edges_free(weft_edge_counter *counter) {
    for (int order = 0; order < counter->tally_count; order++)
        weft_tally_free(&counter->tallies[order]);
    for (int reading = 0; reading < WEFT_READINGS; reading++) {
        free(counter->loads[reading]);
        free(counter->expected[reading]);
    }
    weft_nets_free(&counter->nets);
    free(counter->logic.known);
    free(counter->domains);
    free(counter->members);
    free(counter->levels);
    free(counter->old_levels);
    free(counter->reset_steps);
}
