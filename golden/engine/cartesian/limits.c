#include "golden/job/conv.h"
#include "golden/job/dataflow.h"

static weft_geometry geometry(weft_array array) {
    return (weft_geometry){.strip_pixels = array.rows,
                           .tile_filters = array.columns,
                           .held_pixels = WEFT_ACCUMULATORS,
                           .held_filters = WEFT_BLOCK_FILTERS,
                           .block_filters = WEFT_BLOCK_FILTERS,
                           .drain_filters = 1};
}

static void set_defaults(weft_array *array) {
    array->banks = array->banks ? array->banks : 2 * array->rows * array->columns;
}

static bool splits_into(int64_t stride, int64_t dilation, int64_t phases, int64_t reach) {
    const int64_t common = weft_common_divisor(stride, dilation);
    return phases * common == stride && reach * common == dilation;
}

static bool accepts(const weft_descriptor *d, weft_array array) {
    return array.banks >= 1 && array.banks <= WEFT_MAX_BANKS &&
           weft_block_pixels(d) <= d->sum_pitch &&
           weft_block_filters(d) * d->sum_pitch <= WEFT_ACCUMULATORS &&
           splits_into(d->stride_height, d->dilation_height, d->phases_height, d->reach_height) &&
           splits_into(d->stride_width, d->dilation_width, d->phases_width, d->reach_width);
}

const weft_dataflow_limits weft_cartesian_limits = {.runs = {[WEFT_OP_CONV] = true},
                                                    .options = WEFT_HAS_BANKS,
                                                    .takes_maximum = true,
                                                    .geometry = geometry,
                                                    .set_defaults = set_defaults,
                                                    .accepts = accepts};
