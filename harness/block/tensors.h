// Fibers from the user's tensor files.
#ifndef WEFT_BLOCK_TENSORS_H
#define WEFT_BLOCK_TENSORS_H

#include "harness/block/block.h"
#include "harness/tensor_io/file.h"

// Takes the value of --tensor: STREAM=FILE or STREAM=FILE:KEY.
bool weft_block_set_tensor(weft_user_block *block, const char *text, weft_error *error);
// Reads them all, and checks that they fit the ports.
bool weft_block_load_tensors(weft_user_block *block, weft_error *error);

// The cases that use every fiber once; 0 if no stream has a tensor.
int64_t weft_tensor_cases(const weft_user_block *block);
// The rounds of case `number`. Returns false, and sets nothing, if no stream has a tensor.
bool weft_tensor_rounds(const weft_user_block *block, int64_t number, int64_t *first,
                        int64_t *count);

typedef struct {
    const weft_entry *first;
    int64_t length;
} weft_tensor_fiber;

// The first pass pairs fiber i with fiber i. Each later one moves the other tensors on by a fiber.
weft_tensor_fiber weft_tensor_fiber_of(const weft_user_block *block, int stream, int64_t round);

#endif
