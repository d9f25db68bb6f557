#include "golden/job/dataflow.h"

static weft_geometry geometry(weft_array array) {
    weft_geometry wide = weft_one_sum_in_each_pe(array);
    wide.drain_filters = weft_drain_width(array.columns);
    return wide;
}

const weft_dataflow_limits weft_os_limits = {
    .runs = {[WEFT_OP_CONV] = true, [WEFT_OP_ATTENTION] = true},
    .options = WEFT_HAS_INTERSECTION,
    .takes_maximum = true,
    .geometry = geometry,
};
