// What the harness calls in a block's model. It is the same for every design.
#ifndef WEFT_BLOCK_MODEL_INTERFACE_H
#define WEFT_BLOCK_MODEL_INTERFACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WEFT_BLOCK_MODEL_SYMBOL "weft_block_model_exports"

// Takes VCD text.
typedef struct {
    void (*write)(void *context, const char *text, size_t bytes);
    void *context;
} weft_trace_sink;

// The testbench's two ports, lowest word first.
typedef struct {
    uint32_t *ins;
    const uint32_t *outs;
} weft_block_pins;

// A process has one instance at a time.
typedef struct {
    // Registers start with contents that follow from `seed`. `trace.write` may be NULL. With
    // `echoes`, the design's $display goes to standard error.
    weft_block_pins (*open)(uint64_t seed, weft_trace_sink trace, bool echoes);
    // Settles the design at a time in nanoseconds. Returns NULL, or why the simulation has ended.
    // Until reset has done its work, assertions outside `initial` blocks promise nothing.
    const char *(*settle)(uint64_t time, bool is_reset_done);
    void (*dump)(void);
    void (*close)(void);
} weft_block_model;

#endif
