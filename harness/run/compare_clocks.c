#include "harness/run/compare_clocks.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "harness/base/counters.h"
#include "harness/run/compare.h"

typedef struct {
    int pe; // -1 outside the PEs
    char counter[sizeof((weft_mismatch *)0)->counter];
    char phrase[96];
} clock_name;

static clock_name name_clock(weft_array array, int pe, const char *gate) {
    clock_name name = {.pe = pe, .counter = "clock_edges"};
    if (pe >= 0) {
        snprintf(name.phrase, sizeof name.phrase, "the PE in row %d, column %d", pe / array.columns,
                 pe % array.columns);
    } else {
        snprintf(name.counter, sizeof name.counter, "gates.%s", gate);
        snprintf(name.phrase, sizeof name.phrase, "the clock gate `%s`", gate);
    }
    return name;
}

static void blame(weft_mismatch *mismatch, const clock_name *name) {
    memcpy(mismatch->counter, name->counter, sizeof mismatch->counter);
    if (name->pe >= 0)
        mismatch->pe = WEFT_DETAIL(name->pe);
}

static void compare_clock(const weft_clocks *clocks, int pe, int gate, weft_mismatch *mismatch) {
    const weft_counters *rtl = &clocks->rtl->counters, *golden = clocks->golden;
    const weft_signatures *seen = &clocks->rtl->signatures, *predicted = clocks->signatures;
    const uint64_t edges = pe >= 0 ? rtl->clock_edges[pe] : rtl->gates[gate].edges;
    uint64_t due = pe >= 0 ? golden->clock_edges[pe] : golden->gates[gate].edges;
    if (!predicted && due == golden->value[WEFT_COUNTER_CYCLES])
        due = rtl->value[WEFT_COUNTER_CYCLES];
    if (edges == due && (!predicted || (pe >= 0 ? seen->pes[pe] == predicted->pes[pe]
                                                : seen->gates[gate] == predicted->gates[gate])))
        return;

    const clock_name name = name_clock(clocks->array, pe, golden->gates[gate].name);
    char what[128];
    snprintf(what, sizeof what, "%s of %s", pe >= 0 ? "clock_edges" : "the count of edges",
             name.phrase);
    if (edges != due
            ? weft_record_counter(mismatch, name.counter, what, edges, due)
            : weft_mismatch_record(mismatch, WEFT_MISMATCH_TIMING,
                                   "%s has %" PRIu64
                                   " clock edges on both sides, but not in the same cycles",
                                   name.phrase, edges))
        blame(mismatch, &name);
}

static void find_unmatched(weft_array array, const weft_counters *side, const weft_counters *other,
                           const char *complaint, weft_mismatch *mismatch) {
    for (int gate = 0; gate < side->gate_count; gate++) {
        int match = 0;
        while (match < other->gate_count &&
               strcmp(side->gates[gate].name, other->gates[match].name) != 0)
            match++;
        const clock_name name = name_clock(array, -1, side->gates[gate].name);
        if (match == other->gate_count &&
            weft_mismatch_record(mismatch, WEFT_MISMATCH_TIMING, "%s %s", name.phrase, complaint))
            blame(mismatch, &name);
    }
}

void weft_compare_clocks(const weft_clocks *clocks, weft_mismatch *mismatch) {
    const weft_counters *rtl = &clocks->rtl->counters, *golden = clocks->golden;
    find_unmatched(clocks->array, rtl, golden,
                   "is in the RTL, and the golden model has no rule for it", mismatch);
    find_unmatched(clocks->array, golden, rtl, "is not in the RTL", mismatch);
    for (int pe = 0; !clocks->skips_pes && pe < weft_array_pes(clocks->array); pe++)
        compare_clock(clocks, pe, 0, mismatch);
    for (int gate = 0; !clocks->skips_gates && gate < golden->gate_count; gate++)
        compare_clock(clocks, -1, gate, mismatch);

    const weft_stray_edge *stray = &clocks->rtl->stray_edge;
    if (!stray->found)
        return;
    const clock_name name = name_clock(clocks->array, stray->pe, stray->gate);
    if (weft_mismatch_record(mismatch, WEFT_MISMATCH_TIMING, "between jobs, %s %s", name.phrase,
                             stray->is_missing ? "lacks a clock edge that the rules give it"
                                               : "has a clock edge that the rules don't give it"))
        blame(mismatch, &name);
}
