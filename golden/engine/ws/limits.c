#include "golden/job/conv.h"
#include "golden/job/dataflow.h"

static weft_geometry geometry(weft_array array) {
    return (weft_geometry){.strip_pixels = array.columns,
                           .tile_filters = WEFT_MAX_ARRAY_SIDE,
                           .held_pixels = WEFT_WS_STRIPS * array.columns,
                           .held_filters = WEFT_WS_FILTERS,
                           .block_filters = WEFT_WS_FILTERS,
                           .drain_filters = 1};
}

// Even where the layer has fewer.
static bool accepts(const weft_descriptor *d, weft_array array) {
    return weft_block_filters(d) <= geometry(array).block_filters;
}

const weft_dataflow_limits weft_ws_limits = {.runs = {[WEFT_OP_CONV] = true},
                                             .options = WEFT_HAS_SPLIT,
                                             .takes_maximum = true,
                                             .geometry = geometry,
                                             .accepts = accepts};
