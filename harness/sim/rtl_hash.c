// One number for all that decides how a copy of the RTL behaves.
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/hash.h"
#include "harness/base/spool.h"
#include "harness/sim/cache.h"

static bool is_source(const weft_sources *sources, const char *name, size_t length) {
    for (size_t file = 0; file < sources->rtl_count; file++) {
        const char *own = sources->files[file].name + strlen("rtl/");
        if (strlen(own) == length && strncmp(own, name, length) == 0)
            return true;
    }
    return false;
}

// If every include plainly names a source, Verilator need not be asked, or even be installed.
static bool may_include_more(const weft_sources *sources, const char *text) {
    while ((text = strstr(text, "`include"))) {
        text += strlen("`include");
        text += strspn(text, " \t");
        if (*text != '"' || !is_source(sources, text + 1, strcspn(text + 1, "\"")))
            return true;
    }
    return false;
}

// $readmemh reads its file as the model runs, from the working folder. The name may reach it
// through a parameter, so every string counts that names a file.
static void hash_named_files(uint64_t *hash, const char *text) {
    for (const char *quote = strchr(text, '"'); quote; quote = strchr(quote + 1, '"')) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%.*s", (int)strcspn(quote + 1, "\"\n"), quote + 1);
        weft_hash_file(hash, path);
    }
}

static bool append_file(FILE *all, const char *path) {
    FILE *file = path ? fopen(path, "rbe") : NULL;
    if (!file)
        return path != NULL; // a name that Verilator only tried
    weft_spool_copy(file, all);
    fclose(file);
    return true;
}

static bool hash_loaded_files(uint64_t *hash, const weft_sources *sources,
                              const weft_outside *outside, weft_error *error) {
    char *text = NULL;
    size_t bytes = 0;
    FILE *all = open_memstream(&text, &bytes);
    bool ok = all != NULL;
    for (size_t file = 0; ok && file < sources->rtl_count; file++)
        fputs(sources->files[file].text, all);
    for (size_t file = 0; ok && file < outside->count; file++) {
        char *path = weft_outside_path(outside, file, sources->rtl_folder);
        ok = append_file(all, path);
        free(path);
    }
    ok = all && fclose(all) == 0 && ok;
    if (ok && strstr(text, "$readmem"))
        hash_named_files(hash, text);
    free(text);
    return ok || weft_fail_no_memory(error);
}

bool weft_rtl_hash(const char *rtl_directory, uint64_t *hash, weft_error *error) {
    weft_sources sources;
    weft_outside outside = {0};
    bool ok = weft_sources_read(&sources, rtl_directory, 0, false, error), asks = false;
    *hash = 0;
    for (size_t index = 0; ok && index < sources.rtl_count; index++) {
        const weft_source *file = &sources.files[index];
        *hash = weft_hash_bytes(weft_hash_text(*hash, file->name), file->text, file->bytes);
        asks = asks || may_include_more(&sources, file->text);
    }
    ok = ok && (!asks || weft_find_outside_files(&sources, &outside, error)) &&
         hash_loaded_files(hash, &sources, &outside, error);
    *hash = weft_hash_number(*hash, outside.contents);
    for (int code = WEFT_DATAFLOW_COUNT; code < weft_dataflow_count(); code++)
        *hash = weft_hash_number(*hash, weft_outside_engine_of((weft_dataflow)code)->hash);
    weft_outside_free(&outside);
    weft_sources_free(&sources);
    return ok;
}

static bool hash_dataflow(const char *rtl_directory, weft_dataflow dataflow, uint64_t *hash,
                          weft_error *error) {
    weft_sources sources;
    const bool ok = weft_sources_read(&sources, rtl_directory, dataflow, false, error);
    weft_sources_keep(&sources, dataflow);
    for (size_t index = 0; ok && index < sources.rtl_count; index++)
        *hash = weft_hash_bytes(*hash, sources.files[index].text, sources.files[index].bytes);
    weft_sources_free(&sources);
    return ok;
}

bool weft_edited_dataflows(const char *rtl_directory, unsigned *edited, weft_error *error) {
    *edited = 0;
    for (weft_dataflow dataflow = 0; dataflow < WEFT_DATAFLOW_COUNT; dataflow++) {
        uint64_t copy = 0, own = 0;
        if (!hash_dataflow(rtl_directory, dataflow, &copy, error) ||
            !hash_dataflow(NULL, dataflow, &own, error))
            return false;
        *edited |= (unsigned)(copy != own) << dataflow;
    }
    return true;
}
