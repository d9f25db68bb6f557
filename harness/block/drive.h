// Runs a script on a block's model: drives its inputs, and checks its outputs in every cycle.
#ifndef WEFT_BLOCK_DRIVE_H
#define WEFT_BLOCK_DRIVE_H

#include "harness/block/script.h"

typedef enum {
    WEFT_BLOCK_PASSED,
    WEFT_BLOCK_VALUE,
    WEFT_BLOCK_HANDSHAKE,
    WEFT_BLOCK_TIMEOUT,
    WEFT_BLOCK_ASSERTION,
    WEFT_BLOCK_TIMING,
} weft_block_verdict;

typedef struct {
    weft_block_verdict verdict;
    int64_t cycle; // of the failure; -1 if it has none
    char message[1024];
} weft_block_failure;

// From cycle 0, in which the first items are offered, to the cycle of the last transfer.
typedef struct {
    int64_t cycles;
    int64_t edges[WEFT_MAX_BLOCK_GATES];
} weft_block_counts;

typedef struct {
    weft_block_stalls stalls;
    bool echoes;
    void (*on_progress)(void); // called every few cycles; may be NULL
    weft_trace_sink trace;
    int64_t last_traced;
    // If not 0, it only replays so many cycles, checks nothing, and traces nothing before them.
    int64_t replayed_cycles;
} weft_drive_settings;

void weft_drive(const weft_script *script, const weft_drive_settings *settings,
                weft_block_counts *counts, weft_block_failure *failure);

#endif
