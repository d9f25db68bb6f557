// The events that carry operands and constants from memory into the buffers.
#include "golden/timing/load/loader.h"

// An operand less its zero point, or else plain bytes.
static void read_values(weft_loader *loader, const weft_load_run *run, int64_t first, int64_t count,
                        int32_t *values) {
    const weft_operand *operand = loader->sources[run->target].operand;
    if (operand) {
        weft_tensor_read(operand->tensor, first, (size_t)count, values);
        return;
    }
    for (int64_t i = 0; i < count; i += 4) {
        const uint32_t word =
            loader->values->word(loader->values->state, run->target, &run->place, (first + i) / 4);
        for (int byte = 0; byte < 4; byte++) {
            values[i + byte] = (int32_t)(word >> 8 * byte & UINT8_MAX);
        }
    }
}

static void tell_lane(const weft_loader *loader, weft_event_kind kind, int64_t cycle,
                      weft_target target, int64_t address, int32_t value, int64_t source) {
    const weft_event event = {.cycle = cycle + WEFT_DECODER_CYCLES + WEFT_EXPANDER_CYCLES,
                              .kind = kind,
                              .place = (int32_t)target,
                              .at = address,
                              .value = value};
    weft_tell_value(loader->job, event, target, source);
}

void weft_tell_payloads(weft_loader *loader, const weft_load_run *run, const weft_piece *piece,
                        int64_t cycle) {
    const int64_t first = weft_greatest(piece->first, run->source);
    const int64_t count = weft_least(piece->end, run->source + run->length) - first;
    int32_t values[WEFT_MAX_LINE_BYTES];
    if (count > 0) {
        read_values(loader, run, first, count, values);
    }
    for (int64_t i = 0; i < count; i++) {
        const int64_t address = run->destination + first - run->source + i;
        const int64_t source = weft_source_index(&loader->sources[run->target], first + i);
        tell_lane(loader, WEFT_EVENT_PAYLOAD, cycle, run->target, address, values[i], source);
        if (values[i] != 0) {
            loader->line.values[address - piece->line] = values[i];
            loader->line.sources[address - piece->line] = (int32_t)source;
        }
    }
}

// A line is written whole, with all that the load has put into it so far.
void weft_tell_fill(const weft_loader *loader, int64_t cycle) {
    for (int lane = 0; lane < loader->stream.limits.lanes; lane++) {
        tell_lane(loader, WEFT_EVENT_FILL, cycle, loader->line.target, loader->line.address + lane,
                  loader->line.values[lane], loader->line.sources[lane]);
    }
}
