// Files that are written whole or not at all. Every failure here is WEFT_EXIT_ENVIRONMENT.
#ifndef WEFT_BASE_OUTPUT_H
#define WEFT_BASE_OUTPUT_H

#include <stdio.h>

#include "harness/base/error.h"

typedef struct {
    FILE *stream;    // weft_output_commit() finds any write that failed
    char *path;      // as given
    char *target;    // `path`, or the file that it links to; NULL for a device or a pipe
    char *temporary; // the name of what `stream` writes, if it has one yet
} weft_output;

// The folder must exist. An older file at `path` stays until the commit.
bool weft_output_open(weft_output *output, const char *path, weft_error *error);
// Both close the stream and free the rest. Discarding a closed or `{0}` output does nothing.
bool weft_output_commit(weft_output *output, weft_error *error);
void weft_output_discard(weft_output *output);
// All three steps, for what is in memory already.
bool weft_output_save(const char *path, const void *bytes, size_t count, weft_error *error);

// As `mkdir -p`.
bool weft_make_directories(const char *path, weft_error *error);
// As `rm -rf`.
void weft_remove_folder(const char *path);

#endif
