// Finds gated clocks by their structure. A gated clock is whatever clocks a register, comes from
// the main clock through logic, and is more than a copy or an inversion of another clock.
#ifndef WEFT_BLOCK_DESIGN_GATES_H
#define WEFT_BLOCK_DESIGN_GATES_H

#include "harness/block/design/netlist.h"

enum { WEFT_MAX_BLOCK_GATES = 1024 };

// The name of the design's instance in the testbench.
#define WEFT_DUT "dut"

typedef struct {
    const char *name; // the one of `names` that is highest in the hierarchy
    weft_list names;  // of the nets that carry it, from the top
    char *signal;     // in SystemVerilog, as the testbench sees it
} weft_gated_clock;

typedef struct {
    weft_gated_clock *at;
    int count;
    weft_list ungated; // the names under which the main clock reaches registers
} weft_gated_clocks;

// Free the gates after a failure too.
bool weft_find_gated_clocks(weft_gated_clocks *gates, const weft_netlist *netlist, weft_wire clock,
                            weft_error *error);
void weft_gated_clocks_free(weft_gated_clocks *gates);

#endif
