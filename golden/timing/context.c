#include "golden/timing/context.h"

#include "golden/formats/attention.h"

int64_t weft_element_index(const weft_context *job, weft_target target, int64_t index) {
    const weft_descriptor *d = job->descriptor;
    return target == WEFT_TARGET_VALUE && index >= 0
               ? weft_untiled_value(d->keys, d->value_size, d->value_format, index)
               : index;
}

void weft_tell_value(const weft_context *job, weft_event event, weft_target target, int64_t index) {
    if (event.value == 0 &&
        !(job->events->with_zeros && index >= 0 && event.kind != WEFT_EVENT_FILL)) {
        return;
    }
    event.weight_is_value = target == WEFT_TARGET_VALUE && index >= 0;
    event.input = target == WEFT_TARGET_INPUT ? index : -1;
    event.weight = target == WEFT_TARGET_WEIGHT || event.weight_is_value
                       ? weft_element_index(job, target, index)
                       : -1;
    event.output = -1;
    weft_tell_about(job, event);
}

int64_t weft_output_index(const weft_context *job, const weft_block *block, int64_t pixel) {
    const weft_descriptor *d = job->descriptor;
    return block->kind == WEFT_DRAIN_SCORES ? -1
                                            : weft_operators[d->op]->output_index(d, block, pixel);
}
