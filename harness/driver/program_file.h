// Writes a program file; docs/firmware.md, "The program file".
#ifndef WEFT_DRIVER_PROGRAM_FILE_H
#define WEFT_DRIVER_PROGRAM_FILE_H

#include "harness/driver/job.h"
#include "harness/firmware/program_format.h"

typedef struct {
    weft_array array;
    // Only their descriptors count. An address is an offset into the constants or, with
    // WEFT_IN_ARENA, into the arena.
    const weft_job *jobs;
    int64_t job_count;
    const uint8_t *constants;
    int64_t constant_bytes, arena_bytes;
    const weft_program_port *inputs, *outputs;
    int64_t input_count, output_count;
} weft_program_parts;

// The file begins with its header, which has its size. The caller frees it. A program past the
// hardware's limits is bad input, and gives NULL.
weft_program_header *weft_program_file_make(const weft_program_parts *parts, weft_error *error);

// Fills WEFT_DESCRIPTOR_BYTES bytes with the descriptor as a list holds it.
void weft_pack_descriptor(const weft_descriptor *descriptor, uint8_t *packed);

weft_build_registers weft_build_registers_of(weft_array array);

#endif
