#include "harness/activity/of_model.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/hash.h"
#include "harness/base/text.h"
#include "harness/sim/cache.h"

// Returns the word. Without memory that is NULL, and `*ok` becomes false.
static char *keep(weft_model_activity *counted, char *word, bool *ok) {
    *ok = *ok && word;
    return counted->words[counted->word_count++] = word;
}

static bool open_with(weft_model_activity *counted, const weft_model *model, weft_array array,
                      const weft_sources *sources, weft_error *error) {
    const struct {
        const char *name;
        int value;
    } parameters[] = {
        {"Rows", array.rows},
        {"Columns", array.columns},
        {"Dataflow", weft_hardware_code(array.dataflow)},
        {"Banks", array.banks},
        {"IntersectWindow", array.window},
        {"IntersectDepth", array.depth},
        {"BufferBytes", array.buffer_bytes},
        {"BusBytes", array.bus_bytes},
    };
    enum { PARAMETERS = sizeof parameters / sizeof *parameters, OTHER_WORDS = 9 };
    counted->words = calloc(sources->rtl_count + PARAMETERS + OTHER_WORDS, sizeof *counted->words);
    if (!counted->words)
        return weft_fail_no_memory(error);

    const weft_outside_engine *outside = weft_outside_engine_of(array.dataflow);
    char folder[PATH_MAX] = "";
    if (outside && !realpath(outside->folder, folder))
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "%s is gone", outside->folder);

    static const char *const rams[] = {"weft_ram", "weft_single_port_ram", NULL};
    weft_activity_design design = {.top = "weft_top", .rams = rams, .is_own_model = true};
    bool ok = true;
    design.parameters = (const char *const *)counted->words;
    for (size_t index = 0; index < PARAMETERS; index++)
        keep(counted, weft_text("%s=%d", parameters[index].name, parameters[index].value), &ok);
    counted->word_count++;

    design.sources = (const char *const *)counted->words + counted->word_count;
    uint64_t key = 0; // the files may have changed since the model was built
    for (const weft_source *file = sources->files; file < sources->files + sources->rtl_count;
         file++) {
        key = weft_hash_bytes(key, file->text, file->bytes);
        if (weft_is_compiled(file))
            keep(counted,
                 weft_outside_name(file) ? weft_text("%s/%s", folder, weft_outside_name(file))
                                         : strdup(file->name + strlen("rtl/")),
                 &ok);
    }
    counted->word_count++;

    if (outside) {
        design.defines = (const char *const *)counted->words + counted->word_count;
        keep(counted, weft_text("WEFT_OUTSIDE_ENGINE=%s", outside->top), &ok);
        if (outside->drains_wide)
            keep(counted, strdup("WEFT_OUTSIDE_DRAINS_WIDE"), &ok);
        counted->word_count++;
        design.includes = (const char *const *)counted->words + counted->word_count;
        keep(counted, strdup(folder), &ok);
        counted->word_count++;
        key = weft_hash_text(key, folder); // the results name its files
    }

    Dl_info library;
    design.base = keep(counted, strdup(sources->rtl_folder), &ok);
    if (dladdr(model->calls, &library))
        design.cache_stem = keep(counted, weft_text("%s-%016" PRIx64, library.dli_fname, key), &ok);
    return (ok || weft_fail_no_memory(error)) &&
           (counted->activity = weft_activity_open(&design, error));
}

bool weft_model_activity_open(weft_model_activity *counted, const weft_model *model,
                              const weft_model_spec *spec, weft_error *error) {
    *counted = (weft_model_activity){0};
    weft_sources sources;
    const bool ok =
        weft_sources_read(&sources, spec->rtl_directory, spec->array.dataflow, false, error) &&
        open_with(counted, model, weft_with_defaults(spec->array), &sources, error);
    weft_sources_free(&sources);
    return ok;
}

void weft_model_activity_close(weft_model_activity *counted) {
    weft_activity_free(counted->activity);
    for (size_t index = 0; index < counted->word_count; index++)
        free(counted->words[index]);
    free(counted->words);
}
