// Fitted to sg13g2_stdcell_typ_1p20V_25C by `make power-table`. Do not edit.
#include "harness/engine/fitted.h"

// clang-format off
static const weft_fitted_entry fitted_energy[] = {
    {"cycle", 0.05975},
    {"clock_edge", 0.6856},
    {"useful_mac", 2.597},
    {"wasted_mac", 0.9717},
    {"gated_mac", 0.3705},
    {"engine_mac", 3.338},
    {"engine_pair", 11.9},
    {"engine_byte_read", 4.598},
    {"engine_byte_written", 2.201},
    {"buffer_byte_read", 3.284},
    {"buffer_byte_loaded", 26.19},
    {"load_cycle", 3.25},
    {"load_byte", 16.92},
    {"load_metadata_byte", 6.654},
    {"store_cycle", 9.212},
    {"store_byte", 8.084},
    {"control_cycle", 10.63},
    {0},
};
// clang-format on
