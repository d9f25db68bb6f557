// Counts a traced model of the accelerator, which writes its VCD to weft_activity_stream().
#ifndef WEFT_ACTIVITY_OF_MODEL_H
#define WEFT_ACTIVITY_OF_MODEL_H

#include "harness/activity/activity.h"
#include "harness/base/list.h"
#include "harness/sim/simulate.h"

typedef struct {
    weft_activity *activity;
    weft_list parameters, sources, defines, includes, texts; // what its design points to
} weft_model_activity;

// `spec` is the one that the model was opened with. Close `counted` after a failure too.
bool weft_model_activity_open(weft_model_activity *counted, const weft_model *model,
                              const weft_model_spec *spec, weft_error *error);
void weft_model_activity_close(weft_model_activity *counted);

#endif
