// Finds a model by a hash of all that it is made from, and builds it if it is not there. The
// sources give the stem of its path. If they include outside files, STEM.outside names those that
// the last build read, and a hash of their contents follows the stem.
#include "harness/sim/cache.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/sim/build.h"
#include "harness/sim/tools.h"

#define FNV_BASIS UINT64_C(0xcbf29ce484222325)
#define FNV_PRIME UINT64_C(0x100000001b3)

typedef struct {
    const char *cache;
    char stem[PATH_MAX - 32], library[PATH_MAX];
    weft_outside outside;
    uint64_t runtime_key;
    bool covered, quick, only_reads;
} entry;

// FNV-1a, with the length, so that pieces cannot run together.
static void hash(uint64_t *key, const void *data, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        *key = (*key ^ ((const uint8_t *)data)[i]) * FNV_PRIME;
    *key = (*key ^ bytes) * FNV_PRIME;
}

static void hash_sources(uint64_t *key, const weft_source *files, size_t count) {
    for (size_t i = 0; i < count; i++) {
        hash(key, files[i].name, strlen(files[i].name));
        hash(key, files[i].text, files[i].bytes);
    }
}

const char *weft_cache_directory(void) {
    const char *chosen = getenv("WEFT_CACHE");
    return chosen && *chosen ? chosen : weft_default_cache();
}

static bool locate(entry *found, const weft_model_spec *spec, const weft_sources *sources,
                   weft_error *error) {
    uint64_t key = FNV_BASIS;
    if (!weft_hash_tools(&key, error))
        return false;
    hash_sources(&key, sources->files + sources->rtl_count, sources->count - sources->rtl_count);
    found->runtime_key = key;
    hash_sources(&key, sources->files, sources->rtl_count);
    weft_array array = weft_with_defaults(spec->array);
    const weft_outside_engine *outside = weft_outside_engine_of(array.dataflow);
    array.dataflow = (weft_dataflow)weft_hardware_code(array.dataflow);
    hash(&key, &array, sizeof array);
    if (outside) {
        hash(&key, outside->top, strlen(outside->top));
        hash(&key, &outside->drains_wide, sizeof outside->drains_wide);
    }
    hash(&key, WEFT_ROLL_DIGEST, strlen(WEFT_ROLL_DIGEST));
    // Unlike machines may share a cache.
    hash(&key, weft_instruction_flags(), strlen(weft_instruction_flags()));

    const char *quick = getenv("WEFT_QUICK_BUILD");
    found->quick = quick && *quick ? strcmp(quick, "0") != 0 : spec->quick;
    const char *coverage = getenv("WEFT_COVERAGE");
    found->covered = coverage && *coverage;
    found->cache = weft_cache_directory();
    if (snprintf(found->stem, sizeof found->stem, "%s/%s-%dx%d%s%s%s%s-%016" PRIx64, found->cache,
                 weft_engine_name(spec->array), spec->array.rows, spec->array.columns,
                 spec->traced ? "-traced" : "", spec->probed ? "-probed" : "",
                 found->covered ? "-covered" : "", found->quick ? "-quick" : "",
                 key) >= (int)sizeof found->stem)
        return weft_fail(error, WEFT_EXIT_ENVIRONMENT, "the model cache's path is too long");
    return true;
}

static bool is_built(entry *found, const weft_sources *sources) {
    weft_outside_free(&found->outside);
    weft_library_path(found->stem, &found->outside, found->library);
    if (access(found->library, F_OK) == 0)
        return true;
    weft_outside_recall(&found->outside, found->stem);
    weft_outside_examine(&found->outside, sources->rtl_folder);
    weft_library_path(found->stem, &found->outside, found->library);
    return access(found->library, F_OK) == 0;
}

// Of several runs that need the same model, one builds it and the others wait.
static bool build_once(entry *found, const weft_model_spec *spec, const weft_sources *sources,
                       weft_error *error) {
    const int lock = weft_lock_stem(found->stem, error);
    if (lock < 0)
        return false;
    bool ok = is_built(found, sources);
    if (!ok) {
        if (!found->only_reads)
            fprintf(stderr, "weft: building the %s%dx%d %s model; later runs reuse it\n",
                    spec->probed   ? "probed "
                    : spec->traced ? "traced "
                                   : "",
                    spec->array.rows, spec->array.columns, weft_engine_name(spec->array));
        const weft_build build = {
            spec,           sources,      found->stem,       found->runtime_key,
            found->covered, found->quick, found->only_reads, lock};
        ok = weft_build_model(&build, &found->outside, found->library, error) &&
             (found->only_reads || weft_outside_remember(&found->outside, found->stem, error));
    }
    weft_unlock_stem(lock);
    return ok;
}

static bool find(entry *found, const weft_model_spec *spec, const weft_sources *sources,
                 weft_error *error) {
    return locate(found, spec, sources, error) &&
           (is_built(found, sources) || build_once(found, spec, sources, error));
}

bool weft_find_outside_files(const weft_sources *sources, weft_outside *outside,
                             weft_error *error) {
    const weft_model_spec smallest = {.rtl_directory = sources->rtl_folder,
                                      .array = {.rows = 1, .columns = 1}};
    entry found = {.only_reads = true};
    const bool ok = find(&found, &smallest, sources, error);
    *outside = found.outside;
    return ok;
}

static bool load(weft_model *model, const char *library, weft_error *error) {
    model->library = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    model->calls = model->library ? dlsym(model->library, WEFT_MODEL_SYMBOL) : NULL;
    if (!model->calls)
        return weft_fail(error, WEFT_EXIT_ENVIRONMENT,
                         "cannot load a cached model; remove it to have it built again: %s",
                         dlerror());
    return model->calls->pin_bytes == sizeof(weft_pins_in) + sizeof(weft_pins_out) ||
           weft_fail(error, WEFT_EXIT_ENVIRONMENT,
                     "this program is older than " WEFT_MODEL_FOLDER "; run `make`");
}

weft_model *weft_model_open(const weft_model_spec *spec, weft_error *error) {
    weft_model *model = calloc(1, sizeof *model);
    if (!model) {
        weft_fail_no_memory(error);
        return NULL;
    }
    model->traced = spec->traced;
    model->probed = spec->probed;

    weft_sources sources;
    entry found = {0};
    bool ok =
        weft_sources_read(&sources, spec->rtl_directory, spec->array.dataflow, spec->probed, error);
    weft_sources_keep(&sources, spec->array.dataflow);
    ok = ok && find(&found, spec, &sources, error) && load(model, found.library, error);
    weft_outside_free(&found.outside);
    weft_sources_free(&sources);
    if (ok)
        return model;
    weft_model_close(model);
    return NULL;
}

void weft_model_close(weft_model *model) {
    if (model && model->library)
        dlclose(model->library);
    free(model);
}

bool weft_model_is_probed(const weft_model *model) {
    return model && model->probed;
}
