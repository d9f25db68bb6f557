#include "harness/regress/graph.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "golden/fibertree/bits.h"
#include "golden/job/attention.h"
#include "harness/tensor_io/shape.h"

// Past this, a node that would make its result larger gives way to a table.
enum { MAX_VALUES = 400, MAX_CHOICE = 11 };

// Value 0 is the input. All have four ranks.
typedef struct {
    FILE *file;
    const weft_graph *graph;
    const weft_options *options;
    weft_shape shapes[WEFT_GRAPH_NODES + 1];
    bool is_read[WEFT_GRAPH_NODES + 1];
    int count;

    const weft_graph_node *node; // the present one
    int input;
    weft_shape *shape; // its result's, which starts as its input's
} writer;

#define CHOOSE(w, index, ...)                     \
    ((const int64_t[]){                           \
        __VA_ARGS__})[(w)->node->choices[index] % \
                      (int64_t)(sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t))]

static const char *const zero_points[] = {"0", "-128", "-128", "17"};

static double density_of(const writer *w) {
    return 1 - 0.2 * (double)w->graph->sparsity;
}

static void begin(const writer *w, const char *op, const char *key) {
    fprintf(w->file, "  - {name: n%d, op: %s, %s: %sn%d", w->count, op, key,
            strcmp(key, "inputs") == 0 ? "[" : "", w->input);
}

static void write_steps(const writer *w) {
    fprintf(w->file, ", output_scale: %g, zero_point: %s", (double)CHOOSE(w, 4, 4, 4, 3, 9) / 4,
            zero_points[w->graph->has_zero_points * w->node->choices[5] % 4]);
}

// An earlier value with the input's shape, but for `free_rank`. It may be the input.
static int partner(writer *w, int free_rank) {
    for (int back = (int)w->node->reach[1];; back++) {
        const int other = w->count - 1 - back % w->count;
        weft_shape shape = w->shapes[other];
        if (free_rank >= 0)
            shape.at[free_rank] = w->shape->at[free_rank];
        if (weft_shape_equal(&shape, w->shape)) {
            w->is_read[other] = true;
            return other;
        }
    }
}

static void write_weights(const writer *w, const char *key, weft_shape shape, int64_t summed) {
    fprintf(w->file, ", %s: {shape: %s, ", key, weft_shape_print(&shape).text);
    if (w->options->format == WEFT_FORMAT_TWO_OF_FOUR)
        fputs("pattern: '2:4'", w->file);
    else
        fprintf(w->file, "density: %g", density_of(w));
    fprintf(w->file,
            ", seed: %" PRId64 "}, output_scale: 1, requant: {scale: %.3g, zero_point: %s}",
            w->graph->seed + 1 + (w->node - w->graph->nodes), 0.01 / sqrt((double)summed),
            zero_points[w->graph->has_zero_points * w->node->choices[5] % 4]);
}

static void write_conv(writer *w) {
    int64_t *at = w->shape->at;
    const int64_t groups = CHOOSE(w, 0, 0, 0, 1) ? at[3] : 1, channels = at[3] / groups;
    const int64_t size = CHOOSE(w, 1, 1, 3, 3), stride = CHOOSE(w, 2, 1, 1, 1, 2);
    const int64_t most = weft_greatest(MAX_VALUES / (at[0] * at[1] * at[2]), 1);
    const int64_t filters = CHOOSE(w, 3, 0, 0, 0, 1, 3, 8, 17);
    at[3] = groups > 1 || filters == 0 ? at[3] : weft_least(filters, most);
    for (int rank = 1; rank < 3; rank++)
        at[rank] = (at[rank] - 1) / stride + 1;
    begin(w, "conv", "input");
    fprintf(w->file, ", groups: %" PRId64 ", stride: %" PRId64 ", pad: %" PRId64, groups, stride,
            size / 2);
    write_weights(w, "weight", (weft_shape){4, {at[3], channels, size, size}},
                  channels * size * size);
}

static void write_matmul(writer *w) {
    const int64_t depth = w->shape->at[3];
    w->shape->at[3] = weft_least(depth + 2, CHOOSE(w, 0, depth, depth, 1, 5));
    begin(w, "matmul", "a");
    write_weights(w, "b", (weft_shape){2, {depth, w->shape->at[3]}}, depth);
}

static void write_add(writer *w) {
    begin(w, "add", "inputs");
    fprintf(w->file, ", n%d], clamp: [%" PRId64 ", 127]", partner(w, -1),
            CHOOSE(w, 0, INT8_MIN, 0, 17));
    write_steps(w);
}

static void write_table(writer *w) {
    static const char *const functions[] = {"relu", "identity", "hard_swish", "gelu"};
    begin(w, "table", "input");
    fprintf(w->file, ", function: %s", functions[w->node->choices[0] % 4]);
    write_steps(w);
}

static void write_pooling(writer *w) {
    static const char *const ops[] = {"max_pool", "average_pool", "mean"};
    const int64_t kind = CHOOSE(w, 0, 0, 0, 1, 1, 2), stride = CHOOSE(w, 2, 1, 2, 3);
    int64_t size[2], pad[4];
    for (int axis = 0; axis < 2; axis++) {
        int64_t *length = &w->shape->at[1 + axis];
        size[axis] = axis ? CHOOSE(w, 1, 1, 2, 3, 3) : CHOOSE(w, 1, 1, 2, 3, 2, 4, *length);
        const int64_t margin = CHOOSE(w, 3, 0, 0, size[axis] - 1, size[axis] - 1);
        const int64_t needed = weft_greatest(size[axis] - *length, margin);
        pad[axis] = (needed + axis) / 2;
        pad[2 + axis] = needed - pad[axis];
        *length = (*length + needed - size[axis]) / stride + 1;
    }
    begin(w, ops[kind], "input");
    fprintf(w->file, ", size: [%" PRId64 ", %" PRId64 "], stride: %" PRId64 ", pad: %s", size[0],
            size[1], stride,
            weft_shape_print(&(weft_shape){4, {pad[0], pad[1], pad[2], pad[3]}}).text);
    if (kind == 2)
        write_steps(w);
}

static void write_concat(writer *w) {
    const int axis = (int)CHOOSE(w, 0, 3, 3, 3, 2, 1, 0), other = partner(w, axis);
    w->shape->at[axis] += w->shapes[other].at[axis];
    begin(w, "concat", "inputs");
    fprintf(w->file, ", n%d], axis: %d", other, axis);
}

static void write_pad(writer *w) {
    const weft_shape before = {4, {0, CHOOSE(w, 0, 0, 1), 1, CHOOSE(w, 1, 0, 0, 0, 3)}};
    const weft_shape after = {4, {CHOOSE(w, 2, 0, 0, 0, 0, 0, 1), CHOOSE(w, 3, 0, 1, 2), 0, 0}};
    for (int rank = 0; rank < 4; rank++)
        w->shape->at[rank] += before.at[rank] + after.at[rank];
    begin(w, "pad", "input");
    fprintf(w->file, ", before: %s, after: %s%s", weft_shape_print(&before).text,
            weft_shape_print(&after).text, CHOOSE(w, 4, 0, 0, 1) ? ", fill: 5" : "");
}

static void write_reshape(writer *w) {
    int64_t *at = w->shape->at;
    const int64_t from = CHOOSE(w, 0, 1, 2, 0);
    at[from + 1] *= at[from];
    at[from] = 1;
    begin(w, "reshape", "input");
    fprintf(w->file, ", shape: %s", weft_shape_print(w->shape).text);
}

static void write_transpose(writer *w) {
    weft_shape order = {4, {0, 1, 2, 3}};
    for (int rank = 0; rank < 4; rank++) {
        const int64_t other = rank + w->node->choices[rank] % (4 - rank), taken = order.at[other];
        order.at[other] = order.at[rank];
        order.at[rank] = taken;
        w->shape->at[rank] = w->shapes[w->input].at[taken];
    }
    begin(w, "transpose", "input");
    fprintf(w->file, ", order: %s", weft_shape_print(&order).text);
}

static void write_attention(writer *w) {
    const weft_array array = weft_options_hardware(w->options);
    if (!weft_limits_of(array.dataflow)->runs[WEFT_OP_ATTENTION] ||
        w->shape->at[3] > weft_least(weft_longest_key(array), weft_longest_value(array))) {
        write_add(w);
        return;
    }
    const int other = partner(w, -1);
    begin(w, "attention", "q");
    fprintf(w->file, ", k: n%d, v: n%d, scale: 0.0003%s", other, (int)CHOOSE(w, 0, other, w->input),
            CHOOSE(w, 1, 0, 1) ? ", mask: causal" : "");
}

// By a node's `kind`, less 1. Shrinking moves toward the front.
static const struct {
    void (*write)(writer *w);
    bool grows;
    int odds;
} kinds[] = {
    {write_table, false, 2},     {write_conv, false, 6},    {write_matmul, false, 1},
    {write_add, false, 4},       {write_pooling, false, 4}, {write_reshape, false, 1},
    {write_transpose, false, 1}, {write_concat, true, 2},   {write_pad, true, 2},
    {write_attention, false, 1},
};
enum { KINDS = sizeof kinds / sizeof *kinds };

static int64_t draw_kind(weft_random *random) {
    int64_t all = 0, kind = 0;
    for (int i = 0; i < KINDS; i++)
        all += kinds[i].odds;
    for (int64_t left = weft_draw(random, 1, all); left > 0; kind++)
        left -= kinds[kind].odds;
    return kind;
}

weft_graph weft_draw_graph(weft_random *random) {
    weft_graph graph = {.seed = weft_draw(random, 0, 999999)};
    int64_t *image = graph.image;
    image[0] = WEFT_PICK(random, 1, 1, 1, 2);
    image[1] = weft_draw(random, 1, 6);
    image[2] = WEFT_PICK(random, 1, 2, 3, 4, 5, 6, 7, WEFT_KEY_TILE + 3);
    image[3] = WEFT_PICK(random, 1, 2, 3, 4, 8, 11, 16, 33);
    for (int rank = 1; image[0] * image[1] * image[2] * image[3] > MAX_VALUES / 2; rank ^= 2)
        image[rank] = (image[rank] + 1) / 2;
    graph.sparsity = weft_draw(random, 0, 4);
    graph.has_zero_points = !weft_one_in(random, 4);
    graph.has_softmax = weft_one_in(random, 3);
    for (int64_t count = weft_draw(random, 2, WEFT_GRAPH_NODES); count-- > 0;) {
        weft_graph_node *node = &graph.nodes[count];
        node->kind = draw_kind(random);
        node->reach[0] = WEFT_PICK(random, 0, 0, 0, 0, 1, 2);
        node->reach[1] = weft_draw(random, 1, 3);
        for (int index = 0; index < WEFT_NODE_CHOICES; index++)
            node->choices[index] = weft_draw(random, 0, MAX_CHOICE);
    }
    return graph;
}

static void write_node(writer *w, const weft_graph_node *node) {
    w->node = node;
    w->input = (int)weft_greatest(w->count - 1 - node->reach[0], 0);
    w->is_read[w->input] = true;
    w->shape = &w->shapes[w->count];
    *w->shape = w->shapes[w->input];
    const bool is_too_large = kinds[node->kind - 1].grows && weft_shape_size(w->shape) > MAX_VALUES;
    kinds[is_too_large ? 0 : node->kind - 1].write(w);
    fputs("}\n", w->file);
    w->count++;
}

void weft_write_graph(FILE *file, const weft_graph *graph, const weft_options *options) {
    writer w = {file, graph, options, .shapes[0].ranks = 4, .count = 1};
    memcpy(w.shapes[0].at, graph->image, sizeof graph->image);
    fprintf(file,
            "inputs:\n  - {name: n0, tensor: {shape: %s, density: %g, seed: %" PRId64
            ", scale: 1, zero_point: %s}}\nnodes:\n",
            weft_shape_print(w.shapes).text, density_of(&w), graph->seed,
            zero_points[graph->has_zero_points * graph->seed % 4]);
    for (int index = 0; index < WEFT_GRAPH_NODES; index++)
        if (graph->nodes[index].kind > 0)
            write_node(&w, &graph->nodes[index]);
    if (w.count == 1)
        write_node(&w, &(weft_graph_node){.kind = 1});
    if (graph->has_softmax)
        fprintf(file, "  - {name: scores, op: softmax, input: n%d, beta: 0.05}\n", w.count - 1);
    fputs("outputs:\n", file);
    for (int value = 1; value < w.count; value++)
        if (!w.is_read[value])
            fprintf(file, "  - n%d\n", value);
    if (graph->has_softmax)
        fputs("  - scores\n", file);
}
