// Fitted to sg13g2_stdcell_typ_1p20V_25C by `make power-table`. Do not edit.
#include "harness/engine/fitted.h"

// clang-format off
static const weft_fitted_entry fitted_energy[] = {
    {"cycle", 0.4336},
    {"clock_edge", 1.187},
    {"useful_mac", 3.743},
    {"wasted_mac", 1.426},
    {"gated_mac", 0.8307},
    {"engine_cycle", 168.9},
    {"engine_mac", 15.44},
    {"engine_pair", 16.04},
    {"engine_byte_written", 12.33},
    {"buffer_cycle", 33.49},
    {"buffer_byte_loaded", 35.98},
    {"load_cycle", 3.49},
    {"load_byte", 17.25},
    {"load_metadata_byte", 6.751},
    {"store_cycle", 9.812},
    {"store_byte", 7.257},
    {"control_cycle", 11.38},
    {0},
};
// clang-format on
