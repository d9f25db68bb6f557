// docs/timing.md, "Blocks": the walker of a convolution, which has no other unit of its own.
#include "golden/job/conv.h"
#include "golden/job/dataflow.h"
#include "golden/kernels/requant.h"
#include "golden/timing/operator.h"

typedef struct {
    const weft_context *job;
    weft_queue *queues;
    int64_t blocks, pushed;
    int64_t free;    // the cycle after the last push
    bool drains_all; // blocks, because the storer keeps their partial sums
    bool continues;  // the next block adds to those
} conv_walker;

static weft_status open_walker(void *state, const weft_context *job,
                               const weft_operator_ports *ports) {
    *(conv_walker *)state = (conv_walker){
        job, ports->queues, .blocks = weft_block_count(job->descriptor),
        .drains_all = weft_geometry_of(job->descriptor, job->array).partial_steps > 0};
    return WEFT_OK;
}

static bool walk(void *state) {
    conv_walker *walker = state;
    const int64_t before = walker->pushed;
    for (; walker->pushed < walker->blocks; walker->pushed++) {
        int64_t cycle = walker->free + WEFT_GEOMETRY_CYCLES - 1;
        if (!weft_wait_for_queues(walker->queues, &cycle)) {
            break;
        }
        weft_block block = weft_block_at(walker->job->descriptor, walker->pushed);
        if (walker->drains_all) {
            block.enters[WEFT_QUEUE_DRAIN] = true;
            block.continues = walker->continues;
            walker->continues = !block.enters[WEFT_QUEUE_WRITE];
        }
        weft_push_block(walker->job, walker->queues, &block, cycle);
        walker->free = cycle + 1;
    }
    return walker->pushed > before;
}

static uint32_t constant(void *state, weft_target target, const weft_attention_place *place,
                         int64_t index) {
    (void)place;
    const weft_conv *conv = ((const conv_walker *)state)->job->problem.conv;
    const int32_t *tables[] = {conv->bias, conv->requant.multiplier, conv->requant.shift};
    return (uint32_t)tables[target - WEFT_TARGET_BIAS][index];
}

static int32_t result(void *state, const weft_tile *tile, int64_t filter, uint32_t sum,
                      weft_event event) {
    const weft_conv *conv = ((const conv_walker *)state)->job->problem.conv;
    return weft_conv_requantised(conv, tile->block->first_filter + filter, weft_wrap(sum),
                                 event.output, &(weft_conv_summary){0});
}

const weft_operator_rules weft_conv_rules = {
    .state_bytes = sizeof(conv_walker),
    .open = open_walker,
    .run = walk,
    .values = {.word = constant, .result = result},
};
