#include "harness/sim/program_memory.h"

#include <stdlib.h>
#include <string.h>

#include "golden/fibertree/bits.h"
#include "harness/base/hash.h"
#include "harness/base/random.h"
#include "harness/driver/program_file.h"

static size_t arena_beats(const weft_program_memory *memory) {
    return memory->file->arena_bytes / memory->file->build.bus_bytes + 1;
}

// In either order, and often with no gap or at the very end of the address space.
static void place(weft_program_memory *memory) {
    weft_random random = weft_random_stream(memory->seed, "placement");
    uint32_t *addresses[] = {&memory->file_address, &memory->arena_address};
    const int64_t units[] = {weft_divide_up(memory->file->bytes, WEFT_BASE_ALIGNMENT),
                             weft_divide_up(memory->file->arena_bytes, WEFT_BASE_ALIGNMENT)};
    int64_t spare = weft_greatest((1LL << 32) / WEFT_BASE_ALIGNMENT - units[0] - units[1], 0);
    int64_t next = 0;
    const int first = weft_one_in(&random, 2);
    for (int turn = 0; turn < 2; turn++) {
        const int64_t gap = weft_one_in(&random, 8) ? spare : weft_draw(&random, 0, spare);
        *addresses[first ^ turn] = (uint32_t)((next + gap) * WEFT_BASE_ALIGNMENT);
        next += gap + units[first ^ turn];
        spare -= gap;
    }
}

bool weft_program_memory_open(weft_program_memory *memory, const weft_program_header *file,
                              uint64_t seed) {
    *memory = (weft_program_memory){.file = malloc(file->bytes), .seed = seed};
    if (!memory->file)
        return false;
    memcpy(memory->file, file, file->bytes);
    place(memory);
    memory->arena = malloc(file->arena_bytes + sizeof(uint64_t));
    memory->written = malloc(arena_beats(memory));
    return memory->arena && memory->written;
}

void weft_program_memory_close(weft_program_memory *memory) {
    free(memory->file);
    free(memory->arena);
    free(memory->written);
    *memory = (weft_program_memory){0};
}

weft_placement weft_program_memory_placement(const weft_program_memory *memory) {
    return (weft_placement){memory->file,  memory->file_address,  memory->file->bytes,
                            memory->arena, memory->arena_address, memory->file->arena_bytes};
}

void weft_program_memory_forget(weft_program_memory *memory) {
    for (size_t at = 0; at < memory->file->arena_bytes; at += sizeof(uint64_t)) {
        const uint64_t noise = weft_hash_number(memory->seed, at);
        memcpy(memory->arena + at, &noise, sizeof noise);
    }
    memset(memory->written, 0, arena_beats(memory));
}

void weft_program_memory_list(weft_program_memory *memory, int64_t position,
                              const weft_descriptor *descriptor) {
    weft_pack_descriptor(descriptor, (uint8_t *)memory->file + memory->file->list_offset +
                                         position * WEFT_DESCRIPTOR_BYTES);
}

weft_program_part weft_program_memory_locate(const weft_program_memory *memory, uint32_t *address) {
    const weft_program_header *file = memory->file;
    const uint32_t in_file = *address - memory->file_address;
    if (*address - memory->arena_address < file->arena_bytes) {
        *address = (*address - memory->arena_address) | WEFT_IN_ARENA;
        return WEFT_IN_TENSORS;
    }
    if (in_file >= file->constants_offset && in_file < file->bytes) {
        *address = in_file - file->constants_offset;
        return WEFT_IN_TENSORS;
    }
    if (in_file - file->list_offset < file->list_length * WEFT_DESCRIPTOR_BYTES) {
        *address = in_file - file->list_offset;
        return WEFT_IN_LIST;
    }
    return WEFT_OUTSIDE_PROGRAM;
}

const uint8_t *weft_program_memory_descriptors(const weft_program_memory *memory) {
    return (const uint8_t *)memory->file + memory->file->list_offset;
}

uint32_t weft_program_memory_on_bus(const weft_program_memory *memory, uint32_t address) {
    return address & WEFT_IN_ARENA
               ? memory->arena_address + (address & ~WEFT_IN_ARENA)
               : memory->file_address + memory->file->constants_offset + address;
}

uint8_t *weft_program_memory_at(const weft_program_memory *memory, uint32_t address,
                                uint32_t bytes) {
    const weft_program_header *file = memory->file;
    const uint64_t offset = address & ~WEFT_IN_ARENA;
    if (address & WEFT_IN_ARENA)
        return offset + bytes <= file->arena_bytes ? memory->arena + offset : NULL;
    return offset + bytes <= file->bytes - file->constants_offset
               ? (uint8_t *)memory->file + file->constants_offset + offset
               : NULL;
}

void weft_program_memory_note_write(weft_program_memory *memory, uint32_t address, uint32_t bytes) {
    const uint32_t offset = address & ~WEFT_IN_ARENA, beat_bytes = memory->file->build.bus_bytes;
    for (uint32_t beat = offset / beat_bytes; beat * beat_bytes < offset + bytes; beat++)
        memory->written[beat] = true;
}

bool weft_program_memory_is_written(const weft_program_memory *memory, uint32_t address) {
    return !(address & WEFT_IN_ARENA) ||
           memory->written[(address & ~WEFT_IN_ARENA) / memory->file->build.bus_bytes];
}
