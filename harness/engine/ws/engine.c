#include "harness/engine/engine.h"

#include <math.h>

#include "harness/engine/ws/fitted_area.h"
#include "harness/engine/ws/fitted_energy.h"

enum {
    PART_CYCLES = WEFT_WS_SPLIT_CYCLES, // at the least
    // From a gathered window to its first turn: a cycle each to enter, issue and start.
    PIPELINE_CYCLES = 3 + WEFT_BUFFER_READ_CYCLES + WEFT_WS_SPLIT_CYCLES,
};

// A part's last step is half empty on average, unless the part is full.
static double steps_for(double coordinates, double density, int rows) {
    const double weights = coordinates * density;
    return density == 1 ? ceil(weights / rows) : fmin(weights, (weights + (rows - 1) / 2.0) / rows);
}

// For each strip and filter of a block, with this share of the weights taking a step.
static double cycles_at(const weft_descriptor *d, weft_array array, double fetch_cycles,
                        double density) {
    const weft_block block = {.extent = {d->block_channels, d->block_filter_width}};
    const weft_block_runs runs = weft_runs_of(d, &block);
    const double lines_and_runs = (double)d->block_filter_height * (double)runs.count;
    const int64_t span = (d->block_groups - 1LL) * d->block_channels + runs.length;
    const double slices = lines_and_runs * (double)weft_divide_up(span, WEFT_SLICE);
    const double windows = ceil(slices / WEFT_WS_SLICES);
    const double steps =
        steps_for(lines_and_runs * (double)runs.length / windows, density, array.rows);

    const double filters = (double)d->block_groups * d->block_filters;
    const double pixels = (double)d->block_batch * d->block_height * d->block_width;
    const double strips = ceil(pixels / array.columns);
    const double bands = ceil(strips / WEFT_WS_STRIPS);
    const double stepping = filters * windows * fmax(steps * strips, PART_CYCLES * bands);
    const double gathering =
        pixels + slices * strips * fetch_cycles + windows * bands * PIPELINE_CYCLES / 2;
    return fmax(weft_coupled(stepping, gathering), filters * strips) / (filters * strips);
}

static weft_tile_cycles tile_cycles(const weft_descriptor *d, const weft_blocking_facts *facts) {
    return (weft_tile_cycles){
        cycles_at(d, facts->array, facts->input_fetch.with[WEFT_ALL_RAW], 1),
        cycles_at(d, facts->array, facts->input_fetch.with[WEFT_ALL_RAW], facts->weight->density)};
}

// As if no weight were zero, each slice were a window, and every read of a buffer met a conflict.
static double most_block_cycles(const weft_block_size *b, const weft_descriptor *d,
                                weft_array array) {
    (void)d;
    double strips = ceil(weft_within_buffer(b->images * b->lines * b->pixels) / array.columns);
    double filters = fmin(b->groups * b->filters, WEFT_WS_FILTERS);
    double runs = weft_within_buffer(b->filter_lines * b->taps);
    double slices = weft_within_buffer(runs * ceil(b->groups * b->channels / WEFT_SLICE));
    double steps = weft_within_buffer(runs * b->channels) / array.rows + slices;
    return strips * (filters * (steps + slices * WEFT_WS_SLICES + array.columns) +
                     slices * (array.columns + WEFT_TILE_OVERHEAD_CYCLES));
}

const weft_host_engine weft_ws_host = {
    .tile_cycles = tile_cycles,
    .takes_filters_singly = true,
    .fetched_lanes = WEFT_SLICE,
    .break_limits = weft_break_held_sums,
    .most_block_cycles = most_block_cycles,
    .area = fitted_area,
    .energy = fitted_energy,
};
