#include "harness/engine/engine.h"

#include "golden/job/banks.h"
#include "harness/engine/lockstep/fitted_area.h"
#include "harness/engine/lockstep/fitted_energy.h"

static weft_tile_cycles tile_cycles(const weft_descriptor *d, const weft_blocking_facts *facts) {
    const weft_array array = facts->array;
    const int64_t columns = weft_least(array.columns, weft_block_filters(d));
    // The array steps through the channels of every group that has a filter in the tile.
    const double steps =
        (double)weft_divide_up(columns, d->block_filters) * weft_macs_in_tile(d, facts);
    const weft_block_runs runs = weft_runs_in_tile(d, array.columns);
    // The steps of one fetch hide the next one's rounds, but a run's last may have few.
    const double last_steps = (double)((runs.length - 1) % WEFT_WORD_BYTES + 1);
    const double rounds =
        weft_greater(facts->input_fetch.with[WEFT_ALL_RAW], facts->weight_fetch.with[WEFT_ALL_RAW]);
    const double waiting =
        (double)(d->block_filter_height * runs.count) * weft_greater(rounds - last_steps, 0);
    const double cycles =
        weft_greater(weft_tile_interval(d, facts, WEFT_LOCKSTEP_STEP_CYCLES + 1), steps + waiting);
    return (weft_tile_cycles){cycles, cycles};
}

const weft_host_engine weft_lockstep_host = {
    .tile_cycles = tile_cycles,
    .fetched_lanes = WEFT_WORD_BYTES,
    .break_limits = weft_break_partial_sums,
    .most_block_cycles = weft_most_tiled_cycles,
    .rows_and_columns_read = true,
    .area = fitted_area,
    .energy = fitted_energy,
};
