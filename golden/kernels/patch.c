#include "golden/kernels/patch.h"

#include "golden/fibertree/project.h"
#include "golden/fibertree/view.h"

weft_status weft_flatten_from(const weft_tensor *tensor, int rank, weft_tensor **result) {
    const int64_t *before = weft_tensor_shape(tensor);
    int64_t shape[4] = {before[0], before[1], before[2], before[3]};
    shape[rank] = weft_checked_size(4 - rank, before + rank);
    weft_rank_format formats[4] = {WEFT_RANK_UNCOMPRESSED};
    bool is_sparse = weft_tensor_nonzeros(tensor) < weft_tensor_size(tensor) / WEFT_WORD_BITS;
    formats[rank] = is_sparse ? WEFT_RANK_COORDINATES : WEFT_RANK_BITMASK;
    return weft_reshape_view(tensor, rank + 1, shape, formats, result);
}

weft_status weft_patcher_open(weft_patcher *patcher, const weft_conv *conv) {
    const int64_t *weight = weft_tensor_shape(conv->weight.tensor);
    *patcher = (weft_patcher){
        .conv = conv, .filter_height = weight[1], .filter_width = weight[2], .channels = weight[3]};
    if (!weft_vector_extend(&patcher->rows, patcher->filter_height, sizeof(weft_fiber)))
        return WEFT_NO_MEMORY;
    return weft_flatten_from(conv->input.tensor, 2, &patcher->input);
}

void weft_patcher_select_rows(weft_patcher *patcher, int64_t n, int64_t p) {
    const weft_conv *conv = patcher->conv;
    weft_fiber image = weft_get_payload(weft_root(patcher->input), n).fiber;
    weft_fiber *rows = patcher->rows.items;
    for (int64_t r = 0; r < patcher->filter_height; r++) {
        int64_t h = p * conv->stride[0] + r * conv->dilation[0] - conv->pad[0];
        rows[r] = weft_get_payload(image, h).fiber;
    }
}

// A filter row meets one run of an input row. Groups and dilation cut it into a run for each tap.
weft_status weft_patcher_project(weft_patcher *patcher, int64_t q, int64_t group) {
    const weft_conv *conv = patcher->conv;
    const weft_fiber *rows = patcher->rows.items;
    int64_t width = weft_tensor_shape(conv->input.tensor)[2];
    int64_t taps = conv->groups == 1 && conv->dilation[1] == 1 ? patcher->filter_width : 1;
    weft_status status = WEFT_OK;
    weft_windows_clear(&patcher->patch);
    for (int64_t r = 0; r < patcher->filter_height; r++) {
        for (int64_t s = 0; s < patcher->filter_width && status == WEFT_OK; s += taps) {
            int64_t w = q * conv->stride[1] + s * conv->dilation[1] - conv->pad[1];
            if (w + taps <= 0 || w >= width)
                continue;
            int64_t in_row = (w * conv->groups + group) * patcher->channels;
            int64_t in_filter = (r * patcher->filter_width + s) * patcher->channels;
            weft_fiber run = weft_interval(rows[r], in_row, in_row + taps * patcher->channels);
            run = weft_project(run, in_filter - in_row);
            status = weft_windows_append(&patcher->patch, &run);
        }
    }
    return status;
}

void weft_patcher_close(weft_patcher *patcher) {
    weft_vector_free(&patcher->rows);
    weft_windows_free(&patcher->patch);
    weft_tensor_free(patcher->input);
}
