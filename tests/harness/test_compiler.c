#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "golden/kernels/requant.h"
#include "harness/compiler/passes.h"
#include "harness/regress/generate.h"
#include "tests/harness/workload_trial.h"

typedef struct {
    weft_network *network;
    weft_compilation compilation;
} trial;

// Every tensor in memory must hold what the reference kernels give its node.
static trial compiled(const char *text) {
    weft_error error;
    scratch_write("n.yaml", text, strlen(text));
    trial t = {.network = weft_network_read("n.yaml", NULL, &error)};
    ck_assert_msg(t.network && weft_compile(t.network, &t.compilation, &error) &&
                      weft_network_evaluate(t.network, &error),
                  "%.500s\n%.1400s", error.message, text);
    for (int64_t index = 0; index < t.compilation.tensors.length; index++) {
        const weft_activation *tensor = weft_activation_at(&t.compilation, index);
        ck_assert_msg(!tensor->node ||
                          memcmp(tensor->values, tensor->node->values, (size_t)tensor->size) == 0,
                      "node %s of %.1800s", tensor->node ? tensor->node->name : "", text);
    }
    return t;
}

static int64_t finish(trial *t) {
    const int64_t jobs = t->compilation.steps.length;
    weft_compilation_free(&t->compilation);
    weft_network_free(t->network);
    return jobs;
}

#define GRAPH(shape, nodes)                                                        \
    "network: 1\noptions: {array: 2x4}\ninputs: [{name: x, tensor: {shape: " shape \
    "}}]\nnodes: [" nodes "]\noutputs: [y]"
#define IMAGE(nodes) GRAPH("[2, 5, 4, 3]", nodes)
#define LAYER(name, from)                     \
    "{name: " name ", op: conv, input: " from \
    ", weight: {shape: [3, 3, 1, 1]}, requant: {scale: 0.01}}, "
#define ATTENTION "{name: y, op: attention, q: x, k: x, v: x, scale: 0.0001}"

static const struct {
    const char *text;
    int64_t jobs;
} graphs[] = {
    {IMAGE(LAYER("a", "x") "{name: y, op: add, inputs: [x, a], output_scale: 2}"), 1},
    {IMAGE(LAYER("a", "x") "{name: y, op: add, inputs: [a, a], output_scale: 2}"), 2},
    // The conv waits for its residual.
    {IMAGE(LAYER("a", "x") "{name: t, op: table, input: x, function: relu}, "
                           "{name: y, op: add, inputs: [a, t], output_scale: 3}"),
     2},
    {IMAGE(LAYER("a", "x") "{name: t, op: table, input: a, function: gelu}, "
                           "{name: y, op: table, input: t, output_scale: 3}"),
     1},
    {IMAGE(LAYER("a", "x") LAYER("b", "x") "{name: y, op: concat, inputs: [a, b], zero_point: 9}"),
     2},
    {IMAGE(LAYER("a", "x") LAYER("b", "a") "{name: y, op: concat, inputs: [a, b], axis: 1}"), 3},
    {IMAGE("{name: p, op: pad, input: x, before: [0, 1, 0, 0], after: [0, 0, 2, 0]}, " LAYER("y",
                                                                                             "p")),
     1},
    {IMAGE("{name: p, op: pad, input: x, before: [0, 1, 1, 0], fill: 3}, " LAYER("y", "p")), 2},
    {IMAGE("{name: y, op: pad, input: x, before: [1, 1, 1, 1]}"), 3},
    {IMAGE(LAYER("unused", "x") "{name: y, op: reshape, input: x, shape: [120]}"), 1},
    {IMAGE("{name: c, op: constant, tensor: {shape: [2, 5, 4, 3]}}, "
           "{name: y, op: add, inputs: [c, x], output_scale: 2}"),
     1},
    {IMAGE("{name: y, op: average_pool, input: x, size: 3, stride: 1, pad: 1, round_from: -128}"),
     9},
    {IMAGE("{name: y, op: average_pool, input: x, size: [6, 2], stride: 1, pad: [5, 0, 5, 1]}"),
     30},
    {IMAGE("{name: y, op: transpose, input: x, order: [0, 2, 1, 3]}"), 1},
    {GRAPH("[2, 3, 2, 3, 2, 3]", "{name: y, op: transpose, input: x, order: [5, 4, 3, 2, 1, 0]}"),
     5},
    {GRAPH("[1, 2, 64, 3]", ATTENTION), 2},
    {GRAPH("[1, 2, 69, 3]", ATTENTION), 4},
};

START_TEST(nodes_become_few_jobs_with_the_same_values) {
    trial t = compiled(graphs[_i].text);
    ck_assert_int_eq(finish(&t), graphs[_i].jobs);
}
END_TEST

START_TEST(random_graphs_keep_their_values) {
    for (int64_t number = 0; number < 150; number++) {
        const weft_case c = weft_draw_case(&(weft_pins){.seed = 5, .is_network = true}, number);
        char *text = NULL;
        size_t size = 0;
        FILE *stream = open_memstream(&text, &size);
        weft_case_write(stream, &c);
        fclose(stream);
        trial t = compiled(text);
        finish(&t);
        free(text);
    }
}
END_TEST

// Around every half, which is where a wrong rounding would show.
static void check_average(int64_t count) {
    const weft_requant unclamped = {.clamp_low = INT32_MIN, .clamp_high = INT32_MAX};
    int32_t multiplier, shift;
    weft_average_constants(count, &multiplier, &shift);
    for (int64_t whole = -UINT8_MAX; whole < UINT8_MAX; whole++)
        for (int64_t near = -1; near <= 1; near++) {
            const int64_t sum = whole * count + count / 2 + near;
            const int64_t average = (sum < 0 ? sum - count / 2 : sum + count / 2) / count;
            if (weft_requantise((int32_t)(sum * WEFT_AVERAGE_WEIGHT), multiplier, shift,
                                &unclamped) != average)
                ck_abort_msg("%" PRId64 " / %" PRId64, sum, count);
        }
}

START_TEST(an_average_is_exact_for_every_count) {
    for (int64_t count = 1; count < 2000; count++) {
        check_average(count);
        check_average(WEFT_MAX_AVERAGED + 1 - count);
        check_average(count * 1021);
    }
}
END_TEST

START_TEST(lifetimes_that_meet_share_no_byte) {
    weft_random random = weft_random_stream(1, "lifetimes");
    weft_lifetime all[60];
    for (int i = 0; i < 60; i++) {
        all[i].first = weft_draw(&random, 0, 50);
        all[i].last = all[i].first + weft_draw_small(&random, 9);
        all[i].bytes = weft_draw(&random, 0, 99);
    }
    const int64_t end = weft_place_lifetimes(all, 60);
    int64_t most_alive = 0;
    for (const weft_lifetime *a = all; a < all + 60; a++) {
        int64_t alive = 0;
        for (const weft_lifetime *b = all; b < all + 60 && a->bytes > 0; b++) {
            const bool meet = b->bytes > 0 && b->first <= a->first && a->first <= b->last;
            alive += meet ? b->bytes : 0;
            ck_assert(!meet || a == b || a->offset + a->bytes <= b->offset ||
                      b->offset + b->bytes <= a->offset);
        }
        ck_assert(a->bytes == 0 || a->offset + a->bytes <= end);
        most_alive = alive > most_alive ? alive : most_alive;
    }
    ck_assert_int_le(end, most_alive * 5 / 4);
}
END_TEST

// Its first result is nearly empty, and is read by a layer that waits for memory.
#define CHAIN(options)                                                                            \
    "network: 1\noptions: {bus-width: 32" options "}\n"                                           \
    "inputs: [{name: x, tensor: {shape: [256, 8], density: 0.005}}]\nnodes:\n"                    \
    "  - {name: a, op: matmul, a: x, b: {shape: [8, 64]}, requant: {scale: 0.01}}\n"              \
    "  - {name: b, op: matmul, a: a, b: {shape: [64, 8]}, requant: {scale: 0.01}}\n"              \
    "  - {name: c, op: matmul, a: b, b: {shape: [8, 64]}, bias: {shape: [64]}, requant: {scale: " \
    "1}}\n"                                                                                       \
    "  - {name: y, op: matmul, a: c, b: {shape: [64, 8]}, requant: {scale: 0.01}}\noutputs: [y]"

START_TEST(only_a_sparse_tensor_is_compressed_and_it_has_room_for_a_full_one) {
    trial t = compiled(CHAIN(""));
    const weft_activation *sparse = weft_step_at(&t.compilation, 0)->destination.tensor;
    ck_assert_int_ne(sparse->format, WEFT_FORMAT_DENSE);
    ck_assert_int_gt(sparse->bytes, sparse->size);
    ck_assert_int_eq(weft_step_at(&t.compilation, 2)->destination.tensor->format,
                     WEFT_FORMAT_DENSE);
    finish(&t);
    t = compiled(CHAIN(", format: dense"));
    ck_assert_int_eq(t.compilation.arena_bytes, 256 * (64 + 8));
    finish(&t);
}
END_TEST

Suite *weft_test_suite(void) {
    Suite *suite = suite_create("harness/compiler");
    TCase *tests = scratch_case(suite, "compiler");
    tcase_add_loop_test(tests, nodes_become_few_jobs_with_the_same_values, 0,
                        sizeof graphs / sizeof *graphs);
    tcase_add_test(tests, random_graphs_keep_their_values);
    tcase_add_test(tests, an_average_is_exact_for_every_count);
    tcase_add_test(tests, lifetimes_that_meet_share_no_byte);
    tcase_add_test(tests, only_a_sparse_tensor_is_compressed_and_it_has_room_for_a_full_one);
    return suite;
}
