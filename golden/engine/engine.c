#include "golden/engine/engine.h"

#include "golden/job/outside.h"

const weft_engine *weft_engine_of(weft_array array) {
#define ROW(code, name) [WEFT_DATAFLOW_##code] = &weft_##name##_engine,
    static const weft_engine *const table[WEFT_DATAFLOW_COUNT] = {WEFT_DATAFLOWS(ROW)};
    const weft_outside_engine *outside = weft_outside_engine_of(array.dataflow);
    if (outside && outside->rules) {
        return outside->rules;
    }
    return table[outside ? WEFT_PLAINEST_DATAFLOW : array.dataflow];
}

weft_status weft_compute(weft_problem problem, weft_array array, weft_split split, int32_t *output,
                         weft_conv_summary *summary) {
    array = weft_with_defaults(array);
    if (!weft_array_exists(array)) {
        return WEFT_INVALID;
    }
    const weft_engine *engine = weft_engine_of(array);
    return problem.conv && engine->conv_run && !problem.conv->takes_maximum
               ? engine->conv_run(problem.conv, array, split, output, summary)
               : weft_operators[weft_op_of(problem)]->compute(problem, output, summary);
}
