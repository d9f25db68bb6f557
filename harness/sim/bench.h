// The RTL between its host and its memory, with every check that needs to see each cycle.
#ifndef WEFT_SIM_BENCH_H
#define WEFT_SIM_BENCH_H

#include "harness/sim/gates.h"
#include "harness/sim/host.h"
#include "harness/sim/list_watch.h"
#include "harness/sim/watchdog.h"

typedef enum {
    WEFT_PHASE_IDLE,
    WEFT_PHASE_STARTING, // the host is writing `start`
    WEFT_PHASE_BUSY,
    WEFT_PHASE_DONE,
} weft_phase;

struct weft_bench {
    const weft_model_interface *calls;
    weft_instance *instance;
    const weft_job *job;
    const weft_run_settings *settings;
    FILE *wave;
    weft_address_map map;
    weft_memory memory;
    weft_host host;
    weft_watchdog watchdog;
    weft_gate_watch gates;
    weft_list_watch list;
    weft_pins_in in;
    weft_pins_out out;

    weft_phase phase;
    bool is_last_job, has_dumped;
    int64_t cycle;        // of the present job
    int64_t traced_cycle; // from the first job's start; -1 before it
    int64_t traced_start; // of the present job
    int64_t reset_cycle;  // of the present job; 0 for none
    // Where they stood as the present job began.
    int64_t beats_read, beats_written;

    // For the firmware's driver. Once an access has failed, the rest do nothing and read 0.
    weft_device device;
    bool device_has_failed;
    uint32_t last_status;     // that the driver read
    bool was_aborted_in_time; // still busy once the driver had written `abort`

    // Why a function below returned false.
    weft_run_end end;
    weft_error failure;
};

// With a program, `job` is its first. Returns NULL without memory.
weft_bench *weft_bench_new(const weft_model_interface *calls, const weft_job *job,
                           const weft_program_run *program, const weft_run_settings *settings,
                           weft_dump dump);
void weft_bench_free(weft_bench *bench);

bool weft_bench_reset(weft_bench *bench);
bool weft_bench_read(weft_bench *bench, uint32_t offset, uint32_t *value);
bool weft_bench_write(weft_bench *bench, uint32_t offset, uint32_t value);
bool weft_bench_write_as(weft_bench *bench, uint32_t offset, uint32_t value, uint8_t strobes,
                         uint8_t wanted_response);
// Whether the driver's accesses so far went well, and its call did.
bool weft_bench_accept(weft_bench *bench, weft_driver_status status);

// Starts the job or the list through the driver, and ends once the RTL is busy.
bool weft_bench_start_job(weft_bench *bench, int64_t reset_cycle, bool is_last);
// Runs until the interrupt or the job's `cycle`, but not past a `reset_cycle` other than 0.
bool weft_bench_run_until(weft_bench *bench, int64_t cycle);
bool weft_bench_await_job(weft_bench *bench);
// Fails with this complaint if the memory still owes an answer.
bool weft_bench_check_quiet(weft_bench *bench, const char *complaint);

// What the bench itself saw of the present job: cycles, and bytes on the bus.
void weft_bench_count(const weft_bench *bench, weft_counters *seen);

#endif
