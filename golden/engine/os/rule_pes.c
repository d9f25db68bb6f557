// docs/timing-os.md, "PEs".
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

// Holds all PEs back until `end`, which becomes the origin, and gives the cycles that they lose.
OVER_ALL_PES int64_t wait_until(weft_os *os, int pes, int64_t end) {
    const int32_t reach = (int32_t)weft_least(end - os->origin, os->greatest_lag);
    int32_t lost = 0;
    for (int pe = 0; reach > 0 && pe < pes; pe++) {
        const int32_t wait = os->lag[pe] < reach ? reach - os->lag[pe] : 0;
        os->lag[pe] += wait - reach;
        lost += wait;
    }
    const int64_t beyond = end - os->origin - reach; // which all of them wait
    os->origin = os->first_free = end;
    os->greatest_lag -= reach;
    return lost + beyond * pes;
}

// A PE that waits for a window is idle for the reason that held the window's fetch back.
OVER_ALL_PES void wait_for_window(weft_os *os, const weft_os_queued *queued, int pes) {
    for (int i = 0; i < queued->wait_count; i++) {
        const weft_pe_state state = queued->waits[i].state;
        const int64_t end = queued->waits[i].until;
        if (end <= os->first_free) {
            continue;
        }
        const bool has_tails = state == WEFT_PE_STATE_IMBALANCE && os->any_outside;
        const bool one_by_one = has_tails || os->job->events;
        for (int pe = 0; one_by_one && pe < pes; pe++) {
            int64_t free = weft_os_free(os, pe);
            weft_idle_until(os->job, pe, &free,
                            has_tails && os->outside[pe] ? WEFT_PE_STATE_TAIL : state, end);
        }
        const int64_t lost = wait_until(os, pes, end);
        weft_count_state(os->job, state, one_by_one ? 0 : lost);
    }
}

// Counts the coordinates that each row shares with each column. Columns past the array's give 0,
// into places that are set later; so the last columns go first.
OVER_ALL_PES void intersect(int32_t *restrict common, bool adds, const weft_array *array,
                            const weft_view *rows, bool of_covers,
                            const uint32_t *restrict columns) {
    for (int first = (array->columns - 1) & -VECTOR_LANES; first >= 0; first -= VECTOR_LANES) {
        int32_t *counts = &common[first];
        for (int row = 0; row < array->rows; row++, counts += array->columns) {
            const uint32_t lanes = of_covers ? rows[row].cover : rows[row].nonzero;
#pragma GCC unroll 1
            for (int i = 0; i < VECTOR_LANES; i++) {
                counts[i] =
                    (adds ? counts[i] : 0) + weft_count_ones_in_lane(lanes & columns[first + i]);
            }
        }
    }
}

// `adds` unless it is the window's first fetch. Gives a bit for each column that covers something.
OVER_ALL_PES uint32_t add_fetch(const weft_os *os, int64_t index, bool adds, window_work *work) {
    const weft_fetch *fetch = weft_os_fetch(os, index);
    const int rows = os->job->array.rows;
    const int columns = os->job->array.columns;
    uint32_t nonzero[WEFT_MAX_ARRAY_SIDE] = {0};
    uint32_t cover[WEFT_MAX_ARRAY_SIDE] = {0};
    uint32_t covering = 0;
    for (int column = columns - 1; column >= 0; column--) {
        nonzero[column] = fetch->views[rows + column].nonzero;
        cover[column] = fetch->views[rows + column].cover;
        covering = 2 * covering + (cover[column] != 0);
    }
    for (int row = 0; row < WEFT_MAX_ARRAY_SIDE; row++) {
        work->covered[row] =
            (adds ? work->covered[row] : 0) | os->queued[index % WEFT_KEPT].covered[row];
    }
    intersect(work->useful, adds, &os->job->array, fetch->views, false, nonzero);
    if (os->job->descriptor->mode != WEFT_MODE_SKIP) {
        intersect(work->steps, adds, &os->job->array, fetch->views, true, cover);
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
OVER_ALL_PES void take_steps(weft_os *restrict os, const window_work *work, const int32_t *steps) {
    const int32_t passed = (int32_t)(os->first_free - os->origin);
    int32_t all_useful = 0;
    int32_t all_steps = 0;
    int32_t empty = 0;
    for (int pe = 0; pe < work->pes; pe++) {
        os->lag[pe] += steps[pe] + (steps[pe] == 0) - passed;
        os->edges[pe] += work->useful[pe];
        all_useful += work->useful[pe];
        all_steps += steps[pe];
        empty += steps[pe] == 0;
    }
    os->origin = os->first_free;
    int32_t outside = 0;
    for (int pe = 0; os->any_outside && pe < work->pes; pe++) {
        outside += os->outside[pe];
    }
    weft_count_state(os->job, WEFT_PE_STATE_USEFUL, all_useful);
    weft_count_state(os->job, weft_zero_state(os->job), all_steps - all_useful);
    weft_count_state(os->job, WEFT_PE_STATE_TAIL, outside);
    weft_count_state(os->job, WEFT_PE_STATE_CONTROL, empty - outside);
}

OVER_ALL_PES void measure_lags(weft_os *os, int pes) {
    int32_t least = INT32_MAX;
    int32_t greatest = 0;
    for (int pe = 0; pe < pes; pe++) {
        least = os->lag[pe] < least ? os->lag[pe] : least;
        greatest = os->lag[pe] > greatest ? os->lag[pe] : greatest;
    }
    os->first_free = os->origin + least;
    os->greatest_lag = greatest;
}

// The last cycle of a window that closes a sum. The columns are drained in order.
OVER_ALL_PES void wait_for_drain(weft_os *os, int pes) {
    const int64_t *drained = os->feeder.ports.sums->drained;
    const int columns = os->job->array.columns;
    if (drained[columns - 1] <= os->first_free) {
        return;
    }
    const bool one_by_one = os->any_outside || os->job->events;
    for (int pe = 0; one_by_one && pe < pes; pe++) {
        int64_t last = weft_os_free(os, pe) - 1;
        weft_idle_until(os->job, pe, &last,
                        os->outside[pe] ? WEFT_PE_STATE_TAIL : WEFT_PE_STATE_BLOCKED,
                        drained[pe % columns] - 1);
    }
    int64_t lost = wait_until(os, pes, weft_greatest(drained[0], os->first_free));
    for (int column = 1; column < columns; column++) {
        const int32_t least = (int32_t)weft_greatest(drained[column] - os->origin, 0);
        for (int pe = column; pe < pes; pe += columns) {
            const int32_t wait = os->lag[pe] < least ? least - os->lag[pe] : 0;
            os->lag[pe] += wait;
            lost += wait;
        }
    }
    weft_count_state(os->job, WEFT_PE_STATE_BLOCKED, one_by_one ? 0 : lost);
    measure_lags(os, pes);
}

OVER_ALL_PES void count_edges(weft_os *os, int pes) {
    uint64_t *restrict clock_edges = os->job->counters->clock_edges;
    for (int pe = 0; pe < pes; pe++) {
        clock_edges[pe] += (uint32_t)os->edges[pe];
        os->edges[pe] = 0;
    }
}

static void tell_window(weft_os *os, int64_t first, int pes, const int64_t *starts,
                        const int32_t *steps) {
    for (int pe = 0; pe < pes; pe++) {
        const int64_t done = weft_os_free(os, pe) - 1;
        if (steps[pe] == 0) {
            weft_tell_idle(os->job, pe,
                           os->outside[pe] ? WEFT_PE_STATE_TAIL : WEFT_PE_STATE_CONTROL, done,
                           done + 1);
        }
        weft_os_tell_work(os, first, pe, starts[pe], steps[pe], done);
    }
}

// The window comes in the fetches `first` to `last`.
OVER_ALL_PES void run_each_pe(weft_os *os, int pes, int64_t first, int64_t last) {
    window_work work;
    int32_t *steps = os->job->descriptor->mode == WEFT_MODE_SKIP ? work.useful : work.steps;
    work.pes = pes;
    uint32_t covering = add_fetch(os, first, false, &work);
    for (int64_t index = first + 1; index <= last; index++) {
        covering |= add_fetch(os, index, true, &work);
    }
    find_outside(os, &work, covering);

    int64_t starts[WEFT_MAX_PES];
    const bool tells = os->job->events != NULL;
    const bool signs = weft_signs_edges(os->job);
    for (int pe = 0; (tells || signs) && pe < pes; pe++) {
        starts[pe] = weft_os_free(os, pe);
    }
    take_steps(os, &work, steps);
    measure_lags(os, pes);
    if (weft_os_fetch(os, last)->closes) {
        wait_for_drain(os, pes);
    }
    if (weft_os_fetch(os, last)->ends_tile) {
        count_edges(os, pes);
    }
    if (tells) {
        tell_window(os, first, pes, starts, steps);
    }
    if (signs) {
        weft_os_sign_window(os, first, last, starts, steps);
    }
}

// In `dense` all PEs mostly take the same steps, so their lags stay, and no clock is gated. False
// if this fetch is not like that.
OVER_ALL_PES bool run_pes_alike(weft_os *os, int pes, int64_t index) {
    const weft_view *views = weft_os_fetch(os, index)->views;
    const int rows = os->job->array.rows, columns = os->job->array.columns;
    const uint32_t row_cover = views[0].cover, column_cover = views[rows].cover;
    uint32_t unlike = (row_cover & column_cover) == 0;
    uint32_t nonzero[WEFT_MAX_ARRAY_SIDE] = {0};
    for (int column = 0; column < columns; column++) {
        unlike |= views[rows + column].cover ^ column_cover;
        nonzero[column] = views[rows + column].nonzero;
    }
    for (int row = 0; row < rows; row++) {
        unlike |= (views[row].cover ^ row_cover) | ~os->queued[index % WEFT_KEPT].covered[row];
    }
    if (unlike) {
        return false;
    }
    int32_t by_lane[VECTOR_LANES] = {0};
    for (int first = 0; first < columns; first += VECTOR_LANES) {
        for (int row = 0; row < rows; row++) {
#pragma GCC unroll 1
            for (int i = 0; i < VECTOR_LANES; i++) {
                by_lane[i] += weft_count_ones_in_lane(views[row].nonzero & nonzero[first + i]);
            }
        }
    }
    int32_t useful = 0;
    for (int i = 0; i < VECTOR_LANES; i++) {
        useful += by_lane[i];
    }
    const int steps = weft_count_ones(row_cover & column_cover);
    os->origin += steps;
    os->first_free += steps;
    weft_count(os->job, WEFT_COUNTER_INTERSECTIONS, pes);
    weft_count_state(os->job, WEFT_PE_STATE_USEFUL, useful);
    weft_count_state(os->job, WEFT_PE_STATE_WASTED, (int64_t)steps * pes - useful);
    if (weft_os_fetch(os, index)->closes) {
        wait_for_drain(os, pes);
    }
    return true;
}

// Gives the cycle in which the last PE finishes it.
WEFT_CPU_DISPATCH static int64_t run_window(weft_os *os, int64_t first, int64_t last) {
    const int pes = weft_pes(os->job);
    for (int64_t index = first; index <= last; index++) {
        wait_for_window(os, &os->queued[index % WEFT_KEPT], pes);
    }
    const bool may_be_alike = os->job->descriptor->mode == WEFT_MODE_DENSE && first == last &&
                              !os->any_outside && !os->job->events;
    if (!may_be_alike || !run_pes_alike(os, pes, first)) {
        run_each_pe(os, pes, first, last);
    }
    return os->origin + os->greatest_lag - 1;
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
