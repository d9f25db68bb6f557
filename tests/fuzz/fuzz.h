// The fuzz targets. Each reads the file at `path`, which holds one input, and aborts on a finding.
#ifndef WEFT_TESTS_FUZZ_FUZZ_H
#define WEFT_TESTS_FUZZ_FUZZ_H

#include <stddef.h>
#include <stdint.h>

#include "harness/base/error.h"

// Larger tensors are valid, but would take most of the time.
enum { FUZZ_MOST_VALUES = 1 << 14 };

typedef void fuzz_target(const char *path);
fuzz_target fuzz_tensors, fuzz_workload, fuzz_energy, fuzz_network, fuzz_program, fuzz_block,
    fuzz_case, fuzz_file_list, fuzz_engine, fuzz_vcd, fuzz_fst, fuzz_report, fuzz_diff, fuzz_merge;

// Verilator and Yosys are too slow to run on each input. These elaborate the designs beside `path`
// once, before the first.
fuzz_target fuzz_prepare_blocks, fuzz_prepare_vcd;

// Names the stand-in that the linker's --wrap puts in a function's place, and the function itself.
#define STANDS_FOR(function) __asm__("__wrap_" #function)
#define IS_REAL(function) __asm__("__real_" #function)

// `error` may be NULL.
void require(bool holds, const char *rule, const weft_error *error);
// The error must be one of bad input, and name the file.
void require_bad_input(const weft_error *error, const char *path);

void write_file(const char *path, const void *bytes, size_t count);
// The caller frees it. It has no spare byte, so that the sanitizer sees any read past its end.
void *read_file(const char *path, size_t *count);

// Changes that keep an input well formed, which changes to single bytes seldom do. Each returns the
// new size, or 0 if it changed nothing.
typedef size_t fuzz_mutator(uint8_t *bytes, size_t count, size_t most, unsigned seed);
fuzz_mutator mutate_number, mutate_json;

#endif
