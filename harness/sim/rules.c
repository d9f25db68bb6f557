#include "harness/sim/rules.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

#include "golden/engine/engine.h"
#include "harness/sim/home.h"
#include "harness/sim/simulate.h"
#include "harness/sim/tools.h"

#define SYMBOL "weft_rules"

// Of CPU time. The rules of the largest tile, with all its events, take a fraction of it.
enum { MOST_SECONDS_FOR_A_TILE = 5 };

static weft_engine guarded[WEFT_MAX_OUTSIDE_ENGINES];
static const weft_engine *loaded[WEFT_MAX_OUTSIDE_ENGINES];
static sigjmp_buf escape;
static const weft_sums *volatile watched;
static volatile sig_atomic_t idle_seconds, tiles_seen;

static void open_watched(void *state, const weft_context *job, const weft_engine_ports *ports) {
    watched = ports->sums;
    loaded[job->array.dataflow - WEFT_DATAFLOW_COUNT]->open(state, job, ports);
}

static uint32_t no_sum(const void *state, const weft_tile *tile, int row, int column) {
    (void)state, (void)tile, (void)row, (void)column;
    return 0;
}

bool weft_rules_tell_sums(weft_dataflow dataflow) {
    return weft_engine_of((weft_array){.dataflow = dataflow})->held_sum != no_sum;
}

bool weft_check_engine_runs(weft_dataflow dataflow, bool with_rtl, weft_error *error) {
    return with_rtl || weft_has_rules(dataflow) ||
           weft_fail(error, WEFT_EXIT_BAD_INPUT,
                     "the engine in %s has no rules, so the golden model alone would check nothing "
                     "of it; run its RTL too, with --model both",
                     weft_outside_engine_of(dataflow)->folder);
}

static bool adopt(weft_outside_engine *engine, const char *library, weft_error *error) {
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    if (!handle) {
        const char *why = dlerror(), *symbol = strstr(why, "undefined symbol");
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "%s: its rules do not load: %s",
                         engine->folder, symbol ? symbol : why);
    }
    const weft_engine *rules = dlsym(handle, SYMBOL);
    if (!rules || !rules->open || !rules->run || !rules->finish) {
        dlclose(handle);
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "%s: its C files must define `const weft_engine " SYMBOL
                         "`, with `open`, `run` and `finish`",
                         engine->folder);
    }
    const int index = weft_dataflow_count() - WEFT_DATAFLOW_COUNT;
    if (index < WEFT_MAX_OUTSIDE_ENGINES) {
        loaded[index] = rules;
        guarded[index] = *rules;
        guarded[index].open = open_watched;
        guarded[index].held_sum = rules->held_sum ? rules->held_sum : no_sum;
        guarded[index].conv_run = NULL; // the values to expect are never the user's own
        engine->rules = &guarded[index];
    }
    return true;
}

// Anew for each command. It takes a moment, and no header that they include can go stale.
static bool compile(weft_outside_engine *engine, weft_list *command, weft_error *error) {
    char folder[PATH_MAX], library[PATH_MAX + 16], subject[PATH_MAX + 32];
    weft_workshop workshop;
    if (!weft_workshop_in_cache(&workshop, folder, -1, error))
        return false;
    snprintf(library, sizeof library, "%s/rules.so", folder);
    snprintf(subject, sizeof subject, "%s: the C of its rules", engine->folder);
    const bool built = weft_run_tool(&workshop, command->at, subject, error);
    if (!built && strstr(error->message, "error"))
        error->status = WEFT_EXIT_BAD_INPUT;
    const bool ok = built && adopt(engine, library, error);
    weft_workshop_close(&workshop);
    return ok;
}

bool weft_load_rules(weft_outside_engine *engine, const weft_list *names, weft_error *error) {
    static const char *const words[] = {
        "cc",       "-std=gnu11",     "-O1",
        "-fPIC",    "-shared",        "-o",
        "rules.so", "-Wl,-Bsymbolic", "-Werror=implicit-function-declaration"};
    char folder[PATH_MAX];
    if (!realpath(engine->folder, folder))
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "%s: %s", engine->folder, strerror(errno));
    weft_list command = {0};
    for (size_t index = 0; index < sizeof words / sizeof *words; index++)
        weft_list_add(&command, "%s", words[index]);
    weft_list_add(&command, "-I%s", weft_home(WEFT_HOME_HEADERS));
    for (size_t index = 0; index < names->count; index++)
        weft_list_add(&command, "%s/%s", folder, names->at[index]);
    const bool ok =
        command.lacks_memory ? weft_fail_no_memory(error) : compile(engine, &command, error);
    weft_list_free(&command);
    return ok;
}

static void on_signal(int signal) {
    if (signal == SIGVTALRM) {
        const sig_atomic_t tiles = watched ? (sig_atomic_t)watched->started.count : 0;
        idle_seconds = watched && tiles == tiles_seen ? idle_seconds + 1 : 0;
        tiles_seen = tiles;
        if (idle_seconds < MOST_SECONDS_FOR_A_TILE)
            return;
    }
    siglongjmp(escape, signal);
}

static weft_status predict(const weft_prediction *p, weft_counters *counters) {
    const weft_job *job = p->job;
    return p->signatures ? weft_predict_signed(p->problem, &job->descriptor, job->array, p->memory,
                                               counters, p->signatures)
                         : weft_predict(p->problem, &job->descriptor, job->array, p->memory,
                                        p->events, counters);
}

// Returns the signal that ended it, or 0.
static int predict_guarded(const weft_prediction *prediction, weft_counters *counters,
                           weft_status *status) {
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGVTALRM};
    enum { SIGNALS = sizeof signals / sizeof *signals };
    static char stack[1 << 16]; // the rules may have used up their own
    static struct sigaction before[SIGNALS];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK | SA_RESTART};
    for (int index = 0; index < SIGNALS; index++)
        sigaction(signals[index], &action, &before[index]);
    watched = NULL;
    idle_seconds = 0;
    const int signal = sigsetjmp(escape, true);
    if (signal == 0) {
        setitimer(ITIMER_VIRTUAL, &(struct itimerval){{.tv_sec = 1}, {.tv_sec = 1}}, NULL);
        *status = predict(prediction, counters);
    }
    watched = NULL;
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){0}, NULL);
    for (int index = 0; index < SIGNALS; index++)
        sigaction(signals[index], &before[index], NULL);
    return signal;
}

bool weft_predict_safely(const weft_prediction *prediction, weft_counters *counters,
                         weft_error *error) {
    const weft_outside_engine *engine = weft_outside_engine_of(prediction->job->array.dataflow);
    const bool is_users = engine && engine->rules;
    weft_status status = WEFT_OK;
    if (!is_users)
        status = predict(prediction, counters);
    const int signal = is_users ? predict_guarded(prediction, counters, &status) : 0;
    // This status ends a regression, which would otherwise wait as long for each case.
    if (signal == SIGVTALRM)
        return weft_fail(error, WEFT_EXIT_ENVIRONMENT,
                         "the rules in %s never finish: no tile was summed in %d s of CPU time",
                         engine->folder, MOST_SECONDS_FOR_A_TILE);
    if (signal)
        return weft_fail(error, WEFT_EXIT_MISMATCH, "the rules in %s crashed: %s", engine->folder,
                         strsignal(signal));
    if (status == WEFT_NO_MEMORY)
        return weft_fail_no_memory(error);
    if (status != WEFT_OK && is_users)
        return weft_fail(error, WEFT_EXIT_MISMATCH,
                         "the rules in %s never finish: `run` makes no progress, though a block "
                         "is still to be taken or a tile to be summed",
                         engine->folder);
    return status == WEFT_OK ||
           weft_fail(error, WEFT_EXIT_MISMATCH, "the golden model refuses the planned job");
}
