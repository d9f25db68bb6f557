// Each memory format's decoder: a fiber goes in as its image, and must come out as its elements.
#include <stdlib.h>
#include <string.h>

#include "golden/fibertree/bits.h"
#include "harness/block/builtin.h"

enum { DATA, KEEP, SIZE, COORDINATE, PAYLOAD, POINTERS };
enum { IN, OUT, MAX_SIZE = 1 << 16 }; // csr has no more coordinates than that
enum { GROUP = 4, KEPT = 2 };

static bool decode(weft_script *script, const weft_block_fiber *inputs) {
    for (int64_t cell = 1; cell <= inputs->length; cell++)
        if (!weft_script_send(script, OUT, &inputs->head[cell].at[COORDINATE]))
            return false;
    return weft_script_end(script, OUT, NULL);
}

// NULL without memory.
static uint8_t *image_of(weft_block_fiber fiber, weft_format format, int64_t *bytes) {
    weft_builder *builder = weft_builder_new(1, &fiber.head->at[SIZE], NULL);
    for (const weft_cell *cell = fiber.head + 1; builder && cell <= fiber.head + fiber.length;
         cell++)
        if (weft_builder_put(builder, &cell->at[COORDINATE], &(int32_t){(int32_t)cell->at[PAYLOAD]},
                             1) != WEFT_OK) {
            weft_builder_free(builder);
            return NULL;
        }
    const weft_operand operand = {.tensor = builder ? weft_builder_finish(builder) : NULL};
    *bytes = operand.tensor ? weft_image_bytes(operand.tensor, format) : 0;
    uint8_t *image = operand.tensor ? malloc((size_t)*bytes) : NULL;
    if (image)
        weft_image_encode(&operand, format, image);
    weft_tensor_free(operand.tensor);
    return image;
}

static bool encode(weft_script *script, weft_block_fiber input) {
    const weft_format format = script->block->builtin->format;
    const int64_t *held = input.head->at,
                  width = script->block->streams[IN].fields[DATA].wire.width / 8;
    int64_t bytes = 0;
    uint8_t *image = image_of(input, format, &bytes);
    bool ok = image || weft_fail_no_memory(script->error);
    const bool skips_table = weft_has_pointers(format) && !held[POINTERS];
    for (int64_t first = skips_table ? weft_table_bytes(format, held[SIZE]) : 0;
         image && ok && first < bytes; first += width) {
        const int64_t count = weft_least(width, bytes - first);
        weft_item item = {.at = {[KEEP] = (int64_t)weft_low_ones(count), [SIZE] = held[SIZE]},
                          .cared = UINT32_MAX};
        memcpy(item.beat, image + first, (size_t)count);
        for (int byte = 0; byte < 8; byte++)
            item.at[DATA] |= (int64_t)((uint64_t)item.beat[byte] << 8 * byte);
        ok = weft_script_add(script, IN, item);
    }
    free(image);
    return ok;
}

static bool fit(weft_user_block *block, weft_error *error) {
    weft_stream *in = &block->streams[IN];
    const weft_stream_field *out = block->streams[OUT].fields;
    const int width = in->fields[DATA].wire.width, keeps = in->fields[KEEP].wire.width;
    if (width % 8 != 0)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "in.data has %d bits, and not whole bytes",
                         width);
    if (keeps && keeps != width / 8)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "in.keep has %d bits, but in.data has %d bytes", keeps, width / 8);
    weft_stream_field *size = &in->fields[SIZE], *payload = &in->fields[PAYLOAD];
    if (weft_is_open(size))
        size->high = MAX_SIZE;
    size->high = weft_greatest(weft_least(size->high, out[0].high + 1), size->low);
    const bool is_signed = payload->traits & out[1].traits & WEFT_FIELD_SIGNED;
    payload->low = weft_lowest_of(8, is_signed);
    payload->high = weft_highest_of(8, is_signed);
    // Any other image has bytes even without elements.
    in->min_length &= block->builtin->format == WEFT_FORMAT_CSR && !in->fields[POINTERS].low;
    return true;
}

// Whether `cell` would be the third non-zero of its group, after the `kept` elements.
static bool crowds(const weft_user_block *block, const weft_cell *head, int64_t kept,
                   const weft_cell *cell) {
    return block->builtin->format == WEFT_FORMAT_TWO_OF_FOUR && kept >= KEPT &&
           head[kept + 1 - KEPT].at[COORDINATE] / GROUP == cell->at[COORDINATE] / GROUP;
}

static bool allows(const weft_user_block *block, weft_block_fiber input) {
    for (int64_t kept = 0; kept < input.length; kept++)
        if (crowds(block, input.head, kept, &input.head[kept + 1]))
            return false;
    return input.length == 0 || input.head[input.length].at[COORDINATE] < input.head->at[SIZE];
}

static int64_t mend(const weft_user_block *block, weft_cell *head, int64_t length,
                    weft_random *random) {
    int64_t kept = 0;
    for (int64_t cell = 1; cell <= length; cell++)
        if (!crowds(block, head, kept, &head[cell]))
            head[++kept] = head[cell];
        else if (weft_one_in(random, 2)) // or the highest places of a group would be rare
            head[kept] = head[cell];
    return kept;
}

static const weft_field_role bytes[] = {
    {.name = "data", .traits = WEFT_FIELD_ENCODED},
    {.name = "keep", .traits = WEFT_FIELD_ENCODED | WEFT_TRAIT_OPTIONAL},
    {"size", WEFT_SETTING | WEFT_TRAIT_UNSIGNED, 1, MAX_SIZE, 1},
    {"coordinate", WEFT_TRAIT_HIDDEN | WEFT_TRAIT_UNSIGNED, 0, MAX_SIZE - 1, 0},
    {.name = "payload", .traits = WEFT_TRAIT_HIDDEN | WEFT_FIELD_NONZERO},
    {"pointers", WEFT_SETTING | WEFT_TRAIT_HIDDEN, 0, 1, 0},
    {0}};
static const weft_field_role elements[] = {WEFT_COORDINATE_ROLE, WEFT_PAYLOAD_ROLE, {0}};

const weft_builtin *weft_decoder_builtin(weft_format format) {
#define NAME(name) name,
    static const char *const names[] = {WEFT_FORMAT_NAMES(NAME)};
    static weft_builtin decoders[WEFT_FORMAT_COUNT];
    decoders[format] = (weft_builtin){names[format], {{"in", true, bytes}, {"out", true, elements}},
                                      decode,        fit,
                                      allows,        mend,
                                      encode,        format,
                                      "size"};
    return &decoders[format];
}
