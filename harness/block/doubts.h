// Says when a run's verdict may be due to the block's file or its reference, and not to the RTL.
#ifndef WEFT_BLOCK_DOUBTS_H
#define WEFT_BLOCK_DOUBTS_H

#include "harness/block/block.h"

// `carried` has, for each stream, a bit for each field that some item had a value for.
void weft_warn_of_unchecked_fields(const weft_user_block *block, const uint32_t *carried);
// Tries a few cases, from one that failed on, with the reset's other level.
void weft_question_reset_level(const weft_user_block *block, uint64_t seed, int64_t failed);

#endif
