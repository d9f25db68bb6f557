// A case of the regression: a layer or a network, as numbers that can be drawn and shrunk.
#ifndef WEFT_REGRESS_CASE_H
#define WEFT_REGRESS_CASE_H

#include <stdio.h>

#include "harness/base/random.h"
#include "harness/regress/graph.h"
#include "harness/workload/operators/table.h"

// A matmul is HEIGHT x CHANNELS x FILTERS. Attention has GROUPS key heads, each with SHARERS query
// heads; mha's D is CHANNELS.
typedef enum {
    WEFT_SIZE_ONE, // always 1
    WEFT_SIZE_BATCH,
    WEFT_SIZE_GROUPS,
    WEFT_SIZE_SHARERS,
    WEFT_SIZE_FILTER_HEIGHT,
    WEFT_SIZE_FILTER_WIDTH,
    WEFT_SIZE_HEIGHT,
    WEFT_SIZE_WIDTH,
    WEFT_SIZE_FILTERS,  // in a group
    WEFT_SIZE_CHANNELS, // in a group
    WEFT_SIZE_QUERIES,
    WEFT_SIZE_KEYS,
    WEFT_SIZE_KEY_SIZE,
    WEFT_SIZE_VALUE_SIZE,
    WEFT_SIZE_COUNT,
} weft_size;

enum { WEFT_CASE_OPERANDS = 5, WEFT_CASE_RANKS = 4, WEFT_RANK_FACTORS = 3 };

typedef struct {
    const char *key; // NULL for none
    int ranks;
    weft_size factors[WEFT_CASE_RANKS][WEFT_RANK_FACTORS]; // a rank is their product
    int inner_rank;                                        // the one that is summed over
} weft_operand_form;

// In each enumeration below, 0 is the simplest.
enum { WEFT_ZEROS_UNIFORM, WEFT_ZEROS_FIBERS, WEFT_ZEROS_RUNS, WEFT_ZEROS_COUNT };
enum { WEFT_VALUES_ONES, WEFT_VALUES_SMALL, WEFT_VALUES_ANY, WEFT_VALUES_EXTREME };
enum { WEFT_CONSTANTS_NONE, WEFT_CONSTANTS_ALIKE, WEFT_CONSTANTS_USUAL, WEFT_CONSTANTS_EXTREME };

enum {
    WEFT_FULL_DENSITY = 1000,
    // A larger tensor is left to the workload's generator, which is quicker than parsing it.
    WEFT_MAX_LISTED = 4096,
};

typedef struct {
    int64_t seed, density, zeros, values, zero_point, is_unsigned;
    int64_t is_two_of_four;
    int64_t own_format;  // 0 for none, or one more than a weft_format
    int64_t is_unlisted; // written as `shape` and `density`, not as `values`
    int64_t zeroed[2];   // this many values at the front, and at the back
} weft_case_tensor;

typedef struct {
    weft_layer_op op;
    weft_options options;
    bool is_network; // then only `graph` and the options count
    weft_graph graph;
    int64_t size[WEFT_SIZE_COUNT];
    // A listed value follows from its coordinates plus these, so cropping keeps the other values.
    int64_t origin[WEFT_SIZE_COUNT];
    weft_case_tensor operands[WEFT_CASE_OPERANDS];

    int64_t stride[2], dilation[2], pad[4];
    int64_t bias, requant, constant_seed;
    int64_t right_shift; // of the requantiser, or of attention's logits
    int64_t output_zero_point, clamp_margin[2];

    int64_t mask, window; // a weft_mask, and 0 for no window
    weft_case_tensor allowed;
    int64_t mask_spans[3]; // the batch, the heads, the queries; it broadcasts over the others
} weft_case;

// What the ops that become one conv have in common, or those that attend.
typedef struct {
    weft_size long_size; // put at an edge more often than the others; WEFT_SIZE_ONE for none
    int sum_bits;        // that a typical sum keeps after its right shift
    bool (*fits)(const weft_case *c, weft_array array); // may be NULL
    // Parts of weft_case_cost(), from the sizes `n`. It adds what is written to `*bytes`.
    double (*cycles)(const weft_case *c, const double *n, double *bytes);
    void (*draw_keys)(weft_random *random, weft_case *c);
    void (*write_keys)(FILE *file, const weft_case *c);
} weft_case_family;

// What the regression needs of an op beside its row in weft_layer_operators.
typedef struct {
    weft_operand_form operands[WEFT_CASE_OPERANDS], mask;
    const weft_case_family *family;
    // The first op is drawn unless another takes its place, as each does one time in `odds`.
    weft_layer_op replaces;
    int odds;
    bool has_geometry; // strides, dilation and padding
    bool projects;     // its input, into queries, keys and values
} weft_case_form;

extern const weft_case_form weft_case_forms[];

static inline const weft_case_family *weft_family_of(const weft_case *c) {
    return weft_case_forms[c->op].family;
}

static inline const weft_layer_operator *weft_operator_of(const weft_case *c) {
    return &weft_layer_operators[c->op];
}

// Its op, or "network".
static inline const char *weft_case_kind(const weft_case *c) {
    return c->is_network ? "network" : weft_layer_op_names[c->op];
}

bool weft_case_uses(const weft_case *c, weft_size size);
int64_t weft_case_rank(const weft_case *c, const weft_operand_form *form, int rank);
int64_t weft_case_elements(const weft_case *c, const weft_operand_form *form);
weft_operand_form weft_case_mask_form(const weft_case *c);
// By how much the padded input is longer than the filter; axis 0 is the height.
int64_t weft_case_slack(const weft_case *c, int axis);
bool weft_case_is_valid(const weft_case *c);
// A rough figure for the time that simulating it takes, in cycles of a small array.
double weft_case_cost(const weft_case *c);

// The families' functions.
void weft_draw_constants(weft_random *random, weft_case *c);
void weft_draw_mask(weft_random *random, weft_case *c);
void weft_write_conv_keys(FILE *file, const weft_case *c);
void weft_write_attention_keys(FILE *file, const weft_case *c);

// Writes a network, or a workload of one layer, which needs no other file.
void weft_case_write(FILE *file, const weft_case *c);
// Writes the tensor's key and mapping, on a line of their own.
void weft_case_write_tensor(FILE *file, const weft_case *c, const weft_operand_form *form,
                            const weft_case_tensor *tensor);

#endif
