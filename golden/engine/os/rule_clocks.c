// docs/timing-os.md, "PEs": the cycles in which a PE's clock rises.
#include "golden/engine/os/state.h"

// The bits of `useful` at the lanes of `stepped`, packed together.
static inline uint32_t pack_steps(uint32_t useful, uint32_t stepped) {
    const uint32_t lowest = stepped & -stepped;
    if ((stepped & (stepped + lowest)) == 0) { // one stretch, as it nearly always is
        return useful >> weft_lowest_one(stepped);
    }
    uint32_t packed = 0;
    for (; useful != 0; useful &= useful - 1) {
        packed |= (uint32_t)1 << weft_count_ones(stepped & ((useful & -useful) - 1));
    }
    return packed;
}

static inline void delay_edge(const weft_context *job, int pe, int64_t cycle, int64_t wait) {
    if (wait > 0) {
        job->signatures->pes[pe] += weft_sign(job, cycle + wait, 1) - weft_sign(job, cycle, 1);
    }
}

// Up to a slice's steps of each PE, after the first `done`. It compiles to vector instructions.
static inline __attribute__((always_inline)) void sign_runs(uint64_t *restrict signatures, int pes,
                                                            const int64_t *starts,
                                                            const int32_t *steps, int32_t done,
                                                            int64_t origin) {
    for (int pe = 0; pe < pes; pe++) {
        const int32_t left = steps[pe] - done;
        const uint32_t edges = left <= 0 ? 0 : left >= WEFT_SLICE ? UINT32_MAX : (1U << left) - 1;
        signatures[pe] +=
            weft_sign_edges(origin + starts[pe] + done + WEFT_OS_SELECT_CYCLES, edges);
    }
}

// Of a window that comes in the fetches `first` to `last`, in `gate`.
static inline void sign_gated_steps(const weft_os *os, int64_t first, int64_t last, int row,
                                    int column, int64_t cycle, int64_t wait) {
    const weft_array array = os->job->array;
    const int pe = row * array.columns + column;
    bool last_is_useful = false;
    for (int64_t index = first; index <= last; index++) {
        const weft_view *views = weft_os_fetch(os, index)->views;
        const uint32_t stepped = views[row].cover & views[array.rows + column].cover;
        if (stepped != 0) {
            const uint32_t edges =
                pack_steps(views[row].nonzero & views[array.rows + column].nonzero, stepped);
            weft_sign_pe(os->job, pe, cycle, edges);
            cycle += weft_count_ones(stepped);
            last_is_useful = edges >> (weft_count_ones(stepped) - 1);
        }
    }
    if (last_is_useful) {
        delay_edge(os->job, pe, cycle - 1, wait);
    }
}

// A step takes a cycle, and in `skip` each is an edge. Only the last can be blocked, and it comes
// in the cycle before the PE is free.
WEFT_CPU_DISPATCH static void sign_window(const weft_os *os, int64_t first, int64_t last,
                                          const int64_t *starts, const int32_t *steps) {
    const weft_context *job = os->job;
    const int pes = weft_pes(job);
    if (job->descriptor->mode != WEFT_MODE_SKIP) {
        for (int row = 0, pe = 0; row < job->array.rows; row++) {
            for (int column = 0; column < job->array.columns; column++, pe++) {
                if (steps[pe] != 0) {
                    sign_gated_steps(os, first, last, row, column,
                                     starts[pe] + WEFT_OS_SELECT_CYCLES,
                                     weft_os_free(os, pe) - starts[pe] - steps[pe]);
                }
            }
        }
        return;
    }
    for (int64_t index = 0; index <= last - first; index++) {
        sign_runs(job->signatures->pes, pes, starts, steps, (int32_t)index * WEFT_SLICE,
                  job->origin);
    }
    for (int pe = 0; weft_os_fetch(os, last)->closes && pe < pes; pe++) {
        const int64_t end = starts[pe] + steps[pe];
        if (steps[pe] != 0) {
            delay_edge(job, pe, end - 1 + WEFT_OS_SELECT_CYCLES, weft_os_free(os, pe) - end);
        }
    }
}

void weft_os_sign_window(const weft_os *os, int64_t first, int64_t last, const int64_t *starts,
                         const int32_t *steps) {
    sign_window(os, first, last, starts, steps);
}
