#include "golden/job/dataflow.h"

#include <stdio.h>
#include <string.h>

#include "golden/fibertree/bits.h"
#include "golden/job/descriptor.h"
#include "golden/job/outside.h"

const weft_dataflow_limits *weft_limits_of(weft_dataflow dataflow) {
#define ROW(code, name) [WEFT_DATAFLOW_##code] = &weft_##name##_limits,
    static const weft_dataflow_limits *const table[WEFT_DATAFLOW_COUNT] = {WEFT_DATAFLOWS(ROW)};
    return dataflow < WEFT_DATAFLOW_COUNT ? table[dataflow] : weft_outside_limits_of(dataflow);
}

weft_mode weft_mode_in_effect(weft_dataflow dataflow, weft_mode mode) {
    return mode == WEFT_MODE_SKIP && weft_limits_of(dataflow)->never_skips ? WEFT_MODE_GATE : mode;
}

static weft_dataflow_list list_of(weft_op op, unsigned options) {
    weft_dataflow_list list = {""};
#define APPEND(code, name)                                                                   \
    if (weft_##name##_limits.runs[op] && !(options & ~weft_##name##_limits.options)) {       \
        const size_t used = strlen(list.text);                                               \
        snprintf(list.text + used, sizeof list.text - used, "%s" #name, used ? " or " : ""); \
    }
    WEFT_DATAFLOWS(APPEND)
    return list;
}

weft_dataflow_list weft_dataflows_running(weft_op op) {
    return list_of(op, 0);
}

weft_dataflow_list weft_dataflows_having(unsigned option) {
    return list_of(WEFT_OP_CONV, option);
}

int weft_stored_filters(const weft_descriptor *descriptor) {
    return (int)weft_least(WEFT_BLOCK_FILTERS, WEFT_STRIP_BYTES / weft_result_bytes(descriptor));
}

weft_geometry weft_geometry_of(const weft_descriptor *descriptor, weft_array array) {
    weft_geometry geometry = weft_limits_of(array.dataflow)->geometry(array);
    geometry.block_filters =
        (int)weft_least(geometry.block_filters, weft_stored_filters(descriptor));
    geometry.held_filters = (int)weft_least(geometry.held_filters, geometry.block_filters);
    return geometry;
}

int64_t weft_held_pixels(weft_geometry geometry, int64_t filters) {
    if (filters > geometry.held_filters) {
        return 0;
    }
    return geometry.partial_steps > 0 ? geometry.partial_steps / filters * geometry.strip_pixels
                                      : geometry.held_pixels;
}

int weft_filters_in_step(const weft_descriptor *descriptor, weft_geometry geometry, bool whole) {
    return descriptor->requantise && whole ? geometry.drain_filters : 1;
}

int weft_drain_width(int columns) {
    return columns == 16 ? 4 : columns >= 8 && columns % 2 == 0 ? 2 : 1;
}

int weft_partial_steps(weft_array array) {
    return array.buffer_bytes / (array.rows <= 2 ? 16 : array.rows <= 4 ? 32 : 64);
}

weft_geometry weft_one_sum_in_each_pe(weft_array array) {
    return (weft_geometry){.strip_pixels = array.rows,
                           .tile_filters = array.columns,
                           .held_pixels = weft_partial_steps(array) * array.rows,
                           .held_filters = WEFT_BLOCK_FILTERS,
                           .block_filters = WEFT_BLOCK_FILTERS,
                           .drain_filters = 1,
                           .partial_steps = weft_partial_steps(array)};
}
