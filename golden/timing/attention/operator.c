// Wires attention's units to the rest, and follows its values for events.
#include "golden/timing/operator.h"

#include "golden/formats/attention.h"
#include "golden/kernels/requant.h"
#include "golden/timing/attention/units.h"

typedef struct {
    weft_attention_walker walker;
    weft_softmax_unit softmax;
    int32_t numerators[][WEFT_MAX_HEAD_SIZE]; // of each query; only for events
} attention_units;

static weft_status open_units(void *state, const weft_context *job,
                              const weft_operator_ports *ports) {
    const weft_descriptor *d = job->descriptor;
    const weft_attention *attention = job->problem.attention;
    attention_units *units = state;
    units->walker = (weft_attention_walker){
        job, ports->queues, ports->masks, ports->scores_answered,
        .place.op = d->three_passes ? WEFT_SOFTMAX_MAXIMUM : WEFT_SOFTMAX_ONLINE};
    units->softmax =
        (weft_softmax_unit){job,
                            &ports->queues[WEFT_QUEUE_SOFTMAX],
                            ports->masks,
                            ports->scores,
                            ports->probabilities,
                            ports->factors,
                            .constants = weft_softmax_prepare(attention->scale, d->keys)};
    ports->scores->places = weft_score_slots(job->array);

    weft_source *value = &ports->sources[WEFT_TARGET_VALUE];
    const weft_status status = weft_tile_values(&attention->value, d->value_format, &value->copy);
    return status == WEFT_OK ? weft_source_open(value, &value->copy, d->value_format) : status;
}

static bool run(void *state) {
    attention_units *units = state;
    bool moved = false;
    while (weft_walk_attention(&units->walker) || weft_run_softmax(&units->softmax)) {
        moved = true;
    }
    return moved;
}

// Of the mask, or of the spilled scores.
static uint32_t word(void *state, weft_target target, const weft_attention_place *place,
                     int64_t index) {
    weft_softmax_unit *softmax = &((attention_units *)state)->softmax;
    if (target == WEFT_TARGET_MASK) {
        return weft_mask_word(softmax->job->problem.attention, index);
    }
    const int64_t query = index / WEFT_KEY_TILE % softmax->job->descriptor->block_queries;
    return (uint32_t)weft_score_keys(softmax->job, &softmax->keys, place, query)
        .scores[index % WEFT_KEY_TILE];
}

static int32_t result(void *state, const weft_tile *tile, int64_t filter, uint32_t sum,
                      weft_event event) {
    attention_units *units = state;
    const weft_softmax_unit *softmax = &units->softmax;
    const weft_attention *attention = softmax->job->problem.attention;
    const weft_block *block = tile->block;
    if (block->kind == WEFT_DRAIN_SCORES) {
        return weft_wrap(sum);
    }
    const weft_factors *factors =
        &softmax->factor_values[softmax->factors->released.count % WEFT_KEPT_STRIPS][event.place];
    int32_t *numerator = &units->numerators[tile->first_pixel + event.place][filter];
    if (block->kind == WEFT_DRAIN_DIVIDE) {
        return weft_softmax_divide(*numerator, factors->reciprocal, attention->gain,
                                   attention->value.zero_point);
    }
    *numerator =
        weft_softmax_merge(block->place.first ? 0 : *numerator, weft_wrap(sum), factors->merge);
    weft_tell_as(softmax->job, event, WEFT_EVENT_NUMERATOR, WEFT_DRAIN_CYCLES + WEFT_MERGE_CYCLES,
                 *numerator);
    return *numerator;
}

const weft_operator_rules weft_attention_rules = {
    .state_bytes = sizeof(attention_units),
    .event_bytes = sizeof(int32_t[WEFT_MAX_BLOCK_QUERIES][WEFT_MAX_HEAD_SIZE]),
    .open = open_units,
    .run = run,
    .values = {.word = word, .result = result},
};
