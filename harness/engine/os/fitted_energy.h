// Fitted to sg13g2_stdcell_typ_1p20V_25C by `make power-table`. Do not edit.
#include "harness/engine/fitted.h"

// clang-format off
static const weft_fitted_entry fitted_energy[] = {
    {"cycle", 0.4355},
    {"clock_edge", 2.197},
    {"useful_mac", 6.555},
    {"wasted_mac", 2.574},
    {"gated_mac", 0.6396},
    {"intersection", 4.041},
    {"engine_cycle", 20.99},
    {"engine_mac", 0.1152},
    {"engine_pair", 0.03037},
    {"engine_intersection", 2.426},
    {"engine_byte_read", 1.086},
    {"buffer_byte_read", 7.343},
    {"buffer_byte_written", 6.245},
    {"buffer_byte_loaded", 7.421},
    {"attention_cycle", 11.97},
    {"attention_mac", 0.7526},
    {"attention_byte", 1.179},
    {"load_byte", 21.02},
    {"load_metadata_byte", 5.381},
    {"store_cycle", 10.09},
    {"store_byte", 10.36},
    {"control_cycle", 9.29},
    {0},
};
// clang-format on
