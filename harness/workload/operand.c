// An operand: quantised if it is real, checked against int8 and uint8, and made a fibertree.
#include <inttypes.h>
#include <math.h>

#include "golden/fibertree/bits.h"
#include "harness/workload/convert.h"

enum { NOWHERE = -2, AT_ZERO_POINT = -1 };

// The first value that rules out one of the two types.
typedef struct {
    int64_t index; // in the stream, or one of the above
    double value;
} witness;

typedef struct {
    const weft_tensor_source *source;
    weft_quantisation counts;
    witness least, greatest; // of reals that take the default scale
    witness needs_signed, needs_unsigned;
    weft_sparse_coding sparse;
    weft_builder *builder; // NULL while only checking
} conversion;

static int32_t lowest_of(int32_t zero_point) {
    return zero_point > INT8_MAX ? 0 : INT8_MIN;
}

static bool find_extremes(void *context, int64_t first, size_t count, const double *values,
                          weft_error *error) {
    (void)error;
    conversion *state = context;
    for (size_t i = 0; i < count; i++) {
        if (values[i] < state->least.value)
            state->least = (witness){first + (int64_t)i, values[i]};
        if (values[i] > state->greatest.value)
            state->greatest = (witness){first + (int64_t)i, values[i]};
    }
    return true;
}

// The scale at which an extreme is 127 steps, or as many as the zero point leaves on its side.
static double scale_for(witness extreme, int32_t zero_point) {
    const int32_t below = zero_point - lowest_of(zero_point);
    const int32_t room = extreme.value < 0 ? below : UINT8_MAX - below;
    return fabs(extreme.value) / (room > 0 && room < INT8_MAX ? room : INT8_MAX);
}

static witness scale_setter(const conversion *state) {
    const int32_t zero_point = state->source->zero_point;
    return scale_for(state->least, zero_point) > scale_for(state->greatest, zero_point)
               ? state->least
               : state->greatest;
}

static bool takes_default_scale(const weft_tensor_source *source) {
    return source->scale == 0 && source->is_real;
}

static bool choose_scale(conversion *state, weft_error *error) {
    const weft_tensor_source *source = state->source;
    double scale = source->scale;
    if (takes_default_scale(source)) {
        if (!weft_tensor_source_visit(source, find_extremes, state, error))
            return false;
        scale = scale_for(scale_setter(state), source->zero_point);
    }
    state->counts.scale = scale == 0 ? 1 : scale;
    return true;
}

// A tensor that the default scale has emptied would pass, and show a speed-up that is not there.
static bool check_default_scale(const conversion *state, weft_error *error) {
    const weft_tensor_source *source = state->source;
    const weft_quantisation *counts = &state->counts;
    if (!takes_default_scale(source) || (!counts->clipped && !weft_loses_most(counts)))
        return true;
    const bool is_low = source->zero_point == lowest_of(source->zero_point);
    const witness cause = !counts->clipped ? scale_setter(state)
                          : is_low         ? state->least
                                           : state->greatest;
    const weft_coordinate at = weft_tensor_source_coordinate(source, cause.index);
    if (counts->clipped)
        return weft_field_fail(&source->spec->field, error,
                               "zero point %d leaves no room for the value %g at %s; give another "
                               "`zero_point`, or a `scale` to have it clipped",
                               source->zero_point, cause.value, weft_shape_print(&at).text);
    return weft_field_fail(&source->spec->field, error,
                           "the outlier %g at %s sets the default scale to %g, at which %" PRId64
                           " of the %" PRId64 " non-zeros become zero; give a `scale`",
                           cause.value, weft_shape_print(&at).text, counts->scale, counts->lost,
                           counts->nonzeros);
}

static int32_t quantise(conversion *state, double real) {
    const int32_t zero_point = state->source->zero_point;
    const int32_t lowest = lowest_of(zero_point), highest = lowest + UINT8_MAX;
    const double steps = round(real / state->counts.scale) + zero_point;
    const int32_t value = steps < lowest ? lowest : steps > highest ? highest : (int32_t)steps;
    state->counts.nonzeros += real != 0;
    state->counts.lost += real != 0 && value == zero_point;
    state->counts.clipped += value != steps;
    return value;
}

static bool fail_to_fit(const conversion *state, witness found, const witness *opposite,
                        weft_error *error) {
    const weft_coordinate at = weft_tensor_source_coordinate(state->source, found.index);
    const char *type = found.value < 0 ? "uint8" : "int8";
    if (!opposite)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "value %.17g at %s fits neither int8 nor uint8", found.value,
                         weft_shape_print(&at).text);
    if (opposite->index == AT_ZERO_POINT)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "value %g at %s does not fit %s, which zero point %g needs", found.value,
                         weft_shape_print(&at).text, type, opposite->value);
    const weft_coordinate other = weft_tensor_source_coordinate(state->source, opposite->index);
    return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                     "value %g at %s does not fit %s, which value %g at %s needs", found.value,
                     weft_shape_print(&at).text, type, opposite->value,
                     weft_shape_print(&other).text);
}

static bool admit(conversion *state, witness found, weft_error *error) {
    if (found.value < INT8_MIN || found.value > UINT8_MAX)
        return fail_to_fit(state, found, NULL, error);
    if (found.value >= 0 && found.value <= INT8_MAX)
        return true;
    witness *same = found.value < 0 ? &state->needs_signed : &state->needs_unsigned;
    const witness *opposite = found.value < 0 ? &state->needs_unsigned : &state->needs_signed;
    if (same->index == NOWHERE)
        *same = found;
    return opposite->index == NOWHERE || fail_to_fit(state, found, opposite, error);
}

// Only a value outside the range that is already settled can say anything new.
static bool is_settled(const conversion *state, double value) {
    return (value >= (state->needs_signed.index == NOWHERE ? 0 : INT8_MIN)) &
           (value <= (state->needs_unsigned.index == NOWHERE ? INT8_MAX : UINT8_MAX));
}

enum { STRETCH = 32 };

// Takes a stretch of integers in vector instructions, if all are settled.
WEFT_CPU_DISPATCH static bool centre(const conversion *state, const double *restrict values,
                                     int32_t *restrict centred) {
    const int32_t zero_point = state->source->zero_point;
    int64_t unsettled = 0;
    for (int i = 0; i < STRETCH; i++)
        unsettled |= !is_settled(state, values[i]);
    if (unsettled)
        return false;
    for (int i = 0; i < STRETCH; i++)
        centred[i] = (int32_t)values[i] - zero_point;
    return true;
}

static bool convert(void *context, int64_t first, size_t count, const double *values,
                    weft_error *error) {
    conversion *state = context;
    const weft_tensor_source *source = state->source;
    int32_t centred[WEFT_SOURCE_BATCH];
    size_t i = 0;
    while (!source->is_real && i + STRETCH <= count && centre(state, values + i, centred + i))
        i += STRETCH;
    for (; i < count; i++) {
        const double value = source->is_real ? quantise(state, values[i]) : values[i];
        if (!is_settled(state, value) && !admit(state, (witness){first + (int64_t)i, value}, error))
            return false;
        centred[i] = (int32_t)value - source->zero_point;
    }
    return !state->builder ||
           weft_builder_append(state->builder, first, centred, count) == WEFT_OK ||
           weft_fail_no_memory(error);
}

typedef struct {
    int64_t built_shape[4];
    int swizzle[4];
    bool needs_swizzle;
} build_plan;

// The tensor is built in the stream's order, below any ranks that the user's shape lacks. If only
// ranks of size 1 are out of place, it is built in its final shape instead.
static build_plan plan_build(const weft_tensor_source *source, const weft_layout *layout) {
    const int lacking = 4 - source->shape.ranks;
    int level_of_rank[4] = {0};
    for (int i = 0; i < source->shape.ranks; i++)
        level_of_rank[source->order[i]] = lacking + i;

    build_plan plan = {.needs_swizzle = false};
    int64_t shape[4];
    for (int i = 0, next_lacking = 0, previous = -1; i < 4; i++) {
        const int rank = layout->rank[i];
        shape[i] = rank < 0 ? 1 : source->shape.at[rank];
        plan.swizzle[i] = rank < 0 ? next_lacking++ : level_of_rank[rank];
        if (shape[i] > 1) {
            plan.needs_swizzle |= plan.swizzle[i] < previous;
            previous = plan.swizzle[i];
        }
    }
    for (int i = 0; i < 4; i++)
        plan.built_shape[plan.needs_swizzle ? plan.swizzle[i] : i] = shape[i];
    return plan;
}

// Lists of coordinates where they take less memory than a bitmask, and otherwise the default.
static const weft_rank_format *rank_formats(const weft_tensor_source *source) {
    enum { COORDINATES_PER_ENTRY = 64 };
    static const weft_rank_format lists[4] = {WEFT_RANK_COORDINATES, WEFT_RANK_COORDINATES,
                                              WEFT_RANK_COORDINATES, WEFT_RANK_COORDINATES};
    const int64_t most = weft_shape_size(&source->shape) / COORDINATES_PER_ENTRY;
    return source->is_sparse && (int64_t)source->entry_count < most ? lists : NULL;
}

static bool build(conversion *state, const weft_layout *layout, weft_tensor **tensor,
                  weft_error *error) {
    const build_plan plan = plan_build(state->source, layout);
    const weft_rank_format *formats = rank_formats(state->source);
    state->builder = weft_builder_new(4, plan.built_shape, formats);
    if (!state->builder)
        return weft_fail_no_memory(error);
    if (!(state->source->is_sparse
              ? weft_sparse_put(state->source, &state->sparse, state->builder, error)
              : weft_tensor_source_visit(state->source, convert, state, error))) {
        weft_builder_free(state->builder);
        return false;
    }
    *tensor = weft_builder_finish(state->builder);
    if (*tensor && plan.needs_swizzle) {
        weft_tensor *streamed = *tensor;
        if (weft_swizzle(streamed, plan.swizzle, formats, tensor) != WEFT_OK)
            *tensor = NULL;
        weft_tensor_free(streamed);
    }
    return *tensor || weft_fail_no_memory(error);
}

static bool load_sparse(conversion *state, const weft_layout *layout, weft_operand *operand,
                        double *scale, weft_loaded_layer *noted, weft_error *error) {
    state->sparse = weft_sparse_choose_coding(state->source);
    if (!weft_sparse_check_scale(state->source, &state->sparse, error) ||
        (layout && !build(state, layout, &operand->tensor, error)))
        return false;
    operand->zero_point = 0;
    operand->is_unsigned = state->sparse.is_unsigned;
    *scale = state->sparse.scale;
    if (state->sparse.is_quantised)
        noted->findings.operands[state->source->spec->role] =
            (weft_quantisation){.scale = *scale,
                                .nonzeros = (int64_t)state->source->entry_count,
                                .clipped = state->sparse.clipped,
                                .raised = state->sparse.raised,
                                .is_sparse = true};
    return true;
}

bool weft_load_operand(const weft_tensor_source *source, const weft_layout *layout,
                       weft_operand *operand, double *scale, weft_loaded_layer *noted,
                       weft_error *error) {
    conversion state = {source, .needs_signed.index = NOWHERE, .needs_unsigned.index = NOWHERE};
    if (source->is_sparse)
        return load_sparse(&state, layout, operand, scale, noted, error);
    if (!admit(&state, (witness){AT_ZERO_POINT, source->zero_point}, error) ||
        !choose_scale(&state, error) ||
        !(layout ? build(&state, layout, &operand->tensor, error)
                 : weft_tensor_source_visit(source, convert, &state, error)))
        return false;
    operand->zero_point = source->zero_point;
    operand->is_unsigned = state.needs_unsigned.index != NOWHERE;
    *scale = state.counts.scale;
    if (source->is_real)
        noted->findings.operands[source->spec->role] = state.counts;
    return check_default_scale(&state, error);
}
