// Builds all levels of a tensor in one pass over its values.
#include <string.h>

#include "golden/fibertree/level.h"
#include "golden/fibertree/memory.h"
#include "golden/fibertree/view.h"

enum { BATCH = 256 };

struct weft_builder {
    weft_tensor *tensor;
    bool out_of_memory;
    int64_t next;       // the lowest index that may still come
    int64_t span_end;   // the index after the open span
    int64_t span_shift; // slot - index, within the open span
    struct {
        int64_t slot, position;
    } newest[WEFT_MAX_RANKS]; // the last element of each level above the span rank
};

static void lay_out(weft_tensor *tensor, int ranks, const int64_t *shape,
                    const weft_rank_format *formats) {
    *tensor = (weft_tensor){.ranks = ranks, .span_rank = ranks - 1};
    tensor->extent[ranks] = 1;
    for (int rank = ranks - 1; rank >= 0; rank--) {
        weft_rank_format usual = rank == ranks - 1 ? WEFT_RANK_BITMASK : WEFT_RANK_UNCOMPRESSED;
        weft_rank_format format = formats ? formats[rank] : usual;
        tensor->levels[rank] = (weft_level){.format = format, .size = shape[rank]};
        tensor->shape[rank] = shape[rank];
        tensor->extent[rank] = shape[rank] * tensor->extent[rank + 1];
        if (format == WEFT_RANK_UNCOMPRESSED && tensor->span_rank == rank + 1)
            tensor->span_rank = rank;
    }
}

weft_status weft_reshape_view(const weft_tensor *tensor, int ranks, const int64_t *shape,
                              const weft_rank_format *formats, weft_tensor **result) {
    weft_tensor view;
    if (weft_checked_size(ranks, shape) != tensor->extent[0])
        return weft_reshape(tensor, ranks, shape, formats, result);
    lay_out(&view, ranks, shape, formats);
    if (!weft_is_flat_mask(tensor) || !weft_is_flat_mask(&view))
        return weft_reshape(tensor, ranks, shape, formats, result);
    view.levels[ranks - 1].mask = weft_last_level(tensor)->mask;
    view.values = tensor->values;
    view.nonzeros = tensor->nonzeros;
    view.magnitude = tensor->magnitude;
    view.is_view = true;
    *result = weft_reallocate(NULL, sizeof view);
    if (*result)
        **result = view;
    return *result ? WEFT_OK : WEFT_NO_MEMORY;
}

weft_builder *weft_builder_new(int ranks, const int64_t *shape, const weft_rank_format *formats) {
    if (weft_checked_size(ranks, shape) < 0)
        return NULL;
    weft_builder *builder = weft_reallocate(NULL, sizeof *builder);
    weft_tensor *tensor = builder ? weft_reallocate(NULL, sizeof *tensor) : NULL;
    if (!tensor) {
        weft_release(builder);
        return NULL;
    }
    lay_out(tensor, ranks, shape, formats);
    *builder = (weft_builder){.tensor = tensor};
    for (int rank = 0; rank < ranks; rank++)
        builder->newest[rank].slot = builder->newest[rank].position = -1;
    return builder;
}

// Stores the path from the root to the span that holds `index`.
static bool open_span(weft_builder *builder, int64_t index) {
    weft_tensor *tensor = builder->tensor;
    int64_t fiber = 0, rest = index;
    for (int rank = 0; rank < tensor->span_rank; rank++) {
        weft_level *level = &tensor->levels[rank];
        int64_t slot = fiber * level->size + rest / tensor->extent[rank + 1];
        rest %= tensor->extent[rank + 1];
        if (slot != builder->newest[rank].slot) {
            if (!weft_level_append(level, &slot, 1, 0))
                return false;
            builder->newest[rank].slot = slot;
            builder->newest[rank].position++;
        }
        fiber = level->format == WEFT_RANK_UNCOMPRESSED ? slot : builder->newest[rank].position;
    }
    int64_t span = tensor->extent[tensor->span_rank];
    builder->span_end = index - rest + span;
    builder->span_shift = fiber * span - (index - rest);
    return true;
}

static bool store_in_span(weft_tensor *tensor, const int64_t *indices, const int32_t *values,
                          int64_t count, int64_t shift) {
    weft_level *level = &tensor->levels[tensor->ranks - 1];
    bool by_slot = level->format == WEFT_RANK_UNCOMPRESSED;
    int64_t length = by_slot ? indices[count - 1] + shift + 1 : tensor->nonzeros + count;
    if (!weft_level_append(level, indices, count, shift) ||
        !weft_vector_extend(&tensor->values, length, sizeof *values))
        return false;
    int32_t *stored = tensor->values.items;
    if (by_slot) {
        for (int64_t i = 0; i < count; i++)
            stored[indices[i] + shift] = values[i];
    } else {
        memcpy(stored + tensor->nonzeros, values, (size_t)count * sizeof *values);
    }
    tensor->nonzeros += count;
    return true;
}

static weft_status store(weft_builder *builder, const int64_t *indices, const int32_t *values,
                         int64_t count) {
    for (int64_t first = 0, end = 0; first < count && !builder->out_of_memory; first = end) {
        bool is_open = indices[first] < builder->span_end || open_span(builder, indices[first]);
        if (indices[count - 1] < builder->span_end)
            end = count;
        while (end < count && indices[end] < builder->span_end)
            end++;
        builder->out_of_memory =
            !is_open || !store_in_span(builder->tensor, indices + first, values + first,
                                       end - first, builder->span_shift);
    }
    return builder->out_of_memory ? WEFT_NO_MEMORY : WEFT_OK;
}

weft_status weft_builder_put(weft_builder *builder, const int64_t *indices, const int32_t *values,
                             size_t count) {
    int64_t previous = builder->next - 1;
    for (size_t i = 0; i < count; previous = indices[i++]) {
        if (indices[i] <= previous || values[i] == 0)
            return WEFT_INVALID;
    }
    if (previous >= builder->tensor->extent[0])
        return WEFT_INVALID;
    builder->next = previous + 1;
    return store(builder, indices, values, (int64_t)count);
}

// Both of these take at most BATCH values, and drop zeros without a branch: they fall at random.

static weft_status append_to_flat_mask(weft_builder *builder, int64_t index, const int32_t *values,
                                       int64_t count) {
    weft_tensor *tensor = builder->tensor;
    weft_level *level = &tensor->levels[tensor->ranks - 1];
    builder->out_of_memory =
        builder->out_of_memory || !weft_mask_extend(level, index + count) ||
        !weft_vector_extend(&tensor->values, tensor->nonzeros + count, sizeof *values);
    if (builder->out_of_memory)
        return WEFT_NO_MEMORY;
    weft_mask_word *words = level->mask.items;
    int32_t *stored = tensor->values.items;
    int64_t position = tensor->nonzeros;
    for (int64_t i = 0; i < count;) {
        int64_t word = (index + i) / WEFT_WORD_BITS;
        int64_t end = weft_least(count, (word + 1) * WEFT_WORD_BITS - index);
        uint64_t bits = 0, bit = (uint64_t)1 << (index + i) % WEFT_WORD_BITS;
        for (; i < end; i++, bit *= 2) {
            uint64_t is_nonzero = values[i] != 0;
            stored[position] = values[i];
            position += (int64_t)is_nonzero;
            bits |= bit & -is_nonzero;
        }
        words[word].bits |= bits;
    }
    tensor->nonzeros = tensor->values.length = position;
    return WEFT_OK;
}

static weft_status append_to_spans(weft_builder *builder, int64_t index, const int32_t *values,
                                   int64_t count) {
    int64_t indices[BATCH], kept = 0;
    int32_t nonzeros[BATCH];
    for (int64_t i = 0; i < count; i++) {
        indices[kept] = index + i;
        nonzeros[kept] = values[i];
        kept += values[i] != 0;
    }
    return store(builder, indices, nonzeros, kept);
}

weft_status weft_builder_append(weft_builder *builder, int64_t index, const int32_t *values,
                                size_t count) {
    int64_t size = builder->tensor->extent[0];
    if (index < builder->next || index > size || count > (uint64_t)(size - index))
        return WEFT_INVALID;
    builder->next = index + (int64_t)count;
    weft_status status = WEFT_OK;
    for (int64_t first = 0; first < (int64_t)count && status == WEFT_OK; first += BATCH) {
        int64_t length = weft_least(BATCH, (int64_t)count - first);
        status = weft_is_flat_mask(builder->tensor)
                     ? append_to_flat_mask(builder, index + first, values + first, length)
                     : append_to_spans(builder, index + first, values + first, length);
    }
    return status;
}

static weft_status store_batch(void *builder, const int64_t *indices, const int32_t *values,
                               size_t count) {
    return store(builder, indices, values, (int64_t)count);
}

weft_status weft_builder_copy(weft_builder *builder, const weft_tensor *tensor) {
    weft_tensor *copy = builder->tensor;
    builder->next = copy->extent[0];
    if (!weft_is_flat_mask(tensor) || !weft_is_flat_mask(copy))
        return weft_tensor_scan(tensor, 0, copy->extent[0], store_batch, builder);
    copy->nonzeros = tensor->nonzeros;
    builder->out_of_memory =
        !weft_vector_copy(&copy->values, &tensor->values, sizeof(int32_t)) ||
        !weft_vector_copy(&copy->levels[copy->ranks - 1].mask, &weft_last_level(tensor)->mask,
                          sizeof(weft_mask_word));
    return builder->out_of_memory ? WEFT_NO_MEMORY : WEFT_OK;
}

WEFT_CPU_DISPATCH static int64_t magnitude_of(const int32_t *values, int64_t count) {
    int32_t low = 0, high = 0;
    for (int64_t position = 0; position < count; position++) {
        low = values[position] < low ? values[position] : low;
        high = values[position] > high ? values[position] : high;
    }
    return weft_greatest(-(int64_t)low, high);
}

weft_tensor *weft_builder_finish(weft_builder *builder) {
    weft_tensor *tensor = builder->tensor;
    int64_t positions = builder->out_of_memory ? -1 : 1;
    weft_release(builder);
    tensor->magnitude = magnitude_of(tensor->values.items, tensor->values.length);
    for (int rank = 0; rank < tensor->ranks && positions >= 0; rank++)
        positions = weft_level_finish(&tensor->levels[rank], positions);
    if (positions >= 0 && weft_vector_extend(&tensor->values, positions, sizeof(int32_t)))
        return tensor;
    weft_tensor_free(tensor);
    return NULL;
}

void weft_builder_free(weft_builder *builder) {
    if (builder)
        weft_tensor_free(builder->tensor);
    weft_release(builder);
}

weft_status weft_builder_conclude(weft_builder *builder, weft_status status, weft_tensor **result) {
    if (status != WEFT_OK) {
        weft_builder_free(builder);
        return status;
    }
    *result = weft_builder_finish(builder);
    return *result ? WEFT_OK : WEFT_NO_MEMORY;
}
