#include "harness/report/energy.h"

#include <string.h>

#include "harness/base/json.h"
#include "harness/energy/area.h"
#include "harness/report/figures.h"
#include "harness/report/json.h"

static json_t *units_json(const double amounts[WEFT_UNIT_COUNT]) {
    json_t *units = json_object();
    for (weft_unit unit = 0; unit < WEFT_UNIT_COUNT; unit++)
        units = weft_json_with(units, weft_unit_name(unit), json_real(amounts[unit]));
    return units;
}

json_t *weft_json_energy(const weft_energy *energy) {
    if (!*energy->table)
        return json_null();
    json_t *parts = json_object(), *entries = json_object();
    for (weft_energy_part part = 0; part < WEFT_ENERGY_PART_COUNT; part++)
        parts = weft_json_with(parts, weft_energy_part_name(part), json_real(energy->parts[part]));
    for (weft_energy_entry entry = 0; entry < WEFT_ENERGY_ENTRY_COUNT; entry++)
        entries = weft_json_with(entries, weft_energy_entry_name(entry),
                                 json_real(energy->entries[entry]));
    const double on_chip = weft_sum_of_units(energy->units);
    return json_pack("{so ss ss sf sf sf sf so so so}", "table", weft_json_text(energy->table),
                     "base", weft_energy_base_names[energy->base], "unit", "pJ", "total",
                     on_chip + energy->dram, "on_chip", on_chip, "dram", energy->dram, "from_base",
                     energy->from_base, "units", units_json(energy->units), "parts", parts,
                     "entries", entries);
}

json_t *weft_json_area(weft_array array) {
    const weft_area area = weft_area_estimate(array);
    const double logic = weft_sum_of_units(area.logic), rams = weft_sum_of_units(area.rams);
    double units[WEFT_UNIT_COUNT];
    for (weft_unit unit = 0; unit < WEFT_UNIT_COUNT; unit++)
        units[unit] = area.logic[unit] + area.rams[unit];
    return logic > 0 ? json_pack("{ss ss sf sf sf so}", "library", WEFT_MEASURED_LIBRARY, "unit",
                                 "mm2", "total", logic + rams, "logic", logic, "rams", rams,
                                 "units", units_json(units))
                     : json_null();
}

void weft_estimate_sum_add(weft_estimate_sum *sum, const weft_energy *energy, weft_array array) {
    if (!*energy->table) {
        sum->lacks_a_layer = true;
        return;
    }
    const weft_area area = weft_area_estimate(array);
    const double logic = weft_sum_of_units(area.logic), rams = weft_sum_of_units(area.rams);
    const bool is_same = sum->layers++ == 0 || (logic == sum->logic && rams == sum->rams);
    sum->logic = is_same ? logic : 0;
    sum->rams = is_same ? rams : 0;
    memcpy(sum->energy.table, energy->table, sizeof energy->table);
    sum->energy.base = energy->base;
    sum->energy.dram += energy->dram;
    sum->energy.from_base += energy->from_base;
    for (weft_unit unit = 0; unit < WEFT_UNIT_COUNT; unit++)
        sum->energy.units[unit] += energy->units[unit];
}

void weft_estimate_sum_print(FILE *stream, const weft_estimate_sum *sum) {
    if (sum->lacks_a_layer || sum->layers == 0)
        return;
    const weft_energy *energy = &sum->energy;
    const double on_chip = weft_sum_of_units(energy->units);
    fprintf(stream, "energy estimate: %s in DRAM, %s on the chip",
            weft_energy_label(energy->dram).text, weft_energy_label(on_chip).text);
    const char *separator = "\n  of the chip's:";
    for (weft_unit unit = 0; unit < WEFT_UNIT_COUNT; unit++)
        if (energy->units[unit] > 0) {
            fprintf(stream, "%s %s %.0f%%", separator, weft_unit_name(unit),
                    100 * energy->units[unit] / on_chip);
            separator = ",";
        }
    fprintf(stream, "\nenergy table: %s\n", energy->table);
    if (energy->from_base > 0)
        fprintf(
            stream,
            "  %.0f%% of the chip's energy is by entries that it leaves out, which are from the "
            "built-in table %s\n",
            100 * energy->from_base / on_chip, weft_energy_base_names[energy->base]);
    if (sum->logic > 0)
        fprintf(stream, "area estimate: %.1f mm2 of logic and %.1f of RAMs, on %s\n", sum->logic,
                sum->rams, WEFT_MEASURED_PROCESS);
}
