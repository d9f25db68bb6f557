// A layer's result lies channels-last, [N, P, Q, M]. Users see [N, M, P, Q], or a matmul's [M, N].
// That of attention lies as users see it.
#ifndef WEFT_WORKLOAD_RESULT_H
#define WEFT_WORKLOAD_RESULT_H

#include "harness/tensor_io/shape.h"

// What is known of the real size of a tensor's steps, from it and from the layers before it.
enum {
    WEFT_ORIGIN_GENERATED = 1, // it comes from generated data
    WEFT_ORIGIN_CHOSEN = 2,    // Weft chose a scale
    WEFT_ORIGIN_GIVEN = 4,     // the workload gave one
};

typedef struct {
    weft_shape shape;  // the user's
    bool is_row_major; // otherwise channels-last
    bool is_int8;      // otherwise int32
    int32_t zero_point;
    // These two are known once the layer has run. The scale is 0 if no operand had one, and NAN if
    // no one scale holds for all channels.
    double scale;
    unsigned origin;
    const int32_t *values; // NULL until the caller has run the layer and set it
} weft_result;

// The user's coordinate of values[index].
weft_coordinate weft_result_coordinate(const weft_result *result, int64_t index);
// The index in `values` of what comes at `user_index` in the user's row-major order.
int64_t weft_result_index(const weft_result *result, int64_t user_index);
// Copies `count` values in the user's row-major order, from `user_index` on.
void weft_result_read(const weft_result *result, int64_t user_index, size_t count, int32_t *values);
// As an .npy file, in the user's shape and rank order.
bool weft_result_save(const char *path, const weft_result *result, weft_error *error);

#endif
