// Makes tensors, jobs, and the convs that do a network's other work.
#include <stdlib.h>

#include "harness/base/vector.h"
#include "harness/compiler/passes.h"

enum { UNIT_MULTIPLIER = 1 << 30, UNIT_SHIFT = 1 };

static void *append_new(weft_vector *pointers, size_t bytes, weft_error *error) {
    void *item = calloc(1, bytes);
    if (item && weft_vector_append(pointers, &item, sizeof item))
        return item;
    free(item);
    weft_fail_no_memory(error);
    return NULL;
}

weft_activation *weft_new_activation(const weft_lowering *lowering, int64_t size) {
    weft_activation *tensor =
        append_new(&lowering->compilation->tensors, sizeof *tensor, lowering->error);
    if (tensor)
        tensor->size = size;
    return tensor;
}

weft_step *weft_new_step(const weft_lowering *lowering) {
    if (lowering->compilation->steps.length == WEFT_MAX_LIST_LENGTH) {
        weft_fail(lowering->error, WEFT_EXIT_BAD_INPUT,
                  "with it the program is past the limit of %d jobs", WEFT_MAX_LIST_LENGTH);
        return NULL;
    }
    weft_step *step = append_new(&lowering->compilation->steps, sizeof *step, lowering->error);
    if (step)
        step->node = lowering->node;
    return step;
}

bool weft_shape_operand(const weft_lowering *lowering, weft_operand *operand, int ranks,
                        const int64_t *shape, int32_t zero_point) {
    weft_builder *builder = weft_builder_new(ranks, shape, NULL);
    *operand = (weft_operand){builder ? weft_builder_finish(builder) : NULL, zero_point, false};
    return operand->tensor || weft_fail_no_memory(lowering->error);
}

void weft_pack_results(weft_step *step) {
    step->shape.ranks = 4;
    weft_conv_output_shape(&step->conv, step->shape.at);
    int64_t stride = 1;
    for (int rank = 2; rank >= 0; rank--)
        step->destination.strides[rank] = stride *= step->shape.at[rank + 1];
}

int64_t weft_result_place(const weft_step *step, int64_t index) {
    if (!step->problem.conv)
        return index;
    const int64_t *shape = step->shape.at;
    int64_t place = step->destination.offset + index % shape[3];
    for (int rank = 2; rank >= 0; rank--) {
        index /= shape[rank + 1];
        place += index % shape[rank] * step->destination.strides[rank];
    }
    return place;
}

weft_activation *weft_write_whole(const weft_lowering *lowering, weft_step *step) {
    weft_activation *tensor =
        step ? weft_new_activation(lowering, weft_shape_size(&step->shape)) : NULL;
    if (tensor) {
        tensor->writer = step;
        step->destination.tensor = tensor;
    }
    return tensor;
}

static weft_tensor *make_weights(const weft_made_conv *made) {
    const int64_t *filter = made->filter, length = filter[1] * filter[2] * filter[3];
    weft_builder *builder = weft_builder_new(4, filter, NULL);
    for (int64_t i = 0; builder && i < filter[0] * made->run; i++) {
        const int64_t m = i / made->run;
        if (weft_builder_append(builder, m * (length + made->step) + made->first + i % made->run,
                                &made->weight, 1) != WEFT_OK) {
            weft_builder_free(builder);
            return NULL;
        }
    }
    return builder ? weft_builder_finish(builder) : NULL;
}

weft_step *weft_add_conv(const weft_lowering *lowering, const weft_made_conv *made) {
    weft_step *step = weft_new_step(lowering);
    if (!step)
        return NULL;
    const int64_t filters = made->filter[0];
    int32_t *constants = calloc(3 * (size_t)filters, sizeof *constants);
    weft_conv *conv = &step->conv;
    *conv = (weft_conv){
        .weight.tensor = make_weights(made),
        .requant = {constants, NULL, made->zero_point, INT8_MIN, INT8_MAX},
        .stride = {made->stride[0] ? made->stride[0] : 1, made->stride[1] ? made->stride[1] : 1},
        .dilation = {1, 1},
        .pad = {made->pad[0], made->pad[1], made->pad[2], made->pad[3]},
        .groups = made->image[3] / made->filter[3]};
    step->problem.conv = conv;
    step->owns_weights = true;
    step->reads[WEFT_READ_INPUT] = made->input;
    if (!constants || !conv->weight.tensor) {
        weft_fail_no_memory(lowering->error);
        return NULL;
    }
    conv->requant.shift = constants + filters;
    conv->bias = made->bias ? constants + 2 * filters : NULL;
    for (int64_t m = 0; m < filters; m++) {
        constants[2 * filters + m] = made->bias;
        conv->requant.multiplier[m] = made->multiplier ? made->multiplier : UNIT_MULTIPLIER;
        conv->requant.shift[m] = made->multiplier ? made->shift : UNIT_SHIFT;
    }
    if (!weft_shape_operand(lowering, &conv->input, 4, made->image, made->zero_point))
        return NULL;
    weft_pack_results(step);
    return step;
}

weft_made_conv weft_copy_of(weft_activation *input, const int64_t image[4], int32_t zero_point) {
    return (weft_made_conv){input,
                            {image[0], image[1], image[2], image[3]},
                            {image[3], 1, 1, 1},
                            .run = 1,
                            .weight = 1,
                            .zero_point = zero_point};
}

// Each channel costs nine bytes of constants, and too few leave columns idle.
int64_t weft_copied_channels(int64_t run) {
    enum { FEWEST = 8, BEST = 32, MOST = 1024 };
    int64_t channels = BEST;
    while (run % channels != 0)
        channels--;
    for (int64_t more = BEST + 1; channels < FEWEST && more <= MOST; more++)
        if (run % more == 0)
            return more;
    return channels;
}
