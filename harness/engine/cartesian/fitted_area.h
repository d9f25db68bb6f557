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
        .logic[WEFT_UNIT_BUFFER] = 0.003963 * (double)((a.rows * weft_operand_banks(a, a.rows) + a.columns * weft_operand_banks(a, a.columns)))
            + 4.296e-06 * (double)(a.buffer_bytes)
            + 0.001272 * (double)(weft_line_bytes(a)),
        .logic[WEFT_UNIT_CONTROL] = 0.6523,
        .logic[WEFT_UNIT_ENGINE] = 0.3869 * (double)((a.rows + a.columns))
            + 0.08399 * (double)(a.rows * a.columns),
        .logic[WEFT_UNIT_LOAD] = 0.2528
            + 0.005300 * (double)(weft_line_bytes(a)),
        .logic[WEFT_UNIT_PE] = 0.01571 * (double)(a.rows * a.columns),
        .logic[WEFT_UNIT_STORE] = 0.3450
            + 0.04864 * (double)(a.columns)
            + 0.02940 * (double)(a.bus_bytes),
        .rams[WEFT_UNIT_BUFFER] = 0.4736
            + 4.000 * (double)(weft_operand_banks(a, a.rows) * ram(1, 64, a.buffer_bytes / 16 / weft_operand_banks(a, a.rows)))
            + 4.000 * (double)(weft_operand_banks(a, a.columns) * ram(1, 64, a.buffer_bytes / 16 / weft_operand_banks(a, a.columns)))
            + 0.05262 * (double)(weft_greatest(weft_power_of_two_from(a.rows), a.bus_bytes / 4)),
        .rams[WEFT_UNIT_ENGINE] = 1.000 * (double)(a.banks * ram(2, 32, (2047 + a.banks) / weft_greatest(a.banks, 1))),
        .rams[WEFT_UNIT_LOAD] = 0.01316 * (double)(a.bus_bytes),
    };
}
// clang-format on
