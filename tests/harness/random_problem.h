// Seeded random layers, as the golden model takes them. The caller frees their tensors and tables.
#ifndef WEFT_TESTS_RANDOM_PROBLEM_H
#define WEFT_TESTS_RANDOM_PROBLEM_H

#include "harness/driver/job.h"

enum { MAX_MACS = 200000 };

void draw_from(uint64_t seed);
// Both limits are included.
int64_t draw(int64_t low, int64_t high);
// From 1 to `high`; small numbers are likelier.
int64_t draw_size(int64_t high);
int32_t *draw_table(int64_t count, int64_t low, int64_t high);

weft_conv draw_conv(void);
weft_attention draw_attention(void);
// A format for the operand, which is thinned first if that is 2:4. Its groups lie along `rank`.
weft_format draw_format(weft_operand *operand, int rank);

typedef struct {
    weft_addition addition;
    weft_lookup lookup;
    int8_t residual[MAX_MACS];
} finish_parts;

// Turns a conv that sums into one that takes the maximum.
void make_maximum(weft_conv *conv);
// Gives it an addition, a table or both, which lie in `parts`.
void draw_finish(weft_conv *conv, finish_parts *parts);

#endif
