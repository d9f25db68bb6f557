// TensorFlow Lite's rule for turning a sum into an 8-bit result.
#include "golden/fibertree/bits.h"
#include "golden/kernels/requant.h"
#include "harness/block/builtin.h"

enum { SUM, BIAS, MULTIPLIER, SHIFT, ZERO_POINT, LOW, HIGH };

static bool requantise(weft_script *script, const weft_block_fiber *inputs) {
    const int64_t *at = inputs->head->at;
    const weft_requant limits = {.zero_point = (int32_t)at[ZERO_POINT],
                                 .clamp_low = (int32_t)at[LOW],
                                 .clamp_high = (int32_t)at[HIGH]};
    const int64_t result = weft_requantise(weft_wrap(at[SUM] + at[BIAS]), (int32_t)at[MULTIPLIER],
                                           (int32_t)at[SHIFT], &limits);
    return weft_script_send(script, 1, &result);
}

// The clamp is that of an int8, or of a uint8 if the result is unsigned.
static bool fit(weft_user_block *block, weft_error *error) {
    weft_stream_field *fields = block->streams[0].fields;
    const bool is_signed = block->streams[1].fields->traits & WEFT_FIELD_SIGNED;
    if (weft_is_open(&fields[LOW]))
        fields[LOW].low = fields[LOW].high = weft_lowest_of(8, is_signed);
    if (weft_is_open(&fields[HIGH]))
        fields[HIGH].low = fields[HIGH].high = weft_highest_of(8, is_signed);
    return fields[LOW].low <= fields[HIGH].high ||
           weft_fail(error, WEFT_EXIT_BAD_INPUT, "`low` is above `high`");
}

static bool allows(const weft_user_block *block, weft_block_fiber input) {
    (void)block;
    return input.head->at[LOW] <= input.head->at[HIGH];
}

static int64_t within(const weft_stream_field *field, int64_t value) {
    return weft_least(weft_greatest(value, field->low), field->high);
}

// Left alone, nearly every result would be clamped or zero, and rounding would never show.
static int64_t mend(const weft_user_block *block, weft_cell *head, int64_t length,
                    weft_random *random) {
    const weft_stream_field *fields = block->streams->fields;
    int64_t *at = head->at;
    if (at[LOW] > at[HIGH] || weft_one_in(random, 2)) {
        at[LOW] = fields[LOW].low;
        at[HIGH] = fields[HIGH].high;
    }
    if (weft_one_in(random, 3))
        return length;
    const int64_t eighths = weft_draw(random, 4, 7); // few bits, so that halves occur
    at[MULTIPLIER] = within(&fields[MULTIPLIER],
                            (eighths << 28) +
                                (weft_one_in(random, 2) ? weft_draw(random, 0, (1 << 28) - 1) : 0));
    at[SHIFT] = within(&fields[SHIFT], -weft_draw_small(random, 26) + 2);
    const int64_t most = weft_greatest((INT64_C(1) << (38 - at[SHIFT] < 62 ? 38 - at[SHIFT] : 62)) /
                                           weft_greatest(at[MULTIPLIER], 1),
                                       1);
    const int64_t total =
        weft_draw(random, -weft_least(most, INT32_MAX), weft_least(most, INT32_MAX));
    at[SUM] = within(&fields[SUM], total - at[BIAS]);
    return length;
}

#define INT32(name, traits, low, fallback) \
    { name, WEFT_FIELD_HELD | (traits), low, INT32_MAX, fallback }
static const weft_field_role sums[] = {
    INT32("sum", 0, INT32_MIN, 0),
    INT32("bias", WEFT_SETTING | WEFT_TRAIT_SIGNED, INT32_MIN, 0),
    INT32("multiplier", WEFT_SETTING | WEFT_TRAIT_UNSIGNED | WEFT_TRAIT_NEEDED, 0, 0),
    {"shift", WEFT_SETTING | WEFT_TRAIT_SIGNED | WEFT_TRAIT_NEEDED, -WEFT_MAX_SHIFT, WEFT_MAX_SHIFT,
     0},
    {"zero_point", WEFT_SETTING | WEFT_TRAIT_SIGNED, INT8_MIN, UINT8_MAX, 0},
    INT32("low", WEFT_SETTING | WEFT_TRAIT_SIGNED, INT32_MIN, 0),
    INT32("high", WEFT_SETTING | WEFT_TRAIT_SIGNED, INT32_MIN, 0),
    {0}};
static const weft_field_role results[] = {{.name = "result"}, {0}};

const weft_builtin weft_requantise_builtin = {
    "requantise", {{"in", false, sums}, {"out", false, results}}, requantise, fit, allows,
    .mend = mend};
