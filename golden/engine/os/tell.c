// The events between the operand buffers and the sums.
#include "golden/engine/os/state.h"
#include "golden/kernels/requant.h"

static void tell_fetch(weft_os *os, int64_t index, int64_t cycle) {
    const weft_array *array = &os->job->array;
    const weft_fetch *fetch = weft_os_fetch(os, index);
    for (int row = 0; fetch->probabilities && row < array->rows; row++) {
        const bool covered = os->queued[index % WEFT_KEPT].covered[row] != 0;
        for (int key = 0; covered && key < WEFT_KEY_TILE; key++) {
            os->values->lanes[index % WEFT_KEPT][row].values[key] =
                os->values->probabilities[row][key];
        }
    }
    for (int reader = 0; reader < array->rows + array->columns; reader++) {
        weft_tell_fetched(&os->feeder, index, reader, ~fetch->left_out, fetch->lane_offset, cycle);
    }
}

void weft_os_tell_window(weft_os *os, int64_t index, int64_t cycle) {
    do {
        tell_fetch(os, index--, cycle);
    } while (index >= 0 && weft_os_fetch(os, index)->continued);
}

// The steps of one fetch, which the PE takes from `start` on. Gives their number.
static int64_t tell_steps(weft_os *os, int64_t index, int pe, int64_t start, int64_t last,
                          int64_t done) {
    enum { SUM_CYCLES = WEFT_OS_SELECT_CYCLES + WEFT_MAC_CYCLES };
    const weft_context *job = os->job;
    const weft_fetch *fetch = weft_os_fetch(os, index);
    const int row = pe / job->array.columns, column = pe % job->array.columns;
    const int reader = job->array.rows + column;
    const weft_view *views = fetch->views;
    const weft_lanes *a = &os->values->lanes[index % WEFT_KEPT][row],
                     *b = &os->values->lanes[index % WEFT_KEPT][reader];
    const weft_tile *tile = fetch->tile;
    uint32_t lanes = fetch->masked_columns[row] >> column & 1 ? 0
                     : job->descriptor->mode == WEFT_MODE_SKIP
                         ? views[row].nonzero & views[reader].nonzero
                         : views[row].cover & views[reader].cover;
    const int64_t steps = weft_count_ones(lanes);
    // Outside the sink's cycles only the sum matters.
    if (done + SUM_CYCLES < weft_first_told(job) || start > weft_last_told(job)) {
        uint32_t sum = os->values->sums[pe];
        for (; lanes != 0; lanes &= lanes - 1) {
            const int lane = weft_lowest_one(lanes);
            sum = weft_reduce(job->descriptor, sum, (uint32_t)(a->values[lane] * b->values[lane]));
        }
        os->values->sums[pe] = sum;
    }
    const int64_t pixel = tile->first_pixel + row % weft_sharing_of(&os->feeder, tile).pixels;
    const int64_t output = lanes != 0 ? weft_output_index(job, tile->block, pixel) : -1;
    for (int64_t cycle = start; lanes != 0; cycle++, lanes &= lanes - 1) {
        const int lane = weft_lowest_one(lanes);
        const int32_t product = a->values[lane] * b->values[lane];
        const weft_event event = {
            .cycle = cycle < last ? cycle : done, // only the last step can be blocked
            .place = pe,
            .input = a->indices[lane],
            .weight = weft_element_index(
                job, fetch->probabilities ? WEFT_TARGET_VALUE : WEFT_TARGET_WEIGHT,
                b->indices[lane]),
            .output = output < 0 ? -1 : output + tile->first_filter + column,
            .weight_is_value = fetch->probabilities,
        };
        weft_tell_as(job, event, WEFT_EVENT_MATCH, 0, lane + fetch->lane_offset);
        weft_tell_state(job, event, product != 0 ? WEFT_PE_STATE_USEFUL : weft_zero_state(job),
                        WEFT_OS_SELECT_CYCLES);
        if (product != 0) {
            os->values->sums[pe] =
                weft_reduce(job->descriptor, os->values->sums[pe], (uint32_t)product);
            weft_tell_as(job, event, WEFT_EVENT_MAC, SUM_CYCLES, weft_wrap(os->values->sums[pe]));
        }
    }
    if (fetch->closes) {
        os->values->held[pe] = os->values->sums[pe];
        os->values->sums[pe] = 0;
    }
    return steps;
}

void weft_os_tell_work(weft_os *os, int64_t index, int pe, int64_t start, int64_t steps,
                       int64_t done) {
    const int64_t last = start + steps - 1;
    do {
        start += tell_steps(os, index, pe, start, last, done);
    } while (weft_os_fetch(os, index++)->continued);
}
