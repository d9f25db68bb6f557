// What a descriptor means, and whether the hardware takes it. Each operator answers in its row.
#ifndef WEFT_JOB_DESCRIPTOR_H
#define WEFT_JOB_DESCRIPTOR_H

#include "golden/job/block.h"
#include "golden/job/problem.h"

#ifdef __cplusplus
extern "C" {
#endif

// The one table of operators: X(its code, the name of its rows and their files).
#define WEFT_OPERATORS(X) \
    X(WEFT_OP_CONV, conv) \
    X(WEFT_OP_ATTENTION, attention)

typedef struct {
    // The tensor that a target's loads decode; NULL if they are of plain words, or there are none.
    const weft_operand *(*operand)(weft_problem problem, weft_target target);
    // The plain kernel. It fills `output` in row-major order.
    weft_status (*compute)(weft_problem problem, int32_t *output, weft_conv_summary *summary);
    // Whether the operator's own fields describe the problem and fit the build.
    bool (*matches)(const weft_descriptor *d, weft_problem problem, weft_array array);

    weft_box (*box)(const weft_descriptor *d, const weft_block *block, weft_target target);
    // The address of a pixel's first result or score in this block.
    int64_t (*output)(const weft_descriptor *d, const weft_block *block, int64_t pixel);
    // The row-major index of that result.
    int64_t (*output_index)(const weft_descriptor *d, const weft_block *block, int64_t pixel);

    bool always_int8;
    int64_t (*result_count)(const weft_descriptor *d);
    uint32_t (*zero_point_byte)(const weft_descriptor *d); // of the result
    // Whether the blocks write nothing but results, and those in row-major order.
    bool (*results_in_order)(const weft_descriptor *d);
} weft_operator;

#define WEFT_DECLARE_OPERATOR(code, name) extern const weft_operator weft_##name##_operator;
WEFT_OPERATORS(WEFT_DECLARE_OPERATOR)
extern const weft_operator *const weft_operators[WEFT_OP_COUNT];

bool weft_descriptor_matches(const weft_descriptor *descriptor, weft_problem problem,
                             weft_array array);

// The functions below need a descriptor whose `op` is known.

static inline weft_box weft_block_box(const weft_descriptor *d, const weft_block *block,
                                      weft_target target) {
    return weft_box_flatten(weft_operators[d->op]->box(d, block, target));
}

static inline int64_t weft_block_output(const weft_descriptor *d, const weft_block *block,
                                        int64_t pixel) {
    return weft_operators[d->op]->output(d, block, pixel);
}

static inline int64_t weft_result_bytes(const weft_descriptor *d) {
    return d->requantise || weft_operators[d->op]->always_int8 ? 1 : 4;
}

static inline int64_t weft_result_count(const weft_descriptor *d) {
    return weft_operators[d->op]->result_count(d);
}

static inline bool weft_results_come_in_order(const weft_descriptor *d) {
    return weft_operators[d->op]->results_in_order(d);
}

// Of what the block stores for each filter.
static inline int64_t weft_stored_bytes(const weft_descriptor *descriptor,
                                        const weft_block *block) {
    return block->kind == WEFT_DRAIN_SCORES ? 4 : weft_result_bytes(descriptor);
}

// Whether results pass the finisher.
static inline bool weft_finishes(const weft_descriptor *descriptor) {
    return descriptor->adds_residual || descriptor->has_table;
}

// What every adder of sums makes of two.
static inline uint32_t weft_reduce(const weft_descriptor *descriptor, uint32_t a, uint32_t b) {
    return descriptor->reduction == WEFT_REDUCER_SUM ? a + b : a > b ? a : b;
}

// Whether results go from the packer straight to the encoder.
static inline bool weft_encodes_directly(const weft_descriptor *descriptor) {
    return descriptor->output_format != WEFT_FORMAT_DENSE && !descriptor->stage_results;
}

#ifdef __cplusplus
}
#endif

#endif
