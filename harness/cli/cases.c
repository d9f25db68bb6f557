#include "harness/cli/cases.h"

#include "harness/base/interrupt.h"

bool weft_flag_range(const weft_arguments *arguments, weft_case_range *range, weft_error *error) {
    return weft_flag_integer(arguments, WEFT_FLAG_FIRST, 0, INT64_MAX / 2, &range->first, error) &&
           weft_flag_integer(arguments, WEFT_FLAG_CASES, 1, WEFT_MAX_CASES, &range->count, error) &&
           weft_parse_shard(weft_flag_text(arguments, WEFT_FLAG_SHARD), &range->shard, error);
}

bool weft_run_cases(const weft_arguments *arguments, const weft_cases *cases, weft_error *error) {
    const char *const *given = arguments->given;
    weft_results results;
    bool ok = weft_results_open(&results, cases->style, cases->campaign, cases->range, error);
    weft_interrupts_hold();
    if (ok) {
        weft_error later; // the first failure is the one to tell
        ok = cases->run(cases->context, &results, error);
        if (ok || results.finished > 0)
            ok = weft_results_finish(&results, given[WEFT_FLAG_JSON], given[WEFT_FLAG_JUNIT],
                                     ok ? error : &later) &&
                 ok;
    }
    weft_results_free(&results);
    if (ok || error->status == WEFT_EXIT_MISMATCH)
        weft_interrupts_release();
    return ok;
}
