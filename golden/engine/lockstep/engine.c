#include "golden/engine/lockstep/state.h"

static void open_engine(void *state, const weft_context *job, const weft_engine_ports *ports) {
    weft_lockstep *engine = state;
    engine->job = job;
    engine->feeder.job = job;
    engine->feeder.ports = *ports;
    engine->feeder.window = WEFT_WORD_BYTES;
    engine->feeder.lanes = engine->lanes;
}

static bool run(void *state) {
    weft_lockstep *engine = state;
    bool moved = false;
    while (weft_feed(&engine->feeder) || weft_lockstep_issue(engine) ||
           weft_lockstep_hand_over(engine)) {
        moved = true;
    }
    return moved;
}

static void finish(void *state, int64_t cycles) {
    weft_lockstep *engine = state;
    weft_all_idle_until(engine->job, &engine->counted, WEFT_PE_STATE_CONTROL, cycles);
}

static uint32_t held_sum(const void *state, const weft_tile *tile, int row, int column) {
    (void)tile;
    const weft_lockstep *engine = state;
    return engine->results[row * engine->job->array.columns + column];
}

const weft_engine weft_lockstep_engine = {
    .state_bytes = sizeof(weft_lockstep),
    .event_bytes = sizeof(weft_lanes[WEFT_KEPT][WEFT_MAX_READERS]),
    .open = open_engine,
    .run = run,
    .finish = finish,
    .held_sum = held_sum,
};
