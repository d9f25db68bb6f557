#include "harness/activity/of_model.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/hash.h"
#include "harness/sim/cache.h"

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

    const weft_outside_engine *outside = weft_outside_engine_of(array.dataflow);
    char folder[PATH_MAX] = "";
    if (outside && !realpath(outside->folder, folder))
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "%s is gone", outside->folder);

    for (size_t index = 0; index < sizeof parameters / sizeof *parameters; index++)
        weft_list_add(&counted->parameters, "%s=%d", parameters[index].name,
                      parameters[index].value);

    uint64_t key = 0; // the files may have changed since the model was built
    for (const weft_source *file = sources->files; file < sources->files + sources->rtl_count;
         file++) {
        key = weft_hash_bytes(key, file->text, file->bytes);
        if (weft_is_compiled(file) && weft_outside_name(file))
            weft_list_add(&counted->sources, "%s/%s", folder, weft_outside_name(file));
        else if (weft_is_compiled(file))
            weft_list_add(&counted->sources, "%s", file->name + strlen("rtl/"));
    }
    if (outside) {
        weft_list_add(&counted->defines, "WEFT_OUTSIDE_ENGINE=%s", outside->top);
        if (outside->drains_wide)
            weft_list_add(&counted->defines, "WEFT_OUTSIDE_DRAINS_WIDE");
        weft_list_add(&counted->includes, "%s", folder);
        key = weft_hash_text(key, folder); // the results name its files
    }

    static const char *const rams[] = {"weft_ram", "weft_single_port_ram", NULL};
    weft_activity_design design = {.top = "weft_top",
                                   .base =
                                       weft_list_add(&counted->texts, "%s", sources->rtl_folder),
                                   .sources = weft_list_words(&counted->sources),
                                   .includes = weft_list_words(&counted->includes),
                                   .defines = weft_list_words(&counted->defines),
                                   .parameters = weft_list_words(&counted->parameters),
                                   .rams = rams,
                                   .is_own_model = true};
    Dl_info library;
    if (dladdr(model->calls, &library))
        design.cache_stem =
            weft_list_add(&counted->texts, "%s-%016" PRIx64, library.dli_fname, key);
    const bool ok = !(counted->parameters.lacks_memory || counted->sources.lacks_memory ||
                      counted->defines.lacks_memory || counted->includes.lacks_memory ||
                      counted->texts.lacks_memory);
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
    weft_list_free(&counted->parameters);
    weft_list_free(&counted->sources);
    weft_list_free(&counted->defines);
    weft_list_free(&counted->includes);
    weft_list_free(&counted->texts);
}
