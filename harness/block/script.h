// All that must pass through each stream in one case, item by item, and what that should take.
#ifndef WEFT_BLOCK_SCRIPT_H
#define WEFT_BLOCK_SCRIPT_H

#include "harness/block/case.h"

enum { WEFT_MAX_BEAT_BITS = 512, WEFT_MAX_ITEMS = 1 << 23 };

typedef struct {
    int64_t at[WEFT_MAX_FIELDS];
    uint32_t cared; // a bit for each field that carries something
    bool mark;      // `end` or `last`
    int32_t round;
    uint8_t beat[WEFT_MAX_BEAT_BITS / 8]; // in place of `at`, for a field of more than 64 bits
} weft_item;

typedef struct {
    const char *name;
    bool is_always; // under stalls too
    int64_t edges;
} weft_expected_edges;

typedef struct {
    const weft_user_block *block;
    weft_vector items[WEFT_MAX_STREAMS]; // weft_item
    int32_t round;                       // that is being written
    bool has_cycles;
    int64_t cycles;
    weft_vector edges; // weft_expected_edges
    weft_list names;   // that those point to
    weft_error *error; // takes the first failure
} weft_script;

// Lays out the inputs and, `with_outputs`, runs the reference. Free the script in either case.
bool weft_script_write(weft_script *script, const weft_user_block *block, const weft_block_case *c,
                       bool with_outputs, weft_error *error);
void weft_script_free(weft_script *script);

// For references. `values` has one for each field.
bool weft_script_add(weft_script *script, int stream, weft_item item);
bool weft_script_send(weft_script *script, int stream, const int64_t *values);
// Ends a fiber. With `last`, one that has no elements leaves no trace. `held` may be NULL.
bool weft_script_end(weft_script *script, int stream, const int64_t *held);

// Runs the user's C on one round.
bool weft_call_reference(weft_script *script, const weft_block_fiber *inputs, int64_t rounds);

#endif
