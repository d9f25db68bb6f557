#include "golden/fibertree/windows.h"

#include "golden/fibertree/level.h"

// Adds `bits` to the window that starts at `first`: the newest, or a new one. Gives its values, or
// NULL without memory.
static inline int16_t *mark(weft_windows *decoded, int64_t first, uint64_t bits) {
    int64_t count = decoded->windows.length;
    weft_decoded_window *windows = decoded->windows.items;
    if (count == 0 || windows[count - 1].first != first) {
        count++;
        if (!weft_vector_extend(&decoded->values, count * WEFT_WORD_BITS, sizeof(int16_t)) ||
            !weft_vector_extend(&decoded->windows, count, sizeof *windows))
            return NULL;
        windows = decoded->windows.items;
        windows[count - 1].first = first;
    }
    windows[count - 1].mask |= bits;
    return (int16_t *)decoded->values.items + (count - 1) * WEFT_WORD_BITS;
}

static weft_status append_elements(weft_windows *decoded, weft_fiber fiber) {
    for (weft_element element; weft_next(&fiber, &element);) {
        int64_t lane = element.coordinate % WEFT_WORD_BITS;
        int16_t *window = mark(decoded, element.coordinate - lane, (uint64_t)1 << lane);
        if (!window)
            return WEFT_NO_MEMORY;
        window[lane] = (int16_t)element.payload.value;
    }
    return WEFT_OK;
}

WEFT_CPU_DISPATCH static weft_status append_words(weft_windows *decoded, const weft_fiber *fiber) {
    const weft_level *level = weft_last_level(fiber->tensor);
    int64_t origin = fiber->number * level->size - fiber->offset; // the slot of coordinate 0
    for (int64_t low = weft_greatest(fiber->low, 0); low < fiber->high;) {
        int64_t lane = low % WEFT_WORD_BITS, slot = origin + low, first = low - lane;
        uint64_t bits = weft_mask_bits(level, slot, fiber->high - low) << lane;
        low = first + WEFT_WORD_BITS;
        if (!bits)
            continue;
        int16_t *window = mark(decoded, first, bits);
        if (!window)
            return WEFT_NO_MEMORY;
        const int32_t *values = fiber->tensor->values.items;
        values += weft_mask_position(level, slot);
        if (bits == UINT64_MAX) {
            for (int i = 0; i < WEFT_WORD_BITS; i++)
                window[i] = (int16_t)values[i];
        } else {
            for (; bits; bits &= bits - 1)
                window[weft_lowest_one(bits)] = (int16_t)*values++;
        }
    }
    return WEFT_OK;
}

weft_status weft_windows_append(weft_windows *decoded, const weft_fiber *fiber) {
    if (fiber->low >= fiber->high)
        return WEFT_OK;
    const int64_t magnitude = weft_least(fiber->tensor->magnitude, WEFT_WINDOW_MAGNITUDE);
    decoded->magnitude = weft_greatest(decoded->magnitude, magnitude);
    if (weft_last_level(fiber->tensor)->format == WEFT_RANK_BITMASK)
        return append_words(decoded, fiber);
    return append_elements(decoded, *fiber);
}

void weft_windows_clear(weft_windows *decoded) {
    decoded->windows.length = decoded->values.length = decoded->magnitude = 0;
}

void weft_windows_free(weft_windows *decoded) {
    weft_vector_free(&decoded->windows);
    weft_vector_free(&decoded->values);
}
