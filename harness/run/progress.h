// How far a long run is, and the time left, on standard error. A terminal gets one line that is
// rewritten and then wiped; a log gets a plain line now and then. A short run shows nothing.
#ifndef WEFT_RUN_PROGRESS_H
#define WEFT_RUN_PROGRESS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How far one task is. Its worker writes it, and the parent reads the first two.
typedef struct weft_meter {
    _Atomic double share; // from 0 to 1; it never falls
    _Atomic int64_t cycle;
    int job, jobs; // the one that runs, in a task of several; otherwise 0
    // What that job is expected to take, or if 0, to write. Only the display depends on them.
    int64_t cycles, output_bytes;
} weft_meter;

// The `progress` of weft_run_settings, whose context is a meter.
void weft_meter_update(void *meter, int64_t cycle, int64_t output_bytes);

typedef struct {
    weft_meter *meters; // shared with the workers; NULL without memory
    size_t tasks;
    bool is_terminal, is_drawn;
    double worked;    // seconds, without the pauses
    double next_line; // in those
    double last_tick; // 0 in a pause
} weft_progress;

// With a meter for each task.
weft_progress weft_progress_open(size_t tasks);
// Call it often while the work goes on. True if a line is due.
bool weft_progress_tick(weft_progress *progress);
// `share` of all the work is done; 0 if that is not known.
void weft_progress_show(weft_progress *progress, double share, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Both, for a regression's cases.
void weft_progress_count(weft_progress *progress, int64_t done, int64_t total, int64_t failures);
// Call it before printing anything else, or building a model. The time until the next tick is a
// pause, which says nothing of the time left.
void weft_progress_erase(weft_progress *progress);
void weft_progress_close(weft_progress *progress);

#endif
