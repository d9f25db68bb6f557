#include "harness/run/models.h"

#include <string.h>

#include "golden/job/outside.h"

typedef struct {
    weft_array array;
    weft_model *model;
} opened_model;

bool weft_is_edited(const char *rtl_directory, weft_dataflow dataflow) {
    return rtl_directory || weft_outside_engine_of(dataflow);
}

weft_model *weft_models_find(const weft_models *models, weft_array array) {
    const opened_model *opened = models->opened.items;
    for (int64_t i = 0; i < models->opened.length; i++)
        if (memcmp(&opened[i].array, &array, sizeof array) == 0)
            return opened[i].model;
    return NULL;
}

weft_model *weft_models_get(weft_models *models, weft_array array, weft_error *error) {
    weft_model *model = weft_models_find(models, array);
    if (model)
        return model;

    const bool is_edited =
        models->probes_edited && weft_is_edited(models->rtl_directory, array.dataflow);
    const weft_model_spec spec = {.rtl_directory = models->rtl_directory,
                                  .array = array,
                                  .traced = models->traced || is_edited,
                                  .probed = models->probed || is_edited,
                                  .quick = is_edited && models->is_brief};
    model = weft_model_open(&spec, error);
    if (!model)
        return NULL;
    if (!weft_vector_extend(&models->opened, models->opened.length + 1, sizeof(opened_model))) {
        weft_model_close(model);
        weft_fail_no_memory(error);
        return NULL;
    }
    ((opened_model *)models->opened.items)[models->opened.length - 1] =
        (opened_model){array, model};
    return model;
}

void weft_models_close(weft_models *models) {
    const opened_model *opened = models->opened.items;
    for (int64_t i = 0; i < models->opened.length; i++)
        weft_model_close(opened[i].model);
    weft_vector_free(&models->opened);
}
