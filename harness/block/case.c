#include "harness/block/case.h"

#include <inttypes.h>
#include <string.h>

#include "harness/base/vector.h"
#include "harness/block/builtin.h"

weft_cell *weft_block_case_add_cell(weft_block_case *c, int stream, bool is_head) {
    const weft_cell cell = {.stream = stream, .is_head = is_head};
    return weft_vector_append(&c->cells, &cell, sizeof cell);
}

bool weft_block_case_next_round(const weft_user_block *block, const weft_block_case *c,
                                int64_t *position, weft_block_fiber fibers[WEFT_MAX_STREAMS]) {
    const weft_cell *cells = c->cells.items;
    if (*position >= c->cells.length)
        return false;
    memset(fibers, 0, sizeof *fibers * WEFT_MAX_STREAMS);
    for (int stream = 0; stream < block->stream_count; stream++) {
        if (!block->streams[stream].is_input)
            continue;
        fibers[stream].head = &cells[(*position)++];
        for (; *position < c->cells.length && !cells[*position].is_head; ++*position)
            fibers[stream].length++;
    }
    return true;
}

int64_t weft_block_case_rounds(const weft_user_block *block, const weft_block_case *c) {
    weft_block_fiber fibers[WEFT_MAX_STREAMS];
    int64_t rounds = 0;
    for (int64_t position = 0; weft_block_case_next_round(block, c, &position, fibers);)
        rounds++;
    return rounds;
}

int64_t weft_block_case_elements(const weft_user_block *block, const weft_block_case *c) {
    const weft_cell *cells = c->cells.items;
    int64_t elements = 0;
    for (int64_t index = 0; index < c->cells.length; index++)
        elements += !cells[index].is_head || !block->streams[cells[index].stream].framing;
    return elements;
}

int64_t weft_block_case_matches(const weft_user_block *block, const weft_block_case *c) {
    int pair[2], found = 0;
    for (int stream = 0; stream < block->stream_count && found < 2; stream++)
        if (block->streams[stream].is_input && block->streams[stream].coordinate >= 0)
            pair[found++] = stream;
    if (found < 2)
        return -1;
    weft_block_fiber fibers[WEFT_MAX_STREAMS];
    int64_t matches = 0;
    for (int64_t position = 0; weft_block_case_next_round(block, c, &position, fibers);) {
        const weft_block_fiber a = fibers[pair[0]], b = fibers[pair[1]];
        for (int64_t i = 1, j = 1; i <= a.length && j <= b.length;) {
            const int64_t lead = a.head[i].at[block->streams[pair[0]].coordinate] -
                                 b.head[j].at[block->streams[pair[1]].coordinate];
            matches += lead == 0;
            i += lead <= 0;
            j += lead >= 0;
        }
    }
    return matches;
}

bool weft_block_case_has_stalls(const weft_block_case *c) {
    bool has_stalls = c->stalls.waits_for_valid;
    for (int stream = 0; stream < WEFT_MAX_STREAMS; stream++)
        has_stalls |= c->stalls.percent[stream] > 0;
    return has_stalls;
}

static bool check_cell(const weft_stream *stream, const weft_cell *cell, weft_error *error) {
    for (int number = 0; number < stream->field_count; number++) {
        const weft_stream_field *field = &stream->fields[number];
        const int64_t value = cell->at[number];
        if (!weft_is_drawn(field, cell->is_head))
            continue;
        if (value < field->low || value > field->high)
            return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                             "%s is %" PRId64 ", outside %" PRId64 " to %" PRId64, field->name,
                             value, field->low, field->high);
        if (value == 0 && field->traits & WEFT_FIELD_NONZERO)
            return weft_fail(error, WEFT_EXIT_BAD_INPUT, "%s is 0, but such an element is absent",
                             field->name);
        if (number == stream->coordinate && !cell[-1].is_head && value <= cell[-1].at[number])
            return weft_fail(error, WEFT_EXIT_BAD_INPUT, "coordinates must rise");
    }
    return true;
}

static bool check_fiber(const weft_user_block *block, weft_block_fiber fiber, weft_error *error) {
    const weft_stream *stream = &block->streams[fiber.head->stream];
    if (fiber.length < stream->min_length || fiber.length > stream->max_length)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "has %" PRId64 " elements, and may have %" PRId64 " to %" PRId64,
                         fiber.length, stream->min_length, stream->max_length);
    for (int64_t cell = 0; cell <= fiber.length; cell++)
        if (!check_cell(stream, &fiber.head[cell], error))
            return false;
    return !block->builtin || !block->builtin->allows || block->builtin->allows(block, fiber) ||
           weft_fail(error, WEFT_EXIT_BAD_INPUT, "is not an input that `%s` allows",
                     block->reference_name);
}

bool weft_block_case_check(const weft_user_block *block, const weft_block_case *c,
                           weft_error *error) {
    weft_block_fiber fibers[WEFT_MAX_STREAMS];
    int64_t round = 0;
    for (int64_t position = 0; weft_block_case_next_round(block, c, &position, fibers); round++)
        for (int stream = 0; stream < block->stream_count; stream++)
            if (fibers[stream].head && !check_fiber(block, fibers[stream], error))
                return weft_fail_at(error, "round %" PRId64 ": %s", round,
                                    block->streams[stream].name);
    return true;
}
