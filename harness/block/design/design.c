#include "harness/block/design/design.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/hash.h"
#include "harness/base/output.h"
#include "harness/base/path.h"
#include "harness/base/text.h"
#include "harness/sim/home.h"
#include "harness/sim/simulate.h"
#include "harness/sim/tools.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

// A folder of the cache that is there only while tools run in it.
typedef struct {
    char folder[PATH_MAX];
    weft_workshop workshop;
    weft_list texts; // that last as long
} scratch;

static bool open_scratch(scratch *place, int lock, weft_error *error) {
    *place = (scratch){0};
    return weft_workshop_in_cache(&place->workshop, place->folder, lock, error);
}

static void close_scratch(scratch *place) {
    weft_workshop_close(&place->workshop);
    weft_list_free(&place->texts);
}

static const char *inside(scratch *place, const char *name) {
    return weft_list_add(&place->texts, "%s/%s", place->folder, name);
}

// Frees the arguments. The tool runs in `folder`, so that its messages have the user's own paths.
static bool run_in(scratch *place, const char *folder, weft_list *arguments, const char *subject,
                   weft_error *error) {
    weft_list command = {0};
    weft_list_add(&command, "env");
    weft_list_add(&command, "--chdir=%s", weft_list_take(&place->texts, weft_path_resolve(folder)));
    weft_list_add(&command, "LC_ALL=C");
    for (size_t index = 0; index < arguments->count; index++)
        weft_list_add(&command, "%s", arguments->at[index]);
    const bool ok = command.lacks_memory || arguments->lacks_memory || place->texts.lacks_memory
                        ? weft_fail_no_memory(error)
                        : weft_run_tool(&place->workshop, command.at, subject, error);
    weft_list_free(&command);
    weft_list_free(arguments);
    return ok;
}

static void add_each(weft_list *arguments, const char *before, const char *const *words) {
    for (; *words; words++)
        weft_list_add(arguments, "%s%s", before, *words);
}

#define ADD(arguments, ...) add_each(arguments, "", (const char *const[]){__VA_ARGS__, NULL})

// Some editors begin a file with a byte order mark, which Verilator does not read. It gets a copy.
static const char *readable_source(scratch *place, const weft_design_sources *sources,
                                   size_t number) {
    const char *name = sources->files.at[number];
    FILE *file = fopen(weft_list_take(&place->texts, weft_design_path(sources, name)), "re"),
         *copy = NULL;
    char start[sizeof BYTE_ORDER_MARK] = "";
    if (file && fgets(start, sizeof start, file) && strcmp(start, BYTE_ORDER_MARK) == 0) {
        name = weft_list_add(&place->texts, "%s/%zu-%s", place->folder, number, basename(name));
        copy = fopen(name, "we");
    }
    for (int byte; copy && (byte = fgetc(file)) != EOF;)
        fputc(byte, copy);
    if (copy && (ferror(copy) | fclose(copy)))
        unlink(name); // so that Verilator fails
    if (file)
        fclose(file);
    return name;
}

// Warnings are for the user's own lint. An $error or $fatal of elaboration does stop the build.
static weft_list verilator_arguments(scratch *place, const weft_design_sources *sources) {
    weft_list arguments = {0};
    ADD(&arguments, "verilator", "--Mdir", inside(place, "generated"), "--prefix", "Vweft",
        "--assert", "--no-timing", "--timescale-override", "1ns/1ns", "--structs-packed",
        "-Wno-fatal", "-Wno-lint", "-Wno-style", "-Wno-BLKANDNBLK", "-Wno-ENUMVALUE",
        "-Werror-USERERROR", "-Werror-USERFATAL");
    add_each(&arguments, "-I", weft_list_words(&sources->includes));
    for (size_t index = 0; index < sources->files.count; index++) {
        const char *file = sources->files.at[index], *slash = strrchr(file, '/');
        if (slash)
            weft_list_add(&arguments, "-I%.*s", (int)(slash - file), file);
    }
    add_each(&arguments, "-D", weft_list_words(&sources->defines));
    add_each(&arguments, "", weft_list_words(&sources->libraries));
    for (size_t index = 0; index < sources->files.count; index++)
        ADD(&arguments, readable_source(place, sources, index));
    return arguments;
}

static uint64_t hash_each(uint64_t hash, const weft_list *list) {
    for (size_t index = 0; index < list->count; index++)
        hash = weft_hash_text(hash, list->at[index]);
    return weft_hash_number(hash, list->count);
}

static uint64_t hash_design(const weft_design *design) {
    const weft_design_sources *sources = &design->sources;
    uint64_t hash = weft_hash_text(0, sources->top);
    for (size_t index = 0; index < design->files_read.count; index++) {
        weft_hash_file(&hash, design->files_read.at[index]);
        hash = weft_hash_text(hash, basename(design->files_read.at[index]));
    }
    return hash_each(hash_each(hash, &sources->defines), &sources->parameters);
}

static void add_file_read(weft_design *design, scratch *place, const char *name) {
    if (strncmp(name, place->folder, strlen(place->folder)) == 0 ||
        strncmp(basename(name), "verilator_bin", strlen("verilator_bin")) == 0 ||
        strncmp(basename(name), "verilated_std", strlen("verilated_std")) == 0)
        return;
    const char *path = weft_list_take(&place->texts, weft_design_path(&design->sources, name));
    weft_list_add_once(&design->files_read, path);
}

static bool list_files_read(weft_design *design, scratch *place, weft_error *error) {
    for (size_t index = 0; index < design->sources.files.count; index++)
        add_file_read(design, place, design->sources.files.at[index]);
    const char *path = inside(place, WEFT_FILE_LIST);
    FILE *file = fopen(path, "re");
    if (!file)
        return weft_fail(error, WEFT_EXIT_ENVIRONMENT, "%s: %s", path, strerror(errno));
    char line[2 * PATH_MAX];
    while (fgets(line, sizeof line, file)) {
        const char *source = weft_listed_source(line);
        if (source)
            add_file_read(design, place, source);
    }
    fclose(file);
    design->hash = hash_design(design);
    return !(design->files_read.lacks_memory || place->texts.lacks_memory) ||
           weft_fail_no_memory(error);
}

// These are not faults of the RTL.
static bool explain_failure(const weft_design_sources *sources, weft_error *error) {
    static const char parameters[] = "were not found in the design:";
    const weft_error cause = *error;
    const char *names = strstr(cause.message, parameters);
    if (strstr(cause.message, "Specified --top-module"))
        weft_fail(error, WEFT_EXIT_BAD_INPUT, "top: the sources have no module '%s'", sources->top);
    else if (names)
        weft_fail(error, WEFT_EXIT_BAD_INPUT, "parameters: %s has no parameter%.*s", sources->top,
                  (int)strcspn(names + strlen(parameters), "\n"), names + strlen(parameters));
    else if (strstr(cause.message, "Interfaced port on top level"))
        weft_fail(error, WEFT_EXIT_BAD_INPUT,
                  "%s has an interface as a port; put it in a module with plain ports",
                  sources->top);
    else if (strstr(cause.message, "Invalid option: --xml-only"))
        weft_fail(error, WEFT_EXIT_ENVIRONMENT,
                  "this Verilator cannot write XML, from which a block's ports are read; put one "
                  "from 5.006 to 5.044 first on the PATH");
    return false;
}

bool weft_design_elaborate(weft_design *design, weft_error *error) {
    const weft_design_sources *sources = &design->sources;
    scratch place;
    if (!weft_hash_tools(&(uint64_t){0}, error) || !open_scratch(&place, -1, error))
        return false;
    weft_list arguments = verilator_arguments(&place, sources);
    ADD(&arguments, "--xml-only", "--skip-identical", "--top-module", sources->top);
    add_each(&arguments, "-G", weft_list_words(&sources->parameters));
    const bool ok =
        (run_in(&place, sources->base, &arguments, sources->top, error) ||
         explain_failure(sources, error)) &&
        list_files_read(design, &place, error) &&
        weft_netlist_read(&design->netlist, inside(&place, "generated/Vweft.xml"), error);
    close_scratch(&place);
    return ok;
}

// Verilator starts first, as it is quick, and a design that it refuses should not wait for g++.
static bool compile(const weft_design *design, scratch *place, const char *testbench,
                    uint64_t runtime_key, weft_error *error) {
    const weft_design_sources *sources = &design->sources;
    const char *makefile = weft_list_add(
        &place->texts, "RUNTIME := ../runtime-%016" PRIx64 "-block\ninclude model/model.mk\n",
        runtime_key);
    if (!weft_output_save(inside(place, "testbench.sv"), testbench, strlen(testbench), error) ||
        !weft_output_save(inside(place, "Makefile"), makefile, strlen(makefile), error))
        return false;
    if (symlink(weft_home(WEFT_HOME_BLOCK_MODEL), inside(place, "model")) != 0)
        return weft_fail(error, WEFT_EXIT_ENVIRONMENT, "%s: %s", place->folder, strerror(errno));
    weft_list arguments = verilator_arguments(place, sources);
    ADD(&arguments, "--cc", "--top-module", WEFT_TESTBENCH, inside(place, "testbench.sv"),
        "--x-initial", "unique", "--x-assign", "unique", "--no-decoration", "--trace",
        "--trace-structs", "--no-trace-params", "--trace-max-width", "1048576", "--trace-max-array",
        "64");
    if (!run_in(place, sources->base, &arguments, sources->top, error))
        return false;
    if (hash_design(design) != design->hash)
        return weft_fail(error, WEFT_EXIT_ENVIRONMENT,
                         "a source of %s changed while it was read; run this again", sources->top);
    return weft_run_make(&place->workshop, "model.so", sources->top, error) &&
           (rename(inside(place, "model.so"), design->library_path) == 0 ||
            weft_fail(error, WEFT_EXIT_ENVIRONMENT, "%s: %s", design->library_path,
                      strerror(errno)));
}

// Of several runs that need the same model, one builds it and the others wait.
static bool build_once(const weft_design *design, const char *testbench, uint64_t runtime_key,
                       weft_error *error) {
    const int lock = weft_lock_stem(design->library_path, error);
    if (lock < 0)
        return false;
    bool ok = access(design->library_path, F_OK) == 0;
    scratch place;
    if (!ok && open_scratch(&place, lock, error)) {
        fprintf(stderr, "weft: building %s; later runs reuse it\n", design->sources.top);
        ok = compile(design, &place, testbench, runtime_key, error);
        close_scratch(&place);
    }
    weft_unlock_stem(lock);
    return ok;
}

static bool hash_runtime(uint64_t *key, weft_error *error) {
    static const char *const names[] = {"interface.h", "hooks.h", "model.cpp", "runtime.cpp",
                                        "model.mk"};
    for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", weft_home(WEFT_HOME_BLOCK_MODEL), names[index]);
        if (!weft_hash_file(key, path))
            return weft_fail(error, WEFT_EXIT_ENVIRONMENT, "%s cannot be read", path);
    }
    return weft_hash_tools(key, error);
}

static char *testbench_of(const weft_design *design) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (stream)
        weft_write_testbench(stream, &design->sources, &design->netlist, &design->gates);
    return stream && fclose(stream) == 0 ? text : NULL;
}

static bool find_or_build(weft_design *design, weft_error *error) {
    uint64_t runtime_key = 0;
    design->library_path = NULL;
    if (!hash_runtime(&runtime_key, error))
        return false;
    char *testbench = testbench_of(design);
    if (!testbench)
        return weft_fail_no_memory(error);
    // Messages of assertions hold the files' names.
    const uint64_t key =
        hash_each(weft_hash_text(runtime_key ^ design->hash, testbench), &design->sources.files);
    design->library_path = weft_text("%s/block-%.64s-%016" PRIx64 ".so", weft_cache_directory(),
                                     design->sources.top, key);
    const bool ok = design->library_path ? access(design->library_path, F_OK) == 0 ||
                                               build_once(design, testbench, runtime_key, error)
                                         : weft_fail_no_memory(error);
    free(testbench);
    return ok;
}

bool weft_design_build(weft_design *design, weft_error *error) {
    bool ok = find_or_build(design, error);
    // Verilator cannot reach every net from outside, and that must not stop the other checks.
    if (!ok && design->gates.count > 0 && strstr(error->message, " wire gate_")) {
        fprintf(stderr, "warning: gated clocks are not counted, as with their counters %s\n",
                error->message);
        weft_gated_clocks_free(&design->gates);
        free(design->library_path);
        ok = find_or_build(design, error);
    }
    if (!ok)
        return false;
    design->library = dlopen(design->library_path, RTLD_NOW | RTLD_LOCAL);
    design->model = design->library ? dlsym(design->library, WEFT_BLOCK_MODEL_SYMBOL) : NULL;
    return design->model ||
           weft_fail(error, WEFT_EXIT_ENVIRONMENT,
                     "cannot load a cached model; remove it to have it built again: %s", dlerror());
}

void weft_design_free(weft_design *design) {
    if (design->library)
        dlclose(design->library);
    free(design->library_path);
    weft_list_free(&design->files_read);
    weft_gated_clocks_free(&design->gates);
    weft_netlist_free(&design->netlist);
    weft_design_sources_free(&design->sources);
    *design = (weft_design){0};
}

// It takes a moment, so it is not kept, and the files that it includes need no watching.
void *weft_compile_reference(const char *path, weft_error *error) {
    scratch place;
    if (!open_scratch(&place, -1, error))
        return NULL;
    const char *made = inside(&place, "reference.so");
    weft_list arguments = {0};
    ADD(&arguments, "gcc", "-shared", "-fPIC", "-O1", "-fwrapv",
        "-Werror=implicit-function-declaration", "-Werror=int-conversion", "-I",
        weft_home(WEFT_HOME_BLOCK_MODEL), "-o", made, "-Wl,--no-undefined,-Bsymbolic");
    weft_list_add(&arguments, "%s%s", *path == '-' || *path == '@' ? "./" : "", path);
    ADD(&arguments, "-lm");
    void *library = NULL;
    if (run_in(&place, ".", &arguments, path, error) &&
        !(library = dlopen(made, RTLD_NOW | RTLD_LOCAL)))
        weft_fail(error, WEFT_EXIT_ENVIRONMENT, "%s: %s", path, dlerror());
    close_scratch(&place);
    return library;
}
