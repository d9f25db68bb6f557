// docs/timing.md, "Other widths of window".
#include "golden/engine/common/feeder.h"

static void cut(weft_feeder *feeder, weft_fetch *fetch) {
    if (feeder->piece == 0) {
        feeder->slice = *fetch;
    }
    const int first = feeder->piece * feeder->window;
    const int end = first + feeder->window;
    const uint32_t lanes = weft_lanes_within(0, first, end);
    for (int reader = 0; reader < feeder->job->array.rows + feeder->job->array.columns; reader++) {
        weft_view *view = &fetch->views[reader];
        view->lanes &= lanes;
        view->nonzero &= lanes;
        view->cover &= lanes;
    }
    const bool ends_slice = end >= weft_least(fetch->left, WEFT_SLICE);
    fetch->left_out = ~lanes;
    fetch->lane_offset = -first;
    fetch->closes &= ends_slice;
    feeder->piece = ends_slice ? 0 : feeder->piece + 1;
}

static void join(weft_feeder *feeder, weft_fetch *fetch) {
    fetch->lane_offset = feeder->piece * WEFT_SLICE;
    fetch->continued = !fetch->ends_tile && fetch->lane_offset + WEFT_SLICE < feeder->window;
    feeder->piece = fetch->continued ? feeder->piece + 1 : 0;
}

void weft_fit_to_window(weft_feeder *feeder, weft_fetch *fetch) {
    (feeder->window < WEFT_SLICE ? cut : join)(feeder, fetch);
}
