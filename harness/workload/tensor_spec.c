// The keys of a tensor.
#include <string.h>

#include "harness/base/words.h"
#include "harness/workload/limit.h"
#include "harness/workload/source.h"

// Those up to SHAPE each name a source.
// clang-format off
enum {
    FILE_NAME, VALUES, LAYER, SHAPE, KEY, RESHAPE, FILL, DENSITY, PATTERN, SEED,
    ZERO_POINT, SCALE, FORMAT, TRANSPOSE, KEY_COUNT,
};
static const char *const keys[] = {
    "file", "values", "layer", "shape", "key", "reshape", "fill", "density", "pattern", "seed",
    "zero_point", "scale", "format", "transpose", NULL,
};
// clang-format on

static bool choose_source(const weft_field *fields, weft_tensor_spec *spec, weft_error *error) {
    static const weft_source_kind kinds[] = {WEFT_SOURCE_FILE, WEFT_SOURCE_VALUES,
                                             WEFT_SOURCE_LAYER, WEFT_SOURCE_GENERATED};
    int chosen = -1;
    for (int key = 0; key <= SHAPE; key++) {
        if (fields[key].node && chosen >= 0)
            return weft_field_fail(&spec->field, error,
                                   "has both '%s' and '%s', and a tensor has one source",
                                   keys[chosen], keys[key]);
        if (fields[key].node)
            chosen = key;
    }
    if (chosen < 0)
        return weft_field_fail(&spec->field, error,
                               "needs a source: 'file', 'values', 'layer' or 'shape'");
    spec->kind = kinds[chosen];
    if (chosen == SHAPE && fields[FILL].node) {
        spec->kind = WEFT_SOURCE_FILL;
        chosen = FILL;
    }
    for (int key = KEY; key <= SEED; key++) {
        const int owner = key <= RESHAPE ? FILE_NAME : key == FILL ? FILL : SHAPE;
        if (fields[key].node && owner != chosen)
            return weft_field_fail(&fields[key], error, "does not go with '%s'", keys[chosen]);
    }
    return true;
}

static bool fail_ranks(const weft_field *field, weft_error *error) {
    return weft_field_fail(field, error, "more than the limit of %d ranks", WEFT_MAX_RANKS);
}

static bool parse_shape(const weft_field *field, weft_shape *shape, weft_error *error) {
    if (!weft_field_expect(field, WEFT_NODE_LIST, error))
        return false;
    if (field->node->count > WEFT_MAX_RANKS)
        return fail_ranks(field, error);
    shape->ranks = (int)field->node->count;
    return weft_field_integers(field, field->node->count, "a list", 1, WEFT_MAX_DIMENSION,
                               shape->at, error);
}

static bool check_values(const weft_field *field, int rank, weft_tensor_spec *spec,
                         weft_error *error) {
    if (rank == spec->shape.ranks) {
        double value;
        bool is_real = spec->role == WEFT_ROLE_MASK && weft_is_minus_infinity(field->node->text);
        const bool ok = is_real || weft_field_number(field, &value, &is_real, error);
        spec->is_real |= is_real;
        return ok;
    }
    if (!weft_field_expect(field, WEFT_NODE_LIST, error))
        return false;
    if (field->node->count != (size_t)spec->shape.at[rank])
        return weft_field_fail(field, error, "a list of %zu, where the first at its depth has %zu",
                               field->node->count, (size_t)spec->shape.at[rank]);
    for (size_t i = 0; i < field->node->count; i++) {
        const weft_field item = weft_field_item(field, i);
        if (!check_values(&item, rank + 1, spec, error))
            return false;
    }
    return true;
}

static bool parse_values(const weft_field *field, weft_tensor_spec *spec, weft_error *error) {
    spec->kind = WEFT_SOURCE_VALUES;
    spec->values = field->node;
    for (const weft_node *list = field->node; list->kind == WEFT_NODE_LIST;
         list = list->children[0]) {
        if (list->count == 0)
            return weft_field_fail(field, error, "holds an empty list");
        if (spec->shape.ranks == WEFT_MAX_RANKS)
            return fail_ranks(field, error);
        spec->shape.at[spec->shape.ranks++] = (int64_t)list->count;
    }
    return check_values(field, 0, spec, error);
}

static bool parse_file(const weft_field *fields, weft_tensor_spec *spec, weft_error *error) {
    if (!weft_field_text(&fields[FILE_NAME], &spec->file, error) ||
        !weft_field_text(&fields[KEY], &spec->key, error) ||
        (fields[RESHAPE].node && !parse_shape(&fields[RESHAPE], &spec->shape, error)))
        return false;
    const weft_file_type *type = weft_file_type_of(spec->file, error);
    if (!type)
        return weft_field_blame(&fields[FILE_NAME], error);
    return !spec->key || type->has_keys ||
           weft_field_fail(&fields[KEY], error, "a %s file holds one array, and no keys",
                           type->ending);
}

static bool parse_layer(const weft_workload *workload, const weft_field *field, size_t *layer,
                        weft_error *error) {
    const char *name = NULL;
    if (!weft_field_text(field, &name, error))
        return false;
    if (weft_workload_find(workload, name, layer))
        return true;
    weft_fail_unknown(error, "earlier layer", name, workload->names);
    return weft_field_blame(field, error);
}

static bool parse_pattern(const weft_field *field, weft_tensor_spec *spec, weft_error *error) {
    static const char *const patterns[] = {[WEFT_PATTERN_UNIFORM] = "uniform",
                                           [WEFT_PATTERN_N_OF_M] = "2:4",
                                           [WEFT_PATTERN_SKEWED] = "skewed",
                                           NULL};
    if (!field->node || field->node->kind != WEFT_NODE_SCALAR || !strchr(field->node->text, ':'))
        return weft_field_choice(field, patterns, &spec->pattern, error);
    spec->pattern = WEFT_PATTERN_N_OF_M;
    return weft_parse_ratio(field->node->text, WEFT_MAX_PATTERN_GROUP, &spec->kept, &spec->group,
                            error) ||
           weft_field_blame(field, error);
}

static bool parse_generator(const weft_field *fields, weft_tensor_spec *spec, weft_error *error) {
    spec->density = 1;
    spec->seed = -1;
    return weft_field_real(&fields[DENSITY], 0, 1, &spec->density, error) &&
           parse_pattern(&fields[PATTERN], spec, error) &&
           weft_field_integer(&fields[SEED], 0, INT64_MAX, &spec->seed, error);
}

static bool parse_source(const weft_workload *workload, const weft_field *fields,
                         weft_tensor_spec *spec, weft_error *error) {
    switch (spec->kind) {
    case WEFT_SOURCE_FILE:
        return parse_file(fields, spec, error);
    case WEFT_SOURCE_VALUES:
        return parse_values(&fields[VALUES], spec, error);
    case WEFT_SOURCE_LAYER:
        return parse_layer(workload, &fields[LAYER], &spec->layer, error);
    case WEFT_SOURCE_FILL:
        return parse_shape(&fields[SHAPE], &spec->shape, error) &&
               weft_field_number(&fields[FILL], &spec->fill, &spec->is_real, error);
    default:
        return parse_shape(&fields[SHAPE], &spec->shape, error) &&
               parse_generator(fields, spec, error);
    }
}

static bool parse_quantisation(const weft_field *fields, weft_role role, weft_tensor_spec *spec,
                               weft_error *error) {
    int64_t zero_point = 0;
    if (!weft_field_integer(&fields[ZERO_POINT], INT8_MIN, UINT8_MAX, &zero_point, error) ||
        !weft_field_positive(&fields[SCALE], &spec->scale, error))
        return false;
    spec->zero_point = (int32_t)zero_point;
    spec->has_zero_point = fields[ZERO_POINT].node;
    if (zero_point && role >= WEFT_ROLE_BIAS && role <= WEFT_ROLE_SCALE)
        return weft_field_fail(&fields[ZERO_POINT], error, "must be 0 for this tensor");
    if (fields[SCALE].node && spec->scale != 1 && role > WEFT_ROLE_BIAS && role <= WEFT_ROLE_SCALE)
        return weft_field_fail(&fields[SCALE], error, "must be 1 for this tensor");
    return true;
}

static bool parse_format(const weft_field *field, weft_role role, weft_tensor_spec *spec,
                         weft_error *error) {
    const char *text = NULL;
    if (!weft_field_text(field, &text, error))
        return false;
    if (!text)
        return true;
    weft_options options = {0};
    if (!weft_options_set(&options, keys[FORMAT], text, error))
        return weft_field_blame(&spec->field, error);
    spec->has_format = true;
    spec->format = options.format;
    if (role == WEFT_ROLE_MASK)
        return spec->format == WEFT_FORMAT_AUTO || spec->format == WEFT_FORMAT_BITMASK ||
               weft_field_fail(field, error, "a mask is always stored as a bitmask");
    return role < WEFT_ROLE_BIAS || spec->format == WEFT_FORMAT_DENSE ||
           spec->format == WEFT_FORMAT_AUTO ||
           weft_field_fail(field, error, "only an operand can be compressed");
}

bool weft_tensor_spec_parse(const weft_workload *workload, const weft_field *field, weft_role role,
                            weft_tensor_spec *spec, weft_error *error) {
    *spec = (weft_tensor_spec){.field = *field, .role = role, .archives = workload->archives};
    if (!field->node)
        return true;
    const bool may_be_number = role >= WEFT_ROLE_MULTIPLIER && role <= WEFT_ROLE_SCALE;
    if (field->node->kind == WEFT_NODE_SCALAR && !may_be_number)
        return weft_field_fail(field, error,
                               "expected a tensor, such as {file: x.npy} or {shape: [2, 3]}, "
                               "not '%.200s'",
                               field->node->text);
    if (field->node->kind == WEFT_NODE_SCALAR || field->node->kind == WEFT_NODE_LIST)
        return parse_values(field, spec, error);

    weft_field fields[KEY_COUNT];
    return weft_field_split(field, keys, fields, error) && choose_source(fields, spec, error) &&
           parse_source(workload, fields, spec, error) &&
           parse_quantisation(fields, role, spec, error) &&
           parse_format(&fields[FORMAT], role, spec, error) &&
           weft_field_boolean(&fields[TRANSPOSE], &spec->transpose, error);
}
