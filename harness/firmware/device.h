// The driver's lower half: the registers of one accelerator; docs/firmware.md.
// This folder is freestanding C11. It has no heap, no libc and no state of its own.
#ifndef WEFT_FIRMWARE_DEVICE_H
#define WEFT_FIRMWARE_DEVICE_H

#include <stdbool.h>

#include "harness/firmware/program_format.h"

#ifdef __cplusplus
extern "C" {
#endif

// X(name, text). The first five are the hardware's outcomes, with their codes.
#define WEFT_DRIVER_STATUSES(X)                                                                  \
    X(OK, "ok")                                                                                  \
    X(BAD_DESCRIPTOR, "the hardware refused a descriptor")                                       \
    X(BUS_ERROR, "the memory answered with an error")                                            \
    X(BAD_DATA, "a compressed tensor is damaged")                                                \
    X(ABORTED, "the run was aborted")                                                            \
    X(BUSY, "the accelerator is still busy")                                                     \
    X(NO_DEVICE, "the registers are not Weft's")                                                 \
    X(FOREIGN_FILE, "the file is not a Weft program")                                            \
    X(OTHER_VERSION, "the program is of another version than this driver or hardware")           \
    X(CUT_FILE, "the program is cut short")                                                      \
    X(DAMAGED_FILE, "the program is damaged")                                                    \
    X(OTHER_BUILD, "the program is for another array, dataflow, buffer size or bus width")       \
    X(MISPLACED, "the program or its arena is not aligned, overlaps the other, or passes 4 GiB") \
    X(SMALL_ARENA, "the arena is too small for the program")                                     \
    X(NO_SUCH_PORT, "the program has no such input or output")                                   \
    X(WRONG_SIZE, "the input or output has another size")

typedef enum {
#define WEFT_DRIVER_ENUMERATOR(name, text) WEFT_DRIVER_##name,
    WEFT_DRIVER_STATUSES(WEFT_DRIVER_ENUMERATOR)
#undef WEFT_DRIVER_ENUMERATOR
} weft_driver_status;

const char *weft_driver_status_text(weft_driver_status status);

// What the platform supplies. Register accesses must keep their order with accesses to memory.
typedef struct {
    uint32_t (*read)(void *context, uint32_t offset);
    void (*write)(void *context, uint32_t offset, uint32_t value);
    // Returns once `irq_o` is high, or sooner. NULL to poll.
    void (*sleep)(void *context);
    // Writes these bytes back from the CPU's cache, and drops them from it. NULL without a cache.
    void (*flush)(void *context, const void *data, uint32_t bytes);
    void *context;
} weft_device;

#define WEFT_NO_LIMIT UINT32_C(0)

// Checks that Weft is there and idle, and lets it interrupt if the device can sleep.
weft_driver_status weft_device_open(const weft_device *device);
weft_build_registers weft_device_build(const weft_device *device);
bool weft_device_is_busy(const weft_device *device);

// One job through the registers. It leaves out the fields that are the same in `held`, which may be
// NULL. The accelerator must be idle for both.
void weft_device_set_job(const weft_device *device, const weft_descriptor *descriptor,
                         const weft_descriptor *held);
void weft_device_start_job(const weft_device *device);

// Waits for the end of a job or a list, clears `done` and with it the interrupt, and gives the
// outcome. After `limit` looks at the status, with sleeps between, it gives WEFT_DRIVER_BUSY.
weft_driver_status weft_device_wait(const weft_device *device, uint32_t limit);
// Ends whatever runs, and waits as above. A fault needs no more than that wait.
weft_driver_status weft_device_abort(const weft_device *device, uint32_t limit);

// Of the last run, until the next start.
weft_driver_status weft_device_outcome(const weft_device *device);
// The jobs that ended well since the start, and so the index of the one that did not.
uint32_t weft_device_position(const weft_device *device);
// The two halves agree only while the accelerator is idle.
uint64_t weft_device_counter(const weft_device *device, weft_counter counter);

#ifdef __cplusplus
}
#endif

#endif
