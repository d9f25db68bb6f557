// docs/timing-os.md, "PEs".
#include <string.h>

#include "golden/engine/os/state.h"

// Each rule is a loop over all PEs that decides nothing, so it compiles to vector instructions.
#define OVER_ALL_PES static inline __attribute__((always_inline))

enum { VECTOR_LANES = 8 };

// What a window holds for each PE.
typedef struct {
    int pes;
    int32_t useful[WEFT_MAX_PES + VECTOR_LANES], steps[WEFT_MAX_PES + VECTOR_LANES];
    uint32_t covered[WEFT_MAX_ARRAY_SIDE]; // of each row, a bit for each column
} window_work;

// Holds all PEs back until `end`, and gives the cycles that they lose.
OVER_ALL_PES int64_t wait_until(int64_t *free, int pes, int64_t end) {
    int64_t lost = 0;
    for (int pe = 0; pe < pes; pe++) {
        const int64_t wait = weft_greatest(end - free[pe], 0);
        free[pe] += wait;
        lost += wait;
    }
    return lost;
}

// A PE that waits for a window is idle for the reason that held the window's fetch back.
OVER_ALL_PES void wait_for_window(weft_os *os, const weft_os_queued *queued, int pes) {
    for (int i = 0; i < queued->wait_count; i++) {
        const weft_pe_state state = queued->waits[i].state;
        const int64_t end = queued->waits[i].until;
        if (end <= os->first_free) {
            continue;
        }
        os->first_free = end;
        const bool has_tails = state == WEFT_PE_STATE_IMBALANCE && os->any_outside;
        for (int pe = 0; (has_tails || os->job->events) && pe < pes; pe++) {
            weft_idle_until(os->job, pe, &os->free[pe],
                            has_tails && os->outside[pe] ? WEFT_PE_STATE_TAIL : state, end);
        }
        weft_count_state(os->job, state, wait_until(os->free, pes, end));
    }
}

// Adds the coordinates that a row shares with each column. Columns past `count` are 0.
OVER_ALL_PES void intersect(int32_t *restrict common, uint32_t row,
                            const uint32_t *restrict columns, int count) {
    for (int first = 0; first < count; first += VECTOR_LANES) {
        for (int lane = 0; lane < VECTOR_LANES; lane++) {
            common[first + lane] += weft_count_ones_in_lane(row & columns[first + lane]);
        }
    }
}

// Gives a bit for each column that covers something.
OVER_ALL_PES uint32_t add_fetch(const weft_os *os, int64_t index, window_work *work) {
    const weft_fetch *fetch = weft_os_fetch(os, index);
    const int rows = os->job->array.rows;
    const int columns = os->job->array.columns;
    const bool skips = os->job->descriptor->mode == WEFT_MODE_SKIP;
    uint32_t nonzero[WEFT_MAX_ARRAY_SIDE] = {0};
    uint32_t cover[WEFT_MAX_ARRAY_SIDE] = {0};
    uint32_t covering = 0;
    for (int column = 0; column < columns; column++) {
        nonzero[column] = fetch->views[rows + column].nonzero;
        cover[column] = fetch->views[rows + column].cover;
        covering |= (uint32_t)(cover[column] != 0) << column;
    }
    for (int row = 0, pe = 0; row < rows; row++, pe += columns) {
        intersect(&work->useful[pe], fetch->views[row].nonzero, nonzero, columns);
        if (!skips) {
            intersect(&work->steps[pe], fetch->views[row].cover, cover, columns);
        }
        work->covered[row] |= os->queued[index % WEFT_KEPT].covered[row];
    }
    return covering;
}

// A PE that the window does not cover has no step, even if a mask alone rules it out.
OVER_ALL_PES void find_outside(weft_os *os, window_work *work, uint32_t covering) {
    int inside = 0;
    for (int row = 0; row < os->job->array.rows; row++) {
        inside += weft_count_ones(work->covered[row] & covering);
    }
    weft_count(os->job, WEFT_COUNTER_INTERSECTIONS, inside);
    const bool were_outside = os->any_outside;
    os->any_outside = inside < work->pes;
    for (int row = 0, pe = 0; (were_outside || os->any_outside) && row < os->job->array.rows;
         row++) {
        for (int column = 0; column < os->job->array.columns; column++, pe++) {
            os->outside[pe] = !((work->covered[row] & covering) >> column & 1);
            if (os->outside[pe]) {
                work->useful[pe] = work->steps[pe] = 0;
            }
        }
    }
}

// A window with no step takes a cycle too.
OVER_ALL_PES void take_steps(weft_os *os, const window_work *work, const int32_t *steps) {
    int64_t *restrict free = os->free;
    uint64_t *restrict clock_edges = os->job->counters->clock_edges;
    int32_t all_useful = 0;
    int32_t all_steps = 0;
    int32_t empty = 0;
    for (int pe = 0; pe < work->pes; pe++) {
        free[pe] += steps[pe] + (steps[pe] == 0);
        clock_edges[pe] += (uint32_t)work->useful[pe];
        all_useful += work->useful[pe];
        all_steps += steps[pe];
        empty += steps[pe] == 0;
    }
    int32_t outside = 0;
    for (int pe = 0; os->any_outside && pe < work->pes; pe++) {
        outside += os->outside[pe];
    }
    weft_count_state(os->job, WEFT_PE_STATE_USEFUL, all_useful);
    weft_count_state(os->job, weft_zero_state(os->job), all_steps - all_useful);
    weft_count_state(os->job, WEFT_PE_STATE_TAIL, outside);
    weft_count_state(os->job, WEFT_PE_STATE_CONTROL, empty - outside);
}

// The last cycle of a window that closes a sum.
static void wait_for_drain(weft_os *os) {
    for (int row = 0, pe = 0; row < os->job->array.rows; row++) {
        for (int column = 0; column < os->job->array.columns; column++, pe++) {
            int64_t last = os->free[pe] - 1;
            weft_idle_until(os->job, pe, &last,
                            os->outside[pe] ? WEFT_PE_STATE_TAIL : WEFT_PE_STATE_BLOCKED,
                            os->feeder.ports.sums->drained[column] - 1);
            os->free[pe] = last + 1;
        }
    }
}

static void tell_window(weft_os *os, int64_t first, int pes, const int64_t *starts,
                        const int32_t *steps) {
    for (int pe = 0; pe < pes; pe++) {
        const int64_t done = os->free[pe] - 1;
        if (steps[pe] == 0) {
            weft_tell_idle(os->job, pe,
                           os->outside[pe] ? WEFT_PE_STATE_TAIL : WEFT_PE_STATE_CONTROL, done,
                           done + 1);
        }
        weft_os_tell_work(os, first, pe, starts[pe], steps[pe], done);
    }
}

// The window comes in the fetches `first` to `last`. Gives the cycle in which the last PE finishes.
WEFT_CPU_DISPATCH static int64_t run_window(weft_os *os, int64_t first, int64_t last) {
    const int pes = weft_pes(os->job);
    window_work work;
    int32_t *steps = os->job->descriptor->mode == WEFT_MODE_SKIP ? work.useful : work.steps;
    work.pes = pes;
    memset(work.useful, 0, (size_t)(pes + VECTOR_LANES) * sizeof *work.useful);
    memset(steps, 0, (size_t)(pes + VECTOR_LANES) * sizeof *steps);
    memset(work.covered, 0, sizeof work.covered);
    uint32_t covering = 0;
    for (int64_t index = first; index <= last; index++) {
        wait_for_window(os, &os->queued[index % WEFT_KEPT], pes);
        covering |= add_fetch(os, index, &work);
    }
    find_outside(os, &work, covering);

    int64_t starts[WEFT_MAX_PES];
    const bool tells = os->job->events != NULL;
    const bool signs = weft_signs_edges(os->job);
    if (tells || signs) {
        memcpy(starts, os->free, (size_t)pes * sizeof *starts);
    }
    take_steps(os, &work, steps);
    if (weft_os_fetch(os, last)->closes) {
        wait_for_drain(os);
    }
    if (tells) {
        tell_window(os, first, pes, starts, steps);
    }
    if (signs) {
        weft_os_sign_window(os, first, last, starts, steps);
    }

    int64_t first_free = INT64_MAX;
    int64_t last_free = 0;
    for (int pe = 0; pe < pes; pe++) {
        first_free = weft_least(first_free, os->free[pe]);
        last_free = weft_greatest(last_free, os->free[pe]);
    }
    os->first_free = first_free;
    return last_free - 1;
}

static bool run_next_window(weft_os *os) {
    if (os->finished.count == os->completed) {
        return false;
    }
    int64_t index = os->consumed;
    while (weft_os_fetch(os, index)->continued) {
        index++;
    }
    const bool closes = weft_os_fetch(os, index)->closes;
    if (closes && os->feeder.ports.sums->started.count < os->feeder.ports.sums->summed.count) {
        return false;
    }
    const int64_t finished = run_window(os, os->consumed, index);
    os->consumed = index + 1;
    weft_record(&os->finished, finished);
    if (closes) {
        weft_record(&os->feeder.ports.sums->summed, finished + WEFT_OS_SELECT_CYCLES);
    }
    return true;
}

bool weft_os_run_pes(weft_os *os) {
    bool moved = false;
    while (run_next_window(os)) {
        moved = true;
    }
    return moved;
}
