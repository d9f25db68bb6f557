#ifndef WEFT_BASE_TEXT_H
#define WEFT_BASE_TEXT_H

#include <stddef.h>

// Prints into a new string, which the caller frees. Returns NULL without memory.
char *weft_text(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Adds to the text in `buffer`, and cuts what does not fit.
void weft_append_text(char *buffer, size_t capacity, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define WEFT_APPEND(array, ...) weft_append_text(array, sizeof(array), __VA_ARGS__)

// The characters of a text in UTF-8.
int weft_text_width(const char *text);

#endif
