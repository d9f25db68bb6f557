// The events of the cartesian engine, from a step's issue to its sums.
#include <stdlib.h>
#include <string.h>

#include "golden/engine/cartesian/state.h"
#include "golden/kernels/requant.h"

enum { POSITION_BITS = 16 };

static void tell_elements(const weft_cartesian *own, int64_t cycle, weft_target target,
                          const weft_patch_element *elements, int count) {
    const int first = target == WEFT_TARGET_INPUT ? 0 : own->job->array.rows;
    for (int lane = 0; lane < count; lane++) {
        const weft_event event = {cycle, WEFT_EVENT_ELEMENT, first + lane,
                                  .value = elements[lane].value};
        weft_tell_value(own->job, event, target, elements[lane].source);
    }
}

void weft_tell_step(weft_cartesian *own, const weft_step *step) {
    const int64_t cycle = step->issued + WEFT_CARTESIAN_ELEMENT_CYCLES;
    weft_tell(own->job, step->issued, WEFT_EVENT_STEP, 0, step->channel,
              step->input_position << POSITION_BITS | step->weight_position);
    tell_elements(own, cycle, WEFT_TARGET_INPUT, step->activations, step->rows);
    tell_elements(own, cycle, WEFT_TARGET_WEIGHT, step->weights, step->columns);
    if (own->values->count + WEFT_MAX_PES > WEFT_BANK_HISTORY) {
        weft_tell_additions(own, step->issued + WEFT_CARTESIAN_STEP_CYCLES);
    }
}

void weft_tell_product(weft_cartesian *own, const weft_pass *pass, const weft_step *step, int pe,
                       int32_t sum, weft_pe_state state) {
    weft_event event = {own->free[pe], .place = pe, .input = -1, .weight = -1, .output = -1};
    if (state == WEFT_PE_STATE_TAIL) {
        weft_tell_state(own->job, event, state, 0);
        return;
    }
    const weft_patch_element *activation = &step->activations[pe / own->job->array.columns];
    const weft_patch_element *weight = &step->weights[pe % own->job->array.columns];
    event.input = activation->source;
    event.weight = weight->source;
    if (sum >= 0) {
        const int64_t pitch = own->job->descriptor->sum_pitch;
        event.output = weft_output_index(own->job, &pass->block, sum % pitch) + sum / pitch;
        event.kind = WEFT_EVENT_SCATTER;
        event.value = sum;
        if (state != WEFT_PE_STATE_GATED) {
            weft_tell_about(own->job, event);
        }
    }
    weft_tell_state(own->job, event, state, 0);
    if (state == WEFT_PE_STATE_WASTED && own->job->descriptor->mode != WEFT_MODE_DENSE) {
        event.kind = WEFT_EVENT_CLOCK_EDGE;
        weft_tell_about(own->job, event);
    }

    event.value = (int64_t)activation->value * weight->value;
    if (state == WEFT_PE_STATE_USEFUL) {
        weft_event *product = &own->values->products[own->values->count++];
        *product = event;
        product->at = sum;
    }
    if (event.value != 0) {
        event.cycle += WEFT_MAC_CYCLES;
        event.kind = WEFT_EVENT_PRODUCT;
        weft_tell_about(own->job, event);
    }
}

static int by_cycle(const void *left, const void *right) {
    const int64_t first = ((const weft_event *)left)->cycle;
    const int64_t second = ((const weft_event *)right)->cycle;
    return (first > second) - (first < second);
}

void weft_tell_additions(weft_cartesian *own, int64_t cycle) {
    weft_sum_values *values = own->values;
    qsort(values->products, (size_t)values->count, sizeof *values->products, by_cycle);
    int added = 0;
    for (; added < values->count && values->products[added].cycle < cycle; added++) {
        weft_event event = values->products[added];
        values->sums[event.at] =
            weft_reduce(own->job->descriptor, values->sums[event.at], (uint32_t)event.value);
        event.cycle += WEFT_CARTESIAN_SUM_CYCLES;
        event.kind = WEFT_EVENT_ADDITION;
        event.value = weft_wrap(values->sums[event.at]);
        event.place = (int32_t)(event.at % own->job->array.banks);
        event.at /= own->job->array.banks;
        weft_tell_about(own->job, event);
    }
    values->count -= added;
    memmove(values->products, &values->products[added],
            (size_t)values->count * sizeof *values->products);
}
