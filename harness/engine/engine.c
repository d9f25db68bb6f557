#include "harness/engine/engine.h"

#include <math.h>

#include "golden/job/banks.h"
#include "golden/job/outside.h"

enum { OUTSIDE_SLOWDOWN = 16 };
enum { QUEUE_CYCLES = 4 }; // that a window adds where the queue holds only one

// An outside engine may be far slower than any here, as one that multiplies bit by bit is.
static double most_outside_cycles(const weft_block_size *block, const weft_descriptor *d,
                                  weft_array array) {
    return OUTSIDE_SLOWDOWN * weft_most_tiled_cycles(block, d, array);
}

static weft_tile_cycles plainest_tile_cycles(const weft_descriptor *d,
                                             const weft_blocking_facts *facts) {
    const weft_array plainest = {.dataflow = WEFT_PLAINEST_DATAFLOW};
    return weft_host_engine_of(plainest)->tile_cycles(d, facts);
}

static const weft_host_engine outside_host = {
    .tile_cycles = plainest_tile_cycles,
    .fetched_lanes = WEFT_WORD_BYTES,
    .break_limits = weft_break_partial_sums,
    .most_block_cycles = most_outside_cycles,
    .rows_and_columns_read = true,
};

const weft_host_engine *weft_host_engine_of(weft_array array) {
#define ROW(code, name) [WEFT_DATAFLOW_##code] = &weft_##name##_host,
    static const weft_host_engine *const table[WEFT_DATAFLOW_COUNT] = {WEFT_DATAFLOWS(ROW)};
    return weft_outside_engine_of(array.dataflow) ? &outside_host : table[array.dataflow];
}

weft_sparsity weft_sparsity_of(double density) {
    double word_packs = 0, ways = 1;
    for (int kept = 0; kept <= WEFT_PACKED_PAYLOADS; kept++) {
        word_packs += ways * pow(density, kept) * pow(1 - density, WEFT_PAIR_BYTES - kept);
        ways *= (double)(WEFT_PAIR_BYTES - kept) / (kept + 1);
    }
    const double packs = word_packs * word_packs, is_empty = pow(1 - density, WEFT_SLICE);
    weft_sparsity sparsity = {.density = density};
    double all = 1, none = 1;
    for (int slots = 1; slots <= WEFT_MAX_ARRAY_SIDE; slots++) {
        double *kinds = sparsity.kinds[slots];
        kinds[WEFT_ALL_PACKED] = all *= packs;
        kinds[WEFT_ALL_RAW] = none *= 1 - packs;
        kinds[WEFT_SOME_PACKED] = 1 - all - none;
        sparsity.occupied[slots] = 1 - (1 - sparsity.occupied[slots - 1]) * is_empty;
    }
    return sparsity;
}

weft_block_runs weft_runs_in_tile(const weft_descriptor *d, int columns) {
    const weft_block block = {.extent = {d->block_channels, d->block_filter_width}};
    weft_block_runs runs = weft_runs_of(d, &block);
    if (d->block_groups > 1) {
        runs.length *= weft_least(weft_divide_up(columns, d->block_filters), d->block_groups);
    }
    return runs;
}

double weft_slices_in_tile(const weft_descriptor *d, int columns, int unskipped, double live) {
    const weft_block_runs runs = weft_runs_in_tile(d, columns);
    const double slices = (double)weft_divide_up(runs.length, WEFT_SLICE);
    return (double)(d->block_filter_height * runs.count) *
           weft_lesser(slices, unskipped + slices * live);
}

double weft_macs_in_tile(const weft_descriptor *d, const weft_blocking_facts *facts) {
    return (double)d->channels * d->filter_height * d->filter_width / facts->parts;
}

double weft_tile_interval(const weft_descriptor *d, const weft_blocking_facts *facts, int delay) {
    const weft_array array = facts->array;
    const int64_t filters = weft_block_filters(d);
    const int in_step = weft_filters_in_step(d, facts->geometry, facts->parts == 1);
    const double tiles = (double)weft_divide_up(filters, array.columns);
    const int64_t draining = weft_divide_up(weft_least(filters, array.columns), in_step) + delay;
    const int64_t placing = array.columns / weft_drain_width(array.columns);
    return weft_greater((double)weft_greatest(draining, placing), array.rows / tiles);
}

// As if every coordinate of every slice matched, and every read of a buffer met a conflict.
double weft_most_tiled_cycles(const weft_block_size *block, const weft_descriptor *d,
                              weft_array array) {
    (void)d;
    double tiles =
        ceil(weft_within_buffer(block->images * block->lines * block->pixels) / array.rows) *
        ceil(fmin(block->groups * block->filters, WEFT_BLOCK_FILTERS) / array.columns);
    double run = block->channels * fmin(block->groups, array.columns);
    double slices = weft_within_buffer(block->filter_lines * block->taps * ceil(run / WEFT_SLICE));
    double slice_cycles = WEFT_SLICE + QUEUE_CYCLES * ceil((double)WEFT_SLICE / array.window) +
                          2 * (array.rows + array.columns);
    double drain_cycles = array.rows * array.columns;
    return tiles * (slices * slice_cycles + drain_cycles + WEFT_TILE_OVERHEAD_CYCLES);
}
