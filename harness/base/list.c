#include "harness/base/list.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *weft_list_take(weft_list *list, char *text) {
    char **grown = text ? reallocarray(list->at, list->count + 2, sizeof *grown) : NULL;
    if (!grown) {
        free(text);
        list->lacks_memory = true;
        return "";
    }
    list->at = grown;
    grown[list->count + 1] = NULL;
    return grown[list->count++] = text;
}

const char *weft_list_add(weft_list *list, const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return weft_list_take(list, length < 0 ? NULL : text);
}

bool weft_list_add_once(weft_list *list, const char *text) {
    if (!weft_list_has(list, text))
        weft_list_take(list, strdup(text));
    return !list->lacks_memory;
}

bool weft_list_has(const weft_list *list, const char *text) {
    for (size_t index = 0; index < list->count; index++)
        if (strcmp(list->at[index], text) == 0)
            return true;
    return false;
}

const char *const *weft_list_words(const weft_list *list) {
    static const char *const none[] = {NULL};
    return list->at ? (const char *const *)list->at : none;
}

void weft_list_free(weft_list *list) {
    for (size_t index = 0; index < list->count; index++)
        free(list->at[index]);
    free(list->at);
    *list = (weft_list){0};
}
