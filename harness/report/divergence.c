#include "harness/report/divergence.h"

#include "harness/base/json.h"

json_t *weft_json_coordinate(const weft_coordinate *coordinate) {
    json_t *array = json_array();
    for (int rank = 0; rank < coordinate->ranks; rank++)
        array = weft_json_with_item(array, json_integer(coordinate->at[rank]));
    return array;
}

static json_t *value_json(const weft_event_text *event) {
    return event->has_value ? json_integer(event->value) : json_null();
}

static json_t *divergence_json(const weft_finding *finding) {
    json_t *elements = json_object(), *history = json_array();
    for (int i = 0; i < finding->element_count; i++)
        elements = weft_json_with(elements, finding->elements[i].tensor,
                                  weft_json_coordinate(&finding->elements[i].coordinate));
    for (int i = 0; i < finding->history_count; i++)
        history = weft_json_with_item(history, json_pack("{sI ss}", "cycle",
                                                         (json_int_t)finding->history[i].cycle,
                                                         "text", finding->history[i].text));
    return json_pack("{ss ss so so so ss ss so}", "event", finding->event, "place", finding->place,
                     "coordinates", elements, "rtl", value_json(&finding->rtl), "golden",
                     value_json(&finding->golden), "rtl_text", finding->rtl.text, "golden_text",
                     finding->golden.text, "before", history);
}

json_t *weft_json_finding(const weft_finding *finding) {
    json_t *keys =
        finding->found ? json_pack("{so}", "divergence", divergence_json(finding)) : json_object();
    if (*finding->unit)
        keys = weft_json_with(keys, "unit", json_string(finding->unit));
    if (*finding->note)
        keys = weft_json_with(keys, "note", weft_json_text(finding->note));
    if (*finding->wave)
        keys = weft_json_with(keys, "wave",
                              json_pack("{so sI sI}", "file", weft_json_text(finding->wave),
                                        "first", (json_int_t)finding->wave_first, "last",
                                        (json_int_t)finding->wave_last));
    return keys;
}

static void print_divergence(FILE *stream, const json_t *mismatch, const json_t *divergence) {
    const char *place = weft_text_at(divergence, "place");
    fprintf(stream, "  first divergence: cycle %lld, %s%s%s\n    RTL     %s\n    golden  %s\n",
            weft_integer_at(mismatch, "cycle"), weft_text_at(mismatch, "unit"), *place ? ", " : "",
            place, weft_text_at(divergence, "rtl_text"), weft_text_at(divergence, "golden_text"));
    const json_t *history = json_object_get(divergence, "before");
    if (json_array_size(history) > 0)
        fputs("  just before, on both:\n", stream);
    for (size_t i = 0; i < json_array_size(history); i++)
        fprintf(stream, "    %-6lld  %s\n", weft_integer_at(json_array_get(history, i), "cycle"),
                weft_text_at(json_array_get(history, i), "text"));
}

void weft_print_mismatch(FILE *stream, const json_t *mismatch) {
    const json_t *divergence = json_object_get(mismatch, "divergence");
    const json_t *wave = json_object_get(mismatch, "wave");
    fprintf(stream, "%s: ", weft_text_at(mismatch, "kind"));
    if (json_object_get(mismatch, "last_cycle"))
        fprintf(stream, "in cycle %lld: ", weft_integer_at(mismatch, "last_cycle"));
    fprintf(stream, "%s\n", weft_text_at(mismatch, "message"));
    if (divergence)
        print_divergence(stream, mismatch, divergence);
    else if (json_object_get(mismatch, "unit"))
        fprintf(stream, "  first divergence: cycle %lld, %s\n", weft_integer_at(mismatch, "cycle"),
                weft_text_at(mismatch, "unit"));
    if (json_object_get(mismatch, "note"))
        fprintf(stream, "  note: %s\n", weft_text_at(mismatch, "note"));
    if (wave)
        fprintf(stream, "  waveform of cycles %lld to %lld: %s\n", weft_integer_at(wave, "first"),
                weft_integer_at(wave, "last"), weft_text_at(wave, "file"));
    fprintf(stream, "  rerun: %s\n", weft_text_at(mismatch, "rerun"));
}
