#ifndef WEFT_BASE_VECTOR_H
#define WEFT_BASE_VECTOR_H

#include <string.h>

#include "golden/fibertree/vector.h"

// Copies `item` to the end, and returns its place; NULL without memory.
static inline void *weft_vector_append(weft_vector *vector, const void *item, size_t bytes) {
    if (!weft_vector_extend(vector, vector->length + 1, bytes))
        return NULL;
    return memcpy((char *)vector->items + (size_t)(vector->length - 1) * bytes, item, bytes);
}

#endif
