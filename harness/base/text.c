#include "harness/base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

char *weft_text(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return length < 0 ? NULL : text;
}

void weft_append_text(char *buffer, size_t capacity, const char *format, ...) {
    const size_t length = strlen(buffer);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer + length, capacity - length, format, arguments);
    va_end(arguments);
}

int weft_text_width(const char *text) {
    int characters = 0;
    for (; *text; text++)
        characters += (*text & 0xc0) != 0x80; // not a UTF-8 continuation
    return characters;
}
