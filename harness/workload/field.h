// A value in a workload file, with what an error needs to name its place.
#ifndef WEFT_WORKLOAD_FIELD_H
#define WEFT_WORKLOAD_FIELD_H

#include "harness/workload/document.h"

typedef struct {
    const weft_node *node; // NULL if the key is absent or null
    const char *path;      // NULL outside a workload
    const char *layer;     // its name, where that is known
    int line;
    char key[36]; // from the layer down, such as "requant.shift"; may be empty
} weft_field;

// The whole file.
weft_field weft_document_field(const weft_document *document, const char *path);

// Both return false. The first puts "file:line: layer 'name': key" before the error's message.
bool weft_field_blame(const weft_field *field, weft_error *error);
bool weft_field_fail(const weft_field *field, weft_error *error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Fills one field for each of `keys`, which ends with NULL and has at most 64 entries. Any other
// key, and any key given twice, is an error. It follows YAML's merge key, `<<`.
bool weft_field_split(const weft_field *mapping, const char *const *keys, weft_field *fields,
                      weft_error *error);
// Finds one key, whatever the others are.
bool weft_field_find(const weft_field *mapping, const char *key, weft_field *field,
                     weft_error *error);
weft_field weft_field_item(const weft_field *list, size_t index);

bool weft_field_require(const weft_field *field, weft_error *error);

// Each of these leaves its result alone, and succeeds, if the field is absent.
bool weft_field_expect(const weft_field *field, weft_node_kind kind, weft_error *error);
bool weft_field_text(const weft_field *field, const char **text, weft_error *error);
bool weft_field_choice(const weft_field *field, const char *const *words, int *index,
                       weft_error *error);
bool weft_field_boolean(const weft_field *field, bool *value, weft_error *error);
bool weft_field_number(const weft_field *field, double *value, bool *is_real, weft_error *error);
// A layer's, a node's or a port's: not empty, not too long, and without control characters.
bool weft_field_name(const weft_field *field, const char **name, weft_error *error);
// Both limits are included.
bool weft_field_real(const weft_field *field, double low, double high, double *value,
                     weft_error *error);
bool weft_field_positive(const weft_field *field, double *value, weft_error *error);
bool weft_field_not_negative(const weft_field *field, double *value, weft_error *error);
bool weft_field_integer(const weft_field *field, int64_t low, int64_t high, int64_t *value,
                        weft_error *error);
// A list of exactly `count` integers. `form` says what was expected, should it be anything else.
bool weft_field_integers(const weft_field *field, size_t count, const char *form, int64_t low,
                         int64_t high, int64_t *values, weft_error *error);
// Two sizes along an image's axes, or four at its sides. One number stands for all.
bool weft_field_sizes(const weft_field *field, size_t count, int64_t least, int64_t *sizes,
                      weft_error *error);
// [low, high] within int8. Unlike the others, it gives the whole range if the field is absent.
bool weft_field_clamp(const weft_field *field, int32_t *low, int32_t *high, weft_error *error);

#endif
