#include "harness/block/trial.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include "golden/fibertree/bits.h"
#include "harness/base/clock.h"
#include "harness/base/interrupt.h"
#include "harness/base/text.h"
#include "harness/sim/wave/file.h"

enum { ENDLESS_SECONDS = 5, REFERENCE_SECONDS = 20, TRACED_AFTERWARDS = 8 };

// A worker first sends a weft_error, once the reference has run, and then one of these.
typedef struct {
    weft_error error;
    weft_block_outcome outcome;
} answer;

// Of processor time, so that a busy machine fails nothing. Then SIGVTALRM ends the worker.
static void allow_seconds(int seconds) {
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
}

static void note_progress(void) {
    allow_seconds(ENDLESS_SECONDS);
}

bool weft_enter_block_folder(const weft_user_block *block, weft_error *error) {
    return chdir(block->design.sources.base) == 0 ||
           weft_fail(error, WEFT_EXIT_ENVIRONMENT, "%s: %s", block->design.sources.base,
                     strerror(errno));
}

// A gate that is tied open is no gate, but its net is still there to be counted.
static bool count_edges(const weft_script *script, const weft_block_counts *counts,
                        const char *name, int64_t *edges) {
    const weft_gated_clocks *gates = &script->block->design.gates;
    for (int gate = 0; gate < gates->count; gate++)
        if (weft_list_has(&gates->at[gate].names, name)) {
            *edges = counts->edges[gate];
            return true;
        }
    *edges = counts->cycles;
    return weft_list_has(&gates->ungated, name);
}

static bool fail_unknown_gate(const weft_user_block *block, const char *name, weft_error *error) {
    const weft_gated_clocks *gates = &block->design.gates;
    char known[sizeof error->message / 2] = "";
    for (int gate = 0; gate < gates->count; gate++)
        WEFT_APPEND(known, "%s '%s'", gate ? "," : "", gates->at[gate].name);
    return weft_fail(error, WEFT_EXIT_BAD_INPUT, "%s: %s has no gated clock '%.200s'; it has%s",
                     block->c_path, block->design.sources.top, name, *known ? known : " none");
}

static bool check_timing(const weft_script *script, const weft_block_counts *counts,
                         bool has_stalls, weft_block_failure *failure, weft_error *error) {
    const weft_expected_edges *all = script->edges.items;
    if (!has_stalls && script->has_cycles && script->cycles != counts->cycles) {
        failure->verdict = WEFT_BLOCK_TIMING;
        snprintf(failure->message, sizeof failure->message,
                 "it takes %" PRId64 " cycles without stalls, but should take %" PRId64,
                 counts->cycles, script->cycles);
    }
    for (int64_t index = 0; index < script->edges.length && !failure->verdict; index++) {
        int64_t edges = 0;
        if (!count_edges(script, counts, all[index].name, &edges))
            return fail_unknown_gate(script->block, all[index].name, error);
        if (edges == all[index].edges || (has_stalls && !all[index].is_always))
            continue;
        failure->verdict = WEFT_BLOCK_TIMING;
        snprintf(failure->message, sizeof failure->message,
                 "%s has %" PRId64 " rising edges in %" PRId64 " cycles, but should have %" PRId64,
                 all[index].name, edges, counts->cycles, all[index].edges);
    }
    return true;
}

static weft_drive_settings settings_of(const weft_block_case *c, bool has_stalls) {
    const weft_block_stalls calm = {.seed = c->stalls.seed, .has_noise = c->stalls.has_noise};
    return (weft_drive_settings){.stalls = has_stalls ? c->stalls : calm,
                                 .on_progress = note_progress};
}

static bool run_both(const weft_block_tester *tester, const weft_script *script,
                     const weft_block_case *c, weft_block_outcome *outcome, weft_error *error) {
    for (int has_stalls = 0; has_stalls <= weft_block_case_has_stalls(c); has_stalls++) {
        weft_drive_settings settings = settings_of(c, has_stalls);
        settings.echoes = tester->echoes;
        weft_block_counts counts;
        note_progress();
        weft_drive(script, &settings, &counts, &outcome->failure);
        if (!has_stalls)
            outcome->counts = counts;
        outcome->needs_stalls = has_stalls;
        outcome->last_cycle = counts.cycles;
        if (!outcome->failure.verdict &&
            !check_timing(script, &counts, has_stalls, &outcome->failure, error))
            return false;
        if (outcome->failure.verdict)
            break;
    }
    return true;
}

// Returns whether the worker may go on.
static bool start_work(weft_script *script, const weft_user_block *block, const weft_block_case *c,
                       FILE *reply) {
    weft_error error = {0};
    weft_interrupts_release();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    *script = (weft_script){0};
    allow_seconds(REFERENCE_SECONDS);
    const bool ok = weft_block_case_check(block, c, &error) &&
                    weft_enter_block_folder(block, &error) &&
                    weft_script_write(script, block, c, true, &error);
    script->error = NULL;
    fwrite(&error, sizeof error, 1, reply);
    fflush(reply);
    return ok;
}

static void list_carried_fields(const weft_script *script, uint32_t *carried) {
    for (int stream = 0; stream < script->block->stream_count; stream++) {
        const weft_item *items = script->items[stream].items;
        for (int64_t item = 0; item < script->items[stream].length; item++)
            carried[stream] |= items[item].cared;
    }
}

void weft_block_work(const weft_block_tester *tester, const weft_block_case *c, FILE *reply) {
    const double start = weft_seconds();
    weft_script script;
    answer said = {0};
    if (start_work(&script, tester->block, c, reply)) {
        list_carried_fields(&script, said.outcome.carried);
        run_both(tester, &script, c, &said.outcome, &said.error);
    }
    weft_script_free(&script);
    said.outcome.seconds = weft_seconds() - start;
    fwrite(&said, sizeof said, 1, reply);
}

bool weft_block_read_reply(const weft_block_tester *tester, const weft_reply *reply,
                           weft_block_outcome *outcome, weft_error *error) {
    const int signal = reply->signal;
    const char *how = signal ? strsignal(signal) : "early exit";
    if (signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP)
        return weft_fail(error, WEFT_EXIT_ENVIRONMENT, "its process was ended: %s", how);
    if (reply->size < sizeof *error)
        return weft_fail(
            error, WEFT_EXIT_BAD_INPUT, "the reference %s %s%s",
            tester->block->c_path ? tester->block->c_path : tester->block->reference_name,
            signal == SIGVTALRM ? "does not return" : "crashed: ", signal == SIGVTALRM ? "" : how);
    answer said = {.outcome = {.failure = {WEFT_BLOCK_ASSERTION, -1, ""}, .has_crashed = true}};
    memcpy(&said.error, reply->bytes, sizeof said.error);
    if (!said.error.status && !reply->crashed) {
        memcpy(&said, reply->bytes + sizeof said.error, sizeof said);
    } else if (signal == SIGVTALRM) {
        said.outcome.is_endless = true;
        said.outcome.failure = (weft_block_failure){
            WEFT_BLOCK_TIMEOUT, -1,
            "the simulator never leaves one cycle: a loop in the RTL does not end"};
    } else {
        snprintf(said.outcome.failure.message, sizeof said.outcome.failure.message,
                 "the simulation crashed: %s", how);
    }
    *outcome = said.outcome;
    if (said.error.status)
        *error = said.error;
    return !said.error.status;
}

typedef struct {
    weft_block_tester tester;
    const weft_block_case *c;
    weft_block_outcome outcome;
    const char *wave;
    int64_t last_traced;
} single;

static void work_once(void *context, size_t task, FILE *reply) {
    const single *job = context;
    (void)task;
    weft_block_work(&job->tester, job->c, reply);
}

static bool deliver_once(void *context, size_t task, const weft_reply *reply, weft_error *error) {
    single *job = context;
    (void)task;
    return weft_block_read_reply(&job->tester, reply, &job->outcome, error);
}

bool weft_block_try(const weft_block_tester *tester, const weft_block_case *c,
                    weft_block_outcome *outcome, weft_error *error) {
    single job = {.tester = *tester, .c = c};
    const bool ok = weft_pool_run(
        &(weft_pool){
            .tasks = 1, .jobs = 1, .context = &job, .work = work_once, .deliver = deliver_once},
        error);
    *outcome = job.outcome;
    return ok;
}

static void write_wave(void *file, const char *text, size_t bytes) {
    weft_wave_file_write(file, text, bytes);
}

static void work_traced(void *context, size_t task, FILE *reply) {
    const single *job = context;
    const int here = open(".", O_PATH | O_CLOEXEC);
    weft_script script;
    weft_wave_file wave;
    answer said = {0};
    (void)task;
    const bool is_open = weft_wave_file_open(&wave, job->wave, &said.error);
    if (start_work(&script, job->tester.block, job->c, reply) && is_open) {
        weft_drive_settings settings = settings_of(job->c, job->outcome.needs_stalls);
        settings.trace = (weft_trace_sink){write_wave, &wave};
        settings.last_traced = job->last_traced;
        weft_drive(&script, &settings, &said.outcome.counts, &said.outcome.failure);
        allow_seconds(0);
        if (fchdir(here) != 0)
            weft_fail(&said.error, WEFT_EXIT_ENVIRONMENT, "%s: %s", job->wave, strerror(errno));
        else
            weft_wave_file_commit(&wave, &said.error);
    }
    weft_script_free(&script);
    fwrite(&said, sizeof said, 1, reply);
}

bool weft_block_trace(const weft_user_block *block, const weft_block_case *c,
                      const weft_block_outcome *outcome, const char *path, int64_t *last,
                      weft_error *error) {
    *last = weft_greatest(outcome->failure.cycle, outcome->last_cycle - 1);
    single job = {.tester = {.block = block},
                  .c = c,
                  .outcome = *outcome,
                  .wave = path,
                  .last_traced = *last + TRACED_AFTERWARDS};
    return weft_pool_run(
        &(weft_pool){
            .tasks = 1, .jobs = 1, .context = &job, .work = work_traced, .deliver = deliver_once},
        error);
}
