// Reads the `streams` of a block's file.
#include <inttypes.h>
#include <string.h>

#include "golden/fibertree/bits.h"
#include "harness/base/path.h"
#include "harness/base/words.h"
#include "harness/block/builtin.h"
#include "harness/block/ports.h"

// A stream's keys are these, and then its fields.
enum { VALID, READY, END, LAST, SIGNED, TENSOR, MAX_LENGTH, COMMON_KEYS };
#define COMMON_NAMES "valid", "ready", "end", "last", "signed", "tensor", "max-length"

typedef struct {
    weft_user_block *block;
    weft_stream *stream;
    weft_field_role roles[WEFT_MAX_FIELDS + 1];
    weft_field keys[COMMON_KEYS + WEFT_MAX_FIELDS];
    bool is_signed;
} reading;

static bool read_handshake(reading *from, unsigned directions, weft_error *error) {
    weft_stream *stream = from->stream;
    const weft_field *ready = &from->keys[READY];
    if (!weft_bind_port(from->block, &from->keys[VALID], directions, 1, &stream->valid, error))
        return false;
    stream->is_input = stream->valid.is_input;
    if (!ready->node)
        return weft_field_fail(ready, error,
                               "this key is missing; say `none` if nothing can stall");
    return weft_says_none(ready) ||
           weft_bind_port(from->block, ready, stream->is_input ? WEFT_OUTPUT : WEFT_INPUT, 1,
                          &stream->ready, error);
}

static bool read_framing(reading *from, const weft_field *mapping, const weft_stream_form *form,
                         weft_error *error) {
    weft_stream *stream = from->stream;
    const weft_field *end = &from->keys[END], *last = &from->keys[LAST];
    const weft_field *mark = last->node ? last : end;
    stream->framing = last->node ? WEFT_LAST_FLAG : end->node ? WEFT_END_ITEM : WEFT_NO_FIBERS;
    stream->min_length = stream->framing == WEFT_LAST_FLAG;
    stream->max_length = stream->framing ? WEFT_MAX_FIBER_LENGTH : 0;
    if (end->node && last->node)
        return weft_field_fail(last, error, "a stream has `end` or `last`, not both");
    if (form && form->has_fibers && !mark->node)
        return weft_field_fail(mapping, error, "a stream of fibers needs `end` or `last`");
    if (form && !form->has_fibers && mark->node)
        return weft_field_fail(mark, error, "this stream of `%s` has single items, not fibers",
                               from->block->reference_name);
    for (int key = TENSOR; key <= MAX_LENGTH; key++)
        if (from->keys[key].node && !(stream->is_input && mark->node))
            return weft_field_fail(&from->keys[key], error, "is only for an input of fibers");
    return !mark->node ||
           (weft_bind_port(from->block, mark, stream->is_input ? WEFT_INPUT : WEFT_OUTPUT, 1,
                           &stream->mark, error) &&
            weft_field_integer(&from->keys[MAX_LENGTH], 1, WEFT_MAX_FIBER_LENGTH,
                               &stream->max_length, error));
}

static void set_limits(weft_stream_field *field, const weft_field_role *role) {
    const bool is_signed = field->traits & WEFT_FIELD_SIGNED, is_limited = role->low || role->high;
    const int width = field->wire.width && field->wire.width < 64 ? field->wire.width : 64;
    field->low =
        weft_greatest(weft_lowest_of(width, is_signed), is_limited ? role->low : INT64_MIN);
    field->high =
        weft_least(weft_highest_of(width, is_signed), is_limited ? role->high : INT64_MAX);
}

// A field is a port's name, or a mapping with more about it.
static bool read_field(reading *from, int number, weft_error *error) {
    enum { PORT, OWN_SIGN, MIN, MAX, HELD, KEYS };
    const weft_field_role *role = &from->roles[number];
    const weft_field *given = &from->keys[COMMON_KEYS + number];
    const bool is_input = from->stream->is_input;
    weft_stream_field *field = &from->stream->fields[number];
    *field = (weft_stream_field){.name = role->name, .traits = role->traits};
    const char *names[KEYS + 1] = {"port", "signed", is_input ? "min" : NULL, "max",
                                   from->block->builtin ? NULL : "held"};
    weft_field keys[KEYS] = {[PORT] = *given};
    bool is_held = !from->stream->framing;
    bool is_signed = role->traits & WEFT_TRAIT_SIGNED ||
                     (from->is_signed && !(role->traits & WEFT_TRAIT_UNSIGNED));
    if (weft_says_none(given) && (!is_input || role->traits & WEFT_FIELD_NONZERO)) {
        field->traits |= is_signed ? WEFT_FIELD_SIGNED : 0;
        set_limits(field, role);
        if (is_input)
            field->low = field->high = 1;
        return true;
    }
    if (given->node && given->node->kind == WEFT_NODE_MAPPING &&
        !weft_field_split(given, names, keys, error))
        return false;
    if ((given->node || !(role->traits & (WEFT_TRAIT_OPTIONAL | WEFT_TRAIT_HIDDEN))) &&
        !weft_bind_port(from->block, &keys[PORT], is_input ? WEFT_INPUT : WEFT_OUTPUT,
                        role->traits & WEFT_FIELD_ENCODED ? WEFT_MAX_BEAT_BITS
                                                          : WEFT_MAX_FIELD_BITS,
                        &field->wire, error))
        return false;
    if (!weft_field_boolean(&keys[OWN_SIGN], &is_signed, error) ||
        !weft_field_boolean(&keys[HELD], &is_held, error))
        return false;
    field->traits |= (is_signed ? WEFT_FIELD_SIGNED : 0) |
                     (is_held || !from->stream->framing ? WEFT_FIELD_HELD : 0);
    set_limits(field, role);
    if (!weft_field_integer(&keys[MIN], field->low, field->high, &field->low, error) ||
        !weft_field_integer(&keys[MAX], field->low, field->high, &field->high, error))
        return false;
    // Here the user asks for zeros, by a limit.
    if (field->low == 0 && field->high == 0)
        field->traits &= ~(unsigned)WEFT_FIELD_NONZERO;
    return field->low <= field->high ||
           weft_field_fail(given, error, "this port is too narrow for any value");
}

static bool read_tensor_key(reading *from, weft_error *error) {
    enum { FILE_NAME, KEY, TRANSPOSE, KEYS };
    const weft_field *given = &from->keys[TENSOR];
    weft_stream_tensor *tensor = &from->stream->tensor;
    weft_field keys[KEYS] = {*given};
    const char *name = "";
    if (!given->node)
        return true;
    if ((given->node->kind == WEFT_NODE_MAPPING &&
         !weft_field_split(given, (const char *[]){"file", "key", "transpose", NULL}, keys,
                           error)) ||
        !weft_field_require(&keys[FILE_NAME], error) ||
        !weft_field_text(&keys[FILE_NAME], &name, error) ||
        !weft_field_text(&keys[KEY], &tensor->key, error) ||
        !weft_field_boolean(&keys[TRANSPOSE], &tensor->transposes, error))
        return false;
    tensor->path = weft_list_take(&from->block->texts, weft_path_beside(from->block->path, name));
    return true;
}

// With the user's own reference, every other key is a field.
static bool list_own_roles(reading *from, const weft_field *mapping, weft_error *error) {
    static const char *const common[] = {COMMON_NAMES, NULL};
    int count = 0;
    for (size_t index = 0; index < mapping->node->count / 2; index++) {
        weft_field value;
        const char *name = weft_mapping_entry(mapping, index, &value, error);
        if (name && weft_word_index(name, common) >= 0)
            continue;
        if (!name || !weft_check_identifier(&value, name, error))
            return false;
        if (count == WEFT_MAX_FIELDS)
            return weft_field_fail(&value, error, "a stream may have %d fields", WEFT_MAX_FIELDS);
        weft_field_role *role = &from->roles[count++];
        *role = strcmp(name, "coordinate") == 0 ? (weft_field_role)WEFT_COORDINATE_ROLE
                : strcmp(name, "payload") == 0  ? (weft_field_role)WEFT_PAYLOAD_ROLE
                                                : (weft_field_role){.name = name};
        role->traits |= WEFT_FIELD_WRAPS;
    }
    return true;
}

static bool split_keys(reading *from, const weft_field *mapping, weft_error *error) {
    const char *names[COMMON_KEYS + WEFT_MAX_FIELDS + 1] = {COMMON_NAMES};
    int *count = &from->stream->field_count;
    // Hidden roles come last.
    for (const weft_field_role *role = from->roles; role->name; role++, ++*count)
        names[COMMON_KEYS + *count] = role->traits & WEFT_TRAIT_HIDDEN ? NULL : role->name;
    return weft_field_split(mapping, names, from->keys, error);
}

static int place_among_elements(const weft_stream *stream, const char *name) {
    const int field = weft_field_number_of(stream, name);
    return field >= 0 && !(stream->fields[field].traits & WEFT_FIELD_HELD) ? field : -1;
}

static bool has_element_field(const weft_stream *stream) {
    for (int field = 0; field < stream->field_count; field++)
        if (!(stream->fields[field].traits & WEFT_FIELD_HELD))
            return true;
    return false;
}

// `form` is NULL with the user's own reference.
static bool read_stream(weft_user_block *block, const char *name, const weft_field *mapping,
                        const weft_stream_form *form, weft_error *error) {
    weft_stream *stream = &block->streams[block->stream_count++];
    stream->name = name;
    reading from = {.block = block, .stream = stream, .is_signed = true};
    for (int role = 0; form && form->roles[role].name; role++)
        from.roles[role] = form->roles[role];
    const unsigned directions = !form                      ? WEFT_INPUT | WEFT_OUTPUT
                                : strcmp(name, "out") == 0 ? WEFT_OUTPUT
                                                           : WEFT_INPUT;
    if (!weft_field_require(mapping, error) ||
        !weft_field_expect(mapping, WEFT_NODE_MAPPING, error) ||
        (!form && !list_own_roles(&from, mapping, error)) || !split_keys(&from, mapping, error) ||
        !read_handshake(&from, directions, error) || !read_framing(&from, mapping, form, error) ||
        !weft_field_boolean(&from.keys[SIGNED], &from.is_signed, error))
        return false;
    for (int field = 0; field < stream->field_count; field++)
        if (!read_field(&from, field, error))
            return false;
    stream->coordinate = place_among_elements(stream, "coordinate");
    stream->payload = place_among_elements(stream, "payload");
    if (stream->is_input && stream->framing && !has_element_field(stream))
        return weft_field_fail(mapping, error, "a fiber's elements need a field");
    return read_tensor_key(&from, error);
}

static bool read_setting(weft_stream_field *field, const weft_field_role *role,
                         const weft_field *given, weft_error *error) {
    bool is_true = false;
    int64_t value = role->fallback;
    if (!given->node && field->wire.width > 0)
        return true;
    if (!given->node && role->traits & WEFT_TRAIT_NEEDED)
        return weft_field_fail(given, error, "give a value here, or a port in the stream `in`");
    if (given->node && role->low == 0 && role->high == 1) {
        if (!weft_field_boolean(given, &is_true, error))
            return false;
        value = is_true;
    } else if (!weft_field_integer(given, field->low, field->high, &value, error)) {
        return false;
    }
    field->low = field->high = value;
    if (given->node)
        field->traits &= ~(unsigned)WEFT_TRAIT_SETTING;
    return true;
}

static bool read_settings(weft_user_block *block, const weft_field *settings, weft_error *error) {
    const weft_field_role *roles =
        block->builtin ? block->builtin->streams->roles : &(weft_field_role){0};
    const char *names[WEFT_MAX_FIELDS + 2] = {"name"};
    weft_field keys[WEFT_MAX_FIELDS + 1];
    int count = 1;
    for (const weft_field_role *role = roles; role->name; role++)
        if (role->traits & WEFT_TRAIT_SETTING)
            names[count++] = role->name;
    if (!weft_field_split(settings, names, keys, error))
        return false;
    for (int key = 1; key < count; key++) {
        const int field = weft_field_number_of(block->streams, names[key]);
        if (!read_setting(&block->streams->fields[field], &roles[field], &keys[key], error))
            return false;
    }
    return true;
}

static bool read_builtin_streams(weft_user_block *block, const weft_field *streams,
                                 weft_error *error) {
    const weft_stream_form *forms = block->builtin->streams;
    const char *names[] = {forms[0].name, forms[1].name, forms[2].name, NULL};
    weft_field keys[3];
    bool ok = weft_field_split(streams, names, keys, error);
    for (int stream = 0; ok && names[stream]; stream++)
        ok = read_stream(block, names[stream], &keys[stream], &forms[stream], error);
    return ok;
}

static bool read_own_streams(weft_user_block *block, const weft_field *streams, weft_error *error) {
    if (!weft_field_expect(streams, WEFT_NODE_MAPPING, error))
        return false;
    if (streams->node->count / 2 > WEFT_MAX_STREAMS)
        return weft_field_fail(streams, error, "a block may have %d streams", WEFT_MAX_STREAMS);
    int inputs = 0;
    for (size_t index = 0; index < streams->node->count / 2; index++) {
        weft_field stream;
        const char *name = weft_mapping_entry(streams, index, &stream, error);
        if (!name || !weft_check_identifier(&stream, name, error) ||
            !read_stream(block, name, &stream, NULL, error))
            return false;
        inputs += block->streams[index].is_input;
    }
    return (inputs > 0 && inputs < block->stream_count) ||
           weft_field_fail(streams, error, "a block needs a stream in and a stream out");
}

bool weft_read_streams(weft_user_block *block, const weft_field *streams,
                       const weft_field *settings, weft_error *error) {
    const weft_builtin *builtin = block->builtin;
    return (builtin ? read_builtin_streams : read_own_streams)(block, streams, error) &&
           read_settings(block, settings, error) &&
           (!builtin || !builtin->fit || builtin->fit(block, error) ||
            weft_field_blame(streams, error));
}
