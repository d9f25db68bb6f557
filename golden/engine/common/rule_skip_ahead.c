// docs/timing.md, "Skipping ahead".
#include "golden/engine/common/feeder.h"

// The union, over the readers, of their upper-rank fibers: a bit for each of the next slices.
static uint64_t occupied_ahead(const weft_operand_buffer *buffer, const weft_view *views,
                               int readers) {
    const uint64_t seen = weft_low_ones(WEFT_SKIP_AHEAD_SLICES);
    uint64_t slices = 0;
    for (int reader = 0; reader < readers && (slices & seen) != seen; reader++) {
        const uint64_t next = (uint64_t)views[reader].address + WEFT_SLICE;
        const uint64_t slots = weft_occupied_from(buffer, next / WEFT_SLICE);
        slices |= slots | slots >> (next % WEFT_SLICE != 0);
    }
    return slices;
}

void weft_skip_ahead(weft_feeder *feeder, const weft_fetch *fetch) {
    const weft_array *array = &feeder->job->array;
    int64_t *position = &feeder->projection.position;
    const int64_t last = (feeder->projection.length - 1) / WEFT_SLICE * WEFT_SLICE;
    feeder->run_slices = *position == 0 ? 0 : feeder->run_slices + 1;
    if (feeder->run_slices <= WEFT_SKIP_AHEAD_LAG || *position == last) {
        return;
    }
    const int fetches_in_slice =
        feeder->window < WEFT_SLICE ? WEFT_SLICE >> weft_lowest_one(feeder->window) : 1;
    const weft_fetch *scout =
        &feeder->fetches[(feeder->entered.count - WEFT_SKIP_AHEAD_LAG * fetches_in_slice) %
                         WEFT_KEPT];
    const uint64_t live =
        occupied_ahead(feeder->ports.input, scout->views, scout->tile->rows) &
        occupied_ahead(feeder->ports.weight, scout->views + array->rows, scout->tile->columns);
    for (int64_t ahead = (fetch->position - scout->position) / WEFT_SLICE;
         *position < last && ahead < WEFT_SKIP_AHEAD_SLICES && !(live >> ahead & 1); ahead++) {
        *position += WEFT_SLICE;
    }
}
