#include "harness/regress/case.h"

#include <math.h>

#include "golden/job/attention.h"
#include "golden/job/dataflow.h"

#define S(name) WEFT_SIZE_##name

bool weft_case_uses(const weft_case *c, weft_size size) {
    const weft_operand_form *operands = weft_case_forms[c->op].operands;
    for (int operand = 0; operand < WEFT_CASE_OPERANDS; operand++)
        for (int rank = 0; rank < operands[operand].ranks; rank++)
            for (int factor = 0; factor < WEFT_RANK_FACTORS; factor++)
                if (operands[operand].factors[rank][factor] == size)
                    return size != S(ONE);
    return false;
}

int64_t weft_case_rank(const weft_case *c, const weft_operand_form *form, int rank) {
    int64_t product = 1;
    for (int factor = 0; factor < WEFT_RANK_FACTORS; factor++)
        product *= c->size[form->factors[rank][factor]];
    return product;
}

int64_t weft_case_elements(const weft_case *c, const weft_operand_form *form) {
    int64_t product = form->key != NULL;
    for (int rank = 0; rank < form->ranks; rank++)
        product *= weft_case_rank(c, form, rank);
    return product;
}

weft_operand_form weft_case_mask_form(const weft_case *c) {
    weft_operand_form form = weft_case_forms[c->op].mask;
    for (int rank = 0; rank < form.inner_rank; rank++)
        if (!c->mask_spans[rank])
            form.factors[rank][0] = form.factors[rank][1] = S(ONE);
    return form;
}

int64_t weft_case_slack(const weft_case *c, int axis) {
    return c->size[S(HEIGHT) + axis] + c->pad[axis] + c->pad[axis + 2] -
           c->dilation[axis] * (c->size[S(FILTER_HEIGHT) + axis] - 1) - 1;
}

static bool can_be_written(const weft_case *c, const weft_operand_form *form,
                           const weft_case_tensor *tensor) {
    return (tensor->is_unlisted || weft_case_elements(c, form) <= WEFT_MAX_LISTED) &&
           (tensor->is_unsigned ? tensor->zero_point >= 0 : tensor->zero_point <= INT8_MAX);
}

bool weft_case_is_valid(const weft_case *c) {
    const weft_case_form *form = &weft_case_forms[c->op];
    for (int operand = 0; operand < WEFT_CASE_OPERANDS; operand++)
        if (!can_be_written(c, &form->operands[operand], &c->operands[operand]))
            return false;
    const weft_array array = weft_options_hardware(&c->options);
    if (form->family->fits && !form->family->fits(c, array))
        return false;
    const weft_operand_form mask = weft_case_mask_form(c);
    weft_error unused;
    return weft_options_check(&c->options, &unused) && weft_case_slack(c, 0) >= 0 &&
           weft_case_slack(c, 1) >= 0 &&
           (c->mask != WEFT_MASK_TENSOR || can_be_written(c, &mask, &c->allowed));
}

static double outputs_along(const weft_case *c, int axis) {
    return floor(fmax(0, (double)weft_case_slack(c, axis)) / (double)c->stride[axis]) + 1;
}

// Of `rows` x `columns` sums, each of `taps` products in at least `windows` windows.
static double array_cycles(const weft_case *c, double rows, double columns, double taps,
                           double windows) {
    const weft_array array = c->options.array;
    return ceil(rows / array.rows) * ceil(columns / array.columns) *
           fmax(taps + windows, array.rows + array.columns);
}

static double product_cycles(const weft_case *c, const double *n, double *bytes) {
    const double pixels = n[S(BATCH)] * outputs_along(c, 0) * outputs_along(c, 1);
    const double filters = n[S(GROUPS)] * n[S(FILTERS)];
    const double taps = n[S(FILTER_HEIGHT)] * n[S(FILTER_WIDTH)];
    double products = taps * n[S(CHANNELS)];
    if (weft_mode_in_effect(c->options.dataflow, c->options.mode) == WEFT_MODE_SKIP)
        products *= fmax(0.1, (double)(c->operands[0].density * c->operands[1].density) /
                                  (WEFT_FULL_DENSITY * WEFT_FULL_DENSITY));
    *bytes += pixels * filters * (c->requant ? 1 : 4);
    return array_cycles(c, pixels, filters, products, taps);
}

static double attention_cycles(const weft_case *c, const double *n, double *bytes) {
    enum { SOFTMAX_CYCLES = 8 };
    const bool projects = weft_case_forms[c->op].projects;
    const double heads = n[S(BATCH)] * n[S(GROUPS)] * n[S(SHARERS)];
    const double keys = n[projects ? S(QUERIES) : S(KEYS)];
    const double depth = n[S(KEY_SIZE)] + n[S(VALUE_SIZE)];
    *bytes += heads * n[S(QUERIES)] * (n[S(VALUE_SIZE)] + keys);
    return heads * (array_cycles(c, n[S(QUERIES)], keys, n[S(KEY_SIZE)], SOFTMAX_CYCLES) +
                    array_cycles(c, n[S(QUERIES)], n[S(VALUE_SIZE)], keys, SOFTMAX_CYCLES) +
                    2 * (double)c->options.memory.latency * ceil(keys / WEFT_KEY_TILE)) +
           (projects ? 2 * array_cycles(c, n[S(QUERIES)], heads * depth, n[S(CHANNELS)], 1) : 0);
}

static bool heads_fit(const weft_case *c, weft_array array) {
    return c->size[S(KEY_SIZE)] <= weft_longest_key(array) &&
           c->size[S(VALUE_SIZE)] <= weft_longest_value(array);
}

static const weft_case_family products = {
    S(CHANNELS), 6, NULL, product_cycles, weft_draw_constants, weft_write_conv_keys};
static const weft_case_family attends = {
    S(ONE), 1, heads_fit, attention_cycles, weft_draw_mask, weft_write_attention_keys};

// clang-format off
const weft_case_form weft_case_forms[] = {
    [WEFT_LAYER_CONV] = {{
        {"input", 4, {{S(BATCH)}, {S(GROUPS), S(CHANNELS)}, {S(HEIGHT)}, {S(WIDTH)}}, 1},
        {"weight", 4, {{S(GROUPS), S(FILTERS)}, {S(CHANNELS)}, {S(FILTER_HEIGHT)},
                       {S(FILTER_WIDTH)}}, 1}},
        .family = &products, .has_geometry = true},
    [WEFT_LAYER_MATMUL] = {{
        {"a", 2, {{S(HEIGHT)}, {S(CHANNELS)}}, 1},
        {"b", 2, {{S(CHANNELS)}, {S(FILTERS)}}, 0}},
        .family = &products, .replaces = WEFT_LAYER_CONV, .odds = 3},
    [WEFT_LAYER_ATTENTION] = {{
        {"q", 4, {{S(BATCH)}, {S(GROUPS), S(SHARERS)}, {S(QUERIES)}, {S(KEY_SIZE)}}, 3},
        {"k", 4, {{S(BATCH)}, {S(GROUPS)}, {S(KEYS)}, {S(KEY_SIZE)}}, 3},
        {"v", 4, {{S(BATCH)}, {S(GROUPS)}, {S(KEYS)}, {S(VALUE_SIZE)}}, 2}},
        {"mask", 4, {{S(BATCH)}, {S(GROUPS), S(SHARERS)}, {S(QUERIES)}, {S(KEYS)}}, 3},
        &attends, .replaces = WEFT_LAYER_CONV, .odds = 4},
    [WEFT_LAYER_MHA] = {{
        {"input", 3, {{S(BATCH)}, {S(QUERIES)}, {S(CHANNELS)}}, 2},
        {"wq", 2, {{S(CHANNELS)}, {S(GROUPS), S(SHARERS), S(KEY_SIZE)}}, 0},
        {"wk", 2, {{S(CHANNELS)}, {S(GROUPS), S(KEY_SIZE)}}, 0},
        {"wv", 2, {{S(CHANNELS)}, {S(GROUPS), S(VALUE_SIZE)}}, 0},
        {"wz", 2, {{S(GROUPS), S(SHARERS), S(VALUE_SIZE)}, {S(CHANNELS)}}, 0}},
        {"mask", 4, {{S(BATCH)}, {S(GROUPS), S(SHARERS)}, {S(QUERIES)}, {S(QUERIES)}}, 3},
        &attends, .replaces = WEFT_LAYER_ATTENTION, .odds = 6, .projects = true},
};
// clang-format on
_Static_assert(sizeof weft_case_forms / sizeof *weft_case_forms == WEFT_LAYER_OP_COUNT,
               "each op needs a row");

double weft_case_cost(const weft_case *c) {
    enum { PES_OF_EQUAL_COST = 16 }; // as the rest of the accelerator
    double n[WEFT_SIZE_COUNT], bytes = 0;
    for (int size = 0; size < WEFT_SIZE_COUNT; size++)
        n[size] = (double)c->size[size];
    for (int operand = 0; operand < WEFT_CASE_OPERANDS; operand++)
        bytes += (double)weft_case_elements(c, &weft_case_forms[c->op].operands[operand]);

    const double cycles = weft_family_of(c)->cycles(c, n, &bytes);
    const double bandwidth = fmin((double)c->options.memory.bandwidth / WEFT_BANDWIDTH_UNIT,
                                  weft_options_hardware(&c->options).bus_bytes *
                                      (1 - (double)c->options.back_pressure / 100));
    return (cycles + bytes / bandwidth) * (c->options.disturbance ? 2 : 1) *
           (1 + (double)(c->options.array.rows * c->options.array.columns) / PES_OF_EQUAL_COST);
}
