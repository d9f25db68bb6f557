// Fitted to sg13g2_stdcell_typ_1p20V_25C by `make power-table`. Do not edit.
#include "harness/engine/fitted.h"

// clang-format off
static const weft_fitted_entry fitted_energy[] = {
    {"cycle", 0.0967},
    {"clock_edge", 1.893},
    {"useful_mac", 3.071},
    {"wasted_mac", 0.8381},
    {"gated_mac", 0.005728},
    {"engine_cycle", 27.31},
    {"engine_mac", 0.1812},
    {"engine_byte_read", 0.4608},
    {"engine_byte_written", 0.006065},
    {"buffer_cycle", 8.405},
    {"buffer_byte_read", 6.979},
    {"buffer_byte_written", 6.908},
    {"buffer_byte_loaded", 5.207},
    {"load_cycle", 2.726},
    {"load_byte", 17.46},
    {"load_metadata_byte", 5.779},
    {"store_cycle", 9.122},
    {"store_byte", 10.35},
    {"control_cycle", 9.397},
    {0},
};
// clang-format on
