// Each value is a hash of its position, so it is the same on every machine, and a lower density
// keeps a subset of the same non-zeros.
#include <math.h>
#include <stdlib.h>

#include "golden/fibertree/bits.h"
#include "harness/base/hash.h"
#include "harness/workload/source.h"

enum { SKEW_PERIOD = 8, SKEW_RATIO = 9 };

typedef struct {
    uint64_t value_seed, group_seed;
    // A value is non-zero if 32 random bits are below this: for every eighth top fiber, and others.
    uint64_t full_threshold, other_threshold;
    int64_t top_stride;   // values in the stream from one coordinate of the top rank to the next
    int64_t fiber_length; // of the stream's last rank
    uint64_t places;      // of the current group of an N:M pattern
} generator;

// The places of a group that may be non-zero, by Floyd's sampling: each choice is equally likely.
static uint64_t choose_places(const weft_tensor_spec *spec, uint64_t seed) {
    uint64_t places = 0;
    for (int last = spec->group - spec->kept; last < spec->group; last++) {
        const uint64_t place = (weft_hash_number(seed, (uint64_t)last) >> 32) * (last + 1U) >> 32;
        places |= UINT64_C(1) << (places >> place & 1 ? (uint64_t)last : place);
    }
    return places;
}

static bool is_kept(const weft_tensor_source *source, int64_t index) {
    generator *state = source->state;
    const int64_t place = index % state->fiber_length % source->spec->group;
    if (place == 0)
        state->places =
            choose_places(source->spec, weft_hash_number(state->group_seed, (uint64_t)index));
    return state->places >> place & 1;
}

static uint64_t threshold_at(const weft_tensor_source *source, int64_t index) {
    const generator *state = source->state;
    if (source->spec->pattern == WEFT_PATTERN_N_OF_M && !is_kept(source, index))
        return 0;
    if (source->spec->pattern == WEFT_PATTERN_SKEWED &&
        index / state->top_stride % source->shape.at[0] % SKEW_PERIOD == 0)
        return state->full_threshold;
    return state->other_threshold;
}

static inline double value_at(uint64_t seed, int32_t zero_point, int64_t index,
                              uint64_t threshold) {
    const uint64_t bits = weft_hash_number(seed, (uint64_t)index);
    const int32_t lowest = zero_point > INT8_MAX ? 0 : INT8_MIN;
    const int32_t one_of_255 = lowest + (int32_t)((bits & UINT32_MAX) * 255 >> 32);
    const int32_t nonzero = one_of_255 + (one_of_255 >= zero_point);
    return zero_point + (nonzero - zero_point) * (bits >> 32 < threshold);
}

// A plain loop, which compiles to vector instructions.
WEFT_CPU_DISPATCH static void generate_uniform(uint64_t seed, int32_t zero_point, int64_t first,
                                               uint64_t threshold, size_t count, double *values) {
    enum { LANES = 8 };
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            values[i + lane] = value_at(seed, zero_point, first + (int64_t)(i + lane), threshold);
    for (; i < count; i++)
        values[i] = value_at(seed, zero_point, first + (int64_t)i, threshold);
}

static bool generate(const weft_tensor_source *source, int64_t first, size_t count, double *values,
                     weft_error *error) {
    (void)error;
    const generator *state = source->state;
    const int pattern = source->spec->pattern;
    if (pattern != WEFT_PATTERN_N_OF_M && pattern != WEFT_PATTERN_SKEWED) {
        generate_uniform(state->value_seed, source->zero_point, first, state->other_threshold,
                         count, values);
        return true;
    }
    for (int64_t index = first; index < first + (int64_t)count; index++)
        *values++ =
            value_at(state->value_seed, source->zero_point, index, threshold_at(source, index));
    return true;
}

static uint64_t threshold(double probability) {
    return (uint64_t)(fmin(probability, 1) * 0x1p32);
}

static void set_thresholds(generator *state, const weft_tensor_spec *spec, double density) {
    const int pattern = spec->pattern;
    state->other_threshold =
        threshold(pattern == WEFT_PATTERN_N_OF_M ? density * spec->group / spec->kept : density);
    if (pattern == WEFT_PATTERN_SKEWED) {
        // Once the full fibers can hold no more, the others make up the density.
        const double full =
            fmin(density * SKEW_PERIOD * SKEW_RATIO / (SKEW_RATIO + SKEW_PERIOD - 1), 1);
        state->full_threshold = threshold(full);
        state->other_threshold = threshold((density * SKEW_PERIOD - full) / (SKEW_PERIOD - 1));
    }
}

bool weft_open_generator(weft_tensor_source *source, const weft_tensor_source_setting *setting,
                         weft_error *error) {
    const weft_tensor_spec *spec = source->spec;
    generator *state = calloc(1, sizeof *state);
    if (!state)
        return weft_fail_no_memory(error);
    source->state = state;
    source->free_state = free;
    source->read = generate;

    // A tensor's own seed leaves the layer's name out, so that two layers can share their data.
    const uint64_t seed = spec->seed >= 0
                              ? (uint64_t)spec->seed
                              : weft_hash_text(setting->options->seed, spec->field.layer);
    state->value_seed = weft_hash_text(seed, spec->field.key);
    state->group_seed = weft_hash_text(state->value_seed, "2:4");
    set_thresholds(state, spec, setting->density ? *setting->density : spec->density);

    if (source->shape.ranks == 0) // the patterns need a rank
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "a generated tensor needs at least one rank");
    const weft_shape stream = weft_tensor_source_stream_shape(source);
    state->fiber_length = stream.at[stream.ranks - 1];
    state->top_stride = 1;
    for (int rank = stream.ranks - 1; source->order[rank] != 0; rank--)
        state->top_stride *= stream.at[rank];
    return true;
}
