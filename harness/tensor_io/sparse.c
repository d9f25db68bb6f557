#include "harness/tensor_io/sparse.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/vector.h"
#include "harness/tensor_io/limit.h"

bool weft_sparse_check_shape(weft_sparse_file *file) {
    return weft_shape_check(&file->shape, file->in.error) || weft_scanner_blame(&file->in);
}

bool weft_sparse_read_matrix_shape(weft_sparse_file *file) {
    weft_scanner *in = &file->in;
    file->shape.ranks = 2;
    return (weft_scanner_next_line(in) ||
            weft_scanner_fail(in, "the file ends before the matrix's size")) &&
           weft_scanner_integer(in, "the number of rows", 0, INT64_MAX, &file->shape.at[0]) &&
           weft_scanner_integer(in, "the number of columns", 0, INT64_MAX, &file->shape.at[1]) &&
           weft_sparse_check_shape(file) && !file->ends_at_shape;
}

bool weft_sparse_add(weft_sparse_file *file, int64_t row_major_index, double value) {
    weft_vector *entries = &file->entries;
    if (value == 0)
        return true;
    if (entries->length == WEFT_MAX_ENTRIES)
        return weft_scanner_fail(&file->in, "more than the limit of %d entries", WEFT_MAX_ENTRIES);
    const weft_entry entry = {row_major_index, value};
    return weft_vector_append(entries, &entry, sizeof entry) ||
           weft_scanner_fail_no_memory(&file->in);
}

// Duplicates are ordered too, so that their sum rounds alike wherever they stand in the file.
static int compare_entries(const void *left, const void *right) {
    const weft_entry *a = left, *b = right;
    if (a->index != b->index)
        return a->index < b->index ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

static size_t merge(weft_entry *entries, size_t count, bool is_boolean) {
    size_t sorted = 1, kept = 0;
    while (sorted < count && entries[sorted - 1].index < entries[sorted].index)
        sorted++;
    if (sorted < count)
        qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t next = 0; next < count;) {
        weft_entry sum = entries[next++];
        for (; next < count && entries[next].index == sum.index; next++)
            sum.value += is_boolean ? 0 : entries[next].value;
        if (sum.value != 0)
            entries[kept++] = sum;
    }
    return kept;
}

size_t weft_first_entry_from(const weft_entry *entries, size_t count, int64_t index) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (entries[middle].index < index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool read_with_zeros(const weft_tensor_file *source, int64_t first, size_t count,
                            double *values, weft_error *error) {
    (void)error;
    memset(values, 0, count * sizeof *values);
    const size_t end =
        weft_first_entry_from(source->entries, source->entry_count, first + (int64_t)count);
    for (size_t i = weft_first_entry_from(source->entries, source->entry_count, first); i < end;
         i++)
        values[source->entries[i].index - first] = source->entries[i].value;
    return true;
}

static void free_file(void *state) {
    weft_sparse_file *file = state;
    weft_vector_free(&file->entries);
    free(file);
}

weft_sparse_file *weft_sparse_start(weft_tensor_file *source, const char *path, weft_error *error) {
    weft_sparse_file *file = calloc(1, sizeof *file);
    if (!file) {
        weft_fail_no_memory(error);
        return NULL;
    }
    source->state = file;
    source->free_state = free_file;
    file->in.path = path;
    file->in.error = error;
    file->ends_at_shape = source->opening == WEFT_OPEN_HEADER;
    return file;
}

bool weft_sparse_finish(weft_tensor_file *source, weft_sparse_file *file) {
    if (!weft_scanner_close(&file->in))
        return false;
    source->shape = file->shape;
    source->read = read_with_zeros;
    source->is_sparse = true;
    source->entries = file->entries.items;
    source->entry_count =
        merge(file->entries.items, (size_t)file->entries.length, file->is_boolean);
    source->is_written_real = file->is_written_real;
    for (size_t i = 0; i < source->entry_count; i++) {
        const weft_entry entry = source->entries[i];
        if (!isfinite(entry.value)) {
            const weft_coordinate at = weft_shape_coordinate(&source->shape, entry.index);
            return weft_fail(file->in.error, WEFT_EXIT_BAD_INPUT,
                             "%s: the sum of the entries at %s is not finite", file->in.path,
                             weft_shape_print(&at).text);
        }
        source->is_real |= entry.value != floor(entry.value);
    }
    return true;
}

bool weft_sparse_open(weft_tensor_file *source, const char *path, weft_sparse_parser *parse,
                      weft_error *error) {
    weft_sparse_file *file = weft_sparse_start(source, path, error);
    if (file && weft_scanner_open(&file->in, path, error))
        parse(file);
    return file && weft_sparse_finish(source, file);
}
