// A program's list on the RTL, against the golden model and under faults.
#include <check.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/hash.h"
#include "harness/driver/bad_descriptors.h"
#include "harness/driver/program_file.h"
#include "harness/run/compare.h"
#include "harness/run/compare_clocks.h"
#include "tests/harness/program_trial.h"

static weft_program_trial trial;
static weft_model *model;
static weft_run_settings settings;
static weft_run_result result;
static weft_error error;
static int8_t output[TRIAL_BYTES];
static weft_counters ends[TRIAL_JOBS], shares[TRIAL_JOBS], total;
static weft_signatures signatures;
static int64_t jobs_ended;

static void open_build(weft_model_spec spec) {
    spec.array = weft_with_defaults(spec.array);
    weft_program_trial_open(&trial, spec.array);
    model = weft_model_open(&spec, &error);
    ck_assert_msg(model, "%s", error.message);
    settings = (weft_run_settings){
        .memory = {(int64_t)spec.array.bus_bytes * WEFT_BANDWIDTH_UNIT, 20}, .seed = 1};
}

static void open_small(void) {
    open_build((weft_model_spec){.array = {.rows = 2, .columns = 4}});
}

static void close_build(void) {
    weft_model_close(model);
    weft_program_trial_close(&trial);
}

static void note_end(void *context, int64_t position, const uint8_t *arena,
                     const weft_counters *so_far) {
    (void)context;
    (void)arena;
    ck_assert_int_eq(position, jobs_ended++);
    ends[position] = *so_far;
}

static bool try_run(void) {
    const weft_program_run run = {trial.file,           trial.jobs, (const int8_t *[]){trial.input},
                                  (int8_t *[]){output}, note_end,   NULL};
    jobs_ended = 0;
    memset(output, 0, sizeof output);
    return weft_simulate_program(model, &run, &settings, &result, &error);
}

static void predict(const weft_event_sink *events) {
    ck_assert_int_eq(weft_predict_list(trial.list, trial.array, settings.memory, events, &total,
                                       &signatures, shares),
                     WEFT_OK);
}

static void expect_shares(void) {
    weft_counters sum = {0};
    for (int64_t job = 0; job < trial.list.length; job++) {
        for (int counter = 0; counter < WEFT_COUNTER_COUNT; counter++)
            ck_assert_uint_eq(ends[job].value[counter],
                              sum.value[counter] += shares[job].value[counter]);
        for (int pe = 0; pe < trial.array.rows * trial.array.columns; pe++)
            ck_assert_uint_eq(ends[job].clock_edges[pe],
                              sum.clock_edges[pe] += shares[job].clock_edges[pe]);
        for (int gate = 0; gate < total.gate_count; gate++)
            ck_assert_uint_eq(ends[job].gates[gate].edges,
                              sum.gates[gate].edges += shares[job].gates[gate].edges);
    }
}

static void expect_pass(void) {
    ck_assert_msg(try_run(), "%s", error.message);
    ck_assert_msg(result.end == WEFT_RUN_DONE && result.outcome == WEFT_OUTCOME_OK,
                  "seed %d, cycle %d: %s", (int)settings.seed, (int)result.cycle, result.message);
    ck_assert_mem_eq(output, trial.expected, sizeof output);
    ck_assert_int_eq(result.position, trial.list.length);
    ck_assert_int_eq(jobs_ended, trial.list.length);
    if (settings.disturbances.stall_percent > 0)
        return;
    predict(NULL);
    weft_mismatch mismatch = {0};
    weft_compare_counters(&result.counters, &total, &mismatch);
    weft_compare_clocks(&(weft_clocks){trial.array, &result, &total, .signatures = &signatures},
                        &mismatch);
    ck_assert_msg(mismatch.kind == WEFT_MISMATCH_NONE, "%s", mismatch.message);
    expect_shares();
}

static void expect_breach(const char *words) {
    ck_assert_msg(try_run(), "%s", error.message);
    ck_assert_msg(result.end == WEFT_RUN_ASSERTION && strstr(result.message, words), "%s",
                  result.message);
}

START_TEST(a_list_is_exact_in_every_dataflow) {
    open_build((weft_model_spec){.array = {.rows = 2, .columns = 4, .dataflow = _i}});
    expect_pass();
    settings.memory = (weft_memory_timing){2700000, 1};
    expect_pass();
    settings.memory = (weft_memory_timing){9 * (int64_t)WEFT_BANDWIDTH_UNIT, 150};
    settings.disturbances.repeats = 1;
    expect_pass();
    close_build();
}
END_TEST

// It reads a descriptor in two bursts. The model is that of e2e/builds.
START_TEST(a_list_is_exact_on_a_narrow_bus) {
    setenv("WEFT_QUICK_BUILD", "1", 1);
    open_build((weft_model_spec){.array = {.rows = 2,
                                           .columns = 2,
                                           .window = 16,
                                           .depth = 3,
                                           .buffer_bytes = 4096,
                                           .bus_bytes = 8}});
    expect_pass();
    settings.disturbances =
        (weft_disturbances){.stall_percent = 70, .has_earlier_job = true, .failing_read = 2};
    expect_pass();
    close_build();
}
END_TEST

static void hash_event(void *context, const weft_event *event) {
    uint64_t *hashes = context, hash = (uint64_t)event->cycle;
    ck_assert_int_ge(event->kind, 0);
    hash = weft_hash_number(weft_hash_number(hash, (uint64_t)event->place), (uint64_t)event->at);
    hashes[event->kind] += weft_hash_number(hash, (uint64_t)event->value);
}

START_TEST(both_sides_tell_the_same_events) {
    open_build(
        (weft_model_spec){.array = {.rows = 2, .columns = 4}, .traced = true, .probed = true});
    predict(NULL);
    // All of them, and then those around the gap after the first job.
    const int64_t gap = (int64_t)shares[0].value[WEFT_COUNTER_CYCLES];
    const int64_t windows[][2] = {{0, INT64_MAX}, {gap - 60, gap + 200}, {gap + 1, gap + 2}};
    for (size_t window = 0; window < sizeof windows / sizeof *windows; window++) {
        uint64_t rtl[WEFT_EVENT_KIND_COUNT] = {0}, golden[WEFT_EVENT_KIND_COUNT] = {0};
        weft_event_sink sink = {hash_event, rtl, windows[window][0], windows[window][1], false};
        settings.events = &sink;
        ck_assert_msg(try_run(), "%s", error.message);
        sink.context = golden;
        predict(&sink);
        ck_assert_uint_ne(golden[WEFT_EVENT_GATE_EDGE], 0);
        for (weft_event_kind kind = 0; kind < WEFT_EVENT_KIND_COUNT; kind++)
            ck_assert_msg(rtl[kind] == golden[kind], "%s", weft_event_describe(kind)->name);
    }
    close_build();
}
END_TEST

START_TEST(a_failing_burst_is_the_fault_of_its_job) {
    uint32_t positions = 0;
    for (int burst = 1; burst <= 24; burst++) {
        settings.seed = (uint64_t)burst;
        settings.disturbances =
            (weft_disturbances){.has_earlier_job = true, .stall_percent = burst % 3 ? 0 : 50};
        *(_i ? &settings.disturbances.failing_write : &settings.disturbances.failing_read) = burst;
        expect_pass();
        if (result.first_outcome == WEFT_OUTCOME_OK) // there are no more
            break;
        positions |= 1U << result.first_position;
    }
    ck_assert_uint_eq(positions, (1U << TRIAL_JOBS) - 1);
}
END_TEST

START_TEST(a_bad_descriptor_stops_the_list_at_its_position) {
    for (int position = 0; position < TRIAL_JOBS; position++) {
        weft_bad_descriptors bad;
        weft_break_descriptor(&trial.jobs[position].descriptor, trial.array, 1, &bad);
        for (int index = position; index < bad.count; index += 16) {
            settings.seed++;
            settings.disturbances = (weft_disturbances){.has_earlier_job = true,
                                                        .earlier_job_is_bad = true,
                                                        .earlier_job = bad.descriptors[index],
                                                        .bad_position = position};
            expect_pass();
            ck_assert_int_eq(result.first_outcome, WEFT_OUTCOME_BAD_DESCRIPTOR);
            ck_assert_int_eq(result.first_position, position);
        }
    }
}
END_TEST

START_TEST(damaged_weights_stop_the_list) {
    const weft_region *weights = &trial.jobs[0].regions[WEFT_REGION_WEIGHT];
    settings.disturbances =
        (weft_disturbances){.has_earlier_job = true, .damage = {weights->address, 12, 12}};
    expect_pass();
    ck_assert_int_eq(result.first_outcome, WEFT_OUTCOME_BAD_DATA);
    ck_assert_int_eq(result.first_position, 0);
}
END_TEST

// Both come in each cycle around the end of the first job, and in the first descriptor's read.
START_TEST(an_abort_or_a_reset_in_any_cycle_spares_the_next_run) {
    predict(NULL);
    const int64_t end = (int64_t)shares[0].value[WEFT_COUNTER_CYCLES];
    for (int64_t cycle = 1; cycle < end + 8;
         cycle = cycle == 31 ? end - 8 : cycle + (cycle < 31 ? 15 : 1)) {
        settings.seed++;
        settings.disturbances =
            _i ? (weft_disturbances){.reset_cycle = cycle}
               : (weft_disturbances){.has_earlier_job = true, .abort_cycle = cycle};
        expect_pass();
        if (!_i) {
            ck_assert_int_eq(result.first_outcome, WEFT_OUTCOME_ABORTED);
            ck_assert_int_le(result.first_position, cycle > 31);
        }
    }
}
END_TEST

static void list_anew(int position) {
    uint8_t *list = (uint8_t *)trial.file + trial.file->list_offset;
    weft_pack_descriptor(&trial.jobs[position].descriptor,
                         list + (size_t)position * WEFT_DESCRIPTOR_BYTES);
    trial.file->checksum = weft_program_checksum(trial.file);
}

START_TEST(a_read_before_the_write_is_caught) {
    weft_job *job = &trial.jobs[1];
    job->descriptor.input_address = job->regions[WEFT_REGION_INPUT].address =
        trial.jobs[TRIAL_JOBS - 1].descriptor.output_address;
    list_anew(1);
    expect_breach("before it is written");
    ck_assert_int_eq(result.position, 1);
}
END_TEST

START_TEST(an_access_outside_the_program_is_caught) {
    weft_descriptor *d = &trial.jobs[1].descriptor;
    if (_i)
        d->image_address = 0;
    else
        d->input_address = WEFT_IN_ARENA | 1 << 20;
    list_anew(1);
    expect_breach(_i ? "outside the arena" : "outside the program");
}
END_TEST

START_TEST(a_program_for_another_build_is_refused) {
    trial.file->build.buffer_bytes /= 2;
    list_anew(0);
    ck_assert(!try_run());
    ck_assert_int_eq(error.status, WEFT_EXIT_BAD_INPUT);
    ck_assert_ptr_nonnull(strstr(error.message, "another array"));
}
END_TEST

Suite *weft_test_suite(void) {
    TCase *builds = tcase_create("builds");
    tcase_add_loop_test(builds, a_list_is_exact_in_every_dataflow, 0, WEFT_DATAFLOW_COUNT);
    tcase_add_test(builds, a_list_is_exact_on_a_narrow_bus);
    TCase *events = tcase_create("events");
    tcase_add_test(events, both_sides_tell_the_same_events);
    TCase *faults = tcase_create("faults");
    tcase_add_checked_fixture(faults, open_small, close_build);
    tcase_add_loop_test(faults, a_failing_burst_is_the_fault_of_its_job, 0, 2);
    tcase_add_test(faults, a_bad_descriptor_stops_the_list_at_its_position);
    tcase_add_test(faults, damaged_weights_stop_the_list);
    tcase_add_loop_test(faults, an_abort_or_a_reset_in_any_cycle_spares_the_next_run, 0, 2);
    tcase_add_test(faults, a_read_before_the_write_is_caught);
    tcase_add_loop_test(faults, an_access_outside_the_program_is_caught, 0, 2);
    tcase_add_test(faults, a_program_for_another_build_is_refused);
    Suite *suite = suite_create("list");
    suite_add_tcase(suite, builds);
    suite_add_tcase(suite, events);
    suite_add_tcase(suite, faults);
    return suite;
}
