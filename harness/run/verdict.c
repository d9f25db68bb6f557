// The verdict of several jobs together.
#include "harness/run/cosim.h"

static void add_detail(weft_detail *total, weft_detail part, bool is_first) {
    *total = (weft_detail){part.applies && (is_first || total->applies), total->value + part.value};
}

static void add_side(weft_side *total, const weft_side *part) {
    total->ran = part->ran;
    total->finished = part->finished;
    total->seconds += part->seconds;
    for (int counter = 0; counter < WEFT_COUNTER_COUNT; counter++)
        total->counters.value[counter] += part->counters.value[counter];
    for (int pe = 0; pe < WEFT_MAX_PES; pe++)
        total->counters.clock_edges[pe] += part->counters.clock_edges[pe];
    for (int gate = 0; gate < part->counters.gate_count; gate++) {
        const uint64_t before = total->counters.gates[gate].edges;
        total->counters.gates[gate] = part->counters.gates[gate];
        total->counters.gates[gate].edges += before;
    }
    total->counters.gate_count = part->counters.gate_count;
}

void weft_verdict_add(weft_verdict *total, const weft_verdict *part, bool is_first) {
    add_side(&total->rtl, &part->rtl);
    add_side(&total->golden, &part->golden);
    total->output_format = part->output_format;
    add_detail(&total->useful_macs, part->useful_macs, is_first);
    total->unmasked_macs += part->unmasked_macs;
    total->least_softmax_cycles += part->least_softmax_cycles;
    add_detail(&total->baseline_cycles, part->baseline_cycles, is_first);
    if (total->wrapped == 0)
        total->first_wrapped = part->first_wrapped;
    total->wrapped += part->wrapped;
    total->unwatched_events |= part->unwatched_events;
    if (part->accuracy.applies)
        total->accuracy = part->accuracy;
}
