#include "harness/cli/rerun.h"

#include <stdio.h>
#include <stdlib.h>

#include "golden/job/outside.h"
#include "harness/base/escape.h"

static bool print_word(FILE *stream, const char *before, const char *word) {
    char *quoted = weft_shell_quote(word);
    const bool ok = quoted && fprintf(stream, "%s%s", before, quoted) >= 0;
    free(quoted);
    return ok;
}

static bool print_flag(FILE *stream, const weft_option_info *flag, const char *value) {
    return fprintf(stream, " --%s", flag->name) >= 0 &&
           print_word(stream, value[0] == '-' ? "=" : " ", value);
}

char *weft_rerun_command(const weft_arguments *arguments, const char *path, const char *layer) {
    static const weft_flag repeated[] = {WEFT_FLAG_MODEL, WEFT_FLAG_CHECK, WEFT_FLAG_RTL};
    char *command = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&command, &size);
    if (!stream)
        return NULL;

    bool ok = print_word(stream, "", arguments->program) && print_word(stream, " run ", path) &&
              (!layer || print_flag(stream, weft_flag_describe(WEFT_FLAG_LAYER), layer));
    const weft_options *options = &arguments->run.options;
    const weft_outside_engine *engine = weft_outside_engine_of(options->dataflow);
    ok =
        ok && (!engine || print_flag(stream, weft_flag_describe(WEFT_FLAG_ENGINE), engine->folder));
    for (weft_option option = 0; ok && option < WEFT_OPTION_COUNT; option++)
        if (options->given[option] && !(engine && option == WEFT_OPTION_DATAFLOW))
            ok = print_flag(stream, weft_option_describe(option),
                            weft_options_get(options, option).text);
    for (size_t index = 0; ok && index < sizeof repeated / sizeof *repeated; index++)
        if (arguments->given[repeated[index]])
            ok = print_flag(stream, weft_flag_describe(repeated[index]),
                            arguments->given[repeated[index]]);
    for (const char *const *input = arguments->every[WEFT_FLAG_INPUT]; ok && *input; input++)
        ok = print_flag(stream, weft_flag_describe(WEFT_FLAG_INPUT), *input);

    if (fclose(stream) == 0 && ok)
        return command;
    free(command);
    return NULL;
}
