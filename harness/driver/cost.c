// Estimates a blocking's cycles and traffic from averages, in constant time.
#include <math.h>

#include "golden/formats/image.h"
#include "harness/driver/transfer.h"

// A plan must serve slow memories too, so twice the bytes cost as much as 4% more cycles.
static const double traffic_exponent = 0.0625;

enum { BLOCK_SPREAD = 80 }; // cycles; from runs of the golden model
enum { INPUT = WEFT_TARGET_INPUT, WEIGHT = WEFT_TARGET_WEIGHT, DENSE = 0, SKIPPING = 1 };

// What does not depend on the formats or the loop order.
typedef struct {
    double pixel_blocks, filter_blocks, group_blocks;
    double parts;         // blocks in a sum
    double blocks;        // in all
    double strips;        // in a block
    double last_share[2]; // the inner loop's last block against its average, in each loop order
    double compute[2];    // the engine's cycles for a block, in each kind of mode
    weft_transfer store;  // for each block
    weft_transfer staged; // after the last
    weft_transfer constants;
} outline;

// A box of one operand, in one format.
typedef struct {
    weft_transfer mean;
    double first; // cycles for the job's first, which nothing hides
    double wait;  // for that one's pointers
} load;

static double pieces(uint32_t size, uint32_t span) {
    return (double)weft_divide_up(size, span);
}

static double mean_span(uint32_t size, uint32_t span) {
    return size / pieces(size, span);
}

static int64_t last_span(uint32_t size, uint32_t span) {
    return (size - 1) % span + 1;
}

// The tiles along one side of the array, over all blocks; each rank has full pieces and a rest.
static double count_tiles(const uint32_t (*cuts)[2], int ranks, int64_t items, int side) {
    if (ranks == 0) {
        return (double)weft_divide_up(items, side);
    }
    const int64_t full = cuts[0][0] / cuts[0][1];
    const int64_t rest = cuts[0][0] % cuts[0][1];
    return (double)full * count_tiles(cuts + 1, ranks - 1, items * cuts[0][1], side) +
           (rest > 0 ? count_tiles(cuts + 1, ranks - 1, items * rest, side) : 0);
}

static weft_transfer scaled(weft_transfer transfer, double factor) {
    return (weft_transfer){transfer.bytes * factor, transfer.bus * factor, transfer.unit * factor};
}

static weft_transfer joined(weft_transfer a, weft_transfer b) {
    return (weft_transfer){a.bytes + b.bytes, a.bus + b.bus, a.unit + b.unit};
}

static double cycles_of(weft_transfer transfer) {
    return weft_greater(transfer.bus, transfer.unit);
}

static outline outline_of(const weft_descriptor *d, const weft_planning *planning,
                          double fetch_cycles) {
    const uint32_t pixel_cuts[][2] = {{d->batch, d->block_batch},
                                      {d->output_height, d->block_height},
                                      {d->output_width, d->block_width}};
    const uint32_t filter_cuts[][2] = {{d->groups, d->block_groups},
                                       {d->filters, d->block_filters}};
    outline job = {
        .pixel_blocks = pieces(d->batch, d->block_batch) *
                        pieces(d->output_height, d->block_height) *
                        pieces(d->output_width, d->block_width),
        .filter_blocks = pieces(d->filters, d->block_filters),
        .group_blocks = pieces(d->groups, d->block_groups),
        .parts = pieces(d->channels, d->block_channels) *
                 pieces(d->filter_height, d->block_filter_height) *
                 pieces(d->filter_width, d->block_filter_width),
        .staged = weft_staging_transfer(d, planning),
        .constants = weft_constants_transfer(d, planning),
    };
    job.blocks = job.pixel_blocks * job.filter_blocks * job.group_blocks * job.parts;
    job.strips = (double)weft_divide_up(weft_block_pixels(d), planning->geometry.strip_pixels);
    job.store = scaled(weft_store_transfer(d, planning), 1 / job.blocks);

    const int tile_filters =
        planning->engine->takes_filters_singly ? 1 : planning->geometry.tile_filters;
    const int strip_pixels = planning->geometry.strip_pixels;
    const double strips = count_tiles(pixel_cuts, 3, 1, strip_pixels);
    const double tiles_in_strip = count_tiles(filter_cuts, 2, 1, tile_filters);
    const int64_t last_pixels = last_span(d->batch, d->block_batch) *
                                last_span(d->output_height, d->block_height) *
                                last_span(d->output_width, d->block_width);
    job.last_share[1] =
        (double)weft_divide_up(last_pixels, strip_pixels) * job.pixel_blocks / strips;
    job.last_share[0] =
        (double)weft_divide_up(last_span(d->filters, d->block_filters), tile_filters) *
        job.filter_blocks * job.group_blocks / tiles_in_strip;
    const weft_blocking_facts facts = {
        .array = planning->array,
        .input_density = planning->input_density,
        .weight_density = planning->weight_density,
        .fetch_cycles = fetch_cycles,
        .tiles = strips * tiles_in_strip * job.parts / job.blocks,
        .parts = job.parts,
        .store_cycles = cycles_of(job.store),
    };
    const weft_tile_cycles tile = planning->engine->tile_cycles(d, &facts);
    const double least = weft_greater(job.store.unit, WEFT_GEOMETRY_CYCLES);
    job.compute[DENSE] = weft_greater(facts.tiles * tile.dense, least);
    job.compute[SKIPPING] = weft_greater(facts.tiles * tile.skipping, least);
    return job;
}

// The input points along one axis of the average box. Those at the edges lack the padding.
static double mean_reach(uint32_t size, uint32_t pad, const uint32_t outputs[3],
                         const uint32_t taps[3]) {
    const double reach = (mean_span(outputs[0], outputs[1]) - 1) * outputs[2] +
                         (mean_span(taps[0], taps[1]) - 1) * taps[2] + 1;
    const double whole = (outputs[0] - 1.0) * outputs[2] + (taps[0] - 1.0) * taps[2] + 1;
    const double padding = weft_greater(whole - size, pad);
    return weft_greater(reach - padding / pieces(outputs[0], outputs[1]) / pieces(taps[0], taps[1]),
                        1);
}

static double mean_coordinates(const weft_descriptor *d, weft_target target) {
    const double channels =
        mean_span(d->groups, d->block_groups) * mean_span(d->channels, d->block_channels);
    if (target == WEFT_TARGET_WEIGHT) {
        return channels * mean_span(d->filters, d->block_filters) *
               mean_span(d->filter_height, d->block_filter_height) *
               mean_span(d->filter_width, d->block_filter_width);
    }
    return channels * mean_span(d->batch, d->block_batch) *
           mean_reach(d->height, d->pad_top,
                      (uint32_t[]){d->output_height, d->block_height, d->stride_height},
                      (uint32_t[]){d->filter_height, d->block_filter_height, d->dilation_height}) *
           mean_reach(d->width, d->pad_left,
                      (uint32_t[]){d->output_width, d->block_width, d->stride_width},
                      (uint32_t[]){d->filter_width, d->block_filter_width, d->dilation_width});
}

// Where a box begins along an axis: in the padding, unless some block lies between two others.
static int64_t usual_start(uint32_t size, uint32_t span, uint32_t taps, uint32_t pad) {
    return 2LL * span >= size && taps > pad ? -(int64_t)pad : 0;
}

// One for each of the operand's storages.
static void find_loads(const weft_descriptor *d, const weft_planning *planning, weft_target target,
                       load *loads) {
    // A full block has the runs of all.
    const weft_block block = {
        .extent = {d->block_channels, d->block_filter_width, d->block_filter_height,
                   d->block_filters, d->block_width, d->block_height, d->block_batch,
                   d->block_groups},
        .top = usual_start(d->output_height, d->block_height, d->block_filter_height, d->pad_top),
        .left = usual_start(d->output_width, d->block_width, d->block_filter_width, d->pad_left),
        .filters = weft_block_filters(d),
    };
    const weft_box box = weft_block_box(d, &block, target);
    const int64_t size = target == WEFT_TARGET_INPUT
                             ? (int64_t)d->batch * d->input_stride_0
                             : (int64_t)d->groups * d->filters * d->weight_stride_0;
    const double share =
        mean_coordinates(d, target) / (double)weft_greatest(weft_box_runs(&box) * box.length, 1);
    const weft_storage_list *storages = &planning->storages[target];
    for (int i = 0; i < storages->count; i++) {
        const weft_transfer full = weft_load_transfer(&box, size, &storages->at[i], planning);
        const bool is_pointed = weft_has_pointers(storages->at[i].format);
        loads[i] = (load){scaled(full, share), cycles_of(full),
                          is_pointed ? weft_trip_cycles(planning) : 0};
    }
}

// Blocks differ, so where two units take about as long, now one waits and now the other.
static double overlapped(double compute, double loading) {
    const double gap = fabs(compute - loading);
    const double close = weft_greater(BLOCK_SPREAD - gap, 0);
    return weft_greater(compute, loading) + close * close / (4 * BLOCK_SPREAD);
}

static weft_estimate estimate(const outline *job, const weft_planning *planning, bool weights_outer,
                              const load *input, const load *weight) {
    // The operand of the outer loop stays, unless the sums are cut.
    const double inner = weights_outer ? job->pixel_blocks : job->filter_blocks;
    const double with_both = job->parts > 1 ? job->blocks : job->blocks / inner;
    const double with_constants =
        job->group_blocks * job->filter_blocks *
        (weights_outer || job->filter_blocks == 1 ? 1 : job->pixel_blocks);
    const weft_transfer constants = job->constants;
    const weft_transfer one = weights_outer ? input->mean : joined(weight->mean, constants);
    const weft_transfer weights =
        joined(weight->mean, scaled(constants, weft_lesser(with_constants / with_both, 1)));
    const weft_transfer both = joined(input->mean, weights);

    // The read queue lets the memory run only so far ahead of the decoder.
    const double queue =
        (double)WEFT_READ_QUEUE * planning->array.bus_bytes * both.bus / both.bytes;
    const double one_cycles = weft_greater(one.bus + job->store.bus, one.unit);
    const double both_cycles = weft_greater(weft_greater(both.bus + job->store.bus, both.unit),
                                            cycles_of(input->mean) + cycles_of(weights) - queue);
    const double ends = input->first + weight->first + weft_greater(input->wait, weight->wait) +
                        2 * weft_trip_cycles(planning) + WEFT_GEOMETRY_CYCLES +
                        cycles_of(constants) + cycles_of(job->staged);
    const double last_store = cycles_of(job->store) * job->parts;

    const bool stays = with_both < job->blocks;
    const double last_share = stays ? job->last_share[weights_outer] : 1;
    const double other_share = stays ? (inner - last_share) / (inner - 1) : 1;

    double cycles[2];
    for (int mode = DENSE; mode <= SKIPPING; mode++) {
        // Each block is loaded while the one before it is computed. The inner loop's last, which
        // may be small, must hide the loads of both operands.
        const double last = job->compute[mode] * last_share;
        const double other = job->compute[mode] * other_share;
        // An input is loaded first, so one that stays can also use an earlier block's spare time.
        const double spare = stays && !weights_outer ? weft_greater(other - one_cycles, 0) : 0;
        cycles[mode] = ends + (with_both - 1) * overlapped(last, both_cycles - spare) +
                       (job->blocks - with_both) * overlapped(other, one_cycles) +
                       weft_greater(last, last_store) +
                       weft_lesser(job->compute[mode], last_store) / job->strips;
    }
    return (weft_estimate){cycles[DENSE], cycles[SKIPPING],
                           with_both * both.bytes + (job->blocks - with_both) * one.bytes +
                               job->blocks * job->store.bytes + job->staged.bytes};
}

static double cost_of(weft_estimate estimate) {
    return sqrt(estimate.dense * estimate.skipping) * pow(estimate.bytes, traffic_exponent);
}

void weft_improve_plan(weft_plan *best, const weft_descriptor *trial, const weft_planning *planning,
                       double fetch_cycles) {
    const outline job = outline_of(trial, planning, fetch_cycles);
    const double least_bytes = job.blocks * job.store.bytes;
    if (cost_of((weft_estimate){job.blocks * job.compute[DENSE], job.blocks * job.compute[SKIPPING],
                                least_bytes}) >= best->cost) {
        return;
    }
    load inputs[WEFT_FORMAT_COUNT], weights[WEFT_FORMAT_COUNT];
    find_loads(trial, planning, WEFT_TARGET_INPUT, inputs);
    find_loads(trial, planning, WEFT_TARGET_WEIGHT, weights);
    // With one block of pixels or of filters the order is moot, and that operand stays.
    const bool is_moot = job.pixel_blocks == 1 || job.filter_blocks == 1;
    const int last_order = !is_moot || job.filter_blocks == 1;
    for (int order = is_moot ? last_order : 0; order <= last_order; order++) {
        for (int i = 0; i < planning->storages[INPUT].count; i++) {
            for (int w = 0; w < planning->storages[WEIGHT].count; w++) {
                const weft_estimate found =
                    estimate(&job, planning, order, inputs + i, weights + w);
                // No root or power is needed to see that most are worse in all.
                if (found.dense * found.skipping >=
                        best->estimate.dense * best->estimate.skipping &&
                    found.bytes >= best->estimate.bytes) {
                    continue;
                }
                const double cost = cost_of(found);
                if (cost < best->cost) {
                    *best = (weft_plan){*trial, found, cost};
                    best->descriptor.weights_outer = (uint32_t)order;
                    best->descriptor.input_format = planning->storages[INPUT].at[i].format;
                    best->descriptor.weight_format = planning->storages[WEIGHT].at[w].format;
                }
            }
        }
    }
}
