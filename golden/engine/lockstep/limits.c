#include "golden/job/dataflow.h"

const weft_dataflow_limits weft_lockstep_limits = {
    .runs = {[WEFT_OP_CONV] = true},
    .never_skips = true,
    .takes_maximum = true,
    .geometry = weft_one_sum_in_each_pe,
};
