#include "harness/driver/layout.h"

#include <math.h>

#include "golden/job/banks.h"

enum { SAMPLES = 4, MAX_STAGGERS = 256 };

static int64_t aligned(int64_t pitch, bool is_aligned) {
    const int64_t unit = pitch > WEFT_PAIR_BYTES ? WEFT_SLICE : WEFT_PAIR_BYTES;
    return is_aligned ? weft_divide_up(pitch, unit) * unit : pitch;
}

static int64_t lowest_bit(int64_t value) {
    return value & -value;
}

// The input that a block reaches, padding included.
static int64_t reached_lines(const weft_descriptor *d) {
    return (d->block_height - 1LL) * d->stride_height +
           (d->block_filter_height - 1LL) * d->dilation_height + 1;
}

static int64_t reached_pixels(const weft_descriptor *d) {
    return (d->block_width - 1LL) * d->stride_width +
           (d->block_filter_width - 1LL) * d->dilation_width + 1;
}

bool weft_space_lines(weft_descriptor *d, weft_array array, int64_t pitch) {
    const int64_t lines = reached_lines(d);
    const int64_t held_lines = weft_least(lines, d->height);
    if (pitch > WEFT_MAX_BOX_BYTES || held_lines * pitch > WEFT_MAX_BOX_BYTES) {
        return false;
    }
    d->input_pitch_0 = (uint32_t)(held_lines * pitch);
    d->input_pitch_1 = (uint32_t)pitch;
    return weft_input_box_fits(d, d->block_batch, lines, reached_pixels(d), weft_box_room(array));
}

bool weft_lay_out_input(weft_descriptor *d, weft_array array, weft_alignment alignment) {
    const int64_t pixel =
        aligned((int64_t)d->block_groups * d->block_channels, alignment != WEFT_ALIGN_NOTHING);
    d->input_pitch_2 = (uint32_t)pixel;
    return weft_space_lines(d, array, weft_least(reached_pixels(d), d->width) * pixel);
}

bool weft_lay_out_weights(weft_descriptor *d, weft_array array, weft_alignment alignment) {
    const bool aligns_runs = alignment == WEFT_ALIGN_RUNS;
    const bool may_fuse = d->dilation_width == 1 && d->input_pitch_2 == d->block_channels;
    const int64_t tap = aligned(d->block_channels, aligns_runs && !may_fuse);
    const int64_t line = aligned(d->block_filter_width * tap, aligns_runs);
    const int64_t filter = aligned(d->block_filter_height * line, alignment != WEFT_ALIGN_NOTHING);
    d->weight_pitch_0 = (uint32_t)filter;
    d->weight_pitch_1 = (uint32_t)line;
    d->weight_pitch_2 = (uint32_t)tap;
    return filter <= weft_box_room(array) / weft_block_filters(d);
}

// `offsets` is the OR of all steps between the starts of runs.
static int64_t step_of(int64_t offsets) {
    return lowest_bit(offsets | WEFT_SLICE);
}

weft_readers weft_input_readers(const weft_descriptor *d, const weft_host_engine *engine,
                                weft_array array, int count) {
    const weft_block_runs runs = weft_runs_in_tile(d, array.columns);
    const bool has_pixels = d->block_width > 1 || runs.count > 1;
    const bool has_lines = d->block_height > 1 || d->block_filter_height > 1 || d->block_batch > 1;
    // Neighbours lie along the first rank that has several.
    const int64_t pitch = d->block_width > 1    ? (int64_t)d->stride_width * d->input_pitch_2
                          : d->block_height > 1 ? (int64_t)d->stride_height * d->input_pitch_1
                                                : d->input_pitch_0;
    const int64_t offsets = (has_pixels ? d->input_pitch_2 : 0) |
                            (has_lines ? d->input_pitch_1 : 0) |
                            (d->block_groups > 1 ? runs.length : 0);
    return (weft_readers){weft_block_pixels(d) > 1 ? count : 1, pitch, runs.length,
                          engine->fetched_lanes, step_of(offsets)};
}

weft_readers weft_weight_readers(const weft_descriptor *d, const weft_host_engine *engine,
                                 weft_array array) {
    if (engine->takes_filters_singly) {
        return (weft_readers){1, WEFT_SLICE, WEFT_SLICE, WEFT_SLICE, WEFT_SLICE};
    }
    const weft_block_runs runs = weft_runs_in_tile(d, 1);
    const int64_t offsets = d->weight_pitch_0 | (runs.count > 1 ? d->weight_pitch_2 : 0) |
                            (d->block_filter_height > 1 ? d->weight_pitch_1 : 0);
    return (weft_readers){array.columns, d->weight_pitch_0, runs.length, engine->fetched_lanes,
                          step_of(offsets)};
}

static weft_slot slot_at(int64_t address, int kind) {
    const bool packs =
        kind == WEFT_SOME_PACKED ? address / WEFT_SLICE * 5 % 7 < 3 : kind == WEFT_ALL_PACKED;
    return packs ? WEFT_SLOT_PACKED : WEFT_SLOT_RAW;
}

// Of fetches of so many lanes, from starts that are spread over the banks and within a slot.
static double sample_fetches(const weft_readers *readers, weft_banks banks, int64_t lanes,
                             int kind) {
    const int64_t samples = weft_least(WEFT_SLICE / readers->step, SAMPLES);
    int cycles = 0;
    for (int64_t sample = 0; sample < samples; sample++) {
        const int64_t first = sample * (WEFT_SLICE + (WEFT_WORD_BYTES | readers->step));
        weft_request requests[WEFT_MAX_ARRAY_SIDE];
        for (int reader = 0; reader < readers->count; reader++) {
            const int64_t address = (first & -readers->step) + reader * readers->pitch;
            requests[reader] =
                weft_request_at(address, (uint32_t)weft_low_ones(lanes), slot_at(address, kind),
                                slot_at(address + WEFT_SLICE, kind));
        }
        cycles += weft_count_rounds(banks, requests, (int)readers->count).cycles;
    }
    return (double)cycles / (double)samples;
}

static double mean_cycles(const weft_readers *readers, weft_banks banks, int kind) {
    const int64_t whole = readers->length / readers->lanes, rest = readers->length % readers->lanes;
    return ((whole ? (double)whole * sample_fetches(readers, banks, readers->lanes, kind) : 0) +
            (rest ? sample_fetches(readers, banks, rest, kind) : 0)) /
           (double)(whole + (rest > 0));
}

weft_banking weft_choose_banking(const weft_readers *readers, weft_array array) {
    // A whole number of pairs has one right shift. Otherwise that of a pitch nearby may serve.
    const int64_t pairs = weft_divide_up(readers->pitch, WEFT_PAIR_BYTES);
    const int64_t nearby[] = {pairs, weft_greatest(pairs - 1, 1), 1};
    const int tries = readers->pitch % WEFT_PAIR_BYTES == 0 ? 1 : sizeof nearby / sizeof *nearby;
    weft_banking best = {.cycles.with[WEFT_ALL_RAW] = INFINITY};
    for (int i = 0; i < tries; i++) {
        const int64_t shift = weft_least(weft_lowest_one((uint64_t)nearby[i]), WEFT_MAX_BANK_SHIFT);
        const weft_banks banks = weft_banks_for(array, (int)readers->count, (int)shift);
        if (mean_cycles(readers, banks, WEFT_ALL_RAW) < best.cycles.with[WEFT_ALL_RAW]) {
            best.shift = banks.shift;
            for (int kind = 0; kind < WEFT_FETCH_KINDS; kind++) {
                best.cycles.with[kind] = mean_cycles(readers, banks, kind);
            }
        }
    }
    best.is_ideal = readers->step == WEFT_SLICE || best.cycles.with[WEFT_ALL_RAW] == 1;
    return best;
}

// Addresses that lie this far apart are in the same bank.
static int64_t bank_period(const weft_descriptor *d, weft_array array, int readers) {
    return (int64_t)WEFT_PAIR_BYTES
           << (weft_banks_for(array, readers, 0).bits + d->input_bank_shift);
}

static int64_t line_of_readers(const weft_descriptor *d, int64_t width) {
    return width * d->stride_width * d->input_pitch_2;
}

// Whether a line's first reader has the bank that one more reader on the line before would have.
// That is of no use to readers that share their words with their neighbours.
static bool lines_follow_on(const weft_descriptor *d, int64_t width, int64_t line, int64_t period) {
    return line_of_readers(d, 1) >= WEFT_WORD_BYTES &&
           ((line * d->stride_height - line_of_readers(d, width)) & (period - 1)) == 0;
}

// For the blocks of one width.
static double line_conflicts(const weft_descriptor *d, int64_t width, int readers, int64_t period) {
    if (width == 0 || lines_follow_on(d, width, d->input_pitch_1, period)) {
        return 0;
    }
    // Readers that lie close together leave most banks free.
    const double crowding =
        weft_lesser(2 * (double)line_of_readers(d, readers) / (double)period, 1);
    const int64_t crossing = readers - weft_common_divisor(width, readers);
    return crowding * (double)weft_least(crossing, width) / (double)width;
}

double weft_line_conflicts(const weft_descriptor *d, weft_array array, int readers) {
    if (d->block_width == 1 || d->block_height == 1) {
        return 0;
    }
    const int64_t period = bank_period(d, array, readers);
    const uint32_t rest = d->output_width % d->block_width;
    return (line_conflicts(d, d->block_width, readers, period) * (d->output_width - rest) +
            line_conflicts(d, rest, readers, period) * rest) /
           d->output_width;
}

bool weft_stagger_lines(weft_descriptor *d, weft_array array, int readers) {
    const int64_t period = bank_period(d, array, readers);
    const int64_t step = weft_greatest(
        lowest_bit(line_of_readers(d, d->block_width) | period) / lowest_bit(d->stride_height), 1);
    const int64_t first = weft_divide_up(d->input_pitch_1, step) * step;
    for (int64_t line = first; line < first + weft_least(period, MAX_STAGGERS * step);
         line += step) {
        if (lines_follow_on(d, d->block_width, line, period)) {
            return weft_space_lines(d, array, line);
        }
    }
    return false;
}
