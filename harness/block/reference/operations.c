// The fibertree operations. A port may be wider than the library's values, so a tensor here holds
// each element's position, and the payloads are looked up.
#include "golden/fibertree/project.h"
#include "harness/block/builtin.h"

enum { COORDINATE, PAYLOAD };
enum { OFFSET = PAYLOAD + 1, LOW, HIGH };
enum { COUNT = PAYLOAD + 1 };
#define MAX_OFFSET (INT64_C(1) << 60)

// NULL without memory.
static weft_tensor *tensor_of(weft_block_fiber fiber) {
    const int64_t size = WEFT_MAX_COORDINATE + 1;
    weft_builder *builder = weft_builder_new(1, &size, &(weft_rank_format){WEFT_RANK_COORDINATES});
    for (int32_t cell = 1; builder && cell <= fiber.length; cell++)
        if (weft_builder_put(builder, &fiber.head[cell].at[COORDINATE], &cell, 1) != WEFT_OK) {
            weft_builder_free(builder);
            return NULL;
        }
    return builder ? weft_builder_finish(builder) : NULL;
}

static int64_t payload_at(weft_block_fiber fiber, weft_payload position) {
    return position.value ? fiber.head[position.value].at[PAYLOAD] : 0;
}

static bool merge(weft_script *script, const weft_block_fiber *inputs,
                  bool (*next)(weft_fiber *, weft_fiber *, weft_pair *), bool reduces) {
    enum { OUT = 2 };
    weft_tensor *a = tensor_of(inputs[0]), *b = tensor_of(inputs[1]);
    bool ok = a && b;
    weft_fiber left = ok ? weft_root(a) : (weft_fiber){0}, right = ok ? weft_root(b) : left;
    uint64_t sum = 0;
    for (weft_pair pair; ok && next(&left, &right, &pair);) {
        const int64_t item[] = {pair.coordinate, payload_at(inputs[0], pair.a),
                                payload_at(inputs[1], pair.b)};
        sum += (uint64_t)item[1] * (uint64_t)item[2];
        ok = reduces || weft_script_send(script, OUT, item);
    }
    weft_tensor_free(a);
    weft_tensor_free(b);
    return ok && (reduces ? weft_script_send(script, OUT, &(int64_t){(int64_t)sum})
                          : weft_script_end(script, OUT, NULL));
}

static bool dot(weft_script *script, const weft_block_fiber *inputs) {
    return merge(script, inputs, weft_intersect_next, true);
}

static bool intersect(weft_script *script, const weft_block_fiber *inputs) {
    return merge(script, inputs, weft_intersect_next, false);
}

static bool unite(weft_script *script, const weft_block_fiber *inputs) {
    return merge(script, inputs, weft_union_next, false);
}

static bool send_fiber(weft_script *script, weft_block_fiber input, weft_fiber view, int64_t part) {
    enum { OUT = 1 };
    for (weft_element element; weft_next(&view, &element);)
        if (!weft_script_send(
                script, OUT,
                (int64_t[]){element.coordinate, payload_at(input, element.payload), part}))
            return false;
    return weft_script_end(script, OUT, NULL);
}

static bool project(weft_script *script, const weft_block_fiber *inputs) {
    const int64_t *held = inputs->head->at;
    weft_tensor *tensor = tensor_of(*inputs);
    const bool ok =
        tensor &&
        send_fiber(
            script, *inputs,
            weft_interval(weft_project(weft_root(tensor), held[OFFSET]), held[LOW], held[HIGH]), 0);
    weft_tensor_free(tensor);
    return ok;
}

// Unless it is told otherwise, it keeps what the output's coordinate can hold.
static bool fit_project(weft_user_block *block, weft_error *error) {
    weft_stream_field *high = &block->streams[0].fields[HIGH];
    if (weft_is_open(high))
        high->low = high->high = block->streams[1].fields[COORDINATE].high + 1;
    (void)error;
    return true;
}

static bool split_equal(weft_script *script, const weft_block_fiber *inputs) {
    weft_tensor *tensor = tensor_of(*inputs);
    bool ok = tensor != NULL;
    weft_fiber rest = ok ? weft_root(tensor) : (weft_fiber){0};
    for (weft_element part; ok && weft_split_equal_next(&rest, inputs->head->at[COUNT], &part);)
        ok = send_fiber(script, *inputs, part.payload.fiber, part.coordinate);
    weft_tensor_free(tensor);
    return ok;
}

// An output's payloads are shown with the sign of the inputs that they come from.
static bool fit_merge(weft_user_block *block, weft_error *error) {
    const unsigned a = block->streams[0].fields[PAYLOAD].traits;
    const unsigned b = block->streams[1].fields[PAYLOAD].traits;
    weft_stream_field *out = block->streams[2].fields;
    if (block->streams[2].framing) {
        out[1].traits &= a | ~(unsigned)WEFT_FIELD_SIGNED;
        out[2].traits &= b | ~(unsigned)WEFT_FIELD_SIGNED;
    } else {
        out[0].traits &= a | b | ~(unsigned)WEFT_FIELD_SIGNED;
    }
    (void)error;
    return true;
}

static const weft_field_role elements[] = {WEFT_COORDINATE_ROLE, WEFT_PAYLOAD_ROLE, {0}};
static const weft_field_role pairs[] = {WEFT_COORDINATE_ROLE, {.name = "a"}, {.name = "b"}, {0}};
static const weft_field_role sums[] = {{.name = "sum", .traits = WEFT_FIELD_WRAPS}, {0}};
static const weft_field_role to_project[] = {
    WEFT_COORDINATE_ROLE,
    WEFT_PAYLOAD_ROLE,
    {"offset", WEFT_SETTING | WEFT_TRAIT_SIGNED | WEFT_TRAIT_NEEDED, -MAX_OFFSET, MAX_OFFSET, 0},
    {"low", WEFT_SETTING | WEFT_TRAIT_UNSIGNED, 0, WEFT_MAX_COORDINATE, 0},
    {"high", WEFT_SETTING | WEFT_TRAIT_UNSIGNED, 0, WEFT_MAX_COORDINATE + 1, 0},
    {0}};
static const weft_field_role to_split[] = {
    WEFT_COORDINATE_ROLE,
    WEFT_PAYLOAD_ROLE,
    {"count", WEFT_SETTING | WEFT_TRAIT_UNSIGNED | WEFT_TRAIT_NEEDED, 1, WEFT_MAX_FIBER_LENGTH, 0},
    {0}};
static const weft_field_role parts[] = {
    WEFT_COORDINATE_ROLE,
    WEFT_PAYLOAD_ROLE,
    {.name = "part", .traits = WEFT_TRAIT_OPTIONAL | WEFT_TRAIT_UNSIGNED},
    {0}};

#define MERGE(has_fibers, roles)                                                           \
    .streams = {{"a", true, elements}, {"b", true, elements}, {"out", has_fibers, roles}}, \
    .fit = fit_merge

const weft_builtin weft_dot_builtin = {"dot", MERGE(false, sums), .compute = dot};
const weft_builtin weft_intersect_builtin = {"intersect", MERGE(true, pairs), .compute = intersect};
const weft_builtin weft_union_builtin = {"union", MERGE(true, pairs), .compute = unite};
const weft_builtin weft_project_builtin = {
    "project", {{"in", true, to_project}, {"out", true, elements}}, project, .fit = fit_project};
const weft_builtin weft_split_equal_builtin = {
    "split_equal", {{"in", true, to_split}, {"out", true, parts}}, .compute = split_equal};
