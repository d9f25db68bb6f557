#include "harness/regress/results.h"

#include <inttypes.h>

#include "harness/base/output.h"
#include "harness/base/spool.h"
#include "harness/regress/coverage.h"
#include "harness/regress/junit.h"
#include "harness/regress/record.h"

enum { SCHEMA = 1, DUMP_FLAGS = JSON_REAL_PRECISION(15) };

static void print_coverage(const weft_results *results) {
    weft_coverage_print(stdout, results->coverage);
}

const weft_results_style weft_regression_results = {.command = "regress",
                                                    .print_summary = print_coverage,
                                                    .print_failure = weft_record_print_both,
                                                    .prints_first_failures = true};

bool weft_results_open(weft_results *results, const weft_results_style *style, json_t *campaign,
                       weft_case_range range, weft_error *error) {
    *results = (weft_results){
        .style = style, .campaign = campaign, .range = range, .coverage = json_object()};
    if (!campaign || !results->coverage)
        return weft_fail_no_memory(error);
    results->json_cases = tmpfile();
    results->junit_cases = tmpfile();
    return (results->json_cases && results->junit_cases) || weft_fail_to_spool(error);
}

// Adds the integers in `counts`, at any depth, to those under the same keys.
static bool add_counts(json_t *totals, json_t *counts) {
    const char *key;
    json_t *count;
    json_object_foreach(counts, key, count) {
        json_t *total = json_object_get(totals, key);
        const uint64_t sum =
            (uint64_t)json_integer_value(total) + (uint64_t)json_integer_value(count);
        if (!total ? json_object_set_new(totals, key, json_deep_copy(count)) != 0
                   : json_integer_set(total, (json_int_t)sum) != 0 && !add_counts(total, count))
            return false;
    }
    return totals != NULL;
}

bool weft_results_add(weft_results *results, json_t *record, weft_error *error) {
    json_t *counts = json_object_get(record, "counts");
    if (counts && !results->totals)
        results->totals = json_object();
    if (!weft_coverage_add(results->coverage, json_object_get(record, "features")) ||
        (counts && !add_counts(results->totals, counts)))
        return weft_fail_no_memory(error);
    fputs(results->finished ? ",\n  " : "\n  ", results->json_cases);
    if (json_dumpf(record, results->json_cases, DUMP_FLAGS) != 0 ||
        !weft_junit_write_case(results->junit_cases, results->style->command, record))
        return weft_fail_to_spool(error);
    results->finished++;
    results->failures += !json_is_true(json_object_get(record, "passed"));
    results->seconds += json_number_value(json_object_get(record, "seconds"));
    return true;
}

static int64_t not_run(const weft_results *results) {
    return weft_range_size(results->range) - results->finished;
}

static bool write_json(const weft_results *results, FILE *stream) {
    const weft_case_range range = results->range;
    json_t *head = json_pack(
        "{si sb sb sO sI sI s[II] sI sI sO* sO* sO}", "schema", SCHEMA, "passed",
        !not_run(results) && !results->failures, "complete", !not_run(results), "campaign",
        results->campaign, "first", (json_int_t)range.first, "count", (json_int_t)range.count,
        "shard", (json_int_t)range.shard.index, (json_int_t)range.shard.count, "finished",
        (json_int_t)results->finished, "failures", (json_int_t)results->failures, "totals",
        results->totals, "activity", results->activity, "coverage", results->coverage);
    fputc('{', stream);
    bool ok = json_dumpf(head, stream, DUMP_FLAGS | JSON_EMBED) == 0;
    json_decref(head);
    fputs(",\n \"cases\": [", stream);
    ok = ok && weft_spool_copy(results->json_cases, stream);
    fputs("\n ]}\n", stream);
    return ok;
}

static bool write_junit(const weft_results *results, FILE *stream) {
    weft_junit_begin(stream, results->style->command, results->finished, results->failures,
                     not_run(results), results->seconds);
    const bool ok = weft_spool_copy(results->junit_cases, stream);
    weft_junit_end(stream, results->style->command, not_run(results));
    return ok;
}

static bool write_file(const weft_results *results, const char *path,
                       bool (*write)(const weft_results *, FILE *), weft_error *error) {
    weft_output output;
    if (!path || !weft_output_open(&output, path, error))
        return !path;
    if (write(results, output.stream) || ferror(output.stream))
        return weft_output_commit(&output, error);
    weft_fail_to_spool(error);
    weft_output_discard(&output);
    return false;
}

bool weft_results_finish(const weft_results *results, const char *json_path, const char *junit_path,
                         weft_error *error) {
    const weft_results_style *style = results->style;
    if (results->totals && style->derive && !style->derive(results->totals))
        return weft_fail_no_memory(error);
    // The files come first: after Ctrl-C, a pipe on standard output may have no reader left.
    const bool written = write_file(results, json_path, write_json, error) &&
                         write_file(results, junit_path, write_junit, error);
    if (results->failures == 0) // otherwise it would push them off the screen
        style->print_summary(results);
    printf("%" PRId64 " of %" PRId64 " case%s passed", results->finished - results->failures,
           results->finished, results->finished == 1 ? "" : "s");
    if (style->prints_first_failures && results->failures > WEFT_PRINTED_FAILURES)
        printf("; the first %d of %" PRId64 " failures are above", WEFT_PRINTED_FAILURES,
               results->failures);
    if (not_run(results))
        printf("; %" PRId64 " did not run", not_run(results));
    putchar('\n');
    fflush(stdout);
    return written && (results->failures == 0 || weft_fail(error, WEFT_EXIT_MISMATCH, "%s", ""));
}

void weft_results_free(weft_results *results) {
    json_decref(results->campaign);
    json_decref(results->coverage);
    json_decref(results->totals);
    json_decref(results->activity);
    if (results->json_cases)
        fclose(results->json_cases);
    if (results->junit_cases)
        fclose(results->junit_cases);
    *results = (weft_results){0};
}
