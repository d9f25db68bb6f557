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
        .logic[WEFT_UNIT_ATTENTION] = 0.4168
            + 0.05885 * (double)(a.rows),
        .logic[WEFT_UNIT_BUFFER] = 0.1440
            + 1.524e-06 * (double)((a.rows + a.columns) * a.buffer_bytes)
            + 0.002220 * (double)(weft_line_bytes(a)),
        .logic[WEFT_UNIT_CONTROL] = 0.5149,
        .logic[WEFT_UNIT_ENGINE] = 0.1211
            + 0.006868 * (double)(a.rows * a.columns)
            + 0.0008826 * (double)((a.rows * weft_greatest(a.window * a.depth / 2, 128) + a.columns * weft_greatest(a.window * a.depth / 2, 32))),
        .logic[WEFT_UNIT_LOAD] = 0.2576
            + 0.005133 * (double)(weft_line_bytes(a)),
        .logic[WEFT_UNIT_PE] = 0.03345 * (double)(a.rows * a.columns)
            + 6.153e-05 * (double)(a.rows * a.columns * a.window * a.depth),
        .logic[WEFT_UNIT_STORE] = 0.03164 * (double)(a.columns)
            + 0.04217 * (double)(a.rows * weft_greatest(a.columns / 4, 1))
            + 0.02335 * (double)(a.bus_bytes),
        .rams[WEFT_UNIT_BUFFER] = 0.4736
            + 4.000 * (double)(weft_operand_banks(a, a.rows) * ram(1, 64, a.buffer_bytes / 16 / weft_operand_banks(a, a.rows)))
            + 4.000 * (double)(weft_operand_banks(a, a.columns) * ram(1, 64, a.buffer_bytes / 16 / weft_operand_banks(a, a.columns)))
            + 0.05262 * (double)(weft_greatest(weft_power_of_two_from(a.rows), a.bus_bytes / 4)),
        .rams[WEFT_UNIT_LOAD] = 0.02407 * (double)(a.bus_bytes),
        .rams[WEFT_UNIT_STORE] = 2.000 * (double)(ram(1, 32 * a.rows, a.buffer_bytes / 16 / weft_least(weft_banks_of_one_parity(a.rows), 8))),
    };
}
// clang-format on
