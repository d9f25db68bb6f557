// Comes before Verilator's headers, so that the RTL's text and its ends reach runtime.cpp, and
// never abort the process. It also joins the runtime, which is compiled once, to each design.
#ifndef WEFT_BLOCK_MODEL_HOOKS_H
#define WEFT_BLOCK_MODEL_HOOKS_H

#include "interface.h"

#define VL_USER_FATAL
#define VL_USER_FINISH
#define VL_USER_STOP
#define VL_PRINTF weft_rtl_print

int weft_rtl_print(const char *format, ...) __attribute__((format(printf, 1, 2)));

class VerilatedContext;
class VerilatedVcdC;

weft_block_pins weft_create_design(VerilatedContext *context, VerilatedVcdC *trace);
void weft_run_initial_blocks();
void weft_settle_design();
void weft_delete_design();

#endif
