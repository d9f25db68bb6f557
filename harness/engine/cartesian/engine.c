#include <math.h>

#include "harness/engine/cartesian/cost.h"
#include "harness/engine/cartesian/fitted_area.h"
#include "harness/engine/cartesian/fitted_energy.h"

enum { PASS_OVERHEAD_CYCLES = 8 };

// With the default banks, the sums of `rows` pixels of `columns` neighbouring filters then lie in
// different ones.
static bool lay_out(weft_descriptor *d, weft_array array) {
    int64_t strips = weft_divide_up(weft_block_pixels(d), array.rows);
    while (weft_common_divisor(strips, 2LL * array.columns) != 1) {
        strips++;
    }
    d->sum_pitch = (uint32_t)(strips * array.rows);
    return strips * array.rows * weft_block_filters(d) <= WEFT_ACCUMULATORS;
}

static void draw_layout(weft_descriptor *d, weft_random *random) {
    d->sum_pitch = (uint32_t)(weft_block_pixels(d) + weft_draw_small(random, 9) - 1);
}

static void break_limits(weft_breaker *b) {
    WEFT_ZERO(phases_height);
    WEFT_ZERO(phases_width);
    WEFT_ZERO(input_pitch_1);
    WEFT_ZERO(input_pitch_2);
    for (int round = 0; round < 2; round++) {
        *weft_draw_pixel_rank(b, weft_add_small_fault(b, "more pixels than `sum_pitch`")) =
            round ? 4096 : 2;
        weft_descriptor *d = weft_add_small_fault(b, "more sums than accumulators");
        d->sum_pitch = WEFT_ACCUMULATORS / 2 + 1;
        *weft_draw_filter_rank(b, d) = round ? 4096 : 2;
    }
}

// As if each pixel were a fetch of its own, and all products met in one bank.
static double most_block_cycles(const weft_block_size *b, const weft_descriptor *d,
                                weft_array array) {
    double inputs =
        weft_within_buffer(b->images * (b->lines + (b->filter_lines - 1) * d->reach_height) *
                           (b->pixels + (b->taps - 1) * d->reach_width));
    double taps = weft_within_buffer(b->groups * b->filters * b->filter_lines * b->taps);
    double channels = weft_within_buffer(b->channels);
    double gathering = (inputs + PASS_OVERHEAD_CYCLES) * ceil(channels / WEFT_PATCH_CHANNELS);
    double sums = fmin(inputs * b->groups * b->filters, WEFT_ACCUMULATORS);
    return taps * (inputs * channels + gathering) + sums * (array.rows + PASS_OVERHEAD_CYCLES);
}

const weft_host_engine weft_cartesian_host = {
    .tile_cycles = weft_cartesian_tile_cycles,
    .fetched_lanes = WEFT_PATCH_CHANNELS,
    .lay_out = lay_out,
    .draw_layout = draw_layout,
    .break_limits = break_limits,
    .most_block_cycles = most_block_cycles,
    .skips_padding = true,
    .area = fitted_area,
    .energy = fitted_energy,
};
