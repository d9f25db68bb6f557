// Where a block lies in the operand buffers.
#include "harness/driver/blocking.h"

enum { PAIR = 2 * WEFT_WINDOW, SHIFTS = 8, SAMPLES = 8 };

static int64_t pad(int64_t pitch) {
    return weft_divide_up(pitch, PAIR) * PAIR;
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
    const int64_t image = weft_least(lines, d->height) * pitch;
    if (image > WEFT_MAX_BOX_BYTES) {
        return false;
    }
    d->input_pitch_0 = (uint32_t)image;
    d->input_pitch_1 = (uint32_t)pitch;
    return weft_input_box_fits(d, d->block_batch, lines, reached_pixels(d), weft_box_room(array));
}

bool weft_lay_out_block(weft_descriptor *descriptor, weft_array array, bool padded) {
    const int64_t room = weft_box_room(array);
    weft_descriptor *d = descriptor;
    const int64_t pixels = weft_least(reached_pixels(d), d->width);
    const int64_t pixel = (int64_t)d->block_groups * d->block_channels;
    // Where a line has one pixel, as in a matmul, neighbouring readers are a line apart.
    const int64_t line = padded && d->block_width == 1 ? pad(pixels * pixel) : pixels * pixel;
    const int64_t filter_line = (int64_t)d->block_filter_width * d->block_channels;
    const int64_t filter = d->block_filter_height * filter_line;
    const int64_t filter_pitch = padded ? pad(filter) : filter;
    if (line > room || (int64_t)d->block_groups * d->block_filters * filter_pitch > room) {
        return false;
    }
    d->input_pitch_2 = (uint32_t)pixel;
    d->weight_pitch_0 = (uint32_t)filter_pitch;
    d->weight_pitch_1 = (uint32_t)filter_line;
    d->weight_pitch_2 = d->block_channels;
    return weft_space_lines(d, array, line);
}

bool weft_accept_blocking(weft_descriptor *descriptor, weft_problem problem, weft_array array) {
    descriptor->stage_results =
        descriptor->output_format != WEFT_FORMAT_DENSE && !weft_results_come_in_order(descriptor);
    return weft_descriptor_matches(descriptor, problem, array);
}

static int64_t fetch_cycles(int64_t first, int64_t pitch, int readers, int shift,
                            int buffer_bytes) {
    int64_t demand[2 * WEFT_MAX_ARRAY_SIDE] = {0};
    int64_t cycles = 1;
    int64_t word = 0;
    for (int reader = 0; reader < readers && first + reader * pitch < buffer_bytes; reader++) {
        const int64_t address = first + reader * pitch;
        const int64_t end = weft_divide_up(address + WEFT_WINDOW, WEFT_WINDOW);
        for (word = weft_greatest(word, address / WEFT_WINDOW); word < end; word++) {
            cycles =
                weft_greatest(cycles, ++demand[weft_bank_of(word, readers, shift, buffer_bytes)]);
        }
    }
    return cycles;
}

weft_banking weft_choose_banking(int64_t pitch, int readers, int buffer_bytes) {
    weft_banking best = {0, readers + 1};
    for (int shift = 0; shift < SHIFTS && best.cycles > 1; shift++) {
        int64_t cycles = 0;
        for (int64_t sample = 0; sample < SAMPLES; sample++) {
            cycles += fetch_cycles(sample * (readers * pitch % PAIR + 3LL * WEFT_WINDOW), pitch,
                                   readers, shift, buffer_bytes);
        }
        if ((double)cycles / SAMPLES < best.cycles) {
            best = (weft_banking){shift, (double)cycles / SAMPLES};
        }
    }
    return best;
}

// Addresses that lie this far apart are in the same bank.
static int64_t bank_period(const weft_descriptor *d, int readers) {
    return (int64_t)PAIR * weft_banks_of_one_parity(readers) << d->input_bank_shift;
}

// Whether a line's first reader has the bank that one more reader on the line before would have.
static bool lines_follow_on(const weft_descriptor *d, int64_t width, int64_t line, int64_t period) {
    const int64_t along = width * d->stride_width * d->input_pitch_2;
    return (line * d->stride_height - along) % period == 0;
}

// For the blocks of one width.
static double line_conflicts(const weft_descriptor *d, int64_t width, int readers) {
    if (width == 0 || lines_follow_on(d, width, d->input_pitch_1, bank_period(d, readers))) {
        return 0;
    }
    const int64_t crossing = readers - weft_common_divisor(width, readers);
    return (double)weft_least(crossing, width) / (double)width;
}

double weft_line_conflicts(const weft_descriptor *descriptor, int readers) {
    const weft_descriptor *d = descriptor;
    if (d->block_width == 1 || d->block_height == 1 || d->input_pitch_2 < WEFT_WINDOW) {
        return 0;
    }
    const uint32_t rest = d->output_width % d->block_width;
    return (line_conflicts(d, d->block_width, readers) * (d->output_width - rest) +
            line_conflicts(d, rest, readers) * rest) /
           d->output_width;
}

bool weft_stagger_lines(weft_descriptor *descriptor, weft_array array, int readers) {
    weft_descriptor *d = descriptor;
    const int64_t period = bank_period(d, readers);
    for (int64_t line = d->input_pitch_1; line <= weft_box_room(array); line += d->input_pitch_2) {
        if (lines_follow_on(d, d->block_width, line, period)) {
            return weft_space_lines(d, array, line);
        }
    }
    return false;
}
