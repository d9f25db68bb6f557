// Makes a failing case smaller and plainer, for as long as it fails in the same way.
#ifndef WEFT_BLOCK_SHRINK_H
#define WEFT_BLOCK_SHRINK_H

#include "harness/block/trial.h"

typedef struct {
    weft_block_case c;
    weft_block_outcome outcome;
    int runs;
} weft_failed_case;

// After an error or an interrupt, `failed` is still the smallest so far.
bool weft_shrink_block_case(const weft_user_block *block, weft_failed_case *failed,
                            weft_error *error);

#endif
