// The layout of a program file; docs/firmware.md, "The program file". All is in little-endian
// words.
#ifndef WEFT_FIRMWARE_PROGRAM_FORMAT_H
#define WEFT_FIRMWARE_PROGRAM_FORMAT_H

#include "golden/kernels/host_softmax.h"
#include "golden/registers.h"

enum {
    WEFT_PROGRAM_MAGIC = 0x47525057, // the file starts with "WPRG"
    WEFT_PROGRAM_VERSION = 1,
    WEFT_MAX_LIST_LENGTH = 0xffff,
};

// A descriptor's address is an offset into the constants or, with this bit, into the arena.
#define WEFT_IN_ARENA UINT32_C(0x80000000)

// What a program relies on, as the registers of these names read.
typedef struct {
    uint32_t version, array, buffer_bytes, bus_bytes;
} weft_build_registers;

// The ports follow it, inputs first.
typedef struct {
    uint32_t magic, version;
    uint32_t bytes;    // of the file
    uint32_t checksum; // of the words after this one
    weft_build_registers build;
    uint32_t arena_bytes;
    uint32_t input_count, output_count;
    uint32_t list_offset, list_length;
    uint32_t constants_offset; // they fill the rest of the file
} weft_program_header;

// An input or an output: dense int8 values in the arena. Value q stands for scale * (q -
// zero_point).
typedef struct {
    uint32_t offset, bytes;
    float scale; // the driver never reads it
    int32_t zero_point;
    uint32_t
        softmax_row; // if not 0, the driver takes the softmax of each so many values of an output
    weft_host_softmax softmax;
} weft_program_port;

// Each step can be undone, so a change to any one word changes the result.
static inline uint32_t weft_program_checksum(const weft_program_header *header) {
    const uint32_t *words = (const uint32_t *)header;
    uint32_t sum = 0;
    for (size_t at = offsetof(weft_program_header, build) / sizeof *words;
         at < header->bytes / sizeof *words; at++)
        sum = ((sum << 13 | sum >> 19) ^ words[at]) * UINT32_C(0x9e3779b1);
    return sum;
}

#endif
