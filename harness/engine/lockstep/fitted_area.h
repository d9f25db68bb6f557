// Fitted to sg13g2_stdcell_typ_1p20V_25C by `make area-table`. Do not edit.
#include "harness/engine/fitted.h"

// clang-format off
static inline double ram(int ports, int width, int64_t words) {
    static const weft_ram_macro macros[] = {
        {1, 64, 1024, 0.2639},
        {1, 64, 256, 0.09318},
        {2, 32, 1024, 0.2642},
        {2, 32, 256, 0.09627},
        {2, 32, 512, 0.1507},
        {2, 32, 64, 0.05262},
        {0},
    };
    return weft_ram_area(macros, ports, width, words);
}

static weft_area fitted_area(weft_array a) {
    return (weft_area){
        .logic[WEFT_UNIT_BUFFER] = 0.004149 * (double)(a.columns * weft_operand_banks(a, a.columns))
            + 6.430e-07 * (double)((a.rows + a.columns) * a.buffer_bytes)
            + 0.002588 * (double)(weft_line_bytes(a)),
        .logic[WEFT_UNIT_CONTROL] = 0.4911,
        .logic[WEFT_UNIT_ENGINE] = 0.07078
            + 0.01607 * (double)((a.rows + a.columns))
            + 0.002931 * (double)(a.rows * a.columns),
        .logic[WEFT_UNIT_LOAD] = 0.2610
            + 0.005073 * (double)(weft_line_bytes(a)),
        .logic[WEFT_UNIT_PE] = 0.009645 * (double)(a.rows * a.columns),
        .logic[WEFT_UNIT_STORE] = 0.03487 * (double)(a.columns)
            + 0.007574 * (double)(a.rows * weft_greatest(a.columns / 4, 1))
            + 0.02627 * (double)(a.bus_bytes),
        .rams[WEFT_UNIT_BUFFER] = 0.4736
            + 4.000 * (double)(weft_operand_banks(a, a.rows) * ram(1, 64, a.buffer_bytes / 16 / weft_operand_banks(a, a.rows)))
            + 4.000 * (double)(weft_operand_banks(a, a.columns) * ram(1, 64, a.buffer_bytes / 16 / weft_operand_banks(a, a.columns)))
            + 0.05262 * (double)(weft_greatest(weft_power_of_two_from(a.rows), a.bus_bytes / 4)),
        .rams[WEFT_UNIT_LOAD] = 0.02407 * (double)(a.bus_bytes),
        .rams[WEFT_UNIT_STORE] = 2.000 * (double)(ram(1, 32 * a.rows, a.buffer_bytes / 16 / weft_least(weft_banks_of_one_parity(a.rows), 8))),
    };
}
// clang-format on
