#include "harness/driver/bad_descriptors.h"

#include "golden/formats/image.h"
#include "golden/job/attention.h"
#include "harness/driver/operator.h"

static void break_common_rules(weft_breaker *b) {
    WEFT_EXCEED(op, WEFT_OP_COUNT - 1, 2);
    WEFT_EXCEED(mode, WEFT_MODE_COUNT - 1, 2);
    WEFT_EXCEED(input_format, WEFT_FORMAT_COUNT - 1, 3);
    WEFT_EXCEED(weight_format, WEFT_FORMAT_COUNT - 1, 3);
    WEFT_MISALIGN(input_address);
    WEFT_MISALIGN(weight_address);
    WEFT_MISALIGN(bias_address);
    WEFT_MISALIGN(multiplier_address);
    WEFT_MISALIGN(shift_address);
}

static void break_output_rules(weft_breaker *b) {
    const weft_descriptor *good = b->good;
    if (good->output_format == WEFT_FORMAT_DENSE) {
        weft_add_fault(b, "a dense result that is staged")->stage_results = 1;
        return;
    }
    WEFT_ZERO(result_count);
    WEFT_MISALIGN(image_address);
    WEFT_MISALIGN(output_address);
    weft_add_fault(b, "a format that results cannot have")->output_format = (uint32_t)WEFT_PICK(
        &b->random, WEFT_FORMAT_CSR, WEFT_FORMAT_TWO_OF_FOUR, WEFT_FORMAT_COUNT);

    const uint32_t more = good->result_count + (uint32_t)b->array.bus_bytes;
    if (weft_encodes_directly(good) &&
        weft_table_bytes(good->output_format, more) ==
            weft_table_bytes(good->output_format, good->result_count))
        weft_add_fault(b, "a `result_count` above the result's size")->result_count = more;
}

static void zero_conv_sizes(weft_breaker *b) {
    WEFT_ZERO(batch);
    WEFT_ZERO(height);
    WEFT_ZERO(width);
    WEFT_ZERO(groups);
    WEFT_ZERO(channels);
    WEFT_ZERO(filters);
    WEFT_ZERO(filter_height);
    WEFT_ZERO(filter_width);
    WEFT_ZERO(output_height);
    WEFT_ZERO(output_width);
    WEFT_ZERO(stride_height);
    WEFT_ZERO(stride_width);
    WEFT_ZERO(dilation_height);
    WEFT_ZERO(dilation_width);
    WEFT_ZERO(block_batch);
    WEFT_ZERO(block_height);
    WEFT_ZERO(block_width);
    WEFT_ZERO(block_groups);
    WEFT_ZERO(block_filters);
    WEFT_ZERO(block_filter_height);
    WEFT_ZERO(block_filter_width);
    WEFT_ZERO(block_channels);
}

// A copy to which a residual or a table could be added.
static weft_descriptor *add_finishing(weft_breaker *b, const char *fault) {
    weft_descriptor *d = weft_add_fault(b, fault);
    d->requantise = 1;
    d->residual_address = d->output_address;
    return d;
}

static void break_finishing_rules(weft_breaker *b) {
    const uint32_t byte =
        1U << weft_draw(&b->random, 0, weft_lowest_one((uint64_t)b->array.bus_bytes) - 1);
    weft_descriptor *d = add_finishing(b, "a residual at another byte of a beat than the result");
    d->adds_residual = 1;
    d->residual_address ^= byte;
    d = add_finishing(b, "`total_clamp_low` above `total_clamp_high`");
    d->adds_residual = 1;
    d->total_clamp_low = 0;
    d->total_clamp_high = UINT8_MAX;
    d = add_finishing(b, "a residual for an int32 result");
    d->adds_residual = 1;
    d->requantise = 0;
    d = add_finishing(b, "a misaligned `table_address`");
    d->has_table = 1;
    d->table_address |= byte;
    d = add_finishing(b, "a table for an int32 result");
    d->has_table = 1;
    d->requantise = 0;
}

static weft_descriptor *add_maximum(weft_breaker *b, const char *fault) {
    weft_descriptor *d = weft_add_fault(b, fault);
    d->reduction = WEFT_REDUCER_MAX;
    d->has_bias = 0;
    d->input_zero_point = d->input_unsigned ? 0 : (uint8_t)INT8_MIN;
    return d;
}

static void break_maximum_rules(weft_breaker *b) {
    add_maximum(b, "a maximum and a bias")->has_bias = 1;
    add_maximum(b, "a maximum of inputs that may be negative")->input_zero_point ^=
        1U << weft_draw(&b->random, 0, 7);
    if (!weft_limits_of(b->array.dataflow)->takes_maximum)
        add_maximum(b, "a maximum, in a build without it");
}

// Cut to 16 bits, these counts would be 0.
static void overflow_block_counts(weft_breaker *b) {
    weft_descriptor *d = weft_add_small_fault(b, "a block that sees 65,536 lines");
    d->output_height = d->block_height = 2;
    d->stride_height = UINT16_MAX;
    d->height = UINT16_MAX + 1;
    d->pad_top = 0;
    d = weft_add_small_fault(b, "a block of 65,536 pixels");
    d->batch = d->block_batch = d->output_height = d->block_height = 256;
}

void weft_break_conv_rules(weft_breaker *b) {
    const weft_descriptor *good = b->good;
    if (good->output_format != WEFT_FORMAT_DENSE)
        weft_add_fault(b, "a compressed int32 result")->requantise = 0;
    zero_conv_sizes(b);
    break_finishing_rules(b);
    break_maximum_rules(b);
    overflow_block_counts(b);
    weft_host_engine_of(b->array)->break_limits(b);

    weft_descriptor *d = weft_add_fault(b, "`clamp_low` above `clamp_high`");
    const int64_t high = weft_draw(&b->random, INT8_MIN, INT8_MAX - 1);
    d->requantise = 1;
    d->clamp_high = (uint8_t)high;
    d->clamp_low = (uint8_t)WEFT_PICK(&b->random, high + 1, INT8_MAX);

    d = weft_add_small_fault(b, "several groups in a block, without all their filters");
    d->block_groups = d->filters = 2;
    d = weft_add_small_fault(b, "several groups in a block, without all their channels");
    d->block_groups = d->channels = 2;
    d = weft_add_small_fault(b, "too many filters in a block");
    d->filters = d->block_filters = 1 + (uint32_t)weft_stored_filters(good);
    if (good->filters > 1 && good->block_filters > 1)
        weft_add_fault(b, "a box that ends past its buffer")->weight_pitch_0 =
            (uint32_t)weft_box_room(b->array);

    if (!weft_limits_of(b->array.dataflow)->runs[WEFT_OP_ATTENTION]) {
        *weft_add_fault(b, "attention, in a build without it") =
            (weft_descriptor){.op = WEFT_OP_ATTENTION,
                              .key_heads = 1,
                              .heads_per_key_head = 1,
                              .queries = 1,
                              .keys = 1,
                              .key_size = 1,
                              .value_size = 1,
                              .block_queries = 1,
                              .logit_shift = 2};
    }
}

void weft_break_attention_rules(weft_breaker *b) {
    if (b->good->output_format != WEFT_FORMAT_DENSE) {
        weft_descriptor *d = weft_add_fault(b, "spilled scores and a result that is not staged");
        d->three_passes = d->spill_scores = 1;
        d->stage_results = 0;
    }
    const uint32_t rows = (uint32_t)b->array.rows;
    weft_add_fault(b, "attention with a bias")->has_bias = 1;
    weft_add_fault(b, "attention with `requantise`")->requantise = 1;
    weft_add_fault(b, "attention with a maximum")->reduction = WEFT_REDUCER_MAX;
    weft_add_fault(b, "attention with a residual")->adds_residual = 1;
    weft_add_fault(b, "attention with a table")->has_table = 1;
    weft_add_fault(b, "`logit_shift` 1")->logit_shift = 1;
    WEFT_EXCEED(value_format, WEFT_FORMAT_COUNT - 1, 3);
    WEFT_EXCEED(mask, WEFT_MASK_COUNT - 1, 2);
    WEFT_EXCEED(key_size, WEFT_MAX_HEAD_SIZE, 9);
    WEFT_EXCEED(value_size, WEFT_MAX_HEAD_SIZE, 9);
    WEFT_EXCEED(block_queries, WEFT_BLOCK_STRIPS * rows, 8);
    WEFT_MISALIGN(value_address);
    WEFT_MISALIGN(mask_address);
    WEFT_MISALIGN(score_address);
    WEFT_ZERO(key_heads);
    WEFT_ZERO(heads_per_key_head);
    WEFT_ZERO(queries);
    WEFT_ZERO(keys);
    WEFT_ZERO(key_size);
    WEFT_ZERO(value_size);
    WEFT_ZERO(block_queries);
    weft_add_fault(b, "queries that end past their half of the buffer")->input_pitch_1 =
        (uint32_t)weft_box_room(b->array) / b->good->block_queries + 1;

    weft_descriptor *d = weft_add_fault(b, "more heads than a block holds");
    d->block_heads = (uint32_t)weft_greatest(d->block_queries / d->queries + 1, 2);

    d = weft_add_fault(b, "more scores than fit on chip");
    const int64_t strips = weft_divide_up(d->block_queries, rows);
    d->three_passes = 1;
    d->spill_scores = 0;
    d->keys = (uint32_t)(weft_score_slots(b->array) / strips * WEFT_KEY_TILE + 1);

    const int most_values = weft_partial_steps(b->array) / WEFT_BLOCK_STRIPS;
    if (most_values < WEFT_MAX_HEAD_SIZE) {
        d = weft_add_fault(b, "more numerators than fit on chip");
        d->block_queries = (WEFT_BLOCK_STRIPS - 1) * rows + 1;
        d->value_size = (uint32_t)most_values + 1;
        d->three_passes = 0;
    }
}

void weft_break_descriptor(const weft_descriptor *good, weft_array array, uint64_t seed,
                           weft_bad_descriptors *bad) {
    weft_breaker b = {good, weft_with_defaults(array), weft_random_stream(seed, "bad descriptors"),
                      bad};
    bad->count = 0;
    break_common_rules(&b);
    break_output_rules(&b);
    weft_planners[good->op]->break_rules(&b);
}
