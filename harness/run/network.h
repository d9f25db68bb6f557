// Compiles a network, runs it as one program on both sides, and compares them layer by layer. It
// prints nothing.
#ifndef WEFT_RUN_NETWORK_H
#define WEFT_RUN_NETWORK_H

#include "harness/compiler/compiler.h"
#include "harness/run/progress.h"
#include "harness/run/task.h"

typedef struct {
    weft_model *model; // NULL leaves the RTL out
    const char *wave_path;
    const char *divergence_path; // for the waveform of a mismatch; NULL for no search
    weft_progress *progress;     // may be NULL
} weft_network_settings;

// The jobs of one node, and their share of the run.
typedef struct {
    const weft_network_node *node;
    int64_t first_job, job_count;
    weft_outline outline;
    weft_task_result result;
} weft_network_layer;

typedef struct {
    weft_compilation compilation;
    weft_network_layer *layers;
    size_t layer_count;
    size_t failed_layer;      // the first that has a mismatch, or else `layer_count`
    char note[320];           // of the whole, on its inputs
    weft_network_layer whole; // it has no node, and the first mismatch
    int8_t **outputs;         // the RTL's if it ran
    bool has_outputs;
} weft_network_run;

// Each returns false for bad input or a failed environment. Free `run` after either of the first
// two.

// Compiles the network, and gives each layer its jobs and its outline.
bool weft_open_network_run(const weft_network *network, weft_network_run *run, weft_error *error);
// Also takes other inputs, unless that list is empty, and works out every value.
bool weft_load_network_run(weft_network *network, const char *const *inputs, weft_network_run *run,
                           weft_error *error);
// Of a run that is loaded. What either side does wrong is in its layers.
bool weft_run_network(weft_network_run *run, const weft_run_flags *flags,
                      const weft_network_settings *settings, weft_error *error);
void weft_network_run_free(weft_network_run *run);

#endif
