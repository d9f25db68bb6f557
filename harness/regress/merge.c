#include "harness/regress/merge.h"

#include "harness/regress/record.h"

static bool is_valid_case(const json_t *campaign, json_t *record) {
    (void)campaign;
    return weft_record_is_valid(record);
}

const weft_shard_kind weft_regression_shards = {.command = "regress",
                                                .plural = "regressions",
                                                .common_key = "campaign",
                                                .list_key = "cases",
                                                .number_key = "case",
                                                .stops_at_failures = true,
                                                .is_valid_entry = is_valid_case};

bool weft_merge_cases(const weft_shard_set *shards, const weft_results_style *style,
                      weft_results *results, weft_error *error) {
    if (!weft_results_open(results, style, json_incref(shards->files->common), shards->whole,
                           error))
        return false;
    for (int64_t position = 0; position < shards->whole.count; position++) {
        json_t *record = weft_shards_entry(shards, position);
        if (json_is_false(json_object_get(record, "passed")) &&
            results->failures < WEFT_PRINTED_FAILURES)
            style->print_failure(stderr, record);
        if (record && !weft_results_add(results, record, error))
            return false;
    }
    return true;
}
