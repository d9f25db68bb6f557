// The softmax that closes a classifier, in the arithmetic of LiteRT's int8 reference kernel.
// Firmware runs it, so it needs no libc, heap or floating point.
#ifndef WEFT_KERNELS_HOST_SOFTMAX_H
#define WEFT_KERNELS_HOST_SOFTMAX_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { WEFT_HOST_LOGIT_FRACTION_BITS = 26 };

// One input step is multiplier / 2^31 * 2^shift, in units of 2^-26 of a natural logit.
typedef struct {
    int32_t multiplier; // not negative
    int32_t shift;      // 0 to 31
} weft_host_softmax;

// One row. Probability p becomes 256 p - 128. `output` may be `input`.
void weft_host_softmax_run(weft_host_softmax softmax, const int8_t *input, size_t count,
                           int8_t *output);

#ifdef __cplusplus
}
#endif

#endif
