#include "harness/driver/cost.h"

#include <math.h>

#include "golden/formats/image.h"
#include "harness/driver/transfer.h"

enum { BLOCK_SPREAD = 80 }; // cycles; from runs of the golden model
enum { INPUT = WEFT_TARGET_INPUT, WEIGHT = WEFT_TARGET_WEIGHT, DENSE = 0, SKIPPING = 1 };
enum { OTHER, LAST };

// A loop over blocks. Its last may be smaller than the others.
typedef struct {
    double count;
    double share[2]; // of the others and of the last, against the average
} loop;

// What does not depend on the formats or the loop order.
typedef struct {
    loop pixels, filters, parts; // a sum's blocks are its parts
    double group_blocks;
    double blocks;        // in all
    double strips;        // in a block
    double compute[2];    // the engine's cycles for a block, in each kind of mode
    weft_transfer store;  // for each block that closes its sums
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

static int size_class(int64_t items) {
    return (items > 1) + (items > 2) + (items > 4) + (items > 8);
}

// Counts the tiles along one side of the array, over all blocks, by their items rounded up to a
// power of two. Each rank has full pieces and a rest.
static void count_tiles(const uint32_t (*cuts)[2], int ranks, int64_t items, int64_t times,
                        int side, double counts[WEFT_STRIP_SIZES]) {
    if (ranks > 0) {
        const uint32_t full = cuts[0][0] / cuts[0][1], rest = cuts[0][0] % cuts[0][1];
        count_tiles(cuts + 1, ranks - 1, items * cuts[0][1], times * full, side, counts);
        if (rest > 0) {
            count_tiles(cuts + 1, ranks - 1, items * rest, times, side, counts);
        }
        return;
    }
    const int64_t whole = (items - 1) / side;
    counts[size_class(side)] += (double)(times * whole);
    counts[size_class(items - whole * side)] += (double)times;
}

static double sum_of(const double counts[WEFT_STRIP_SIZES]) {
    double sum = 0;
    for (int size = 0; size < WEFT_STRIP_SIZES; size++) {
        sum += counts[size];
    }
    return sum;
}

static loop loop_of(double count, double last, double all) {
    return count == 1
               ? (loop){1, {1, 1}}
               : (loop){count, {(all - last) / (count - 1) * count / all, last * count / all}};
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
                          const weft_fetch_cycles fetches[2]) {
    const uint32_t pixel_cuts[][2] = {{d->batch, d->block_batch},
                                      {d->output_height, d->block_height},
                                      {d->output_width, d->block_width}};
    const uint32_t filter_cuts[][2] = {{d->groups, d->block_groups},
                                       {d->filters, d->block_filters}};
    const int strip_pixels = planning->geometry.strip_pixels;
    const int tile_filters =
        planning->engine->takes_filters_singly ? 1 : planning->geometry.tile_filters;
    weft_blocking_facts facts = {.array = planning->array,
                                 .geometry = planning->geometry,
                                 .input = &planning->input,
                                 .weight = &planning->weight,
                                 .input_fetch = fetches[INPUT],
                                 .weight_fetch = fetches[WEIGHT]};
    double tiles[WEFT_STRIP_SIZES] = {0};
    count_tiles(pixel_cuts, 3, 1, 1, strip_pixels, facts.strips);
    count_tiles(filter_cuts, 2, 1, 1, tile_filters, tiles);
    const double strips = sum_of(facts.strips), tiles_in_strip = sum_of(tiles);
    for (int size = 0; size < WEFT_STRIP_SIZES; size++) {
        facts.strips[size] /= strips;
    }

    const int64_t last_pixels = last_span(d->batch, d->block_batch) *
                                last_span(d->output_height, d->block_height) *
                                last_span(d->output_width, d->block_width);
    const int64_t last_part = last_span(d->channels, d->block_channels) *
                              last_span(d->filter_height, d->block_filter_height) *
                              last_span(d->filter_width, d->block_filter_width);
    const double group_blocks = pieces(d->groups, d->block_groups);
    outline job = {
        .pixels =
            loop_of(pieces(d->batch, d->block_batch) * pieces(d->output_height, d->block_height) *
                        pieces(d->output_width, d->block_width),
                    (double)weft_divide_up(last_pixels, strip_pixels), strips),
        .filters =
            loop_of(pieces(d->filters, d->block_filters),
                    (double)weft_divide_up(last_span(d->filters, d->block_filters), tile_filters),
                    tiles_in_strip / group_blocks),
        .parts =
            loop_of(pieces(d->channels, d->block_channels) *
                        pieces(d->filter_height, d->block_filter_height) *
                        pieces(d->filter_width, d->block_filter_width),
                    (double)last_part, (double)d->channels * d->filter_height * d->filter_width),
        .group_blocks = group_blocks,
        .strips = (double)weft_divide_up(weft_block_pixels(d), strip_pixels),
        .staged = weft_staging_transfer(d, planning),
        .constants = weft_constants_transfer(d, planning),
    };
    const double sums = job.pixels.count * job.filters.count * group_blocks;
    job.blocks = sums * job.parts.count;
    job.store = scaled(weft_store_transfer(d, planning), 1 / sums);

    facts.tiles = strips * tiles_in_strip / sums;
    facts.parts = job.parts.count;
    facts.store_cycles = cycles_of(job.store) / job.parts.count;
    const weft_tile_cycles tile = planning->engine->tile_cycles(d, &facts);
    job.compute[DENSE] = facts.tiles * tile.dense;
    job.compute[SKIPPING] = facts.tiles * tile.skipping;
    // While a long strip is packed, an array without accumulators gets only one tile further.
    if (weft_has_long_strips(d) && planning->geometry.partial_steps > 0) {
        for (int mode = DENSE; mode <= SKIPPING; mode++) {
            job.compute[mode] +=
                weft_greater(job.store.bus - job.compute[mode] / facts.tiles * job.strips, 0) /
                job.parts.count;
        }
    }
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

// Each block is loaded while the one before it is computed. A `closing` one is stored meanwhile.
static double stage(double compute, weft_transfer next, const weft_transfer *closing) {
    const double loading =
        closing ? weft_greater(next.bus + closing->bus, next.unit) : cycles_of(next);
    const double least = weft_greater(closing ? closing->unit : 0, WEFT_GEOMETRY_CYCLES);
    return overlapped(weft_greater(compute, least), loading);
}

// Two loads in turn. The read queue lets the memory run only so far ahead of the decoder.
static weft_transfer in_turn(weft_transfer a, weft_transfer b) {
    weft_transfer both = joined(a, b);
    both.unit = weft_greater(both.unit, cycles_of(a) + cycles_of(b) - WEFT_READ_QUEUE);
    return both;
}

// One blocking, in one loop order and pair of formats.
typedef struct {
    const outline *job;
    bool weights_outer;
    weft_transfer input, weight; // of the average block
    weft_transfer constants;     // of the average sum
} schedule;

// From the start of a sum's first block to that of the next sum's. It is one of the OTHER or the
// LAST in the loops over pixels and filters.
static double sum_cycles(const schedule *plan, int mode, int pixel_kind, int filter_kind) {
    const outline *job = plan->job;
    const double pixels = job->pixels.share[pixel_kind], filters = job->filters.share[filter_kind];
    const double compute = job->compute[mode] * pixels * filters;
    const weft_transfer store = scaled(job->store, pixels * filters);
    if (job->parts.count > 1) {
        const double *part = job->parts.share;
        const weft_transfer both =
            in_turn(scaled(plan->input, pixels), scaled(plan->weight, filters));
        const weft_transfer next = scaled(in_turn(plan->input, plan->weight), part[OTHER]);
        return (job->parts.count - 2) *
                   stage(compute * part[OTHER], scaled(both, part[OTHER]), NULL) +
               stage(compute * part[OTHER], joined(scaled(both, part[LAST]), plan->constants),
                     NULL) +
               stage(compute * part[LAST], next, &store);
    }
    // The operand of the outer loop stays until the inner loop's last block.
    const weft_transfer weights = joined(plan->weight, plan->constants);
    const weft_transfer inner = plan->weights_outer ? plan->input : weights;
    if ((plan->weights_outer ? pixel_kind : filter_kind) == OTHER) {
        return stage(compute, inner, &store);
    }
    const double other = compute / filters * job->filters.share[OTHER];
    // An input is loaded first, so one that stays can also use an earlier block's spare time.
    const double spare = !plan->weights_outer && job->filters.count > 1
                             ? weft_greater(other - cycles_of(inner) - store.bus, 0)
                             : 0;
    const weft_transfer both = plan->weights_outer
                                   ? in_turn(plan->input, joined(plan->weight, job->constants))
                                   : in_turn(plan->input, weights);
    return stage(compute, (weft_transfer){0, both.bus - spare, both.unit - spare}, &store);
}

static weft_estimate estimate(const outline *job, const weft_planning *planning, bool weights_outer,
                              const load *input, const load *weight, double least_cost) {
    const double sums = job->blocks / job->parts.count;
    const bool stays = job->parts.count == 1;
    const double inputs = job->blocks / (stays && !weights_outer ? job->filters.count : 1);
    const double weights = job->blocks / (stays && weights_outer ? job->pixels.count : 1);
    const double tables = sums / (weights_outer ? job->pixels.count : 1);
    const weft_transfer loads =
        joined(joined(scaled(input->mean, inputs), scaled(weight->mean, weights)),
               scaled(job->constants, tables));
    weft_estimate found = {.bytes = loads.bytes + sums * job->store.bytes + job->staged.bytes};
    const double moving = weft_greater(loads.bus + sums * job->store.bus, loads.unit);
    const weft_estimate least = {weft_greater(job->blocks * job->compute[DENSE], moving),
                                 weft_greater(job->blocks * job->compute[SKIPPING], moving),
                                 found.bytes};
    if (weft_cost_of(least) >= least_cost) {
        return least;
    }

    const schedule plan = {job, weights_outer, input->mean, weight->mean,
                           scaled(job->constants, weights_outer && stays ? 0 : tables / sums)};
    const double ends = input->first + weight->first + weft_greater(input->wait, weight->wait) +
                        2 * weft_trip_cycles(planning) + WEFT_GEOMETRY_CYCLES +
                        cycles_of(job->constants) + cycles_of(job->staged);
    const double last_share = job->pixels.share[LAST] * job->filters.share[LAST];
    const double last_store = cycles_of(job->store) * last_share;
    double cycles[2];
    for (int mode = DENSE; mode <= SKIPPING; mode++) {
        cycles[mode] = ends;
        for (int kinds = 0; kinds < 4; kinds++) {
            const int pixel_kind = kinds / 2, filter_kind = kinds % 2;
            const double count = job->group_blocks *
                                 (pixel_kind == LAST ? 1 : job->pixels.count - 1) *
                                 (filter_kind == LAST ? 1 : job->filters.count - 1);
            // No load follows the job's last block.
            const double followed = count - (stays && pixel_kind == LAST && filter_kind == LAST);
            cycles[mode] +=
                followed > 0 ? followed * sum_cycles(&plan, mode, pixel_kind, filter_kind) : 0;
        }
        const double last = job->compute[mode] * last_share * job->parts.share[LAST];
        cycles[mode] += (stays ? weft_greater(last, last_store) : 0) +
                        weft_lesser(last / last_share, last_store / last_share) / job->strips;
    }
    found.dense = weft_greater(cycles[DENSE], least.dense);
    found.skipping = weft_greater(cycles[SKIPPING], least.skipping);
    return found;
}

weft_estimate weft_least_of_cut_sums(const weft_descriptor *whole, const weft_planning *planning) {
    const weft_fetch_cycles ideal = {{1, 1, 1}};
    const outline job = outline_of(whole, planning, (weft_fetch_cycles[]){ideal, ideal});
    double smallest[2] = {INFINITY, INFINITY};
    for (int target = INPUT; target <= WEIGHT; target++) {
        for (int i = 0; i < planning->storages[target].count; i++) {
            smallest[target] =
                weft_lesser(smallest[target], planning->storages[target].at[i].bytes);
        }
    }
    const weft_descriptor *d = whole;
    const double inputs = (double)d->batch * d->groups * d->channels *
                          weft_lesser(d->height, d->output_height) *
                          weft_lesser(d->width, d->output_width);
    const double weights =
        (double)d->groups * d->filters * d->filter_height * d->filter_width * d->channels;
    const double bytes = inputs * smallest[INPUT] * job.filters.count +
                         weights * smallest[WEIGHT] * job.pixels.count +
                         job.blocks * job.store.bytes;
    const double moving = weft_bus_cycles(bytes, planning);
    return (weft_estimate){weft_greater(job.blocks * job.compute[DENSE], moving),
                           weft_greater(job.blocks * job.compute[SKIPPING], moving), bytes};
}

void weft_improve_plan(weft_plan *best, const weft_descriptor *trial, const weft_planning *planning,
                       const weft_fetch_cycles fetches[2]) {
    const outline job = outline_of(trial, planning, fetches);
    const weft_estimate least = {job.blocks * job.compute[DENSE],
                                 job.blocks * job.compute[SKIPPING],
                                 job.blocks / job.parts.count * job.store.bytes};
    if (weft_cost_of(least) >= best->cost) {
        return;
    }
    load inputs[WEFT_FORMAT_COUNT], weights[WEFT_FORMAT_COUNT];
    find_loads(trial, planning, WEFT_TARGET_INPUT, inputs);
    find_loads(trial, planning, WEFT_TARGET_WEIGHT, weights);
    // With one block of pixels or of filters, that operand stays. With cut sums, only constants
    // can.
    const bool keeps_weights = job.filters.count == 1 || job.parts.count > 1;
    const bool keeps_input = job.pixels.count == 1 && !keeps_weights;
    for (int order = keeps_weights; order <= !keeps_input; order++) {
        for (int i = 0; i < planning->storages[INPUT].count; i++) {
            for (int w = 0; w < planning->storages[WEIGHT].count; w++) {
                const weft_estimate found =
                    estimate(&job, planning, order, inputs + i, weights + w, best->cost);
                const double cost = weft_cost_of(found);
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
