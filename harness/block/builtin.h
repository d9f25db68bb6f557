// The references that Weft has: their streams, and what they compute by the golden library.
#ifndef WEFT_BLOCK_BUILTIN_H
#define WEFT_BLOCK_BUILTIN_H

#include "golden/formats/image.h"
#include "harness/block/script.h"

typedef enum {
    WEFT_TRAIT_OPTIONAL = 1 << 8, // it needs no port
    WEFT_TRAIT_SETTING = 1 << 9,  // a key of `reference` may fix it
    WEFT_TRAIT_HIDDEN = 1 << 10,  // it has no port
    WEFT_TRAIT_UNSIGNED = 1 << 11,
    WEFT_TRAIT_SIGNED = 1 << 12, // with neither, it is as its stream says
    WEFT_TRAIT_NEEDED = 1 << 13, // a port or a setting must give it
} weft_field_role_trait;

// A field of a built-in reference's stream.
typedef struct {
    const char *name;
    unsigned traits;   // weft_field_trait and weft_field_role_trait
    int64_t low, high; // that the reference allows; both 0 for any
    int64_t fallback;  // for a setting with neither a port nor a value
} weft_field_role;

#define WEFT_COORDINATE_ROLE \
    { .name = "coordinate", .traits = WEFT_TRAIT_UNSIGNED, .high = WEFT_MAX_COORDINATE }
#define WEFT_PAYLOAD_ROLE \
    { .name = "payload", .traits = WEFT_FIELD_NONZERO }
#define WEFT_SETTING (WEFT_FIELD_HELD | WEFT_TRAIT_OPTIONAL | WEFT_TRAIT_SETTING)

typedef struct {
    const char *name;
    bool has_fibers;
    const weft_field_role *roles; // ends with `{0}`
} weft_stream_form;

struct weft_builtin {
    const char *name;
    weft_stream_form streams[3]; // the inputs, and then the output
    bool (*compute)(weft_script *script, const weft_block_fiber *inputs);
    // The others may be NULL. This one settles what depends on the ports, once all are known.
    bool (*fit)(weft_user_block *block, weft_error *error);
    // Whether the reference is defined for a fiber whose fields are each within their limits.
    bool (*allows)(const weft_user_block *block, weft_block_fiber input);
    // Makes a random fiber allowed, or likelier to matter. Returns how many elements stay.
    int64_t (*mend)(const weft_user_block *block, weft_cell *head, int64_t length,
                    weft_random *random);
    // Adds the input's items, in place of its elements.
    bool (*encode)(weft_script *script, weft_block_fiber input);
    weft_format format;
    // The input's field that bounds its coordinates, or NULL.
    const char *size;
};

// Fails as bad input.
const weft_builtin *weft_find_builtin(const char *name, weft_error *error);

// For the references themselves, which each have a file in reference/.
extern const weft_builtin weft_dot_builtin, weft_intersect_builtin, weft_union_builtin,
    weft_project_builtin, weft_split_equal_builtin, weft_requantise_builtin;
const weft_builtin *weft_decoder_builtin(weft_format format);

// Whether a setting has neither a port nor a value, so that `fit` may choose it.
static inline bool weft_is_open(const weft_stream_field *field) {
    return field->traits & WEFT_TRAIT_SETTING && field->wire.width == 0;
}

#endif
