// What one case gives a block: rounds of fibers, and the stalls to run them under.
#ifndef WEFT_BLOCK_CASE_H
#define WEFT_BLOCK_CASE_H

#include "harness/base/random.h"
#include "harness/block/block.h"

// A fiber is a head, which has the held fields, and then a cell for each element. A stream without
// fibers has only heads.
typedef struct {
    int stream;
    bool is_head;
    int64_t at[WEFT_MAX_FIELDS];
} weft_cell;

typedef struct {
    const weft_cell *head; // element i is head[1 + i]
    int64_t length;
} weft_block_fiber;

enum { WEFT_LONGEST_STALL = 64 };

typedef struct {
    uint64_t seed;                 // of the stalls, the noise and the registers' first contents
    int percent[WEFT_MAX_STREAMS]; // of the cycles in which each stream stalls
    int longest;                   // of one stall
    bool waits_for_valid;          // an output's ready rises only after its valid
    bool has_noise;                // inputs that carry nothing are random
} weft_block_stalls;

typedef struct {
    weft_vector cells; // round by round, a fiber for each input stream in order
    weft_block_stalls stalls;
    const char *fibers, *values; // how it was drawn
} weft_block_case;

// Returns the new cell, or NULL without memory.
weft_cell *weft_block_case_add_cell(weft_block_case *c, int stream, bool is_head);
// Fills `fibers` by stream from the cell at `*position`, and moves that on. False at the end.
bool weft_block_case_next_round(const weft_user_block *block, const weft_block_case *c,
                                int64_t *position, weft_block_fiber fibers[WEFT_MAX_STREAMS]);
int64_t weft_block_case_rounds(const weft_user_block *block, const weft_block_case *c);
// Those of all fibers, and the items of streams without fibers.
int64_t weft_block_case_elements(const weft_user_block *block, const weft_block_case *c);
// The coordinates that the first two inputs with coordinates share; -1 if there are not two.
int64_t weft_block_case_matches(const weft_user_block *block, const weft_block_case *c);
bool weft_block_case_has_stalls(const weft_block_case *c);

// Whether the case gives this field's value in such a cell.
static inline bool weft_is_drawn(const weft_stream_field *field, bool is_head) {
    return !(field->traits & WEFT_FIELD_ENCODED) && is_head == !!(field->traits & WEFT_FIELD_HELD);
}

// Fails, as bad input, if the block need not take it.
bool weft_block_case_check(const weft_user_block *block, const weft_block_case *c,
                           weft_error *error);

// Case `number` of a campaign. Returns false without memory. Free `cells` in either case.
bool weft_draw_block_case(const weft_user_block *block, uint64_t seed, int64_t number,
                          weft_block_case *c);

// As YAML, which docs/blocks.md describes. Each line starts with `indent`.
void weft_block_case_write(FILE *stream, const char *indent, const weft_user_block *block,
                           const weft_block_case *c);
bool weft_block_case_read(const weft_user_block *block, const char *path, weft_block_case *c,
                          weft_error *error);

#endif
