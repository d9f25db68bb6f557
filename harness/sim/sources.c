#include "harness/sim/sources.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "harness/base/path.h"

#define TOP "weft_top.sv"

enum { MAX_SOURCE_BYTES = 64 << 20 };

typedef struct {
    const char *path;
    const char *copy; // its name in the build's folder
    const char *const *endings;
    weft_exit blame;
    const char *left_out; // a folder directly within it; may be NULL
} folder;

static bool is_source(const folder *from, const char *name) {
    for (const char *const *ending = from->endings; *ending; ending++)
        if (weft_path_ends_with(name, *ending))
            return true;
    return false;
}

static bool is_plain(const char *name) {
    return !name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                              "._-+/")];
}

static bool add_file(weft_sources *sources, const folder *from, const FTSENT *entry,
                     weft_error *error) {
    const char *path = entry->fts_path;
    const char *relative = path + strlen(from->path);
    relative += strspn(relative, "/");
    if (!is_plain(relative))
        return weft_fail(error, from->blame,
                         "%s: within a folder of RTL, names may hold only letters, digits and "
                         "\"._-+\"",
                         path);
    if (entry->fts_info != FTS_F)
        return weft_fail(error, from->blame, "%s: not a file", path);
    if (entry->fts_statp->st_size > MAX_SOURCE_BYTES)
        return weft_fail(error, from->blame, "%s: larger than %d MiB", path,
                         MAX_SOURCE_BYTES >> 20);

    weft_source *files = reallocarray(sources->files, sources->count + 1, sizeof *files);
    if (!files)
        return weft_fail_no_memory(error);
    sources->files = files;
    weft_source *file = &files[sources->count++];
    *file = (weft_source){.text = malloc(entry->fts_statp->st_size + 1)};
    if (asprintf(&file->name, "%s/%s", from->copy, relative) < 0)
        file->name = NULL;
    if (!file->name || !file->text)
        return weft_fail_no_memory(error);

    FILE *stream = fopen(path, "rbe");
    if (stream)
        file->bytes = fread(file->text, 1, entry->fts_statp->st_size, stream);
    file->text[file->bytes] = '\0';
    bool ok = (stream && !ferror(stream)) ||
              weft_fail(error, from->blame, "%s: %s", path, strerror(errno));
    if (stream)
        fclose(stream);
    return ok;
}

// A package must be compiled before whatever uses it.
static int compile_stage(const char *name) {
    if (weft_path_ends_with(name, "/weft_pkg.sv"))
        return 0;
    if (strncmp(name, "rtl/pkg/", strlen("rtl/pkg/")) == 0)
        return 1;
    return weft_path_ends_with(name, "_pkg.sv") ? 2 : 3;
}

static int compare_sources(const void *a, const void *b) {
    const char *first = ((const weft_source *)a)->name, *second = ((const weft_source *)b)->name;
    const int order = compile_stage(first) - compile_stage(second);
    return order ? order : strcmp(first, second);
}

static bool add_folder(weft_sources *sources, const folder *from, weft_error *error) {
    char *const roots[] = {(char *)from->path, NULL};
    FTS *walk = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return weft_fail(error, from->blame, "%s: %s", from->path, strerror(errno));

    size_t first = sources->count;
    bool ok = true;
    for (FTSENT *entry; ok && (entry = fts_read(walk));) {
        int info = entry->fts_info;
        const bool is_left_out =
            entry->fts_level == 1 && from->left_out && strcmp(entry->fts_name, from->left_out) == 0;
        if (is_left_out || (entry->fts_level > 0 && entry->fts_name[0] == '.')) // an editor's lock
            fts_set(walk, entry, FTS_SKIP);
        else if (info == FTS_DNR || info == FTS_ERR || info == FTS_NS)
            ok = weft_fail(error, from->blame, "%s: %s", entry->fts_path,
                           strerror(entry->fts_errno));
        else if (info != FTS_D && info != FTS_DP && is_source(from, entry->fts_name))
            ok = add_file(sources, from, entry, error);
    }
    fts_close(walk);
    if (ok && sources->count > first)
        qsort(sources->files + first, sources->count - first, sizeof(weft_source), compare_sources);
    return ok;
}

// Before the walk, which in the wrong folder could be long.
static bool check_is_rtl(const folder *rtl, weft_error *error) {
    struct stat status;
    if (stat(rtl->path, &status) != 0)
        return weft_fail(error, rtl->blame, "%s: no RTL folder: %s", rtl->path, strerror(errno));
    if (!S_ISDIR(status.st_mode))
        return weft_fail(error, rtl->blame, "%s: not a folder; name a copy of rtl/", rtl->path);
    char top[PATH_MAX + sizeof TOP];
    snprintf(top, sizeof top, "%s/" TOP, rtl->path);
    return stat(top, &status) == 0 ||
           weft_fail(error, rtl->blame, "%s: not a copy of rtl/: " TOP ": %s", rtl->path,
                     strerror(errno));
}

// Those of the shared units, and any that the engine has of its own.
static bool add_probes(weft_sources *sources, weft_dataflow dataflow, weft_error *error) {
    const weft_outside_engine *outside = weft_outside_engine_of(dataflow);
    const char *engine = weft_dataflow_names()[dataflow];
    static const char *const endings[] = {".sv", ".svh", ".sh", NULL};
    char path[2 * PATH_MAX], copy[PATH_MAX];
    if (outside)
        snprintf(path, sizeof path, "%s/probes", outside->folder);
    else
        snprintf(path, sizeof path, "%s/%s/probes", weft_home(WEFT_HOME_ENGINES), engine);
    snprintf(copy, sizeof copy, WEFT_ENGINE_FOLDER "/%s/probes", outside ? "outside" : engine);
    const folder shared = {weft_home(WEFT_HOME_PROBES), WEFT_PROBE_FOLDER, endings,
                           WEFT_EXIT_ENVIRONMENT, NULL};
    const folder own = {path, copy, endings, WEFT_EXIT_ENVIRONMENT, NULL};
    struct stat status;
    return add_folder(sources, &shared, error) &&
           (stat(path, &status) != 0 || add_folder(sources, &own, error));
}

bool weft_sources_read_engine(weft_sources *sources, const char *path, const char *const *endings,
                              weft_error *error) {
    const folder engine = {path, WEFT_OUTSIDE_COPY, endings, WEFT_EXIT_BAD_INPUT, "probes"};
    return add_folder(sources, &engine, error);
}

const char *weft_outside_name(const weft_source *file) {
    return strncmp(file->name, WEFT_OUTSIDE_COPY "/", sizeof WEFT_OUTSIDE_COPY) == 0
               ? file->name + sizeof WEFT_OUTSIDE_COPY
               : NULL;
}

bool weft_is_compiled(const weft_source *file) {
    return weft_path_ends_with(file->name, ".sv") ||
           (weft_outside_name(file) && weft_path_ends_with(file->name, ".v"));
}

static bool is_of_another_dataflow(const weft_source *file, weft_dataflow dataflow) {
    char start[64];
    for (weft_dataflow other = 0; other < WEFT_DATAFLOW_COUNT; other++) {
        const int length =
            snprintf(start, sizeof start, "rtl/engine/%s/", weft_dataflow_names()[other]);
        if (strncmp(file->name, start, (size_t)length) == 0)
            return other != dataflow && weft_is_compiled(file) &&
                   !weft_path_ends_with(file->name, "_pkg.sv");
    }
    return false;
}

// By the file's name, which is its module's. The table names every engine, and builds only one.
static bool is_used_by(const weft_source *file, const weft_source *user) {
    const char *module = strrchr(file->name, '/') + 1;
    return strcmp(user->name, "rtl/engine/weft_engine.sv") != 0 &&
           memmem(user->text, user->bytes, module, strcspn(module, "."));
}

void weft_sources_keep(weft_sources *sources, weft_dataflow dataflow) {
    weft_source *files = sources->files;
    bool *is_kept = calloc(sources->count + 1, sizeof *is_kept);
    if (!is_kept)
        return;
    for (size_t file = 0; file < sources->count; file++)
        is_kept[file] = !is_of_another_dataflow(&files[file], dataflow);
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t file = 0; file < sources->rtl_count; file++)
            for (size_t user = 0; !is_kept[file] && user < sources->rtl_count; user++)
                if (is_kept[user] && is_used_by(&files[file], &files[user]))
                    grew = is_kept[file] = true;
    }
    size_t kept = 0;
    for (size_t file = 0; file < sources->count; file++) {
        if (is_kept[file]) {
            files[kept++] = files[file];
        } else {
            free(files[file].name);
            free(files[file].text);
        }
    }
    sources->rtl_count -= sources->count - kept;
    sources->count = kept;
    free(is_kept);
}

bool weft_sources_read(weft_sources *sources, const char *rtl_directory, weft_dataflow dataflow,
                       bool probed, weft_error *error) {
    const weft_outside_engine *outside = weft_outside_engine_of(dataflow);
    static const char *const rtl_endings[] = {".sv", ".svh", ".v", ".vh", NULL};
    static const char *const wrapper_endings[] = {".sv", ".cpp", ".h", ".mk", ".sh", NULL};
    const folder rtl = {rtl_directory ? rtl_directory : weft_home(WEFT_HOME_RTL), "rtl",
                        rtl_endings, rtl_directory ? WEFT_EXIT_BAD_INPUT : WEFT_EXIT_ENVIRONMENT,
                        NULL};
    const folder wrapper = {weft_home(WEFT_HOME_MODEL), WEFT_MODEL_FOLDER, wrapper_endings,
                            WEFT_EXIT_ENVIRONMENT, NULL};

    *sources = (weft_sources){.rtl_folder = rtl.path};
    if (!check_is_rtl(&rtl, error) || !add_folder(sources, &rtl, error) ||
        (outside && !weft_sources_read_engine(sources, outside->folder, rtl_endings, error)) ||
        (probed && !add_probes(sources, dataflow, error)))
        return false;
    sources->rtl_count = sources->count;
    return add_folder(sources, &wrapper, error);
}

void weft_sources_free(weft_sources *sources) {
    for (size_t i = 0; i < sources->count; i++) {
        free(sources->files[i].name);
        free(sources->files[i].text);
    }
    free(sources->files);
    *sources = (weft_sources){0};
}
