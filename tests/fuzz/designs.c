// What describes a user's RTL: a block's file, its cases, file lists, and an engine's folder.
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/path.h"
#include "harness/block/script.h"
#include "harness/block/tensors.h"
#include "harness/sim/engine_folder.h"
#include "tests/fuzz/fuzz.h"

enum { MOST_BLOCKS = 16, LONGEST_FIBER = 1024 };

static glob_t known_paths;
static weft_user_block known[MOST_BLOCKS];
static size_t known_count;
static bool is_prepared;

bool elaborate(weft_design *design, weft_error *error) IS_REAL(weft_design_elaborate);
bool borrow_netlist(weft_design *design, weft_error *error) STANDS_FOR(weft_design_elaborate);

static bool has_parameters(const weft_netlist *netlist, const weft_list *parameters) {
    bool has_all = true;
    for (size_t index = 0; has_all && index < parameters->count; index++) {
        char *name = strndup(parameters->at[index], strcspn(parameters->at[index], "="));
        has_all = name && weft_netlist_parameter(netlist, name);
        free(name);
    }
    return has_all;
}

// As Verilator does, it refuses a top or a parameter that is not there.
bool borrow_netlist(weft_design *design, weft_error *error) {
    for (size_t index = 0; index < known_count; index++) {
        const weft_design *same = &known[index].design;
        if (strcmp(same->sources.top, design->sources.top) == 0 &&
            has_parameters(&same->netlist, &design->sources.parameters)) {
            design->netlist = same->netlist;
            return true;
        }
    }
    return is_prepared ? weft_fail(error, WEFT_EXIT_BAD_INPUT, "no such design")
                       : elaborate(design, error);
}

void fuzz_prepare_blocks(const char *path) {
    weft_error error;
    char *pattern = weft_path_beside(path, "*.yaml");
    require(pattern && glob(pattern, 0, NULL, &known_paths) == 0 &&
                known_paths.gl_pathc <= MOST_BLOCKS,
            "no blocks, or too many", NULL);
    free(pattern);
    for (; known_count < known_paths.gl_pathc; known_count++)
        require(weft_block_read(&known[known_count], known_paths.gl_pathv[known_count], &error),
                "a seed is refused", &error);
    is_prepared = true;
}

// A reference in C would have to be compiled, so only a built-in one gives outputs.
static void lay_out(const weft_user_block *block, const weft_block_case *c) {
    weft_error error;
    weft_script script;
    if (!weft_script_write(&script, block, c, !block->c_path, &error))
        require(error.status == WEFT_EXIT_BAD_INPUT, "not reported as bad input", &error);
    weft_script_free(&script);
}

static bool has_short_fibers(const weft_user_block *block) {
    for (int stream = 0; stream < block->stream_count; stream++)
        if (block->streams[stream].max_length > LONGEST_FIBER)
            return false;
    return true;
}

void fuzz_block(const char *path) {
    weft_error error;
    weft_user_block block;
    weft_block_case drawn = {0};
    if (!weft_block_read(&block, path, &error)) {
        require_bad_input(&error, path);
    } else if (!weft_block_load_tensors(&block, &error)) {
        require(error.status == WEFT_EXIT_BAD_INPUT, "not reported as bad input", &error);
    } else if (has_short_fibers(&block)) {
        require(weft_draw_block_case(&block, 1, 0, &drawn), "no case is drawn", NULL);
        lay_out(&block, &drawn);
    }
    weft_vector_free(&drawn.cells);
    block.design.netlist = (weft_netlist){0};
    weft_block_free(&block);
}

void fuzz_case(const char *path) {
    for (const weft_user_block *block = known; block < known + known_count; block++) {
        weft_error error;
        weft_block_case given = {0};
        if (weft_block_case_read(block, path, &given, &error))
            lay_out(block, &given);
        else
            require_bad_input(&error, path);
        weft_vector_free(&given.cells);
    }
}

void fuzz_file_list(const char *path) {
    weft_error error;
    weft_design_sources sources = {.base = weft_path_beside(path, ".")};
    if (!weft_design_add_source(&sources, basename(path), &error))
        require_bad_input(&error, path);
    for (size_t index = 0; index < sources.files.count; index++)
        require(!strchr("-+", *sources.files.at[index]), "a file looks like a flag", NULL);
    weft_design_sources_free(&sources);
}

// A process reads each engine's folder only once, unless it forgets the engine.
int forget_engine(const weft_outside_engine *engine) STANDS_FOR(weft_add_outside_engine);
int forget_engine(const weft_outside_engine *engine) {
    require(*engine->top, "an engine has no top", NULL);
    free((char *)engine->folder);
    return 0;
}

void fuzz_engine(const char *path) {
    weft_error error;
    weft_dataflow dataflow;
    char *folder = strndup(path, (size_t)(strrchr(path, '/') - path));
    if (!weft_load_engine(folder, &dataflow, &error))
        require_bad_input(&error, folder);
    free(folder);
}
