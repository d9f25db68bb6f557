#include "harness/run/operators.h"

#include <stdlib.h>

#include "harness/engine/engine.h"

static bool conv_might_wrap(weft_problem problem) {
    const weft_conv *conv = problem.conv;
    const int64_t largest_product = UINT8_MAX * UINT8_MAX;
    const int64_t filters = weft_tensor_shape(conv->weight.tensor)[0];
    const int64_t largest_sum = weft_tensor_size(conv->weight.tensor) / filters * largest_product;
    for (int64_t filter = 0; filter < filters; filter++)
        if (largest_sum + (conv->bias ? llabs(conv->bias[filter]) : 0) > INT32_MAX)
            return true;
    return false;
}

static bool measure_conv(weft_problem problem, weft_array array, const int32_t *values,
                         weft_verdict *verdict, weft_error *error) {
    (void)values, (void)error;
    verdict->unmasked_macs = weft_host_engine_of(array)->skips_padding
                                 ? weft_conv_unpadded_macs(problem.conv)
                                 : weft_conv_dense_macs(problem.conv);
    return true;
}

static bool measure_attention(weft_problem problem, weft_array array, const int32_t *values,
                              weft_verdict *verdict, weft_error *error) {
    (void)array;
    const bool ok = weft_measure_accuracy(problem.attention, values, &verdict->accuracy, error);
    verdict->unmasked_macs = verdict->accuracy.unmasked_macs;
    // A query goes through softmax for each of its tiles in each pass, and for its reciprocal.
    const int64_t *query = weft_tensor_shape(problem.attention->query.tensor);
    verdict->least_softmax_cycles =
        WEFT_SOFTMAX_QUERY_CYCLES *
        (problem.attention->passes * verdict->accuracy.seen_tiles + query[0] * query[1]);
    return ok;
}

static const weft_job_checks conv_checks = {weft_conv_needs, conv_might_wrap, measure_conv};
static const weft_job_checks attention_checks = {weft_attention_needs, NULL, measure_attention};

const weft_job_checks *weft_checks_of(weft_problem problem) {
#define ROW(code, name) [code] = &name##_checks,
    static const weft_job_checks *const table[] = {WEFT_OPERATORS(ROW)};
    return table[weft_op_of(problem)];
}
