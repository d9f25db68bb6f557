// The memory of a system that runs a program: its file and its arena, each at some place on the
// bus.
#ifndef WEFT_SIM_PROGRAM_MEMORY_H
#define WEFT_SIM_PROGRAM_MEMORY_H

#include "harness/driver/job.h"
#include "harness/firmware/program.h"

typedef struct {
    weft_program_header *file; // a copy
    uint8_t *arena;
    uint8_t *written; // for each beat of the arena: whether the run or its host has written to it
    uint32_t file_address, arena_address;
    uint64_t seed;
} weft_program_memory;

// The file must have passed the driver's check. Returns false without memory; close it in both
// cases.
bool weft_program_memory_open(weft_program_memory *memory, const weft_program_header *file,
                              uint64_t seed);
void weft_program_memory_close(weft_program_memory *memory);
weft_placement weft_program_memory_placement(const weft_program_memory *memory);

// Fills the arena with noise, and counts none of it as written.
void weft_program_memory_forget(weft_program_memory *memory);
// Puts a descriptor at this position of the list.
void weft_program_memory_list(weft_program_memory *memory, int64_t position,
                              const weft_descriptor *descriptor);

typedef enum {
    WEFT_OUTSIDE_PROGRAM,
    WEFT_IN_LIST,   // `address` counts from the first descriptor
    WEFT_IN_TENSORS // it is as a descriptor would have it
} weft_program_part;

// Turns an address on the bus into one of the program; one outside it stays.
weft_program_part weft_program_memory_locate(const weft_program_memory *memory, uint32_t *address);
const uint8_t *weft_program_memory_descriptors(const weft_program_memory *memory);

// The rest take addresses as a descriptor has them.

uint32_t weft_program_memory_on_bus(const weft_program_memory *memory, uint32_t address);
// NULL unless the constants or the arena hold all these bytes.
uint8_t *weft_program_memory_at(const weft_program_memory *memory, uint32_t address,
                                uint32_t bytes);
void weft_program_memory_note_write(weft_program_memory *memory, uint32_t address, uint32_t bytes);
bool weft_program_memory_is_written(const weft_program_memory *memory, uint32_t address);

#endif
