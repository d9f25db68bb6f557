// Bits of a testbench's two ports.
#ifndef WEFT_BLOCK_PINS_H
#define WEFT_BLOCK_PINS_H

#include "harness/block/block.h"

// At most 64 bits. A wire that is none takes nothing, and reads as 0.
static inline void weft_set_wire(weft_block_pins pins, weft_wire wire, uint64_t value) {
    for (int done = 0; done < wire.width;) {
        const int bit = (wire.offset + done) % 32;
        const int count = wire.width - done < 32 - bit ? wire.width - done : 32 - bit;
        const uint32_t mask = (uint32_t)((UINT64_C(1) << count) - 1) << bit;
        uint32_t *word = &pins.ins[(wire.offset + done) / 32];
        *word = (*word & ~mask) | ((uint32_t)(value >> done) << bit & mask);
        done += count;
    }
}

static inline uint64_t weft_get_wire(weft_block_pins pins, weft_wire wire) {
    uint64_t value = 0;
    for (int done = 0; done < wire.width; done += 32 - (wire.offset + done) % 32)
        value |= (uint64_t)(pins.outs[(wire.offset + done) / 32] >> (wire.offset + done) % 32)
                 << done;
    return wire.width < 64 ? value & ((UINT64_C(1) << wire.width) - 1) : value;
}

#endif
