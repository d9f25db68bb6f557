// The accelerator's ports in one cycle. AXI4-Lite uses the types of AXI4, and leaves the rest 0.
#ifndef WEFT_SIM_MODEL_PINS_H
#define WEFT_SIM_MODEL_PINS_H

#include <stdbool.h>
#include <stdint.h>

enum { WEFT_AXI_DATA_BYTES = 64 }; // of the widest bus
enum { WEFT_AXI_INCR = 1 };
enum { WEFT_AXI_OKAY, WEFT_AXI_EXOKAY, WEFT_AXI_SLVERR, WEFT_AXI_DECERR };

// The payload of any of the five channels. Only `valid` means anything while it is false.
typedef struct {
    bool valid, last;
    uint8_t id, len, size, burst, resp;
    uint32_t addr;
    uint64_t strb;
    uint8_t data[WEFT_AXI_DATA_BYTES];
} weft_axi_channel;

// What a master drives.
typedef struct {
    weft_axi_channel ar, aw, w;
    bool rready, bready;
} weft_axi_request;

// What a slave drives.
typedef struct {
    weft_axi_channel r, b;
    bool arready, awready, wready;
} weft_axi_response;

typedef struct {
    bool reset;
    weft_axi_request control;
    weft_axi_response memory;
} weft_pins_in;

typedef struct {
    bool irq;
    bool busy; // not a port: from the write to `start` until the interrupt
    weft_axi_response control;
    weft_axi_request memory;
} weft_pins_out;

#endif
