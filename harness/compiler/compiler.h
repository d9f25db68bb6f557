// Turns a network into a program: a list of jobs, their constants, and an arena for all else.
// docs/networks.md, "Compiling", gives the method.
#ifndef WEFT_COMPILER_COMPILER_H
#define WEFT_COMPILER_COMPILER_H

#include "golden/fibertree/vector.h"
#include "golden/timing/timing.h"
#include "harness/driver/job.h"
#include "harness/firmware/program_format.h"
#include "harness/network/network.h"

typedef struct weft_step weft_step;

// A tensor in memory: a node's, an input, or one between two jobs of a node.
typedef struct {
    int64_t size;
    int8_t *values;                // as of the last evaluation
    const weft_network_node *node; // whose values it holds; NULL for none
    bool is_given;                 // an input or a constant, which no job writes
    bool is_output;
    weft_step *writer;                // NULL unless one job writes it, and that job nothing else
    size_t uses;                      // how often nodes and outputs name it
    int64_t first_written, last_read; // positions in the list
    weft_format format;
    uint32_t address, bytes;
} weft_activation;

// Where a job's results go. Those of a pixel follow one another.
typedef struct {
    weft_activation *tensor;
    int64_t offset, strides[3]; // of an image, a line and a pixel
} weft_destination;

// What a job can read of other jobs' results.
typedef enum {
    WEFT_READ_INPUT, // or attention's Q
    WEFT_READ_KEY,
    WEFT_READ_VALUE,
    WEFT_READ_RESIDUAL,
    WEFT_READ_COUNT,
} weft_read;

// What was predicted to beat the planner's own choice for a conv. `{0}` is nothing.
typedef struct {
    weft_block_wish block;
    bool has_format;
    weft_format format; // of the weights
} weft_plan_choice;

// Later nodes whose work a job does too.
enum { WEFT_FUSED_ADD, WEFT_FUSED_TABLE, WEFT_FUSED_CONCAT, WEFT_FUSED_COUNT };

// One job of the list.
struct weft_step {
    const weft_network_node *node; // the layer that it is a part of
    const weft_network_node *fused[WEFT_FUSED_COUNT];
    weft_activation *reads[WEFT_READ_COUNT];
    weft_destination destination;
    weft_shape shape; // of its results, [N, P, Q, M] for a conv

    // Its operands are as of the last evaluation.
    weft_problem problem;
    weft_conv conv;
    weft_attention attention;
    weft_addition addition;
    weft_lookup lookup;
    bool owns_weights; // and the constants; otherwise they are the node's

    weft_plan_choice choice;
    int8_t *results;
    weft_conv_summary summary;
};

typedef struct {
    const weft_network *network;
    weft_array array;
    weft_vector steps, tensors; // of pointers
    weft_activation **of_node;  // NULL for a node that no output needs
    weft_activation **outputs;  // one for each of the network's
    weft_job *jobs;             // one for each step, with the program's addresses
    weft_job_list list;         // the same, for the golden model
    int64_t arena_bytes;
    weft_program_header *file;
} weft_compilation;

// Plans for the inputs that the network has now; the program is right for any. The network must
// outlive the compilation, which is to be freed after a failure too.
bool weft_compile(const weft_network *network, weft_compilation *compilation, weft_error *error);
void weft_compilation_free(weft_compilation *compilation);

// Runs the jobs' kernels in turn, on the inputs that the network has now. Compiling has done so.
bool weft_compilation_evaluate(weft_compilation *compilation, weft_error *error);

static inline weft_step *weft_step_at(const weft_compilation *compilation, int64_t position) {
    return ((weft_step **)compilation->steps.items)[position];
}

static inline weft_activation *weft_activation_at(const weft_compilation *compilation,
                                                  int64_t index) {
    return ((weft_activation **)compilation->tensors.items)[index];
}

// What a job was planned with.
weft_job_request weft_step_request(const weft_compilation *compilation, int64_t position);

// The place in its tensor of the job's result at row-major `index`.
int64_t weft_result_place(const weft_step *step, int64_t index);

#endif
