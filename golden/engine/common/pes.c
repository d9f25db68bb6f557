#include "golden/engine/common/pes.h"

void weft_tell_state(const weft_context *job, weft_event event, weft_pe_state state,
                     int gate_cycles) {
    weft_tell_as(job, event, WEFT_EVENT_PE_STATE, 0, state);
    if (job->descriptor->mode == WEFT_MODE_DENSE) {
        weft_tell_as(job, event, WEFT_EVENT_CLOCK_EDGE, 0, 0);
    } else if (state == WEFT_PE_STATE_USEFUL) {
        weft_tell_as(job, event, WEFT_EVENT_CLOCK_EDGE, gate_cycles, 0);
    }
}

void weft_tell_idle(const weft_context *job, int pe, weft_pe_state state, int64_t first,
                    int64_t end) {
    weft_event event = {weft_greatest(first, weft_first_told(job)), .place = pe, .input = -1,
                        .weight = -1, .output = -1};
    for (; event.cycle < end && event.cycle <= weft_last_told(job); event.cycle++) {
        weft_tell_state(job, event, state, 0);
    }
}
