// Runs a job or a program on the Verilated RTL, as a host would: through the firmware's driver and
// memory alone. Where this speaks of a job, a program's whole list is meant too.
#ifndef WEFT_SIM_SIMULATE_H
#define WEFT_SIM_SIMULATE_H

#include "golden/timing/timing.h"
#include <stdio.h>

#include "harness/driver/job.h"
#include "harness/firmware/program_format.h"
#include "harness/workload/options.h"

typedef struct weft_model weft_model;

typedef struct {
    const char *rtl_directory; // NULL for the project's own
    weft_array array;
    bool traced;
    bool probed; // it can tell its events; this reaches deep into the RTL's hierarchy
    bool quick;  // builds sooner and runs slower, unless WEFT_QUICK_BUILD says otherwise
} weft_model_spec;

const char *weft_cache_directory(void);
// Builds the model if the cache lacks it, and says so on standard error.
weft_model *weft_model_open(const weft_model_spec *spec, weft_error *error);
void weft_model_close(weft_model *model);
bool weft_model_is_probed(const weft_model *model);

// What a real system may do to the accelerator. `{0}` does none of it.
typedef struct {
    // The share of cycles, up to WEFT_MAX_STALL_PERCENT, in which each channel of both ports holds
    // back its valid or its ready. The timing rules then no longer apply.
    int stall_percent;
    // The burst, counted from 1 at power-up, that is answered with an error.
    int64_t failing_read, failing_write;
    bool decode_error; // DECERR, not SLVERR
    // Resets the first job in this cycle, or once it is done if that is sooner, and starts over.
    int64_t reset_cycle;
    // Starts the job this many more times, with no reset between.
    int repeats;
    // Runs this descriptor first, on the same memory and with no reset after it. Only its bursts
    // fail, and it must end with the outcome that its faults call for.
    bool has_earlier_job, earlier_job_is_bad;
    weft_descriptor earlier_job;
    // For a program the earlier job is its own list, in which a bad `earlier_job` takes this place.
    int64_t bad_position;
    int64_t abort_cycle; // the host aborts the earlier job in this cycle, unless it is 0
    // While it runs, these bytes read as `word` over and over, and it must end with `bad_data`.
    struct {
        uint32_t address, bytes, word;
    } damage;
    bool meddles;           // the host tries every register around a run of the job, first of all
    bool breaks_every_rule; // the host first offers a bad descriptor for each rule
} weft_disturbances;

typedef struct {
    weft_memory_timing memory;
    uint64_t seed;         // for the power-up contents of registers and RAMs
    const char *wave_path; // NULL for no trace; needs a traced model
    bool has_wave_window;  // trace only the cycles from `wave_first` to `wave_last`
    int64_t wave_first, wave_last;
    const char *wave_scope;    // as for --wave-scope; NULL for the whole design
    weft_problem wave_problem; // the job's, to add the golden model's expectations; or `{0}`
    weft_job_list wave_list;   // the same for a program
    // Gets a traced model's own VCD text, as far as the window and the scope go; may be NULL. An
    // error on it ends the run.
    FILE *vcd_stream;
    // Takes a probed model's events of the last job; may be NULL. The run ends, as a timeout, after
    // the sink's `last_cycle`, which may be lowered on the way.
    const weft_event_sink *events;
    int64_t max_cycles; // of the last job, past which it times out; 0 leaves that to the watchdog
    // Called every few thousand cycles, with the bytes of the result written so far. May be NULL.
    void (*progress)(void *context, int64_t cycle, int64_t output_bytes);
    void *progress_context;
    weft_disturbances disturbances; // the random ones follow from `seed`
} weft_run_settings;

typedef enum {
    WEFT_RUN_DONE,      // the job ended; see `outcome`
    WEFT_RUN_ASSERTION, // the RTL broke a bus rule or one of its own assertions
    WEFT_RUN_TIMEOUT,   // the watchdog ended it
} weft_run_end;

// The first edge between jobs that the rules lack, or that the RTL does.
typedef struct {
    bool found, is_missing;
    int pe; // -1 for a gate outside the PEs
    char gate[sizeof((weft_gate_edges *)0)->name];
} weft_stray_edge;

typedef struct {
    weft_run_end end;
    weft_outcome outcome;
    int64_t position;  // of the job in a program's list at which the run ended, or its length
    int64_t cycle;     // of the end; cycle 0 is the first in which the accelerator is busy
    char message[512]; // why, unless the job ended with WEFT_OUTCOME_OK
    weft_counters counters;
    weft_signatures signatures;
    // The fields above are those of the last job, where disturbances make several.
    int jobs_done;              // one that a reset cut short does not count
    weft_outcome first_outcome; // of the first job that was done
    int64_t first_position;
    bool reached_last_job;
    weft_stray_edge stray_edge;
    int64_t traced_start; // where the cycles of the job in which the run ended begin in a trace
} weft_run_result;

// The job must be loaded; its output region receives the result. Returns false only where the
// environment fails or a setting is out of range: whatever the RTL does wrong is in `result`.
// Threads may share a model.
//
// In a trace, cycle n lasts from 10n ns to 10(n + 1) ns. With several jobs the trace runs from the
// first start to the last done, and its `cycle` signal restarts with each.
bool weft_simulate(weft_model *model, weft_job *job, const weft_run_settings *settings,
                   weft_run_result *result, weft_error *error);

typedef struct {
    const weft_program_header *file;
    // Those of the list. Their regions have the program's addresses, and need no `data`.
    const weft_job *jobs;
    const int8_t *const *inputs; // one for each of the file's
    int8_t *const *outputs;      // likewise; they get what the driver gives, after any softmax
    // Called in the last run for each job that ends well, with the arena as the job left it and
    // the counters up to its last cycle. May be NULL.
    void (*job_ended)(void *context, int64_t position, const uint8_t *arena,
                      const weft_counters *so_far);
    void *context;
} weft_program_run;

// The same for a program, whose place in memory follows from the seed. Events and damaged bytes
// have the program's addresses. A file that the driver refuses is bad input.
bool weft_simulate_program(weft_model *model, const weft_program_run *program,
                           const weft_run_settings *settings, weft_run_result *result,
                           weft_error *error);

#endif
