// The keys of `attention` and `mha`.
#include "harness/workload/limit.h"
#include "harness/workload/operators/attention.h"

// Both tables start alike, and go on with their operands.
enum { NAME, OP, OPTIONS, EXPECT, TOLERANCE, SCALE, MASK, WINDOW, OPERANDS };
enum {
    HEADS = OPERANDS + WEFT_MHA_OPERANDS,
    KEY_HEADS,
    SCALES,
    KEY_COUNT = SCALES + WEFT_MHA_JOBS
};

#define SHARED_KEYS "name", "op", "options", "expect", "tolerance", "scale", "mask", "window"
static const char *const attention_keys[] = {SHARED_KEYS, "q", "k", "v", NULL};
// clang-format off
static const char *const mha_keys[] = {
    SHARED_KEYS, "input", "wq", "wk", "wv", "wz", "heads", "kv_heads",
    "q_scale", "k_scale", "v_scale", "attention_scale", "output_scale", NULL,
};
// clang-format on

const char *weft_mha_scale_key(int job) {
    return mha_keys[SCALES + job];
}

static bool parse_mask(const weft_workload *workload, const weft_field *fields,
                       weft_layer_spec *spec, weft_error *error) {
    static const char *const masks[] = {
        [WEFT_MASK_NONE] = "none", [WEFT_MASK_CAUSAL] = "causal", NULL};
    weft_attention *attention = &spec->attention;
    const bool is_tensor = fields[MASK].node && fields[MASK].node->kind != WEFT_NODE_SCALAR;
    int mask = is_tensor ? WEFT_MASK_TENSOR : WEFT_MASK_NONE;
    if (is_tensor && !weft_layer_spec_tensor(workload, &fields[MASK], WEFT_ROLE_MASK, spec, error))
        return false;
    if (!is_tensor && !weft_field_choice(&fields[MASK], masks, &mask, error))
        return weft_field_fail(
            &fields[MASK], error,
            "expected 'none', 'causal', or a tensor such as {file: mask.npy}, not '%.200s'",
            fields[MASK].node->text);
    attention->mask = (weft_mask)mask;
    if (fields[WINDOW].node && mask != WEFT_MASK_CAUSAL)
        return weft_field_fail(&fields[WINDOW], error, "needs 'mask: causal'");
    return weft_field_integer(&fields[WINDOW], 1, WEFT_MAX_DIMENSION, &attention->window, error);
}

static bool parse_mha(const weft_field *fields, weft_mha *mha, weft_error *error) {
    if (!weft_field_require(&fields[HEADS], error) ||
        !weft_field_integer(&fields[HEADS], 1, WEFT_MAX_DIMENSION, &mha->heads, error))
        return false;
    mha->key_heads = mha->heads;
    if (!weft_field_integer(&fields[KEY_HEADS], 1, WEFT_MAX_DIMENSION, &mha->key_heads, error))
        return false;
    if (mha->heads % mha->key_heads)
        return weft_field_fail(&fields[KEY_HEADS], error, "must divide the %d heads",
                               (int)mha->heads);
    for (int job = 0; job < WEFT_MHA_JOBS; job++)
        if (!weft_field_positive(&fields[SCALES + job], &mha->scales[job], error))
            return false;
    return true;
}

static bool parse_shared(const weft_workload *workload, const char *const *keys, weft_field *fields,
                         weft_layer_spec *spec, weft_error *error) {
    if (!weft_field_split(&spec->field, keys, fields, error) ||
        !weft_field_require(&fields[NAME], error) ||
        !weft_layer_spec_operands(workload, &fields[OPERANDS], spec, error))
        return false;
    spec->has_scale = fields[SCALE].node;
    return weft_options_parse(&fields[OPTIONS], &spec->layer.options, error) &&
           weft_field_not_negative(&fields[SCALE], &spec->attention.scale, error) &&
           parse_mask(workload, fields, spec, error) &&
           weft_layer_spec_tensor(workload, &fields[EXPECT], WEFT_ROLE_EXPECT, spec, error) &&
           weft_field_not_negative(&fields[TOLERANCE], &spec->tolerance, error);
}

bool weft_parse_attention(const weft_workload *workload, weft_layer_spec *spec, weft_error *error) {
    weft_field fields[KEY_COUNT];
    return parse_shared(workload, attention_keys, fields, spec, error);
}

bool weft_parse_mha(const weft_workload *workload, weft_layer_spec *spec, weft_error *error) {
    weft_field fields[KEY_COUNT];
    return parse_shared(workload, mha_keys, fields, spec, error) &&
           parse_mha(fields, &spec->mha, error);
}
