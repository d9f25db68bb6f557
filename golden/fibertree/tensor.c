#include "golden/fibertree/level.h"
#include "golden/fibertree/memory.h"

int64_t weft_checked_size(int ranks, const int64_t *shape) {
    if (ranks < 1 || ranks > WEFT_MAX_RANKS)
        return -1;
    int64_t size = 1;
    bool is_empty = false;
    for (int rank = 0; rank < ranks; rank++) {
        if (shape[rank] < 0 || shape[rank] > ((int64_t)1 << 62) / size)
            return -1;
        is_empty |= shape[rank] == 0;
        size *= weft_greatest(shape[rank], 1);
    }
    return is_empty ? 0 : size;
}

void weft_tensor_free(weft_tensor *tensor) {
    if (!tensor)
        return;
    for (int rank = 0; !tensor->is_view && rank < tensor->ranks; rank++)
        weft_level_free(&tensor->levels[rank]);
    if (!tensor->is_view)
        weft_vector_free(&tensor->values);
    weft_release(tensor);
}

int weft_tensor_ranks(const weft_tensor *tensor) {
    return tensor->ranks;
}

const int64_t *weft_tensor_shape(const weft_tensor *tensor) {
    return tensor->shape;
}

int64_t weft_tensor_size(const weft_tensor *tensor) {
    return tensor->extent[0];
}

int64_t weft_tensor_nonzeros(const weft_tensor *tensor) {
    return tensor->nonzeros;
}

int64_t weft_tensor_magnitude(const weft_tensor *tensor) {
    return tensor->magnitude;
}
