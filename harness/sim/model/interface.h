// What a model's shared library exports. This folder includes nothing from outside it, so its
// contents and the files that the RTL reads decide what a model is.
#ifndef WEFT_SIM_MODEL_INTERFACE_H
#define WEFT_SIM_MODEL_INTERFACE_H

#include <stdio.h>

#include "harness/sim/model/pins.h"

// One powered-up accelerator, for use by the thread that made it.
typedef struct weft_instance weft_instance;

typedef void weft_probe_listener(const void *context, int64_t cycle, int kind, int place,
                                 int64_t at, int64_t value);

// What has been seen on a clock gate's net since power-up.
typedef struct {
    const char *path;                        // of the monitor, which lies within the gate
    int pe;                                  // -1 outside the PEs
    const uint32_t *edges[2], *signature[2]; // the low half, and the high one
} weft_gate_monitor;

// What a list does, which no port shows. Both are NULL for an RTL without weft_counters.
typedef struct {
    const uint8_t *running; // a job, in the present cycle
    const uint64_t *counts; // the counters as they stood in the latest cycle between two jobs
} weft_list_monitor;

enum { WEFT_CYCLE_NS = 10 };

// Where a traced model writes VCD text. `{0}` is no trace.
typedef struct {
    FILE *stream; // its errors are left for the caller to find
    // Paths of the instances and signals to trace, and then NULL. Without them, all is traced.
    const char *const *roots;
} weft_dump;

typedef struct {
    size_t pin_bytes; // of both pin structs, to notice a program that is older than the sources

    // The instance starts in its first cycle of reset. Returns NULL without memory.
    weft_instance *(*create)(uint64_t seed, weft_dump dump);
    void (*destroy)(weft_instance *instance);

    // Ends the present cycle, and gives the outputs of the next, whose inputs are `in`. Returns
    // NULL, or why the RTL stopped, after which it must not be stepped again.
    const char *(*step)(weft_instance *instance, const weft_pins_in *in, weft_pins_out *out);
    // Every instance of weft_clock_gate. The list lasts as long as the instance.
    const weft_gate_monitor *(*gates)(const weft_instance *instance, int *count);
    weft_list_monitor (*list)(weft_instance *instance);

    // Starts dumping, with the clock low, and gives the present cycle this number.
    void (*start_trace)(weft_instance *instance, uint64_t cycle);
    void (*stop_trace)(weft_instance *instance);

    // Only a probed model ever calls `listener`.
    void (*listen)(weft_instance *instance, weft_probe_listener *listener, const void *context);
} weft_model_interface;

#define WEFT_MODEL_SYMBOL "weft_model_exports"

#endif
