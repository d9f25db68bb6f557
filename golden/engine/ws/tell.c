// The events between the split and the accumulators.
#include "golden/engine/ws/state.h"
#include "golden/kernels/requant.h"

// One column's turn. `lanes` has each row's weight, or -1.
static void tell_column(weft_ws *ws, const weft_ws_part *part, const int *lanes, int64_t pixel,
                        int64_t cycle) {
    const weft_ws_window *window = part->window;
    const int column = (int)(pixel % ws->job->array.columns);
    const bool covered = pixel < window->pixels;
    const int64_t output =
        weft_output_index(ws->job, window->block, window->first_pixel + pixel) + part->filter;
    uint32_t *sum = &ws->halves[ws->bands % WEFT_WS_HALVES].sums[pixel][part->filter];
    for (int row = 0; row < ws->job->array.rows; row++) {
        const int pe = row * ws->job->array.columns + column;
        const int lane = lanes[row];
        if (!covered || lane < 0) {
            weft_tell_idle(ws->job, pe,
                           covered ? weft_ws_weightless_state(ws->job) : WEFT_PE_STATE_TAIL, cycle,
                           cycle + 1);
            continue;
        }
        const weft_lanes *a = &window->activations[pixel][lane / WEFT_SLICE];
        const weft_lanes *b = &part->weights[lane / WEFT_SLICE];
        const int at = lane % WEFT_SLICE;
        const int32_t product = a->values[at] * b->values[at];
        const weft_event event = {cycle, .place = pe, .input = a->indices[at],
                                  .weight = b->indices[at], .output = output};
        weft_tell_as(ws->job, event, WEFT_EVENT_SELECT, 0, a->values[at]);
        weft_tell_state(ws->job, event,
                        product != 0 ? WEFT_PE_STATE_USEFUL : weft_zero_state(ws->job), 0);
        if (product != 0) {
            weft_tell_as(ws->job, event, WEFT_EVENT_PRODUCT, WEFT_MAC_CYCLES, product);
        }
        *sum = weft_reduce(ws->job->descriptor, *sum, (uint32_t)product);
    }
    if (covered) {
        const weft_event event = {cycle, .place = column, .input = -1, .weight = -1,
                                  .output = output};
        weft_tell_as(ws->job, event, WEFT_EVENT_PARTIAL_SUM, WEFT_WS_SUM_CYCLES, weft_wrap(*sum));
    }
}

void weft_ws_tell_steps(weft_ws *ws, const weft_ws_part *part, int64_t cycle) {
    const int columns = ws->job->array.columns;
    weft_ws_seat seats[WEFT_WS_LANES];
    int steps = 0;
    const int weights = weft_ws_deal(ws, part, seats, &steps);
    for (int step = 0; step < steps; step++, cycle += part->window->strips) {
        int lanes[WEFT_MAX_ARRAY_SIDE];
        for (int row = 0; row < WEFT_MAX_ARRAY_SIDE; row++) {
            lanes[row] = -1;
        }
        for (const weft_ws_seat *seat = seats; seat < seats + weights; seat++) {
            if (seat->step == step) {
                const weft_lanes *slice = &part->weights[seat->lane / WEFT_SLICE];
                lanes[seat->row] = seat->lane;
                const weft_event event = {cycle,
                                          .place = seat->row,
                                          .at = seat->lane,
                                          .input = -1,
                                          .weight = slice->indices[seat->lane % WEFT_SLICE],
                                          .output = -1};
                weft_tell_as(ws->job, event, WEFT_EVENT_WEIGHT, 0,
                             slice->values[seat->lane % WEFT_SLICE]);
            }
        }
        for (int64_t pixel = 0; pixel < part->window->strips * columns; pixel++) {
            tell_column(ws, part, lanes, pixel, cycle + pixel / columns);
        }
    }
}
