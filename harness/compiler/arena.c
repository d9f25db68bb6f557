// Packs tensors by their lifetimes: the largest first, each at the lowest offset that is free.
#include <stdlib.h>
#include <string.h>

#include "golden/fibertree/bits.h"
#include "harness/compiler/passes.h"

static int by_falling_size(const void *left, const void *right) {
    const weft_lifetime *a = *(weft_lifetime *const *)left, *b = *(weft_lifetime *const *)right;
    if (a->bytes != b->bytes)
        return a->bytes > b->bytes ? -1 : 1;
    return (a > b) - (a < b);
}

int64_t weft_place_lifetimes(weft_lifetime *lifetimes, size_t count) {
    weft_lifetime **order = calloc(count + 1, sizeof(weft_lifetime *));
    if (!order)
        return -1;
    for (size_t i = 0; i < count; i++)
        order[i] = &lifetimes[i];
    qsort(order, count, sizeof(weft_lifetime *), by_falling_size);

    // Those before `placed` are in the order of their offsets.
    int64_t end = 0;
    for (size_t placed = 0; placed < count && order[placed]->bytes > 0; placed++) {
        weft_lifetime *own = order[placed];
        own->offset = 0;
        for (size_t i = 0; i < placed && order[i]->offset < own->offset + own->bytes; i++)
            if (order[i]->first <= own->last && own->first <= order[i]->last)
                own->offset = weft_greatest(own->offset, order[i]->offset + order[i]->bytes);
        size_t place = placed;
        for (; place > 0 && order[place - 1]->offset > own->offset; place--)
            order[place] = order[place - 1];
        order[place] = own;
        end = weft_greatest(end, own->offset + own->bytes);
    }
    free(order);
    return end;
}
