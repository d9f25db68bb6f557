#include "harness/engine/engine.h"

#include <math.h>

#include "harness/engine/lockstep/fitted_area.h"
#include "harness/engine/lockstep/fitted_energy.h"

static weft_tile_cycles tile_cycles(const weft_descriptor *d, const weft_blocking_facts *facts) {
    const weft_array array = facts->array;
    const double columns = fmin(array.columns, (double)d->block_groups * d->block_filters);
    // The tile builder places the readers, and the drain must have passed the tile before.
    const double set_up =
        fmax(fmax(array.rows, array.columns), WEFT_LOCKSTEP_STEP_CYCLES + columns) + 1;
    // The array steps through the channels of every group that has a filter in the tile.
    const double steps = ceil(columns / d->block_filters) * d->channels * d->filter_height *
                         d->filter_width / facts->parts;
    const double conflicts = weft_slices_in_tile(d, (int)columns, 0, 1) * (facts->fetch_cycles - 1);
    const double cycles = fmax(set_up, steps + conflicts);
    return (weft_tile_cycles){cycles, cycles};
}

const weft_host_engine weft_lockstep_host = {
    .tile_cycles = tile_cycles,
    .break_limits = weft_break_partial_sums,
    .most_block_cycles = weft_most_tiled_cycles,
    .rows_and_columns_read = true,
    .area = fitted_area,
    .energy = fitted_energy,
};
