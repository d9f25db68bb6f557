// What happens in which cycle. docs/timing.md gives the rule behind each kind.
#ifndef WEFT_TIMING_EVENT_H
#define WEFT_TIMING_EVENT_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// X(kind, name, unit, what `place` is, what `at` is, what `value` is); "" where a field is unused
// and 0. Within a cycle, a kind can be the cause of a later one, and never of an earlier one.
// clang-format off
#define WEFT_EVENT_KINDS(X) \
    X(BLOCK,       "block",       "block walker",   "",       "output address", "queue mask") \
    X(RUN,         "run",         "box walker",     "target", "coordinate",     "length") \
    X(STREAM,      "stream",      "run locator",    "target", "address",        "bytes") \
    X(READ_BURST,  "read burst",  "read port",      "ID",     "address",        "beats") \
    X(DECODE,      "decode",      "decoder",        "target", "",               "bytes") \
    X(PAYLOAD,     "payload",     "decoder",        "target", "buffer address", "value") \
    X(FILL,        "fill",        "expander",       "target", "buffer address", "value") \
    X(FETCH,       "fetch",       "slice issue",    "",       "",               "closes") \
    X(WINDOW,      "window",      "slice walker",   "",       "filter offset",  "position") \
    X(TILE,        "tile",        "tile builder",   "",       "row mask",       "column mask") \
    X(PROJECT,     "project",     "projection",     "reader", "buffer address", "lane mask") \
    X(OPERAND,     "operand",     "operand buffer", "reader", "lane",           "value") \
    X(WEIGHT,      "weight",      "split",          "row",    "coordinate",     "value") \
    X(SELECT,      "activation",  "selector",       "PE",     "",               "value") \
    X(STEP,        "step",        "step issue",     "",       "channel",        "positions") \
    X(ELEMENT,     "element",     "patch",          "reader", "",               "value") \
    X(SCATTER,     "scatter",     "crossbar",       "PE",     "",               "accumulator") \
    X(MATCH,       "match",       "intersection",   "PE",     "",               "lane") \
    X(PE_STATE,    "PE state",    "PE control",     "PE",     "",               "state") \
    X(GATE_EDGE,   "gate edge",   "clock gate",     "gate",   "",               "") \
    X(CLOCK_EDGE,  "clock edge",  "clock gate",     "PE",     "",               "") \
    X(MAC,         "MAC",         "multiplier",     "PE",     "",               "sum") \
    X(PRODUCT,     "product",     "multiplier",     "PE",     "",               "product") \
    X(PARTIAL_SUM, "partial sum", "accumulators",   "column", "",               "sum") \
    X(ADDITION,    "addition",    "accumulators",   "bank",   "word",           "sum") \
    X(DRAIN,       "drain",       "drain",          "",       "",               "column") \
    X(SUM,         "sum",         "drain",          "row",    "lane",           "sum") \
    X(KEPT_SUM,    "kept sum",    "partial sums",   "row",    "",               "sum") \
    X(SOFTMAX,     "softmax job", "softmax",        "",       "strip",          "step") \
    X(PROBABILITY, "probability", "exponential",    "row",    "key",            "probability") \
    X(DENOMINATOR, "denominator", "softmax",        "row",    "",               "value") \
    X(NUMERATOR,   "numerator",   "numerators",     "row",    "",               "value") \
    X(RESULT,      "result",      "requantiser",    "row",    "lane",           "result") \
    X(FRAGMENT,    "fragment",    "packer",         "row",    "",               "beat address") \
    X(FINISHED,    "finished",    "finisher",       "",       "address",        "result") \
    X(WRITE_BURST, "write burst", "write port",     "",       "address",        "beats") \
    X(WRITE_BYTE,  "write byte",  "packer",         "",       "address",        "byte") \
    X(DONE,        "done",        "job control",    "",       "",               "outcome")
// clang-format on

typedef enum {
    WEFT_EVENT_UNWATCHED = -1, // from the RTL, in cycle 0: it cannot tell the kind in `place`
#define WEFT_EVENT_ENUMERATOR(kind, name, unit, place, at, value) WEFT_EVENT_##kind,
    WEFT_EVENT_KINDS(WEFT_EVENT_ENUMERATOR)
#undef WEFT_EVENT_ENUMERATOR
        WEFT_EVENT_KIND_COUNT
} weft_event_kind;

// A reader is a PE row, or the number of rows plus a PE column. A PE is row * columns + column.
// No two events share a cycle, kind, place and `at`.
typedef struct {
    int64_t cycle;
    weft_event_kind kind;
    int32_t place;
    int64_t at, value;
    // The elements concerned, as row-major indices of the channels-last tensors, or -1.
    // In attention they are Q, K or V, and the result.
    int64_t input, weight, output;
    bool weight_is_value;
} weft_event;

// Events come in no particular order.
typedef struct {
    void (*emit)(void *context, const weft_event *event);
    void *context;
    int64_t first_cycle, last_cycle; // events outside are left out
    bool with_zeros;                 // also tell the payloads and operands that are zero
} weft_event_sink;

typedef struct {
    const char *name, *unit, *place, *at, *value;
} weft_event_labels;

const weft_event_labels *weft_event_describe(weft_event_kind kind);

#ifdef __cplusplus
}
#endif

#endif
