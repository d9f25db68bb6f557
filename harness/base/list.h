// A list of strings that it owns. A lack of memory is noted, to be checked once at the end.
#ifndef WEFT_BASE_LIST_H
#define WEFT_BASE_LIST_H

#include <stdbool.h>
#include <stddef.h>

// `{0}` is empty.
typedef struct {
    char **at; // ends with NULL, unless the list is empty
    size_t count;
    bool lacks_memory;
} weft_list;

// Returns the new entry, which stays where it is until the list is freed; "" without memory.
const char *weft_list_add(weft_list *list, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
// The same for a text that it takes over. NULL is a lack of memory.
const char *weft_list_take(weft_list *list, char *text);
// Adds a text unless it is there. Returns false after any lack of memory.
bool weft_list_add_once(weft_list *list, const char *text);
bool weft_list_has(const weft_list *list, const char *text);
// Never NULL.
const char *const *weft_list_words(const weft_list *list);
void weft_list_free(weft_list *list);

#endif
