// The output-stationary loop nest. With W x C flattened, a filter row against an input row is
//
//     for q: for (s, (f_value, i_value)) in f.project(+q) & i: o[q] += f_value * i_value
//
// Here the projection is applied to the other side, f & i.project(-q), which gives the same pairs
// and is the same for every filter. So the rows under one output pixel are projected once, into
// the filters' coordinates (r, s, c), and each filter of the group is intersected with that patch.
#include "golden/kernels/conv.h"

#include "golden/kernels/patch.h"
#include "golden/kernels/requant.h"

typedef struct {
    const weft_conv *conv;
    int64_t filters;     // in a group
    weft_vector weights; // a weft_windows over R x S x C for each filter
    weft_patcher patcher;
    int32_t *output;
    int64_t results; // written so far
    weft_conv_summary *summary;
} kernel;

int32_t weft_conv_requantised(const weft_conv *conv, int64_t m, int64_t sum, int64_t index,
                              weft_conv_summary *summary) {
    const weft_requant *requant = &conv->requant;
    int64_t exact = sum + (conv->bias ? conv->bias[m] : 0);
    int32_t result = weft_wrap(exact);
    bool wrapped = result != exact;
    if (requant->multiplier) {
        wrapped |= weft_left_shift_wraps(result, requant->shift[m]);
        result = weft_requantise(result, requant->multiplier[m], requant->shift[m], requant);
    }
    if (wrapped && (summary->wrapped++ == 0 || index < summary->first_wrapped))
        summary->first_wrapped = index;
    return result;
}

int32_t weft_conv_finished(const weft_conv *conv, int32_t requantised, int64_t index) {
    if (!conv->addition && !conv->lookup)
        return requantised;
    int8_t value = (int8_t)requantised;
    if (conv->addition)
        weft_addition_run(conv->addition, &value, &conv->residual[index], 1, &value);
    if (conv->lookup)
        weft_lookup_run(conv->lookup, &value, 1, &value);
    return value;
}

int32_t weft_conv_result(const weft_conv *conv, int64_t m, int64_t sum, int64_t index,
                         weft_conv_summary *summary) {
    const int32_t result = weft_conv_requantised(conv, m, sum, index, summary);
    return conv->addition || conv->lookup ? weft_conv_finished(conv, result, index) : result;
}

static weft_status decode_weights(kernel *k) {
    if (!weft_vector_extend(&k->weights, k->conv->groups * k->filters, sizeof(weft_windows)))
        return WEFT_NO_MEMORY;
    weft_windows *weights = k->weights.items;
    weft_tensor *flat;
    weft_status status = weft_flatten_from(k->conv->weight.tensor, 1, &flat);
    weft_fiber filters = flat ? weft_root(flat) : (weft_fiber){0};
    for (weft_element f; status == WEFT_OK && weft_next(&filters, &f);)
        status = weft_windows_append(&weights[f.coordinate], &f.payload.fiber);
    weft_tensor_free(flat);
    return status;
}

// Of the patch with a few filters from `m` on. Gives their number.
static int intersect(const kernel *k, int64_t m, int64_t end, weft_reduction *products) {
    const weft_windows *filter = (const weft_windows *)k->weights.items + m;
    if (k->conv->takes_maximum) {
        *products = weft_intersect_maximum(filter, &k->patcher.patch);
    } else if (end - m < WEFT_FIBERS_AT_ONCE) {
        *products = weft_intersect_reduce(filter, &k->patcher.patch);
    } else {
        weft_intersect_reduce_each(&k->patcher.patch, filter, products);
        return WEFT_FIBERS_AT_ONCE;
    }
    return 1;
}

static weft_status convolve_pixel(kernel *k, int64_t q) {
    for (int64_t group = 0; group < k->conv->groups; group++) {
        weft_status status = weft_patcher_project(&k->patcher, q, group);
        if (status != WEFT_OK)
            return status;
        for (int64_t m = group * k->filters, end = m + k->filters; m < end;) {
            weft_reduction products[WEFT_FIBERS_AT_ONCE];
            for (int i = 0, count = intersect(k, m, end, products); i < count; i++, m++) {
                k->summary->useful_macs += products[i].matches;
                k->output[k->results] =
                    weft_conv_result(k->conv, m, products[i].sum, k->results, k->summary);
                k->results++;
            }
        }
    }
    return WEFT_OK;
}

static weft_status convolve(kernel *k) {
    int64_t shape[4];
    weft_conv_output_shape(k->conv, shape);
    weft_status status = WEFT_OK;
    for (int64_t n = 0; n < shape[0]; n++) {
        for (int64_t p = 0; p < shape[1] && status == WEFT_OK; p++) {
            weft_patcher_select_rows(&k->patcher, n, p);
            for (int64_t q = 0; q < shape[2] && status == WEFT_OK; q++)
                status = convolve_pixel(k, q);
        }
    }
    return status;
}

static void free_kernel(kernel *k) {
    weft_windows *weights = k->weights.items;
    for (int64_t m = 0; m < k->weights.length; m++)
        weft_windows_free(&weights[m]);
    weft_vector_free(&k->weights);
    weft_patcher_close(&k->patcher);
}

weft_status weft_conv_run(const weft_conv *conv, int32_t *output, weft_conv_summary *summary) {
    *summary = (weft_conv_summary){.first_wrapped = -1};
    if (!weft_conv_is_valid(conv))
        return WEFT_INVALID;
    const int64_t *weight = weft_tensor_shape(conv->weight.tensor);
    kernel k = {.conv = conv, .filters = weight[0] / conv->groups, .summary = summary};
    k.output = output;
    weft_status status = decode_weights(&k);
    if (status == WEFT_OK)
        status = weft_patcher_open(&k.patcher, conv);
    if (status == WEFT_OK)
        status = convolve(&k);
    free_kernel(&k);
    return status;
}
