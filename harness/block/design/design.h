// A user's design: elaborated to find its ports, and then built into a model in the cache.
#ifndef WEFT_BLOCK_DESIGN_DESIGN_H
#define WEFT_BLOCK_DESIGN_DESIGN_H

#include "harness/block/design/testbench.h"
#include "harness/block/model/interface.h"

typedef struct {
    weft_design_sources sources;
    weft_netlist netlist;
    weft_gated_clocks gates;
    weft_list files_read; // by Verilator, as this process can open them
    uint64_t hash;        // of their contents, the top, the macros and the parameters
    char *library_path;
    void *library;
    const weft_block_model *model;
} weft_design;

// Needs `sources`, and sets `netlist`, `files_read` and `hash`.
bool weft_design_elaborate(weft_design *design, weft_error *error);
// Needs `gates` too, and sets the rest.
bool weft_design_build(weft_design *design, weft_error *error);
void weft_design_free(weft_design *design);

// Compiles a C file that includes weft_block.h, and returns it as dlopen() does; or NULL.
void *weft_compile_reference(const char *path, weft_error *error);

#endif
