#include "harness/base/list.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *weft_list_add(weft_list *list, const char *format, ...) {
    char **grown = reallocarray(list->at, list->count + 2, sizeof *grown), *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    if (!grown || vasprintf(&text, format, arguments) < 0)
        text = NULL;
    va_end(arguments);
    if (grown) {
        list->at = grown;
        grown[list->count] = text;
        list->count += text != NULL;
        grown[list->count] = NULL;
    }
    list->lacks_memory |= !text;
    return text ? text : "";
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
