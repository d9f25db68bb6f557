// The weight-stationary loop nest. For one filter row it is
//
//     for (s1, f_split) in f.splitEqual(rows):
//         parallel-for (s, f_value) in f_split:
//             for q: o[q] += i[q + s] * f_value
//
// Only the weights are traversed; their coordinates index the activations, which are uncompressed.
// Here those are the patches of a band of pixels, projected into the filters' coordinates.
#include "golden/engine/ws/kernel.h"

#include <stdlib.h>
#include <string.h>

#include "golden/kernels/patch.h"

// A longer band traverses the weights less often. Neither figure changes a result.
enum { MAX_BAND = 256, BAND_ACTIVATIONS = 1 << 20 };

typedef struct {
    const weft_conv *conv;
    int rows;
    weft_split split;
    int64_t shape[4];    // of the result
    int64_t coordinates; // R x S x C of a filter
    weft_tensor *weights;
    weft_patcher patcher;

    int64_t band;         // pixels in this one
    int16_t *activations; // [coordinates][band]
    uint16_t *nonzeros;   // of those, for each coordinate
    weft_conv_summary *summary;
} kernel;

static weft_status gather(kernel *k, int64_t first_pixel, int64_t group) {
    memset(k->activations, 0, (size_t)(k->coordinates * k->band) * sizeof *k->activations);
    memset(k->nonzeros, 0, (size_t)k->coordinates * sizeof *k->nonzeros);
    for (int64_t q = 0; q < k->band; q++) {
        const int64_t line = (first_pixel + q) / k->shape[2];
        weft_patcher_select_rows(&k->patcher, line / k->shape[1], line % k->shape[1]);
        weft_status status =
            weft_patcher_project(&k->patcher, (first_pixel + q) % k->shape[2], group);
        if (status != WEFT_OK)
            return status;
        const weft_vector *windows = &k->patcher.patch.windows;
        for (int64_t i = 0; i < windows->length; i++) {
            const weft_decoded_window *window = (const weft_decoded_window *)windows->items + i;
            const int16_t *values = weft_window_values(&k->patcher.patch, i);
            for (uint64_t mask = window->mask; mask != 0; mask &= mask - 1) {
                const int lane = weft_lowest_one(mask);
                k->activations[(window->first + lane) * k->band + q] = values[lane];
                k->nonzeros[window->first + lane]++;
            }
        }
    }
    return WEFT_OK;
}

// A part of `equal` is one step, with a weight for each row; one of `uniform` is one row's steps.
static bool next_part(const kernel *k, weft_fiber *filter, weft_element *part) {
    return k->split == WEFT_SPLIT_EQUAL
               ? weft_split_equal_next(filter, k->rows, part)
               : weft_split_uniform_next(filter, (k->coordinates + k->rows - 1) / k->rows, part);
}

WEFT_CPU_DISPATCH static void apply_filter(kernel *k, weft_fiber filter, int64_t *sums) {
    const int64_t band = k->band;
    for (weft_element part; next_part(k, &filter, &part);) {
        for (weft_element f; weft_next(&part.payload.fiber, &f);) {
            const int16_t *selected = &k->activations[f.coordinate * band];
            for (int64_t q = 0; q < band; q++)
                sums[q] += (int64_t)selected[q] * f.payload.value;
            k->summary->useful_macs += k->nonzeros[f.coordinate];
        }
    }
}

static weft_status convolve_band(kernel *k, int64_t first_pixel, int32_t *output) {
    const int64_t filters = k->shape[3] / k->conv->groups;
    for (int64_t m = 0; m < k->shape[3]; m++) {
        weft_status status = m % filters == 0 ? gather(k, first_pixel, m / filters) : WEFT_OK;
        if (status != WEFT_OK)
            return status;
        int64_t sums[MAX_BAND] = {0};
        apply_filter(k, weft_get_payload(weft_root(k->weights), m).fiber, sums);
        for (int64_t q = 0; q < k->band; q++) {
            const int64_t index = (first_pixel + q) * k->shape[3] + m;
            output[index] = weft_conv_result(k->conv, m, sums[q], index, k->summary);
        }
    }
    return WEFT_OK;
}

weft_status weft_ws_conv_run(const weft_conv *conv, weft_array array, weft_split split,
                             int32_t *output, weft_conv_summary *summary) {
    *summary = (weft_conv_summary){.first_wrapped = -1};
    if (!weft_conv_is_valid(conv) || array.rows < 1)
        return WEFT_INVALID;
    kernel k = {.conv = conv, .rows = array.rows, .split = split, .summary = summary};
    weft_conv_output_shape(conv, k.shape);
    k.coordinates = weft_checked_size(3, weft_tensor_shape(conv->weight.tensor) + 1);
    const int64_t band = weft_least(weft_greatest(BAND_ACTIVATIONS / k.coordinates, 1), MAX_BAND);
    k.activations = malloc((size_t)(k.coordinates * band) * sizeof *k.activations);
    k.nonzeros = malloc((size_t)k.coordinates * sizeof *k.nonzeros);

    weft_status status =
        k.activations && k.nonzeros ? weft_patcher_open(&k.patcher, conv) : WEFT_NO_MEMORY;
    if (status == WEFT_OK)
        status = weft_flatten_from(conv->weight.tensor, 1, &k.weights);
    const int64_t pixels = k.shape[0] * k.shape[1] * k.shape[2];
    for (int64_t pixel = 0; pixel < pixels && status == WEFT_OK; pixel += band) {
        k.band = weft_least(band, pixels - pixel);
        status = convolve_band(&k, pixel, output);
    }
    weft_patcher_close(&k.patcher);
    weft_tensor_free(k.weights);
    free(k.activations);
    free(k.nonzeros);
    return status;
}
