// What the options ask of a job, be it a layer's or one of a network's.
#ifndef WEFT_DRIVER_REQUEST_H
#define WEFT_DRIVER_REQUEST_H

#include "harness/driver/job.h"
#include "harness/workload/options.h"

// The caller adds the operands' formats.
static inline weft_job_request weft_request_of(const weft_options *options) {
    return (weft_job_request){.array = weft_options_hardware(options),
                              .memory = options->memory,
                              .plan_bandwidth = options->plan_bandwidth,
                              .mode = options->mode,
                              .output_format = options->output_format,
                              .split = options->split,
                              .has_random_blocking = options->blocking == WEFT_BLOCKING_RANDOM,
                              .blocking_seed = options->seed};
}

#endif
