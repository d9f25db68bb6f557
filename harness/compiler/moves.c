// Padding and transposition as copies. A job reads its input in order, and scatters its results.
#include <string.h>

#include "harness/compiler/passes.h"

static int64_t size_between(const weft_shape *shape, int first, int end) {
    int64_t size = 1;
    for (int rank = first; rank < end; rank++)
        size *= shape->at[rank];
    return size;
}

// Each copy pads one rank, or an image's height and width together.
weft_activation *weft_lower_pad(const weft_lowering *lowering, weft_activation *input,
                                const weft_shape *input_shape) {
    const weft_network_node *node = lowering->node;
    const int64_t *before = node->padding.before, *padded = node->shape.at;
    weft_shape shape = *input_shape;
    for (int rank = 0; input && rank < shape.ranks; rank++) {
        if (shape.at[rank] == padded[rank])
            continue;
        const int count = shape.ranks == 4 && rank == 1 ? 2 : 1;
        const int64_t inner = size_between(&shape, rank + count, shape.ranks);
        const int64_t channels = count == 2 ? inner : weft_copied_channels(inner);
        const int64_t image[] = {size_between(&shape, 0, rank), shape.at[rank],
                                 count == 2 ? shape.at[2] : inner / channels, channels};
        weft_made_conv made = weft_copy_of(input, image, node->padding.fill);
        for (int axis = 0; axis < count; axis++) {
            made.pad[axis] = before[rank + axis];
            made.pad[2 + axis] = padded[rank + axis] - shape.at[rank + axis] - before[rank + axis];
            shape.at[rank + axis] = padded[rank + axis];
        }
        input = weft_write_whole(lowering, weft_add_conv(lowering, &made));
    }
    return input;
}

// A tensor's ranks in their present order, and the stride that each is to have.
typedef struct {
    int ranks;
    int64_t extents[WEFT_MAX_RANKS + 1], strides[WEFT_MAX_RANKS + 1];
} scatter;

// Drops ranks of one value, and joins those that stay neighbours. The last rank has stride 1.
static scatter simplified(const scatter *given) {
    scatter result = {0};
    for (int rank = 0; rank < given->ranks; rank++) {
        const int64_t extent = given->extents[rank], stride = given->strides[rank];
        if (extent == 1)
            continue;
        if (result.ranks == 0 || result.strides[result.ranks - 1] != extent * stride)
            result.extents[result.ranks++] = 1;
        result.extents[result.ranks - 1] *= extent;
        result.strides[result.ranks - 1] = stride;
    }
    if (result.ranks == 0 || result.strides[result.ranks - 1] != 1) {
        result.extents[result.ranks] = 1;
        result.strides[result.ranks++] = 1;
    }
    return result;
}

// Of a simplified scatter with at most four ranks.
static weft_activation *copy(const weft_lowering *lowering, weft_activation *input, scatter moves,
                             int32_t zero_point) {
    if (moves.ranks < 4) {
        const int last = moves.ranks++ - 1;
        const int64_t channels = weft_copied_channels(moves.extents[last]);
        moves.extents[last] /= channels;
        moves.strides[last] = moves.extents[last + 1] = channels;
    }
    int64_t image[4] = {1, 1, 1, 1}, strides[4] = {0};
    memcpy(image + 4 - moves.ranks, moves.extents, (size_t)moves.ranks * sizeof *image);
    memcpy(strides + 4 - moves.ranks, moves.strides, (size_t)moves.ranks * sizeof *strides);
    const weft_made_conv made = weft_copy_of(input, image, zero_point);
    weft_step *step = weft_add_conv(lowering, &made);
    weft_activation *result = weft_write_whole(lowering, step);
    if (!result)
        return NULL;
    for (int rank = 0; rank < 3; rank++)
        if (image[rank] > 1)
            step->destination.strides[rank] = strides[rank];
    return result;
}

// Brings the first rank that is out of place to its place, as [A, B, C, D] -> [A, C, B, D].
static scatter exchange(scatter *moves) {
    int place = -1, found = -1;
    while (found == place) {
        found = ++place;
        for (int rank = place + 1; rank < moves->ranks; rank++)
            if (moves->strides[rank] > moves->strides[found])
                found = rank;
    }
    int64_t parts[4] = {1, 1, 1, 1};
    for (int rank = 0; rank < moves->ranks; rank++)
        parts[(rank >= place) + (rank >= found) + (rank > found)] *= moves->extents[rank];
    const int64_t stride = moves->strides[found];
    for (int rank = found; rank > place; rank--) {
        moves->extents[rank] = moves->extents[rank - 1];
        moves->strides[rank] = moves->strides[rank - 1];
    }
    moves->extents[place] = parts[2];
    moves->strides[place] = stride;
    return (scatter){4,
                     {parts[0], parts[1], parts[2], parts[3]},
                     {parts[1] * parts[2] * parts[3], parts[3], parts[1] * parts[3], 1}};
}

weft_activation *weft_transpose(const weft_lowering *lowering, weft_activation *input,
                                const weft_shape *shape, const weft_rank_order *order,
                                int32_t zero_point) {
    scatter moves = {.ranks = shape->ranks};
    int64_t stride = 1;
    for (int rank = shape->ranks - 1; rank >= 0; rank--) {
        const int source = order->at[rank];
        moves.strides[source] = stride;
        stride *= moves.extents[source] = shape->at[source];
    }
    for (moves = simplified(&moves); input && moves.ranks > 4; moves = simplified(&moves)) {
        const scatter part = exchange(&moves);
        input = copy(lowering, input, simplified(&part), zero_point);
    }
    return input && moves.ranks > 1 ? copy(lowering, input, moves, zero_point) : input;
}

weft_activation *weft_tile_keys(const weft_lowering *lowering, weft_activation *input,
                                const int64_t shape[3], int32_t zero_point) {
    static const weft_rank_order keys_last = {{0, 2, 1}};
    const int64_t heads = shape[0], keys = shape[1], size = shape[2];
    const int64_t tiles = keys / WEFT_KEY_TILE, rest = keys % WEFT_KEY_TILE;
    const weft_shape tiled = rest ? (weft_shape){3, {heads, keys, size}}
                                  : (weft_shape){3, {heads * tiles, WEFT_KEY_TILE, size}};
    input = weft_transpose(lowering, input, &tiled, &keys_last, zero_point);
    if (!input || rest == 0 || tiles == 0)
        return input;

    // The last tile is shorter. Two convs pick the whole tiles, and then the last, out of the rows.
    const weft_made_conv picks[] = {{input,
                                     {heads, size, keys, 1},
                                     {WEFT_KEY_TILE, 1, WEFT_KEY_TILE, 1},
                                     .step = 1,
                                     .run = 1,
                                     .weight = 1,
                                     .zero_point = zero_point,
                                     .stride = {1, WEFT_KEY_TILE}},
                                    {input,
                                     {heads, size, 1, keys},
                                     {rest, 1, 1, keys},
                                     .first = keys - rest,
                                     .step = 1,
                                     .run = 1,
                                     .weight = 1,
                                     .zero_point = zero_point}};
    weft_activation *result = weft_new_activation(lowering, input->size);
    for (int i = 0; result && i < 2; i++) {
        weft_step *step = weft_add_conv(lowering, &picks[i]);
        if (!step)
            return NULL;
        const int64_t tile_keys = picks[i].filter[0];
        step->destination = (weft_destination){
            result, picks[i].first * size, {keys * size, tile_keys, tile_keys * size}};
    }
    return result;
}
