// Fitted to sg13g2_stdcell_typ_1p20V_25C by `make power-table`. Do not edit.
#include "harness/engine/fitted.h"

// clang-format off
static const weft_fitted_entry fitted_energy[] = {
    {"cycle", 0.4326},
    {"clock_edge", 2.196},
    {"useful_mac", 6.591},
    {"wasted_mac", 2.517},
    {"gated_mac", 0.5919},
    {"intersection", 2.072},
    {"engine_cycle", 20.36},
    {"engine_mac", 0.1528},
    {"engine_intersection", 3.194},
    {"engine_byte_read", 0.9684},
    {"buffer_byte_read", 7.337},
    {"buffer_byte_written", 6.298},
    {"buffer_byte_loaded", 7.344},
    {"attention_cycle", 12.69},
    {"attention_mac", 0.7747},
    {"attention_byte", 1.077},
    {"load_cycle", 1.41},
    {"load_byte", 17.6},
    {"load_metadata_byte", 5.676},
    {"store_cycle", 11.68},
    {"store_byte", 10.51},
    {"control_cycle", 9.008},
    {0},
};
// clang-format on
