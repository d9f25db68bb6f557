// A model that the cache has loaded.
#ifndef WEFT_SIM_CACHE_H
#define WEFT_SIM_CACHE_H

#include "harness/sim/model/interface.h"
#include "harness/sim/outside.h"
#include "harness/sim/simulate.h"
#include "harness/sim/sources.h"

struct weft_model {
    void *library;
    const weft_model_interface *calls;
    bool traced, probed;
};

// Runs Verilator, unless the cache knows them. Free `outside` after a failure too.
bool weft_find_outside_files(const weft_sources *sources, weft_outside *outside, weft_error *error);

#endif
