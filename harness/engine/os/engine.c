#include "harness/engine/engine.h"

#include <math.h>

#include "harness/engine/os/fitted_area.h"
#include "harness/engine/os/fitted_energy.h"

enum {
    SLOT_CYCLES = WEFT_OS_WINDOW_CYCLES + 1,    // for which a window holds its place in the queues
    UNSKIPPED_SLICES = WEFT_SKIP_AHEAD_LAG + 2, // a run's first ones, and its last
};

// Of the imbalance between readers that change with every tile; from runs of the golden model.
static const double hidden_share = 0.67;
// Skipping ahead sees only so far.
static const double least_live_share = 3.0 / 16;

// A slice takes a cycle for each further window that it gives, and each window holds a slot.
static double slice_cycles(weft_array array, double fetch_cycles) {
    const double windows = (double)WEFT_SLICE / array.window;
    return weft_greater(fetch_cycles + weft_greater(windows - 1, 0),
                        windows * SLOT_CYCLES / array.depth);
}

// Both buffers are read at once, and each is as slow as its fullest slot.
static double fetch_cycles(const weft_descriptor *d, const weft_blocking_facts *facts, int rows,
                           int columns) {
    const double *input = facts->input_fetch.with, *weight = facts->weight_fetch.with;
    if (d->block_groups > 1) {
        return weft_greater(input[WEFT_ALL_RAW], weight[WEFT_ALL_RAW]);
    }
    double cycles = 0;
    for (int i = 0; i < WEFT_FETCH_KINDS; i++) {
        for (int w = 0; w < WEFT_FETCH_KINDS; w++) {
            cycles += facts->input->kinds[rows][i] * facts->weight->kinds[columns][w] *
                      weft_greater(input[i], weight[w]);
        }
    }
    return cycles;
}

// The square of how many more matches than the average the busiest of `readers` rows or columns
// has. Of a reader that is in few tiles on end, the queues hide a part.
static double imbalance(double macs, double density, double other_density, int readers,
                        double tiles_on_end) {
    const double shown = other_density * (1 - hidden_share / sqrt(tiles_on_end));
    return macs * density * (1 - density) * shown * shown * log(readers);
}

// Of the busiest PE in `skip`.
static double busy_cycles(const weft_descriptor *d, const weft_blocking_facts *facts, int rows,
                          int columns, double macs, double windows) {
    const double inputs = facts->input->density, weights = facts->weight->density;
    // A strip's rows stay for all its tiles, unless each tile has other groups. If it has only one,
    // the columns stay.
    const double tiles = (double)weft_divide_up(weft_block_filters(d), columns);
    const double of_rows = imbalance(macs, inputs, weights, rows, d->block_groups > 1 ? 1 : tiles);
    const double of_columns =
        imbalance(macs, weights, inputs, columns, tiles > 1 ? 1 : weft_greater(facts->tiles, 1));
    const double matches = macs * inputs * weights;
    // A window with no match takes a cycle too.
    return matches + sqrt(of_rows + of_columns) + windows * exp(-matches / windows);
}

// For a strip of so many pixels, a power of two. Spare rows share their sums.
static weft_tile_cycles cycles_for(const weft_descriptor *d, const weft_blocking_facts *facts,
                                   int pixels, double interval) {
    const weft_array array = facts->array;
    const int rows = (int)weft_least(pixels, array.rows);
    const int columns = (int)weft_least(weft_block_filters(d), array.columns);
    const int sharing = 2 * pixels <= array.rows ? (1 << (int)log2(array.rows)) / pixels : 1;
    const double macs = weft_macs_in_tile(d, facts) / weft_lesser(sharing, array.window);
    const double slice = slice_cycles(array, fetch_cycles(d, facts, rows, columns));
    const double fetching = weft_slices_in_tile(d, array.columns, UNSKIPPED_SLICES, 1) * slice;
    const double dense = weft_greater(weft_greater(interval, fetching), macs);

    const double live = weft_greater(
        facts->input->occupied[rows] * facts->weight->occupied[columns], least_live_share);
    const double live_slices = weft_slices_in_tile(d, array.columns, UNSKIPPED_SLICES, live);
    const double windows = live_slices * WEFT_SLICE / array.window;
    const double busy = busy_cycles(d, facts, rows, columns, macs, windows);
    // The PEs never get ahead of a feeder that brings a window in every cycle.
    const double feeding = live_slices * slice;
    const double lagging = weft_lesser(feeding, 2 * weft_greater(feeding - windows, 0));
    const double skipping =
        weft_greater(weft_coupled(busy, weft_greater(interval, lagging)), feeding);
    return (weft_tile_cycles){dense, weft_lesser(skipping, dense)};
}

static weft_tile_cycles tile_cycles(const weft_descriptor *d, const weft_blocking_facts *facts) {
    const double interval = weft_tile_interval(d, facts, WEFT_OS_SELECT_CYCLES + 1);
    weft_tile_cycles mean = {0, 0};
    for (int size = 0; size < WEFT_STRIP_SIZES; size++) {
        if (facts->strips[size] > 0) {
            const weft_tile_cycles tile = cycles_for(d, facts, 1 << size, interval);
            mean.dense += facts->strips[size] * tile.dense;
            mean.skipping += facts->strips[size] * tile.skipping;
        }
    }
    return mean;
}

const weft_host_engine weft_os_host = {
    .tile_cycles = tile_cycles,
    .fetched_lanes = WEFT_SLICE,
    .break_limits = weft_break_partial_sums,
    .most_block_cycles = weft_most_tiled_cycles,
    .rows_and_columns_read = true,
    .area = fitted_area,
    .energy = fitted_energy,
};
