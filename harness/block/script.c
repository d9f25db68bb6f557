#include "harness/block/script.h"

#include <string.h>

#include "harness/base/vector.h"
#include "harness/block/builtin.h"

bool weft_script_add(weft_script *script, int stream, weft_item item) {
    weft_vector *items = &script->items[stream];
    if (items->length == WEFT_MAX_ITEMS)
        return weft_fail(script->error, WEFT_EXIT_BAD_INPUT,
                         "%s has more than %d items in one case",
                         script->block->streams[stream].name, WEFT_MAX_ITEMS);
    item.round = script->round;
    return weft_vector_append(items, &item, sizeof item) || weft_fail_no_memory(script->error);
}

bool weft_script_send(weft_script *script, int stream, const int64_t *values) {
    weft_item item = {.cared = UINT32_MAX};
    memcpy(item.at, values, sizeof *values * (size_t)script->block->streams[stream].field_count);
    return weft_script_add(script, stream, item);
}

bool weft_script_end(weft_script *script, int stream, const int64_t *held) {
    const weft_stream *form = &script->block->streams[stream];
    const weft_vector *items = &script->items[stream];
    if (form->framing == WEFT_LAST_FLAG && items->length > 0)
        ((weft_item *)items->items)[items->length - 1].mark = true;
    if (form->framing != WEFT_END_ITEM)
        return true;
    weft_item end = {.mark = true};
    for (int field = 0; held && field < form->field_count; field++)
        if (form->fields[field].traits & WEFT_FIELD_HELD) {
            end.at[field] = held[field];
            end.cared |= 1U << field;
        }
    return weft_script_add(script, stream, end);
}

static bool add_input(weft_script *script, weft_block_fiber fiber) {
    const int number = fiber.head->stream;
    const weft_stream *stream = &script->block->streams[number];
    const weft_builtin *builtin = script->block->builtin;
    if (builtin && builtin->encode)
        return builtin->encode(script, fiber) && weft_script_end(script, number, fiber.head->at);
    if (!stream->framing)
        return weft_script_send(script, number, fiber.head->at);
    for (int64_t cell = 1; cell <= fiber.length; cell++) {
        int64_t values[WEFT_MAX_FIELDS];
        for (int field = 0; field < stream->field_count; field++)
            values[field] =
                fiber.head[stream->fields[field].traits & WEFT_FIELD_HELD ? 0 : cell].at[field];
        if (!weft_script_send(script, number, values))
            return false;
    }
    return weft_script_end(script, number, fiber.head->at);
}

bool weft_script_write(weft_script *script, const weft_user_block *block, const weft_block_case *c,
                       bool with_outputs, weft_error *error) {
    *script = (weft_script){.block = block, .error = error};
    *error = (weft_error){0};
    const int64_t rounds = weft_block_case_rounds(block, c);
    weft_block_fiber inputs[WEFT_MAX_STREAMS];
    for (int64_t position = 0; weft_block_case_next_round(block, c, &position, inputs);
         script->round++) {
        for (int stream = 0; stream < block->stream_count; stream++)
            if (inputs[stream].head && !add_input(script, inputs[stream]))
                return false;
        if (!with_outputs)
            continue;
        if (block->builtin && !block->builtin->compute(script, inputs))
            return error->status ? false : weft_fail_no_memory(error);
        if (block->c_function && !weft_call_reference(script, inputs, rounds))
            return false;
    }
    return true;
}

void weft_script_free(weft_script *script) {
    for (int stream = 0; stream < WEFT_MAX_STREAMS; stream++)
        weft_vector_free(&script->items[stream]);
    weft_vector_free(&script->edges);
    weft_list_free(&script->names);
}
