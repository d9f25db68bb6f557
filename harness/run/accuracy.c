#include "harness/run/accuracy.h"

#include <math.h>
#include <stdlib.h>

#include "golden/fibertree/bits.h"

// Loops go in whole steps over rows that are padded with zeros, so that they become vector code.
enum { STEP = 8 };

typedef struct {
    const weft_attention *attention;
    int64_t queries, keys, key_size, value_size;
    int16_t *key_rows, *value_rows; // of one head
    int32_t *scores, *allowed;      // of one query
} reference;

static int64_t padded(int64_t size) {
    return (size + STEP - 1) / STEP * STEP;
}

static void read_rows(const weft_tensor *tensor, int64_t first, int64_t rows, int16_t *narrow) {
    const int64_t size = weft_tensor_shape(tensor)[2];
    for (int64_t row = first; row < first + rows; row++, narrow += padded(size)) {
        int32_t values[WEFT_MAX_HEAD_SIZE];
        weft_tensor_read(tensor, row * size, (size_t)size, values);
        for (int64_t i = 0; i < size; i++)
            narrow[i] = (int16_t)values[i];
    }
}

static void find_keys(const reference *r, int64_t row, int64_t *first, int64_t *end) {
    const weft_attention *attention = r->attention;
    const int64_t later_queries = r->queries - 1 - row % r->queries;
    *end = attention->mask == WEFT_MASK_CAUSAL ? r->keys - later_queries : r->keys;
    *first = attention->window > 0 ? weft_greatest(*end - attention->window, 0) : 0;
    if (attention->mask == WEFT_MASK_TENSOR)
        weft_tensor_read(attention->allowed, weft_mask_fiber(attention, row) * r->keys,
                         (size_t)r->keys, r->allowed);
}

// Adds to `means` and `seen_tiles`, and gives the number of keys that the query sees.
WEFT_CPU_DISPATCH static int64_t attend(const reference *r, int64_t row, double *means,
                                        int64_t *seen_tiles) {
    const bool is_masked = r->attention->mask == WEFT_MASK_TENSOR;
    int16_t query[WEFT_MAX_HEAD_SIZE] = {0};
    int64_t first, end, seen = 0, tile = -1;
    read_rows(r->attention->query.tensor, row, 1, query);
    find_keys(r, row, &first, &end);

    int32_t best = INT32_MIN;
    for (int64_t key = first; key < end; key++) {
        if (is_masked && !r->allowed[key])
            continue;
        const int16_t *values = &r->key_rows[key * padded(r->key_size)];
        int32_t score = 0;
        for (int64_t e = 0; e < r->key_size; e += STEP)
            for (int i = 0; i < STEP; i++)
                score += query[e + i] * values[e + i];
        r->scores[key] = score;
        best = score > best ? score : best;
        seen++;
        *seen_tiles += key / WEFT_KEY_TILE != tile;
        tile = key / WEFT_KEY_TILE;
    }

    double total = 0;
    for (int64_t key = first; key < end; key++) {
        if (is_masked && !r->allowed[key])
            continue;
        const int16_t *values = &r->value_rows[key * padded(r->value_size)];
        const int32_t below = best - r->scores[key];
        const double weight =
            below ? exp(-r->attention->scale * below) : 1; // scale may be infinite
        total += weight;
        for (int64_t f = 0; f < r->value_size; f += STEP)
            for (int i = 0; i < STEP; i++)
                means[f + i] += weight * values[f + i];
    }
    for (int64_t f = 0; seen > 0 && f < r->value_size; f++)
        means[f] /= total;
    return seen;
}

static void measure_row(const reference *r, int64_t row, const int32_t *values,
                        weft_accuracy *accuracy) {
    const double gain = weft_gain_value(r->attention->gain);
    double means[WEFT_MAX_HEAD_SIZE] = {0};
    accuracy->unmasked_macs +=
        attend(r, row, means, &accuracy->seen_tiles) * (r->key_size + r->value_size);
    for (int64_t f = 0, index = row * r->value_size; f < r->value_size; f++, index++) {
        const double unclamped = gain * means[f] + r->attention->value.zero_point;
        const double exact = fmin(fmax(unclamped, INT8_MIN), INT8_MAX);
        accuracy->lost +=
            values && means[f] != 0 && values[index] == r->attention->value.zero_point;
        accuracy->largest = fmax(accuracy->largest, fabs(means[f]));
        if (values && fabs(values[index] - exact) > accuracy->worst_error) {
            accuracy->worst_error = fabs(values[index] - exact);
            accuracy->worst_index = index;
            accuracy->exact = exact;
        }
    }
}

bool weft_measure_accuracy(const weft_attention *attention, const int32_t *values,
                           weft_accuracy *accuracy, weft_error *error) {
    const int64_t *query = weft_tensor_shape(attention->query.tensor);
    const int64_t *value = weft_tensor_shape(attention->value.tensor);
    const size_t keys = (size_t)value[1];
    const reference r = {.attention = attention,
                         .queries = query[1],
                         .keys = value[1],
                         .key_size = query[2],
                         .value_size = value[2],
                         .key_rows = calloc(keys * padded(query[2]), sizeof(int16_t)),
                         .value_rows = calloc(keys * padded(value[2]), sizeof(int16_t)),
                         .scores = calloc(keys, sizeof(int32_t)),
                         .allowed = calloc(keys, sizeof(int32_t))};
    *accuracy = (weft_accuracy){.applies = values != NULL,
                                .bound = weft_softmax_error_bound(r.keys, attention->gain)};
    const bool ok = r.key_rows && r.value_rows && r.scores && r.allowed;
    const int64_t rows = query[0] / value[0] * r.queries;
    for (int64_t head = 0; ok && head < value[0]; head++) {
        read_rows(attention->key.tensor, head * r.keys, r.keys, r.key_rows);
        read_rows(attention->value.tensor, head * r.keys, r.keys, r.value_rows);
        for (int64_t row = head * rows; row < (head + 1) * rows; row++)
            measure_row(&r, row, values, accuracy);
    }
    free(r.key_rows);
    free(r.value_rows);
    free(r.scores);
    free(r.allowed);
    return ok || weft_fail_no_memory(error);
}
