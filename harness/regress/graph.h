// A small network as a case of the regression. Any numbers give a legal one: a node's sizes follow
// from its inputs as it is written, so shrinking may lower each number by itself.
#ifndef WEFT_REGRESS_GRAPH_H
#define WEFT_REGRESS_GRAPH_H

#include <stdio.h>

#include "harness/base/random.h"
#include "harness/workload/options.h"

enum { WEFT_GRAPH_NODES = 8, WEFT_NODE_CHOICES = 6 };

typedef struct {
    int64_t kind;                       // 0 leaves the node out
    int64_t reach[2];                   // how far back its inputs lie
    int64_t choices[WEFT_NODE_CHOICES]; // of its keys; 0 is the plainest
} weft_graph_node;

typedef struct {
    int64_t image[4];
    int64_t seed, sparsity, has_zero_points, has_softmax;
    weft_graph_node nodes[WEFT_GRAPH_NODES];
} weft_graph;

weft_graph weft_draw_graph(weft_random *random);
// All of a network file but its version and options.
void weft_write_graph(FILE *file, const weft_graph *graph, const weft_options *options);

#endif
