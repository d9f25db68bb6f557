// The timing rules hold for every valid descriptor, not only for those that the planner picks.
#include <check.h>
#include <stdlib.h>

#include "golden/job/dataflow.h"
#include "harness/diverge/search.h"
#include "harness/sim/simulate.h"
#include "tests/harness/random_problem.h"
#include "tests/support/long.h"

enum { CASES = 400, FINISHER_CASES = 40 };

// Moves a dense result to any byte, with gaps, and with its ranks in any order.
static void spread_result(weft_job *job) {
    weft_descriptor *d = &job->descriptor;
    uint32_t *const strides[] = {&d->output_stride_0, &d->output_stride_1, &d->output_stride_2};
    const uint32_t sizes[] = {d->batch, d->output_height, d->output_width};
    const int64_t first = draw(0, 2), turn = draw(1, 2);
    uint32_t span = d->output_stride_2;
    for (int i = 0; i < 3; i++) {
        const int64_t rank = (first + i * turn) % 3;
        *strides[rank] = span + (uint32_t)draw_size(9) - 1;
        span += (sizes[rank] - 1) * *strides[rank];
    }
    // Far from the other regions, which lie together.
    const uint32_t offset = (uint32_t)draw(0, job->array.bus_bytes - 1);
    d->output_address = (d->output_address ^ 1U << 31) / 2 / 4096 * 4096 + offset;
    job->regions[WEFT_REGION_OUTPUT] = (weft_region){d->output_address, span, NULL};
    if (d->adds_residual) {
        weft_region *residual = &job->regions[WEFT_REGION_RESIDUAL];
        residual->address = d->output_address - offset + (1U << 24);
        d->residual_address = residual->address + offset;
        residual->bytes = offset + span;
    }
}

static void expect_values(weft_problem problem, const weft_job *job, int64_t useful) {
    const size_t count = (size_t)weft_result_count(&job->descriptor);
    int32_t *golden = malloc(count * sizeof *golden);
    int32_t *rtl = malloc(count * sizeof *rtl);
    weft_conv_summary summary;
    if (problem.attention) {
        ck_assert_int_eq(weft_attention_run(problem.attention, golden, &summary.useful_macs),
                         WEFT_OK);
    } else {
        ck_assert_int_eq(weft_conv_run(problem.conv, golden, &summary), WEFT_OK);
    }
    ck_assert_int_eq(useful, summary.useful_macs);
    weft_job_read_output(job, rtl);
    ck_assert_mem_eq(rtl, golden, count * sizeof *rtl);
    free(golden);
    free(rtl);
}

static void expect_same_events(weft_problem problem, weft_job *job,
                               const weft_run_settings *settings) {
    weft_error error = {0};
    weft_search search = {.problem = problem, .job = job, .settings = *settings};
    search.model = weft_model_open(
        &(weft_model_spec){.array = job->array, .traced = true, .probed = true}, &error);
    weft_divergence parted = {0};
    ck_assert_msg(search.model && weft_find_divergence(&search, &parted, &error), "%s",
                  error.message);
    ck_assert_msg(parted.unwatched == 0, "a probe no longer fits the RTL");
    const weft_event *event = weft_diverging_event(&parted);
    const weft_account *rtl = &parted.rtl, *golden = &parted.golden;
    ck_assert_msg(!parted.found,
                  "cycle %lld (by order: %d), %s %d at %lld: RTL %lld (%d), golden %lld (%d)",
                  (long long)parted.cycle, search.comparison,
                  weft_event_describe(event->kind)->name, event->place, (long long)event->at,
                  (long long)rtl->event.value, rtl->has_event && !rtl->is_later,
                  (long long)golden->event.value, golden->has_event && !golden->is_later);
    weft_model_close(search.model);
}

static weft_array array_of(weft_dataflow dataflow, int index) {
    static const weft_array arrays[] = {{.rows = 2, .columns = 4},
                                        {.rows = 3, .columns = 5},
                                        {.rows = 8, .columns = 8},
                                        {.rows = 1, .columns = 1}};
    const int size = dataflow == WEFT_DATAFLOW_OS || weft_runs_long_tests() ? index % 4 : 0;
    weft_array array = arrays[size];
    array.dataflow = dataflow;
    if (weft_limits_of(dataflow)->options & WEFT_HAS_BANKS) {
        // The default, fewer than the rows, the default again, and one.
        array.banks = (int[]){16, 2, 128, 1}[size];
    }
    return array;
}

typedef struct {
    weft_array array;
    int index;
    bool checks_events;
    bool is_harsh; // a dense result may be spread, and the job runs again under back-pressure
} trial;

static void expect_agreement(weft_problem problem, const weft_format formats[3], trial plan) {
    static const int64_t bandwidths[] = {16000000, 16000000, 15999999, 7300000, 1000000};
    static const char *const names[] = {
#define NAME(name) name,
        WEFT_COUNTER_NAMES(NAME)};
    const int index = plan.index;
    weft_job_request request = {.array = weft_with_defaults(plan.array)};
    request.split = (weft_split)(index / 4 % WEFT_SPLIT_COUNT);
    request.memory.bandwidth = bandwidths[draw(0, 4)] * request.array.bus_bytes / WEFT_BUS_BYTES;
    request.memory.latency = draw_size(draw(0, 3) ? 30 : 400);
    request.mode = (weft_mode)draw(0, WEFT_MODE_COUNT - 1);
    request.has_random_blocking = true;
    request.blocking_seed = (uint64_t)index;
    request.input_format = formats[0];
    request.weight_format = formats[1];
    request.value_format = formats[2];
    request.output_format =
        (weft_format[]){WEFT_FORMAT_DENSE, WEFT_FORMAT_BITMASK, WEFT_FORMAT_RLE}[draw(0, 2)];
    weft_error error = {0};
    weft_job job;
    ck_assert_msg(weft_job_plan(problem, &request, &job, &error), "%s", error.message);
    if (plan.is_harsh && job.descriptor.output_format == WEFT_FORMAT_DENSE && draw(0, 2)) {
        spread_result(&job);
    }
    ck_assert(weft_job_load(&job, problem, &error));

    weft_counters golden;
    ck_assert_int_eq(
        weft_predict(problem, &job.descriptor, job.array, request.memory, NULL, &golden), WEFT_OK);
    weft_run_settings settings = {.memory = request.memory, .seed = (uint64_t)index};
    if (plan.checks_events) {
        expect_same_events(problem, &job, &settings);
        ck_assert(weft_job_load(&job, problem, &error));
    }
    weft_model *model = weft_model_open(&(weft_model_spec){.array = job.array}, &error);
    ck_assert_msg(model, "%s", error.message);
    weft_run_result rtl;
    ck_assert(weft_simulate(model, &job, &settings, &rtl, &error));
    ck_assert_msg(rtl.end == WEFT_RUN_DONE && rtl.outcome == WEFT_OUTCOME_OK, "%s", rtl.message);

    expect_values(problem, &job, (int64_t)rtl.counters.value[WEFT_COUNTER_PE_CYCLES_USEFUL]);
    for (int i = 0; i < WEFT_COUNTER_COUNT; i++) {
        ck_assert_msg(rtl.counters.value[i] == golden.value[i], "%s: RTL %llu, golden %llu",
                      names[i], (unsigned long long)rtl.counters.value[i],
                      (unsigned long long)golden.value[i]);
    }
    ck_assert_mem_eq(rtl.counters.clock_edges, golden.clock_edges, sizeof golden.clock_edges);
    if (plan.is_harsh) {
        settings.disturbances = (weft_disturbances){.stall_percent = (int)draw(5, 60),
                                                    .breaks_every_rule = index % 8 == 1};
        ck_assert(weft_job_load(&job, problem, &error));
        ck_assert(weft_simulate(model, &job, &settings, &rtl, &error));
        ck_assert_msg(rtl.end == WEFT_RUN_DONE && rtl.outcome == WEFT_OUTCOME_OK, "%s",
                      rtl.message);
        expect_values(problem, &job, (int64_t)rtl.counters.value[WEFT_COUNTER_PE_CYCLES_USEFUL]);
    }
    weft_model_close(model);
    weft_job_free(&job);
}

static void expect_conv_agreement(weft_conv conv, trial plan) {
    weft_format formats[3] = {draw_format(&conv.input, 3)};
    formats[1] = draw_format(&conv.weight, 3);
    expect_agreement((weft_problem){.conv = &conv}, formats, plan);
    weft_tensor_free(conv.input.tensor);
    weft_tensor_free(conv.weight.tensor);
    free(conv.bias);
    free(conv.requant.multiplier);
    free(conv.requant.shift);
}

START_TEST(any_conv_blocking_agrees) {
    const int index = _i % CASES;
    draw_from((uint64_t)index * 7919);
    expect_conv_agreement(draw_conv(), (trial){array_of((weft_dataflow)(_i / CASES), index), index,
                                               index % 4 == 0, false});
}
END_TEST

// Other suites build these models too, and with probes those that have `has_probes`.
static const struct {
    const char *name;
    weft_array array;
    bool has_probes;
} finishing_builds[] = {
    {"finisher-os", {.rows = 2, .columns = 4}, true},
    {"finisher-ws", {2, 4, .dataflow = WEFT_DATAFLOW_WS}, true},
    {"finisher-cartesian", {2, 4, .dataflow = WEFT_DATAFLOW_CARTESIAN, .banks = 16}, true},
    {"finisher-lockstep", {2, 4, .dataflow = WEFT_DATAFLOW_LOCKSTEP}, true},
    {"finisher-8x8", {.rows = 8, .columns = 8}, false},
    {"finisher-narrow", {.rows = 2, .columns = 4, .bus_bytes = WEFT_MIN_BUS_BYTES}, false},
    {"finisher-wide", {.rows = 2, .columns = 4, .bus_bytes = WEFT_MAX_BUS_BYTES}, false},
};

START_TEST(any_maximum_addition_and_table_agree) {
    static finish_parts parts;
    draw_from((uint64_t)_i * 7919 + 1);
    weft_conv conv = draw_conv();
    const int64_t filters = weft_tensor_shape(conv.weight.tensor)[0];
    if (!conv.requant.multiplier && draw(0, 3)) {
        conv.requant = (weft_requant){draw_table(filters, 1 << 30, INT32_MAX),
                                      draw_table(filters, -10, -6), 0, INT8_MIN, INT8_MAX};
    }
    if (draw(0, 2) == 0) {
        make_maximum(&conv);
    }
    if (conv.requant.multiplier && (!conv.takes_maximum || draw(0, 1))) {
        draw_finish(&conv, &parts);
    }
    const int build = _i / FINISHER_CASES;
    expect_conv_agreement(conv, (trial){finishing_builds[build].array, _i,
                                        finishing_builds[build].has_probes && _i % 2 == 0, true});
}
END_TEST

START_TEST(any_attention_blocking_agrees) {
    draw_from((uint64_t)_i * 7919);
    weft_attention attention = draw_attention();
    weft_format formats[3] = {draw_format(&attention.query, 2)};
    formats[1] = draw_format(&attention.key, 2);
    formats[2] = draw_format(&attention.value, 1);
    expect_agreement((weft_problem){.attention = &attention}, formats,
                     (trial){array_of(WEFT_DATAFLOW_OS, _i), _i, _i % 4 == 0, false});
    weft_tensor_free(attention.query.tensor);
    weft_tensor_free(attention.key.tensor);
    weft_tensor_free(attention.value.tensor);
    weft_tensor_free(attention.allowed);
}
END_TEST

static void add_case(Suite *suite, const char *name, const TTest *test, int first, int count) {
    TCase *cases = tcase_create(name);
    tcase_set_timeout(cases, 600); // a case may have to build its model
    tcase_add_loop_test(cases, test, first, first + count);
    suite_add_tcase(suite, cases);
}

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("timing");

#define CASE(code, name) \
    add_case(suite, #name, any_conv_blocking_agrees, WEFT_DATAFLOW_##code *CASES, CASES);
    WEFT_DATAFLOWS(CASE)
    add_case(suite, "attention", any_attention_blocking_agrees, 0, CASES);
    for (int build = 0; build < (int)(sizeof finishing_builds / sizeof *finishing_builds);
         build++) {
        add_case(suite, finishing_builds[build].name, any_maximum_addition_and_table_agree,
                 build * FINISHER_CASES, FINISHER_CASES);
    }

    return suite;
}
