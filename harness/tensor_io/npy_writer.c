#include "harness/tensor_io/npy_writer.h"

#include <string.h>

#include "harness/base/output.h"

enum { PREAMBLE_BYTES = 10, HEADER_ALIGNMENT = 64, BATCH = 4096 };

static void write_header(FILE *stream, const weft_shape *dimensions, const char *type) {
    const weft_shape_text shape = weft_shape_print(dimensions);
    char header[sizeof shape.text + 64];
    const int length = snprintf(
        header, sizeof header, "{'descr': '%s', 'fortran_order': False, 'shape': (%.*s%s), }", type,
        (int)strlen(shape.text) - 2, shape.text + 1, dimensions->ranks == 1 ? "," : "");
    const int padded =
        ((PREAMBLE_BYTES + length) / HEADER_ALIGNMENT + 1) * HEADER_ALIGNMENT - PREAMBLE_BYTES;
    fprintf(stream, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, padded & 0xff, padded >> 8, padded - 1,
            header);
}

bool weft_npy_write(const char *path, const weft_shape *shape, const char *type,
                    weft_value_getter *get, const void *context, weft_error *error) {
    weft_output output;
    if (!weft_output_open(&output, path, error))
        return false;
    write_header(output.stream, shape, type);

    const size_t width = (size_t)(type[2] - '0');
    const int64_t size = weft_shape_size(shape);
    for (int64_t first = 0; first < size && !ferror(output.stream); first += BATCH) {
        const size_t count = size - first < BATCH ? (size_t)(size - first) : BATCH;
        uint8_t bytes[BATCH * sizeof(int32_t)];
        for (size_t i = 0; i < count; i++) {
            const uint32_t value = (uint32_t)get(context, first + (int64_t)i);
            for (size_t byte = 0; byte < width; byte++)
                bytes[i * width + byte] = (uint8_t)(value >> (8 * byte));
        }
        fwrite(bytes, width, count, output.stream);
    }
    return weft_output_commit(&output, error);
}
