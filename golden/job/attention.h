// The room that attention has on chip, and what its blocks see.
#ifndef WEFT_JOB_ATTENTION_H
#define WEFT_JOB_ATTENTION_H

#include "golden/job/descriptor.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { WEFT_SCORE_ROW_BYTES = 4 * WEFT_KEY_TILE };

// Strips of scores for a tile of keys that the RAMs hold which the input buffer lends.
int weft_score_slots(weft_array array);
// The greatest head sizes of attention that the buffers allow.
int weft_longest_key(weft_array array);
int weft_longest_value(weft_array array);

static inline bool weft_spills(const weft_descriptor *descriptor) {
    return descriptor->three_passes && descriptor->spill_scores;
}

// Whether the mask buffer can be filled while it is read.
static inline bool weft_mask_has_halves(const weft_descriptor *descriptor, weft_array array) {
    return (int)descriptor->block_queries <= WEFT_BLOCK_STRIPS / 2 * array.rows;
}

// The heads of the place's block, and the queries that it takes from each.
int64_t weft_heads_in_block(const weft_descriptor *d, const weft_attention_place *at);
int64_t weft_positions_in_block(const weft_descriptor *d, const weft_attention_place *at);

typedef struct {
    int64_t first, end;
} weft_tile_range;

// The tiles in which a causal mask leaves some query of the block some key; otherwise all.
weft_tile_range weft_tiles_in_block(const weft_descriptor *d, const weft_attention_place *at);

// The keys of the place's tile that one query of its block may see.
static inline uint32_t weft_allowed_keys(const weft_attention *attention,
                                         const weft_attention_place *place, int64_t query) {
    return weft_attention_allowed(attention, place->query_row + query, place->tile * WEFT_KEY_TILE);
}

// Whether the descriptor describes the layer, and its blocks fit the build.
bool weft_attention_matches(const weft_descriptor *d, weft_problem problem, weft_array array);

#ifdef __cplusplus
}
#endif

#endif
