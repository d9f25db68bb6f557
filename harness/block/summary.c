// What a block's cases add up to. It works from their JSON, so a merge says the same as one run.
#include <math.h>

#include "harness/base/json.h"
#include "harness/block/campaign.h"
#include "harness/regress/record.h"
#include "harness/report/activity.h"

enum { SHOWN_GATES = 24 };

static bool add_ratio(json_t *totals, const char *key, const char *divisor) {
    const double ratio =
        (double)weft_integer_at(totals, "cycles") / (double)weft_integer_at(totals, divisor);
    return !json_object_get(totals, divisor) ||
           json_object_set_new(totals, key, weft_json_real(round(ratio * 1e4) / 1e4)) == 0;
}

static bool derive(json_t *totals) {
    return add_ratio(totals, "cycles_per_element", "elements") &&
           add_ratio(totals, "cycles_per_match", "matches");
}

static void print_ratio(const json_t *totals, const char *noun, const char *plural) {
    const json_int_t count = weft_integer_at(totals, plural);
    if (count > 0)
        printf("  %-20s %12" JSON_INTEGER_FORMAT "   %.3f cycles for each %s\n", plural, count,
               (double)weft_integer_at(totals, "cycles") / (double)count, noun);
}

static void print_gates(const json_t *totals) {
    json_t *gates = json_object_get(totals, "gates"), *edges;
    const json_int_t cycles = weft_integer_at(totals, "cycles");
    const char *name;
    size_t shown = 0;
    puts(json_object_size(gates) ? "gated clocks, by their rising edges:" : "no gated clocks");
    json_object_foreach(gates, name, edges) {
        const json_int_t count = json_integer_value(edges);
        const char *remark = count > cycles    ? "; it has glitches"
                             : count == cycles ? "; it never closed"
                             : count == 0      ? "; it never opened"
                                               : "";
        if (shown++ < SHOWN_GATES || *remark)
            printf("  %-20s %12" JSON_INTEGER_FORMAT "   %.1f%% of cycles gated%s\n", name, count,
                   100 * fmax(1 - (double)count / (double)cycles, 0), remark);
    }
    if (shown > SHOWN_GATES)
        printf("  --json lists all %zu\n", shown);
}

static void print_summary(const weft_results *results) {
    const json_t *totals = results->totals;
    if (weft_integer_at(totals, "cycles") == 0)
        return;
    printf("%s against %s, without stalls:\n  %-20s %12" JSON_INTEGER_FORMAT "\n",
           weft_text_at(results->campaign, "block"), weft_text_at(results->campaign, "reference"),
           "cycles", weft_integer_at(totals, "cycles"));
    print_ratio(totals, "element", "elements");
    print_ratio(totals, "match", "matches");
    print_gates(totals);
    if (results->activity) {
        putchar('\n');
        weft_print_activity(stdout, results->activity, false);
    }
}

// The shrunk form says all that is needed.
static void print_failure(FILE *stream, const json_t *record) {
    if (json_object_get(record, "shrunk"))
        weft_record_print_shrunk(stream, record);
    else
        weft_record_print_failure(stream, record);
}

const weft_results_style weft_block_results = {.command = "block",
                                               .derive = derive,
                                               .print_summary = print_summary,
                                               .print_failure = print_failure};
