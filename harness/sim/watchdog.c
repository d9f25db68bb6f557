#include "harness/sim/watchdog.h"

#include <inttypes.h>
#include <math.h>

#include "harness/engine/engine.h"
#include "harness/sim/handshake.h"

enum {
    BLOCK_OVERHEAD_CYCLES = 1000, // to work out its place, and to fill and empty the pipelines
    SOFTMAX_CYCLES = 64,
};

static double extent(uint32_t of_block, uint32_t of_layer) {
    return fmax(1, fmin(of_block, of_layer));
}

static double block_cycles(const weft_block_size *b, const weft_descriptor *d, weft_array array) {
    return weft_host_engine_of(array)->most_block_cycles(b, d, array) + BLOCK_OVERHEAD_CYCLES;
}

// Two pointers, and at each end a beat and a chunk that the run covers only in part.
static double run_overhead_beats(double beat) {
    return 2 + 2 * (1 + 3 * WEFT_SEGMENT / beat);
}

static double span(double outputs, double stride, double taps, double dilation, double inputs) {
    return fmin((outputs - 1) * stride + (taps - 1) * dilation + 1, inputs);
}

// As if the channels of each pixel and each tap were a run of their own, stored at three times
// their size.
static double block_beats(const weft_block_size *b, const weft_descriptor *d, double beat) {
    double pixels =
        b->images *
        span(b->lines, d->stride_height, b->filter_lines, d->dilation_height, d->height) *
        span(b->pixels, d->stride_width, b->taps, d->dilation_width, d->width);
    double taps = b->groups * b->filters * b->filter_lines * b->taps;
    double coordinates = weft_within_buffer(pixels * b->groups * b->channels) +
                         weft_within_buffer(taps * b->channels);
    return (weft_within_buffer(pixels) + weft_within_buffer(taps)) * run_overhead_beats(beat) +
           3 * coordinates / beat + 3 * (WEFT_BLOCK_FILTERS * 4 / beat + 1);
}

static int64_t as_limit(double bound) {
    return (int64_t)fmin(bound, 0x1p62);
}

// A sum is the blocks from one result to the next.
typedef struct {
    double block_cycles, block_beats, blocks_in_a_sum, results_of_a_sum;
    bool has_padding;
} bounds;

// A tile of keys counts as a block: its mask, both products and softmax, in each of three passes.
static bounds attention_bounds(const weft_descriptor *d, weft_array array) {
    const double queries =
        extent(d->block_queries, d->block_heads > 1 ? d->block_queries : d->queries);
    const weft_block_size keys = {
        1, queries, 1, 1, WEFT_KEY_TILE, 1, 1, extent(d->key_size, WEFT_MAX_HEAD_SIZE)};
    const double values = extent(d->value_size, WEFT_MAX_HEAD_SIZE);
    const weft_block_size half_of_the_values = {1, queries,      1, 1, ceil(values / 2), 1,
                                                1, WEFT_KEY_TILE};
    const double runs = 2 * queries + d->block_heads + WEFT_KEY_TILE + values;
    const double bytes = (queries + WEFT_KEY_TILE) * (keys.channels + values + 4 * WEFT_KEY_TILE);
    return (bounds){
        .block_cycles = block_cycles(&keys, d, array) +
                        2 * block_cycles(&half_of_the_values, d, array) +
                        ceil(queries / array.rows) * SOFTMAX_CYCLES * WEFT_BLOCK_STRIPS,
        .block_beats = runs * run_overhead_beats(array.bus_bytes) + 3 * bytes / array.bus_bytes,
        .blocks_in_a_sum = (d->three_passes ? 3 : 1) * ceil((double)d->keys / WEFT_KEY_TILE) + 1,
        .results_of_a_sum = values,
    };
}

static bool reaches_padding(const weft_descriptor *d) {
    return d->pad_top > 0 || d->pad_left > 0 ||
           span(d->output_height, d->stride_height, d->filter_height, d->dilation_height,
                INFINITY) > d->height ||
           span(d->output_width, d->stride_width, d->filter_width, d->dilation_width, INFINITY) >
               d->width;
}

static bounds conv_bounds(const weft_descriptor *d, weft_array array) {
    const weft_block_size b = {
        .images = extent(d->block_batch, d->batch),
        .lines = extent(d->block_height, d->output_height),
        .pixels = extent(d->block_width, d->output_width),
        .groups = extent(d->block_groups, d->groups),
        .filters = extent(d->block_filters, d->filters),
        .filter_lines = extent(d->block_filter_height, d->filter_height),
        .taps = extent(d->block_filter_width, d->filter_width),
        .channels = extent(d->block_channels, d->channels),
    };
    return (bounds){
        .block_cycles = block_cycles(&b, d, array),

        .block_beats = block_beats(&b, d, array.bus_bytes),
        .blocks_in_a_sum =
            fmax(1, ceil(d->filter_height / b.filter_lines) * ceil(d->filter_width / b.taps) *
                        ceil(d->channels / b.channels)),
        .results_of_a_sum = b.images * b.lines * b.pixels * b.groups * b.filters,
        .has_padding = reaches_padding(d),
    };
}

#define ROW(code, name) [code] = name##_bounds,
static bounds (*const bounds_of[])(const weft_descriptor *d,
                                   weft_array array) = {WEFT_OPERATORS(ROW)};

static int64_t progress(const weft_memory *memory) {
    return memory->map->output_bytes + memory->map->staged_bytes;
}

void weft_watchdog_start(weft_watchdog *watchdog, const weft_job *job, const weft_memory *memory) {
    const weft_descriptor *d = &job->descriptor;
    const double beat = job->array.bus_bytes;
    // A bad descriptor may name no operator.
    const bounds most = bounds_of[d->op < WEFT_OP_COUNT ? d->op : 0](d, job->array);
    // Results wait on chip until they fill a burst. Blocks at a rank's end hold fewer than others.
    // A beat of pointers ends one, and is itself written once the next beat is.
    const double in_a_burst = 3 * beat / 4 * WEFT_SEGMENT;
    const double encoded =
        d->output_format == WEFT_FORMAT_DENSE ? 0 : fmin(in_a_burst, d->result_count);
    // The finisher holds some more, and spends less than a cycle or a read on each of them and on
    // each entry of its table.
    const double held = weft_finishes(d) ? weft_finisher_beats(job->array) * beat : 0;
    const double results =
        encoded + fmin(WEFT_BURST_BEATS * beat + held, job->regions[WEFT_REGION_OUTPUT].bytes);
    const double finishing = weft_finishes(d) ? results + WEFT_TABLE_ENTRIES : 0;
    const double sums = 1 + 2 * ceil(results / most.results_of_a_sum);
    // The bus may rest while the blocks that were read ahead are computed.
    const double ahead = 2 + WEFT_BLOCK_QUEUE;
    const double blocks = sums * most.blocks_in_a_sum + ahead;
    // A block of padding alone may read nothing, so then only the next write ends the silence.
    const double silent_blocks = encoded > 0 || most.has_padding ? blocks : ahead;
    *watchdog = (weft_watchdog){
        .limits = {.silent_cycles =
                       as_limit(silent_blocks * most.block_cycles + 2 * encoded + finishing),
                   .fruitless_cycles = as_limit(blocks * (most.block_cycles + most.block_beats) +
                                                2 * encoded + finishing),
                   .fruitless_beats = as_limit(blocks * most.block_beats + encoded + finishing)},
        .output_bytes = progress(memory),
        .beats = memory->beats_read + memory->beats_written,
    };
}

static bool expire(const weft_memory *memory, const char *symptom, int64_t count, const char *unit,
                   weft_error *error) {
    char pending[256];
    weft_memory_describe(memory, pending, sizeof pending);
    return weft_breach(error,
                       "%s %" PRId64 " %s; %" PRId64 " of %" PRIu32 " output bytes written; %s",
                       symptom, count, unit, memory->map->output_bytes,
                       memory->map->regions[WEFT_REGION_OUTPUT].bytes, pending);
}

bool weft_watchdog_cycle(weft_watchdog *watchdog, const weft_memory *memory, weft_error *error) {
    weft_watchdog_counts *counts = &watchdog->counts;
    if (memory->moved) {
        int64_t beats = memory->beats_read + memory->beats_written;
        counts->silent_cycles = 0;
        counts->fruitless_beats += beats - watchdog->beats;
        if (progress(memory) != watchdog->output_bytes)
            *counts = (weft_watchdog_counts){0};
        watchdog->beats = beats;
        watchdog->output_bytes = progress(memory);
    } else if (!memory->delayed) {
        counts->silent_cycles++;
        counts->fruitless_cycles++;
    }

    const weft_watchdog_counts *limits = &watchdog->limits;
    if (counts->silent_cycles > limits->silent_cycles)
        return expire(memory, "the RTL hangs: the bus has been silent for", counts->silent_cycles,
                      "cycles", error);
    if (counts->fruitless_cycles > limits->fruitless_cycles)
        return expire(memory, "the RTL makes no progress: no new result in",
                      counts->fruitless_cycles, "cycles", error);
    if (counts->fruitless_beats > limits->fruitless_beats)
        return expire(memory, "the RTL makes no progress: no new result in",
                      counts->fruitless_beats, "beats on the bus", error);
    return true;
}
