#include "harness/sweep/grid.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/base/words.h"
#include "harness/report/figures.h"
#include "harness/report/json.h"

// The options of one axis, which all take the same values.
typedef struct {
    weft_option options[WEFT_OPTION_COUNT];
    int count;
    char name[256];
} option_group;

// Cuts the next piece off `*rest`, without the spaces around it. NULL after the last.
static char *next_piece(char **rest, const char *separator) {
    char *piece = strsep(rest, separator);
    if (!piece)
        return NULL;
    for (char *end = piece + strlen(piece); end > piece && isspace((unsigned char)end[-1]);)
        *--end = '\0';
    return piece + strspn(piece, " \t\r\n");
}

static bool parse_group(char *text, const weft_options *fixed, bool *varies, option_group *group,
                        weft_error *error) {
    const char *names[WEFT_OPTION_COUNT + 1];
    weft_option_names(names);
    for (const char *word; (word = next_piece(&text, "+"));) {
        const int option = weft_word_index(word, names);
        if (option < 0)
            return weft_fail_unknown(error, "option", word, names);
        if (varies[option] || fixed->given[option])
            return weft_fail(error, WEFT_EXIT_BAD_INPUT, "%s is %s", names[option],
                             varies[option] ? "varied twice" : "also fixed by its own flag");
        varies[option] = true;
        WEFT_APPEND(group->name, "%s%s", *group->name ? "+" : "", names[option]);
        group->options[group->count++] = (weft_option)option;
    }
    return true;
}

static bool parse_value(const option_group *group, const char *text, weft_options *value,
                        json_t *values, weft_error *error) {
    if (!*text)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "%s has an empty value", group->name);
    for (int member = 0; member < group->count; member++)
        if (!weft_options_set(value, weft_option_describe(group->options[member])->name, text,
                              error))
            return false;
    json_t *added = weft_json_option(weft_options_get(value, group->options[0]));
    if (json_array_append_new(values, added) != 0)
        return weft_fail_no_memory(error);
    for (size_t earlier = 0; earlier + 1 < json_array_size(values); earlier++)
        if (json_equal(json_array_get(values, earlier), added))
            return weft_fail(error, WEFT_EXIT_BAD_INPUT, "%s has the value %s twice", group->name,
                             weft_value_label(added).text);
    return true;
}

static bool add_axis(weft_grid *grid, const option_group *group, char *list, weft_error *error) {
    int64_t count = 1;
    for (const char *comma = list; (comma = strchr(comma, ',')); comma++)
        count++;
    grid->points *= count;
    if (count > WEFT_MAX_AXIS_VALUES || grid->points > WEFT_MAX_POINTS)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "a sweep has at most %d values of an option, and %d points",
                         WEFT_MAX_AXIS_VALUES, WEFT_MAX_POINTS);
    const int axis = grid->axis_count++;
    weft_options *value = grid->values[axis] = calloc((size_t)count, sizeof *value);
    if (!value ||
        json_array_append_new(grid->axes, json_pack("{ss s[]}", "option", group->name, "values")))
        return weft_fail_no_memory(error);
    for (const char *text; (text = next_piece(&list, ","));)
        if (!parse_value(group, text, value++, weft_axis_values(grid->axes, axis), error))
            return false;
    return true;
}

bool weft_grid_parse(weft_grid *grid, const char *const *texts, const weft_options *fixed,
                     weft_error *error) {
    *grid = (weft_grid){.points = 1, .axes = json_array()};
    bool varies[WEFT_OPTION_COUNT] = {0}, ok = true;
    for (; ok && *texts; texts++) {
        char *copy = strdup(*texts), *list = copy;
        char *names = strsep(&list, "=");
        option_group group = {0};
        if (!copy)
            ok = weft_fail_no_memory(error);
        else if (!list)
            ok = weft_fail(error, WEFT_EXIT_BAD_INPUT,
                           "expected OPTION=A,B,C, such as mode=gate,skip, not '%.200s'", *texts);
        else
            ok = parse_group(names, fixed, varies, &group, error) &&
                 add_axis(grid, &group, list, error);
        free(copy);
    }
    return ok || weft_fail_at(error, "--vary");
}

void weft_grid_free(weft_grid *grid) {
    for (int axis = 0; axis < grid->axis_count; axis++)
        free(grid->values[axis]);
    json_decref(grid->axes);
    *grid = (weft_grid){0};
}

void weft_grid_apply(const weft_grid *grid, int64_t point, weft_options *options) {
    for (int axis = 0; axis < grid->axis_count; axis++)
        weft_options_override(options,
                              &grid->values[axis][weft_axis_position(grid->axes, axis, point)]);
}
