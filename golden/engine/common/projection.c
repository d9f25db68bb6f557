// docs/timing.md, "Slices".
#include "golden/engine/common/projection.h"

#include <string.h>

void weft_place_pixel(const weft_descriptor *d, const weft_block *block, int64_t pixel,
                      int64_t point[3]) {
    weft_block_pixel(block, pixel, point);
    point[1] *= d->stride_height;
    point[2] *= d->stride_width;
}

static inline weft_reach pixel_reach(const weft_descriptor *d, const weft_block *block,
                                     const int64_t *point, int64_t filter_line, int64_t run,
                                     int64_t end) {
    const int64_t line = point[1] + filter_line * d->dilation_height;
    const int64_t tap = (point[2] + run * d->dilation_width) * d->input_pitch_2;
    weft_reach reach = {.address = point[0] * d->input_pitch_0 + line * d->input_pitch_1 + tap};
    if (block->top + line >= 0 && block->top + line < d->height) {
        reach.low = -block->left * d->input_pitch_2 - tap;
        reach.high = weft_least(reach.low + (int64_t)d->width * d->input_pitch_2, end);
    }
    return reach;
}

static inline weft_view view_at(const weft_reach *reach, int64_t position, bool covers_padding) {
    const uint32_t lanes = weft_lanes_within(position, reach->low, reach->high);
    return (weft_view){(int32_t)(reach->address + position), lanes, 0,
                       covers_padding ? UINT32_MAX : lanes};
}

weft_view weft_pixel_view(const weft_descriptor *d, const weft_block *block, const int64_t *point,
                          int64_t filter_line, int64_t run, int64_t position, int64_t end) {
    const weft_reach reach = pixel_reach(d, block, point, filter_line, run, end);
    return view_at(&reach, position, true);
}

static void begin_tile(weft_projection *projection, const weft_context *job,
                       const weft_tile *tile) {
    const int64_t *extent = tile->block->extent;
    int64_t(*filters)[3] = &projection->points[job->array.rows];
    for (int row = 0; tile->first_filter == 0 && row < tile->rows; row++) { // a strip's stay
        weft_place_pixel(job->descriptor, tile->block, tile->first_pixel + row,
                         projection->points[row]);
    }
    for (int column = 0; column < tile->columns; column++) {
        filters[column][0] = tile->first_filter + column;
        filters[column][1] =
            extent[WEFT_LOOP_GROUP] == 1
                ? 0
                : filters[column][0] / extent[WEFT_LOOP_FILTER] * extent[WEFT_LOOP_CHANNEL];
    }
    const weft_block_runs runs = weft_runs_of(job->descriptor, tile->block);
    projection->lines = extent[WEFT_LOOP_FILTER_LINE];
    projection->runs = runs.count;
    projection->length = filters[tile->columns - 1][1] + runs.length - filters[0][1];
}

// `offset` is that of the run in a filter.
static void begin_run(weft_projection *projection, const weft_context *job, const weft_tile *tile,
                      int64_t offset) {
    const weft_descriptor *d = job->descriptor;
    int64_t(*filters)[3] = &projection->points[job->array.rows];
    const int64_t end = filters[0][1] + projection->length;
    const int64_t length = end - filters[tile->columns - 1][1]; // of one filter's part
    weft_reach common = {.low = filters[tile->columns - 1][1], .high = filters[0][1] + length};
    for (int row = 0; row < tile->rows; row++) {
        const weft_reach reach = pixel_reach(d, tile->block, projection->points[row],
                                             projection->line, projection->run, end);
        projection->reaches[row] = reach;
        common.low = weft_greatest(common.low, reach.low);
        common.high = weft_least(common.high, reach.high);
    }
    projection->common = common;
    for (int column = 0; column < tile->columns; column++) {
        const int64_t low = filters[column][1];
        projection->reaches[job->array.rows + column] =
            (weft_reach){filters[column][0] * d->weight_pitch_0 + offset - low, low, low + length};
    }
}

static inline void project(const weft_reach *reaches, int readers, int64_t position, bool all_whole,
                           bool covers_padding, weft_view *views) {
    if (all_whole) {
#pragma GCC unroll 4
        for (int i = 0; i < readers; i++) {
            views[i] =
                (weft_view){(int32_t)(reaches[i].address + position), UINT32_MAX, 0, UINT32_MAX};
        }
        return;
    }
    for (int i = 0; i < readers; i++) {
        views[i] = view_at(&reaches[i], position, covers_padding);
    }
}

void weft_project_slice(weft_projection *projection, const weft_context *job, const weft_tile *tile,
                        int64_t cycle, weft_view *views) {
    const weft_descriptor *d = job->descriptor;
    const int rows = job->array.rows, columns = job->array.columns;
    const int64_t offset =
        projection->line * d->weight_pitch_1 + projection->run * d->weight_pitch_2;
    if (weft_at_tile_start(projection)) {
        begin_tile(projection, job, tile);
    }
    if (projection->position == 0) {
        begin_run(projection, job, tile, offset);
    }
    if (tile->rows < rows || tile->columns < columns) {
        memset(views, 0, (size_t)(rows + columns) * sizeof *views);
    }
    const int64_t position = projection->points[rows][1] + projection->position;
    const bool all_whole =
        projection->common.low <= position && position + WEFT_SLICE <= projection->common.high;
    project(projection->reaches, tile->rows, position, all_whole, true, views);
    project(projection->reaches + rows, tile->columns, position, all_whole, false, views + rows);
    weft_tell(job, cycle, WEFT_EVENT_WINDOW, 0, offset, position);
}
