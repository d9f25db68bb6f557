// Attention as an operator: what its blocks load, and where their results go.
#include "golden/job/attention.h"

#include "golden/fibertree/bits.h"
#include "golden/formats/image.h"

static const weft_operand *operand(weft_problem problem, weft_target target) {
    const weft_operand *const operands[WEFT_TARGET_COUNT] = {
        [WEFT_TARGET_INPUT] = &problem.attention->query,
        [WEFT_TARGET_WEIGHT] = &problem.attention->key,
        [WEFT_TARGET_VALUE] = &problem.attention->value,
    };
    return operands[target];
}

static weft_status compute(weft_problem problem, int32_t *output, weft_conv_summary *summary) {
    *summary = (weft_conv_summary){.first_wrapped = -1};
    return weft_attention_run(problem.attention, output, &summary->useful_macs);
}

int64_t weft_heads_in_block(const weft_descriptor *d, const weft_attention_place *at) {
    const int64_t member = at->query_row / d->queries % d->heads_per_key_head;
    return weft_least(weft_greatest(d->block_heads, 1), d->heads_per_key_head - member);
}

int64_t weft_positions_in_block(const weft_descriptor *d, const weft_attention_place *at) {
    return weft_least(d->block_queries, d->queries - at->query_row % d->queries);
}

weft_tile_range weft_tiles_in_block(const weft_descriptor *d, const weft_attention_place *at) {
    const bool causal = d->mask == WEFT_MASK_CAUSAL;
    const int64_t seen = at->query_row % d->queries + d->keys - d->queries + 1;
    const int64_t seen_by_last = weft_greatest(seen + weft_positions_in_block(d, at) - 1, 0);
    return (weft_tile_range){
        causal && d->window ? weft_greatest(seen - d->window, 0) / WEFT_KEY_TILE : 0,
        weft_divide_up(causal ? seen_by_last : d->keys, WEFT_KEY_TILE)};
}

// One row of each head's mask, for the block's queries.
static weft_box mask_lines(const weft_descriptor *d, const weft_block *block) {
    const weft_attention_place *at = &block->place;
    const int64_t head = at->query_row / d->queries;
    const int64_t mask =
        d->mask_stride ? head / d->heads_per_mask * d->mask_stride % d->mask_bytes : 0;
    const bool own_masks = d->heads_per_mask == 1;
    if (d->mask_has_one_query) {
        return weft_box_of_lines(mask + 4 * at->tile, own_masks ? weft_heads_in_block(d, at) : 1, 4,
                                 d->mask_stride, WEFT_SHORT_LINE_BYTES);
    }
    const int64_t bytes = 4 * weft_positions_in_block(d, at);
    return weft_box_of_lines(mask + 4 * (at->tile * d->queries + at->query_row % d->queries),
                             weft_heads_in_block(d, at), bytes, own_masks ? d->mask_stride : 0,
                             bytes);
}

static weft_box box(const weft_descriptor *d, const weft_block *block, weft_target target) {
    const weft_attention_place *at = &block->place;
    const int64_t key_row = at->key_row + at->tile * WEFT_KEY_TILE;
    const int64_t value_row = at->key_row / d->keys * weft_stored_length(d->value_format, d->keys) +
                              at->tile * WEFT_KEY_TILE;
    const int64_t query_stride = weft_stored_length(d->input_format, d->key_size);
    const int64_t key_stride = weft_stored_length(d->weight_format, d->key_size);
    switch (target) {
    case WEFT_TARGET_INPUT:
        return weft_box_of_lines(at->query_row * query_stride, block->pixels, d->key_size,
                                 query_stride, d->input_pitch_1);
    case WEFT_TARGET_WEIGHT:
        return weft_box_of_lines(key_row * key_stride, at->keys, d->key_size, key_stride,
                                 d->weight_pitch_0);
    case WEFT_TARGET_VALUE:
        return weft_box_of_lines(value_row * d->value_size, d->value_size, at->keys,
                                 weft_stored_length(d->value_format, at->keys), WEFT_KEY_TILE);
    case WEFT_TARGET_SCORES:
        return weft_box_of_lines(
            (at->tile * d->block_queries + at->first_query) * WEFT_SCORE_ROW_BYTES, at->queries,
            4 * at->keys, WEFT_SCORE_ROW_BYTES, WEFT_SCORE_ROW_BYTES);
    default:
        return mask_lines(d, block);
    }
}

static int64_t output_index(const weft_descriptor *d, const weft_block *block, int64_t pixel) {
    return (block->place.query_row + pixel) * d->value_size;
}

static int64_t output(const weft_descriptor *d, const weft_block *block, int64_t pixel) {
    const weft_attention_place *at = &block->place;
    return block->kind == WEFT_DRAIN_SCORES
               ? d->score_address + (at->tile * d->block_queries + pixel) * WEFT_SCORE_ROW_BYTES
               : d->output_address + output_index(d, block, pixel);
}

static int64_t result_count(const weft_descriptor *d) {
    return (int64_t)d->key_heads * d->heads_per_key_head * d->queries * d->value_size;
}

static uint32_t zero_point_byte(const weft_descriptor *d) {
    return d->value_zero_point;
}

static bool results_in_order(const weft_descriptor *d) {
    return !weft_spills(d);
}

const weft_operator weft_attention_operator = {
    .operand = operand,
    .compute = compute,
    .matches = weft_attention_matches,
    .box = box,
    .output = output,
    .output_index = output_index,
    .always_int8 = true,
    .result_count = result_count,
    .zero_point_byte = zero_point_byte,
    .results_in_order = results_in_order,
};
