// docs/timing.md, "Tiles".
#include "golden/engine/common/tiles.h"

#include "golden/job/dataflow.h"

bool weft_build_tile(weft_tile_builder *builder, const weft_context *job, weft_queue *blocks) {
    const int64_t index = builder->built.count;
    const bool new_strip = builder->next.first_filter == 0;
    const bool new_block = new_strip && builder->next.first_pixel == 0;
    int64_t cycle = weft_after_last(&builder->built, new_block);
    const weft_block *block = weft_head(blocks, &cycle);
    const int64_t rows_placed = (new_block ? cycle : builder->strip_began) + job->array.rows;
    cycle += job->array.columns / weft_drain_width(job->array.columns);
    if (!block || !weft_wait(&cycle, &builder->emptied, index - 1, 0)) {
        return false;
    }
    if (new_strip) {
        cycle = builder->strip_began = weft_greatest(cycle, rows_placed);
    }

    weft_tile *tile = &builder->tiles[index % WEFT_KEPT];
    *tile = builder->next;
    tile->block = block;
    tile->rows = (int)weft_least(job->array.rows, block->pixels - tile->first_pixel);
    tile->columns = (int)weft_least(job->array.columns, block->filters - tile->first_filter);
    weft_record(&builder->built, cycle);
    weft_tell(job, cycle, WEFT_EVENT_TILE, 0, new_strip ? (int64_t)weft_low_ones(tile->rows) : 0,
              (int64_t)weft_low_ones(tile->columns));

    if (tile->first_filter + tile->columns < block->filters) {
        builder->next.first_filter += tile->columns;
    } else if (tile->first_pixel + tile->rows < block->pixels) {
        builder->next = (weft_tile){.first_pixel = tile->first_pixel + tile->rows};
    } else {
        builder->next = (weft_tile){0};
        weft_pop(blocks, cycle);
    }
    return true;
}
