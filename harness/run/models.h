// The models of one command, one for each build of the accelerator. Open them before workers start,
// so that each is built and loaded once.
#ifndef WEFT_RUN_MODELS_H
#define WEFT_RUN_MODELS_H

#include "golden/fibertree/vector.h"
#include "harness/sim/simulate.h"

typedef struct {
    const char *rtl_directory; // NULL for the project's own
    bool traced, probed;
    // RTL that is being edited gets its probes at once, so that a mismatch needs no second build.
    bool probes_edited;
    bool is_brief; // its runs are so short that it does not pay to optimise such a model
    weft_vector opened;
} weft_models;

// Whether the model is of a copy of rtl/ or of an outside engine, and so likely to fail and change.
bool weft_is_edited(const char *rtl_directory, weft_dataflow dataflow);
// NULL unless it is open.
weft_model *weft_models_find(const weft_models *models, weft_array array);
// Opens the model at its first use.
weft_model *weft_models_get(weft_models *models, weft_array array, weft_error *error);
void weft_models_close(weft_models *models);

#endif
