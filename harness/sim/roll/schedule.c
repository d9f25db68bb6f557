#include "harness/sim/roll/schedule.h"

#include <stdlib.h>
#include <string.h>

#include "harness/sim/roll/graph.h"

static void make_ready(weft_graph *g, int index);

static void release_followers(weft_graph *g, const weft_statement *const *lanes, int count) {
    for (int lane = 0; lane < count; lane++) {
        const weft_node *n = &g->nodes[lanes[lane] - g->statements.at];
        for (int i = 0; i < n->followers.count; i++)
            if (--g->nodes[n->followers.at[i]].awaited == 0)
                make_ready(g, n->followers.at[i]);
    }
}

// What is lazy lets its followers go at once: run() fetches it when the first of them runs.
static void make_ready(weft_graph *g, int index) {
    const weft_statement *statement = &g->statements.at[index];
    weft_shape *own = g->nodes[index].shape;
    if (own->number > 0) {
        WEFT_APPEND(g->code, own->ready) = statement;
        if (own->ready.count == own->left && own->lazy)
            release_followers(g, own->ready.at, own->left);
        else if (own->ready.count == own->left)
            WEFT_APPEND(g->code, own->unit->shapes) = own;
        return;
    }
    if (g->nodes[index].lazy) {
        release_followers(g, &statement, 1);
        return;
    }
    weft_unit *home = g->nodes[index].unit;
    int place = home->singles.count;
    WEFT_APPEND(g->code, home->singles) = index;
    for (int *heap = home->singles.at; place > 0 && heap[(place - 1) / 2] > index;
         place = (place - 1) / 2) {
        heap[place] = heap[(place - 1) / 2];
        heap[(place - 1) / 2] = index;
    }
}

static int take_earliest(weft_unit *from) {
    int *heap = from->singles.at;
    const int earliest = heap[0], count = --from->singles.count, last = heap[count];
    int place = 0;
    for (int child = 1; child < count; place = child, child = 2 * child + 1) {
        child += child + 1 < count && heap[child + 1] < heap[child];
        if (last < heap[child])
            break;
        heap[place] = heap[child];
    }
    heap[place] = last;
    return earliest;
}

// By what they write first, so that neighbouring lanes use neighbouring cells.
static int compare_lanes(const void *a, const void *b) {
    int64_t keys[2] = {0, 0};
    for (int side = 0; side < 2; side++) {
        const weft_accesses *accesses = &(*(const weft_statement *const *)(side ? b : a))->accesses;
        for (int i = accesses->count - 1; i >= 0; i--)
            if (accesses->at[i].writes)
                keys[side] = (int64_t)accesses->at[i].variable->place << 32 | accesses->at[i].from;
    }
    return (keys[0] > keys[1]) - (keys[0] < keys[1]);
}

static int compare_numbers(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static void run_node(weft_graph *g, const weft_unit *own, int index);

static void run(weft_graph *g, const weft_unit *own, const weft_statement **lanes, int count) {
    qsort(lanes, (size_t)count, sizeof(const weft_statement *), compare_lanes);
    for (int lane = 0; lane < count; lane++) {
        weft_node *n = &g->nodes[lanes[lane] - g->statements.at];
        n->done = true;
        n->shape->left--;
        if (n->leaders.count > 1)
            qsort(n->leaders.at, (size_t)n->leaders.count, sizeof(int), compare_numbers);
        for (int i = 0; i < n->leaders.count; i++)
            if (!g->nodes[n->leaders.at[i]].done)
                run_node(g, own, n->leaders.at[i]);
    }
    WEFT_APPEND(g->code, g->batches) = (weft_batch){lanes, count, false, own->number};
}

static void run_shape(weft_graph *g, const weft_unit *own, weft_shape *chosen, bool releases) {
    const weft_statement **lanes = chosen->ready.at;
    const int count = chosen->ready.count;
    memset(&chosen->ready, 0, sizeof chosen->ready);
    run(g, own, lanes, count);
    if (releases)
        release_followers(g, lanes, count);
}

// With the rest of its shape, if that is rolled.
static void run_node(weft_graph *g, const weft_unit *own, int index) {
    if (g->nodes[index].shape->number > 0) {
        run_shape(g, own, g->nodes[index].shape, false);
        return;
    }
    const weft_statement **lanes = weft_code_take(g->code, sizeof(const weft_statement *));
    *lanes = &g->statements.at[index];
    run(g, own, lanes, 1);
    if (!g->nodes[index].lazy)
        release_followers(g, lanes, 1);
}

// One that could share the last batch's loop, if there is one.
static weft_shape *take_shape(const weft_graph *g, weft_unit *from, bool only_such) {
    const weft_batch *last = g->batches.count ? &g->batches.at[g->batches.count - 1] : NULL;
    int chosen = only_such ? -1 : from->shapes.count - 1;
    for (int i = 0; last && i < from->shapes.count; i++) {
        const weft_batch next = {.lanes = from->shapes.at[i]->ready.at,
                                 .count = from->shapes.at[i]->left};
        if (next.count == last->count && weft_shared_guard(&next) == weft_shared_guard(last))
            chosen = i;
    }
    if (chosen < 0)
        return NULL;
    weft_shape *taken = from->shapes.at[chosen];
    from->shapes.at[chosen] = from->shapes.at[--from->shapes.count];
    return taken;
}

static void run_unit(weft_graph *g, weft_unit *own) {
    while (own->singles.count + own->shapes.count > 0) {
        weft_shape *next = take_shape(g, own, own->singles.count > 0);
        if (next)
            run_shape(g, own, next, true);
        else
            run_node(g, own, take_earliest(own));
    }
}

// Keeping to Verilator's own order lets a unit's statements gather, so that its parts are few.
static weft_unit *next_unit(const weft_graph *g) {
    weft_unit *best = NULL;
    ptrdiff_t earliest = g->statements.count;
    for (int i = 0; i < g->units.count; i++) {
        weft_unit *own = g->units.at[i];
        ptrdiff_t first = own->singles.count ? own->singles.at[0] : g->statements.count;
        for (int j = 0; j < own->shapes.count; j++) {
            const weft_shape *whole = own->shapes.at[j];
            const ptrdiff_t index = whole->ready.at[whole->left - 1] - g->statements.at;
            first = index < first ? index : first;
        }
        if (first < earliest) {
            best = own;
            earliest = first;
        }
    }
    return best;
}

// Where shapes wait for each other, some of one must go first.
static bool run_some_lanes(weft_graph *g) {
    weft_shape *best = NULL;
    for (int i = 0; i < g->shapes.count; i++) {
        weft_shape *own = g->shapes.at[i];
        if (own->ready.count > 0 && own->ready.count < own->left &&
            (!best || own->left < best->left))
            best = own;
    }
    if (best)
        run_shape(g, best->unit, best, true);
    return best != NULL;
}

weft_batches weft_schedule(weft_code *code, weft_statements statements) {
    weft_graph g = weft_make_graph(code, statements);
    for (int index = 0; index < statements.count; index++)
        if (g.nodes[index].leaders.count == 0)
            make_ready(&g, index);
    do {
        for (weft_unit *next; (next = next_unit(&g));)
            run_unit(&g, next);
    } while (run_some_lanes(&g));
    for (int index = 0; index < statements.count; index++)
        if (!g.nodes[index].done)
            weft_code_give_up(code);
    return g.batches;
}

const weft_guard *weft_shared_guard(const weft_batch *batch) {
    const weft_guard *shared = batch->lanes[0]->guard;
    for (int lane = 1; lane < batch->count; lane++) {
        const weft_guard *own = batch->lanes[lane]->guard;
        while (shared && own->depth > shared->depth)
            own = own->outer;
        for (; shared && own != shared; own = own->outer)
            shared = shared->outer;
    }
    return shared;
}
