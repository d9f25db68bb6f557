// The files, folders and macros of a user's design, with its `.f` lists unfolded.
#ifndef WEFT_BLOCK_DESIGN_SOURCES_H
#define WEFT_BLOCK_DESIGN_SOURCES_H

#include "harness/base/error.h"
#include "harness/base/list.h"

// Paths are absolute, or from `base`.
typedef struct {
    const char *top;
    char *base;
    weft_list files, includes;
    weft_list defines;    // NAME or NAME=VALUE
    weft_list parameters; // NAME=VALUE, with the value in SystemVerilog
    weft_list libraries;  // Verilator's arguments for a list's -v, -y and +libext
    weft_list lists;      // those that were unfolded
    weft_list given;      // the files and lists as they were named
} weft_design_sources;

// Failures are bad input. A source may be a list.
bool weft_design_add_source(weft_design_sources *sources, const char *path, weft_error *error);
bool weft_design_add_include(weft_design_sources *sources, const char *path, weft_error *error);
// A path as this process can open it. The caller frees it; NULL without memory.
char *weft_design_path(const weft_design_sources *sources, const char *path);
void weft_design_sources_free(weft_design_sources *sources);

#endif
