#include "harness/block/campaign.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "golden/fibertree/bits.h"
#include "harness/base/escape.h"
#include "harness/base/interrupt.h"
#include "harness/base/output.h"
#include "harness/base/vector.h"
#include "harness/block/doubts.h"
#include "harness/block/shrink.h"
#include "harness/block/tensors.h"
#include "harness/regress/record.h"
#include "harness/report/json.h"
#include "harness/run/progress.h"
#include "harness/weft.h"

enum { MAX_STRETCH = 4096 }; // cases for each pool, whose table every fork copies
enum { SHOWN_CELLS = 100 };  // a larger case is only in its file

typedef struct {
    const weft_block_campaign *campaign;
    weft_results *results;
    weft_block_tester tester;
    weft_progress progress;
    int64_t base;                       // the position of the pool's first case
    weft_vector cycles;                 // int64_t, of each case, for the activity
    uint32_t carried[WEFT_MAX_STREAMS]; // as in an outcome, of all cases
    int64_t first_failure;
    bool has_wave, is_endless;
} regression;

json_t *weft_block_campaign_json(const weft_block_campaign *campaign) {
    const weft_user_block *block = campaign->block;
    uint64_t hash = 0;
    weft_hash_file(&hash, block->path);
    if (block->c_path)
        weft_hash_file(&hash, block->c_path);
    if (campaign->given)
        weft_hash_file(&hash, campaign->given_path);
    for (int stream = 0; stream < block->stream_count; stream++) {
        const weft_stream_tensor *tensor = &block->streams[stream].tensor;
        hash =
            weft_hash_bytes(weft_hash_number(hash, (uint64_t)tensor->size), tensor->entries.items,
                            (size_t)tensor->entries.length * sizeof(weft_entry));
    }
    return json_pack("{ss so sI so so ss}", "block", block->design.sources.top, "reference",
                     weft_json_text(block->reference_name), "seed", (json_int_t)campaign->seed,
                     "rtl_hash", weft_json_hash(block->design.hash), "block_hash",
                     weft_json_hash(hash), "version", WEFT_VERSION);
}

bool weft_campaign_case(const weft_block_campaign *campaign, int64_t number, weft_block_case *c,
                        weft_error *error) {
    if (!campaign->given)
        return weft_draw_block_case(campaign->block, campaign->seed, number, c) ||
               weft_fail_no_memory(error);
    *c = *campaign->given;
    c->cells = (weft_vector){0};
    return weft_vector_copy(&c->cells, &campaign->given->cells, sizeof(weft_cell)) ||
           weft_fail_no_memory(error);
}

static json_t *mismatch_json(const weft_block_outcome *outcome, const char *rerun) {
    static const char *const kinds[] = {"", "value", "handshake", "timeout", "assertion", "timing"};
    const weft_block_failure *failure = &outcome->failure;
    const bool has_cycle = failure->verdict != WEFT_BLOCK_TIMING && !outcome->has_crashed;
    return json_pack("{ss so so* sb so}", "kind", kinds[failure->verdict], "message",
                     weft_json_text(failure->message), "last_cycle",
                     has_cycle ? json_integer(failure->cycle) : NULL, "needs_stalls",
                     outcome->needs_stalls, "rerun", weft_json_text(rerun));
}

static json_t *counts_json(const weft_user_block *block, const weft_block_case *c,
                           const weft_block_counts *counts) {
    const weft_gated_clocks *gates = &block->design.gates;
    const int64_t matches = weft_block_case_matches(block, c);
    json_t *edges = json_object();
    for (int gate = 0; edges && gate < gates->count; gate++)
        edges = weft_json_with(edges, gates->at[gate].name, json_integer(counts->edges[gate]));
    return json_pack("{sI sI sI so* so}", "cycles", (json_int_t)counts->cycles, "rounds",
                     (json_int_t)weft_block_case_rounds(block, c), "elements",
                     (json_int_t)weft_block_case_elements(block, c), "matches",
                     matches < 0 ? NULL : json_integer(matches), "gates", edges);
}

static const char *rerun_file(const weft_block_campaign *campaign, const char *path,
                              weft_list *texts) {
    return weft_list_add(texts, "%s --case%c%s", campaign->command, *path == '-' ? '=' : ' ',
                         weft_list_take(texts, weft_shell_quote(path)));
}

static json_t *record_of(const weft_block_campaign *campaign, int64_t number,
                         const weft_failed_case *done, weft_list *texts) {
    const weft_block_case *c = &done->c;
    const bool passed = !done->outcome.failure.verdict;
    const char *rerun = passed            ? ""
                        : campaign->given ? rerun_file(campaign, campaign->given_path, texts)
                                          : weft_list_add(texts, "%s --first %" PRId64 " --count 1",
                                                          campaign->seeded_command, number);
    return json_pack(
        "{sI sb so s{ss ss ss ss} so* sf}", "case", (json_int_t)number, "passed", passed,
        "mismatch", passed ? json_null() : mismatch_json(&done->outcome, rerun), "features", "op",
        campaign->block->design.sources.top, "fibers", c->fibers, "values", c->values, "stalls",
        c->stalls.waits_for_valid       ? "waits for valid"
        : weft_block_case_has_stalls(c) ? "random"
                                        : "none",
        "counts", passed ? counts_json(campaign->block, c, &done->outcome.counts) : NULL, "seconds",
        round(done->outcome.seconds * 1e4) / 1e4);
}

static bool add_wave(const weft_user_block *block, const weft_failed_case *done, const char *path,
                     json_t *mismatch, weft_error *error) {
    int64_t last = 0;
    if (done->outcome.has_crashed)
        return true;
    return weft_block_trace(block, &done->c, &done->outcome, path, &last, error) &&
           (!json_is_object(mismatch) ||
            json_object_set_new(mismatch, "wave",
                                json_pack("{so si sI}", "file", weft_json_text(path), "first", 0,
                                          "last", (json_int_t)weft_greatest(last, 0))) == 0 ||
            weft_fail_no_memory(error));
}

static bool save_case(const weft_user_block *block, const weft_block_case *c, const char *path,
                      const char *rerun, weft_error *error) {
    weft_output output;
    if (!weft_output_open(&output, path, error))
        return false;
    weft_write_rerun_comment(output.stream, rerun);
    weft_block_case_write(output.stream, "", block, c);
    return weft_output_commit(&output, error);
}

static json_t *listing_json(const weft_user_block *block, const weft_block_case *c) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = c->cells.length <= SHOWN_CELLS ? open_memstream(&text, &size) : NULL;
    if (stream)
        weft_block_case_write(stream, "  ", block, c);
    json_t *listing = stream && fclose(stream) == 0 ? json_string(text) : NULL;
    free(text);
    return listing;
}

static bool shrink_and_save(const weft_block_campaign *campaign, weft_failed_case *failed,
                            json_t *record, weft_list *texts, weft_error *error) {
    const weft_user_block *block = campaign->block;
    if (!failed->outcome.is_endless && !weft_shrink_block_case(block, failed, error) &&
        !weft_is_interrupted())
        return false;
    const char *stem = weft_list_add(texts, "%s/seed-%" PRIu64 "-case-%" PRId64 "-shrunk",
                                     campaign->folder, campaign->seed, weft_record_number(record));
    const char *path = weft_list_add(texts, "%s.yaml", stem),
               *rerun = rerun_file(campaign, path, texts);
    json_t *shrunk =
        json_pack("{si sI so so so*}", "runs", failed->runs, "elements",
                  (json_int_t)weft_block_case_elements(block, &failed->c), "file",
                  weft_json_text(path), "mismatch", mismatch_json(&failed->outcome, rerun),
                  "listing", listing_json(block, &failed->c));
    if (json_object_set_new(record, "shrunk", shrunk) != 0 || texts->lacks_memory)
        return weft_fail_no_memory(error);
    return weft_make_directories(campaign->folder, error) &&
           save_case(block, &failed->c, path, rerun, error) &&
           (weft_is_interrupted() || add_wave(block, failed, weft_list_add(texts, "%s.vcd", stem),
                                              json_object_get(shrunk, "mismatch"), error));
}

static bool handle_failure(regression *run, weft_failed_case *failed, json_t *record,
                           weft_list *texts, weft_error *error) {
    const weft_block_campaign *campaign = run->campaign;
    const bool is_first = run->results->failures == 0;
    const bool shrinks = run->results->failures < campaign->shrunk_failures && !campaign->given;
    if (is_first)
        run->first_failure = weft_record_number(record);
    run->is_endless = failed->outcome.is_endless;
    weft_progress_erase(&run->progress);
    bool ok = !shrinks || shrink_and_save(campaign, failed, record, texts, error);
    if (ok && is_first && campaign->wave) {
        ok = add_wave(campaign->block, failed, campaign->wave,
                      shrinks ? NULL : json_object_get(record, "mismatch"), error);
        run->has_wave = true;
    }
    if (shrinks || is_first)
        weft_block_results.print_failure(stderr, record);
    return ok;
}

static int64_t number_at(const regression *run, size_t task) {
    return weft_range_case(run->results->range, run->base + (int64_t)task);
}

static bool has_had_enough(const regression *run) {
    return weft_is_interrupted() || run->is_endless ||
           run->results->failures >= run->campaign->max_failures;
}

static void work(void *context, size_t task, FILE *reply) {
    const regression *run = context;
    weft_block_case c;
    weft_error error;
    if (weft_campaign_case(run->campaign, number_at(run, task), &c, &error))
        weft_block_work(&run->tester, &c, reply);
    else
        fwrite(&error, sizeof error, 1, reply);
    weft_vector_free(&c.cells);
}

static bool deliver(void *context, size_t task, const weft_reply *reply, weft_error *error) {
    regression *run = context;
    const int64_t number = number_at(run, task);
    weft_failed_case done = {0};
    if (!weft_block_read_reply(&run->tester, reply, &done.outcome, error))
        return weft_fail_at(error, "case %" PRId64, number);
    for (int stream = 0; stream < WEFT_MAX_STREAMS; stream++)
        run->carried[stream] |= done.outcome.carried[stream];
    weft_list texts = {0};
    json_t *record = NULL;
    bool ok =
        weft_campaign_case(run->campaign, number, &done.c, error) &&
        ((record = record_of(run->campaign, number, &done, &texts)) || weft_fail_no_memory(error));
    if (ok) {
        const bool handled =
            !done.outcome.failure.verdict || handle_failure(run, &done, record, &texts, error);
        ok = weft_results_add(run->results, record, error) && handled &&
             (!run->campaign->with_activity ||
              weft_vector_append(&run->cycles, &(int64_t){done.outcome.counts.cycles},
                                 sizeof(int64_t)) ||
              weft_fail_no_memory(error));
    }
    json_decref(record);
    weft_list_free(&texts);
    weft_vector_free(&done.c.cells);
    return ok && !has_had_enough(run);
}

static void tick(void *context) {
    regression *run = context;
    weft_progress_count(&run->progress, run->results->finished,
                        weft_range_size(run->results->range), run->results->failures);
}

static bool trace_first_case(const regression *run, weft_error *error) {
    const weft_block_campaign *campaign = run->campaign;
    weft_failed_case done = {0};
    const bool ok =
        weft_campaign_case(campaign, weft_range_case(run->results->range, 0), &done.c, error) &&
        weft_block_try(&(weft_block_tester){.block = campaign->block}, &done.c, &done.outcome,
                       error) &&
        add_wave(campaign->block, &done, campaign->wave, NULL, error);
    weft_vector_free(&done.c.cells);
    return ok;
}

static bool finish(const regression *run, weft_error *error) {
    const weft_block_campaign *campaign = run->campaign;
    weft_results *results = run->results;
    if (results->finished == 0)
        return true;
    if (!campaign->given && results->failures == 0)
        weft_warn_of_unchecked_fields(campaign->block, run->carried);
    else if (!campaign->given && !run->is_endless)
        weft_question_reset_level(campaign->block, campaign->seed, run->first_failure);
    if (campaign->wave && !run->has_wave && !trace_first_case(run, error))
        return false;
    if (!campaign->with_activity)
        return true;
    if (results->failures > 0) {
        fputs("note: activity is counted only if all cases pass\n", stderr);
        return true;
    }
    results->activity = weft_block_activity(campaign, results->range, run->cycles.items, error);
    return results->activity != NULL;
}

bool weft_block_campaign_run(const weft_block_campaign *campaign, weft_results *results,
                             weft_error *error) {
    const int64_t size = weft_range_size(results->range);
    regression run = {.campaign = campaign,
                      .results = results,
                      .tester = {campaign->block, .echoes = results->range.count == 1},
                      .progress = weft_progress_open(1)};
    *error = (weft_error){0};
    for (bool ok = true; ok && results->finished < size;) {
        run.base = results->finished;
        const weft_pool pool = {.tasks = (size_t)weft_least(size - run.base, MAX_STRETCH),
                                .jobs = campaign->jobs,
                                .context = &run,
                                .work = work,
                                .deliver = deliver,
                                .tick = tick};
        ok = weft_pool_run(&pool, error);
    }
    weft_progress_close(&run.progress);
    if (!error->status && !weft_is_interrupted())
        finish(&run, error);
    weft_vector_free(&run.cycles);
    return weft_is_interrupted() || error->status == WEFT_EXIT_OK;
}
