// What a report says of each layer of a program.
#ifndef WEFT_RUN_NETWORK_LAYERS_H
#define WEFT_RUN_NETWORK_LAYERS_H

#include "harness/run/network.h"

// For the coordinates of a job's results, which have their channels last.
static inline weft_result weft_step_layout(const weft_step *step) {
    return (weft_result){.shape = step->shape, .is_row_major = true, .is_int8 = true};
}

weft_network_layer *weft_layer_of_job(const weft_network_run *run, int64_t position);
// `values` are the job's results, and may be NULL.
void weft_add_job_to_layer(weft_network_run *run, int64_t position, const weft_verdict *job,
                           const int32_t *values);
// Once all jobs are added: each layer's options and energy, and the sums of the whole.
void weft_finish_layers(weft_network_run *run, const weft_run_flags *flags);

#endif
