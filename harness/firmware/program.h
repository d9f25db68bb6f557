// The driver's upper half: runs a program file; docs/firmware.md.
#ifndef WEFT_FIRMWARE_PROGRAM_H
#define WEFT_FIRMWARE_PROGRAM_H

#include "harness/firmware/device.h"

#ifdef __cplusplus
extern "C" {
#endif

// The program runs where it lies, and is never written. Each `address` is the one that the
// accelerator uses, and a multiple of WEFT_BASE_ALIGNMENT.
typedef struct {
    const void *file;
    uint32_t file_address, file_bytes;
    void *arena; // for the inputs, the outputs and all between
    uint32_t arena_address, arena_bytes;
} weft_placement;

typedef struct {
    const weft_device *device;
    const weft_program_header *header;
    const weft_program_port *inputs, *outputs;
    int8_t *arena;
    uint32_t file_address, arena_address;
} weft_loaded_program;

// Whether these bytes begin with a whole, undamaged program. `file` must be aligned to a word.
weft_driver_status weft_program_check(const void *file, uint32_t bytes);
// That, and whether it fits this accelerator and this memory. It writes no register, so several
// programs may be loaded, and take turns.
weft_driver_status weft_program_load(weft_loaded_program *program, const weft_device *device,
                                     const weft_placement *placement);

// A run reuses the inputs' memory, so set each of them before every start.
weft_driver_status weft_program_set_input(const weft_loaded_program *program, uint32_t index,
                                          const int8_t *values, uint32_t bytes);
// Follow it with weft_device_wait().
weft_driver_status weft_program_start(const weft_loaded_program *program);
// It takes the closing softmax, where the output has one. If the last run was this program's and
// had a fault, it gives that fault and no values.
weft_driver_status weft_program_get_output(const weft_loaded_program *program, uint32_t index,
                                           int8_t *values, uint32_t bytes);

#ifdef __cplusplus
}
#endif

#endif
