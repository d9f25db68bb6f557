// The tile builder, which cuts each block into tiles of `rows` pixels and `columns` filters.
#ifndef WEFT_ENGINE_COMMON_TILES_H
#define WEFT_ENGINE_COMMON_TILES_H

#include "golden/timing/links.h"

typedef struct {
    weft_tile tiles[WEFT_KEPT];
    weft_tile next;
    weft_timeline built;
    int64_t strip_began;   // the cycle of the latest strip's first tile
    weft_timeline emptied; // by the engine: the cycle in which a tile's last slice enters
} weft_tile_builder;

// Builds one tile, and pops a block with its last. False if that has to wait.
bool weft_build_tile(weft_tile_builder *builder, const weft_context *job, weft_queue *blocks);

// The next is built only once the last is emptied.
static inline bool weft_wants_tile(const weft_tile_builder *builder) {
    return builder->emptied.count == builder->built.count;
}

// The first tile that is not emptied, or NULL. `*cycle` is held back until it is there.
static inline const weft_tile *weft_next_tile(const weft_tile_builder *builder, int64_t *cycle) {
    const int64_t index = builder->emptied.count;
    return weft_wait(cycle, &builder->built, index, 1) ? &builder->tiles[index % WEFT_KEPT] : NULL;
}

#endif
