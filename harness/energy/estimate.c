#include "harness/energy/estimate.h"

#include <string.h>

#include "golden/job/outside.h"
#include "harness/base/counters.h"
#include "harness/energy/area.h"
#include "harness/engine/engine.h"

enum { MEASURED_SIDE = 8 };

const char *weft_energy_part_name(weft_energy_part part) {
    static const char *const names[] = {"mac", "clock", "intersection", "buffer", "logic", "bus"};
    return names[part];
}

typedef struct {
    double unit_cycles, pe_cycles, clock_edges;
    double useful, wasted, gated, pairs, intersections;
    double buffer_bytes_read, buffer_bytes_written, bytes_read, bytes_written, metadata_bytes;
    double attention_macs, attention_bytes;
} counts;

static counts counts_of(const weft_counters *counters, bool attends) {
#define COUNTER(name) (double)counters->value[WEFT_COUNTER_##name]
    return (counts){
        .unit_cycles = COUNTER(CYCLES),
        .pe_cycles = (double)weft_all_pe_cycles(counters),
        .clock_edges = (double)weft_all_clock_edges(counters),
        .useful = COUNTER(PE_CYCLES_USEFUL),
        .wasted = COUNTER(PE_CYCLES_WASTED),
        .gated = COUNTER(PE_CYCLES_GATED),
        .pairs = COUNTER(PE_CYCLES_USEFUL) + COUNTER(PE_CYCLES_WASTED) + COUNTER(PE_CYCLES_GATED),
        .intersections = COUNTER(INTERSECTIONS),
        .buffer_bytes_read = COUNTER(BUFFER_BYTES_READ),
        .buffer_bytes_written = COUNTER(BUFFER_BYTES_WRITTEN),
        .bytes_read = COUNTER(BYTES_READ),
        .bytes_written = COUNTER(BYTES_WRITTEN),
        .metadata_bytes = COUNTER(BYTES_METADATA),
        .attention_macs = attends ? COUNTER(PE_CYCLES_USEFUL) : 0,
        .attention_bytes = attends ? COUNTER(BUFFER_BYTES_WRITTEN) : 0,
    };
}

// A unit's cycle costs what its logic weighs, against that of the build that was measured.
static void counts_by_unit(counts by_unit[WEFT_UNIT_DRAM + 1], counts all, weft_array array) {
    const weft_array measured = {MEASURED_SIDE, MEASURED_SIDE, .dataflow = array.dataflow};
    const weft_area own = weft_area_estimate(array);
    const weft_area usual = weft_area_estimate(weft_with_defaults(measured));
    for (weft_unit unit = 0; unit <= WEFT_UNIT_DRAM; unit++) {
        by_unit[unit] = all;
        if (unit != WEFT_UNIT_DRAM && usual.logic[unit] > 0)
            by_unit[unit].unit_cycles *= own.logic[unit] / usual.logic[unit];
    }
}

// A chip without entries would seem to cost nothing, and so beat all others in a sweep.
static bool has_estimate(const weft_energy_table *table, weft_array array) {
    if (weft_outside_engine_of(array.dataflow))
        return false;
    if (weft_energy_table_gives_chip(table, array.dataflow))
        return true;
    return table->base == WEFT_ENERGY_BASE_NONE ? !table->gives_a_chip
                                                : weft_host_engine_of(array)->energy != NULL;
}

weft_energy weft_energy_estimate(const weft_energy_table *table, weft_array array, bool attends,
                                 const weft_counters *counters) {
    if (!has_estimate(table, array))
        return (weft_energy){0};
    counts by_unit[WEFT_UNIT_DRAM + 1];
    counts_by_unit(by_unit, counts_of(counters, attends), array);
#define ROW(key, unit, part, count) \
    {WEFT_UNIT_##unit, WEFT_ENERGY_PART_##part, by_unit[WEFT_UNIT_##unit].count},
    const struct {
        weft_unit unit;
        weft_energy_part part;
        double count;
    } rows[WEFT_ENERGY_ENTRY_COUNT] = {WEFT_ENERGY_ENTRIES(ROW)};

    weft_energy energy = {.base = table->base};
    memcpy(energy.table, table->name, sizeof energy.table);
    memcpy(energy.entries, table->picojoules[array.dataflow], sizeof energy.entries);
    for (weft_energy_entry entry = 0; entry < WEFT_ENERGY_ENTRY_COUNT; entry++) {
        const double picojoules = rows[entry].count * energy.entries[entry];
        energy.parts[rows[entry].part] += picojoules;
        if (rows[entry].unit == WEFT_UNIT_DRAM) {
            energy.dram += picojoules;
            continue;
        }
        energy.units[rows[entry].unit] += picojoules;
        if (table->is_from_file && !table->is_own[array.dataflow][entry])
            energy.from_base += picojoules;
    }
    return energy;
}
