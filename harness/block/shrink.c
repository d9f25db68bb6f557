#include "harness/block/shrink.h"

#include <stdlib.h>
#include <string.h>

#include "golden/fibertree/bits.h"
#include "harness/base/interrupt.h"

enum { MAX_RUNS = 5000, OTHER_SEEDS = 3, FEW_CELLS = 48, ANY_STREAM = -1 };

typedef struct {
    const weft_user_block *block;
    weft_failed_case *best;
    weft_block_case next; // starts as a copy of the best
    int gains;
    weft_error *error;
} shrinker;

static bool goes_on(const shrinker *run) {
    return !run->error->status && run->best->runs < MAX_RUNS && !weft_is_interrupted();
}

static int64_t cell_count(const shrinker *run) {
    return run->best->c.cells.length;
}

static const weft_cell *best_cells(const shrinker *run) {
    return run->best->c.cells.items;
}

// A case never grows, so `next` always has room.
static weft_cell *start(shrinker *run) {
    run->next.stalls = run->best->c.stalls;
    run->next.cells.length = cell_count(run);
    return memcpy(run->next.cells.items, best_cells(run),
                  sizeof(weft_cell) * (size_t)cell_count(run));
}

static bool fails_alike(shrinker *run) {
    weft_block_outcome outcome;
    run->best->runs++;
    if (!weft_block_try(&(weft_block_tester){.block = run->block}, &run->next, &outcome,
                        run->error) ||
        outcome.failure.verdict != run->best->outcome.failure.verdict || outcome.is_endless)
        return false;
    const weft_block_case older = run->best->c;
    run->best->c = run->next;
    run->best->outcome = outcome;
    run->next = older;
    run->gains++;
    return true;
}

// With fewer items, the same stalls fall on other ones. So it `reseeds` them, if they matter.
static bool attempt(shrinker *run, bool reseeds) {
    if (run->next.cells.length == 0 ||
        !weft_block_case_check(run->block, &run->next, &(weft_error){0}))
        return false;
    const int seeds = reseeds && run->best->outcome.needs_stalls ? OTHER_SEEDS : 0;
    for (int seed = 0; seed <= seeds && goes_on(run); seed++) {
        if (seed > 0)
            run->next.stalls.seed = weft_hash_number(0, (uint64_t)run->best->runs) % 1000;
        if (fails_alike(run))
            return true;
    }
    return false;
}

#define TRY_STALLS(run, field, value, reseeds)              \
    ((run)->best->c.stalls.field > (value) && start(run) && \
     ((run)->next.stalls.field = (value), attempt(run, reseeds)))

static void calm_stalls(shrinker *run) {
    (void)TRY_STALLS(run, waits_for_valid, false, false);
    for (int stream = 0; stream < run->block->stream_count; stream++)
        (void)(TRY_STALLS(run, percent[stream], 0, true) ||
               TRY_STALLS(run, percent[stream], 50, true));
    for (int longest = 1; longest < run->best->c.stalls.longest; longest *= 2)
        (void)TRY_STALLS(run, longest, longest, true);
    (void)TRY_STALLS(run, has_noise, false, false);
    (void)TRY_STALLS(run, seed, 0U, false);
}

// Where round `number` starts; the end, if there is none.
static int64_t round_start(const shrinker *run, int64_t number) {
    weft_block_fiber fibers[WEFT_MAX_STREAMS];
    int64_t position = 0;
    while (number-- > 0 && weft_block_case_next_round(run->block, &run->best->c, &position, fibers))
        continue;
    return position;
}

static int64_t round_count(const shrinker *run) {
    return weft_block_case_rounds(run->block, &run->best->c);
}

static void drop_rounds(shrinker *run) {
    for (int64_t size = round_count(run) / 2; size > 0; size /= 2)
        for (int64_t round = 0; round < round_count(run) && goes_on(run);) {
            const int64_t first = round_start(run, round), end = round_start(run, round + size);
            weft_cell *cells = start(run);
            memmove(cells + first, cells + end, sizeof *cells * (size_t)(cell_count(run) - end));
            run->next.cells.length -= end - first;
            round += attempt(run, true) ? 0 : size;
        }
}

// What orders the elements of a round: the coordinate, or else the position in the fiber.
static int64_t key_of(const shrinker *run, const weft_cell *cell, int64_t position) {
    const int coordinate = run->block->streams[cell->stream].coordinate;
    return coordinate >= 0 ? cell->at[coordinate] : position;
}

static int compare_keys(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

// Fills `keys` with those of a round, each once and rising, and returns how many.
static int64_t list_keys(const shrinker *run, int64_t round, int stream, int64_t *keys) {
    const weft_cell *cells = best_cells(run);
    int64_t count = 0, distinct = 0;
    for (int64_t cell = round_start(run, round), end = round_start(run, round + 1), head = 0;
         cell < end; cell++)
        if (cells[cell].is_head)
            head = cell;
        else if (stream == ANY_STREAM || cells[cell].stream == stream)
            keys[count++] = key_of(run, &cells[cell], cell - head);
    qsort(keys, (size_t)count, sizeof *keys, compare_keys);
    for (int64_t key = 0; key < count; key++)
        if (key == 0 || keys[key] != keys[distinct - 1])
            keys[distinct++] = keys[key];
    return distinct;
}

static bool drop_keys(shrinker *run, int64_t round, int stream, int64_t low, int64_t high) {
    const int64_t first = round_start(run, round), end = round_start(run, round + 1);
    const weft_cell *cells = best_cells(run);
    weft_cell *kept = start(run);
    run->next.cells.length = 0;
    for (int64_t cell = 0, head = 0; cell < cell_count(run); cell++) {
        head = cells[cell].is_head ? cell : head;
        const int64_t key = key_of(run, &cells[cell], cell - head);
        if (cell == head || cell < first || cell >= end || key < low || key > high ||
            (stream != ANY_STREAM && cells[cell].stream != stream))
            kept[run->next.cells.length++] = cells[cell];
    }
    return attempt(run, true);
}

// Dropping a coordinate from all streams at once keeps the other elements matched as they were.
static void drop_elements(shrinker *run, int64_t round, int stream, int64_t *keys) {
    int64_t count = list_keys(run, round, stream, keys);
    for (int64_t size = count; size > 0; size = size == 1 ? 0 : (size + 1) / 2)
        for (int64_t first = 0; first < count && goes_on(run);)
            if (drop_keys(run, round, stream, keys[first],
                          keys[weft_least(first + size, count) - 1]))
                count = list_keys(run, round, stream, keys);
            else
                first += size;
}

// Moves the coordinates from `first` on down, and keeps their order.
static bool lower_coordinates(shrinker *run, int64_t round, int64_t first, int64_t distance) {
    weft_cell *cells = start(run);
    bool has_changed = false;
    for (int64_t cell = round_start(run, round), end = round_start(run, round + 1); cell < end;
         cell++) {
        const int field = run->block->streams[cells[cell].stream].coordinate;
        if (!cells[cell].is_head && field >= 0 && cells[cell].at[field] >= first) {
            cells[cell].at[field] -= distance;
            has_changed = true;
        }
    }
    return has_changed && attempt(run, false);
}

static void close_gaps(shrinker *run, int64_t round, int64_t *keys) {
    const int64_t count = list_keys(run, round, ANY_STREAM, keys);
    for (int64_t key = 0; key < count; key++) {
        int64_t gap = keys[key] - (key ? keys[key - 1] + 1 : 0);
        for (int64_t distance = gap; distance > 0 && goes_on(run);) {
            if (lower_coordinates(run, round, keys[key], distance)) {
                for (int64_t later = key; later < count; later++)
                    keys[later] -= distance;
                gap -= distance;
            }
            distance = weft_least(distance / 2, gap);
        }
    }
}

static bool set_value(shrinker *run, int64_t cell, int field, int64_t value) {
    start(run)[cell].at[field] = value;
    return attempt(run, false);
}

static void lower_value(shrinker *run, int64_t cell, int number) {
    const weft_stream_field *field =
        &run->block->streams[best_cells(run)[cell].stream].fields[number];
    const int64_t plainest =
        weft_least(weft_greatest(!!(field->traits & WEFT_FIELD_NONZERO), field->low), field->high);
    int64_t value = best_cells(run)[cell].at[number];
    if (value == plainest || set_value(run, cell, number, plainest) || value == -1 ||
        (value < 0 && set_value(run, cell, number, -1)))
        return;
    for (int64_t step = value / 2; step != 0 && goes_on(run); step /= 2)
        if (set_value(run, cell, number, value - step))
            value -= step;
}

static void lower_values(shrinker *run) {
    for (int64_t cell = 0; cell < cell_count(run) && goes_on(run); cell++) {
        const weft_stream *stream = &run->block->streams[best_cells(run)[cell].stream];
        for (int field = 0; field < stream->field_count; field++)
            if (field != stream->coordinate &&
                weft_is_drawn(&stream->fields[field], best_cells(run)[cell].is_head))
                lower_value(run, cell, field);
    }
}

static void shrink_once(shrinker *run, int64_t *keys) {
    calm_stalls(run);
    drop_rounds(run);
    const int before = run->gains;
    for (int64_t round = 0; round < round_count(run); round++)
        for (int stream = ANY_STREAM; stream < run->block->stream_count; stream++)
            drop_elements(run, round, stream, keys);
    if (run->gains > before && cell_count(run) > FEW_CELLS)
        return; // most of those values will go anyway
    for (int64_t round = 0; round < round_count(run); round++)
        close_gaps(run, round, keys);
    lower_values(run);
}

bool weft_shrink_block_case(const weft_user_block *block, weft_failed_case *failed,
                            weft_error *error) {
    *error = (weft_error){0};
    shrinker run = {.block = block, .best = failed, .next = failed->c, .error = error};
    run.next.cells = (weft_vector){0};
    int64_t *keys = calloc((size_t)cell_count(&run) + 1, sizeof *keys);
    if (!keys || !weft_vector_extend(&run.next.cells, cell_count(&run) + 1, sizeof(weft_cell)))
        weft_fail_no_memory(error);
    for (int gains = -1; keys && gains < run.gains && goes_on(&run);) {
        gains = run.gains;
        shrink_once(&run, keys);
    }
    free(keys);
    weft_vector_free(&run.next.cells);
    return !error->status;
}
