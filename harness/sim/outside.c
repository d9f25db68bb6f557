#include "harness/sim/outside.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "harness/base/hash.h"
#include "harness/base/output.h"
#include "harness/base/path.h"
#include "harness/sim/tools.h"

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool add_path(weft_outside *outside, const char *path, size_t length, const char *ending) {
    char **paths = reallocarray(outside->paths, outside->count + 1, sizeof *paths);
    if (!paths)
        return false;
    outside->paths = paths;
    if (asprintf(&paths[outside->count], "%.*s%s", (int)length, path, ending) < 0)
        return false;
    outside->count++;
    return true;
}

// For an include of "x", Verilator takes the first of x, x.v and x.sv.
static bool add_with_rivals(weft_outside *outside, const char *path) {
    const size_t length = strlen(path);
    if (weft_path_ends_with(path, ".sv") &&
        !(add_path(outside, path, length - 3, "") && add_path(outside, path, length - 3, ".v")))
        return false;
    if (weft_path_ends_with(path, ".v") && !add_path(outside, path, length - 2, ""))
        return false;
    return add_path(outside, path, length, "");
}

static bool add_read_file(weft_outside *outside, const char *folder, const char *path,
                          weft_error *error) {
    const char *name = basename(path);
    if (starts_with(name, "verilator_bin") || starts_with(name, "verilated_std"))
        return true; // Verilator's own, for which its version stands
    if (*path == '/' || starts_with(path, WEFT_ORIGINAL_RTL "/"))
        return add_with_rivals(outside, *path == '/' ? path : path + sizeof WEFT_ORIGINAL_RTL) ||
               weft_fail_no_memory(error);

    // Verilator also looks in the folder where it runs, from which "../x" leads into the cache.
    char joined[2 * PATH_MAX], real[PATH_MAX];
    snprintf(joined, sizeof joined, "%s/%s", folder, path);
    return !realpath(joined, real) || (starts_with(real, folder) && real[strlen(folder)] == '/') ||
           weft_fail(error, WEFT_EXIT_ENVIRONMENT,
                     "the RTL includes \"%s\", which is not there as seen from its folder", path);
}

bool weft_outside_list(weft_outside *outside, const char *build_folder, weft_error *error) {
    weft_outside_free(outside);
    char path[2 * PATH_MAX], folder[PATH_MAX];
    snprintf(path, sizeof path, "%s/" WEFT_FILE_LIST, build_folder);
    FILE *file = realpath(build_folder, folder) ? fopen(path, "re") : NULL;
    if (!file)
        return weft_fail(error, WEFT_EXIT_ENVIRONMENT, "%s: %s", path, strerror(errno));
    char *line = NULL;
    size_t capacity = 0, sources = 0;
    bool ok = true;
    while (ok && getline(&line, &capacity, file) >= 0) {
        const char *source = weft_listed_source(line);
        sources += source != NULL;
        ok = !source || add_read_file(outside, folder, source, error);
    }
    if (ok && (!feof(file) || sources == 0))
        ok = weft_fail(error, WEFT_EXIT_ENVIRONMENT, "%s does not say what Verilator read", path);
    free(line);
    fclose(file);
    return ok;
}

char *weft_outside_path(const weft_outside *outside, size_t index, const char *rtl_folder) {
    const char *path = outside->paths[index];
    char *joined;
    if (*path == '/')
        return strdup(path);
    return asprintf(&joined, "%s/%s", rtl_folder, path) < 0 ? NULL : joined;
}

void weft_outside_examine(weft_outside *outside, const char *rtl_folder) {
    uint64_t contents = 0, history = 0;
    for (size_t index = 0; index < outside->count; index++) {
        char *path = weft_outside_path(outside, index, rtl_folder);
        contents = weft_hash_text(contents, outside->paths[index]);
        const bool is_there = path && weft_hash_file(&contents, path);
        contents = weft_hash_number(contents, is_there);
        struct stat status;
        if (is_there && stat(path, &status) == 0) {
            history = weft_hash_number(history, status.st_ino);
            history = weft_hash_bytes(history, &status.st_ctim, sizeof status.st_ctim);
        }
        free(path);
    }
    outside->contents = contents;
    outside->state = weft_hash_number(contents, history);
}

bool weft_outside_remember(const weft_outside *outside, const char *stem, weft_error *error) {
    if (outside->count == 0)
        return true;
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s.outside", stem);
    weft_output output;
    if (!weft_output_open(&output, path, error))
        return false;
    for (size_t index = 0; index < outside->count; index++)
        fprintf(output.stream, "%s\n", outside->paths[index]);
    return weft_output_commit(&output, error);
}

void weft_outside_recall(weft_outside *outside, const char *stem) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s.outside", stem);
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    while (fgets(path, sizeof path, file) && add_path(outside, path, strcspn(path, "\n"), ""))
        continue;
    fclose(file);
}

void weft_outside_free(weft_outside *outside) {
    for (size_t index = 0; index < outside->count; index++)
        free(outside->paths[index]);
    free(outside->paths);
    *outside = (weft_outside){0};
}
