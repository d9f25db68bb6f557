// docs/timing-attention.md, "Softmax".
#include <string.h>

#include "golden/timing/attention/units.h"

enum { WORD_BYTES = 8, LINE_KEYS = 4 }; // a word of a lent RAM holds two scores, or a state

static bool weighs(weft_softmax_op op) {
    return op == WEFT_SOFTMAX_ONLINE || op == WEFT_SOFTMAX_WEIGH;
}

static void tell_probabilities(const weft_softmax_unit *softmax, const weft_probabilities *tile,
                               int row, int64_t turn) {
    for (int key = 0; softmax->job->events && key < WEFT_KEY_TILE; key++) {
        if (tile->values[key] != 0) {
            weft_tell(softmax->job, turn + WEFT_SOFTMAX_PROBABILITY_CYCLES, WEFT_EVENT_PROBABILITY,
                      row, key, tile->values[key]);
        }
    }
}

// The first job to read a query's scores also counts the drain's writes of them.
static void count_words(const weft_context *job, const weft_attention_place *at, uint32_t allowed) {
    int64_t lines = 0;
    for (; allowed != 0; allowed >>= LINE_KEYS) {
        lines += allowed % (1 << LINE_KEYS) != 0;
    }
    const int64_t drained = at->op <= WEFT_SOFTMAX_MAXIMUM ? weft_divide_up(at->keys, 2) : 0;
    weft_count(job, WEFT_COUNTER_BUFFER_BYTES_READ, 2 * lines * WORD_BYTES);
    weft_count(job, WEFT_COUNTER_BUFFER_BYTES_WRITTEN,
               (drained + (at->op != WEFT_SOFTMAX_WEIGH)) * WORD_BYTES);
}

static void run_row(weft_softmax_unit *softmax, const weft_attention_place *at, int row,
                    int64_t start) {
    const int64_t query = at->first_query + softmax->query + row;
    const int64_t turn = start + (int64_t)row * WEFT_SOFTMAX_QUERY_CYCLES;
    const int64_t finish = turn + WEFT_SOFTMAX_QUERY_CYCLES + WEFT_SOFTMAX_TAIL_CYCLES;
    weft_running *running = &softmax->running[query];
    weft_factors *factors =
        &softmax->factor_values[softmax->factors->ready.count % WEFT_KEPT_STRIPS][row];
    if (at->first && at->op != WEFT_SOFTMAX_SUM && at->op != WEFT_SOFTMAX_WEIGH) {
        *running = (weft_running){0};
    } else {
        weft_count(softmax->job, WEFT_COUNTER_BUFFER_BYTES_READ, WORD_BYTES);
    }
    if (at->op == WEFT_SOFTMAX_RECIPROCAL) {
        factors->reciprocal =
            weft_softmax_reciprocal(running, softmax->job->problem.attention->gain);
        weft_tell(softmax->job, finish, WEFT_EVENT_DENOMINATOR, row, 0, factors->reciprocal);
        return;
    }

    const weft_scores scores = weft_score_keys(softmax->job, &softmax->keys, at, query);
    weft_softmax_track_maximum(softmax->constants, &scores, running);
    count_words(softmax->job, at, scores.allowed);
    if (at->op == WEFT_SOFTMAX_MAXIMUM) {
        return;
    }

    const weft_probabilities tile = weft_softmax_exponentiate(softmax->constants, &scores, running);
    const weft_merge merge = at->op == WEFT_SOFTMAX_WEIGH ? weft_softmax_place(&tile, running)
                                                          : weft_softmax_add(&tile, running);
    tell_probabilities(softmax, &tile, row, turn);
    if (at->op != WEFT_SOFTMAX_WEIGH) {
        weft_tell(softmax->job, finish, WEFT_EVENT_DENOMINATOR, row, 0, running->denominator);
    }
    if (weighs(at->op)) {
        factors->merge = merge;
        memcpy(softmax->probabilities
                   ->values[softmax->probabilities->ready.count % WEFT_KEPT_STRIPS][row],
               tile.values, sizeof tile.values);
    }
}

static bool run_strip(weft_softmax_unit *softmax, const weft_attention_place *at, int64_t start) {
    weft_timeline *released = &softmax->scores->taken;
    const bool needs_scores = at->op != WEFT_SOFTMAX_RECIPROCAL;
    const bool makes_factors = weighs(at->op) || !needs_scores;
    const int64_t slot = at->first && softmax->query == 0 ? released->count : softmax->next_slot;
    if ((needs_scores && !weft_wait(&start, &softmax->scores->filled, slot, 0)) ||
        (weighs(at->op) && !weft_wait(&start, &softmax->probabilities->taken,
                                      softmax->probabilities->ready.count - 1, 1)) ||
        (makes_factors && !weft_wait(&start, &softmax->factors->released,
                                     softmax->factors->ready.count - WEFT_FACTOR_STRIPS, 1))) {
        return false;
    }
    start += start % 2;

    const int64_t rows = weft_least(softmax->job->array.rows, at->queries - softmax->query);
    const int64_t finish = start + rows * WEFT_SOFTMAX_QUERY_CYCLES + WEFT_SOFTMAX_TAIL_CYCLES;
    weft_tell(softmax->job, start, WEFT_EVENT_SOFTMAX, 0,
              (at->first_query + softmax->query) / softmax->job->array.rows, at->op);
    for (int row = 0; row < rows; row++) {
        run_row(softmax, at, row, start);
    }
    if (needs_scores) {
        softmax->next_slot = slot + 1;
        if (weighs(at->op) || weft_spills(softmax->job->descriptor)) {
            weft_record(released, finish);
        }
    }
    if (makes_factors) {
        weft_record(&softmax->factors->ready, finish + 1);
    }
    if (weighs(at->op)) {
        weft_record(&softmax->probabilities->ready, finish + 1);
    }
    softmax->free = finish + 1;
    softmax->query = (softmax->query + rows) % at->queries;
    return true;
}

bool weft_run_softmax(weft_softmax_unit *softmax) {
    int64_t cycle = softmax->free;
    const weft_block *block = weft_head(softmax->blocks, &cycle);
    if (!block) {
        return false;
    }
    if (block->place.op == WEFT_SOFTMAX_AWAIT_MASK) {
        if (!weft_wait(&cycle, &softmax->masks->filled, softmax->masks->taken.count, 0)) {
            return false;
        }
        softmax->free = cycle + 1;
    } else if (!run_strip(softmax, &block->place, cycle)) {
        return false;
    }
    if (softmax->query == 0) {
        if (block->place.takes_mask) {
            weft_record(&softmax->masks->taken, softmax->free - 1);
        }
        weft_pop(softmax->blocks, softmax->free - 1);
    }
    return true;
}
