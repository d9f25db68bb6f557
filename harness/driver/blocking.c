// Searches the blockings that fit for the one of least cost.
#include "harness/driver/blocking.h"

#include <math.h>

enum { MAX_SPANS = 96, BANKINGS = 64 };

typedef struct {
    int count;
    uint32_t spans[MAX_SPANS];
} span_list;

typedef struct {
    int64_t pitch;
    weft_banking banking;
} known_banking;

typedef struct {
    const weft_planning *planning;
    weft_descriptor trial;
    weft_plan best;
    known_banking known[2][BANKINGS]; // for rows and for columns
} search;

static void add_span(span_list *list, int64_t span, int64_t limit) {
    for (int i = 0; i < list->count; i++) {
        if (list->spans[i] == span) {
            return;
        }
    }
    if (span >= 1 && span <= limit && list->count < MAX_SPANS) {
        list->spans[list->count++] = (uint32_t)span;
    }
}

// Spans worth trying for a rank, largest first: those that cut it evenly, in a geometric series,
// and the same rounded to whole tiles.
static span_list spans_for(int64_t size, int64_t limit, int64_t tile) {
    span_list list = {0};
    limit = weft_least(limit, size);
    for (int64_t span = limit; span >= 1; span -= weft_divide_up(span, 3)) {
        const int64_t even = weft_divide_up(size, weft_divide_up(size, span));
        add_span(&list, even, limit);
        add_span(&list, weft_divide_up(even, tile) * tile, limit);
        add_span(&list, span / tile * tile, limit);
    }
    return list;
}

static weft_banking banking_for(search *state, int side, int64_t pitch) {
    const weft_array array = state->planning->array;
    known_banking *known = &state->known[side][pitch % (BANKINGS - 3)];
    if (known->pitch != pitch) {
        *known = (known_banking){
            pitch, weft_choose_banking(
                       pitch, side ? array.columns : state->planning->geometry.strip_pixels,
                       array.buffer_bytes)};
    }
    return known->banking;
}

// The pitch between neighbouring pixels of a tile, along the first rank that has several.
static int64_t row_pitch(const weft_descriptor *d) {
    if (d->block_width > 1) {
        return (int64_t)d->stride_width * d->input_pitch_2;
    }
    return d->block_height > 1 ? (int64_t)d->stride_height * d->input_pitch_1 : d->input_pitch_0;
}

static void try_layout(search *state, double fetch_cycles) {
    weft_improve_plan(&state->best, &state->trial, state->planning, fetch_cycles);
}

// False if the trial does not fit the operand buffers.
static bool try_trial(search *state) {
    weft_descriptor *d = &state->trial;
    const weft_array array = state->planning->array;
    const weft_host_engine *engine = state->planning->engine;
    const int readers = state->planning->geometry.strip_pixels;
    if (engine->lay_out && !engine->lay_out(d, array)) {
        return true; // no shorter sum would help
    }
    for (int padded = 0; padded < 2; padded++) {
        if (!weft_lay_out_block(d, array, padded)) {
            return padded;
        }
        const weft_banking rows = banking_for(state, 0, row_pitch(d));
        // Neighbouring slices of one filter never meet in a bank.
        const weft_banking columns = engine->takes_filters_singly
                                         ? (weft_banking){0, 1}
                                         : banking_for(state, 1, d->weight_pitch_0);
        d->input_bank_shift = (uint32_t)rows.shift;
        d->weight_bank_shift = (uint32_t)columns.shift;
        const double conflicts = weft_line_conflicts(d, readers);
        try_layout(state, fmax(rows.cycles + conflicts, columns.cycles));
        if (conflicts > 0 && weft_stagger_lines(d, array, readers)) {
            try_layout(state, fmax(rows.cycles + weft_line_conflicts(d, readers), columns.cycles));
        }
        if (rows.cycles == 1 && columns.cycles == 1) {
            break;
        }
    }
    return true;
}

// A block takes several images only if they are whole, and parts of lines only few at a time.
static void try_pixels(search *state, int64_t limit, bool (*next)(search *)) {
    weft_descriptor *d = &state->trial;
    const int rows = state->planning->geometry.strip_pixels;
    const span_list widths = spans_for(d->output_width, limit, rows);
    for (int w = 0; w < widths.count; w++) {
        d->block_width = widths.spans[w];
        const bool whole_lines = d->block_width == d->output_width;
        int64_t lines_to_tile = 1;
        while (lines_to_tile * d->block_width % rows != 0) {
            lines_to_tile++;
        }
        const span_list heights = spans_for(
            d->output_height, weft_least(limit / d->block_width, whole_lines ? limit : rows),
            lines_to_tile);
        for (int h = 0; h < heights.count; h++) {
            d->block_height = heights.spans[h];
            const bool whole_images = whole_lines && d->block_height == d->output_height;
            const span_list batches = spans_for(
                d->batch, whole_images ? limit / d->block_width / d->block_height : 1, rows);
            for (int n = 0; n < batches.count; n++) {
                d->block_batch = batches.spans[n];
                next(state);
            }
        }
    }
}

static bool try_cut_sums(search *state);

static void try_filters(search *state, int64_t limit, int64_t pixel_limit, bool (*next)(search *)) {
    weft_descriptor *d = &state->trial;
    const int columns = state->planning->array.columns;
    const span_list filters = spans_for(d->filters, limit, columns);
    for (int m = 0; m < filters.count; m++) {
        d->block_filters = filters.spans[m];
        const span_list groups =
            spans_for(d->groups, d->block_filters == d->filters ? limit / d->filters : 1, columns);
        for (int g = 0; g < groups.count; g++) {
            d->block_groups = groups.spans[g];
            const int64_t held = weft_held_pixels(state->planning->geometry, weft_block_filters(d));
            try_pixels(state, next == try_cut_sums ? held : pixel_limit, next);
        }
    }
}

static bool try_whole_sums(search *state) {
    weft_descriptor *d = &state->trial;
    d->block_filter_height = d->filter_height;
    d->block_filter_width = d->filter_width;
    d->block_channels = d->channels;
    return try_trial(state);
}

// Shrinks one summed rank until the block fits; false if even a span of 1 does not.
static bool try_shrinking(search *state, uint32_t *span, uint32_t size, int64_t tile) {
    const span_list spans = spans_for(size, weft_box_room(state->planning->array), tile);
    int fitted = 0;
    for (int i = 0; i < spans.count && fitted < 3; i++) {
        *span = spans.spans[i];
        fitted += try_trial(state);
    }
    return fitted > 0;
}

static bool try_cut_sums(search *state) {
    weft_descriptor *d = &state->trial;
    if (try_whole_sums(state)) {
        return true;
    }
    if (d->block_groups == 1) {
        try_shrinking(state, &d->block_channels, d->channels, WEFT_WINDOW);
        // A compressed run is read in whole chunks, of which a segment is the longest.
        if (d->channels > WEFT_SEGMENT) {
            try_shrinking(state, &d->block_channels, d->channels, WEFT_SEGMENT);
        }
        d->block_channels = d->channels;
    }
    return try_shrinking(state, &d->block_filter_height, d->filter_height, 1) ||
           try_shrinking(state, &d->block_filter_width, d->filter_width, 1) ||
           (d->block_groups == 1 &&
            try_shrinking(state, &d->block_channels, d->channels, WEFT_WINDOW));
}

void weft_choose_conv_blocks(weft_descriptor *descriptor, const weft_planning *planning) {
    search state = {
        planning, *descriptor, {*descriptor, {INFINITY, INFINITY, INFINITY}, INFINITY}, {{{0}}}};
    const weft_geometry limits = planning->geometry;
    try_filters(&state, limits.block_filters, weft_box_room(planning->array), try_whole_sums);
    try_filters(&state, limits.held_filters, limits.held_pixels, try_cut_sums);
    *descriptor = state.best.descriptor;
}
