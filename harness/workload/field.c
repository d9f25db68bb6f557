#include "harness/workload/field.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/base/words.h"
#include "harness/workload/limit.h"

weft_field weft_document_field(const weft_document *document, const char *path) {
    return (weft_field){.node = document->root, .path = path, .line = document->root->line};
}

bool weft_field_blame(const weft_field *field, weft_error *error) {
    if (!field->path)
        return false;
    if (*field->key)
        weft_fail_at(error, "%s", field->key);
    if (field->layer)
        weft_fail_at(error, "layer '%.200s'", field->layer);
    return weft_fail_at(error, "%s:%d", field->path, field->line);
}

bool weft_field_fail(const weft_field *field, weft_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = WEFT_EXIT_BAD_INPUT;
    return weft_field_blame(field, error);
}

static bool fail_expecting(const weft_field *field, const char *expected, weft_error *error) {
    const weft_node *node = field->node;
    if (node->kind == WEFT_NODE_SCALAR)
        return weft_field_fail(field, error, "expected %s, not '%.200s'", expected, node->text);
    if (node->kind == WEFT_NODE_LIST)
        return weft_field_fail(field, error, "expected %s, not a list of %zu", expected,
                               node->count);
    return weft_field_fail(field, error, "expected %s, not %s", expected,
                           node->kind == WEFT_NODE_NULL ? "nothing" : "a mapping");
}

bool weft_field_expect(const weft_field *field, weft_node_kind kind, weft_error *error) {
    static const char *const kinds[] = {
        [WEFT_NODE_NULL] = "nothing",
        [WEFT_NODE_SCALAR] = "a single value",
        [WEFT_NODE_LIST] = "a list",
        [WEFT_NODE_MAPPING] = "a mapping of 'key: value' pairs",
    };
    return !field->node || field->node->kind == kind || fail_expecting(field, kinds[kind], error);
}

weft_field weft_field_item(const weft_field *list, size_t index) {
    weft_field item = *list;
    item.node = list->node->children[index];
    item.line = item.node->line;
    return item;
}

typedef struct {
    const char *const *keys;
    weft_field *fields;
    bool allows_others;
} wanted_keys;

static bool collect(const weft_field *mapping, const wanted_keys *wanted, weft_error *error);

// `<<` takes one mapping or a list of them, of which the earlier wins.
static bool collect_merged(const weft_field *merged, const wanted_keys *wanted, weft_error *error) {
    if (merged->node->kind != WEFT_NODE_LIST)
        return collect(merged, wanted, error);
    for (size_t i = 0; i < merged->node->count; i++) {
        const weft_field item = weft_field_item(merged, i);
        if (!collect(&item, wanted, error))
            return false;
    }
    return true;
}

// Sets the fields that are still absent: from the mapping's own keys, then from what it merges.
static bool collect(const weft_field *mapping, const wanted_keys *wanted, weft_error *error) {
    if (!weft_field_expect(mapping, WEFT_NODE_MAPPING, error))
        return false;
    uint64_t seen = 0;
    weft_field merged = {0};
    for (size_t i = 0; i < mapping->node->count; i += 2) {
        const weft_field key = weft_field_item(mapping, i);
        if (key.node->kind != WEFT_NODE_SCALAR)
            return fail_expecting(&key, "a key", error);
        const char *word = key.node->text;
        const bool is_merge = strcmp(word, "<<") == 0;
        const int index = weft_word_index(word, wanted->keys);
        if (is_merge ? merged.node != NULL : index >= 0 && (seen >> index & 1))
            return weft_field_fail(&key, error, "duplicate key '%s'", word);

        if (is_merge) {
            merged = weft_field_item(mapping, i + 1);
        } else if (index >= 0) {
            seen |= UINT64_C(1) << index;
            if (!wanted->fields[index].node) {
                wanted->fields[index].node = mapping->node->children[i + 1];
                wanted->fields[index].line = key.line;
            }
        } else if (!wanted->allows_others) {
            weft_fail_unknown(error, "key", word, wanted->keys);
            return weft_field_blame(&key, error);
        }
    }
    return !merged.node || collect_merged(&merged, wanted, error);
}

static bool split(const weft_field *mapping, const wanted_keys *wanted, weft_error *error) {
    for (size_t i = 0; wanted->keys[i]; i++) {
        weft_field *field = &wanted->fields[i];
        *field = *mapping;
        field->node = NULL;
        WEFT_APPEND(field->key, "%s%s", *field->key ? "." : "", wanted->keys[i]);
    }
    if (mapping->node && mapping->node->kind != WEFT_NODE_NULL && !collect(mapping, wanted, error))
        return false;
    // A null that is spelt out is an absent key. A blank is more likely a slip, and stays to fail.
    for (size_t i = 0; wanted->keys[i]; i++) {
        const weft_node *node = wanted->fields[i].node;
        if (node && node->kind == WEFT_NODE_NULL && *node->text)
            wanted->fields[i].node = NULL;
    }
    return true;
}

bool weft_field_split(const weft_field *mapping, const char *const *keys, weft_field *fields,
                      weft_error *error) {
    return split(mapping, &(wanted_keys){keys, fields, .allows_others = false}, error);
}

bool weft_field_find(const weft_field *mapping, const char *key, weft_field *field,
                     weft_error *error) {
    const char *const keys[] = {key, NULL};
    return split(mapping, &(wanted_keys){keys, field, .allows_others = true}, error);
}

bool weft_field_require(const weft_field *field, weft_error *error) {
    return field->node || weft_field_fail(field, error, "this key is missing");
}

bool weft_field_text(const weft_field *field, const char **text, weft_error *error) {
    if (!weft_field_expect(field, WEFT_NODE_SCALAR, error))
        return false;
    if (field->node)
        *text = field->node->text;
    return true;
}

bool weft_field_choice(const weft_field *field, const char *const *words, int *index,
                       weft_error *error) {
    return weft_field_expect(field, WEFT_NODE_SCALAR, error) &&
           (!field->node || weft_parse_choice(field->node->text, words, index, error) ||
            weft_field_blame(field, error));
}

bool weft_field_boolean(const weft_field *field, bool *value, weft_error *error) {
    static const char *const false_then_true[] = {"false", "true", "no", "yes", "off",
                                                  "on",    "0",    "1",  NULL};
    if (!field->node)
        return true;
    const int index = weft_word_index(field->node->text, false_then_true);
    if (index < 0)
        return fail_expecting(field, "true or false", error);
    *value = index % 2;
    return true;
}

bool weft_field_number(const weft_field *field, double *value, bool *is_real, weft_error *error) {
    return weft_field_expect(field, WEFT_NODE_SCALAR, error) &&
           (!field->node || weft_parse_number(field->node->text, value, is_real, error) ||
            weft_field_blame(field, error));
}

bool weft_field_name(const weft_field *field, const char **name, weft_error *error) {
    if (!field->node || !weft_field_text(field, name, error))
        return !field->node;
    const size_t length = strlen(*name);
    if (length == 0 || length > WEFT_MAX_NAME_BYTES)
        return weft_field_fail(field, error, "expected 1 to %d bytes, not %zu", WEFT_MAX_NAME_BYTES,
                               length);
    for (const char *at = *name; *at; at++)
        if ((unsigned char)*at < ' ' || *at == '\x7f')
            return weft_field_fail(field, error, "may not hold a control character");
    return true;
}

bool weft_field_real(const weft_field *field, double low, double high, double *value,
                     weft_error *error) {
    return weft_field_expect(field, WEFT_NODE_SCALAR, error) &&
           (!field->node || weft_parse_real(field->node->text, low, high, value, error) ||
            weft_field_blame(field, error));
}

bool weft_field_positive(const weft_field *field, double *value, weft_error *error) {
    return weft_field_number(field, value, &(bool){false}, error) &&
           (!field->node || *value > 0 || weft_field_fail(field, error, "must be above 0"));
}

bool weft_field_not_negative(const weft_field *field, double *value, weft_error *error) {
    return weft_field_number(field, value, &(bool){false}, error) &&
           (!field->node || *value >= 0 || weft_field_fail(field, error, "may not be negative"));
}

bool weft_field_integer(const weft_field *field, int64_t low, int64_t high, int64_t *value,
                        weft_error *error) {
    return weft_field_expect(field, WEFT_NODE_SCALAR, error) &&
           (!field->node || weft_parse_integer(field->node->text, low, high, value, error) ||
            weft_field_blame(field, error));
}

bool weft_field_integers(const weft_field *field, size_t count, const char *form, int64_t low,
                         int64_t high, int64_t *values, weft_error *error) {
    if (!field->node)
        return true;
    if (field->node->kind != WEFT_NODE_LIST || field->node->count != count)
        return fail_expecting(field, form, error);
    for (size_t i = 0; i < count; i++) {
        const weft_field item = weft_field_item(field, i);
        if (!weft_field_integer(&item, low, high, &values[i], error))
            return false;
    }
    return true;
}

bool weft_field_sizes(const weft_field *field, size_t count, int64_t least, int64_t *sizes,
                      weft_error *error) {
    const char *form =
        count == 2 ? "a number or [height, width]" : "a number or [top, left, bottom, right]";
    if (!field->node || field->node->kind != WEFT_NODE_SCALAR)
        return weft_field_integers(field, count, form, least, WEFT_MAX_STEP, sizes, error);
    if (!weft_field_integer(field, least, WEFT_MAX_STEP, sizes, error))
        return false;
    for (size_t i = 1; i < count; i++)
        sizes[i] = sizes[0];
    return true;
}

bool weft_field_clamp(const weft_field *field, int32_t *low, int32_t *high, weft_error *error) {
    int64_t clamp[2] = {INT8_MIN, INT8_MAX};
    if (!weft_field_integers(field, 2, "[low, high]", INT8_MIN, INT8_MAX, clamp, error))
        return false;
    *low = (int32_t)clamp[0];
    *high = (int32_t)clamp[1];
    return *low <= *high || weft_field_fail(field, error, "the low end is above the high end");
}
