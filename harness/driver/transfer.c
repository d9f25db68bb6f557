#include "harness/driver/transfer.h"

#include <math.h>

#include "golden/formats/image.h"

enum {
    TRIP_CYCLES = 7,      // that a request and its answer spend on chip
    PLAIN_RUN_CYCLES = 2, // to launch a run, and grant its burst
};

// The decoder's pieces for each coordinate. No piece spans two lines, or more than so many bytes.
static double pieces_of(weft_format format, double density, double bytes, weft_array array) {
    const weft_piece_limits limits = weft_piece_limits_of(array);
    if (format == WEFT_FORMAT_CSR) {
        const double occupied = 1 - pow(1 - density, limits.lanes);
        const double part_full = occupied * (limits.records - 1) / 2;
        return fmax(occupied, (density * limits.lanes + part_full) / limits.records) / limits.lanes;
    }
    if (format == WEFT_FORMAT_RLE) {
        // A segment's lines up to its last non-zero each have an entry.
        const double nonzeros = density * WEFT_SEGMENT;
        const double reached = 1 + expm1(-nonzeros) / nonzeros;
        const double taken = WEFT_RLE_GROUP_BYTES * (limits.groups - 0.5);
        return fmax(reached / limits.lanes, bytes / taken + reached / limits.lanes / 2);
    }
    const int mask = format == WEFT_FORMAT_DENSE ? 0 : WEFT_FIELD_BYTES;
    return fmax(1.0 / limits.lanes, bytes / (limits.values + mask));
}

static weft_storage storage_of(const weft_tensor *tensor, weft_format format, weft_array array) {
    const int64_t size = weft_tensor_size(tensor);
    const double density = fmax((double)weft_tensor_nonzeros(tensor), 1) / (double)size;
    const int64_t table = weft_has_pointers(format) ? weft_table_bytes(format, size) : 0;
    const double bytes = format == WEFT_FORMAT_TWO_OF_FOUR
                             ? (double)WEFT_TWO_OF_FOUR_WORD_BYTES / WEFT_WINDOW
                             : (double)(weft_image_bytes(tensor, format) - table) / (double)size;
    return (weft_storage){format, bytes, pieces_of(format, density, bytes, array)};
}

weft_storage_list weft_storages_for(const weft_tensor *tensor, weft_format given, bool is_free,
                                    weft_array array) {
    // From the shortest chunk to the longest. Where `rle` or `2:4` is not the smallest, one of
    // these is smaller and decodes as fast.
    static const weft_format others[] = {WEFT_FORMAT_DENSE, WEFT_FORMAT_BITMASK, WEFT_FORMAT_CSR};
    weft_storage_list list = {1, {storage_of(tensor, given, array)}};
    double fewest_bytes = INFINITY, fewest_pieces = INFINITY;
    for (size_t i = 0; is_free && i < sizeof others / sizeof *others; i++) {
        const weft_storage other = storage_of(tensor, others[i], array);
        if (other.format != given && (other.bytes < fewest_bytes || other.pieces < fewest_pieces)) {
            list.at[list.count++] = other;
        }
        fewest_bytes = fmin(fewest_bytes, other.bytes);
        fewest_pieces = fmin(fewest_pieces, other.pieces);
    }
    return list;
}

double weft_bus_cycles(double bytes, const weft_planning *planning) {
    return bytes / ((double)planning->memory.bandwidth / WEFT_BANDWIDTH_UNIT);
}

double weft_trip_cycles(const weft_planning *planning) {
    return (double)planning->memory.latency + TRIP_CYCLES;
}

// What a span gains on average when it is rounded out to whole `unit`s, a power of two. `offsets`
// is the OR of its length and of the steps between the places where it can start.
static double rounding(int64_t offsets, int64_t unit) {
    offsets |= unit;
    return (double)(unit - (offsets & -offsets));
}

weft_transfer weft_load_transfer(const weft_box *box, int64_t size, const weft_storage *storage,
                                 const weft_planning *planning) {
    int64_t offsets = box->length;
    for (int rank = 0; rank < 3; rank++) {
        // A run that holds all of a rank starts at no other place in it.
        offsets |= box->length < (rank > 0 ? box->stride[rank - 1] : size) ? box->stride[rank] : 0;
    }
    const int beat = planning->array.bus_bytes;
    const bool is_pointed = weft_has_pointers(storage->format);
    const double coordinates = weft_lesser(
        (double)box->length + rounding(offsets, weft_chunk_size(storage->format)), (double)size);
    const bool is_dense = storage->format == WEFT_FORMAT_DENSE;
    const double data = coordinates * storage->bytes + rounding(is_dense ? offsets : 1, beat);
    // A run's two pointers may lie in one beat.
    const double apart = coordinates / (double)weft_chunk_size(storage->format) * WEFT_FIELD_BYTES;
    const double pointer_beats = is_pointed ? 1 + weft_lesser(apart / beat, 1) : 0;
    const double bytes = data + pointer_beats * beat;

    const int line = weft_line_bytes(planning->array);
    const double split =
        rounding(box->length | box->pitch[0] | box->pitch[1] | box->pitch[2], line);
    const double pieces = coordinates * storage->pieces + split / line;
    // Only so many runs and beats can wait for the memory at once.
    const double waiting = weft_trip_cycles(planning) *
                           weft_greater(1.0 / weft_queued_runs(planning->array),
                                        data / beat / (WEFT_READ_QUEUE - WEFT_BURST_BEATS));
    const double run = weft_greater(weft_greater(pieces, waiting),
                                    weft_greater(pointer_beats + 1, PLAIN_RUN_CYCLES));
    const double runs = (double)weft_box_runs(box);
    return (weft_transfer){runs * bytes, weft_bus_cycles(runs * bytes, planning),
                           runs * run + WEFT_BOX_SETUP_CYCLES};
}

weft_transfer weft_constants_transfer(const weft_descriptor *d, const weft_planning *planning) {
    const int64_t table = (int64_t)sizeof(int32_t) * weft_block_filters(d);
    const double tables = d->has_bias + 2.0 * d->requantise;
    const double bytes = tables * ((double)table + rounding(table, planning->array.bus_bytes));
    return (weft_transfer){
        bytes, weft_bus_cycles(bytes, planning),
        tables * (double)weft_greatest(table / WEFT_SHORT_LINE_BYTES, WEFT_BOX_SETUP_CYCLES) +
            tables};
}

bool weft_has_long_strips(const weft_descriptor *d) {
    return 2 * weft_block_filters(d) * weft_result_bytes(d) > WEFT_STRIP_BYTES;
}

// Of a pixel in so many beats. Each holds its place in the queue while its residual is read.
static double finishing_cycles(const weft_descriptor *d, const weft_planning *planning,
                               double beats) {
    const double steps = (double)d->groups * d->filters / WEFT_FINISHER_LANES;
    const double wait = WEFT_FINISHER_QUEUE_CYCLES + WEFT_FINISHER_CYCLES +
                        (d->adds_residual ? weft_trip_cycles(planning) : 0);
    return weft_greater(steps, (steps + beats * wait) / weft_finisher_beats(planning->array));
}

weft_transfer weft_store_transfer(const weft_descriptor *d, const weft_planning *planning) {
    const int beat = planning->array.bus_bytes;
    const int64_t part = weft_block_filters(d) * weft_result_bytes(d);
    const double parts = (double)(weft_divide_up(d->groups, d->block_groups) *
                                  weft_divide_up(d->filters, d->block_filters));
    const double pixels = (double)d->batch * d->output_height * d->output_width;
    const double touched = d->output_stride_2 + parts * rounding(part | d->output_stride_2, beat);
    // Whole pixels share their beats and bursts, as far as the block's line goes.
    const int64_t line = (int64_t)d->block_width * d->output_stride_2;
    const bool is_cut = d->block_width < d->output_width;
    const double bytes =
        parts > 1 ? touched
                  : d->output_stride_2 + (is_cut ? rounding(line, beat) / d->block_width : 0);
    const double bursts = (parts > 1 ? parts : 0) + bytes / beat / WEFT_WRITE_BURST_BEATS;
    const double trip = weft_trip_cycles(planning);
    // A strip is drained and then packed, and two that are not long overlap.
    const weft_geometry geometry = planning->geometry;
    const double draining =
        (double)d->groups * d->filters / weft_filters_in_step(d, geometry, !weft_cuts_sums(d));
    const double turn =
        touched / beat + (draining + parts * WEFT_STRIP_CYCLES) /
                             (double)weft_least(geometry.strip_pixels, weft_block_pixels(d));
    const double packing = weft_has_long_strips(d) ? turn : weft_greater(touched / beat, turn / 2);
    const double moved = d->adds_residual ? 2 * bytes : bytes;
    const double finishing = weft_finishes(d) ? finishing_cycles(d, planning, bytes / beat) : 0;
    return (weft_transfer){
        pixels * moved, weft_bus_cycles(pixels * moved, planning),
        pixels * weft_greater(weft_greater(packing, finishing), bursts * trip / WEFT_WRITE_BURSTS)};
}

weft_transfer weft_staging_transfer(const weft_descriptor *d, const weft_planning *planning) {
    if (d->output_format == WEFT_FORMAT_DENSE || weft_results_come_in_order(d)) {
        return (weft_transfer){0};
    }
    const double bytes = 2.0 * d->result_count;
    // A word's steps: its mask, and for each beat a take and the values.
    const int64_t steps = 1 + 2 * weft_divide_up(WEFT_WINDOW, planning->array.bus_bytes);
    return (weft_transfer){bytes, weft_bus_cycles(bytes, planning),
                           (double)(d->result_count * steps) / WEFT_WINDOW};
}
