// A case as YAML, to run again or to write by hand.
#include <inttypes.h>

#include "harness/block/case.h"
#include "harness/workload/options.h"

static bool is_constant(const weft_stream_field *field) {
    return field->traits & WEFT_FIELD_HELD && field->low == field->high;
}

static void write_fiber(FILE *to, const weft_stream *stream, weft_block_fiber fiber) {
    const char *comma = "";
    fprintf(to, "%s: {", stream->name);
    for (int number = 0; number < stream->field_count; number++) {
        const weft_stream_field *field = &stream->fields[number];
        if (weft_is_drawn(field, true) && !is_constant(field)) {
            fprintf(to, "%s%s: %" PRId64, comma, field->name, fiber.head->at[number]);
            comma = ", ";
        } else if (weft_is_drawn(field, false) && fiber.length > 0) {
            fprintf(to, "%s%s: [", comma, field->name);
            for (int64_t cell = 1; cell <= fiber.length; cell++)
                fprintf(to, "%s%" PRId64, cell > 1 ? ", " : "", fiber.head[cell].at[number]);
            fputc(']', to);
            comma = ", ";
        }
    }
    fputs("}\n", to);
}

static void write_stalls(FILE *to, const char *indent, const weft_user_block *block,
                         const weft_block_stalls *stalls) {
    int count = 0;
    for (int stream = 0; stream < block->stream_count; stream++) {
        if (stalls->percent[stream] == 0)
            continue;
        fprintf(to, count++ ? ", " : "%sstalls: {", indent);
        fprintf(to, "%s: %d", block->streams[stream].name, stalls->percent[stream]);
    }
    if (count)
        fprintf(to, "}\n%slongest-stall: %d\n", indent, stalls->longest);
    if (stalls->waits_for_valid)
        fprintf(to, "%swaits-for-valid: true\n", indent);
    if (stalls->has_noise)
        fprintf(to, "%snoise: true\n", indent);
    if (stalls->seed)
        fprintf(to, "%sseed: %" PRIu64 "\n", indent, stalls->seed);
}

void weft_block_case_write(FILE *stream, const char *indent, const weft_user_block *block,
                           const weft_block_case *c) {
    weft_block_fiber fibers[WEFT_MAX_STREAMS];
    fprintf(stream, "%srounds:\n", indent);
    for (int64_t position = 0; weft_block_case_next_round(block, c, &position, fibers);) {
        char dash = '-';
        for (int input = 0; input < block->stream_count; input++)
            if (fibers[input].head) {
                fprintf(stream, "%s  %c ", indent, dash);
                write_fiber(stream, &block->streams[input], fibers[input]);
                dash = ' ';
            }
    }
    write_stalls(stream, indent, block, &c->stalls);
}

// The fiber's head is the case's last cell but for `*length`, which the first column sets.
static bool read_column(weft_block_case *c, int stream, int field, const weft_field *column,
                        int64_t *length, weft_error *error) {
    if (!weft_field_expect(column, WEFT_NODE_LIST, error))
        return false;
    const int64_t count = column->node ? (int64_t)column->node->count : 0;
    if (*length >= 0 && *length != count)
        return weft_field_fail(column, error, "expected %" PRId64 " values, like the field before",
                               *length);
    for (int64_t cell = 0; *length < 0 && cell < count; cell++)
        if (!weft_block_case_add_cell(c, stream, false))
            return weft_fail_no_memory(error);
    *length = count;
    weft_cell *cells = (weft_cell *)c->cells.items + c->cells.length - count;
    for (int64_t cell = 0; cell < count; cell++) {
        const weft_field value = weft_field_item(column, (size_t)cell);
        if (!weft_field_integer(&value, INT64_MIN, INT64_MAX, &cells[cell].at[field], error))
            return false;
    }
    return true;
}

static bool read_fiber(const weft_user_block *block, int input, const weft_field *mapping,
                       weft_block_case *c, weft_error *error) {
    const weft_stream *stream = &block->streams[input];
    const char *names[WEFT_MAX_FIELDS + 1] = {0};
    weft_field keys[WEFT_MAX_FIELDS];
    for (int field = 0; field < stream->field_count; field++)
        names[field] = stream->fields[field].name;
    weft_cell *head = weft_block_case_add_cell(c, input, true);
    if (!head)
        return weft_fail_no_memory(error);
    bool ok = weft_field_require(mapping, error) && weft_field_split(mapping, names, keys, error);
    for (int number = 0; ok && number < stream->field_count; number++) {
        const weft_stream_field *field = &stream->fields[number];
        head->at[number] = field->low;
        ok = !weft_is_drawn(field, true) ||
             ((is_constant(field) || weft_field_require(&keys[number], error)) &&
              weft_field_integer(&keys[number], field->low, field->high, &head->at[number], error));
    }
    int64_t length = -1;
    for (int number = 0; ok && number < stream->field_count; number++)
        ok = !weft_is_drawn(&stream->fields[number], false) ||
             read_column(c, input, number, &keys[number], &length, error);
    return ok;
}

// `keys` takes one for each stream.
static bool split_streams(const weft_user_block *block, const weft_field *mapping, weft_field *keys,
                          weft_error *error) {
    const char *names[WEFT_MAX_STREAMS + 1] = {0};
    for (int stream = 0; stream < block->stream_count; stream++)
        names[stream] = block->streams[stream].name;
    return weft_field_split(mapping, names, keys, error);
}

static bool read_rounds(const weft_user_block *block, const weft_field *rounds, weft_block_case *c,
                        weft_error *error) {
    if (!weft_field_require(rounds, error) || !weft_field_expect(rounds, WEFT_NODE_LIST, error))
        return false;
    if (rounds->node->count == 0)
        return weft_field_fail(rounds, error, "a case needs a round");
    for (size_t index = 0; index < rounds->node->count; index++) {
        const weft_field round = weft_field_item(rounds, index);
        weft_field keys[WEFT_MAX_STREAMS];
        if (!split_streams(block, &round, keys, error))
            return false;
        for (int stream = 0; stream < block->stream_count; stream++)
            if (block->streams[stream].is_input
                    ? !read_fiber(block, stream, &keys[stream], c, error)
                    : keys[stream].node &&
                          !weft_field_fail(&keys[stream], error, "the reference gives the outputs"))
                return false;
    }
    return true;
}

static bool read_percents(const weft_user_block *block, const weft_field *mapping,
                          weft_block_stalls *stalls, weft_error *error) {
    weft_field keys[WEFT_MAX_STREAMS];
    bool ok = split_streams(block, mapping, keys, error);
    for (int stream = 0; ok && stream < block->stream_count; stream++) {
        int64_t percent = 0;
        ok = weft_field_integer(&keys[stream], 0, WEFT_MAX_STALL_PERCENT, &percent, error);
        stalls->percent[stream] = (int)percent;
    }
    return ok;
}

bool weft_block_case_read(const weft_user_block *block, const char *path, weft_block_case *c,
                          weft_error *error) {
    enum { ROUNDS, STALLS, LONGEST, WAITS, NOISE, SEED, KEYS };
    static const char *const names[] = {
        "rounds", "stalls", "longest-stall", "waits-for-valid", "noise", "seed", NULL};
    *c = (weft_block_case){.fibers = "given", .values = "given"};
    weft_document document;
    weft_field keys[KEYS];
    int64_t longest = 1, seed = 0;
    const bool ok = weft_document_read(&document, path, error) &&
                    weft_field_split(&(weft_field){.node = document.root, .path = path, .line = 1},
                                     names, keys, error) &&
                    read_rounds(block, &keys[ROUNDS], c, error) &&
                    read_percents(block, &keys[STALLS], &c->stalls, error) &&
                    weft_field_integer(&keys[LONGEST], 1, WEFT_LONGEST_STALL, &longest, error) &&
                    weft_field_boolean(&keys[WAITS], &c->stalls.waits_for_valid, error) &&
                    weft_field_boolean(&keys[NOISE], &c->stalls.has_noise, error) &&
                    weft_field_integer(&keys[SEED], 0, INT64_MAX, &seed, error) &&
                    (weft_block_case_check(block, c, error) || weft_fail_at(error, "%s", path));
    c->stalls.longest = (int)longest;
    c->stalls.seed = (uint64_t)seed;
    weft_document_free(&document);
    return ok;
}
