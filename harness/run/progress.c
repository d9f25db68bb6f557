#include "harness/run/progress.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/base/clock.h"

#define ERASE_LINE "\r\033[K"
// A wrapped line could not be erased, so the terminal is told to cut it.
#define WRAP_OFF "\033[?7l"
#define WRAP_ON "\033[?7h"

static const double quiet_seconds = 1, redraw_seconds = 0.2;
// A log's lines come after the first of these, and then ever more rarely, up to the second.
static const double first_log_seconds = 30, most_log_seconds = 300;
// An expectation may be wrong, and only the end is the end.
static const double nearly_all = 0.99;

void weft_meter_update(void *meter, int64_t cycle, int64_t output_bytes) {
    weft_meter *own = meter;
    const double of_job = own->cycles > 0
                              ? (double)cycle / (double)own->cycles
                              : (double)output_bytes / fmax((double)own->output_bytes, 1);
    own->cycle = cycle;
    own->share = fmax(own->share, (own->job + fmin(of_job, nearly_all)) / fmax(own->jobs, 1));
}

weft_progress weft_progress_open(size_t tasks) {
    const char *terminal = getenv("TERM");
    const bool is_terminal = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    void *shared = mmap(NULL, tasks * sizeof(weft_meter), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return (weft_progress){.meters = shared == MAP_FAILED ? NULL : shared,
                           .tasks = tasks,
                           .is_terminal = is_terminal,
                           .next_line = is_terminal ? quiet_seconds : first_log_seconds};
}

// A job in the shell's background would write over what the user types.
static bool is_in_background(void) {
    const pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

bool weft_progress_tick(weft_progress *progress) {
    const double now = weft_seconds();
    progress->worked += progress->last_tick > 0 ? now - progress->last_tick : 0;
    progress->last_tick = now;
    return progress->worked >= progress->next_line &&
           !(progress->is_terminal && is_in_background());
}

typedef struct {
    char text[48];
} duration;

static duration duration_of(double seconds) {
    const long whole = lround(fmin(fmax(seconds, 1), 1e9)), minutes = (whole + 30) / 60;
    duration said;
    if (whole < 100)
        snprintf(said.text, sizeof said.text, "%ld s", whole);
    else if (minutes < 100)
        snprintf(said.text, sizeof said.text, "%ld min", minutes);
    else
        snprintf(said.text, sizeof said.text, "%ld h %ld min", minutes / 60, minutes % 60);
    return said;
}

void weft_progress_show(weft_progress *progress, double share, const char *format, ...) {
    char what[160], how_far[80];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    for (char *at = what; *at; at++) // a name stays text, on one line
        *at = (unsigned char)*at < ' ' || *at == '\177' ? '?' : *at;
    if (share > 0)
        snprintf(how_far, sizeof how_far, "%d%%, about %s left", (int)(100 * share),
                 duration_of(progress->worked * (1 - share) / share).text);
    else
        snprintf(how_far, sizeof how_far, "%s so far", duration_of(progress->worked).text);
    // The cursor goes back, so that a worker's message starts at the margin.
    if (progress->is_terminal)
        fprintf(stderr, ERASE_LINE WRAP_OFF "%s: %s" WRAP_ON "\r", how_far, what);
    else
        fprintf(stderr, "weft: %s: %s\n", how_far, what);
    progress->is_drawn = progress->is_terminal;
    progress->next_line =
        progress->worked +
        (progress->is_terminal ? redraw_seconds : fmin(progress->worked, most_log_seconds));
}

void weft_progress_count(weft_progress *progress, int64_t done, int64_t total, int64_t failures) {
    if (weft_progress_tick(progress))
        weft_progress_show(progress, (double)done / (double)total,
                           "%" PRId64 " of %" PRId64 " cases, %" PRId64 " failed", done, total,
                           failures);
}

void weft_progress_erase(weft_progress *progress) {
    weft_progress_tick(progress);
    progress->last_tick = 0;
    if (progress->is_drawn)
        fputs(ERASE_LINE, stderr);
    progress->is_drawn = false;
}

void weft_progress_close(weft_progress *progress) {
    weft_progress_erase(progress);
    if (progress->meters)
        munmap(progress->meters, progress->tasks * sizeof(weft_meter));
    progress->meters = NULL;
}
