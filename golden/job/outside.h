// Engines from outside the tree: docs/engines.md. Each is a dataflow, with a code after the
// built-in ones. Add them before anything runs; they last as long as the process.
#ifndef WEFT_JOB_OUTSIDE_H
#define WEFT_JOB_OUTSIDE_H

#include "golden/job/dataflow.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    WEFT_MAX_OUTSIDE_ENGINES = 16,
    WEFT_MAX_DATAFLOWS = WEFT_DATAFLOW_COUNT + WEFT_MAX_OUTSIDE_ENGINES,
};

typedef struct {
    char name[32];
    char top[128];      // its module
    const char *folder; // as the user gave it
    uint64_t hash;      // of its files
    bool skips, drains_wide;
    const struct weft_engine *rules; // NULL for RTL alone
} weft_outside_engine;

// Returns its code, or -1 if there is no room.
int weft_add_outside_engine(const weft_outside_engine *engine);
// NULL for a built-in dataflow.
const weft_outside_engine *weft_outside_engine_of(weft_dataflow dataflow);
const weft_dataflow_limits *weft_outside_limits_of(weft_dataflow dataflow);

// These count the outside engines too. The names end with NULL.
int weft_dataflow_count(void);
const char *const *weft_dataflow_names(void);
// The value of weft_top's `Dataflow`, which is the same for all outside engines.
int weft_hardware_code(weft_dataflow dataflow);
// Whether the golden model knows its timing.
bool weft_has_rules(weft_dataflow dataflow);

#ifdef __cplusplus
}
#endif

#endif
