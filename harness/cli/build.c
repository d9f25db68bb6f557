// `weft build`
#include "harness/cli/commands.h"
#include "harness/run/models.h"

static bool build(const weft_arguments *arguments, weft_error *error) {
    weft_options options = weft_options_default();
    weft_options_override(&options, &arguments->run.options);
    if (!weft_options_check(&options, error))
        return false;
    weft_models models = {.rtl_directory = arguments->run.rtl_directory};
    const bool ok = weft_models_get(&models, weft_options_hardware(&options), error) != NULL;
    weft_models_close(&models);
    return ok;
}

const weft_command weft_build_command = {
    .name = "build",
    .summary = "Build a model of the RTL now, instead of at its first use",
    .flags = WEFT_BIT(WEFT_FLAG_RTL) | WEFT_BIT(WEFT_FLAG_ENGINE),
    .options = WEFT_BIT(WEFT_OPTION_ARRAY) | WEFT_BIT(WEFT_OPTION_DATAFLOW) |
               WEFT_BIT(WEFT_OPTION_BANKS) | WEFT_BIT(WEFT_OPTION_INTERSECT_WINDOW) |
               WEFT_BIT(WEFT_OPTION_INTERSECT_DEPTH) | WEFT_BIT(WEFT_OPTION_BUFFER_SIZE) |
               WEFT_BIT(WEFT_OPTION_BUS_WIDTH),
    .run = build,
};
