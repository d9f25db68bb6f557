#include "golden/job/outside.h"

#include <stddef.h>

enum { OUTSIDE_CODE = 255 };

#define WORD(name) name,

static struct {
    weft_outside_engine engine;
    weft_dataflow_limits limits;
} rows[WEFT_MAX_OUTSIDE_ENGINES];
static const char *names[WEFT_MAX_DATAFLOWS + 1] = {WEFT_DATAFLOW_NAMES(WORD)};
static int added;

static weft_geometry wide_geometry(weft_array array) {
    weft_geometry geometry = weft_one_sum_in_each_pe(array);
    geometry.drain_filters = weft_drain_width(array.columns);
    return geometry;
}

int weft_add_outside_engine(const weft_outside_engine *engine) {
    if (added == WEFT_MAX_OUTSIDE_ENGINES) {
        return -1;
    }
    rows[added].engine = *engine;
    rows[added].limits = *weft_limits_of(WEFT_PLAINEST_DATAFLOW);
    rows[added].limits.never_skips = !engine->skips;
    rows[added].limits.takes_maximum = false;
    rows[added].limits.geometry = engine->drains_wide ? wide_geometry : weft_one_sum_in_each_pe;
    names[WEFT_DATAFLOW_COUNT + added] = rows[added].engine.name;
    return WEFT_DATAFLOW_COUNT + added++;
}

const weft_outside_engine *weft_outside_engine_of(weft_dataflow dataflow) {
    const int index = (int)dataflow - WEFT_DATAFLOW_COUNT;
    return index >= 0 && index < added ? &rows[index].engine : NULL;
}

const weft_dataflow_limits *weft_outside_limits_of(weft_dataflow dataflow) {
    return &rows[dataflow - WEFT_DATAFLOW_COUNT].limits;
}

int weft_dataflow_count(void) {
    return WEFT_DATAFLOW_COUNT + added;
}

const char *const *weft_dataflow_names(void) {
    return names;
}

int weft_hardware_code(weft_dataflow dataflow) {
    return weft_outside_engine_of(dataflow) ? OUTSIDE_CODE : (int)dataflow;
}

bool weft_has_rules(weft_dataflow dataflow) {
    const weft_outside_engine *outside = weft_outside_engine_of(dataflow);
    return !outside || outside->rules;
}
