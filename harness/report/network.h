// What a report says of a whole network, beside its layers.
#ifndef WEFT_REPORT_NETWORK_H
#define WEFT_REPORT_NETWORK_H

#include <jansson.h>
#include <stdio.h>

#include "harness/run/network.h"

// Both return NULL without memory. The second has the keys that a layer gains in a program.
json_t *weft_json_network(const weft_network_run *run);
json_t *weft_json_jobs(const weft_network_run *run, const weft_network_layer *layer);

// A line for each layer, with its jobs and what it does besides.
void weft_list_network(FILE *stream, const weft_network_run *run);
// One line on the program's size.
void weft_print_program(FILE *stream, const weft_compilation *compilation);
// The same, the cycles, and the outputs' distances from `expect`.
void weft_print_network(FILE *stream, const weft_network_run *run);

#endif
