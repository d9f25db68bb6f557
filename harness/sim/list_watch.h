// Follows a program's list from job to job, so that each gets the checks of a job that runs alone.
#ifndef WEFT_SIM_LIST_WATCH_H
#define WEFT_SIM_LIST_WATCH_H

#include "harness/sim/model/interface.h"
#include "harness/sim/program_memory.h"
#include "harness/sim/simulate.h"

typedef struct weft_bench weft_bench;

typedef struct {
    const weft_program_run *program; // NULL for a job through the registers
    weft_program_memory memory;
    weft_loaded_program loaded;
    weft_list_monitor monitor;

    bool job_runs;           // in the present cycle
    int64_t position;        // of the job that runs, or is next
    int64_t output_bytes;    // of the jobs before it
    int64_t failed_position; // to which the failing burst belongs; -1 before it
    int64_t cycles_to_tell;  // until the counters hold all of the job that has ended; or 0
    weft_counters so_far;
} weft_list_watch;

// Sets the inputs in an arena of noise, and starts the list. Both through the driver.
bool weft_list_start(weft_bench *bench);
// Call it as each busy cycle begins.
bool weft_list_follow(weft_bench *bench);
// Makes an event of the RTL one of the program. False for one of the idle core, which no rule has.
bool weft_list_passes(const weft_list_watch *watch, weft_event *event);
// After a last run that ended well: tells of the last job, and takes the outputs.
bool weft_list_finish(weft_bench *bench, const weft_counters *total);

#endif
