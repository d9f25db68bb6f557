#include "golden/kernels/elementwise.h"

#include "golden/kernels/requant.h"

static bool is_valid_rescaling(const weft_rescaling *rescaling) {
    return rescaling->zero_point >= INT8_MIN && rescaling->zero_point <= INT8_MAX &&
           rescaling->multiplier >= 0 && rescaling->shift >= -WEFT_MAX_SHIFT &&
           rescaling->shift <= 0;
}

bool weft_addition_is_valid(const weft_addition *addition) {
    return is_valid_rescaling(&addition->inputs[0]) && is_valid_rescaling(&addition->inputs[1]) &&
           is_valid_rescaling(&addition->output) && addition->clamp_low >= INT8_MIN &&
           addition->clamp_low <= addition->clamp_high && addition->clamp_high <= INT8_MAX;
}

static int32_t widened(int8_t value, const weft_rescaling *input) {
    static const weft_requant unclamped = {.clamp_low = INT32_MIN, .clamp_high = INT32_MAX};
    return weft_requantise((value - input->zero_point) * (1 << WEFT_ADD_FRACTION_BITS),
                           input->multiplier, input->shift, &unclamped);
}

void weft_addition_run(const weft_addition *addition, const int8_t *a, const int8_t *b,
                       size_t count, int8_t *output) {
    const weft_rescaling *result = &addition->output;
    const weft_requant ending = {.zero_point = result->zero_point,
                                 .clamp_low = addition->clamp_low,
                                 .clamp_high = addition->clamp_high};
    for (size_t i = 0; i < count; i++) {
        const int32_t sum =
            widened(a[i], &addition->inputs[0]) + widened(b[i], &addition->inputs[1]);
        output[i] = (int8_t)weft_requantise(sum, result->multiplier, result->shift, &ending);
    }
}

void weft_lookup_run(const weft_lookup *lookup, const int8_t *input, size_t count, int8_t *output) {
    for (size_t i = 0; i < count; i++)
        output[i] = lookup->entries[input[i] - INT8_MIN];
}

bool weft_lookup_is_identity(const weft_lookup *lookup) {
    for (int entry = 0; entry < WEFT_LOOKUP_ENTRIES; entry++)
        if (lookup->entries[entry] != entry + INT8_MIN)
            return false;
    return true;
}
