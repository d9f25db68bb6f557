#include "golden/engine/os/state.h"

static void open_engine(void *state, const weft_context *job, const weft_engine_ports *ports) {
    weft_os *os = state;
    os->job = job;
    os->feeder.job = job;
    os->feeder.ports = *ports;
    os->feeder.window = job->array.window;
    os->feeder.skips = job->descriptor->mode == WEFT_MODE_SKIP;
    os->feeder.shares = true;
    os->feeder.lanes = job->events ? os->values->lanes : NULL;
    weft_os_open_queues(os);
    ports->input->packs = ports->weight->packs =
        job->descriptor->op == WEFT_OP_ATTENTION || job->descriptor->block_groups == 1;
}

static bool run(void *state) {
    weft_os *os = state;
    for (bool moved = false;; moved = true) {
        const bool fed = weft_feed(&os->feeder);
        const bool pushed = weft_os_push_parts(os);
        const bool has_windows = os->finished.count < os->completed;
        if (!(has_windows && weft_os_run_pes(os)) && !pushed && !fed) {
            return moved;
        }
    }
}

static void finish(void *state, int64_t cycles) {
    weft_os *os = state;
    for (int pe = 0; pe < weft_pes(os->job); pe++) {
        int64_t free = weft_os_free(os, pe);
        weft_idle_until(os->job, pe, &free, WEFT_PE_STATE_CONTROL, cycles);
    }
}

static uint32_t held_sum(const void *state, const weft_tile *tile, int row, int column) {
    const weft_os *os = state;
    const weft_sharing sharing = weft_sharing_of(&os->feeder, tile);
    uint32_t sum = 0;
    for (int way = 0; way < sharing.ways; way++) {
        const int pe = (row + way * sharing.pixels) * os->job->array.columns + column;
        sum = weft_reduce(os->job->descriptor, sum, os->values->held[pe]);
    }
    return sum;
}

const weft_engine weft_os_engine = {
    .state_bytes = sizeof(weft_os),
    .event_bytes = sizeof(weft_os_values),
    .open = open_engine,
    .run = run,
    .finish = finish,
    .held_sum = held_sum,
};
