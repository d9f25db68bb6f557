#include "harness/engine/breaker.h"

#include <assert.h>

#include "golden/job/dataflow.h"

weft_descriptor *weft_add_fault(weft_breaker *b, const char *fault) {
    weft_bad_descriptors *bad = b->bad;
    assert(bad->count < WEFT_MAX_BAD_DESCRIPTORS);
    bad->faults[bad->count] = fault;
    bad->descriptors[bad->count] = *b->good;
    return &bad->descriptors[bad->count++];
}

weft_descriptor *weft_add_small_fault(weft_breaker *b, const char *fault) {
    weft_descriptor *d = weft_add_fault(b, fault);
    d->block_batch = d->block_height = d->block_width = d->block_groups = d->block_filters = 1;
    d->block_channels = d->block_filter_height = d->block_filter_width = d->sum_pitch = 1;
    d->channels = d->filter_height = d->filter_width = d->filters = 1;
    return d;
}

uint32_t *weft_draw_pixel_rank(weft_breaker *b, weft_descriptor *d) {
    return WEFT_PICK_OF(uint32_t *, &b->random, &d->block_batch, &d->block_height, &d->block_width);
}

uint32_t *weft_draw_filter_rank(weft_breaker *b, weft_descriptor *d) {
    return WEFT_PICK_OF(uint32_t *, &b->random, &d->block_groups, &d->block_filters);
}

void weft_break_held_sums(weft_breaker *b) {
    const weft_geometry engine = weft_geometry_of(b->good, b->array);
    for (int round = 0; round < 2; round++) {
        weft_descriptor *d = weft_add_small_fault(b, "cut sums of too many pixels");
        *WEFT_PICK_OF(uint32_t *, &b->random, &d->channels, &d->filter_height, &d->filter_width) =
            2;
        *weft_draw_pixel_rank(b, d) = round ? 128 : (uint32_t)engine.held_pixels + 1;

        d = weft_add_small_fault(b, "more filters in a block than the engine holds");
        d->filter_width += engine.held_filters < engine.block_filters; // cuts the sums
        *weft_draw_filter_rank(b, d) = round ? 64 : (uint32_t)engine.held_filters + 1;
    }
}

void weft_break_partial_sums(weft_breaker *b) {
    const weft_geometry engine = weft_geometry_of(b->good, b->array);
    weft_descriptor *d = weft_add_small_fault(b, "more partial sums than the storer holds");
    *WEFT_PICK_OF(uint32_t *, &b->random, &d->channels, &d->filter_height, &d->filter_width) = 2;
    d->filters = d->block_filters = (uint32_t)weft_draw(&b->random, 1, engine.block_filters);
    // The input is one pixel and the rest padding, so that the operands still fit.
    d->height = d->width = d->input_pitch_2 = d->weight_pitch_0 = 1;
    d->output_width = d->block_width = (uint32_t)weft_held_pixels(engine, d->filters) + 1;
}
