// Runs a range of cases, and saves and shrinks those that fail.
#ifndef WEFT_REGRESS_CAMPAIGN_H
#define WEFT_REGRESS_CAMPAIGN_H

#include "harness/regress/generate.h"
#include "harness/regress/results.h"
#include "harness/run/task.h"

typedef struct {
    weft_pins pins;
    weft_run_flags flags; // without options
    const char *folder;   // for failing cases; made at the first
    int64_t shrunk_failures, max_failures;
    bool stops_early; // after a failure of edited RTL, before it would need another model
    bool searches;    // for the first divergence of each shrunk case
    // The command that runs a saved case, for the caller to free; NULL without memory.
    char *(*rerun)(const void *context, const char *path, bool checks_events);
    const void *context;
} weft_campaign;

// What decides the cases and their results, so that a merge can tell shards that belong together.
json_t *weft_campaign_json(const weft_campaign *campaign, weft_error *error);

// Runs the range of `results`. It stops early, and still returns true, at `max_failures` or an
// interrupt. In any case `results` has what finished.
bool weft_campaign_run(const weft_campaign *campaign, weft_results *results, weft_error *error);

#endif
