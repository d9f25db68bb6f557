#include "harness/sweep/engines.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/base/words.h"
#include "harness/sim/engine_folder.h"

typedef struct {
    weft_dataflow codes[WEFT_MAX_DATAFLOWS];
    int count;
} dataflows;

static bool add(dataflows *axis, weft_dataflow code) {
    for (int index = 0; index < axis->count; index++)
        if (axis->codes[index] == code)
            return false;
    axis->codes[axis->count++] = code;
    return true;
}

// A value with a slash is an engine's folder, and so is any unknown one of `engine=`.
static bool read_values(char *list, bool has_folders, dataflows *axis, weft_error *error) {
    for (char *value; (value = strsep(&list, ","));) {
        value += strspn(value, " \t");
        for (char *end = value + strlen(value); end > value && strchr(" \t\r\n", end[-1]);)
            *--end = '\0';
        weft_options options = {0};
        if (!*value)
            return weft_fail(error, WEFT_EXIT_BAD_INPUT, "dataflow has an empty value");
        if (!weft_options_set(&options, "dataflow", value, error) &&
            !((has_folders || strchr(value, '/')) &&
              weft_load_engine(value, &options.dataflow, error)))
            return false;
        *error = (weft_error){0};
        if (!add(axis, options.dataflow))
            return weft_fail(error, WEFT_EXIT_BAD_INPUT, "dataflow has the value %s twice",
                             weft_dataflow_names()[options.dataflow]);
    }
    return true;
}

// 0 for `dataflow=`, 1 for `engine=`, and -1 for any other axis.
static int key_of(const char *text) {
    char key[16], sign;
    return sscanf(text, " %15[A-Za-z] %c", key, &sign) == 2 && sign == '='
               ? weft_word_index(key, (const char *const[]){"dataflow", "engine", NULL})
               : -1;
}

static void write_axis(dataflows *axis, weft_list *axes) {
    for (int code = WEFT_DATAFLOW_COUNT; code < weft_dataflow_count(); code++)
        add(axis, (weft_dataflow)code);
    char text[WEFT_MAX_DATAFLOWS * sizeof((weft_outside_engine *)0)->name] = "";
    for (int index = 0; index < axis->count; index++)
        WEFT_APPEND(text, "%s%s", index ? "," : "", weft_dataflow_names()[axis->codes[index]]);
    weft_list_add(axes, "dataflow=%s", text);
}

bool weft_axes_with_engines(const char *const *texts, weft_options *fixed, weft_list *axes,
                            weft_error *error) {
    bool has_axis = false;
    for (; *texts; texts++) {
        const int key = key_of(*texts);
        if (key < 0) {
            weft_list_add(axes, "%s", *texts);
            continue;
        }
        dataflows axis = {0};
        char *list = strdup(strchr(*texts, '=') + 1);
        const bool ok =
            list ? read_values(list, key == 1, &axis, error) : weft_fail_no_memory(error);
        free(list);
        if (!ok)
            return weft_fail_at(error, "--vary");
        write_axis(&axis, axes);
        has_axis = true;
    }

    dataflows axis = {0};
    if (fixed->given[WEFT_OPTION_DATAFLOW])
        add(&axis, fixed->dataflow);
    for (int code = WEFT_DATAFLOW_COUNT; code < weft_dataflow_count(); code++)
        add(&axis, (weft_dataflow)code);
    if (!has_axis && axis.count > 0) {
        fixed->dataflow = axis.codes[0];
        fixed->given[WEFT_OPTION_DATAFLOW] = axis.count == 1;
    }
    if (!has_axis && axis.count > 1)
        write_axis(&axis, axes);
    return !axes->lacks_memory || weft_fail_no_memory(error);
}
