// Qm.n is a signed number with m integer bits and n fraction bits. Every rounding below is part of
// the result.
#include "golden/kernels/host_softmax.h"

enum {
    LARGEST_GAP = 31 << WEFT_HOST_LOGIT_FRACTION_BITS,
    QUARTER_BIT = WEFT_HOST_LOGIT_FRACTION_BITS - 2,
    SUM_INTEGER_BITS = 12,
    SUM_OF_512 = 1 << 28, // from here on, every probability rounds to 0
};

// a * b / 2^31, with halves rounded up.
static int32_t times(int32_t a, int32_t b) {
    return (int32_t)(((int64_t)a * b + (1 << 30)) >> 31);
}

// value / 2^bits, with halves rounded away from zero. `bits` is 1 to 31.
static int32_t halved(int32_t value, int bits) {
    const uint32_t size = value < 0 ? 0U - (uint32_t)value : (uint32_t)value;
    const int32_t rounded = (int32_t)(((size >> (bits - 1)) + 1) >> 1);
    return value < 0 ? -rounded : rounded;
}

// e^x for x from -1/4 to below 0, both in Q0.31: Taylor's series around -1/8, to the fourth power.
static int32_t exp_near_zero(int32_t x) {
    const int32_t at_centre = 1895147668, third = 715827883;
    const int32_t d = x + (1 << 28), square = times(d, d);
    const int32_t higher = times(halved(times(square, square), 2) + times(square, d), third);
    return at_centre + times(at_centre, d + halved(higher + square, 1));
}

// e^-gap in Q0.31, for a gap in Q5.26. Its whole quarters are one factor for each bit.
static int32_t exp_of_minus(int32_t gap) {
    // e^-1/4, e^-1/2, ..., e^-16
    static const int32_t factors[] = {1672461947, 1302514674, 790015084, 290630308,
                                      39332535,   720401,     242};
    if (gap == 0)
        return INT32_MAX;
    int32_t quarters = (gap - 1) >> QUARTER_BIT;
    const int32_t rest = gap - (quarters << QUARTER_BIT);
    int32_t power = exp_near_zero(-rest * (1 << (31 - WEFT_HOST_LOGIT_FRACTION_BITS)));
    for (size_t bit = 0; bit < sizeof factors / sizeof *factors; bit++, quarters >>= 1)
        if (quarters & 1)
            power = times(power, factors[bit]);
    return power;
}

// 1 / x in Q0.31, for x from 1 to below 2 with 31 fraction bits. Three Newton steps in Q2.29 find
// the reciprocal of x / 2, from the line 48/17 - 32/17 (x / 2).
static int32_t reciprocal(uint32_t x) {
    const int32_t half = (int32_t)(x >> 1), one = 1 << 29;
    int32_t guess = 1515870810 + times(half, -1010580540);
    for (int step = 0; step < 3; step++)
        guess += 4 * times(guess, one - times(half, guess));
    return guess > INT32_MAX / 2 ? INT32_MAX : 2 * guess;
}

// Of a value that lies `steps` below the row's greatest.
static int32_t weight(weft_host_softmax softmax, int32_t steps) {
    if (steps > LARGEST_GAP >> softmax.shift)
        return 0;
    return exp_of_minus(-times(-(steps << softmax.shift), softmax.multiplier));
}

void weft_host_softmax_run(weft_host_softmax softmax, const int8_t *input, size_t count,
                           int8_t *output) {
    if (count == 0)
        return;
    int8_t greatest = INT8_MIN;
    for (size_t i = 0; i < count; i++)
        if (input[i] > greatest)
            greatest = input[i];

    uint32_t sum = 0; // Q12.19, and at least 1
    for (size_t i = 0; i < count && sum < SUM_OF_512; i++)
        sum += (uint32_t)halved(weight(softmax, greatest - input[i]), SUM_INTEGER_BITS);
    int exponent = SUM_INTEGER_BITS;
    for (; sum >> 31 == 0; exponent--)
        sum <<= 1;

    const int32_t share = reciprocal(sum);
    const int bits = 31 - 8 + exponent;
    for (size_t i = 0; i < count; i++) {
        const int32_t scaled = times(share, weight(softmax, greatest - input[i]));
        const int32_t steps = bits > 31 ? 0 : halved(scaled, bits);
        output[i] = (int8_t)(steps > UINT8_MAX ? INT8_MAX : steps + INT8_MIN);
    }
}
