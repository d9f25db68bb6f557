// The keys of `conv` and `matmul`.
#include "harness/workload/limit.h"
#include "harness/workload/operators/product.h"

// Those from INPUT to GROUPS are conv's alone, and A and B are matmul's.
// clang-format off
enum {
    NAME, OP, OPTIONS, INPUT, WEIGHT, STRIDE, PAD, DILATION, GROUPS, A, B,
    BIAS, REQUANT, EXPECT, TOLERANCE, KEY_COUNT,
};
static const char *const keys[] = {
    "name", "op", "options", "input", "weight", "stride", "pad", "dilation", "groups", "a", "b",
    "bias", "requant", "expect", "tolerance", NULL,
};
// clang-format on

// The op's own keys run from `first` to `last`.
static bool split_layer(weft_layer_spec *spec, int first, int last, weft_field *fields,
                        weft_error *error) {
    if (!weft_field_split(&spec->field, keys, fields, error) ||
        !weft_field_require(&fields[NAME], error) || !weft_field_require(&fields[OP], error))
        return false;
    for (int key = INPUT; key <= B; key++)
        if (fields[key].node && (key < first || key > last))
            return weft_field_fail(&fields[key], error, "this key is for a %s, not a %s",
                                   key < A ? "conv" : "matmul", spec->layer.op);
    return true;
}

static bool parse_geometry(const weft_field *fields, weft_conv *conv, weft_error *error) {
    conv->groups = conv->stride[0] = conv->stride[1] = conv->dilation[0] = conv->dilation[1] = 1;
    return weft_field_sizes(&fields[STRIDE], 2, 1, conv->stride, error) &&
           weft_field_sizes(&fields[DILATION], 2, 1, conv->dilation, error) &&
           weft_field_sizes(&fields[PAD], 4, 0, conv->pad, error) &&
           weft_field_integer(&fields[GROUPS], 1, WEFT_MAX_DIMENSION, &conv->groups, error);
}

static bool parse_requant(const weft_workload *workload, const weft_field *field,
                          weft_layer_spec *spec, weft_error *error) {
    enum { MULTIPLIER, SHIFT, SCALE, ZERO_POINT, CLAMP, COUNT };
    static const char *const names[] = {"multiplier", "shift", "scale",
                                        "zero_point", "clamp", NULL};
    if (!field->node)
        return true;
    weft_field fields[COUNT];
    weft_requant *requant = &spec->conv.requant;
    int64_t zero_point = 0;
    if (!weft_field_split(field, names, fields, error) ||
        !weft_field_integer(&fields[ZERO_POINT], INT8_MIN, INT8_MAX, &zero_point, error) ||
        !weft_field_clamp(&fields[CLAMP], &requant->clamp_low, &requant->clamp_high, error))
        return false;
    if (!fields[MULTIPLIER].node != !fields[SHIFT].node ||
        !fields[MULTIPLIER].node == !fields[SCALE].node)
        return weft_field_fail(field, error,
                               "give both 'multiplier' and 'shift', or 'scale' alone");

    spec->has_requant = true;
    requant->zero_point = (int32_t)zero_point;
    return weft_layer_spec_tensor(workload, &fields[MULTIPLIER], WEFT_ROLE_MULTIPLIER, spec,
                                  error) &&
           weft_layer_spec_tensor(workload, &fields[SHIFT], WEFT_ROLE_SHIFT, spec, error) &&
           weft_layer_spec_tensor(workload, &fields[SCALE], WEFT_ROLE_SCALE, spec, error);
}

static bool parse_product(const weft_workload *workload, weft_layer_spec *spec, int first, int last,
                          weft_error *error) {
    weft_field fields[KEY_COUNT];
    return split_layer(spec, first, last, fields, error) &&
           weft_layer_spec_operands(workload, &fields[first], spec, error) &&
           weft_options_parse(&fields[OPTIONS], &spec->layer.options, error) &&
           parse_geometry(fields, &spec->conv, error) &&
           weft_layer_spec_tensor(workload, &fields[BIAS], WEFT_ROLE_BIAS, spec, error) &&
           parse_requant(workload, &fields[REQUANT], spec, error) &&
           weft_layer_spec_tensor(workload, &fields[EXPECT], WEFT_ROLE_EXPECT, spec, error) &&
           weft_field_not_negative(&fields[TOLERANCE], &spec->tolerance, error);
}

bool weft_parse_conv(const weft_workload *workload, weft_layer_spec *spec, weft_error *error) {
    return parse_product(workload, spec, INPUT, GROUPS, error);
}

bool weft_parse_matmul(const weft_workload *workload, weft_layer_spec *spec, weft_error *error) {
    return parse_product(workload, spec, A, B, error);
}
