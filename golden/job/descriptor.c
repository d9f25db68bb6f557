#include "golden/job/descriptor.h"

#include "golden/job/dataflow.h"

#define ROW(code, name) [code] = &weft_##name##_operator,
const weft_operator *const weft_operators[WEFT_OP_COUNT] = {WEFT_OPERATORS(ROW)};

static bool fits_registers(const weft_descriptor *d, uint32_t bus_bytes) {
    uint64_t excess = 0;
#define ADD_EXCESS(field, offset, bits) excess |= (uint64_t)d->field >> (bits);
    WEFT_DESCRIPTOR_FIELDS(ADD_EXCESS)
    const uint32_t addresses = d->input_address | d->weight_address | d->bias_address |
                               d->multiplier_address | d->shift_address | d->value_address |
                               d->mask_address | d->score_address |
                               (d->output_format == WEFT_FORMAT_DENSE ? 0 : d->output_address) |
                               (d->adds_residual ? d->residual_address ^ d->output_address : 0) |
                               (d->has_table ? d->table_address : 0);
    return excess == 0 && addresses % bus_bytes == 0 && d->value_format < WEFT_FORMAT_COUNT &&
           d->mode < WEFT_MODE_COUNT && d->input_format < WEFT_FORMAT_COUNT &&
           d->weight_format < WEFT_FORMAT_COUNT;
}

static bool output_fits(const weft_descriptor *d, weft_array array) {
    if (d->output_format == WEFT_FORMAT_DENSE) {
        return !d->stage_results;
    }
    return (d->output_format == WEFT_FORMAT_BITMASK || d->output_format == WEFT_FORMAT_RLE) &&
           weft_result_bytes(d) == 1 && d->image_address % (uint32_t)array.bus_bytes == 0 &&
           d->result_count == weft_result_count(d) &&
           (d->stage_results || weft_results_come_in_order(d));
}

bool weft_descriptor_matches(const weft_descriptor *descriptor, weft_problem problem,
                             weft_array array) {
    const weft_descriptor *d = descriptor;
    array = weft_with_defaults(array);
    if (!weft_array_exists(array) || !fits_registers(d, (uint32_t)array.bus_bytes) ||
        d->op != weft_op_of(problem)) {
        return false;
    }
    const weft_dataflow_limits *limits = weft_limits_of(array.dataflow);
    return limits->runs[d->op] && (d->reduction == WEFT_REDUCER_SUM || limits->takes_maximum) &&
           weft_operators[d->op]->matches(d, problem, array) &&
           (!limits->accepts || limits->accepts(d, array)) && output_fits(d, array);
}
