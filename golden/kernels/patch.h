// A patch is the input under one output pixel, projected into a filter's coordinates (r, s, c).
#ifndef WEFT_KERNELS_PATCH_H
#define WEFT_KERNELS_PATCH_H

#include "golden/fibertree/windows.h"
#include "golden/kernels/conv.h"

typedef struct {
    const weft_conv *conv;
    int64_t filter_height, filter_width, channels; // R, S, and a group's C
    weft_tensor *input;                            // [N, H, W x C]
    weft_vector rows; // a weft_fiber of the input for each filter row; empty in the padding
    weft_windows patch;
} weft_patcher;

// Close it even if this fails. All zeros is a closed patcher.
weft_status weft_patcher_open(weft_patcher *patcher, const weft_conv *conv);
// Chooses image `n` and output line `p` for the projections that follow.
void weft_patcher_select_rows(weft_patcher *patcher, int64_t n, int64_t p);
// Leaves one group's channels under output column `q` in `patch`.
weft_status weft_patcher_project(weft_patcher *patcher, int64_t q, int64_t group);
void weft_patcher_close(weft_patcher *patcher);

// Joins an operand's ranks from `rank` on. They become a bitmask, unless most of its words would be
// empty. The operand must outlive the result.
weft_status weft_flatten_from(const weft_tensor *tensor, int rank, weft_tensor **result);

#endif
