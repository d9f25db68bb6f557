#include "harness/block/ports.h"

#include <ctype.h>
#include <string.h>

#include "harness/base/text.h"

bool weft_bind_port(weft_user_block *block, const weft_field *field, unsigned directions,
                    int most_bits, weft_wire *wire, weft_error *error) {
    const char *name = "";
    if (!weft_field_require(field, error) || !weft_field_text(field, &name, error))
        return false;
    if (!weft_netlist_select(&block->design.netlist, name, wire, error))
        return weft_field_blame(field, error);
    if (!(directions & (wire->is_input ? WEFT_INPUT : WEFT_OUTPUT)))
        return weft_field_fail(field, error,
                               "'%s' has the wrong direction: it is an %s of %s, and must be an %s",
                               name, wire->is_input ? "input" : "output", block->design.sources.top,
                               wire->is_input ? "output" : "input");
    if (wire->width > most_bits)
        return weft_field_fail(
            field, error,
            "'%s' is too wide: it has %d bits, and may have %d; name a member or "
            "a slice of it",
            name, wire->width, most_bits);
    if (!wire->is_input)
        return true;
    if (memchr(block->is_named + wire->offset, true, (size_t)wire->width))
        return weft_field_fail(field, error, "the input '%s' is already driven by another key",
                               name);
    memset(block->is_named + wire->offset, true, (size_t)wire->width);
    return true;
}

bool weft_says_none(const weft_field *field) {
    return field->node && strcasecmp(field->node->text, "none") == 0;
}

const char *weft_mapping_entry(const weft_field *mapping, size_t index, weft_field *value,
                               weft_error *error) {
    const weft_field key = weft_field_item(mapping, 2 * index);
    const char *name = NULL;
    if (!weft_field_text(&key, &name, error))
        return NULL;
    for (size_t earlier = 0; earlier < index; earlier++)
        if (strcmp(mapping->node->children[2 * earlier]->text, name) == 0) {
            weft_field_fail(&key, error, "duplicate key '%s'", name);
            return NULL;
        }
    *value = weft_field_item(mapping, 2 * index + 1);
    value->line = key.line;
    WEFT_APPEND(value->key, ".%s", name);
    return name;
}

bool weft_check_identifier(const weft_field *field, const char *name, weft_error *error) {
    const char *at = name;
    while (isalpha((unsigned char)*at) || *at == '_' ||
           (at > name && (isdigit((unsigned char)*at) || *at == '$')))
        at++;
    return (at > name && !*at) ||
           weft_field_fail(field, error, "'%.200s' is not a name of letters, digits and '_'", name);
}
