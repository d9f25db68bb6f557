// How a tensor is stored. Private to golden/fibertree/.
//
// A level holds all fibers of one rank, end to end. Its elements are numbered by *position*, and
// the element at position p owns fiber p of the level below, or values[p]. Coordinate c of fiber f
// has the *slot* f * size + c, whether it is stored or not.
#ifndef WEFT_FIBERTREE_LEVEL_H
#define WEFT_FIBERTREE_LEVEL_H

#include "golden/fibertree/bits.h"
#include "golden/fibertree/tensor.h"
#include "golden/fibertree/vector.h"

typedef struct {
    uint64_t bits;  // one for each slot
    int64_t before; // ones in all earlier words
} weft_mask_word;

// An uncompressed level has no arrays: a slot is its own position. The other formats never store an
// element whose payload is empty.
typedef struct {
    weft_rank_format format;
    int64_t size;            // coordinates in a fiber
    weft_vector mask;        // bitmask: weft_mask_word; fibers are not aligned to words
    weft_vector segments;    // coordinate list: each fiber's first position, then the end; int64
    weft_vector coordinates; // coordinate list: int64
} weft_level;

struct weft_tensor {
    int ranks;
    int64_t shape[WEFT_MAX_RANKS];
    int64_t extent[WEFT_MAX_RANKS + 1]; // the product of the shape from each rank on
    // Ranks from this one on are uncompressed, but for the last. So the values under one of its
    // fibers have consecutive slots, and are handled as one *span* however short the last rank is.
    int span_rank;
    int64_t nonzeros, magnitude;
    weft_level levels[WEFT_MAX_RANKS];
    weft_vector values; // int32
    bool is_view;       // its arrays are another tensor's
};

static inline const weft_level *weft_last_level(const weft_tensor *tensor) {
    return &tensor->levels[tensor->ranks - 1];
}

// Whether the tensor is one bitmask over its row-major indices, as it is in the default formats.
static inline bool weft_is_flat_mask(const weft_tensor *tensor) {
    return tensor->span_rank == 0 && weft_last_level(tensor)->format == WEFT_RANK_BITMASK;
}

// The mask bits of `count` slots from `slot` on, or of the first 64 of them.
static inline uint64_t weft_mask_bits(const weft_level *level, int64_t slot, int64_t count) {
    const weft_mask_word *word = level->mask.items;
    word += (uint64_t)slot / WEFT_WORD_BITS;
    unsigned shift = (uint64_t)slot % WEFT_WORD_BITS;
    uint64_t upper = word[1].bits << 1 << (WEFT_WORD_BITS - 1 - shift);
    return (word[0].bits >> shift | upper) & weft_low_ones(count);
}

// The position of the first element at or after `slot`.
static inline int64_t weft_mask_position(const weft_level *level, int64_t slot) {
    const weft_mask_word *word = level->mask.items;
    word += (uint64_t)slot / WEFT_WORD_BITS;
    uint64_t earlier = word->bits & weft_low_ones((uint64_t)slot % WEFT_WORD_BITS);
    return word->before + weft_count_ones(earlier);
}

// The position of the first element of `fiber` at or after `coordinate`, in a coordinate list.
// It is known to be no less than `hint`.
int64_t weft_list_position(const weft_level *level, int64_t fiber, int64_t coordinate,
                           int64_t hint);

// Stores the elements at slots indices[i] + shift, which rise past all earlier ones.
bool weft_level_append(weft_level *level, const int64_t *indices, int64_t count, int64_t shift);
// Makes room in a bitmask for the slots up to `slot`.
bool weft_mask_extend(weft_level *level, int64_t slot);
// Completes a level of `fibers` fibers. Returns its number of positions, or -1 without memory.
int64_t weft_level_finish(weft_level *level, int64_t fibers);
void weft_level_free(weft_level *level);

// `count` values from row-major `index` on, which have the last level's slots from `slot` on.
typedef struct {
    int64_t index, slot, count;
} weft_span;

typedef weft_status weft_span_visitor(void *context, const weft_tensor *tensor, weft_span span);
// Visits, in order, spans that cover every non-zero with a row-major index in [first, end).
weft_status weft_visit_spans(const weft_tensor *tensor, int64_t first, int64_t end,
                             weft_span_visitor *visit, void *context);

// Stores all values of `tensor` in a new builder of the same size.
weft_status weft_builder_copy(weft_builder *builder, const weft_tensor *tensor);
// Finishes `builder` if `status` is WEFT_OK, and frees it otherwise.
weft_status weft_builder_conclude(weft_builder *builder, weft_status status, weft_tensor **result);

#endif
