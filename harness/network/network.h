// A whole network (docs/networks.md): read it, give it its inputs, and evaluate it with the
// reference kernels. Each node makes one int8 tensor, which is dense and row-major in `shape`.
// Images are [N, H, W, C], as in the accelerator's memory.
#ifndef WEFT_NETWORK_NETWORK_H
#define WEFT_NETWORK_NETWORK_H

#include "golden/kernels/elementwise.h"
#include "golden/kernels/host_softmax.h"
#include "golden/kernels/pooling.h"
#include "harness/base/list.h"
#include "harness/workload/document.h"
#include "harness/workload/workload.h"

enum { WEFT_NETWORK_VERSION = 1 };

// Beside each: the member of weft_network_node that says what it does.
typedef enum {
    WEFT_NETWORK_CONV,         // layer.conv
    WEFT_NETWORK_MATMUL,       // layer.conv, whose input is [1, rows, 1, K]
    WEFT_NETWORK_ATTENTION,    // layer.attention; its inputs are q, k and v
    WEFT_NETWORK_ADD,          // addition; both inputs have the result's shape
    WEFT_NETWORK_MAX_POOL,     // pooling
    WEFT_NETWORK_AVERAGE_POOL, // pooling
    WEFT_NETWORK_MEAN,         // pooling
    WEFT_NETWORK_TABLE,        // lookups[0]
    WEFT_NETWORK_CONCAT,       // axis, and lookups[i] for input i, which most often is the identity
    WEFT_NETWORK_PAD,          // padding
    WEFT_NETWORK_RESHAPE,      // the same bytes and zero point
    WEFT_NETWORK_TRANSPOSE,    // order
    WEFT_NETWORK_SOFTMAX,      // softmax, along the last rank; for the host, and no node reads it
    WEFT_NETWORK_CONSTANT,     // values
    WEFT_NETWORK_INPUT,        // values
    WEFT_NETWORK_OP_COUNT,
} weft_network_op;

// Rank i of a result is rank at[i] of its source.
typedef struct {
    int at[WEFT_MAX_RANKS];
} weft_rank_order;

typedef struct {
    const char *name;
    int line;
    weft_network_op op;
    weft_options options; // the defaults, under the file's, under the node's, under the flags
    size_t input_count;
    size_t *inputs;      // indices of earlier nodes
    size_t reader_count; // how often nodes and outputs name this one

    weft_shape shape;
    int32_t zero_point;
    double scale;
    int8_t *values; // from the last evaluation; an input's or a constant's are always there

    // As a workload loads it. The operands that are nodes, and their formats where those are free,
    // are as of the last evaluation.
    weft_loaded_layer layer;
    weft_conv_summary summary; // likewise; attention has only the MACs
    weft_addition addition;
    weft_pooling pooling;
    weft_lookup *lookups;
    int axis;
    struct {
        int64_t before[WEFT_MAX_RANKS];
        int8_t fill;
    } padding;
    weft_rank_order order;
    weft_host_softmax softmax;
} weft_network_node;

// A uint8 value lies 128 above its node's. A float32 one is (value - zero_point) * scale.
typedef enum { WEFT_PORT_INT8, WEFT_PORT_UINT8, WEFT_PORT_FLOAT32 } weft_port_type;

// An input or an output, as the model has it. The host converts between it and its node.
typedef struct {
    const char *name;
    size_t node;
    weft_shape shape;
    weft_port_type type;
    // An input is transposed by this. An output's node is, and then takes `shape`.
    weft_rank_order order;

    bool rounds_to_even; // an input's reals; otherwise halves go away from zero
    int64_t clipped;     // of an input's reals
    double *expect;      // an output's, for the file's own inputs; NULL for none
    double tolerance;    // in steps; infinite if the distance is only to be reported
} weft_network_port;

typedef struct {
    char *path;
    weft_options options; // the defaults, under the file's, under the flags
    size_t node_count, input_count, output_count;
    weft_network_node *nodes; // the inputs first, and each node after those that it reads
    weft_network_port *inputs, *outputs;
    weft_list files; // the path of each tensor file that it names
    weft_document document;
} weft_network;

// Whether the file has a network's keys. False too for a pipe, or if it can't be read.
bool weft_is_network(const char *path);
// Checks the whole file, and loads its weights and its own inputs. `flags` may be NULL.
weft_network *weft_network_read(const char *path, const weft_options *flags, weft_error *error);
void weft_network_free(weft_network *network);
const char *weft_network_op_name(weft_network_op op);

// Replaces every input, and drops each `expect`. `arguments` ends with NULL, and has X.npy or
// NAME=X.npy for each input, or one archive with the inputs' names as keys. After a failure the
// inputs' values are undefined.
bool weft_network_set_inputs(weft_network *network, const char *const *arguments,
                             weft_error *error);
// Fills every node's `values`.
bool weft_network_evaluate(weft_network *network, weft_error *error);
// The operand keeps its shape and zero point. False without memory.
bool weft_refill_operand(weft_operand *operand, const int8_t *values);

// Below, `values` lie as those of the output's node do, and may be the hardware's.

// As an .npy file of the model's own shape and type.
bool weft_network_save(const weft_network *network, const weft_network_port *output,
                       const int8_t *values, const char *path, weft_error *error);
// The greatest distance from `expect`, which the output must have, in steps.
double weft_network_distance(const weft_network *network, const weft_network_port *output,
                             const int8_t *values);

#endif
