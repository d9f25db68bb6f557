// Each check of the bench can fail: the real RTL runs, and its pins are tampered with.
#include <check.h>
#include <string.h>

#include "harness/sim/cache.h"
#include "tests/harness/rtl_trial.h"

typedef enum {
    VALID_IN_RESET,
    WRONG_IDENTITY,
    WRONG_ARRAY,
    CONTROL_ERROR,
    UNASKED_READ_DATA,
    UNASKED_RESPONSE,
    UNSTEADY_READ_DATA,
    DEAF_CONTROL,
    BUSY_UNSTARTED,
    NEVER_BUSY,
    STUCK_INTERRUPT,
    EARLY_DONE,
    VALID_AFTER_DONE,
    WRONG_STATUS,
    WRONG_CYCLES,
    WRONG_BYTES_READ,
    WRONG_BYTES_WRITTEN,
    LOST_BYTE,
    FROZEN,
    POLLS_FAST,
    POLLS_SLOWLY,
    FAULT_COUNT,
} fault;

static const struct {
    weft_run_end end;
    const char *words;
} expected[FAULT_COUNT] = {
    [VALID_IN_RESET] = {WEFT_RUN_ASSERTION, "m_axi_awvalid is high in reset"},
    [WRONG_IDENTITY] = {WEFT_RUN_ASSERTION, "`identity` reads"},
    [WRONG_ARRAY] = {WEFT_RUN_ASSERTION, "`array` reads"},
    [CONTROL_ERROR] = {WEFT_RUN_ASSERTION, "write of register 0x010 got response 2"},
    [UNASKED_READ_DATA] = {WEFT_RUN_ASSERTION, "s_axil_rvalid is high before"},
    [UNASKED_RESPONSE] = {WEFT_RUN_ASSERTION, "s_axil_bvalid is high before"},
    [UNSTEADY_READ_DATA] = {WEFT_RUN_ASSERTION, "s_axil_rdata changed before s_axil_rready"},
    [DEAF_CONTROL] = {WEFT_RUN_TIMEOUT, "no s_axil_bvalid"},
    [BUSY_UNSTARTED] = {WEFT_RUN_ASSERTION, "without a start"},
    [NEVER_BUSY] = {WEFT_RUN_TIMEOUT, "not busy"},
    [STUCK_INTERRUPT] = {WEFT_RUN_ASSERTION, "did not clear"},
    [EARLY_DONE] = {WEFT_RUN_ASSERTION, "done too early"},
    [VALID_AFTER_DONE] = {WEFT_RUN_ASSERTION, "m_axi_arvalid is high while no job runs"},
    [WRONG_STATUS] = {WEFT_RUN_ASSERTION, "after the interrupt"},
    [WRONG_CYCLES] = {WEFT_RUN_ASSERTION, "`cycles` reads"},
    [WRONG_BYTES_READ] = {WEFT_RUN_ASSERTION, "`bytes.read` reads"},
    [WRONG_BYTES_WRITTEN] = {WEFT_RUN_ASSERTION, "`bytes.written` reads"},
    [LOST_BYTE] = {WEFT_RUN_ASSERTION, "never written"},
    [FROZEN] = {WEFT_RUN_TIMEOUT, "waits for m_axi_rready"},
    [POLLS_FAST] = {WEFT_RUN_TIMEOUT, "beats on the bus; 0 of"},
    [POLLS_SLOWLY] = {WEFT_RUN_TIMEOUT, "cycles; 0 of"},
};

static weft_trial trial;
static const weft_model_interface *real;
static fault chosen;
static struct {
    int64_t steps;
    uint32_t read_offset;
    bool was_busy, has_read;
} history;

static void corrupt_register(weft_pins_out *out, uint32_t offset) {
    out->control.r.data[0] ^= history.read_offset == offset;
}

static void poll_for_ever(weft_pins_out *out, int period) {
    if (!history.was_busy)
        return;
    *out = (weft_pins_out){.busy = true, .control = out->control, .memory.rready = true};
    out->memory.ar = (weft_axi_channel){.valid = history.steps % period == 0,
                                        .addr = trial.job.descriptor.input_address,
                                        .size = 4,
                                        .burst = WEFT_AXI_INCR};
}

static void tamper(const weft_pins_in *in, weft_pins_out *out) {
    const bool done = history.was_busy && !out->busy;
    switch (chosen) {
    case VALID_IN_RESET:
        out->memory.aw.valid = in->reset;
        break;
    case WRONG_IDENTITY:
    case WRONG_ARRAY:
        corrupt_register(out, chosen == WRONG_ARRAY ? WEFT_REG_ARRAY : WEFT_REG_IDENTITY);
        break;
    case CONTROL_ERROR:
        out->control.b.resp = WEFT_AXI_SLVERR;
        break;
    case UNASKED_READ_DATA:
        out->control.r.valid |= in->control.ar.valid;
        break;
    case UNASKED_RESPONSE:
        out->control.b.valid |= in->control.aw.valid;
        break;
    case UNSTEADY_READ_DATA:
        out->control.r.data[0] ^= !in->control.rready;
        break;
    case DEAF_CONTROL:
        out->control.b.valid = false;
        break;
    case BUSY_UNSTARTED:
        out->busy = true;
        break;
    case NEVER_BUSY:
        *out = (weft_pins_out){.control = out->control};
        break;
    case STUCK_INTERRUPT:
        out->irq = done;
        break;
    case EARLY_DONE:
        out->irq = history.has_read;
        out->busy &= !history.has_read;
        break;
    case VALID_AFTER_DONE:
        out->memory.ar.valid |= done;
        break;
    case WRONG_STATUS:
        out->control.r.data[0] |= done;
        break;
    case WRONG_CYCLES:
        corrupt_register(out, WEFT_REG_COUNTERS + 8 * WEFT_COUNTER_CYCLES + 4);
        break;
    case WRONG_BYTES_READ:
        corrupt_register(out, WEFT_REG_COUNTERS + 8 * WEFT_COUNTER_BYTES_READ);
        break;
    case WRONG_BYTES_WRITTEN:
        corrupt_register(out, WEFT_REG_COUNTERS + 8 * WEFT_COUNTER_BYTES_WRITTEN);
        break;
    case LOST_BYTE:
        out->memory.w.strb &= ~4;
        break;
    case FROZEN:
        if (history.has_read)
            *out = (weft_pins_out){.busy = true};
        break;
    default:
        poll_for_ever(out, chosen == POLLS_FAST ? 1 : 500);
    }
}

static const char *tampered_step(weft_instance *instance, const weft_pins_in *in,
                                 weft_pins_out *out) {
    // The RTL is not shown the answers to requests that it did not make.
    weft_pins_in shown = *in;
    if (chosen >= FROZEN)
        shown.memory.r.valid = false;
    const char *stopped = real->step(instance, &shown, out);
    history.steps++;
    history.was_busy |= out->busy;
    history.has_read |= in->memory.r.valid;
    if (in->control.ar.valid)
        history.read_offset = in->control.ar.addr;
    tamper(in, out);
    return stopped;
}

START_TEST(a_fault_is_caught) {
    weft_trial_open(&trial, (weft_trial_plan){0});
    real = trial.model->calls;
    weft_model_interface tampered = *real;
    tampered.step = tampered_step;
    trial.model->calls = &tampered;
    chosen = _i;
    memset(&history, 0, sizeof history);
    trial.settings.disturbances.stall_percent = chosen == UNSTEADY_READ_DATA ? 80 : 0;
    weft_trial_expect_end(&trial, expected[chosen].end, expected[chosen].words);
    trial.model->calls = real;
    weft_trial_close(&trial);
}
END_TEST

static void note_progress(void *context, int64_t cycle, int64_t output_bytes) {
    int64_t *last = context;
    ck_assert(cycle > last[0] && output_bytes >= last[1]);
    last[0] = cycle;
    last[1] = output_bytes;
}

START_TEST(progress_is_reported) {
    int64_t last[2] = {0};
    weft_trial_open(&trial, (weft_trial_plan){.side = 12});
    trial.settings.progress = note_progress;
    trial.settings.progress_context = last;
    weft_trial_expect_pass(&trial);
    ck_assert(last[0] > trial.result.cycle / 2 && last[1] > 0);
    weft_trial_close(&trial);
}
END_TEST

START_TEST(impossible_settings_are_refused) {
    weft_trial_open(&trial, (weft_trial_plan){0});
    weft_run_settings bad[] = {trial.settings, trial.settings, trial.settings, trial.settings};
    bad[0].memory.bandwidth++;
    bad[1].memory.latency = 0;
    bad[2].disturbances.stall_percent = 100;
    bad[3].wave_path = "untraced.vcd";
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        weft_error error;
        ck_assert(!weft_simulate(trial.model, &trial.job, &bad[i], &trial.result, &error));
        ck_assert_int_eq(error.status, WEFT_EXIT_BAD_INPUT);
    }
    weft_trial_close(&trial);
}
END_TEST

Suite *weft_test_suite(void) {
    TCase *tests = tcase_create("bench");
    tcase_add_loop_test(tests, a_fault_is_caught, 0, FAULT_COUNT);
    tcase_add_test(tests, progress_is_reported);
    tcase_add_test(tests, impossible_settings_are_refused);
    Suite *suite = suite_create("bench");
    suite_add_tcase(suite, tests);
    return suite;
}
