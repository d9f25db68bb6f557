// A workload file, in three steps that each cost only what they use: read it, check the chosen
// layers, load one layer. Forked workers may share a workload, and threads may not.
#ifndef WEFT_WORKLOAD_WORKLOAD_H
#define WEFT_WORKLOAD_WORKLOAD_H

#include "golden/job/problem.h"
#include "harness/workload/findings.h"
#include "harness/workload/options.h"
#include "harness/workload/result.h"

// The values of a layer's `op`: X(its code less WEFT_LAYER_, its name). Each has a row in
// operators/table.c.
#define WEFT_LAYER_OPS(X) X(CONV, conv) X(MATMUL, matmul) X(ATTENTION, attention) X(MHA, mha)

#define WEFT_LAYER_CODE(code, name) WEFT_LAYER_##code,
typedef enum { WEFT_LAYER_OPS(WEFT_LAYER_CODE) WEFT_LAYER_OP_COUNT } weft_layer_op;
extern const char *const weft_layer_op_names[WEFT_LAYER_OP_COUNT + 1]; // and then NULL

// Those of a conv or matmul. Attention has q, k and v, and mha.h lists those of mha.
enum { WEFT_OPERAND_INPUT, WEFT_OPERAND_WEIGHT, WEFT_OPERAND_COUNT };
enum { WEFT_OPERAND_VALUE = 2, WEFT_MAX_OPERANDS = WEFT_MHA_OPERANDS };
enum { WEFT_MAX_DEPENDENCIES = 12 };

typedef struct weft_workload weft_workload;

typedef struct {
    const char *name;     // unique in its file; any text without control characters
    const char *op;       // such as "conv"
    const char *place;    // such as "net.yaml:12"
    weft_options options; // those that the file and the layer give
    size_t dependency_count;
    size_t dependencies[WEFT_MAX_DEPENDENCIES]; // the earlier layers that it names with `layer:`
} weft_layer;

// What is known of a layer without building its tensors.
typedef struct {
    weft_layer_op op;
    int operand_count;
    const char *keys[WEFT_MAX_OPERANDS]; // such as "input" and "weight"
    weft_shape shapes[WEFT_MAX_OPERANDS];
    int64_t dense_macs;
    int64_t heads_per_mask; // under a tensor mask
    weft_result result;
    const char *note; // on how the layer was read; NULL for none
} weft_outline;

typedef struct {
    weft_outline outline;
    weft_options options;
    weft_conv conv;
    weft_attention attention; // of mha too, but then without operands
    weft_mha mha;
    weft_format formats[WEFT_MAX_OPERANDS]; // the smallest, where `auto` leaves it free
    bool is_format_free[WEFT_MAX_OPERANDS];
    bool has_expect;
    double tolerance;
    double logit_scale;     // attention's `scale` as used
    bool wants_unit_logits; // mha's `scale` is to be chosen from its Q and K
    bool has_measured_data; // an operand of mha is real or from a file
    weft_findings findings;
} weft_loaded_layer;

typedef struct {
    int64_t count; // of results that are further than the tolerance from `expect`
    // The first of them in the user's order:
    weft_coordinate coordinate;
    int64_t index; // channels-last
    double expected;
} weft_expect_misses;

// Refuses a model, a program or a tensor by its name, as it would otherwise be broken YAML.
bool weft_check_file_kind(const char *path, const char *wanted, weft_error *error);
// Checks every key and value, and opens no tensor file.
weft_workload *weft_workload_read(const char *path, weft_error *error);
void weft_workload_free(weft_workload *workload);
size_t weft_workload_count(const weft_workload *workload);
const weft_layer *weft_workload_layer(const weft_workload *workload, size_t index);
// Calls `visit` with the path of each tensor file that a layer names. False without memory, or if
// `visit` returns false.
bool weft_workload_visit_files(const weft_workload *workload,
                               bool (*visit)(void *context, const char *path), void *context);

// The defaults, under the file's keys, under the layer's, under `flags`.
weft_options weft_layer_options(const weft_layer *layer, const weft_options *flags);

// The same, as they act on this layer. One that has no effect is not given, and one that gives way
// has the value that holds in its place.
weft_options weft_workload_used_options(const weft_workload *workload, size_t index,
                                        const weft_options *flags, bool with_rtl);
// The part of that which needs no layer.
weft_options weft_options_in_effect(const weft_options *options, bool has_passes, bool with_rtl);

// Refuses the options that the layer's op cannot run with.
bool weft_workload_check_options(const weft_workload *workload, size_t index,
                                 const weft_options *flags, weft_error *error);

// Below, `selected` and `outlines` have one entry for each layer of the workload.

// Adds to `selected` every layer that a selected one depends on, directly or not.
void weft_workload_select_dependencies(const weft_workload *workload, bool *selected);

typedef enum {
    WEFT_CHECK_SHAPES, // reads only the headers of binary tensor files
    WEFT_CHECK_VALUES, // also streams all values, but those of earlier layers' results
} weft_check_depth;

// Selects the dependencies, then checks each selected layer and fills its outline. It builds no
// fibertree.
bool weft_workload_check(const weft_workload *workload, bool *selected, weft_check_depth depth,
                         weft_outline *outlines, weft_error *error);

// Only the outlines of the layer's dependencies are used, and each needs its `result.values`;
// `outlines` may be NULL if it has none. After a failure there is nothing to free.
bool weft_workload_load(const weft_workload *workload, size_t index, const weft_options *flags,
                        const weft_outline *outlines, weft_loaded_layer *loaded, weft_error *error);
void weft_loaded_layer_free(weft_loaded_layer *loaded);
// The job of an op that has only one.
weft_problem weft_loaded_problem(const weft_loaded_layer *loaded);

// Streams the layer's `expect`, if it has one, past `result`, which needs its values. `flags` and
// `outlines` are as for loading. Returns false only if `expect` cannot be read.
bool weft_workload_compare_expect(const weft_workload *workload, size_t index,
                                  const weft_options *flags, const weft_outline *outlines,
                                  const weft_result *result, weft_expect_misses *misses,
                                  weft_error *error);

#endif
