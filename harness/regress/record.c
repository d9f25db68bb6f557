#include "harness/regress/record.h"

#include <inttypes.h>
#include <math.h>

#include "harness/base/hash.h"
#include "harness/base/json.h"
#include "harness/regress/generate.h"
#include "harness/report/divergence.h"
#include "harness/report/json.h"

static uint64_t result_hash(const weft_case_outcome *outcome) {
    const weft_counters *counters = &outcome->result.verdict.rtl.counters;
    uint64_t hash = outcome->values_hash;
    for (int counter = 0; counter < WEFT_COUNTER_COUNT; counter++)
        hash = weft_hash_number(hash, counters->value[counter]);
    for (int pe = 0; pe < WEFT_MAX_PES; pe++)
        hash = weft_hash_number(hash, counters->clock_edges[pe]);
    return hash;
}

static const char *fullness(const weft_case *c) {
    const int64_t product = c->operands[0].density * c->operands[1].density;
    return product == 0                                      ? "empty"
           : product < WEFT_FULL_DENSITY * WEFT_FULL_DENSITY ? "sparse"
                                                             : "full";
}

// Against the hardware's window, and the share of a buffer that a tile's columns get.
static const char *sum_length(const weft_case *c) {
    const int64_t *size = c->size;
    const int64_t length = weft_case_uses(c, WEFT_SIZE_KEY_SIZE)
                               ? size[WEFT_SIZE_KEY_SIZE]
                               : size[WEFT_SIZE_CHANNELS] * size[WEFT_SIZE_FILTER_HEIGHT] *
                                     size[WEFT_SIZE_FILTER_WIDTH];
    if (length <= WEFT_WINDOW)
        return "one window";
    return length * c->options.array.columns > c->options.buffer_size ? "past buffer" : "windows";
}

static json_t *features_json(const weft_case *c, const weft_task_result *result) {
    static const char *const masks[] = {
#define NAME(name) name,
        WEFT_MASK_NAMES(NAME)};
    json_t *features = json_pack("{ss ss}", "op", weft_case_kind(c), "array",
                                 weft_options_get(&c->options, WEFT_OPTION_ARRAY).text);
    int failed = 0;
#define ADD(name, value) failed |= json_object_set_new(features, name, json_string(value))
    for (weft_option option = 0; option < WEFT_OPTION_COUNT; option++)
        if (option != WEFT_OPTION_FORMAT && weft_option_applies(option, c) &&
            weft_option_choices(option).count > 0)
            ADD(weft_option_describe(option)->name, weft_options_get(&c->options, option).text);
    ADD("back-pressure", c->options.back_pressure ? "some" : "none");
    if (result->is_loaded && !c->is_network) {
        ADD("input format", weft_format_name(result->formats[WEFT_OPERAND_INPUT]));
        ADD("weight format", weft_format_name(result->formats[WEFT_OPERAND_WEIGHT]));
    }
    if (!c->is_network) {
        ADD("operands", fullness(c));
        ADD("sum", sum_length(c));
    }
    if (weft_case_forms[c->op].mask.key)
        ADD("mask", c->window ? "window" : masks[c->mask]);
    if (!weft_operator_of(c)->always_int8)
        ADD("result", c->requant ? "int8" : result->verdict.wrapped ? "wrapped" : "int32");
    if (!failed)
        return features;
    json_decref(features);
    return NULL;
}

json_t *weft_case_record(int64_t number, const weft_case *c, const weft_case_outcome *outcome) {
    const weft_side *rtl = &outcome->result.verdict.rtl;
    return json_pack(
        "{sI sb sn so so so so sf}", "case", (json_int_t)number, "passed",
        weft_case_failure(outcome) == WEFT_MISMATCH_NONE, "mismatch", "features",
        features_json(c, &outcome->result), "workload_hash", weft_json_hash(outcome->workload_hash),
        "result_hash", weft_json_hash(result_hash(outcome)), "cycles",
        rtl->finished ? json_integer((json_int_t)rtl->counters.value[WEFT_COUNTER_CYCLES])
                      : json_null(),
        "seconds", round(outcome->seconds * 1e4) / 1e4);
}

bool weft_record_add_layer(json_t *record, const weft_case *c, const weft_case_outcome *outcome) {
    char name[32];
    snprintf(name, sizeof name, "case %" PRId64, weft_record_number(record));
    weft_outline outline = outcome->outline;
    for (int operand = 0; operand < outline.operand_count; operand++)
        outline.keys[operand] = outcome->keys[operand];
    json_t *layer = weft_json_layer(name, weft_case_kind(c), &outline, &outcome->result, "");
    json_object_del(layer, "mismatch");
    json_object_del(layer, "seconds");
    return json_object_set_new(record, "layer", layer) == 0;
}

bool weft_record_is_valid(json_t *record) {
    json_int_t number;
    int passed;
    json_t *features, *value;
    const char *name;
    if (json_unpack(record, "{sI sb so}", "case", &number, "passed", &passed, "features",
                    &features) != 0 ||
        !json_is_object(features))
        return false;
    json_object_foreach(features, name, value) {
        if (!json_is_string(value))
            return false;
    }
    return true;
}

void weft_record_print_failure(FILE *stream, const json_t *record) {
    fprintf(stream, "case %" PRId64 ": ", weft_record_number(record));
    weft_print_mismatch(stream, json_object_get(record, "mismatch"));
}

void weft_record_print_shrunk(FILE *stream, const json_t *record) {
    const json_t *shrunk = json_object_get(record, "shrunk");
    if (!shrunk)
        return;
    fprintf(stream, "case %" PRId64 ", shrunk: ", weft_record_number(record));
    weft_print_mismatch(stream, json_object_get(shrunk, "mismatch"));
    fputs(weft_text_at(shrunk, "listing"), stream);
}

void weft_record_print_both(FILE *stream, const json_t *record) {
    weft_record_print_failure(stream, record);
    weft_record_print_shrunk(stream, record);
}

void weft_write_rerun_comment(FILE *stream, const char *rerun) {
    fputs("# ", stream);
    for (; *rerun; rerun++) // YAML takes no other bytes for certain, even in a comment
        fputc(*rerun >= ' ' && *rerun <= '~' ? *rerun : '?', stream);
    fputc('\n', stream);
}
