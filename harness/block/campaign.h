// Runs a range of cases on a block, and shrinks, saves and traces the first that fail.
#ifndef WEFT_BLOCK_CAMPAIGN_H
#define WEFT_BLOCK_CAMPAIGN_H

#include "harness/block/case.h"
#include "harness/regress/results.h"

typedef struct {
    const weft_user_block *block;
    uint64_t seed;
    const weft_block_case *given; // the only case, in place of random ones; or NULL
    const char *given_path;
    int jobs;
    const char *folder; // for shrunk cases; made at the first
    const char *wave;   // takes the first failure, or else the first case; may be NULL
    int64_t shrunk_failures, max_failures;
    bool with_activity;
    // Commands for a shell. `--case FILE` may follow the first, and `--first N` the second.
    const char *command, *seeded_command;
} weft_block_campaign;

// What decides the cases and their results, so that a merge can tell shards that belong together.
// NULL without memory.
json_t *weft_block_campaign_json(const weft_block_campaign *campaign);
// As weft_campaign_run().
bool weft_block_campaign_run(const weft_block_campaign *campaign, weft_results *results,
                             weft_error *error);

// Case `number`, of which the caller frees `cells`.
bool weft_campaign_case(const weft_block_campaign *campaign, int64_t number, weft_block_case *c,
                        weft_error *error);
// Counts the runs without stalls again, which took `cycles` each. Returns NULL after a failure.
json_t *weft_block_activity(const weft_block_campaign *campaign, weft_case_range range,
                            const int64_t *cycles, weft_error *error);

// For results whose campaign has the key `block`.
extern const weft_results_style weft_block_results;

#endif
