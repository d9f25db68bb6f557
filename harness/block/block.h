// A block as its YAML file describes it: a design, its streams, and what it must compute.
#ifndef WEFT_BLOCK_BLOCK_H
#define WEFT_BLOCK_BLOCK_H

#include "harness/block/design/design.h"
#include "harness/block/model/weft_block.h"
#include "harness/workload/field.h"

enum {
    WEFT_MAX_STREAMS = 8,
    WEFT_MAX_FIELDS = 16,
    WEFT_MAX_FIELD_BITS = 64,
    WEFT_MAX_FIBER_LENGTH = 1 << 20,
};
// The fibertree library's own limit.
#define WEFT_MAX_COORDINATE ((INT64_C(1) << 62) - 1)

typedef enum {
    WEFT_FIELD_HELD = 1 << 0,    // one value for a whole fiber, shown with each of its items
    WEFT_FIELD_NONZERO = 1 << 1, // a payload: an element whose payload is zero is absent
    WEFT_FIELD_WRAPS = 1 << 2,   // an output that is compared modulo its width
    WEFT_FIELD_ENCODED = 1 << 3, // an input that is made from the others, and not drawn
    WEFT_FIELD_SIGNED = 1 << 4,
} weft_field_trait;

typedef struct {
    const char *name;
    weft_wire wire; // none for a constant, or for what only the reference sees
    unsigned traits;
    int64_t low, high; // of an input
} weft_stream_field;

typedef enum { WEFT_NO_FIBERS, WEFT_END_ITEM, WEFT_LAST_FLAG } weft_framing;

// A tensor file's non-zeros. Its fibers lie along the last rank.
typedef struct {
    const char *path, *key; // `path` is NULL for a stream of random fibers
    bool transposes;
    int64_t fibers, size; // `size` is the coordinates of one fiber
    weft_vector entries;  // weft_entry, with rising row-major indices
} weft_stream_tensor;

typedef struct {
    const char *name;
    bool is_input;
    weft_framing framing;
    weft_wire valid, ready, mark; // `mark` is `end` or `last`
    weft_stream_field fields[WEFT_MAX_FIELDS];
    int field_count;
    int coordinate, payload;        // their places in `fields`, or -1
    int64_t min_length, max_length; // of an input's fibers
    weft_stream_tensor tensor;
} weft_stream;

typedef struct {
    weft_wire wire;
    int64_t value;
} weft_tie;

typedef struct weft_builtin weft_builtin;
typedef void weft_reference_function(weft_round *round);

typedef struct {
    const char *path;
    weft_document document;
    weft_design design;
    weft_list texts; // that the rest points to

    weft_wire clock, reset; // either may be none
    bool reset_level;
    int64_t reset_cycles, timeout;
    bool inputs_change_at_rise;
    bool waits_for_valid; // some cases have receivers that do
    weft_vector ties;     // weft_tie
    uint8_t *is_named;    // for each bit of the inputs

    // A built-in reference has its inputs first, and its fields in the order of its roles.
    weft_stream streams[WEFT_MAX_STREAMS];
    int stream_count;
    const char *reference_name;
    const weft_builtin *builtin; // or NULL
    const char *c_path;          // the user's reference, or what `timing` names; or NULL
    void *c_library;
    weft_reference_function *c_function;
} weft_user_block;

// Reads the file, elaborates the design and finds its ports. Free the block after a failure too.
bool weft_block_read(weft_user_block *block, const char *path, weft_error *error);
// Compiles the reference, and builds or finds the model.
bool weft_block_build(weft_user_block *block, weft_error *error);
// Adds every file that the block is made from.
void weft_block_list_files(const weft_user_block *block, weft_list *paths);
void weft_block_free(weft_user_block *block);

// What a port can hold. Of 64 bits, that is any int64_t, whatever its sign.
static inline int64_t weft_highest_of(int width, bool is_signed) {
    return width == 64 ? INT64_MAX : (int64_t)((UINT64_C(1) << (width - is_signed)) - 1);
}

static inline int64_t weft_lowest_of(int width, bool is_signed) {
    return is_signed || width == 64 ? -weft_highest_of(width, true) - 1 : 0;
}

// -1 if there is none.
int weft_stream_number(const weft_user_block *block, const char *name);
int weft_field_number_of(const weft_stream *stream, const char *name);

#endif
