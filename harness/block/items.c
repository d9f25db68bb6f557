#include "harness/block/items.h"

#include <inttypes.h>

#include "harness/base/text.h"
#include "harness/block/pins.h"

// As the port would show it.
static int64_t wrap(const weft_stream_field *field, int64_t value) {
    const int spare = 64 - field->wire.width;
    const uint64_t top = (uint64_t)value << spare;
    return field->traits & WEFT_FIELD_SIGNED ? (int64_t)top >> spare : (int64_t)(top >> spare);
}

// Either sign will do, as a port's bits do not say which they have.
static bool fits(const weft_stream_field *field, int64_t value) {
    return field->traits & WEFT_FIELD_WRAPS || (value >= weft_lowest_of(field->wire.width, true) &&
                                                value <= weft_highest_of(field->wire.width, false));
}

static bool is_compared(const weft_stream *stream, const weft_item *item, int field) {
    return item->cared >> field & 1 && stream->fields[field].wire.width > 0;
}

weft_item weft_read_item(weft_block_pins pins, const weft_stream *stream) {
    weft_item item = {.mark = weft_get_wire(pins, stream->mark)};
    item.cared = item.mark && stream->framing == WEFT_END_ITEM ? 0 : UINT32_MAX;
    for (int field = 0; field < stream->field_count; field++)
        item.at[field] = (int64_t)weft_get_wire(pins, stream->fields[field].wire);
    return item;
}

bool weft_item_agrees(const weft_stream *stream, const weft_item *seen, const weft_item *expected) {
    for (int number = 0; number < stream->field_count; number++) {
        const weft_stream_field *field = &stream->fields[number];
        if (is_compared(stream, expected, number) &&
            (!fits(field, expected->at[number]) ||
             wrap(field, seen->at[number]) != wrap(field, expected->at[number])))
            return false;
    }
    return seen->mark == expected->mark;
}

weft_item_text weft_describe_item(const weft_stream *stream, const weft_item *item) {
    weft_item_text words = {"{"};
    const char *comma = "";
    for (int number = 0; number < stream->field_count; number++) {
        const weft_stream_field *field = &stream->fields[number];
        const int64_t value = item->at[number];
        if (!is_compared(stream, item, number))
            continue;
        WEFT_APPEND(words.text, "%s%s ", comma, field->name);
        if (!fits(field, value))
            WEFT_APPEND(words.text, "%" PRId64 " (too much for the port's %d bits)", value,
                        field->wire.width);
        else
            WEFT_APPEND(words.text, field->traits & WEFT_FIELD_SIGNED ? "%" PRId64 : "%" PRIu64,
                        wrap(field, value));
        comma = ", ";
    }
    if (item->mark)
        WEFT_APPEND(words.text, "%s%s", comma, stream->framing == WEFT_END_ITEM ? "end" : "last");
    WEFT_APPEND(words.text, "}");
    return words;
}
