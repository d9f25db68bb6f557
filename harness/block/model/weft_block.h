// For a block's reference in C; docs/blocks.md has an example. Define weft_reference(), which reads
// one round of inputs and says what the block must give. Streams and fields go by their names in
// the block's YAML file. A wrong name or position ends the run with an error.
#ifndef WEFT_BLOCK_H
#define WEFT_BLOCK_H

#include <stdint.h>

// A round is one fiber on each input stream, or one item on a stream without fibers.
typedef struct weft_round weft_round;
struct weft_round {
    int64_t index, count; // a case has `count` rounds, one after the other, after one reset

    // The input's elements. A stream without fibers has one.
    int64_t (*length)(weft_round *round, const char *stream);
    // A field of the element at `position`. A field that is `held` is the same at any position.
    int64_t (*get)(weft_round *round, const char *stream, const char *field, int64_t position);
    // A parameter or localparam of the top module.
    int64_t (*parameter)(weft_round *round, const char *name);

    // Sets a field of the output's next item, modulo the port's width. Others may have any value.
    void (*put)(weft_round *round, const char *stream, const char *field, int64_t value);
    // Adds that item to those that the block must give.
    void (*send)(weft_round *round, const char *stream);
    // Ends the output's fiber, with `end` or `last` as the stream has it.
    void (*end)(weft_round *round, const char *stream);

    // These add to what the whole case must take, exactly, in its run without stalls.
    void (*cycles)(weft_round *round, int64_t cycles);
    void (*edges)(weft_round *round, const char *gated_clock, int64_t edges);
    // The same for edges that no stall may change, which are checked in both runs.
    void (*edges_always)(weft_round *round, const char *gated_clock, int64_t edges);
};

// Called for each round in order. Each case has a process of its own, so a static variable can
// carry state from one round to the next.
void weft_reference(weft_round *round);

#endif
