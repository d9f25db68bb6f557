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

// The rings may be filled to their length past what is freed.
static inline void note_freed(const weft_os *os, int kept, weft_os_rings *limits) {
    for (int i = 0; i < WEFT_MAX_ARRAY_SIDE; i++) {
        limits->rows[i] = (uint16_t)(os->heads.rows[i] + os->row_ring_bytes - kept);
        limits->columns[i] = (uint16_t)(os->heads.columns[i] + os->column_ring_bytes);
    }
}

void weft_os_open_queues(weft_os *os) {
    os->row_ring_bytes = (uint16_t)ring_bytes(&os->job->array, PROBABILITY_BYTES);
    os->column_ring_bytes = (uint16_t)ring_bytes(&os->job->array, 0);
    note_freed(os, 0, &os->limits[WEFT_KEPT - 1]);
}

// Raises `freed` until every ring has room up to its new head.
static inline void make_room(weft_os *os, const weft_os_rings *heads) {
    enum { HALF = WEFT_MAX_ARRAY_SIDE / 2 };
    for (;; os->freed++) {
        const weft_os_rings *limits = &os->limits[(uint64_t)(os->freed - 1) % WEFT_KEPT];
        uint16_t room[HALF]; // a top bit is set if some ring's is negative
#pragma GCC unroll 1
        for (int i = 0; i < HALF; i++) {
            room[i] = (uint16_t)((limits->rows[i] - heads->rows[i]) |
                                 (limits->rows[HALF + i] - heads->rows[HALF + i]) |
                                 (limits->columns[i] - heads->columns[i]) |
                                 (limits->columns[HALF + i] - heads->columns[HALF + i]));
        }
        uint64_t words[2];
        memcpy(words, room, sizeof words);
        if (((words[0] | words[1]) & UINT64_C(0x8000800080008000)) == 0) {
            return;
        }
    }
}

static inline void add_wait(weft_os_queued *queued, weft_pe_state state, int64_t cycle) {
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
    weft_os_rings heads = os->heads;
    for (int row = 0; row < os->job->array.rows; row++) {
        heads.rows[row] += heads.rows[row] % 2 + WEFT_PAIR_BYTES;
    }
    make_room(os, &heads);
    if (!weft_wait(&cycle, &queue->ready, queue->taken.count, 0) ||
        !weft_wait(&cycle, &os->finished, os->freed - 1, FREE_CYCLES)) {
        return false;
    }
    os->heads = heads;
    os->may_push = cycle + 1;
    if (++os->copied == QUARTERS) {
        take_probabilities(os, fetch, cycle);
    }
    return true;
}

// Leaves each row the lanes that it works on.
static void deal_lanes(weft_os *os, weft_fetch *fetch, weft_os_queued *queued) {
    const weft_sharing sharing = weft_sharing_of(&os->feeder, fetch->tile);
    const int rows = os->job->array.rows;
    for (int row = 0; row < rows; row++) {
        queued->covered[row] = fetch->views[row].cover != 0 ? ~fetch->masked_columns[row] : 0;
    }
    for (int row = 0; fetch->probabilities && row < rows; row++) {
        fetch->views[row].nonzero = os->weighed[row] & fetch->views[row].cover;
    }
    for (int row = 0; sharing.ways > 1 && row < rows; row++) {
        const uint32_t first_way = UINT32_MAX / (uint32_t)weft_low_ones(sharing.ways);
        fetch->views[row].nonzero &= first_way << row / sharing.pixels;
        fetch->views[row].cover &= first_way << row / sharing.pixels;
    }
}

// The copy of a strip's probabilities stays until a window after the strip is finished.
static void complete_window(weft_os *os, const weft_fetch *fetch, int64_t cycle) {
    note_freed(os, fetch->probabilities ? PROBABILITY_BYTES : 0,
               &os->limits[(uint64_t)os->completed++ % WEFT_KEPT]);
    if (os->job->events) {
        weft_os_tell_window(os, os->fetches_pushed, cycle + WEFT_OS_QUEUE_CYCLES);
    }
}

static bool push_part(weft_os *os) {
    int64_t arrived = 0;
    if (!weft_wait_for_part(&os->feeder, &arrived)) {
        return false;
    }
    const weft_array *array = &os->job->array;
    weft_fetch *fetch = &os->feeder.fetches[(uint64_t)os->fetches_pushed % WEFT_KEPT];
    weft_os_queued *queued = &os->queued[(uint64_t)os->fetches_pushed % WEFT_KEPT];
    const int64_t offered = weft_greatest(arrived, os->may_push);
    if (fetch->new_probabilities && os->copied < QUARTERS) {
        return copy_quarter(os, fetch, offered);
    }
    os->freed = weft_greatest(os->freed, os->completed - array->depth + 1);
    weft_os_rings heads;
    for (int reader = 0; reader < WEFT_MAX_ARRAY_SIDE; reader++) {
        heads.rows[reader] = os->heads.rows[reader] + fetch->readings[0].payloads[os->part][reader];
        heads.columns[reader] =
            os->heads.columns[reader] + fetch->readings[1].payloads[os->part][reader];
    }
    make_room(os, &heads);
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
    os->heads = heads;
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
