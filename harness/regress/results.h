// The cases that a regression or a merge has so far, and the files that are made from them.
#ifndef WEFT_REGRESS_RESULTS_H
#define WEFT_REGRESS_RESULTS_H

#include <stdio.h>

#include "harness/run/shards.h"

typedef struct weft_results weft_results;

// What differs between the commands that run cases.
typedef struct {
    const char *command;
    bool (*derive)(json_t *totals); // adds figures that follow from the sums; may be NULL
    void (*print_summary)(const weft_results *results); // of a run without failures
    void (*print_failure)(FILE *stream, const json_t *record);
    bool prints_first_failures; // WEFT_PRINTED_FAILURES of them, and not only those that it shrank
} weft_results_style;

extern const weft_results_style weft_regression_results;

struct weft_results {
    const weft_results_style *style;
    json_t *campaign; // what all shards of a regression have in common
    weft_case_range range;
    int64_t finished, failures;
    double seconds;
    json_t *coverage;
    json_t *totals;   // the sums of the records' `counts`; NULL if none has any
    json_t *activity; // NULL unless the command has set it
    // The cases as they will stand in each file. On disk, so that forking stays quick.
    FILE *json_cases, *junit_cases;
};

// Takes over `campaign`, which may be NULL for lack of memory. Free `results` in either case.
bool weft_results_open(weft_results *results, const weft_results_style *style, json_t *campaign,
                       weft_case_range range, weft_error *error);
bool weft_results_add(weft_results *results, json_t *record, weft_error *error);
// Prints the table and the totals, and writes those files whose paths are not NULL. Fails with
// WEFT_EXIT_MISMATCH if a case did.
bool weft_results_finish(const weft_results *results, const char *json_path, const char *junit_path,
                         weft_error *error);
void weft_results_free(weft_results *results);

#endif
