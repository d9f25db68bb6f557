#include "harness/diverge/elements.h"

#include <stdio.h>
#include <string.h>

static weft_element operand_element(const char *key, const weft_operand *operand, int ranks,
                                    int64_t index) {
    weft_shape shape = {.ranks = ranks};
    memcpy(shape.at, weft_tensor_shape(operand->tensor), (size_t)ranks * sizeof *shape.at);
    weft_element element = {.name.coordinate = weft_shape_coordinate(&shape, index),
                            .is_operand = true};
    snprintf(element.name.tensor, sizeof element.name.tensor, "%s", key);
    if (index < weft_shape_size(&shape))
        weft_tensor_read(operand->tensor, index, 1, &element.value);
    return element;
}

// The user's batch rank is folded into the heads.
static weft_element attention_element(weft_problem problem, weft_target target,
                                      const weft_result *layout, int64_t index) {
    const weft_attention *attention = problem.attention;
    const weft_operand *operand = target == WEFT_TARGET_INPUT    ? &attention->query
                                  : target == WEFT_TARGET_WEIGHT ? &attention->key
                                                                 : &attention->value;
    weft_element element = operand_element(weft_target_name(problem, target), operand, 3, index);
    if (layout->shape.ranks == 4) {
        const int64_t heads = weft_tensor_shape(operand->tensor)[0] / layout->shape.at[0];
        const int64_t *at = element.name.coordinate.at;
        element.name.coordinate =
            (weft_coordinate){4, {at[0] / heads, at[0] % heads, at[1], at[2]}};
    }
    return element;
}

// From [N, H, W, C] or [M, R, S, C]. A matmul's `a` is [B, M, 1, K], and its `b` is [N, 1, 1, K].
static weft_element conv_element(weft_problem problem, weft_target target,
                                 const weft_result *layout, int64_t index) {
    const weft_conv *conv = problem.conv;
    const bool is_input = target == WEFT_TARGET_INPUT;
    const bool is_matmul = layout->shape.ranks < 4;
    const char *key = is_matmul ? (is_input ? "a" : "b") : (is_input ? "input" : "weight");
    weft_element element = operand_element(key, is_input ? &conv->input : &conv->weight, 4, index);
    if (is_input && !is_matmul &&
        layout->is_row_major) // a network's images have their channels last
        return element;
    const int64_t *at = element.name.coordinate.at;
    element.name.coordinate = !is_matmul  ? (weft_coordinate){4, {at[0], at[3], at[1], at[2]}}
                              : !is_input ? (weft_coordinate){2, {at[3], at[0]}}
                              : layout->shape.ranks == 2
                                  ? (weft_coordinate){2, {at[1], at[3]}}
                                  : (weft_coordinate){3, {at[0], at[1], at[3]}};
    return element;
}

typedef struct {
    const char *input, *weight;
    weft_element (*element)(weft_problem problem, weft_target target, const weft_result *layout,
                            int64_t index);
} naming;

static const naming conv_naming = {"input", "weight", conv_element};
static const naming attention_naming = {"q", "k", attention_element};
#define ROW(code, name) [code] = &name##_naming,
static const naming *const namings[] = {WEFT_OPERATORS(ROW)};

const char *weft_target_name(weft_problem problem, int64_t target) {
    const naming *own = namings[weft_op_of(problem)];
    const char *const names[WEFT_TARGET_COUNT] = {own->input, own->weight, "bias",   "multiplier",
                                                  "shift",    "v",         "scores", "mask"};
    return target < WEFT_TARGET_COUNT ? names[target] : NULL;
}

int weft_name_elements(weft_problem problem, const weft_result *layout, const weft_event *event,
                       weft_element elements[WEFT_FINDING_ELEMENTS]) {
    const naming *own = namings[weft_op_of(problem)];
    const weft_target weight = event->weight_is_value ? WEFT_TARGET_VALUE : WEFT_TARGET_WEIGHT;
    int count = 0;
    if (event->input >= 0)
        elements[count++] = own->element(problem, WEFT_TARGET_INPUT, layout, event->input);
    if (event->weight >= 0)
        elements[count++] = own->element(problem, weight, layout, event->weight);
    if (event->output >= 0)
        elements[count++] =
            (weft_element){.name = {"result", weft_result_coordinate(layout, event->output)}};
    return count;
}
