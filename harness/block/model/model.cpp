// All that must be compiled again with each design.
#include "hooks.h"

#include "Vweft.h"

// Verilator's own names for the first steps of eval().
void Vweft___024root___eval_static(Vweft___024root *);
void Vweft___024root___eval_initial(Vweft___024root *);

static Vweft *top;

weft_block_pins weft_create_design(VerilatedContext *context, VerilatedVcdC *trace) {
    top = new Vweft(context);
    if (trace)
        top->trace(trace, INT32_MAX);
    for (size_t word = 0; word < sizeof top->ins / sizeof(uint32_t); word++)
        top->ins.data()[word] = 0;
    return {top->ins.data(), top->outs.data()};
}

void weft_run_initial_blocks() {
    Vweft___024root___eval_static(top->rootp);
    Vweft___024root___eval_initial(top->rootp);
}

void weft_settle_design() {
    top->eval();
}

void weft_delete_design() {
    delete top;
}
