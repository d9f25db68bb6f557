// docs/timing-lockstep.md, "Events".
#include "golden/engine/lockstep/state.h"
#include "golden/kernels/requant.h"

// What a row or a column has in one step.
typedef struct {
    bool covered;
    int32_t value, index;
} operand;

static operand tell_reader(const weft_lockstep *engine, int reader, int lane, int64_t cycle) {
    const weft_feeder *feeder = &engine->feeder;
    const int64_t index = feeder->pushed.count % WEFT_KEPT;
    const weft_lanes *lanes = &feeder->lanes[index][reader];
    weft_tell_fetched(feeder, index, reader, UINT32_C(1) << lane, -lane,
                      cycle + WEFT_LOCKSTEP_STEP_CYCLES);
    return (operand){feeder->fetches[index].views[reader].cover >> lane & 1, lanes->values[lane],
                     lanes->indices[lane]};
}

static void tell_pe(weft_lockstep *engine, int pe, operand a, operand b, int64_t output,
                    int64_t cycle) {
    const weft_context *job = engine->job;
    if (!a.covered || !b.covered) {
        weft_tell_idle(job, pe, WEFT_PE_STATE_TAIL, cycle, cycle + 1);
        return;
    }
    const weft_event event = {.cycle = cycle,
                              .place = pe,
                              .input = a.index,
                              .weight = weft_element_index(job, WEFT_TARGET_WEIGHT, b.index),
                              .output = output};
    const int32_t product = a.value * b.value;
    weft_tell_state(job, event, product != 0 ? WEFT_PE_STATE_USEFUL : weft_zero_state(job), 0);
    if (product != 0) {
        engine->sums[pe] = weft_reduce(job->descriptor, engine->sums[pe], (uint32_t)product);
        weft_tell_as(job, event, WEFT_EVENT_MAC, WEFT_MAC_CYCLES, weft_wrap(engine->sums[pe]));
    }
}

void weft_lockstep_tell_step(weft_lockstep *engine, int lane, int64_t cycle) {
    const weft_context *job = engine->job;
    const weft_tile *tile = engine->feeder.fetches[engine->feeder.pushed.count % WEFT_KEPT].tile;
    operand weights[WEFT_MAX_ARRAY_SIDE];
    for (int column = 0; column < job->array.columns; column++) {
        weights[column] = tell_reader(engine, job->array.rows + column, lane, cycle);
    }
    for (int row = 0, pe = 0; row < job->array.rows; row++) {
        const operand input = tell_reader(engine, row, lane, cycle);
        const int64_t output =
            weft_output_index(job, tile->block, tile->first_pixel + row) + tile->first_filter;
        for (int column = 0; column < job->array.columns; column++, pe++) {
            tell_pe(engine, pe, input, weights[column], output + column,
                    cycle + WEFT_LOCKSTEP_STEP_CYCLES);
        }
    }
}
