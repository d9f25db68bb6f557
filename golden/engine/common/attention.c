// A tile of attention is one run: a query against a key, or probabilities against values.
#include "golden/job/attention.h"

#include <string.h>

#include "golden/engine/common/feeder.h"

void weft_project_attention(weft_feeder *feeder, weft_fetch *fetch, int64_t cycle) {
    const weft_tile *tile = fetch->tile;
    const weft_descriptor *d = feeder->job->descriptor;
    const int64_t position = feeder->projection.position;
    const int64_t length = fetch->probabilities ? tile->block->place.keys : d->key_size;
    const int64_t pitch = fetch->probabilities ? WEFT_KEY_TILE : d->weight_pitch_0;
    const uint32_t lanes = weft_lanes_within(position, 0, length);
    memset(fetch->views, 0, sizeof fetch->views);
    for (int row = 0; row < tile->rows; row++) {
        const int64_t query = tile->first_pixel + row;
        if (position == 0 && tile->first_filter == 0) {
            feeder->allowed[row] =
                weft_allowed_keys(feeder->job->problem.attention, &tile->block->place, query);
        }
        const uint32_t allowed = feeder->allowed[row];
        const int32_t address = (int32_t)(query * d->input_pitch_1 + position);
        fetch->views[row] = fetch->probabilities ? (weft_view){address, 0, 0, allowed}
                                                 : (weft_view){address, lanes, 0, UINT32_MAX};
        fetch->masked_columns[row] = fetch->probabilities ? 0 : ~allowed >> tile->first_filter;
    }
    for (int column = 0; column < tile->columns; column++) {
        fetch->views[feeder->job->array.rows + column] = (weft_view){
            (int32_t)((tile->first_filter + column) * pitch + position), lanes, 0, lanes};
    }
    weft_tell(feeder->job, cycle, WEFT_EVENT_WINDOW, 0, 0, position);
    feeder->projection.lines = feeder->projection.runs = 1;
    feeder->projection.length = length;
}
