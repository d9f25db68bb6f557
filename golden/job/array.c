#include "golden/job/array.h"

#include "golden/job/outside.h"

weft_array weft_with_defaults(weft_array array) {
    array.window = array.window ? array.window : WEFT_WINDOW;
    array.depth = array.depth ? array.depth : WEFT_WINDOW_DEPTH;
    array.buffer_bytes = array.buffer_bytes ? array.buffer_bytes : WEFT_BUFFER_BYTES;
    array.bus_bytes = array.bus_bytes ? array.bus_bytes : WEFT_BUS_BYTES;
    if ((unsigned)array.dataflow < WEFT_DATAFLOW_COUNT &&
        weft_limits_of(array.dataflow)->set_defaults) {
        weft_limits_of(array.dataflow)->set_defaults(&array);
    }
    return array;
}

static bool within(int value, int low, int high) {
    return value >= low && value <= high;
}

static bool power_of_two_within(int value, int low, int high) {
    return within(value, low, high) && (value & (value - 1)) == 0;
}

bool weft_array_exists(weft_array array) {
    return (unsigned)array.dataflow < (unsigned)weft_dataflow_count() &&
           within(array.rows, 1, WEFT_MAX_ARRAY_SIDE) &&
           within(array.columns, 1, WEFT_MAX_ARRAY_SIDE) &&
           power_of_two_within(array.window, WEFT_MIN_WINDOW, WEFT_MAX_WINDOW) &&
           power_of_two_within(array.buffer_bytes, WEFT_MIN_BUFFER_BYTES, WEFT_MAX_BUFFER_BYTES) &&
           power_of_two_within(array.bus_bytes, WEFT_MIN_BUS_BYTES, WEFT_MAX_BUS_BYTES) &&
           within(array.depth, 1, WEFT_MAX_WINDOW_DEPTH) &&
           array.window * array.depth <= WEFT_MAX_QUEUED;
}
