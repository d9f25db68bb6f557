// What each statement must wait for, and which statements belong together.
#ifndef WEFT_SIM_ROLL_GRAPH_H
#define WEFT_SIM_ROLL_GRAPH_H

#include "harness/sim/roll/schedule.h"

typedef struct weft_unit weft_unit;

// Statements that differ only in their constants, and in which members of the same families they
// name.
typedef struct {
    int number; // among the shapes that may be rolled, from 1; otherwise 0
    int left;   // of its statements
    WEFT_ARRAY_OF(const weft_statement *) ready;
    const weft_guard *trigger; // that they share
    weft_unit *unit;
    bool lazy;
} weft_shape;

// The statements of one module's instances that have the same trigger.
struct weft_unit {
    int number;
    WEFT_ARRAY_OF(int) singles;         // ready; a heap with the earliest on top
    WEFT_ARRAY_OF(weft_shape *) shapes; // all of whose statements are ready
};

typedef struct {
    weft_shape *shape;
    weft_unit *unit;
    uint64_t path; // of its instance
    int awaited;
    WEFT_ARRAY_OF(int) followers, leaders;
    // What it writes is no result yet: a later statement overwrites it, or it is a local. It runs
    // just before the first that needs it, since apart they would keep waking each other.
    bool lazy;
    bool done;
} weft_node;

typedef struct {
    weft_code *code;
    weft_statements statements;
    weft_node *nodes;
    WEFT_ARRAY_OF(weft_shape *) shapes;
    WEFT_ARRAY_OF(weft_unit *) units;
    weft_batches batches; // so far
} weft_graph;

weft_graph weft_make_graph(weft_code *code, weft_statements statements);

#endif
