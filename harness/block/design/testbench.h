// Writes the SystemVerilog that puts any design behind the same two ports, `ins` and `outs`.
#ifndef WEFT_BLOCK_DESIGN_TESTBENCH_H
#define WEFT_BLOCK_DESIGN_TESTBENCH_H

#include "harness/block/design/gates.h"
#include "harness/block/design/sources.h"

#define WEFT_TESTBENCH "weft_testbench"

// After the ports' bits come the cycle's number, for waveforms, and each gated clock's edges.
static inline weft_wire weft_cycle_wire(const weft_netlist *netlist) {
    return (weft_wire){netlist->input_bits, 32, true};
}

static inline weft_wire weft_edges_wire(const weft_netlist *netlist, int gate) {
    return (weft_wire){netlist->output_bits + 64 * gate, 64, false};
}

void weft_write_testbench(FILE *stream, const weft_design_sources *sources,
                          const weft_netlist *netlist, const weft_gated_clocks *gates);

#endif
