// The compiler's passes, in their order, and what the lowering of nodes shares.
#ifndef WEFT_COMPILER_PASSES_H
#define WEFT_COMPILER_PASSES_H

#include "harness/compiler/compiler.h"

// Makes the steps and the tensors.
bool weft_lower(weft_compilation *compilation, weft_error *error);
// Chooses each tensor's format, and each job's blocks. The steps must have been evaluated.
bool weft_plan_steps(weft_compilation *compilation, weft_error *error);
// Gives every region its address, and writes the program's file.
bool weft_link(weft_compilation *compilation, weft_error *error);

// Bytes that are needed from one position of the list to another, both included.
typedef struct {
    int64_t first, last, bytes;
    int64_t offset; // the answer
} weft_lifetime;

// Gives offsets at which no two overlap while both live. Returns the bytes that all take, or -1
// without memory.
int64_t weft_place_lifetimes(weft_lifetime *lifetimes, size_t count);

typedef struct {
    weft_compilation *compilation;
    const weft_network_node *node; // the present one
    weft_error *error;
} weft_lowering;

// Each of those below fails with false or NULL.

weft_activation *weft_new_activation(const weft_lowering *lowering, int64_t size);
// Appends a job of the present node.
weft_step *weft_new_step(const weft_lowering *lowering);
// A tensor of this shape with no non-zero, to stand for an operand until the first evaluation.
bool weft_shape_operand(const weft_lowering *lowering, weft_operand *operand, int ranks,
                        const int64_t *shape, int32_t zero_point);

// A conv that the compiler makes up. Filter m has `weight` at the taps and channels from
// `first + m * step` on, `run` of them, and no other non-zero.
typedef struct {
    weft_activation *input;
    int64_t image[4], filter[4]; // [N, H, W, C] and [M, R, S, C / groups]
    int64_t first, step, run;
    int32_t weight, zero_point; // of the input, and of the result
    int64_t stride[2], pad[4];  // a stride of 0 stands for 1
    int32_t bias;               // 0 for none
    int32_t multiplier, shift;  // a multiplier of 0 leaves the sums as they are
} weft_made_conv;

// The job's destination has packed strides, and no tensor yet.
weft_step *weft_add_conv(const weft_lowering *lowering, const weft_made_conv *made);
// A depthwise conv with a window of one value.
weft_made_conv weft_copy_of(weft_activation *input, const int64_t image[4], int32_t zero_point);
// Of a run of bytes that a copy can cut into pixels as it likes.
int64_t weft_copied_channels(int64_t run);
// Sets the shape from the conv, and the strides from the shape.
void weft_pack_results(weft_step *step);
// Gives the job, which may be NULL, a new tensor of its own.
weft_activation *weft_write_whole(const weft_lowering *lowering, weft_step *step);

// These lower the present node, and return its tensor.
weft_activation *weft_lower_pooling(const weft_lowering *lowering, weft_activation *input);
weft_activation *weft_lower_pad(const weft_lowering *lowering, weft_activation *input,
                                const weft_shape *input_shape);
// It is `input` itself if no byte moves.
weft_activation *weft_transpose(const weft_lowering *lowering, weft_activation *input,
                                const weft_shape *shape, const weft_rank_order *order,
                                int32_t zero_point);
// From [G, M, F] to the order in which attention reads V.
weft_activation *weft_tile_keys(const weft_lowering *lowering, weft_activation *input,
                                const int64_t shape[3], int32_t zero_point);

// With weights of WEFT_AVERAGE_WEIGHT, these constants divide a sum of `count` values exactly as
// an average does.
enum { WEFT_AVERAGE_WEIGHT = 4, WEFT_MAX_AVERAGED = 1 << 21 };
void weft_average_constants(int64_t count, int32_t *multiplier, int32_t *shift);

// Puts the node's place and name before the message.
bool weft_blame_node(const weft_network *network, const weft_network_node *node, weft_error *error);

#endif
