#include "harness/run/judge.h"

#include <stdlib.h>

#include "golden/job/result.h"
#include "harness/base/counters.h"
#include "harness/run/bounds.h"
#include "harness/run/compare.h"
#include "harness/run/compare_clocks.h"
#include "harness/run/identities.h"
#include "harness/run/operators.h"

bool weft_record_stop(const weft_run_result *result, weft_mismatch *mismatch) {
    if (result->end == WEFT_RUN_DONE && result->outcome == WEFT_OUTCOME_OK)
        return false;
    const weft_mismatch_kind kind =
        result->end == WEFT_RUN_TIMEOUT ? WEFT_MISMATCH_TIMEOUT : WEFT_MISMATCH_ASSERTION;
    if (weft_mismatch_record(mismatch, kind, "%s", result->message))
        mismatch->cycle = mismatch->last_cycle = WEFT_DETAIL(result->cycle);
    return true;
}

static const int32_t *judged_values(const weft_job_run *run) {
    return run->values->rtl ? run->values->rtl : run->values->golden;
}

// A compressed result must be the very image that the host would make of its values.
static bool judge_image(const weft_job_run *run) {
    const int32_t *values = judged_values(run);
    if (run->verdict->output_format == WEFT_FORMAT_DENSE || !values)
        return true;
    int64_t *bytes = &run->verdict->stored_bytes[WEFT_REGION_OUTPUT];
    uint8_t *image = weft_result_image(&run->job.descriptor, values, bytes);
    if (!image)
        return weft_fail_no_memory(run->error);
    const uint8_t *written = run->job.regions[WEFT_REGION_OUTPUT].data;
    for (int64_t i = 0; run->values->rtl && i < *bytes; i++)
        if (written[i] != image[i] &&
            !weft_mismatch_record(
                &run->verdict->mismatch, WEFT_MISMATCH_VALUE,
                "byte %lld of the compressed result is %d, where the format has %d", (long long)i,
                written[i], image[i]))
            break;
    free(image);
    return true;
}

void weft_judge_accuracy(const weft_job_run *run) {
    weft_verdict *verdict = run->verdict;
    const weft_accuracy *accuracy = &verdict->accuracy;
    if (!accuracy->applies)
        return;
    const int32_t *values = judged_values(run);
    const weft_coordinate at = weft_result_coordinate(run->layout, accuracy->worst_index);
    if (values && accuracy->worst_error > accuracy->bound &&
        weft_mismatch_record(
            &verdict->mismatch, WEFT_MISMATCH_ASSERTION,
            "result %s is %d, and %.3f in double precision; the error bound is %.3f",
            weft_shape_print(&at).text, (int)values[accuracy->worst_index], accuracy->exact,
            accuracy->bound))
        verdict->mismatch.coordinate = at;
}

void weft_compare_timing(const weft_cosim_settings *settings, const weft_run_result *rtl,
                         const weft_counters *golden, const weft_signatures *signatures,
                         weft_mismatch *mismatch) {
    // The timing rules don't cover back-pressure.
    const bool is_stalled = settings->simulation.disturbances.stall_percent > 0;
    if (is_stalled)
        weft_compare_macs(&rtl->counters, golden, mismatch);
    if (settings->values_only)
        return;
    if (!is_stalled)
        weft_compare_counters(&rtl->counters, golden, mismatch);
    const bool moves_gaps = is_stalled && settings->is_list;
    const weft_clocks clocks = {settings->request.array,
                                rtl,
                                golden,
                                is_stalled ? NULL : signatures,
                                moves_gaps && weft_mode_of(&settings->request) == WEFT_MODE_DENSE,
                                moves_gaps};
    weft_compare_clocks(&clocks, mismatch);
}

static void compare(const weft_job_run *run, weft_detail dense_mode_cycles) {
    weft_verdict *verdict = run->verdict;
    const weft_job_request *request = &run->settings->request;
    if (verdict->rtl.finished && run->settings->with_golden)
        weft_compare_values(run->layout, run->values->rtl, run->values->golden, &verdict->mismatch);
    if (verdict->rtl.finished && verdict->golden.finished)
        weft_compare_timing(run->settings, &run->rtl, &verdict->golden.counters, run->signatures,
                            &verdict->mismatch);

    weft_identity_facts facts = {.mode = weft_mode_of(request),
                                 .array = request->array,
                                 .dense_macs = verdict->unmasked_macs,
                                 .useful_macs = verdict->useful_macs,
                                 .is_listed = run->settings->is_list};
    if (!verdict->useful_macs.applies && verdict->rtl.finished)
        verdict->useful_macs =
            WEFT_DETAIL(weft_pe_cycles(&verdict->rtl.counters, WEFT_PE_STATE_USEFUL));
    weft_bounds bounds;
    if (weft_roofline(verdict, facts.mode, request->array, request->memory, &bounds))
        facts.least_cycles = bounds.overlap;
    if (verdict->rtl.finished)
        weft_check_identities("the RTL", &verdict->rtl.counters, &facts, &verdict->mismatch);
    facts.dense_mode_cycles = dense_mode_cycles; // a prediction, so it binds only the golden model
    if (verdict->golden.finished)
        weft_check_identities("the golden model", &verdict->golden.counters, &facts,
                              &verdict->mismatch);
}

bool weft_judge(weft_job_run *run, weft_detail dense_mode_cycles) {
    if (!judge_image(run))
        return false;
    weft_job_free(&run->job);
    if (!weft_checks_of(run->problem)
             ->measure(run->problem, run->settings->request.array, judged_values(run), run->verdict,
                       run->error))
        return false;
    compare(run, dense_mode_cycles);
    return true;
}
