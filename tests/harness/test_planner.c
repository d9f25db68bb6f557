// What the planner's choices must be like, on seeded layers, by the golden model's predictions.
#include <check.h>
#include <math.h>

#include "golden/fibertree/bits.h"
#include "golden/formats/image.h"
#include "golden/job/dataflow.h"
#include "golden/timing/timing.h"
#include "harness/base/random.h"
#include "harness/driver/job.h"

enum { CASES = 40, LATENCY = 20 };

static weft_tensor *draw_tensor(weft_random *random, const int64_t shape[4], int64_t percent) {
    weft_builder *builder = weft_builder_new(4, shape, NULL);
    for (int64_t i = 0; i < shape[0] * shape[1] * shape[2] * shape[3]; i++) {
        const int32_t value = weft_draw(random, 1, 100) <= percent;
        if (weft_builder_append(builder, i, &value, 1) != WEFT_OK)
            ck_abort();
    }
    return weft_builder_finish(builder);
}

static weft_conv matmul_of(weft_random *random, const int64_t mkn[3], const int64_t percents[2]) {
    weft_conv conv = {.stride = {1, 1}, .dilation = {1, 1}, .groups = 1};
    conv.input.tensor = draw_tensor(random, (int64_t[]){1, mkn[0], 1, mkn[1]}, percents[0]);
    conv.weight.tensor = draw_tensor(random, (int64_t[]){mkn[2], 1, 1, mkn[1]}, percents[1]);
    return conv;
}

// A matmul, a convolution or a depthwise one.
static weft_conv draw_layer(int seed) {
    weft_random random = weft_random_stream((uint64_t)seed, "layer");
    int64_t percents[2];
    percents[0] = WEFT_PICK(&random, 2, 10, 30, 50, 80, 100);
    percents[1] = WEFT_PICK(&random, 2, 10, 30, 50, 100);
    if (seed % 3 == 0) {
        int64_t mkn[3];
        mkn[0] = WEFT_PICK(&random, 1, 5, 16, 40);
        mkn[1] = WEFT_PICK(&random, 24, 100, 256, 700, 3000);
        mkn[2] = WEFT_PICK(&random, 10, 32, 100);
        return matmul_of(&random, mkn, percents);
    }
    const bool is_depthwise = seed % 3 == 1;
    const int64_t channels = WEFT_PICK(&random, 3, 16, 24, 64, 128);
    const int64_t side = WEFT_PICK(&random, 5, 7, 14);
    const int64_t taps = is_depthwise ? 3 : WEFT_PICK(&random, 1, 3);
    const int64_t filters = is_depthwise ? channels : WEFT_PICK(&random, 8, 24, 64);
    const int64_t stride = WEFT_PICK(&random, 1, 1, 2);
    weft_conv conv = {.stride = {stride, stride},
                      .dilation = {1, 1},
                      .pad = {taps / 2, taps / 2, taps / 2, taps / 2},
                      .groups = is_depthwise ? channels : 1};
    conv.input.tensor = draw_tensor(&random, (int64_t[]){1, side, side, channels}, percents[0]);
    conv.weight.tensor =
        draw_tensor(&random, (int64_t[]){filters, taps, taps, channels / conv.groups}, percents[1]);
    return conv;
}

static void free_layer(weft_conv *conv) {
    weft_tensor_free(conv->input.tensor);
    weft_tensor_free(conv->weight.tensor);
}

// As with `format: auto`, on the default build.
static weft_job_request free_request(const weft_conv *conv) {
    return (weft_job_request){.array = {.rows = 8, .columns = 8, .dataflow = WEFT_DATAFLOW_OS},
                              .memory = {(int64_t)WEFT_BUS_BYTES * WEFT_BANDWIDTH_UNIT, LATENCY},
                              .mode = WEFT_MODE_SKIP,
                              .input_format = weft_smallest_format(conv->input.tensor),
                              .weight_format = weft_smallest_format(conv->weight.tensor),
                              .is_format_free = {true, true}};
}

static weft_job_request fixed_request(const weft_conv *conv, weft_format input,
                                      weft_format weight) {
    weft_job_request request = free_request(conv);
    request.input_format = input;
    request.weight_format = weight;
    request.is_format_free[0] = request.is_format_free[1] = false;
    return request;
}

static weft_job plan(const weft_conv *conv, weft_job_request request) {
    weft_job job;
    weft_error error;
    ck_assert_msg(weft_job_plan((weft_problem){.conv = conv}, &request, &job, &error), "%s",
                  error.message);
    return job;
}

typedef struct {
    double cycles, bytes_read;
} prediction;

static prediction predict(const weft_conv *conv, weft_job job, weft_memory_timing memory) {
    weft_counters counters;
    ck_assert_int_eq(weft_predict((weft_problem){.conv = conv}, &job.descriptor, job.array, memory,
                                  NULL, &counters),
                     WEFT_OK);
    return (prediction){(double)counters.value[WEFT_COUNTER_CYCLES],
                        (double)counters.value[WEFT_COUNTER_BYTES_READ]};
}

static prediction run(const weft_conv *conv, weft_job_request request) {
    return predict(conv, plan(conv, request), request.memory);
}

START_TEST(the_modes_share_blocks_and_formats) {
    weft_conv conv = draw_layer(_i);
    weft_job_request request = free_request(&conv);
    request.array.dataflow = (weft_dataflow)(_i % WEFT_DATAFLOW_COUNT);
    const weft_job skipping = plan(&conv, request);
    for (request.mode = WEFT_MODE_DENSE; request.mode != WEFT_MODE_SKIP; request.mode++) {
        weft_job job = plan(&conv, request);
        job.descriptor.mode = WEFT_MODE_SKIP;
        ck_assert_mem_eq(&job.descriptor, &skipping.descriptor, sizeof job.descriptor);
    }
    free_layer(&conv);
}
END_TEST

START_TEST(naming_the_chosen_formats_changes_nothing) {
    weft_conv conv = draw_layer(_i);
    const weft_descriptor chosen = plan(&conv, free_request(&conv)).descriptor;
    const weft_descriptor named =
        plan(&conv, fixed_request(&conv, chosen.input_format, chosen.weight_format)).descriptor;
    ck_assert_mem_eq(&chosen, &named, sizeof chosen);
    free_layer(&conv);
}
END_TEST

START_TEST(more_bandwidth_never_slows_a_layer) {
    weft_conv conv = draw_layer(_i);
    weft_random random = weft_random_stream((uint64_t)_i, "memory");
    weft_job_request request = free_request(&conv);
    request.array.dataflow = (weft_dataflow)(_i % WEFT_DATAFLOW_COUNT);
    request.mode = WEFT_PICK(&random, WEFT_MODE_SKIP, WEFT_MODE_SKIP, WEFT_MODE_DENSE);
    request.memory = (weft_memory_timing){WEFT_BANDWIDTH_UNIT / 2, WEFT_PICK(&random, 1, 20, 90)};
    const weft_job slowest = plan(&conv, request);
    const int64_t most = (int64_t)WEFT_BUS_BYTES * WEFT_BANDWIDTH_UNIT;
    for (double before = INFINITY; request.memory.bandwidth < most;) {
        const int64_t more = weft_draw(&random, 1, request.memory.bandwidth);
        request.memory.bandwidth = weft_least(request.memory.bandwidth + more, most);
        const weft_job job = plan(&conv, request);
        ck_assert_mem_eq(&job.descriptor, &slowest.descriptor, sizeof job.descriptor);
        const double cycles = predict(&conv, job, request.memory).cycles;
        ck_assert_double_le(cycles, before);
        before = cycles;
    }
    free_layer(&conv);
}
END_TEST

START_TEST(a_plan_for_a_slow_memory_is_faster_on_it) {
    weft_random random = weft_random_stream(1, "layer");
    weft_conv conv = matmul_of(&random, (int64_t[]){96, 1024, 96}, (int64_t[]){10, 100});
    weft_job_request request = free_request(&conv);
    request.memory.bandwidth = WEFT_BANDWIDTH_UNIT;
    const double unaware = run(&conv, request).cycles;
    request.plan_bandwidth = request.memory.bandwidth;
    ck_assert_double_le(run(&conv, request).cycles, 0.85 * unaware);
    free_layer(&conv);
}
END_TEST

START_TEST(skipping_hardly_loses_to_all_dense) {
    weft_conv conv = draw_layer(_i);
    weft_job_request dense = fixed_request(&conv, WEFT_FORMAT_DENSE, WEFT_FORMAT_DENSE);
    dense.mode = WEFT_MODE_DENSE;
    ck_assert_double_le(run(&conv, free_request(&conv)).cycles, 1.05 * run(&conv, dense).cycles);
    free_layer(&conv);
}
END_TEST

// It may be a little slower, where it moves fewer bytes.
START_TEST(no_named_format_is_much_faster) {
    static const weft_format formats[] = {WEFT_FORMAT_DENSE, WEFT_FORMAT_BITMASK, WEFT_FORMAT_CSR,
                                          WEFT_FORMAT_RLE};
    weft_conv conv = draw_layer(_i);
    const weft_job job = plan(&conv, free_request(&conv));
    const double cycles = predict(&conv, job, free_request(&conv).memory).cycles;
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        const weft_job_request input =
            fixed_request(&conv, formats[i], job.descriptor.weight_format);
        const weft_job_request weight =
            fixed_request(&conv, job.descriptor.input_format, formats[i]);
        ck_assert_double_le(cycles,
                            1.12 * fmin(run(&conv, input).cycles, run(&conv, weight).cycles));
    }
    free_layer(&conv);
}
END_TEST

START_TEST(cycles_follow_the_length_of_the_sums) {
    weft_random random = weft_random_stream(1, "layer");
    const int64_t length = (int64_t[]){384, 768, 1111}[_i];
    double cycles[2];
    for (int i = 0; i < 2; i++) {
        weft_conv conv =
            matmul_of(&random, (int64_t[]){64, i ? 10 * length : length, 64}, (int64_t[]){50, 20});
        cycles[i] = run(&conv, free_request(&conv)).cycles;
        free_layer(&conv);
    }
    ck_assert_double_le(cycles[1], 10 * cycles[0]);
}
END_TEST

// Not even one tile's sums fit whole.
START_TEST(a_small_build_shares_its_loads_among_many_tiles) {
    weft_random random = weft_random_stream(1, "layer");
    weft_conv conv = matmul_of(&random, (int64_t[]){64, 1024, 32}, (int64_t[]){100, 100});
    weft_job_request request = free_request(&conv);
    request.array = (weft_array){
        .rows = 1, .columns = 16, .dataflow = WEFT_DATAFLOW_LOCKSTEP, .buffer_bytes = 4096};
    ck_assert_double_le(run(&conv, request).bytes_read, 3.0 * (64 + 32) * 1024);
    free_layer(&conv);
}
END_TEST

START_TEST(an_odd_count_of_channels_costs_little) {
    weft_random random = weft_random_stream(1, "layer");
    const int64_t odd = (int64_t[]){250, 333, 500, 777}[_i];
    const int64_t channels[] = {odd, weft_divide_up(odd, WEFT_SLICE) * WEFT_SLICE};
    double cycles[2];
    for (int i = 0; i < 2; i++) {
        weft_conv conv =
            matmul_of(&random, (int64_t[]){128, channels[i], 128}, (int64_t[]){50, 10});
        cycles[i] = run(&conv, free_request(&conv)).cycles;
        free_layer(&conv);
    }
    ck_assert_double_le(cycles[0], 1.3 * cycles[1]);
}
END_TEST

START_TEST(a_compute_bound_layer_moves_little) {
    weft_random random = weft_random_stream(1, "layer");
    weft_conv conv = matmul_of(&random, (int64_t[]){256, 512, 64}, (int64_t[]){100, 100});
    weft_job_request request = free_request(&conv);
    request.array.dataflow = (weft_dataflow)_i;
    ck_assert_double_le(run(&conv, request).bytes_read, 2.0 * (256 + 64) * 512);
    free_layer(&conv);
}
END_TEST

// The image's sums do not fit, and blocks with whole filters would waste a fifth of their products.
START_TEST(cartesian_cuts_the_filter_to_spare_the_halo) {
    weft_random random = weft_random_stream(1, "layer");
    weft_conv conv = {.stride = {1, 1}, .dilation = {1, 1}, .pad = {1, 1, 1, 1}, .groups = 1};
    conv.input.tensor = draw_tensor(&random, (int64_t[]){1, 16, 16, 64}, 100);
    conv.weight.tensor = draw_tensor(&random, (int64_t[]){64, 3, 3, 64}, 100);
    weft_job_request request = free_request(&conv);
    request.array.dataflow = WEFT_DATAFLOW_CARTESIAN;
    ck_assert_double_le(run(&conv, request).cycles, 1.05 * 16 * 16 * 9 * 64);
    free_layer(&conv);
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("planner");
    TCase *cases = tcase_create("planner");
    tcase_set_timeout(cases, 60);
    tcase_add_loop_test(cases, the_modes_share_blocks_and_formats, 0, CASES);
    tcase_add_loop_test(cases, naming_the_chosen_formats_changes_nothing, 0, CASES);
    tcase_add_loop_test(cases, more_bandwidth_never_slows_a_layer, 0, CASES);
    tcase_add_test(cases, a_plan_for_a_slow_memory_is_faster_on_it);
    tcase_add_loop_test(cases, skipping_hardly_loses_to_all_dense, 0, CASES);
    tcase_add_loop_test(cases, no_named_format_is_much_faster, 0, CASES);
    tcase_add_loop_test(cases, cycles_follow_the_length_of_the_sums, 0, 3);
    tcase_add_test(cases, a_small_build_shares_its_loads_among_many_tiles);
    tcase_add_loop_test(cases, an_odd_count_of_channels_costs_little, 0, 4);
    tcase_add_loop_test(cases, a_compute_bound_layer_moves_little, 0, WEFT_DATAFLOW_COUNT);
    tcase_add_test(cases, cartesian_cuts_the_filter_to_spare_the_halo);
    suite_add_tcase(suite, cases);
    return suite;
}
