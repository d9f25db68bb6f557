// An array in a file, as a stream of values in the order in which they are stored.
#ifndef WEFT_TENSOR_IO_FILE_H
#define WEFT_TENSOR_IO_FILE_H

#include <stddef.h>

#include "harness/tensor_io/shape.h"

enum { WEFT_SOURCE_BATCH = 2048 };

typedef struct {
    int64_t index; // in the stream
    double value;
} weft_entry;

// Of entries with rising indices, the position of the first at or after `index`.
size_t weft_first_entry_from(const weft_entry *entries, size_t count, int64_t index);

typedef enum {
    WEFT_OPEN_WHOLE,
    WEFT_OPEN_HEADER,    // for its shape alone, and not to be read
    WEFT_OPEN_UNLIMITED, // only to be listed, so it may be of any size
} weft_opening;

// The directories of the .npz and .safetensors files that have been opened. {0} is none.
typedef struct {
    void *tree;
} weft_archives;

void weft_archives_free(weft_archives *archives);

typedef struct weft_tensor_file weft_tensor_file;
struct weft_tensor_file {
    // Set before opening:
    const char *key; // may be NULL
    weft_archives *archives;
    weft_opening opening;
    bool needs_row_major;

    weft_shape shape;
    bool is_column_major;
    bool is_real;
    bool is_sparse, is_written_real; // a sparse file is real only if a value is not whole
    // `first` is 0, or where the last call ended. `count` is at most WEFT_SOURCE_BATCH.
    bool (*read)(const weft_tensor_file *file, int64_t first, size_t count, double *values,
                 weft_error *error);
    // A sparse file's non-zeros, with rising indices. `read` gives the same with the zeros.
    const weft_entry *entries;
    size_t entry_count;
    void *state;
    void (*free_state)(void *state); // may be NULL
};

// Close it after a failure too. `{0}` may be closed.
bool weft_tensor_file_open(weft_tensor_file *file, const char *path, weft_error *error);
void weft_tensor_file_close(weft_tensor_file *file);

typedef bool weft_file_opener(weft_tensor_file *file, const char *path, weft_error *error);
weft_file_opener weft_open_npy, weft_open_npz, weft_open_safetensors, weft_open_matrix_market,
    weft_open_smtx, weft_open_tns;

typedef struct {
    const char *ending;
    bool has_keys;
    weft_file_opener *open;
} weft_file_type;

// NULL, with an error, if no reader takes the path's ending.
const weft_file_type *weft_file_type_of(const char *path, weft_error *error);

#endif
