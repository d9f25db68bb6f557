// Attention and mha, from workload files.
#include <math.h>
#include <stdlib.h>

#include "harness/base/hash.h"
#include "harness/run/accuracy.h"
#include "harness/workload/workload.h"
#include "tests/e2e/report.h"

static void assert_passes_in_both_cascades(const char *file, size_t layers) {
    for (int passes = 1; passes <= 3; passes += 2) {
        char arguments[128];
        snprintf(arguments, sizeof arguments, "%s --passes %d", file, passes);
        ck_assert_int_gt(assert_passes_in_all_modes(arguments, layers), 0);
    }
}

START_TEST(edge_cases_pass) {
    assert_passes_in_both_cascades("tests/workloads/attention-edges.yaml", 10);
    assert_passes_in_both_cascades("tests/workloads/attention-shapes.yaml --array 2x4", 9);
}
END_TEST

START_TEST(a_trained_model_passes) {
    assert_passes_in_both_cascades("\"$DATA\"/workloads/outside/stories260k.yaml", 5);
}
END_TEST

static double figure(json_t *report, const char *name, const char *path) {
    json_t *layers = at(report, "layers");
    size_t index = 0;
    while (strcmp(text_at(json_array_get(layers, index), "name"), name) != 0)
        index++;
    return json_number_value(at(json_array_get(layers, index), path));
}

static double bytes_moved(json_t *report, const char *name) {
    return figure(report, name, "golden.bytes.read") + figure(report, name, "golden.bytes.written");
}

// The golden model's counters stand for the RTL's, which the other tests find equal.
START_TEST(one_pass_is_busy_and_every_sparsity_pays) {
    static const struct {
        const char *name;
        double speed_up;
    } sparse[] = {{"causal", 1.8}, {"window-64", 10}, {"mask-10%", 1.4}, {"mask-0.01%", 8},
                  {"peaked", 1.4}, {"q-30%", 1.4},    {"k-30%", 1.4},    {"v-30%", 1.4}};
    json_t *report = e2e_run(0, "tests/workloads/attention.yaml --model golden");
    const double cycles = figure(report, "dense", "golden.cycles");
    ck_assert_double_ge(figure(report, "dense", "golden.pe_cycles.useful"), 0.85 * 64 * cycles);
    ck_assert_double_le(bytes_moved(report, "dense"), 2.5e6);
    ck_assert_double_le(3 * bytes_moved(report, "dense"), bytes_moved(report, "three-passes"));
    ck_assert_double_eq(figure(report, "dense", "golden.bytes.partial"), 0);
    ck_assert_double_eq(figure(report, "three-passes", "golden.bytes.partial"),
                        3 * 4 * 1024 * 1024);
    for (size_t i = 0; i < sizeof sparse / sizeof *sparse; i++)
        ck_assert_double_ge(cycles / figure(report, sparse[i].name, "golden.cycles"),
                            sparse[i].speed_up);
    json_decref(report);
}
END_TEST

START_TEST(a_masked_tile_is_neither_fetched_nor_computed) {
    FILE *file = e2e_open("w.yaml", "w");
    fputs("layers: [{name: x, op: attention, q: {shape: [1, 1, 16]}, k: {shape: [1, 320, 16]},"
          " v: {shape: [1, 320, 16]}, mask: [[",
          file);
    for (int key = 0; key < 320; key++)
        fprintf(file, "%d, ", key == 100 || key == 101);
    fputs("]]}]", file);
    fclose(file);
    json_t *report = e2e_run(0, "$T/w.yaml --array 2x4 --mode dense");
    // A beat each for the query, the mask's summary and the live tile's mask; a tile of K and of V.
    ck_assert_int_eq(integer_at(report, "layers.0.rtl.bytes.read"), 3 * 16 + 2 * 32 * 16);
    ck_assert_int_eq(integer_at(report, "layers.0.rtl.pe_cycles.useful") +
                         integer_at(report, "layers.0.rtl.pe_cycles.wasted"),
                     2 * (16 + 16));
    assert_json(report, "layers.0.dense_macs", "10240");
    // The query, two keys with their values, the result, and a word of the mask with its summary.
    assert_json(report, "layers.0.bounds.unique_bytes", "104");
    assert_json(report, "layers.0.tensors.v",
                "{'format': 'dense', 'stored_bytes': 5120, 'metadata_bytes': 0}");
    assert_json(report, "layers.0.tensors.mask",
                "{'format': 'bitmask', 'stored_bytes': 44, 'metadata_bytes': 0}");
    json_decref(report);
}
END_TEST

START_TEST(grouped_heads_fetch_their_keys_once_under_any_mask) {
    static const char *const names[] = {"causal",          "window",  "shared",
                                        "per-sequence",    "padding", "per-head-decoding",
                                        "per-head-padding"};
    assert_passes_in_both_cascades("tests/workloads/attention-grouped.yaml --array 2x4", 8);
    json_t *report = e2e_run(0, "tests/workloads/attention-grouped.yaml --model golden");
    const double keys_and_values = 2 * 2 * 130 * (16 + 16);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        ck_assert_double_le(figure(report, names[i], "golden.bytes.read"), 1.3 * keys_and_values);
    // Of five tiles, the window leaves three alive.
    ck_assert_double_le(figure(report, "window", "golden.bytes.read"), 0.7 * keys_and_values);
    json_decref(report);
}
END_TEST

// No layer takes over `slack` times the cycles with the first options that it takes with the
// second.
static void assert_no_slower(const char *options, const char *others, double slack) {
    static const char run[] = "tests/workloads/attention-planning.yaml --model golden";
    json_t *own = e2e_run(0, "%s %s", run, options), *other = e2e_run(0, "%s %s", run, others);
    for (size_t i = 0; i < json_array_size(at(own, "layers")); i++) {
        const char *name = text_at(json_array_get(at(own, "layers"), i), "name");
        ck_assert_msg(figure(own, name, "golden.cycles") <=
                          slack * figure(other, name, "golden.cycles"),
                      "%s is slower with %s than with %s", name, options, others);
    }
    json_decref(own);
    json_decref(other);
}

START_TEST(no_named_format_is_much_faster) {
    static const char *const named[] = {"--format dense", "--format bitmask", "--format csr",
                                        "--format rle"};
    assert_no_slower("--format auto", named[_i], 1.05);
}
END_TEST

START_TEST(more_bandwidth_never_slows_a_layer) {
    assert_no_slower("--bandwidth 16", "--bandwidth 12", 1);
    assert_no_slower("--bandwidth 3", "--bandwidth 2", 1);
}
END_TEST

// The bounds are those of the bus, or of the multipliers on the pairs that the mask leaves.
START_TEST(decoding_and_a_window_run_near_their_bounds) {
    static const struct {
        const char *name;
        double bound;
    } layers[] = {{"decode-attention", 131136},
                  {"decode-grouped", 65664},
                  {"decode-window", 65504},
                  {"decode-draft", 261952},
                  {"prefill-window", 245888}};
    json_t *report =
        e2e_run(0, "tests/workloads/shapes.yaml --model golden --layer %s", layers[_i].name);
    ck_assert_double_le(figure(report, layers[_i].name, "golden.cycles"), 1.15 * layers[_i].bound);
    json_decref(report);
}
END_TEST

START_TEST(other_dataflows_refuse_before_any_layer_runs) {
    const e2e_output output = e2e_shell(2, "weft run tests/workloads/suite.yaml --dataflow ws");
    assert_contains(output.err, "attention runs only in the os dataflow, not in ws");
    ck_assert_str_eq(output.out, "");
}
END_TEST

START_TEST(a_wrong_result_is_measured) {
    weft_error error;
    weft_loaded_layer loaded;
    weft_accuracy accuracy;
    weft_workload *workload = weft_workload_read("tests/workloads/attention-edges.yaml", &error);
    ck_assert(workload &&
              weft_workload_load(workload, 3, &(weft_options){0}, NULL, &loaded, &error));
    ck_assert(weft_measure_accuracy(&loaded.attention, (int32_t[]){10, 17, 40}, &accuracy, &error));
    ck_assert_double_eq(accuracy.worst_error, 2);
    ck_assert_int_eq(accuracy.worst_index, 1);
    ck_assert_int_eq(accuracy.unmasked_macs, 5 * 2);
    weft_loaded_layer_free(&loaded);
    weft_workload_free(workload);
}
END_TEST

// With the RTL alone, nothing else can see this fault.
START_TEST(a_result_past_the_bound_fails) {
    e2e_shell(
        0, "cp -r rtl $T && sed -i \"s/{2'b01, gain_fraction_i,/{2'b01, 8'd16 ^ gain_fraction_i,/\""
           " $T/rtl/attention/weft_reciprocal.sv");
    json_t *report = e2e_run(1, "tests/workloads/attention-shapes.yaml --layer largest-heads"
                                " --array 1x1 --model rtl --rtl $T/rtl");
    assert_contains(text_at(report, "layers.0.mismatch.message"), "in double precision");
    ck_assert_double_gt(figure(report, "largest-heads", "accuracy.worst_error"), 1.5);
    json_decref(report);
}
END_TEST

enum {
    BATCH = 2,
    TOKENS = 48,
    ROWS = BATCH * TOKENS,
    WIDTH = 32,
    HEADS = 4,
    KEY_HEADS = 2,
    SIZE = 8
};

// Writes a matrix of int8 values with a standard deviation of 32 steps, and keeps it as reals.
static void draw(FILE *file, const char *key, int rows, int columns, double deviation,
                 double *reals) {
    const bool is_batch = rows == ROWS;
    fprintf(file, "\n  %s: {scale: %.17g, values: [%s", key, deviation / 32, is_batch ? "[" : "");
    for (int i = 0; i < rows * columns; i++) {
        const uint64_t bits = weft_hash_number(weft_hash_text(1, key), (uint64_t)i);
        const double radius = sqrt(-2 * log(((double)(bits >> 32) + 1) / 0x1p32));
        const double steps =
            fmin(fmax(round(32 * radius * cos((uint32_t)bits * M_PI / 0x1p31)), -127), 127);
        reals[i] = steps * deviation / 32;
        fprintf(file, "%s%s%d%s", is_batch && i == TOKENS * columns ? "], [" : "",
                i % columns ? "" : "[", (int)steps, (i + 1) % columns ? "," : "],");
    }
    fprintf(file, "%s]}", is_batch ? "]" : "");
}

static void multiply(const double *a, const double *b, int columns, double *product) {
    for (int i = 0; i < ROWS * columns; i++)
        for (int inner = 0; inner < WIDTH; inner++)
            product[i] += a[i / columns * WIDTH + inner] * b[inner * columns + i % columns];
}

static void attend(const double *q, const double *k, const double *v, int row, int head,
                   double *z) {
    const int own = row * WIDTH + head * SIZE, first = row / TOKENS * TOKENS;
    double total = 0;
    for (int key = first; key < first + TOKENS; key++) {
        const int shared = (key * KEY_HEADS + head / (HEADS / KEY_HEADS)) * SIZE;
        double score = 0;
        for (int e = 0; e < SIZE; e++)
            score += q[own + e] * k[shared + e];
        total += exp(score / sqrt(SIZE));
        for (int f = 0; f < SIZE; f++)
            z[own + f] += exp(score / sqrt(SIZE)) * v[shared + f];
    }
    for (int f = 0; f < SIZE; f++)
        z[own + f] /= total;
}

static void write_gaussian_block(double *exact) {
    static double input[ROWS * WIDTH], weights[WIDTH * WIDTH], heads[3][ROWS * WIDTH],
        z[ROWS * WIDTH];
    static const char *const keys[] = {"wq", "wk", "wv"};
    FILE *file = e2e_open("w.yaml", "w");
    fprintf(file, "layers:\n- name: x\n  op: mha\n  heads: %d\n  kv_heads: %d", HEADS, KEY_HEADS);
    draw(file, "input", ROWS, WIDTH, 1, input);
    for (int i = 0; i < 3; i++) {
        const int columns = (i == 0 ? HEADS : KEY_HEADS) * SIZE;
        draw(file, keys[i], WIDTH, columns, 1 / sqrt(WIDTH), weights);
        multiply(input, weights, columns, heads[i]);
    }
    for (int i = 0; i < ROWS * HEADS; i++)
        attend(heads[0], heads[1], heads[2], i / HEADS, i % HEADS, z);
    draw(file, "wz", WIDTH, WIDTH, 1 / sqrt(WIDTH), weights);
    multiply(z, weights, WIDTH, exact);
    fclose(file);
}

START_TEST(mha_is_close_to_double_precision) {
    static double exact[ROWS * WIDTH];
    static int8_t result[ROWS * WIDTH];
    write_gaussian_block(exact);
    json_t *report = e2e_run(0, "$T/w.yaml --array 2x4 --out $T");
    FILE *file = e2e_open("x.npy", "rb");
    ck_assert(fseek(file, -(long)sizeof result, SEEK_END) == 0 &&
              fread(result, sizeof result, 1, file));
    fclose(file);
    const double scale = figure(report, "x", "output_scale");
    double error = 0, size = 0;
    for (int i = 0; i < ROWS * WIDTH; i++) {
        error += pow(result[i] * scale - exact[i], 2);
        size += pow(exact[i], 2);
    }
    ck_assert_double_le(sqrt(error / size), 0.03);
    ck_assert_int_eq(sum_at(report, "layers.0.job_cycles"),
                     integer_at(report, "layers.0.rtl.cycles"));

    // The reported scales, once given, make the same result.
    file = e2e_open("w.yaml", "a");
    for (int job = 0; job < WEFT_MHA_JOBS; job++)
        fprintf(file, "\n  %s: %.17g", weft_mha_scale_key(job),
                figure(report, "x", weft_mha_scale_key(job)));
    fputs("\n  expect: {file: x.npy}", file);
    fclose(file);
    e2e_shell(0, "weft run $T/w.yaml --model golden");
    e2e_shell(1, "sed 's/v_scale: .*/v_scale: 1/' $T/w.yaml > $T/coarse.yaml && weft run "
                 "$T/coarse.yaml --model golden");
    json_decref(report);
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("e2e/attention");
    TCase *tests = e2e_case(suite, "attention");
    tcase_add_test(tests, edge_cases_pass);
    tcase_add_test(tests, one_pass_is_busy_and_every_sparsity_pays);
    tcase_add_test(tests, a_masked_tile_is_neither_fetched_nor_computed);
    tcase_add_test(tests, grouped_heads_fetch_their_keys_once_under_any_mask);
    tcase_add_loop_test(tests, no_named_format_is_much_faster, 0, 4);
    tcase_add_test(tests, more_bandwidth_never_slows_a_layer);
    tcase_add_loop_test(tests, decoding_and_a_window_run_near_their_bounds, 0, 5);
    tcase_add_test(tests, other_dataflows_refuse_before_any_layer_runs);
    tcase_add_test(tests, a_wrong_result_is_measured);
    tcase_add_test(tests, a_result_past_the_bound_fails);
    tcase_add_test(tests, mha_is_close_to_double_precision);
    const char *data = getenv("DATA");
    if (data && *data)
        tcase_add_test(tests, a_trained_model_passes);
    else
        puts("Skipping the trained model's attention: DATA is not set");
    return suite;
}
