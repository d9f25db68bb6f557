// Sizes and contents, weighted toward edges.
#include <math.h>
#include <string.h>

#include "golden/fibertree/bits.h"
#include "golden/job/attention.h"
#include "harness/base/random.h"
#include "harness/regress/generate.h"

// In the unit of weft_case_cost(). Only a long case can fill a buffer.
enum { USUAL_BUDGET = 2500, LONG_BUDGET = 30000, LONG_ODDS = 12, LONG_SPREAD = 64 };

// The largest edge that is worth reaching in a long case.
static const int64_t size_limits[WEFT_SIZE_COUNT] = {
    [WEFT_SIZE_BATCH] = 33,
    [WEFT_SIZE_GROUPS] = WEFT_BLOCK_FILTERS + 1,
    [WEFT_SIZE_SHARERS] = 9,
    [WEFT_SIZE_FILTER_HEIGHT] = 33,
    [WEFT_SIZE_FILTER_WIDTH] = 65,
    [WEFT_SIZE_HEIGHT] = 1025,
    [WEFT_SIZE_WIDTH] = 1025,
    [WEFT_SIZE_FILTERS] = 2 * WEFT_BLOCK_FILTERS + 1,
    [WEFT_SIZE_CHANNELS] = WEFT_BUFFER_BYTES + 1,
    [WEFT_SIZE_QUERIES] = WEFT_BLOCK_STRIPS * WEFT_MAX_ARRAY_SIDE + 1,
    [WEFT_SIZE_KEYS] = 4097,
    [WEFT_SIZE_KEY_SIZE] = WEFT_MAX_HEAD_SIZE,
    [WEFT_SIZE_VALUE_SIZE] = WEFT_MAX_HEAD_SIZE,
};

// At most one away from a few tiles, or from a power of two: every queue, word and buffer has one.
static int64_t draw_edge(weft_random *random, weft_array array, int64_t limit) {
    int64_t edge = WEFT_PICK(random, array.rows, array.columns);
    if (weft_one_in(random, 3))
        edge *= WEFT_PICK(random, 1, 1, 2, 3, WEFT_BLOCK_STRIPS);
    else
        edge = (int64_t)1 << weft_draw(random, 3, (int64_t)log2((double)limit));
    edge += weft_draw(random, -1, 1);
    return edge < 1 ? 1 : edge > limit ? limit : edge;
}

static int64_t draw_size(weft_random *random, const weft_case *c, weft_size size) {
    switch (size) {
    case WEFT_SIZE_BATCH:
    case WEFT_SIZE_SHARERS:
        return WEFT_PICK(random, 1, 1, 1, 2, 3);
    case WEFT_SIZE_GROUPS:
        return WEFT_PICK(random, 1, 1, 1, 1, 2, 3, 8, 19);
    case WEFT_SIZE_FILTER_HEIGHT:
    case WEFT_SIZE_FILTER_WIDTH:
        return WEFT_PICK(random, 1, 1, 2, 3, 3, 3, 5, 7);
    default:
        return weft_one_in(random, 3) ? draw_edge(random, c->options.array, WEFT_CHUNK + 1)
                                      : weft_draw(random, 1, 12);
    }
}

static weft_size draw_used_size(weft_random *random, const weft_case *c) {
    for (;;) {
        const weft_size size = (weft_size)weft_draw(random, 0, WEFT_SIZE_COUNT - 1);
        if (weft_case_uses(c, size))
            return size;
    }
}

// One size is put at an edge, and the others give way to it until the case is cheap enough.
static void draw_sizes(weft_random *random, weft_case *c) {
    const bool is_long = weft_one_in(random, LONG_ODDS);
    for (weft_size size = 0; size < WEFT_SIZE_COUNT; size++)
        c->size[size] = weft_case_uses(c, size) ? draw_size(random, c, size) : 1;
    if (weft_case_forms[c->op].has_geometry && c->size[WEFT_SIZE_GROUPS] > 1 &&
        weft_one_in(random, 2)) {
        c->size[WEFT_SIZE_CHANNELS] = 1; // depthwise
        c->size[WEFT_SIZE_FILTERS] = WEFT_PICK(random, 1, 1, 2);
    }
    weft_size focus = WEFT_SIZE_ONE;
    if (is_long || weft_one_in(random, 3)) {
        focus = weft_family_of(c)->long_size;
        if (focus == WEFT_SIZE_ONE || weft_one_in(random, 2))
            focus = draw_used_size(random, c);
        do
            c->size[focus] = draw_edge(random, c->options.array, size_limits[focus]);
        while (is_long && c->size[focus] < size_limits[focus] / LONG_SPREAD);
    }

    const weft_array array = weft_options_hardware(&c->options);
    c->size[WEFT_SIZE_KEY_SIZE] = weft_least(c->size[WEFT_SIZE_KEY_SIZE], weft_longest_key(array));
    c->size[WEFT_SIZE_VALUE_SIZE] =
        weft_least(c->size[WEFT_SIZE_VALUE_SIZE], weft_longest_value(array));

    const double budget = is_long ? LONG_BUDGET : USUAL_BUDGET;
    for (int attempt = 0; attempt < 1000 && weft_case_cost(c) > budget; attempt++) {
        const weft_size size = draw_used_size(random, c);
        if (size != focus || (attempt > 200 && weft_case_cost(c) > 4 * budget))
            c->size[size] = (c->size[size] + 1) / 2;
    }
}

static void draw_geometry(weft_random *random, weft_case *c) {
    for (int axis = 0; axis < 2; axis++) {
        c->stride[axis] = WEFT_PICK(random, 1, 1, 1, 1, 2, 2, 3, 7);
        c->dilation[axis] = WEFT_PICK(random, 1, 1, 1, 1, 2, 3);
    }
    // Times a pitch, such a stride overflows a buffer's coordinates.
    weft_random rare = weft_random_stream(random->seed, "long stride");
    if (weft_one_in(&rare, 16)) {
        const int64_t axis = weft_draw(&rare, 0, 1);
        c->stride[axis] = WEFT_PICK(&rare, 1 << 15, UINT16_MAX);
    }
    for (int side = 0; side < 4; side++)
        c->pad[side] = WEFT_PICK(random, 0, 0, 0, 1, 1, 2, 4);
}

static void pad_to_fit_the_filter(weft_random *random, weft_case *c) {
    for (int axis = 0; axis < 2; axis++) {
        const int64_t missing = -weft_case_slack(c, axis);
        if (missing > 0) {
            const int64_t before = weft_draw(random, 0, missing);
            c->pad[axis] += before;
            c->pad[axis + 2] += missing - before;
        }
    }
}

static bool is_two_of_four(int format) {
    return strcmp(weft_format_name((weft_format)format), "2:4") == 0;
}

static weft_case_tensor draw_contents(weft_random *random) {
    weft_case_tensor tensor = {.seed = weft_draw(random, 0, 999999)};
    tensor.density = WEFT_PICK(random, 0, 5, 30, 100, 300, 300, 500, 500, 500, 700, 900, 990,
                               WEFT_FULL_DENSITY, WEFT_FULL_DENSITY, WEFT_FULL_DENSITY);
    tensor.zeros = weft_draw(random, 0, WEFT_ZEROS_COUNT - 1);
    tensor.is_unlisted = weft_one_in(random, 10);
    return tensor;
}

static void draw_operand(weft_random *random, const weft_pins *pins, weft_case *c, int operand) {
    const weft_operand_row *row = &weft_operator_of(c)->operands[operand];
    weft_case_tensor *tensor = &c->operands[operand];
    *tensor = draw_contents(random);
    tensor->values = WEFT_PICK(random, WEFT_VALUES_ANY, WEFT_VALUES_ANY, WEFT_VALUES_ANY,
                               WEFT_VALUES_SMALL, WEFT_VALUES_EXTREME);
    if (operand > 0 && weft_one_in(random, 2))
        tensor->values = c->operands[0].values; // so that extremes meet extremes
    tensor->zero_point = WEFT_PICK(random, 0, 0, 0, 0, -128, -128, -1, 5, 127, 128, 200, 255);
    if (row->kind == WEFT_IS_VALUE && tensor->zero_point > INT8_MAX)
        tensor->zero_point = 0; // V's is the int8 result's too
    tensor->is_unsigned =
        tensor->zero_point > INT8_MAX || (tensor->zero_point >= 0 && weft_one_in(random, 4));

    const weft_options *pinned = &pins->options;
    if (pinned->given[operand ? WEFT_OPTION_WEIGHT_DENSITY : WEFT_OPTION_INPUT_DENSITY])
        tensor->density =
            llround(WEFT_FULL_DENSITY * (operand ? pinned->weight_density : pinned->input_density));
    const int own = (int)weft_draw(random, 0, WEFT_FORMAT_COUNT - 1);
    if (!pinned->given[WEFT_OPTION_FORMAT] && weft_one_in(random, 4))
        tensor->own_format = own + 1;
    tensor->is_two_of_four = tensor->own_format
                                 ? is_two_of_four(own)
                                 : row->kind == WEFT_IS_WEIGHT && is_two_of_four(c->options.format);
}

// Brings a typical sum into the range of the result or of the softmax, so that not all saturate.
static int64_t fitting_shift(weft_random *random, const weft_case *c) {
    static const double magnitudes[] = {1, 2, 64, 128};
    double sum = sqrt((double)(c->size[WEFT_SIZE_CHANNELS] * c->size[WEFT_SIZE_KEY_SIZE] *
                               c->size[WEFT_SIZE_FILTER_HEIGHT] * c->size[WEFT_SIZE_FILTER_WIDTH]));
    for (int operand = 0; operand < 2; operand++)
        sum *= magnitudes[c->operands[operand].values] *
               sqrt((double)c->operands[operand].density / WEFT_FULL_DENSITY);
    if (weft_case_forms[c->op].projects)
        sum *= sum;
    const double bits = log2(fmax(1, sum)) - weft_family_of(c)->sum_bits;
    return (int64_t)fmax(0, bits + (double)WEFT_PICK(random, -6, -2, -1, 0, 0, 1, 4));
}

void weft_draw_constants(weft_random *random, weft_case *c) {
    c->bias = WEFT_PICK(random, WEFT_CONSTANTS_NONE, WEFT_CONSTANTS_NONE, WEFT_CONSTANTS_NONE,
                        WEFT_CONSTANTS_USUAL, WEFT_CONSTANTS_USUAL, WEFT_CONSTANTS_EXTREME);
    c->constant_seed = weft_draw(random, 0, 999999);
    c->output_zero_point = WEFT_PICK(random, 0, 0, -128, -128, 17, 127);
    c->clamp_margin[0] = WEFT_PICK(random, 0, 0, 0, 1, 108, 128);
    c->clamp_margin[1] = WEFT_PICK(random, 0, 0, 0, 1, 121, 127);
}

void weft_draw_mask(weft_random *random, weft_case *c) {
    // Few cases can afford both a batch and heads, which a mask for each batch entry needs.
    const bool per_entry = c->size[WEFT_SIZE_BATCH] > 1 &&
                           c->size[WEFT_SIZE_GROUPS] * c->size[WEFT_SIZE_SHARERS] > 1 &&
                           weft_one_in(random, 2);
    c->mask = per_entry ? WEFT_MASK_TENSOR : weft_draw(random, 0, WEFT_MASK_COUNT - 1);
    if (c->mask == WEFT_MASK_CAUSAL && weft_one_in(random, 2))
        c->window = draw_edge(random, c->options.array, 2 * WEFT_KEY_TILE + 1);
    if (c->mask == WEFT_MASK_TENSOR) {
        c->allowed = draw_contents(random);
        for (int rank = 0; rank < 3; rank++)
            c->mask_spans[rank] = per_entry && rank < 2 ? rank == 0 : !weft_one_in(random, 3);
        const weft_operand_form form = weft_case_mask_form(c);
        c->allowed.is_unlisted |= weft_case_elements(c, &form) > WEFT_MAX_LISTED;
    }
}

weft_case weft_draw_case(const weft_pins *pins, int64_t number) {
    weft_case c;
    weft_draw_options(pins, number, &c);
    weft_random random =
        weft_random_stream(weft_hash_number(pins->seed, (uint64_t)number), "layer");
    if (c.is_network) {
        c.graph = weft_draw_graph(&random);
        return c;
    }
    const weft_operand_form *forms = weft_case_forms[c.op].operands;
    for (int operand = 0; operand < WEFT_CASE_OPERANDS && forms[operand].key; operand++)
        draw_operand(&random, pins, &c, operand);
    c.stride[0] = c.stride[1] = c.dilation[0] = c.dilation[1] = 1;
    if (weft_case_forms[c.op].has_geometry)
        draw_geometry(&random, &c);
    draw_sizes(&random, &c);
    pad_to_fit_the_filter(&random, &c);
    for (int operand = 0; operand < WEFT_CASE_OPERANDS; operand++)
        c.operands[operand].is_unlisted |=
            weft_case_elements(&c, &forms[operand]) > WEFT_MAX_LISTED;
    c.right_shift = fitting_shift(&random, &c);
    weft_family_of(&c)->draw_keys(&random, &c);
    return c;
}
