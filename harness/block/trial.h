// Tries a case in a process of its own: once without stalls, to measure it, and then under them.
#ifndef WEFT_BLOCK_TRIAL_H
#define WEFT_BLOCK_TRIAL_H

#include "harness/base/pool.h"
#include "harness/block/drive.h"

typedef struct {
    const weft_user_block *block;
    bool echoes; // the design's $display
} weft_block_tester;

typedef struct {
    weft_block_failure failure;
    bool needs_stalls; // it passed without them
    bool is_endless;   // the simulator never left one cycle, so each try takes seconds
    bool has_crashed;
    int64_t last_cycle;                 // of the last run
    weft_block_counts counts;           // without stalls
    uint32_t carried[WEFT_MAX_STREAMS]; // a bit for each field that some item has a value for
    double seconds;
} weft_block_outcome;

// The two halves, for a pool's `work` and `deliver`. A failure of the block is no error.
void weft_block_work(const weft_block_tester *tester, const weft_block_case *c, FILE *reply);
bool weft_block_read_reply(const weft_block_tester *tester, const weft_reply *reply,
                           weft_block_outcome *outcome, weft_error *error);
bool weft_block_try(const weft_block_tester *tester, const weft_block_case *c,
                    weft_block_outcome *outcome, weft_error *error);

// Writes the waveform of the run that failed, or else of the one under stalls. `*last` takes its
// last cycle.
bool weft_block_trace(const weft_user_block *block, const weft_block_case *c,
                      const weft_block_outcome *outcome, const char *path, int64_t *last,
                      weft_error *error);

// For whatever else simulates in a worker. It moves to the block's folder, where $readmemh looks.
bool weft_enter_block_folder(const weft_user_block *block, weft_error *error);

#endif
