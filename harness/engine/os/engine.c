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

// The chance that a word holds a non-zero for one of the readers.
static double occupied_share(double density, int readers) {
    return -expm1(WEFT_SLICE * readers * log1p(-fmin(density, 0.5)));
}

// A slice takes a cycle for each further window that it gives, and each window holds a slot.
static double slice_cycles(weft_array array, double fetch_cycles) {
    const double windows = (double)WEFT_SLICE / array.window;
    return fmax(fetch_cycles + (ceil(windows) - 1), windows * SLOT_CYCLES / array.depth);
}

// How many more matches than the average the busiest of `readers` rows or columns has. Of a reader
// that is in few tiles on end, the queues hide a part.
static double imbalance(double macs, double density, double other_density, double readers,
                        double tiles_on_end) {
    const double deviation = sqrt(macs * density * (1 - density)) * other_density;
    return deviation * sqrt(log(readers)) * (1 - hidden_share / sqrt(tiles_on_end));
}

// Of the busiest PE in `skip`.
static double busy_cycles(const weft_descriptor *d, const weft_blocking_facts *facts, double macs,
                          double windows) {
    const weft_array array = facts->array;
    const double inputs = facts->input_density, weights = facts->weight_density;
    const double filters = (double)weft_block_filters(d);
    // A strip's rows stay for all its tiles, unless each tile has other groups. If it has only one,
    // the columns stay.
    const double tiles = ceil(filters / array.columns);
    const double of_rows =
        imbalance(macs, inputs, weights, fmin((double)weft_block_pixels(d), array.rows),
                  d->block_groups > 1 ? 1 : tiles);
    const double of_columns = imbalance(macs, weights, inputs, fmin(filters, array.columns),
                                        tiles > 1 ? 1 : fmax(facts->tiles, 1));
    const double matches = macs * inputs * weights + hypot(of_rows, of_columns);
    return hypot(windows, matches); // a window with no match takes a cycle too
}

static double fourth(double x) {
    return x * x * x * x;
}

static weft_tile_cycles tile_cycles(const weft_descriptor *d, const weft_blocking_facts *facts) {
    const weft_array array = facts->array;
    // The tile builder places the readers, and the drain must have passed the tile before.
    const double set_up = fmax(array.rows, array.columns + WEFT_OS_SELECT_CYCLES) + 1;
    const double live = occupied_share(facts->input_density, array.rows) *
                        occupied_share(facts->weight_density, array.columns);
    const double slice = slice_cycles(array, facts->fetch_cycles);
    const double all_fetches = weft_slices_in_tile(d, array.columns, UNSKIPPED_SLICES, 1) * slice;
    const double live_slices = weft_slices_in_tile(d, array.columns, UNSKIPPED_SLICES, live);
    const double macs = (double)d->channels * d->filter_height * d->filter_width / facts->parts;
    const double dense = fmax(fmax(set_up, all_fetches), macs);
    const double windows = live_slices * slice_cycles(array, 1);
    // The queues hide most of the set-up and of the bank conflicts, while the PEs take longer.
    const double skipping =
        sqrt(sqrt(fourth(busy_cycles(d, facts, macs, windows)) + fourth(set_up) +
                  fourth(live_slices * slice) - fourth(windows)));
    return (weft_tile_cycles){dense, fmin(skipping, dense)};
}

const weft_host_engine weft_os_host = {
    .tile_cycles = tile_cycles,
    .break_limits = weft_break_partial_sums,
    .most_block_cycles = weft_most_tiled_cycles,
    .rows_and_columns_read = true,
    .area = fitted_area,
    .energy = fitted_energy,
};
