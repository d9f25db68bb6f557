#include "harness/regress/trial.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "harness/base/clock.h"
#include "harness/base/hash.h"
#include "harness/base/interrupt.h"
#include "harness/regress/generate.h"
#include "harness/run/network.h"

// The watchdog ends a hung job; this ends a simulator that spins within one cycle.
enum { MAX_CPU_SECONDS = 300 };
// One in so many, by the seed, which shrinking keeps.
enum { EVENT_SHARE = 3 };

typedef struct {
    bool ok;
    weft_error error;
    weft_case_outcome outcome;
} reply_body;

static bool is_first_array(const weft_case *c) {
    return !c->options.given[WEFT_OPTION_BANKS] && c->options.array.rows == WEFT_FIRST_ARRAY.rows &&
           c->options.array.columns == WEFT_FIRST_ARRAY.columns;
}

// Unless all cases compare every event, only one array does, as each needs a probed model.
static bool has_probed_model(const weft_tester *tester, const weft_case *c) {
    return tester->flags.checks_events || (!tester->flags.values_only && is_first_array(c));
}

// Failures shrink to the first array, unless theirs is pinned.
static weft_model *model_for(weft_tester *tester, const weft_case *c, weft_error *error) {
    tester->models.probes_edited =
        has_probed_model(tester, c) ||
        (tester->searches && (tester->has_pinned_array || is_first_array(c)));
    return weft_models_get(&tester->models, weft_options_hardware(&c->options), error);
}

bool weft_tester_prepare(weft_tester *tester, const weft_case *c, weft_error *error) {
    const weft_model *model = model_for(tester, c, error);
    return model &&
           (weft_model_is_probed(model) || !has_probed_model(tester, c) ||
            weft_models_get(&tester->probed_models, weft_options_hardware(&c->options), error));
}

// The file lasts as long as the worker.
static bool write_to_memory(const weft_case *c, char *path, size_t capacity, uint64_t *hash,
                            weft_error *error) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return weft_fail_no_memory(error);
    weft_case_write(stream, c);
    const int file = fclose(stream) == 0 ? memfd_create("case.yaml", MFD_CLOEXEC) : -1;
    const bool ok = file >= 0 && dprintf(file, "%s", text) >= 0;
    if (ok)
        *hash = weft_hash_text(0, text);
    else
        weft_fail(error, WEFT_EXIT_ENVIRONMENT, "cannot hold a case in memory: %s",
                  strerror(errno));
    free(text);
    snprintf(path, capacity, "/proc/self/fd/%d", file);
    return ok;
}

static bool run_network(const char *path, const weft_run_flags *flags,
                        const weft_network_settings *settings, weft_case_outcome *outcome,
                        weft_error *error) {
    weft_network_run run = {0};
    weft_network *network = weft_network_read(path, NULL, error);
    const bool ok = network &&
                    weft_load_network_run(network, (const char *const[]){NULL}, &run, error) &&
                    weft_run_network(&run, flags, settings, error);
    if (ok) {
        outcome->outline = run.whole.outline;
        outcome->result = run.whole.result;
        outcome->values_hash = run.whole.result.values_hash;
    }
    weft_network_run_free(&run);
    weft_network_free(network);
    return ok;
}

static bool run_layer(const char *path, const weft_run_flags *flags, weft_model *model,
                      const char *divergence_path, weft_case_outcome *outcome, weft_error *error) {
    weft_batch batch;
    int32_t *values = NULL;
    bool ok = weft_batch_open(&batch, (const char *const[]){path, NULL},
                              (const char *const[]){NULL}, WEFT_CHECK_SHAPES, error);
    if (ok) {
        weft_task task = *batch.tasks;
        outcome->outline = *task.outline;
        for (int operand = 0; operand < task.outline->operand_count; operand++) {
            snprintf(outcome->keys[operand], sizeof *outcome->keys, "%s",
                     task.outline->keys[operand]);
            outcome->outline.keys[operand] = NULL;
        }
        task.divergence_path = (char *)divergence_path;
        ok = weft_task_run(&task, flags, model, NULL, &outcome->result, &values, error);
    }
    const int64_t count = ok && values ? weft_shape_size(&batch.tasks->outline->result.shape) : 0;
    for (int64_t index = 0; index < count; index++)
        outcome->values_hash = weft_hash_number(outcome->values_hash, (uint32_t)values[index]);
    free(values);
    weft_batch_free(&batch);
    return ok;
}

static bool run_case(weft_tester *tester, const weft_case *c, weft_case_outcome *outcome,
                     weft_error *error) {
    char path[32];
    weft_model *model = model_for(tester, c, error);
    if (!model || !write_to_memory(c, path, sizeof path, &outcome->workload_hash, error))
        return false;
    weft_run_flags flags = tester->flags;
    flags.checks_events |= has_probed_model(tester, c) && c->options.seed % EVENT_SHARE == 0;
    const weft_network_settings settings = {model, .divergence_path = tester->divergence_path};
    return c->is_network ? run_network(path, &flags, &settings, outcome, error)
                         : run_layer(path, &flags, model, tester->divergence_path, outcome, error);
}

void weft_tester_work(weft_tester *tester, const weft_case *c, FILE *reply) {
    weft_interrupts_release();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (!tester->divergence_path) // a search may have to build its model
        setrlimit(RLIMIT_CPU, &(struct rlimit){MAX_CPU_SECONDS, MAX_CPU_SECONDS + 1});
    const double start = weft_seconds();
    reply_body body = {0};
    body.ok = run_case(tester, c, &body.outcome, &body.error);
    body.outcome.seconds = weft_seconds() - start;
    fwrite(&body, sizeof body, 1, reply);
}

static bool read_crash(int signal, weft_mismatch *mismatch, weft_error *error) {
    if (signal == SIGKILL || signal == SIGTERM || signal == SIGINT)
        return weft_fail(error, WEFT_EXIT_ENVIRONMENT, "a worker was stopped: %s%s",
                         strsignal(signal),
                         signal == SIGKILL ? "; if memory ran out, try fewer --jobs" : "");
    if (signal == SIGXCPU)
        weft_mismatch_record(mismatch, WEFT_MISMATCH_TIMEOUT,
                             "the simulation was still running after %d s", MAX_CPU_SECONDS);
    else
        weft_mismatch_record(mismatch, WEFT_MISMATCH_ASSERTION, "the simulation crashed: %s",
                             signal ? strsignal(signal) : "early exit");
    return true;
}

bool weft_tester_read(const weft_reply *reply, weft_case_outcome *outcome, weft_error *error) {
    *outcome = (weft_case_outcome){0};
    weft_mismatch *mismatch = &outcome->result.verdict.mismatch;
    if (reply->crashed)
        return read_crash(reply->signal, mismatch, error);
    const reply_body *body = (const reply_body *)reply->bytes;
    if (!body->ok && body->error.status == WEFT_EXIT_ENVIRONMENT) {
        *error = body->error;
        return false;
    }
    *outcome = body->outcome;
    if (!body->ok) // the message begins with a path that means nothing outside the worker
        weft_mismatch_record(mismatch, WEFT_MISMATCH_ASSERTION, "the case was refused:%s",
                             strchrnul(body->error.message, ' '));
    return true;
}

typedef struct {
    weft_tester tester;
    const weft_case *c;
    weft_case_outcome *outcome;
} locator;

static void work_to_locate(void *context, size_t task, FILE *reply) {
    (void)task;
    locator *search = context;
    weft_tester_work(&search->tester, search->c, reply);
}

static bool read_location(void *context, size_t task, const weft_reply *reply, weft_error *error) {
    (void)task;
    weft_case_outcome located;
    if (!weft_tester_read(reply, &located, error))
        return false;
    if (!reply->crashed) // the mismatch stands without the search
        *((locator *)context)->outcome = located;
    return true;
}

bool weft_tester_locate(weft_tester *tester, const weft_case *c, const char *wave_path,
                        weft_case_outcome *outcome, weft_error *error) {
    locator search = {*tester, c, outcome};
    search.tester.divergence_path = wave_path;
    const weft_pool pool = {.tasks = 1,
                            .jobs = 1,
                            .context = &search,
                            .work = work_to_locate,
                            .deliver = read_location};
    // A case that crashed, or was refused, has no events to compare.
    return !outcome->result.is_loaded || weft_pool_run(&pool, error);
}
