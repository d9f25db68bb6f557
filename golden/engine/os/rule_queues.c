// docs/timing-os.md, "Queues".
#include <string.h>

#include "golden/engine/os/state.h"

enum {
    PROBABILITY_BYTES = 2 * WEFT_KEY_TILE,
    QUARTERS = PROBABILITY_BYTES / WEFT_PAIR_BYTES,
    LEAST_RING = 2 * WEFT_PAIR_BYTES,
    FREE_CYCLES = 2, // from a window's last step until its room can be used again
};

// A ring holds at least a full window, behind `kept` bytes that it cannot free yet.
static uint32_t ring_bytes(const weft_array *array, int kept) {
    const int64_t least = weft_greatest(array->window * array->depth / 2, kept + array->window);
    return 2U << (31 - __builtin_clz((unsigned)weft_greatest(least, LEAST_RING) - 1));
}

// Raises `freed` until every ring has room up to its new head.
static void make_room(weft_os *os, const uint32_t *heads) {
    const weft_array *array = &os->job->array;
    const uint32_t row_bytes = ring_bytes(array, PROBABILITY_BYTES);
    const uint32_t column_bytes = ring_bytes(array, 0);
    for (;; os->freed++) {
        const uint32_t *tails = os->tails[(os->freed + WEFT_KEPT - 1) % WEFT_KEPT];
        bool full = false;
        for (int reader = 0; reader < array->rows + array->columns; reader++) {
            full |=
                heads[reader] - tails[reader] > (reader < array->rows ? row_bytes : column_bytes);
        }
        if (!full) {
            return;
        }
    }
}

static void add_wait(weft_os_queued *queued, weft_pe_state state, int64_t cycle) {
    weft_os_wait *next = &queued->waits[queued->wait_count];
    const int64_t until = cycle + WEFT_OS_QUEUE_CYCLES;
    if (queued->wait_count > 0 && (until <= next[-1].until || state == next[-1].state)) {
        next[-1].until = weft_greatest(next[-1].until, until);
    } else {
        *next = (weft_os_wait){state, until};
        queued->wait_count++;
    }
}

static void take_probabilities(weft_os *os, const weft_fetch *fetch, int64_t cycle) {
    weft_probability_queue *queue = os->feeder.ports.probabilities;
    const weft_sharing sharing = weft_sharing_of(&os->feeder, fetch->tile);
    for (int row = 0; row < os->job->array.rows; row++) {
        const uint16_t *values =
            queue->values[queue->taken.count % WEFT_KEPT_STRIPS][row % sharing.pixels];
        os->weighed[row] = 0;
        for (int key = 0; key < WEFT_KEY_TILE; key++) {
            os->weighed[row] |= (uint32_t)(values[key] != 0) << key;
        }
        if (os->job->events) {
            memcpy(os->values->probabilities[row], values, PROBABILITY_BYTES);
        }
    }
    weft_record(&queue->taken, cycle);
}

static bool copy_quarter(weft_os *os, const weft_fetch *fetch, int64_t cycle) {
    const weft_probability_queue *queue = os->feeder.ports.probabilities;
    uint32_t heads[WEFT_MAX_READERS];
    memcpy(heads, os->heads, sizeof heads);
    for (int row = 0; row < os->job->array.rows; row++) {
        heads[row] += heads[row] % 2 + WEFT_PAIR_BYTES;
    }
    make_room(os, heads);
    if (!weft_wait(&cycle, &queue->ready, queue->taken.count, 0) ||
        !weft_wait(&cycle, &os->finished, os->freed - 1, FREE_CYCLES)) {
        return false;
    }
    memcpy(os->heads, heads, sizeof heads);
    os->may_push = cycle + 1;
    if (++os->copied == QUARTERS) {
        take_probabilities(os, fetch, cycle);
    }
    return true;
}

// Leaves each row the lanes that it works on.
static void deal_lanes(weft_os *os, weft_fetch *fetch, weft_os_queued *queued) {
    const weft_sharing sharing = weft_sharing_of(&os->feeder, fetch->tile);
    const uint32_t first_way = UINT32_MAX / (uint32_t)weft_low_ones(sharing.ways);
    for (int row = 0; row < os->job->array.rows; row++) {
        weft_view *view = &fetch->views[row];
        queued->covered[row] = view->cover != 0 ? ~fetch->masked_columns[row] : 0;
        if (fetch->probabilities) {
            view->nonzero = os->weighed[row] & view->cover;
        }
        if (sharing.ways > 1) {
            view->nonzero &= first_way << row / sharing.pixels;
            view->cover &= first_way << row / sharing.pixels;
        }
    }
}

// The copy of a strip's probabilities stays until a window after the strip is finished.
static void complete_window(weft_os *os, const weft_fetch *fetch, int64_t cycle) {
    uint32_t *tails = os->tails[os->completed++ % WEFT_KEPT];
    memcpy(tails, os->heads, sizeof os->heads);
    for (int row = 0; fetch->probabilities && row < os->job->array.rows; row++) {
        tails[row] -= PROBABILITY_BYTES;
    }
    if (os->job->events) {
        weft_os_tell_window(os, os->fetches_pushed, cycle + WEFT_OS_QUEUE_CYCLES);
    }
}

static bool push_part(weft_os *os) {
    const weft_array *array = &os->job->array;
    weft_fetch *fetch = &os->feeder.fetches[os->fetches_pushed % WEFT_KEPT];
    weft_os_queued *queued = &os->queued[os->fetches_pushed % WEFT_KEPT];
    int64_t arrived = 0;
    if (!weft_wait_for_part(&os->feeder, &arrived)) {
        return false;
    }
    const int64_t offered = weft_greatest(arrived, os->may_push);
    if (fetch->new_probabilities && os->copied < QUARTERS) {
        return copy_quarter(os, fetch, offered);
    }
    os->freed = weft_greatest(os->freed, os->completed - array->depth + 1);
    uint32_t heads[WEFT_MAX_READERS];
    for (int reader = 0; reader < WEFT_MAX_READERS; reader++) {
        heads[reader] = os->heads[reader] + fetch->payloads[reader].count[os->part];
    }
    make_room(os, heads);
    int64_t cycle = offered;
    if (!weft_wait(&cycle, &os->finished, os->freed - 1, FREE_CYCLES)) {
        return false;
    }

    if (os->part == 0) {
        queued->wait_count = 0;
        add_wait(queued, WEFT_PE_STATE_CONTROL, fetch->present + WEFT_BUFFER_READ_CYCLES);
        add_wait(queued, WEFT_PE_STATE_STARVED, fetch->loaded + WEFT_BUFFER_READ_CYCLES);
    }
    add_wait(queued, WEFT_PE_STATE_CONFLICT, arrived);
    add_wait(queued, WEFT_PE_STATE_STARVED, offered);
    add_wait(queued, WEFT_PE_STATE_IMBALANCE, cycle);
    memcpy(os->heads, heads, sizeof heads);
    weft_record(&os->feeder.pushed, cycle);
    os->may_push = cycle + 1;
    if (++os->part == fetch->parts) {
        deal_lanes(os, fetch, queued);
        if (fetch->continued) {
            add_wait(queued, WEFT_PE_STATE_CONTROL, cycle + 1);
        } else {
            complete_window(os, fetch, cycle);
        }
        os->fetches_pushed++;
        os->part = os->copied = 0;
    }
    return true;
}

bool weft_os_push_parts(weft_os *os) {
    bool moved = false;
    while (push_part(os)) {
        moved = true;
    }
    return moved;
}
