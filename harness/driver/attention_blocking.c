// More queries in a block fetch the keys and values less often; fewer follow a mask more closely.
// Each size is tried with each layout of Q and K, and each format that is free.
#include "golden/job/attention.h"
#include "golden/job/banks.h"
#include "harness/driver/attention_cost.h"
#include "harness/driver/layout.h"
#include "harness/driver/transfer.h"

typedef struct {
    weft_problem problem;
    const weft_planning *planning;
    weft_storage_list storages[WEFT_ATTENTION_OPERANDS];
    double value_density;
    weft_plan best;
} search;

// Where the rows of Q and K lie in their buffers.
typedef struct {
    uint32_t pitch;
    weft_banking banking[2];
} layout;

static layout layout_with(int64_t pitch, int64_t size, weft_array array) {
    const int64_t offsets = pitch | WEFT_SLICE;
    weft_readers readers = {array.rows, pitch, size, WEFT_SLICE, offsets & -offsets};
    const weft_banking of_queries = weft_choose_banking(&readers, array);
    readers.count = array.columns;
    return (layout){(uint32_t)pitch, {of_queries, weft_choose_banking(&readers, array)}};
}

static void try_formats(search *state, weft_descriptor *trial, const weft_attention_work *work,
                        const layout *laid) {
    const weft_storage_list *lists = state->storages;
    weft_attention_operands operands = {
        .value_density = state->value_density,
        .fetches = {laid->banking[0].cycles, laid->banking[1].cycles}};
    const int choices =
        lists[WEFT_QUERIES].count * lists[WEFT_KEYS].count * lists[WEFT_VALUES].count;
    for (int choice = 0; choice < choices; choice++) {
        for (int operand = 0, rest = choice; operand < WEFT_ATTENTION_OPERANDS; operand++) {
            operands.storages[operand] = lists[operand].at[rest % lists[operand].count];
            rest /= lists[operand].count;
        }
        trial->input_format = operands.storages[WEFT_QUERIES].format;
        trial->weight_format = operands.storages[WEFT_KEYS].format;
        trial->value_format = operands.storages[WEFT_VALUES].format;
        const weft_estimate found =
            weft_estimate_attention(trial, work, &operands, state->planning);
        if (weft_cost_of(found) < state->best.cost) {
            state->best = (weft_plan){*trial, found, weft_cost_of(found)};
        }
    }
}

static void try_block(search *state, weft_descriptor trial, int64_t queries, const layout *layouts,
                      int layout_count) {
    const weft_array array = state->planning->array;
    const int64_t slots =
        weft_divide_up(queries, array.rows) * weft_divide_up(trial.keys, WEFT_KEY_TILE);
    trial.block_queries = (uint32_t)queries;
    trial.block_heads = queries > trial.queries ? trial.block_queries / trial.queries : 0;
    trial.spill_scores = trial.three_passes && slots > weft_score_slots(array);
    weft_attention_work work = {0};
    for (const layout *laid = layouts; laid < layouts + layout_count; laid++) {
        trial.input_pitch_1 = trial.weight_pitch_0 = laid->pitch;
        trial.input_bank_shift = (uint32_t)laid->banking[0].shift;
        trial.weight_bank_shift = (uint32_t)laid->banking[1].shift;
        if (!weft_accept_blocking(&trial, state->problem, array)) {
            continue;
        }
        if (work.blocks == 0) {
            work = weft_sample_attention(&trial, state->problem.attention, array);
        }
        try_formats(state, &trial, &work, laid);
    }
}

void weft_choose_attention_blocks(weft_descriptor *descriptor, weft_problem problem,
                                  const weft_planning *planning) {
    const weft_attention *attention = problem.attention;
    const weft_array array = planning->array;
    const bool *is_free = planning->is_format_free;
    const weft_tensor *value = attention->value.tensor;
    search state = {
        problem,
        planning,
        {weft_storages_for(attention->query.tensor, descriptor->input_format,
                           is_free[WEFT_TARGET_INPUT], array),
         weft_storages_for(attention->key.tensor, descriptor->weight_format,
                           is_free[WEFT_TARGET_WEIGHT], array),
         weft_storages_for(value, descriptor->value_format, is_free[WEFT_TARGET_VALUE], array)},
        (double)weft_tensor_nonzeros(value) / (double)weft_tensor_size(value),
        {*descriptor, .cost = INFINITY},
    };

    // Rows that follow one another load as one run, and rows that begin a slot read the fastest.
    const int64_t size = descriptor->key_size, queries = descriptor->queries;
    const int64_t unit = size > WEFT_PAIR_BYTES ? WEFT_SLICE : WEFT_PAIR_BYTES;
    const layout layouts[] = {layout_with(size, size, array),
                              layout_with(weft_divide_up(size, unit) * unit, size, array)};
    // Whole strips of one head, and then whole heads.
    const int64_t most = weft_least((int64_t)WEFT_BLOCK_STRIPS * array.rows,
                                    descriptor->heads_per_key_head * queries);
    for (int64_t block = weft_least(array.rows, queries); block <= most;
         block = block < queries ? weft_least(block + array.rows, queries) : block + queries) {
        try_block(&state, *descriptor, block, layouts, size % unit == 0 ? 1 : 2);
    }
    *descriptor = state.best.descriptor;
}
