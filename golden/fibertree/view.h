// Private to golden/, as its result shares the memory of another tensor.
#ifndef WEFT_FIBERTREE_VIEW_H
#define WEFT_FIBERTREE_VIEW_H

#include "golden/fibertree/tensor.h"

// weft_reshape() without a copy, if the formats allow. `tensor` must outlive the result.
weft_status weft_reshape_view(const weft_tensor *tensor, int ranks, const int64_t *shape,
                              const weft_rank_format *formats, weft_tensor **result);

#endif
