#include "harness/sim/wave/signals.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"

enum { CODE_BASE = 94, MAX_PATH = 4096 };

size_t weft_code_parse(const char *text, const char *end) {
    size_t code = 0;
    while (end > text)
        code = code * CODE_BASE + (size_t)(*--end - ' ');
    return code;
}

void weft_code_print(FILE *stream, size_t code) {
    for (; code > 0; code = (code - 1) / CODE_BASE)
        putc('!' + (int)((code - 1) % CODE_BASE), stream);
}

typedef struct {
    char path[MAX_PATH]; // each name has a dot behind it
    size_t instance_length;
} place;

static void enter(place *at, const char *kind, const char *name) {
    WEFT_APPEND(at->path, "%s.", name);
    if (strcmp(kind, "module") == 0) // and not a struct
        at->instance_length = strlen(at->path) - 1;
}

static void leave(place *at) {
    const size_t length = strlen(at->path);
    const char *dot = memrchr(at->path, '.', length - (length > 0));
    const size_t outer = dot ? (size_t)(dot - at->path) : 0;
    at->path[dot ? outer + 1 : 0] = '\0';
    if (at->instance_length > outer)
        at->instance_length = outer;
}

static bool add(weft_signals *signals, const place *at, const char *width, const char *code,
                const char *name) {
    weft_signal signal = {.instance_length = at->instance_length,
                          .width = (int)strtol(width, NULL, 10),
                          .code = weft_code_parse(code, code + strlen(code))};
    if (asprintf(&signal.path, "%s%s", at->path, name) < 0)
        return false;
    signals->all[signals->count++] = signal;
    if (signal.code >= signals->code_limit)
        signals->code_limit = signal.code + 1;
    return true;
}

bool weft_signals_parse(weft_signals *signals, char *header) {
    size_t lines = 1;
    for (const char *at = header; (at = strchr(at, '\n')); at++)
        lines++;
    *signals = (weft_signals){.all = calloc(lines, sizeof *signals->all), .code_limit = 1};
    bool ok = signals->all != NULL;
    place at = {0};
    for (char *line; ok && (line = strsep(&header, "\n"));) {
        char *words[5], *rest = NULL;
        int count = 0;
        while (count < 5 && (words[count] = strtok_r(count ? NULL : line, " ", &rest)))
            count++;
        if (count >= 3 && strcmp(words[0], "$scope") == 0)
            enter(&at, words[1], words[2]);
        else if (count >= 1 && strcmp(words[0], "$upscope") == 0)
            leave(&at);
        else if (count == 5 && strcmp(words[0], "$var") == 0)
            ok = add(signals, &at, words[2], words[3], words[4]);
    }
    return ok;
}

void weft_signals_free(weft_signals *signals) {
    for (size_t i = 0; i < signals->count; i++)
        free(signals->all[i].path);
    free(signals->all);
    *signals = (weft_signals){0};
}
