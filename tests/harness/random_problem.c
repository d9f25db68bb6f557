#include "tests/harness/random_problem.h"

#include <check.h>
#include <stdlib.h>

#include "golden/fibertree/bits.h"

static uint64_t random_state;

void draw_from(uint64_t seed) {
    random_state = seed;
}

int64_t draw(int64_t low, int64_t high) {
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return low + (int64_t)((random_state >> 33) % (uint64_t)(high - low + 1));
}

int64_t draw_size(int64_t high) {
    return draw(1, draw(1, high));
}

static weft_operand draw_operand(int ranks, const int64_t *shape) {
    static const int per_mille[] = {0, 2, 30, 300, 700, 700, 1000, 1000};
    const int density = per_mille[draw(0, 7)];
    const int32_t least = draw(0, 1) ? 0 : -128;
    weft_operand operand = {NULL, (int32_t)draw(least, least + 255), least == 0};
    weft_builder *builder = weft_builder_new(ranks, shape, NULL);
    for (int64_t i = 0; i < weft_checked_size(ranks, shape); i++) {
        const int32_t value =
            draw(1, 1000) <= density ? (int32_t)draw(least, least + 255) - operand.zero_point : 0;
        ck_assert_int_eq(weft_builder_append(builder, i, &value, 1), WEFT_OK);
    }
    operand.tensor = weft_builder_finish(builder);
    return operand;
}

weft_format draw_format(weft_operand *operand, int rank) {
    const weft_format format = (weft_format)draw(0, WEFT_FORMAT_COUNT - 1);
    if (format != WEFT_FORMAT_TWO_OF_FOUR) {
        return format;
    }
    const int ranks = weft_tensor_ranks(operand->tensor);
    const int64_t *shape = weft_tensor_shape(operand->tensor);
    const int64_t size = weft_tensor_size(operand->tensor);
    const int64_t step = rank == ranks - 1 ? 1 : shape[ranks - 1];
    int32_t *values = malloc((size_t)size * sizeof *values);
    weft_tensor_read(operand->tensor, 0, (size_t)size, values);
    for (int64_t i = 0; i < size; i++) {
        int earlier = 0;
        for (int64_t back = 1; back <= i / step % shape[rank] % 4; back++) {
            earlier += values[i - back * step] != 0;
        }
        values[i] = earlier < 2 ? values[i] : 0;
    }
    weft_builder *builder = weft_builder_new(ranks, shape, NULL);
    ck_assert_int_eq(weft_builder_append(builder, 0, values, (size_t)size), WEFT_OK);
    weft_tensor_free(operand->tensor);
    operand->tensor = weft_builder_finish(builder);
    free(values);
    return format;
}

int32_t *draw_table(int64_t count, int64_t low, int64_t high) {
    int32_t *table = malloc((size_t)count * sizeof *table);
    for (int64_t i = 0; i < count; i++) {
        table[i] = (int32_t)draw(low, high);
    }
    return table;
}

weft_conv draw_conv(void) {
    for (;;) {
        weft_conv conv = {.groups = draw(0, 2) ? 1 : draw_size(20)};
        int64_t weight[] = {conv.groups * draw_size(draw(0, 5) ? 20 : 150), draw_size(4),
                            draw_size(4),
                            draw_size(draw(0, 2)   ? 12
                                      : draw(0, 3) ? 400
                                                   : 5000)};
        int64_t input[] = {draw_size(3), draw_size(12), draw_size(12), conv.groups * weight[3]};
        int64_t macs = input[0] * weight[0] * weight[1] * weight[2] * weight[3];
        for (int axis = 0; axis < 2; axis++) {
            conv.stride[axis] = draw_size(3);
            conv.dilation[axis] = draw_size(3);
            conv.pad[axis] = draw_size(5) - 1;
            conv.pad[axis + 2] = draw_size(5) - 1;
            const int64_t spare = input[axis + 1] + conv.pad[axis] + conv.pad[axis + 2] -
                                  conv.dilation[axis] * (weight[axis + 1] - 1) - 1;
            macs *= spare < 0 ? 0 : spare / conv.stride[axis] + 1;
        }
        if (macs == 0 || macs > MAX_MACS) {
            continue;
        }
        conv.input = draw_operand(4, input);
        conv.weight = draw_operand(4, weight);
        conv.bias = draw(0, 1) ? draw_table(weight[0], -50000, 50000) : NULL;
        if (draw(0, 1)) {
            conv.requant =
                (weft_requant){draw_table(weight[0], -(1 << 30), (1 << 30) - 1),
                               draw_table(weight[0], -12, 1), (int32_t)draw(-9, 9), -128, 120};
            conv.requant.clamp_low = draw(0, 1) ? conv.requant.zero_point : INT8_MIN;
        }
        return conv;
    }
}

static weft_tensor *draw_bytes(const weft_tensor *like, int64_t most) {
    const int64_t density = draw(1, 4);
    weft_builder *builder = weft_builder_new(4, weft_tensor_shape(like), NULL);
    for (int64_t i = 0; i < weft_tensor_size(like); i++) {
        const int32_t value = draw(1, 4) <= density ? (int32_t)draw(0, most) : 0;
        ck_assert_int_eq(weft_builder_append(builder, i, &value, 1), WEFT_OK);
    }
    return weft_builder_finish(builder);
}

void make_maximum(weft_conv *conv) {
    const weft_conv sum = *conv;
    conv->takes_maximum = true;
    conv->input.tensor = draw_bytes(sum.input.tensor, UINT8_MAX);
    conv->input.zero_point = sum.input.is_unsigned ? 0 : INT8_MIN;
    conv->weight.tensor = draw_bytes(sum.weight.tensor, 1);
    conv->weight.zero_point = (int32_t)draw(0, 100);
    conv->bias = NULL;
    weft_tensor_free(sum.input.tensor);
    weft_tensor_free(sum.weight.tensor);
    free(sum.bias);
    for (int64_t m = 0; sum.requant.multiplier && m < weft_tensor_shape(conv->weight.tensor)[0];
         m++) {
        conv->requant.multiplier[m] = 1 << 30;
        conv->requant.shift[m] = 1;
    }
    conv->requant.zero_point = conv->requant.clamp_low = INT8_MIN;
}

// Mostly near `shift`, as a network has it. A power of two makes halves to round.
static weft_rescaling draw_rescaling(int64_t shift) {
    const int64_t multipliers[] = {1 << 30, INT32_MAX, draw(1 << 30, INT32_MAX),
                                   draw(0, INT32_MAX)};
    const int32_t zero_point = (int32_t)draw(INT8_MIN, INT8_MAX);
    const int32_t multiplier = (int32_t)multipliers[draw(0, 3)];
    return (weft_rescaling){zero_point, multiplier,
                            (int32_t)(draw(0, 5) ? shift - draw(0, 2) : draw(-31, 0))};
}

void draw_finish(weft_conv *conv, finish_parts *parts) {
    int64_t shape[4];
    weft_conv_output_shape(conv, shape);
    const int64_t kinds = draw(1, 3);
    conv->final_zero_point = (int32_t)draw(-50, 50);
    if (kinds & 1) {
        // With tiny inputs and a large factor after them, every rounding shows in the result.
        const int64_t shift = draw(0, 2) ? 0 : -draw(17, 19);
        parts->addition.inputs[0] = draw_rescaling(shift);
        parts->addition.inputs[1] = draw_rescaling(shift);
        parts->addition.output = draw_rescaling(-19 - shift);
        parts->addition.clamp_low = draw(0, 1) ? conv->final_zero_point : INT8_MIN;
        parts->addition.clamp_high = (int32_t)draw(100, INT8_MAX);
        for (int64_t i = 0; i < weft_checked_size(4, shape); i++) {
            parts->residual[i] = (int8_t)draw(INT8_MIN, INT8_MAX);
        }
        conv->addition = &parts->addition;
        conv->residual = parts->residual;
    }
    if (kinds & 2) {
        for (int i = 0; i < WEFT_LOOKUP_ENTRIES; i++) {
            parts->lookup.entries[i] =
                (int8_t)(draw(0, 3) ? draw(INT8_MIN, INT8_MAX) : conv->final_zero_point);
        }
        conv->lookup = &parts->lookup;
    }
}

weft_attention draw_attention(void) {
    for (;;) {
        const int64_t key_heads = draw_size(2);
        const int64_t query[] = {key_heads * draw_size(3), draw_size(draw(0, 2) ? 20 : 90),
                                 draw_size(draw(0, 4) ? 20 : 256)};
        const int64_t key[] = {key_heads, draw_size(draw(0, 4) ? 100 : 700), query[2]};
        const int64_t value[] = {key_heads, key[1], draw_size(draw(0, 4) ? 20 : 256)};
        if (query[0] * query[1] * key[1] * (key[2] + value[2]) > MAX_MACS) {
            continue;
        }
        weft_attention attention = {.scale = 1 / (double)((int64_t)1 << draw(0, 18)),
                                    .mask = (weft_mask)draw(0, WEFT_MASK_COUNT - 1),
                                    .passes = draw(0, 1) ? 1 : 3};
        if (draw(0, 1)) {
            attention.gain.fraction = (uint8_t)draw(0, UINT8_MAX);
            attention.gain.shift = (uint8_t)draw(0, 7);
        }
        attention.query = draw_operand(3, query);
        attention.key = draw_operand(3, key);
        attention.value = draw_operand(3, value);
        while (attention.value.zero_point > INT8_MAX) {
            weft_tensor_free(attention.value.tensor);
            attention.value = draw_operand(3, value);
        }
        if (attention.mask == WEFT_MASK_CAUSAL) {
            attention.window = draw(0, 1) * draw_size(80);
        } else if (attention.mask == WEFT_MASK_TENSOR) {
            const int64_t masks[] = {draw(1, 3), draw(0, 2) ? query[1] : 1, key[1]};
            attention.allowed = draw_operand(3, masks).tensor;
            attention.heads_per_mask = draw(1, 2);
        }
        return attention;
    }
}
