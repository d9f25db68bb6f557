// Writes arrays for NumPy.
#ifndef WEFT_TENSOR_IO_NPY_WRITER_H
#define WEFT_TENSOR_IO_NPY_WRITER_H

#include "harness/base/error.h"
#include "harness/tensor_io/shape.h"

// Gives the bits of the value at an index in row-major order.
typedef int32_t weft_value_getter(const void *context, int64_t index);

// `type` is NumPy's name for 1 or 4 little-endian bytes, such as "|i1" or "<f4". The file is
// written whole or not at all.
bool weft_npy_write(const char *path, const weft_shape *shape, const char *type,
                    weft_value_getter *get, const void *context, weft_error *error);

#endif
