// The loader's pace, on a vector times a matrix whose summed rank is cut into runs.
#include <check.h>

#include "golden/timing/timing.h"
#include "harness/base/hash.h"
#include "harness/sim/simulate.h"

typedef struct {
    weft_format format;
    int percent; // of the weights that are not zero
    uint32_t run, pitch;
    int bus_bytes, latency;
} cut;

typedef struct {
    weft_conv conv;
    weft_job job;
    weft_memory_timing memory;
    weft_counters counters;
} product;

static weft_operand operand(int64_t rows, int64_t columns, int percent, bool two_of_four) {
    weft_builder *builder = weft_builder_new(4, (int64_t[]){rows, 1, 1, columns}, NULL);
    for (int64_t index = 0, in_group = 0; index < rows * columns; index++) {
        const uint64_t bits = weft_hash_number((uint64_t)rows, index);
        in_group = index % 4 ? in_group : 0;
        const bool kept = (int)(bits >> 32 & 0xffffff) % 100 < percent;
        const int32_t value = kept && (!two_of_four || in_group++ < 2) ? 1 + bits % 127 : 0;
        if (weft_builder_append(builder, index, &value, 1) != WEFT_OK)
            ck_abort();
    }
    return (weft_operand){.tensor = weft_builder_finish(builder)};
}

static void predict(product *p, cut c, weft_array array, int64_t channels, int64_t filters,
                    int input_percent) {
    array.bus_bytes = c.bus_bytes;
    *p = (product){
        .conv = {operand(1, channels, input_percent, false),
                 operand(filters, channels, c.percent, c.format == WEFT_FORMAT_TWO_OF_FOUR),
                 .stride = {1, 1}, .dilation = {1, 1}, .groups = 1},
        .memory = {(int64_t)c.bus_bytes * WEFT_BANDWIDTH_UNIT, c.latency},
    };
    const weft_problem problem = {.conv = &p->conv};
    const weft_job_request request = {
        .array = array, .memory = p->memory, .mode = WEFT_MODE_SKIP, .weight_format = c.format};
    weft_error error;
    ck_assert_msg(weft_job_plan(problem, &request, &p->job, &error), "%s", error.message);
    weft_descriptor *d = &p->job.descriptor;
    d->block_channels = c.run;
    d->block_filters = 16;
    d->input_pitch_0 = d->input_pitch_1 = d->input_pitch_2 = c.run;
    d->weight_pitch_1 = d->weight_pitch_2 = c.run;
    d->weight_pitch_0 = c.pitch;
    d->weight_bank_shift = (uint32_t)__builtin_ctz(c.pitch / 16);
    ck_assert_int_eq(weft_predict(problem, d, p->job.array, p->memory, NULL, &p->counters),
                     WEFT_OK);
}

static void free_product(product *p) {
    weft_job_free(&p->job);
    weft_tensor_free(p->conv.input.tensor);
    weft_tensor_free(p->conv.weight.tensor);
}

enum { CHANNELS = 4096, FILTERS = 128 };

// With so sparse a vector, the array never holds the loader up.
static weft_counters counters_of(cut c) {
    product p;
    predict(&p, c, (weft_array){.rows = 8, .columns = 8}, CHANNELS, FILTERS, 2);
    free_product(&p);
    return p.counters;
}

static const cut bus_bound[] = {
    {WEFT_FORMAT_BITMASK, 10, 256, 256, 16, 32},      {WEFT_FORMAT_BITMASK, 10, 512, 512, 16, 32},
    {WEFT_FORMAT_BITMASK, 10, 1024, 1024, 16, 20},    {WEFT_FORMAT_BITMASK, 10, 512, 528, 16, 20},
    {WEFT_FORMAT_BITMASK, 50, 512, 512, 16, 32},      {WEFT_FORMAT_RLE, 10, 512, 512, 16, 32},
    {WEFT_FORMAT_CSR, 10, 512, 512, 16, 32},          {WEFT_FORMAT_DENSE, 100, 256, 272, 16, 32},
    {WEFT_FORMAT_TWO_OF_FOUR, 100, 512, 512, 16, 32}, {WEFT_FORMAT_BITMASK, 10, 256, 256, 8, 32},
    {WEFT_FORMAT_DENSE, 100, 1024, 1024, 64, 32},     {WEFT_FORMAT_BITMASK, 50, 1024, 1024, 64, 20},
};

START_TEST(short_runs_keep_the_bus_full) {
    const weft_counters counters = counters_of(bus_bound[_i]);
    const uint64_t beats =
        (counters.value[WEFT_COUNTER_BYTES_READ] + counters.value[WEFT_COUNTER_BYTES_WRITTEN]) /
        (uint64_t)bus_bound[_i].bus_bytes;
    ck_assert_uint_ge(100 * beats, 94 * counters.value[WEFT_COUNTER_CYCLES]);
}
END_TEST

static const struct {
    cut cut;
    uint64_t pieces; // of a run
} paces[] = {
    {{WEFT_FORMAT_BITMASK, 5, 512, 512, 8, 20}, 16},
    {{WEFT_FORMAT_BITMASK, 5, 512, 512, 16, 20}, 8},
    {{WEFT_FORMAT_BITMASK, 5, 512, 512, 64, 20}, 4},
    {{WEFT_FORMAT_BITMASK, 100, 512, 512, 16, 20}, 16},
    {{WEFT_FORMAT_CSR, 0, 512, 512, 16, 20}, 1},
    {{WEFT_FORMAT_RLE, 0, 1024, 1024, 16, 20}, 2},
    {{WEFT_FORMAT_TWO_OF_FOUR, 100, 512, 512, 64, 20}, 4},
};

// A run may take one more cycle to begin, but only if the decoder was idle.
START_TEST(the_decoder_takes_a_line_a_cycle) {
    const cut c = paces[_i].cut;
    const uint64_t parts = CHANNELS / c.run, runs = parts * FILTERS, blocks = runs / 16;
    const uint64_t values =
        (uint64_t)weft_piece_limits_of((weft_array){.bus_bytes = c.bus_bytes}).values;
    const uint64_t pieces = runs * paces[_i].pieces + blocks * c.run / values;
    const uint64_t busy = counters_of(c).value[WEFT_COUNTER_BUSY_CYCLES_DECODER];
    ck_assert_uint_ge(busy, pieces + 2 * blocks);
    ck_assert_uint_le(busy, pieces + blocks + runs);
}
END_TEST

START_TEST(no_cycle_is_lost_between_runs) {
    const weft_format format = _i ? WEFT_FORMAT_RLE : WEFT_FORMAT_BITMASK;
    const weft_counters counters = counters_of((cut){format, 3, 1024, 1024, 16, 32});
    // For each block of 16 runs: its input, and a cycle to begin each of the two loads.
    const uint64_t blocks = CHANNELS / 1024 * FILTERS / 16;
    ck_assert_uint_le(counters.value[WEFT_COUNTER_BUSY_CYCLES_DECODER],
                      blocks * (16 * 1024 / 64 + 1024 / 32 + 2));
}
END_TEST

// An odd pitch puts the runs of a block at many offsets in a line, and rows of 1400 start them at
// many in a word, chunk or segment.
START_TEST(the_rtl_cuts_runs_at_any_offset_as_the_rules_do) {
    static const int percents[] = {1, 12, 50, 100};
    const cut c = {(weft_format)(_i / 4), percents[_i % 4], 700, 705, WEFT_BUS_BYTES, 3};
    const weft_model_spec spec = {.array = {.rows = 2, .columns = 4}};
    product p;
    predict(&p, c, spec.array, 1400, 16, 100);
    weft_error error;
    weft_run_result result;
    weft_model *model = weft_model_open(&spec, &error);
    ck_assert_msg(
        model && weft_job_load(&p.job, (weft_problem){.conv = &p.conv}, &error) &&
            weft_simulate(model, &p.job, &(weft_run_settings){.memory = p.memory}, &result, &error),
        "%s", error.message);
    ck_assert_msg(result.end == WEFT_RUN_DONE, "%s", result.message);
    ck_assert_mem_eq(result.counters.value, p.counters.value, sizeof p.counters.value);
    int32_t golden[16], rtl[16];
    weft_conv_summary summary;
    ck_assert_int_eq(weft_conv_run(&p.conv, golden, &summary), WEFT_OK);
    weft_job_read_output(&p.job, rtl);
    ck_assert_mem_eq(rtl, golden, sizeof golden);
    weft_model_close(model);
    free_product(&p);
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("loader");
    TCase *pace = tcase_create("pace"), *rtl = tcase_create("rtl");
    tcase_set_timeout(pace, 60);
    tcase_add_loop_test(pace, short_runs_keep_the_bus_full, 0,
                        sizeof bus_bound / sizeof *bus_bound);
    tcase_add_loop_test(pace, the_decoder_takes_a_line_a_cycle, 0, sizeof paces / sizeof *paces);
    tcase_add_loop_test(pace, no_cycle_is_lost_between_runs, 0, 2);
    tcase_set_timeout(rtl, 600); // it may have to build the model
    tcase_add_loop_test(rtl, the_rtl_cuts_runs_at_any_offset_as_the_rules_do, 0,
                        4 * WEFT_FORMAT_COUNT);
    suite_add_tcase(suite, pace);
    suite_add_tcase(suite, rtl);
    return suite;
}
