// docs/timing-lockstep.md, "Steps" and "PE states".
#include "golden/engine/lockstep/state.h"

// A PE's steps are those of two intersections. The PEs take the first in cycle `first`.
WEFT_CPU_DISPATCH static void count_steps(const weft_context *job, const weft_fetch *fetch,
                                          int steps, int64_t first) {
    const weft_view *rows = fetch->views, *columns = fetch->views + job->array.rows;
    int useful = 0;
    int covered = 0;
    for (int row = 0, pe = 0; row < job->array.rows; row++) {
        for (int column = 0; column < job->array.columns; column++, pe++) {
            const uint32_t nonzero = rows[row].nonzero & columns[column].nonzero;
            const int edges = weft_count_ones(nonzero);
            if (weft_signs_edges(job)) {
                weft_sign_pe(job, pe, first, nonzero >> -fetch->lane_offset);
            }
            job->counters->clock_edges[pe] += (uint64_t)edges;
            useful += edges;
            covered += weft_count_ones(rows[row].cover & columns[column].cover);
        }
    }
    weft_count_state(job, WEFT_PE_STATE_USEFUL, useful);
    weft_count_state(job, weft_zero_state(job), covered - useful);
    weft_count_state(job, WEFT_PE_STATE_TAIL, steps * weft_pes(job) - covered);
}

// A fetch is no wider than a word, so it has one part.
bool weft_lockstep_issue(weft_lockstep *engine) {
    weft_feeder *feeder = &engine->feeder;
    const weft_fetch *fetch = &feeder->fetches[feeder->pushed.count % WEFT_KEPT];
    int64_t first = engine->room;
    if (engine->complete || !weft_wait_for_part(feeder, &first)) {
        return false;
    }
    weft_lockstep_wait(engine, WEFT_PE_STATE_CONTROL, fetch->present + WEFT_BUFFER_READ_CYCLES);
    weft_lockstep_wait(engine, WEFT_PE_STATE_STARVED, fetch->loaded + WEFT_BUFFER_READ_CYCLES);
    weft_lockstep_wait(engine, WEFT_PE_STATE_CONFLICT, first);

    const int steps = (int)weft_least(feeder->window, fetch->left + fetch->lane_offset);
    count_steps(engine->job, fetch, steps, first + WEFT_LOCKSTEP_STEP_CYCLES);
    for (int step = 0; engine->job->events && step < steps; step++) {
        weft_lockstep_tell_step(engine, step - fetch->lane_offset, first + step);
    }
    weft_record(&feeder->pushed, first);
    engine->counted += steps;
    engine->last = first + steps - 1;
    engine->room = engine->last + 1;
    engine->complete = fetch->closes;
    return true;
}
