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
        .logic[WEFT_UNIT_BUFFER] = 0.5613
            + 0.003902 * (double)(a.columns * weft_operand_banks(a, a.columns))
            + 6.560e-07 * (double)((a.rows + a.columns) * a.buffer_bytes),
        .logic[WEFT_UNIT_CONTROL] = 0.6668,
        .logic[WEFT_UNIT_ENGINE] = 0.2479
            + 0.06197 * (double)(a.rows)
            + 0.6672 * (double)(a.columns),
        .logic[WEFT_UNIT_LOAD] = 0.2285
            + 0.005680 * (double)(weft_line_bytes(a)),
        .logic[WEFT_UNIT_PE] = 0.01619 * (double)(a.rows * a.columns),
        .logic[WEFT_UNIT_STORE] = 0.5283
            + 0.04576 * (double)(a.columns)
            + 0.01937 * (double)(a.bus_bytes),
        .rams[WEFT_UNIT_BUFFER] = 2.001
            + 2.119 * (double)(weft_operand_banks(a, a.rows) * ram(1, 64, a.buffer_bytes / 16 / weft_operand_banks(a, a.rows)))
            + 4.726 * (double)(weft_operand_banks(a, a.columns) * ram(1, 64, a.buffer_bytes / 16 / weft_operand_banks(a, a.columns)))
            + 0.3838 * (double)(ram(1, 32 * a.rows, a.buffer_bytes / 16 / weft_least(weft_banks_of_one_parity(a.rows), 8))),
        .rams[WEFT_UNIT_ENGINE] = 0.1925 * (double)(a.columns),
        .rams[WEFT_UNIT_LOAD] = 0.01316 * (double)(a.bus_bytes),
    };
}
// clang-format on
