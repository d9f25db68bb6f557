// The model cache and the Verilator wrapper, on an edited copy of the RTL.
#include <check.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/sim/tools.h"
#include "tests/harness/rtl_trial.h"

// In cycle 7 it stops in the way that an otherwise unused field asks for. It has lint warnings too.
static const char saboteur[] =
    "logic [7:0] age, narrow; logic ring;\n"
    "assign narrow = 32'hffff;\n"
    "always_ff @(posedge clk_i) age <= busy ? age + 1 : 0;\n"
    "always_ff @(posedge clk_i) if (busy && age == 7) case (descriptor.output_zero_point)\n"
    "  1: $error(\"an error at %0d\", age);\n"
    "  2: $fatal(1, \"a fatal error\");\n"
    "  3: assert (narrow == 0);\n"
    "  4: $stop;\n"
    "  5: $finish;\n"
    "  7: if (ring) $stop;\n"
    "  8: $error(\"powered up as %h\", unreset);\n"
    "endcase\n"
    "assign ring = busy && age == 8 && descriptor.output_zero_point == 6 && !ring;\n"
    "logic [63:0] unreset;\n"
    "always_ff @(posedge clk_i) if (busy && age == 9) unreset <= 0;\n";
enum { SHOW_POWER_UP = 8 };

static char scratch[64], rtl[128], wave[128];
static weft_trial trial;
static weft_error error;

static void shell(const char *command) {
    ck_assert_msg(system(command) == 0, "%s", command);
}

static void copy_rtl(void) {
    snprintf(scratch, sizeof scratch, "/tmp/weft-test-XXXXXX");
    ck_assert_ptr_nonnull(mkdtemp(scratch));
    snprintf(rtl, sizeof rtl, "%s/my 'rtl' $(false) #%%", scratch);
    snprintf(wave, sizeof wave, "%s/run.vcd", scratch);
    setenv("T", scratch, 1);
    setenv("RTL", rtl, 1);
    setenv("SABOTEUR", saboteur, 1);
    shell("cp -R rtl \"$RTL\" && ln -s nowhere \"$RTL/.#weft_top.sv\" &&"
          "{ printf '\\357\\273\\277'; sed '$d' rtl/weft_top.sv; printf '%s' \"$SABOTEUR\";"
          "  echo endmodule; } | sed 's/$/\\r/' >\"$RTL/weft_top.sv\"");
}

static void remove_scratch(void) {
    shell("rm -rf \"$T\"");
}

static weft_model_spec edited_spec(void) {
    return (weft_model_spec){
        .rtl_directory = rtl, .array = {.rows = 1, .columns = 1}, .traced = true};
}

static void open_edited(void) {
    weft_trial_open(
        &trial, (weft_trial_plan){.spec = edited_spec(), .side = 2, .channels = 3, .filters = 2});
}

static void expect_refusal(const char *directory, weft_exit status, const char *words) {
    const weft_model_spec spec = {.rtl_directory = directory, .array = {.rows = 1, .columns = 1}};
    ck_assert_ptr_null(weft_model_open(&spec, &error));
    ck_assert_msg(error.status == status && strstr(error.message, words), "%d: %s", error.status,
                  error.message);
}

START_TEST(the_rtl_can_stop_a_run_but_not_the_process) {
    static const char *const words[] = {"an error at 7", "a fatal error", "Assertion failed",
                                        "$stop",         "$finish",       "converge"};
    open_edited();
    trial.settings.wave_path = wave;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        trial.job.descriptor.output_zero_point = i + 1;
        weft_trial_expect_end(&trial, WEFT_RUN_ASSERTION, words[i]);
        ck_assert_ptr_nonnull(strstr(trial.result.message, ".sv:"));
        ck_assert_int_eq(trial.result.cycle, 7);
        shell("test \"$(grep '^#' $T/run.vcd | tail -1)\" = '#75' && rm $T/run.vcd");
    }
    trial.job.descriptor.output_zero_point = 0;
    weft_trial_expect_pass(&trial);
    weft_trial_close(&trial);
}
END_TEST

START_TEST(the_seed_decides_the_power_up_contents) {
    open_edited();
    trial.job.descriptor.output_zero_point = SHOW_POWER_UP;
    weft_run_result results[3];
    for (int i = 0; i < 3; i++) {
        trial.settings.seed = i % 2;
        weft_trial_expect_end(&trial, WEFT_RUN_ASSERTION, "powered up as");
        results[i] = trial.result;
    }
    ck_assert_str_ne(results[0].message, results[1].message);
    ck_assert_str_eq(results[0].message, results[2].message);
    weft_trial_close(&trial);
}
END_TEST

START_TEST(a_trace_runs_from_start_to_done) {
    open_edited();
    trial.settings.wave_path = wave;
    weft_trial_expect_pass(&trial);
    char command[256];
    snprintf(command, sizeof command,
             "grep -q 'timescale *1ns' $T/run.vcd && grep -q ' cycle ' $T/run.vcd &&"
             "test \"$(grep '^#' $T/run.vcd | sed -n '1,2p;$p' | xargs)\" = '#0 #10 #%lld5'",
             (long long)trial.result.cycle);
    shell(command);

    trial.settings.wave_path = "/dev/full";
    ck_assert(!weft_simulate(trial.model, &trial.job, &trial.settings, &trial.result, &error));
    ck_assert_int_eq(error.status, WEFT_EXIT_ENVIRONMENT);
    ck_assert_ptr_nonnull(strstr(error.message, "No space"));
    weft_trial_close(&trial);
}
END_TEST

static void *open_in_thread(void *failure) {
    const weft_model_spec spec = {.rtl_directory = rtl, .array = {.rows = 1, .columns = 1}};
    return weft_model_open(&spec, failure);
}

START_TEST(parallel_runs_build_once_and_an_edit_builds_again) {
    char path[128];
    snprintf(path, sizeof path, "%s/a 'cache' $(false)", scratch);
    setenv("WEFT_CACHE", path, 1);
    snprintf(path, sizeof path, "%s/notices", scratch);
    ck_assert_ptr_nonnull(freopen(path, "w", stderr));

    enum { THREADS = 3 };
    pthread_t threads[THREADS];
    weft_error failures[THREADS];
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, open_in_thread, &failures[i]), 0);
    for (int i = 0; i < THREADS; i++) {
        void *model;
        pthread_join(threads[i], &model);
        ck_assert_msg(model, "%s", failures[i].message);
        weft_model_close(model);
    }
    fflush(stderr);
    shell("test $(wc -l <$T/notices) = 1");

    shell("echo 'not Verilog' >>\"$RTL/pkg/weft_lanes.svh\"");
    expect_refusal(rtl, WEFT_EXIT_ENVIRONMENT, "does not build:\n%Error: rtl/pkg/weft_lanes.svh:");
    shell("test -z \"$(find \"$WEFT_CACHE\" -mindepth 1 -type d)\"");

    // In another cache, as this process would not load the same path again.
    shell("cp rtl/pkg/weft_lanes.svh \"$RTL/pkg\" && for model in \"$WEFT_CACHE\"/*.so; do"
          " echo junk >\"$T/${model##*/}\"; done");
    setenv("WEFT_CACHE", scratch, 1);
    expect_refusal(rtl, WEFT_EXIT_ENVIRONMENT, "remove it");
    unsetenv("WEFT_CACHE");
}
END_TEST

START_TEST(a_folder_that_is_no_rtl_is_bad_input) {
    expect_refusal("no/such/folder", WEFT_EXIT_BAD_INPUT, "No such file");
    expect_refusal("", WEFT_EXIT_BAD_INPUT, "No such file");
    expect_refusal("rtl/weft_top.sv", WEFT_EXIT_BAD_INPUT, "not a folder");
    expect_refusal(scratch, WEFT_EXIT_BAD_INPUT, "weft_top.sv");
    shell("touch \"$RTL/weft_top copy.sv\"");
    expect_refusal(rtl, WEFT_EXIT_BAD_INPUT, "weft_top copy.sv: ");
}
END_TEST

START_TEST(a_missing_tool_or_cache_is_a_failed_environment) {
    setenv("WEFT_CACHE", "Makefile/cache", 1);
    expect_refusal(NULL, WEFT_EXIT_ENVIRONMENT, "WEFT_CACHE");
    unsetenv("WEFT_CACHE");
    char path[4096];
    snprintf(path, sizeof path, "%s", getenv("PATH"));
    setenv("PATH", scratch, 1);
    expect_refusal(NULL, WEFT_EXIT_ENVIRONMENT, "verilator is not on the PATH");
    setenv("PATH", path, 1);
}
END_TEST

START_TEST(the_files_that_verilator_read_are_found_in_old_and_new_lists) {
    char old[] = "S   20 110  17   23  17   23 \"my rtl/t.sv\"\n";
    char hashed[] = "S   20 110  17   23  17   23 \"7OHC1FdI0CME\" \"my rtl/t.sv\"\n";
    char written[] = "T   20 110  17   23  17   23 \"generated/Vweft.h\"\n";
    ck_assert_pstr_eq(weft_listed_source(old), "my rtl/t.sv");
    ck_assert_pstr_eq(weft_listed_source(hashed), "my rtl/t.sv");
    ck_assert_ptr_null(weft_listed_source(written));
}
END_TEST

Suite *weft_test_suite(void) {
    TCase *tests = tcase_create("model");
    tcase_add_checked_fixture(tests, copy_rtl, remove_scratch);
    tcase_add_test(tests, the_rtl_can_stop_a_run_but_not_the_process);
    tcase_add_test(tests, the_seed_decides_the_power_up_contents);
    tcase_add_test(tests, a_trace_runs_from_start_to_done);
    tcase_add_test(tests, parallel_runs_build_once_and_an_edit_builds_again);
    tcase_add_test(tests, a_folder_that_is_no_rtl_is_bad_input);
    tcase_add_test(tests, a_missing_tool_or_cache_is_a_failed_environment);
    tcase_add_test(tests, the_files_that_verilator_read_are_found_in_old_and_new_lists);
    Suite *suite = suite_create("model");
    suite_add_tcase(suite, tests);
    return suite;
}
