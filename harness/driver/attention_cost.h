// Estimates the cycles and traffic of attention, from a sample of its mask.
#ifndef WEFT_DRIVER_ATTENTION_COST_H
#define WEFT_DRIVER_ATTENTION_COST_H

#include "harness/driver/cost.h"

enum { WEFT_QUERIES, WEFT_KEYS, WEFT_VALUES, WEFT_ATTENTION_OPERANDS };

// What the mask leaves of a strip, summed over its block's live tiles.
typedef struct {
    double tiles, live_tiles; // that have the strip, and that leave it a key
    double queries;
    double key_tiles; // tiles of the array in QK that have a pair of a query and a key
    double keys;      // of the row that sees the most
} weft_strip_work;

// The average block of queries.
typedef struct {
    double blocks;      // in the job
    double tiles;       // of keys that are live
    double short_tiles; // of those
    double queries;
    double strips;
    weft_strip_work of_strip[WEFT_BLOCK_STRIPS];
} weft_attention_work;

weft_attention_work weft_sample_attention(const weft_descriptor *d, const weft_attention *attention,
                                          weft_array array);

typedef struct {
    weft_storage storages[WEFT_ATTENTION_OPERANDS];
    double value_density;
    weft_fetch_cycles fetches[2]; // of Q and of K
} weft_attention_operands;

weft_estimate weft_estimate_attention(const weft_descriptor *d, const weft_attention_work *work,
                                      const weft_attention_operands *operands,
                                      const weft_planning *planning);

#endif
