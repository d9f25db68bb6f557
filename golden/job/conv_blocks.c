// The loop nest over a convolution's blocks.
#include "golden/fibertree/bits.h"
#include "golden/job/conv.h"

typedef struct {
    int64_t size, span;
} cut;

static cut cut_of(const weft_descriptor *d, weft_loop loop) {
    const cut cuts[WEFT_LOOP_COUNT] = {
        [WEFT_LOOP_CHANNEL] = {d->channels, d->block_channels},
        [WEFT_LOOP_TAP] = {d->filter_width, d->block_filter_width},
        [WEFT_LOOP_FILTER_LINE] = {d->filter_height, d->block_filter_height},
        [WEFT_LOOP_FILTER] = {d->filters, d->block_filters},
        [WEFT_LOOP_PIXEL] = {d->output_width, d->block_width},
        [WEFT_LOOP_LINE] = {d->output_height, d->block_height},
        [WEFT_LOOP_IMAGE] = {d->batch, d->block_batch},
        [WEFT_LOOP_GROUP] = {d->groups, d->block_groups},
    };
    return cuts[loop];
}

static int64_t pieces_of(const weft_descriptor *d, weft_loop loop) {
    const cut rank = cut_of(d, loop);
    return weft_divide_up(rank.size, rank.span);
}

int64_t weft_block_count(const weft_descriptor *descriptor) {
    int64_t count = 1;
    for (weft_loop loop = 0; loop < WEFT_LOOP_COUNT; loop++) {
        count *= pieces_of(descriptor, loop);
    }
    return count;
}

static void find_origin(const weft_descriptor *d, int64_t index, int64_t *origin) {
    static const weft_loop innermost_first[2][WEFT_LOOP_COUNT] = {
        {WEFT_LOOP_CHANNEL, WEFT_LOOP_TAP, WEFT_LOOP_FILTER_LINE, WEFT_LOOP_FILTER, WEFT_LOOP_PIXEL,
         WEFT_LOOP_LINE, WEFT_LOOP_IMAGE, WEFT_LOOP_GROUP},
        {WEFT_LOOP_CHANNEL, WEFT_LOOP_TAP, WEFT_LOOP_FILTER_LINE, WEFT_LOOP_PIXEL, WEFT_LOOP_LINE,
         WEFT_LOOP_IMAGE, WEFT_LOOP_FILTER, WEFT_LOOP_GROUP},
    };
    for (int depth = 0; depth < WEFT_LOOP_COUNT; depth++) {
        const weft_loop loop = innermost_first[d->weights_outer != 0][depth];
        origin[loop] = index % pieces_of(d, loop) * cut_of(d, loop).span;
        index /= pieces_of(d, loop);
    }
}

enum {
    SUMMED = 1 << WEFT_LOOP_CHANNEL | 1 << WEFT_LOOP_TAP | 1 << WEFT_LOOP_FILTER_LINE,
    PIXELS = 1 << WEFT_LOOP_PIXEL | 1 << WEFT_LOOP_LINE | 1 << WEFT_LOOP_IMAGE,
    FILTERS = 1 << WEFT_LOOP_FILTER | 1 << WEFT_LOOP_GROUP,
};

// Whether one of `loops` stands elsewhere than it did in an earlier block.
static bool moved_since(const weft_descriptor *d, const weft_block *block, int64_t earlier,
                        int loops) {
    if (earlier < 0) {
        return true;
    }
    int64_t origin[WEFT_LOOP_COUNT];
    find_origin(d, earlier, origin);
    for (int loop = 0; loop < WEFT_LOOP_COUNT; loop++) {
        if ((loops >> loop & 1) && origin[loop] != block->origin[loop]) {
            return true;
        }
    }
    return false;
}

weft_block weft_block_at(const weft_descriptor *descriptor, int64_t index) {
    const weft_descriptor *d = descriptor;
    weft_block block = {.last = index + 1 == weft_block_count(d)};
    const int64_t *origin = block.origin;
    const int64_t *extent = block.extent;
    find_origin(d, index, block.origin);
    for (weft_loop loop = 0; loop < WEFT_LOOP_COUNT; loop++) {
        block.extent[loop] = weft_least(cut_of(d, loop).span, cut_of(d, loop).size - origin[loop]);
    }
    const int64_t parts = pieces_of(d, WEFT_LOOP_CHANNEL) * pieces_of(d, WEFT_LOOP_TAP) *
                          pieces_of(d, WEFT_LOOP_FILTER_LINE);
    const bool closes = (index + 1) % parts == 0;
    block.enters[WEFT_QUEUE_LOAD] = block.enters[WEFT_QUEUE_TILE] = true;
    block.enters[WEFT_QUEUE_DRAIN] = block.enters[WEFT_QUEUE_WRITE] = closes;
    block.new_constants =
        closes && (d->has_bias || d->requantise) && moved_since(d, &block, index - parts, FILTERS);
    block.loads[WEFT_TARGET_INPUT] =
        moved_since(d, &block, index - 1, SUMMED | PIXELS | 1 << WEFT_LOOP_GROUP);
    block.loads[WEFT_TARGET_WEIGHT] = moved_since(d, &block, index - 1, SUMMED | FILTERS);
    block.loads[WEFT_TARGET_BIAS] = block.new_constants && d->has_bias;
    block.loads[WEFT_TARGET_MULTIPLIER] = block.new_constants && d->requantise;
    block.loads[WEFT_TARGET_SHIFT] = block.new_constants && d->requantise;
    block.top = origin[WEFT_LOOP_LINE] * d->stride_height +
                origin[WEFT_LOOP_FILTER_LINE] * d->dilation_height - d->pad_top;
    block.left = origin[WEFT_LOOP_PIXEL] * d->stride_width +
                 origin[WEFT_LOOP_TAP] * d->dilation_width - d->pad_left;
    block.first_filter = origin[WEFT_LOOP_GROUP] * d->filters + origin[WEFT_LOOP_FILTER];
    block.filters = extent[WEFT_LOOP_GROUP] * extent[WEFT_LOOP_FILTER];
    block.pixels = extent[WEFT_LOOP_IMAGE] * extent[WEFT_LOOP_LINE] * extent[WEFT_LOOP_PIXEL];
    return block;
}

weft_block_runs weft_runs_of(const weft_descriptor *descriptor, const weft_block *block) {
    const weft_descriptor *d = descriptor;
    const int64_t channels = block->extent[WEFT_LOOP_CHANNEL];
    const int64_t taps = block->extent[WEFT_LOOP_TAP];
    const bool fused =
        d->dilation_width == 1 && channels == d->input_pitch_2 && channels == d->weight_pitch_2;
    return fused ? (weft_block_runs){1, taps * channels} : (weft_block_runs){taps, channels};
}

void weft_block_pixel(const weft_block *block, int64_t pixel, int64_t point[3]) {
    const int64_t lines = pixel / block->extent[WEFT_LOOP_PIXEL];
    point[2] = pixel % block->extent[WEFT_LOOP_PIXEL];
    point[0] = lines < block->extent[WEFT_LOOP_LINE] ? 0 : lines / block->extent[WEFT_LOOP_LINE];
    point[1] = lines - point[0] * block->extent[WEFT_LOOP_LINE];
}

bool weft_blocks_come_in_order(const weft_descriptor *descriptor) {
    bool inner_cut = false;
    for (weft_loop loop = WEFT_LOOP_PIXEL; loop <= WEFT_LOOP_IMAGE; loop++) {
        const cut rank = cut_of(descriptor, loop);
        if (inner_cut && weft_least(rank.span, rank.size) > 1) {
            return false;
        }
        inner_cut = inner_cut || rank.span < rank.size;
    }
    return pieces_of(descriptor, WEFT_LOOP_FILTER) * pieces_of(descriptor, WEFT_LOOP_GROUP) == 1;
}
