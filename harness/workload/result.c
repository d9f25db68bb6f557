#include "harness/workload/result.h"

#include "harness/tensor_io/npy_writer.h"

// Rank 1 holds the channels of both ops, and the ranks after it the pixels: one, for a matmul.
static int64_t pixel_count(const weft_shape *shape) {
    int64_t pixels = 1;
    for (int rank = 2; rank < shape->ranks; rank++)
        pixels *= shape->at[rank];
    return pixels;
}

weft_coordinate weft_result_coordinate(const weft_result *result, int64_t index) {
    if (result->is_row_major)
        return weft_shape_coordinate(&result->shape, index);
    const int64_t channels = result->shape.at[1], pixels = pixel_count(&result->shape);
    const int64_t channel = index % channels, pixel = index / channels % pixels;
    const int64_t image = index / channels / pixels;
    return weft_shape_coordinate(&result->shape, (image * channels + channel) * pixels + pixel);
}

int64_t weft_result_index(const weft_result *result, int64_t user_index) {
    if (result->is_row_major)
        return user_index;
    const int64_t channels = result->shape.at[1], pixels = pixel_count(&result->shape);
    const int64_t pixel = user_index % pixels, channel = user_index / pixels % channels;
    const int64_t image = user_index / pixels / channels;
    return (image * pixels + pixel) * channels + channel;
}

void weft_result_read(const weft_result *result, int64_t user_index, size_t count,
                      int32_t *values) {
    for (size_t i = 0; i < count; i++)
        values[i] = result->values[weft_result_index(result, user_index + (int64_t)i)];
}

static int32_t user_value(const void *result, int64_t user_index) {
    int32_t value;
    weft_result_read(result, user_index, 1, &value);
    return value;
}

bool weft_result_save(const char *path, const weft_result *result, weft_error *error) {
    return weft_npy_write(path, &result->shape, result->is_int8 ? "|i1" : "<i4", user_value, result,
                          error);
}
