// Fitted to sg13g2_stdcell_typ_1p20V_25C by `make power-table`. Do not edit.
#include "harness/engine/fitted.h"

// clang-format off
static const weft_fitted_entry fitted_energy[] = {
    {"cycle", 0.09669},
    {"clock_edge", 1.893},
    {"useful_mac", 2.89},
    {"wasted_mac", 0.809},
    {"gated_mac", 0.006855},
    {"engine_cycle", 30.04},
    {"engine_mac", 0.1731},
    {"engine_pair", 0.004191},
    {"engine_byte_read", 0.4472},
    {"buffer_cycle", 8.532},
    {"buffer_byte_read", 6.976},
    {"buffer_byte_written", 6.842},
    {"buffer_byte_loaded", 5.343},
    {"load_cycle", 1.674},
    {"load_byte", 20.91},
    {"load_metadata_byte", 5.693},
    {"store_cycle", 8.947},
    {"store_byte", 10.21},
    {"control_cycle", 7.467},
    {0},
};
// clang-format on
