// docs/timing.md, "Memory".
#include "golden/timing/memory.h"

int64_t weft_serve_beat(weft_memory_state *memory, int64_t cycle) {
    const int64_t bandwidth = memory->timing.bandwidth;
    if (memory->cycle < cycle + memory->timing.latency) {
        memory->cycle = cycle + memory->timing.latency;
        memory->work = 0;
    }
    const int64_t work = memory->work + (int64_t)memory->bus_bytes * WEFT_BANDWIDTH_UNIT;
    // A beat takes at least a cycle. Division is slow, and only a slower memory needs it.
    const int64_t cycles = work < 2 * bandwidth ? 1 : work / bandwidth;
    memory->cycle += cycles;
    memory->work = work - cycles * bandwidth;
    return memory->cycle - (memory->work == 0);
}
