// The descriptors of attention that the hardware takes.
#include "golden/fibertree/bits.h"
#include "golden/formats/attention.h"
#include "golden/job/attention.h"
#include "golden/job/dataflow.h"

int weft_score_slots(weft_array array) {
    return array.buffer_bytes >= (array.rows > 8 ? 65536 : 32768) ? 16 : 8;
}

int weft_longest_key(weft_array array) {
    return (int)weft_least(array.buffer_bytes / WEFT_KEY_TILE, WEFT_MAX_HEAD_SIZE);
}

int weft_longest_value(weft_array array) {
    return (int)weft_least(weft_longest_key(array), weft_partial_steps(array));
}

// The heads of a block share a mask, or their masks follow one another.
static bool masks_suit_blocks(const weft_descriptor *d, int64_t count) {
    if (d->block_heads <= 1 || count == 1) {
        return true;
    }
    return d->heads_per_mask == 1 ? count % d->heads_per_key_head == 0
                                  : d->heads_per_mask % d->heads_per_key_head == 0;
}

static bool describes_masks(const weft_descriptor *d, const weft_attention *attention) {
    const int64_t count = weft_mask_count(attention), queries = weft_mask_queries(attention);
    return queries == (d->mask_has_one_query ? 1 : d->queries) && masks_suit_blocks(d, count) &&
           (count == 1 ? d->mask_stride == 0
                       : d->heads_per_mask == attention->heads_per_mask &&
                             d->mask_bytes == weft_mask_bytes(attention) &&
                             d->mask_bytes == count * d->mask_stride);
}

static bool describes_attention(const weft_descriptor *d, const weft_attention *attention) {
    const int64_t *query = weft_tensor_shape(attention->query.tensor);
    const int64_t *value = weft_tensor_shape(attention->value.tensor);
    const weft_softmax_constants constants = weft_softmax_prepare(attention->scale, value[1]);
    const bool same_mask =
        (d->mask == WEFT_MASK_NONE && weft_attention_sees_all(attention)) ||
        (d->mask == attention->mask && d->window == attention->window && d->queries == query[1] &&
         (d->mask != WEFT_MASK_TENSOR || describes_masks(d, attention)));
    return !d->has_bias && !d->requantise && !weft_finishes(d) &&
           d->reduction == WEFT_REDUCER_SUM && d->key_heads == value[0] &&
           d->heads_per_key_head * value[0] * d->queries == query[0] * query[1] && same_mask &&
           d->key_size == query[2] && d->keys == value[1] && d->value_size == value[2] &&
           d->gain_fraction == attention->gain.fraction && d->gain_shift == attention->gain.shift &&
           d->three_passes == (attention->passes == 3) &&
           d->logit_multiplier == (uint32_t)constants.multiplier &&
           d->logit_shift == (uint32_t)constants.shift && d->cutoff == (uint32_t)constants.cutoff;
}

static bool attention_fits(const weft_descriptor *d, weft_array array) {
    const int64_t strips = weft_divide_up(d->block_queries, array.rows);
    return strips >= 1 && strips <= WEFT_BLOCK_STRIPS && d->key_size <= WEFT_MAX_HEAD_SIZE &&
           (d->block_heads <= 1 || (int64_t)d->block_heads * d->queries <= d->block_queries) &&
           d->value_size <= (uint32_t)weft_longest_value(array) &&
           d->key_size <= d->input_pitch_1 && d->key_size <= d->weight_pitch_0 &&
           d->block_queries * d->input_pitch_1 <= (uint32_t)weft_box_room(array) &&
           WEFT_KEY_TILE * d->weight_pitch_0 <= (uint32_t)weft_box_room(array) &&
           strips * d->value_size <= weft_partial_steps(array) &&
           (!d->three_passes || d->spill_scores ||
            strips * weft_divide_up(d->keys, WEFT_KEY_TILE) <= weft_score_slots(array));
}

bool weft_attention_matches(const weft_descriptor *d, weft_problem problem, weft_array array) {
    return weft_attention_is_valid(problem.attention) &&
           describes_attention(d, problem.attention) && attention_fits(d, array);
}
