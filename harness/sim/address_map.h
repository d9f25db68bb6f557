// The bytes behind the bus: a job's tensors, and nothing between them. In a program those of the
// job that runs, and the list.
#ifndef WEFT_SIM_ADDRESS_MAP_H
#define WEFT_SIM_ADDRESS_MAP_H

#include "harness/sim/program_memory.h"

typedef struct {
    weft_region regions[WEFT_REGION_COUNT];
    weft_program_memory *program; // NULL for a job through the registers
    uint32_t beat_bytes;
    uint32_t *strobed; // a bit for each byte of the output that has been written
    int64_t output_bytes;
    int64_t staged_bytes;  // written so far, and at most as many as there is room for
    int64_t strided_bytes; // of a dense result that leaves gaps in its region; or 0
    int64_t table_bytes;   // of a compressed result's pointers
} weft_address_map;

// Both return false without memory.
bool weft_address_map_open(weft_address_map *map, const weft_job *job);
bool weft_address_map_open_program(weft_address_map *map, weft_program_memory *program);
// Goes on to a job of the program, which must hold its regions.
void weft_address_map_enter(weft_address_map *map, const weft_job *job);
void weft_address_map_close(weft_address_map *map);
// For the next job, which must write the whole output again.
void weft_address_map_restart(weft_address_map *map);

// Each address below is that of a beat on the bus.

// In a program, a beat of the arena that nothing has written yet is a breach too.
bool weft_address_map_check_read(const weft_address_map *map, uint32_t address, weft_error *error);
// Overwrites only those bytes of `beat` that belong to a tensor.
void weft_address_map_read(const weft_address_map *map, uint32_t address, uint8_t *beat);
// A byte outside the output and the scores, or one of the output that is written twice, is a
// breach.
bool weft_address_map_write(weft_address_map *map, uint32_t address, const uint8_t *beat,
                            uint64_t strobes, weft_error *error);
bool weft_address_map_check_complete(const weft_address_map *map, weft_error *error);

#endif
