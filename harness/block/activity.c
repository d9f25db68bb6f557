// `--activity` for a block: one worker replays every case into the same counter.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/activity/activity.h"
#include "harness/base/interrupt.h"
#include "harness/base/path.h"
#include "harness/block/campaign.h"
#include "harness/block/trial.h"

typedef struct {
    const weft_block_campaign *campaign;
    weft_case_range range;
    const int64_t *cycles;
    json_t *result;
} replay;

static void write_text(void *stream, const char *text, size_t bytes) {
    fwrite(text, 1, bytes, stream);
}

// Without noise, which would pass for the block's own toggles.
static bool replay_case(const replay *job, int64_t position, weft_activity *activity,
                        weft_error *error) {
    weft_block_case c;
    weft_script script = {0};
    const int64_t cycles = job->cycles[position];
    bool ok = weft_campaign_case(job->campaign, weft_range_case(job->range, position), &c, error) &&
              weft_script_write(&script, job->campaign->block, &c, false, error);
    if (ok && cycles > 0) {
        const weft_drive_settings settings = {.stalls.seed = c.stalls.seed,
                                              .trace = {write_text, weft_activity_stream(activity)},
                                              .last_traced = cycles,
                                              .replayed_cycles = cycles};
        weft_drive(&script, &settings, &(weft_block_counts){0}, &(weft_block_failure){0});
        ok = weft_activity_end_run(activity, error);
    }
    weft_script_free(&script);
    weft_vector_free(&c.cells);
    return ok;
}

static json_t *count(const replay *job, weft_error *error) {
    const weft_user_block *block = job->campaign->block;
    const weft_design_sources *sources = &block->design.sources;
    // Only a list can name libraries.
    const weft_list *files = sources->libraries.count ? &sources->given : &sources->files;
    char *library = weft_path_resolve(block->design.library_path);
    const weft_activity_design design = {.top = sources->top,
                                         .scope = "TOP." WEFT_TESTBENCH "." WEFT_DUT,
                                         .sources = weft_list_words(files),
                                         .includes = weft_list_words(&sources->includes),
                                         .defines = weft_list_words(&sources->defines),
                                         .parameters = weft_list_words(&sources->parameters),
                                         .cache_stem = library};
    weft_activity *activity =
        weft_enter_block_folder(block, error) ? weft_activity_open(&design, error) : NULL;
    bool ok = activity != NULL;
    for (int64_t position = 0; ok && position < weft_range_size(job->range); position++)
        ok = replay_case(job, position, activity, error);
    json_t *result = ok ? weft_activity_result(activity, error) : NULL;
    weft_activity_free(activity);
    free(library);
    return result;
}

static void work(void *context, size_t task, FILE *reply) {
    weft_error error = {0};
    (void)task;
    weft_interrupts_release();
    json_t *result = count(context, &error);
    fwrite(&error, sizeof error, 1, reply);
    json_dumpf(result, reply, 0);
    json_decref(result);
}

static bool deliver(void *context, size_t task, const weft_reply *reply, weft_error *error) {
    replay *job = context;
    (void)task;
    if (reply->crashed)
        return weft_fail(error, WEFT_EXIT_ENVIRONMENT, "counting the activity crashed: %s",
                         reply->signal ? strsignal(reply->signal) : "early exit");
    memcpy(error, reply->bytes, sizeof *error);
    if (error->status)
        return weft_fail_at(error, "--activity");
    job->result = json_loadb(reply->bytes + sizeof *error, reply->size - sizeof *error, 0, NULL);
    return job->result || weft_fail_no_memory(error);
}

json_t *weft_block_activity(const weft_block_campaign *campaign, weft_case_range range,
                            const int64_t *cycles, weft_error *error) {
    replay job = {campaign, range, cycles, NULL};
    weft_pool_run(
        &(weft_pool){.tasks = 1, .jobs = 1, .context = &job, .work = work, .deliver = deliver},
        error);
    return job.result;
}
