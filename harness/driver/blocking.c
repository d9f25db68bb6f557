// Searches the blockings that fit for the one of least cost.
#include "harness/driver/blocking.h"

#include <assert.h>
#include <string.h>

#include "golden/job/banks.h"
#include "harness/driver/cost.h"
#include "harness/driver/layout.h"

enum { MAX_SPANS = 96, KNOWN_BANKINGS = 251 };
// Shorter parts of a sum start the array sooner, but none is tried past this ratio to the longest.
enum { PART_RANGE = 4 };

typedef struct {
    int count;
    uint32_t spans[MAX_SPANS];
} span_list;

typedef struct {
    weft_readers readers;
    weft_banking banking;
} known_banking;

typedef struct {
    const weft_planning *planning;
    weft_descriptor trial;
    weft_plan best;
    span_list channels, filter_lines, taps; // that cut a sum
    known_banking known[KNOWN_BANKINGS];
} search;

// Keeps the list in falling order.
static void add_span(span_list *list, int64_t span, int64_t limit) {
    int place = list->count;
    while (place > 0 && list->spans[place - 1] <= span) {
        place--;
    }
    const bool is_listed = place < list->count && list->spans[place] == span;
    if (!is_listed && span >= 1 && span <= limit && list->count < MAX_SPANS) {
        memmove(&list->spans[place + 1], &list->spans[place],
                (size_t)(list->count++ - place) * sizeof *list->spans);
        list->spans[place] = (uint32_t)span;
    }
}

// The span that cuts a rank into as many pieces as `span` does, most evenly, in whole `unit`s.
static int64_t evened(int64_t size, int64_t span, int64_t unit) {
    return weft_divide_up(weft_divide_up(size, weft_divide_up(size, span)), unit) * unit;
}

// Spans worth trying for a rank: those that cut it evenly, in a geometric series, and the same
// rounded to whole tiles.
static span_list spans_for(int64_t size, int64_t limit, int64_t tile) {
    span_list list = {0};
    limit = weft_least(limit, size);
    for (int64_t span = limit; span >= 1; span -= weft_divide_up(span, 3)) {
        add_span(&list, evened(size, span, 1), limit);
        add_span(&list, evened(size, span, tile), limit);
        add_span(&list, span / tile * tile, limit);
    }
    return list;
}

// Channels are read in whole slices, and if compressed in whole chunks or segments.
static span_list channel_spans(int64_t size, int64_t limit) {
    static const int64_t units[] = {WEFT_SLICE, WEFT_CHUNK, WEFT_SEGMENT};
    span_list list = {0};
    for (int64_t power = WEFT_MAX_BUFFER_BYTES; power >= 1; power /= 2) {
        for (int64_t span = power; span > power / 2; span -= weft_divide_up(power, 4)) {
            for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
                const int64_t unit = span < WEFT_SLICE ? span : units[i];
                if (span % unit == 0 && span < size) {
                    add_span(&list, evened(size, span, unit), weft_least(limit, size - 1));
                }
            }
        }
    }
    return list;
}

static weft_banking banking_for(search *state, weft_readers readers) {
    const int64_t key = readers.pitch * 7 + readers.length * 3 + readers.step + readers.count;
    known_banking *known = &state->known[key % KNOWN_BANKINGS];
    if (memcmp(&known->readers, &readers, sizeof readers) != 0) {
        *known = (known_banking){readers, weft_choose_banking(&readers, state->planning->array)};
    }
    return known->banking;
}

// Tries each layout of the weights with the trial's input. False if none fits.
static bool try_weights(search *state, weft_fetch_cycles input) {
    weft_descriptor *d = &state->trial;
    const weft_planning *planning = state->planning;
    uint32_t tried = 0;
    for (weft_alignment alignment = 0; alignment <= WEFT_ALIGN_RUNS; alignment++) {
        if (!weft_lay_out_weights(d, planning->array, alignment)) {
            break;
        }
        if (d->weight_pitch_0 == tried) {
            continue;
        }
        tried = d->weight_pitch_0;
        const weft_banking banking =
            banking_for(state, weft_weight_readers(d, planning->engine, planning->array));
        d->weight_bank_shift = (uint32_t)banking.shift;
        weft_improve_plan(&state->best, d, planning, (weft_fetch_cycles[]){input, banking.cycles});
        if (banking.is_ideal) {
            break;
        }
    }
    return tried > 0;
}

// Readers on two lines take two rounds where they meet.
static weft_fetch_cycles with_conflicts(weft_fetch_cycles cycles, double share) {
    for (int kind = 0; kind < WEFT_FETCH_KINDS; kind++) {
        cycles.with[kind] *= 1 + share;
    }
    return cycles;
}

// False if the trial does not fit the operand buffers.
static bool try_layouts(search *state) {
    weft_descriptor *d = &state->trial;
    const weft_planning *planning = state->planning;
    const weft_array array = planning->array;
    const int readers = planning->geometry.strip_pixels;
    bool fits = false;
    for (weft_alignment alignment = 0; alignment <= WEFT_ALIGN_READERS; alignment++) {
        if (!weft_lay_out_input(d, array, alignment) ||
            !weft_lay_out_weights(d, array, WEFT_ALIGN_NOTHING)) {
            break;
        }
        fits = true;
        const weft_banking banking =
            banking_for(state, weft_input_readers(d, planning->engine, array, readers));
        d->input_bank_shift = (uint32_t)banking.shift;
        const double conflicts = weft_line_conflicts(d, array, readers);
        try_weights(state, with_conflicts(banking.cycles, conflicts));
        if (conflicts > 0 && weft_stagger_lines(d, array, readers)) {
            try_weights(state,
                        with_conflicts(banking.cycles, weft_line_conflicts(d, array, readers)));
        }
        if (banking.is_ideal || d->input_pitch_2 <= WEFT_WORD_BYTES / 2) {
            break;
        }
    }
    return fits;
}

// Cuts one summed rank, from the longest span that fits. False if none does.
static bool try_parts(search *state, uint32_t *span, const span_list *spans) {
    const uint32_t before = *span;
    uint32_t longest = 0;
    for (int i = 0; i < spans->count && spans->spans[i] * PART_RANGE >= longest; i++) {
        *span = spans->spans[i];
        longest = try_layouts(state) && longest == 0 ? *span : longest;
    }
    *span = before;
    return longest > 0;
}

// Cutting the channels keeps the input that neighbouring taps share; cutting the filter keeps runs
// long.
static void try_cut_sums(search *state) {
    weft_descriptor *d = &state->trial;
    const weft_array array = state->planning->array;
    weft_lay_out_input(d, array, WEFT_ALIGN_NOTHING);
    weft_lay_out_weights(d, array, WEFT_ALIGN_NOTHING);
    // An engine that multiplies a box's inputs by all its taps wastes less if the filter is cut.
    const bool may_save_macs =
        state->planning->engine->skips_padding && d->filter_height * (int64_t)d->filter_width > 1;
    if (!may_save_macs &&
        weft_cost_of(weft_least_of_cut_sums(d, state->planning)) >= state->best.cost) {
        return;
    }
    const bool has_one_group = d->block_groups == 1;
    if (has_one_group) {
        try_parts(state, &d->block_channels, &state->channels);
    }
    if (!try_parts(state, &d->block_filter_height, &state->filter_lines)) {
        d->block_filter_height = 1;
        if (!try_parts(state, &d->block_filter_width, &state->taps) && has_one_group &&
            (d->filter_height > 1 || d->filter_width > 1)) {
            d->block_filter_width = 1;
            try_parts(state, &d->block_channels, &state->channels);
        }
    }
}

static bool meets(int64_t wish, int64_t count) {
    return wish == 0 || (count <= wish && 3 * count > 2 * wish);
}

static void try_sums(search *state, bool are_cut) {
    weft_descriptor *d = &state->trial;
    const weft_host_engine *engine = state->planning->engine;
    const weft_block_wish wish = state->planning->wish;
    if (!meets(wish.pixels, weft_block_pixels(d)) || !meets(wish.filters, weft_block_filters(d))) {
        return;
    }
    d->block_filter_height = d->filter_height;
    d->block_filter_width = d->filter_width;
    d->block_channels = d->channels;
    if (engine->lay_out && !engine->lay_out(d, state->planning->array)) {
        return;
    }
    if (are_cut) {
        try_cut_sums(state);
    } else {
        try_layouts(state);
    }
}

// A block takes several images only if they are whole, and several parts of lines only if those
// make a few whole strips.
static void try_pixels(search *state, int64_t limit, bool cuts_sums) {
    weft_descriptor *d = &state->trial;
    const int rows = state->planning->geometry.strip_pixels;
    const span_list widths = spans_for(d->output_width, limit, rows);
    for (int w = 0; w < widths.count; w++) {
        d->block_width = widths.spans[w];
        assert(d->block_width > 0);
        const bool whole_lines = d->block_width == d->output_width;
        const int64_t lines = limit / d->block_width;
        const span_list heights =
            spans_for(d->output_height, whole_lines ? lines : weft_least(lines, rows),
                      rows / weft_common_divisor(d->block_width, rows));
        for (int h = 0; h < heights.count; h++) {
            d->block_height = heights.spans[h];
            const bool whole_images = whole_lines && d->block_height == d->output_height;
            const int64_t image = (int64_t)d->block_width * d->block_height;
            if (!whole_lines && d->block_height > 1 && image % rows != 0) {
                continue;
            }
            const span_list batches = spans_for(d->batch, whole_images ? limit / image : 1,
                                                rows / weft_common_divisor(image, rows));
            for (int n = 0; n < batches.count; n++) {
                d->block_batch = batches.spans[n];
                try_sums(state, cuts_sums);
            }
        }
    }
}

static void try_filters(search *state, bool cuts_sums) {
    weft_descriptor *d = &state->trial;
    const weft_array array = state->planning->array;
    const weft_geometry geometry = state->planning->geometry;
    const int64_t room = weft_box_room(array);
    const int64_t channels = cuts_sums ? 1 : d->channels;
    const int64_t limit = cuts_sums
                              ? geometry.held_filters
                              : weft_least(geometry.block_filters,
                                           room / channels / d->filter_height / d->filter_width);
    const span_list filters = spans_for(d->filters, limit, array.columns);
    for (int m = 0; m < filters.count; m++) {
        d->block_filters = filters.spans[m];
        const span_list groups = spans_for(
            d->groups, d->block_filters == d->filters ? limit / d->filters : 1, array.columns);
        for (int g = 0; g < groups.count; g++) {
            d->block_groups = groups.spans[g];
            try_pixels(state,
                       cuts_sums ? weft_held_pixels(geometry, weft_block_filters(d))
                                 : room / channels / d->block_groups,
                       cuts_sums);
        }
    }
}

void weft_choose_conv_blocks(weft_descriptor *descriptor, const weft_planning *planning) {
    const weft_descriptor *d = descriptor;
    const int64_t room = weft_box_room(planning->array);
    search state = {
        .planning = planning,
        .trial = *d,
        .best = {.descriptor = *d, .cost = INFINITY},
        .channels = channel_spans(d->channels, room),
        .filter_lines = spans_for(d->filter_height, weft_least(d->filter_height - 1, room), 1),
        .taps = spans_for(d->filter_width, weft_least(d->filter_width - 1, room), 1),
    };
    try_filters(&state, false);
    try_filters(&state, true);
    *descriptor = state.best.descriptor;
}
