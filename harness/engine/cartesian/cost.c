#include "harness/engine/cartesian/cost.h"

#include <math.h>

enum {
    PASS_CYCLES = 3, // beside its fetches: a cycle each to start, to fetch and to hand over
    UNLOAD_CYCLES = WEFT_CARTESIAN_UNLOAD_CYCLES + 1,
};

// About what a step takes when its products fall into the banks at random.
static const double scattered_step_cycles = 1.12;

// The average phase of an axis.
typedef struct {
    double phases, taps, inputs, unpadded;
} axis;

static axis average_phase(double outputs, double taps, double phases, double reach, double size) {
    axis a = {.phases = fmin(phases, taps)};
    a.taps = taps / a.phases;
    a.inputs = outputs + (a.taps - 1) * reach;
    a.unpadded = fmin(a.inputs, ceil(size));
    return a;
}

// A fiber's last part is half empty on average, unless no element is left out.
static double parts(double elements, double patches, double density, int lanes) {
    const double kept = elements * density;
    return density == 1 ? fmax(ceil(kept / lanes), patches)
                        : fmin(kept, (kept + patches * (lanes - 1) / 2) / lanes);
}

// To multiply a block, with these shares of the operands taking part.
static double block_cycles(const weft_descriptor *d, const weft_blocking_facts *facts,
                           double input_density, double weight_density) {
    const weft_array array = facts->array;
    const axis lines = average_phase(d->block_height, d->block_filter_height, d->phases_height,
                                     d->reach_height, (double)d->height / d->stride_height);
    const axis pixels = average_phase(d->block_width, d->block_filter_width, d->phases_width,
                                      d->reach_width, (double)d->width / d->stride_width);
    const axis *outer = weft_is_upright(d) ? &pixels : &lines;
    const axis *inner = weft_is_upright(d) ? &lines : &pixels;
    const double taps = lines.taps * pixels.taps;
    const double pixel_fetches = d->block_batch * outer->inputs * ceil(inner->inputs / array.rows);
    const double tap_fetches = taps * ceil((double)d->block_filters / array.columns);
    const double pixel_patches = ceil(pixel_fetches / WEFT_PATCH_FETCHES);
    const double tap_patches = ceil(tap_fetches / WEFT_PATCH_FETCHES);

    const double steps = parts(d->block_batch * lines.unpadded * pixels.unpadded, pixel_patches,
                               input_density, array.rows) *
                         parts(taps * d->block_filters, tap_patches, weight_density, array.columns);
    // Where a step has several taps of one filter, neighbouring pixels meet in the same sums. Zeros
    // break that pattern.
    const double crowding =
        fmin(inner->taps, array.columns / fmax(d->block_filters * weight_density, 1));
    const double step_cycles =
        input_density * weight_density == 1 ? fmax(crowding, 1) : scattered_step_cycles;
    const double gathering =
        fmax(tap_patches * pixel_fetches * facts->input_fetch.with[WEFT_ALL_RAW],
             tap_fetches * facts->weight_fetch.with[WEFT_ALL_RAW]) +
        tap_patches * pixel_patches * PASS_CYCLES;
    return d->block_groups * lines.phases * pixels.phases *
           weft_coupled(d->block_channels * steps * step_cycles,
                        ceil((double)d->block_channels / WEFT_PATCH_CHANNELS) * gathering);
}

// The PEs rest while the sums are unloaded, which the stores hold up.
weft_tile_cycles weft_cartesian_tile_cycles(const weft_descriptor *d,
                                            const weft_blocking_facts *facts) {
    const weft_array array = facts->array;
    const double unload = fmin((double)weft_block_filters(d), array.columns) + UNLOAD_CYCLES;
    const double unloading = fmax(facts->tiles * unload / facts->parts, facts->store_cycles);
    const double dense = block_cycles(d, facts, 1, 1);
    const double skipping = block_cycles(d, facts, facts->input->density, facts->weight->density);
    return (weft_tile_cycles){(dense + unloading) / facts->tiles,
                              (skipping + unloading) / facts->tiles};
}
