// The planner's row for attention.
#include "golden/job/attention.h"

#include "golden/formats/attention.h"
#include "harness/driver/operator.h"

static weft_descriptor descriptor_of(const weft_attention *attention) {
    const int64_t *query = weft_tensor_shape(attention->query.tensor);
    const int64_t *value = weft_tensor_shape(attention->value.tensor);
    const weft_softmax_constants constants = weft_softmax_prepare(attention->scale, value[1]);
    // Where no mask tells them apart, heads that share their keys run as one head's queries.
    const bool sees_all = weft_attention_sees_all(attention);
    const int64_t sharing = query[0] / value[0];
    const int64_t folded = sees_all && sharing * query[1] < 1 << 24 ? sharing : 1;
    weft_descriptor descriptor = {
        .op = WEFT_OP_ATTENTION,
        .value_zero_point = (uint8_t)attention->value.zero_point,
        .value_unsigned = attention->value.is_unsigned,
        .key_heads = (uint32_t)value[0],
        .heads_per_key_head = (uint32_t)(sharing / folded),
        .queries = (uint32_t)(folded * query[1]),
        .keys = (uint32_t)value[1],
        .key_size = (uint32_t)query[2],
        .value_size = (uint32_t)value[2],
        .mask = sees_all ? WEFT_MASK_NONE : attention->mask,
        .window = (uint32_t)attention->window,
        .three_passes = attention->passes == 3,
        .logit_multiplier = (uint32_t)constants.multiplier,
        .logit_shift = (uint32_t)constants.shift,
        .cutoff = (uint32_t)constants.cutoff,
        .gain_fraction = attention->gain.fraction,
        .gain_shift = attention->gain.shift,
    };
    if (attention->mask != WEFT_MASK_TENSOR)
        return descriptor;
    descriptor.mask_has_one_query = weft_mask_queries(attention) == 1;
    if (weft_mask_count(attention) > 1) {
        descriptor.mask_bytes = (uint32_t)weft_mask_bytes(attention);
        descriptor.mask_stride = descriptor.mask_bytes / (uint32_t)weft_mask_count(attention);
        descriptor.heads_per_mask = (uint32_t)attention->heads_per_mask;
    }
    return descriptor;
}

static bool describe(weft_problem problem, const weft_job_request *request, weft_descriptor *d,
                     weft_error *error) {
    const weft_array array = weft_with_defaults(request->array);
    *d = descriptor_of(problem.attention);
    const uint32_t key = (uint32_t)weft_longest_key(array);
    const uint32_t value = (uint32_t)weft_longest_value(array);
    return (d->key_size <= key && d->value_size <= value) ||
           weft_fail(error, WEFT_EXIT_BAD_INPUT,
                     "with a buffer-size of %d and %d rows, a head has at most %u features in q "
                     "and k and %u in v, not %u and %u",
                     array.buffer_bytes, array.rows, key, value, d->key_size, d->value_size);
}

static bool draw_blocks(weft_descriptor *d, weft_random *random, weft_array array) {
    const int64_t room = (int64_t)WEFT_BLOCK_STRIPS * array.rows;
    const int64_t most = weft_least(d->queries, room);
    d->block_queries = (uint32_t)(weft_one_in(random, 3) ? most : weft_draw(random, 1, most));
    d->block_heads = (uint32_t)weft_draw(random, 0, 1);
    if (d->heads_per_key_head > 1 && 2 * most <= room && !weft_one_in(random, 3)) {
        const int64_t heads = weft_least(d->heads_per_key_head + 1, room / most);
        d->block_heads = (uint32_t)weft_draw(random, 2, heads);
        d->block_queries =
            (uint32_t)weft_least(d->block_heads * most + weft_draw(random, 0, 1), room);
    }
    d->spill_scores = d->three_passes && !weft_one_in(random, 3); // even if they would fit
    d->input_pitch_1 = d->key_size + (uint32_t)weft_draw_small(random, 9) - 1;
    d->weight_pitch_0 = d->key_size + (uint32_t)weft_draw_small(random, 9) - 1;
    return weft_divide_up(d->queries, d->block_queries) <= WEFT_MAX_DRAWN_BLOCKS;
}

static bool size_regions(weft_problem problem, const weft_descriptor *d, int64_t *bytes) {
    const int64_t tiles = weft_spills(d) ? weft_divide_up(d->keys, WEFT_KEY_TILE) : 0;
    int64_t crowded;
    bytes[WEFT_REGION_MASK] = weft_mask_bytes(problem.attention);
    bytes[WEFT_REGION_SCORES] = tiles * d->block_queries * WEFT_SCORE_ROW_BYTES;
    return weft_measure_values(&problem.attention->value, d->value_format,
                               &bytes[WEFT_REGION_VALUE], &crowded) != WEFT_NO_MEMORY;
}

static bool store(weft_problem problem, const weft_job *job) {
    const weft_attention *attention = problem.attention;
    weft_operand tiles;
    if (weft_tile_values(&attention->value, job->descriptor.value_format, &tiles) != WEFT_OK) {
        return false;
    }
    weft_image_encode(&tiles, job->descriptor.value_format, job->regions[WEFT_REGION_VALUE].data);
    weft_tensor_free(tiles.tensor);
    weft_mask_encode(attention, job->regions[WEFT_REGION_MASK].data);
    return true;
}

const weft_planner weft_attention_planner = {describe,    weft_choose_attention_blocks,
                                             draw_blocks, size_regions,
                                             store,       weft_break_attention_rules};
