// The blocks of a convolution, and so of a matmul.
#ifndef WEFT_JOB_CONV_H
#define WEFT_JOB_CONV_H

#include "golden/job/descriptor.h"

#ifdef __cplusplus
extern "C" {
#endif

int64_t weft_block_count(const weft_descriptor *descriptor);
weft_block weft_block_at(const weft_descriptor *descriptor, int64_t index);
// Whether the blocks go through the pixels in row-major order, each with all the filters.
bool weft_blocks_come_in_order(const weft_descriptor *descriptor);
// The image, line and column, within the block, of its n-th pixel.
void weft_block_pixel(const weft_block *block, int64_t pixel, int64_t point[3]);

// The runs of one line of one filter. Taps that are adjacent in both buffers make one run.
typedef struct {
    int64_t count, length;
} weft_block_runs;

weft_block_runs weft_runs_of(const weft_descriptor *descriptor, const weft_block *block);

// What the descriptor asks of a block; the layer itself may be smaller.
static inline int64_t weft_block_pixels(const weft_descriptor *d) {
    return (int64_t)d->block_batch * d->block_height * d->block_width;
}

static inline int64_t weft_block_filters(const weft_descriptor *d) {
    return (int64_t)d->block_groups * d->block_filters;
}

// The bytes from `output_address` to the result's n-th pixel.
static inline int64_t weft_pixel_offset(const weft_descriptor *d, int64_t pixel) {
    const int64_t line = pixel / d->output_width;
    return line / d->output_height * d->output_stride_0 +
           line % d->output_height * d->output_stride_1 +
           pixel % d->output_width * d->output_stride_2;
}

// Whether a block has only some of a sum's products.
static inline bool weft_cuts_sums(const weft_descriptor *d) {
    return d->block_channels < d->channels || d->block_filter_height < d->filter_height ||
           d->block_filter_width < d->filter_width;
}

// Whether a block and its filter are one pixel wide, so that only lines are neighbours.
static inline bool weft_is_upright(const weft_descriptor *d) {
    return d->block_width == 1 && d->block_filter_width == 1;
}

// Of a box of these extents, padding included. Padding is never written or read, so it may lie past
// `room` or on other lines, but its coordinates must not wrap.
bool weft_input_box_fits(const weft_descriptor *d, int64_t images, int64_t lines, int64_t pixels,
                         int64_t room);
// Sets the fields of the reduction, the addition and the table, but for their addresses.
void weft_describe_finish(const weft_conv *conv, weft_descriptor *d);
// Whether the descriptor describes the layer, and its blocks fit the build.
bool weft_conv_matches(const weft_descriptor *d, weft_problem problem, weft_array array);

#ifdef __cplusplus
}
#endif

#endif
