#include "harness/block/design/sources.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "harness/base/path.h"
#include "harness/base/text.h"

enum { MAX_LIST_DEPTH = 32, MAX_LIST_BYTES = 1 << 20 };

// Where a path was named: in a list, or with a `path` of "" in the block's own file.
typedef struct {
    const char *path;
    int depth;
} place;

char *weft_design_path(const weft_design_sources *sources, const char *path) {
    return *path == '/' || strcmp(sources->base, ".") == 0
               ? strdup(path)
               : weft_text("%s/%s", sources->base, path);
}

static bool exists(const weft_design_sources *sources, const char *path, bool is_folder) {
    char *whole = weft_design_path(sources, path);
    struct stat status;
    const bool found = whole && stat(whole, &status) == 0 &&
                       (is_folder ? S_ISDIR(status.st_mode) : S_ISREG(status.st_mode));
    free(whole);
    return found;
}

// Simulators differ on whether a list's paths start beside it or where they run. `found` takes a
// path that no tool can mistake for a flag.
static bool find(const weft_design_sources *sources, place from, const char *word, bool is_folder,
                 char found[PATH_MAX], weft_error *error) {
    char *beside = weft_path_beside(from.path, word);
    const char *path = beside && exists(sources, beside, is_folder) ? beside : word;
    snprintf(found, PATH_MAX, "%s%s", *path == '-' || *path == '+' ? "./" : "", path);
    free(beside);
    return (*word && exists(sources, found, is_folder)) ||
           weft_fail(error, WEFT_EXIT_BAD_INPUT, "%.500s: no such %s", word,
                     is_folder ? "folder" : "file");
}

static bool add_once(weft_list *list, const char *text, weft_error *error) {
    return weft_list_add_once(list, text) || weft_fail_no_memory(error);
}

// `*at` is on the $ of $NAME, ${NAME} or $(NAME), and moves past it.
static bool expand_variable(FILE *word, const char **at, weft_error *error) {
    const bool has_brackets = (*at)[1] == '{' || (*at)[1] == '(';
    const char *start = *at + 1 + has_brackets, *end = start;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    char name[NAME_MAX];
    snprintf(name, sizeof name, "%.*s", (int)(end - start), start);
    *at = end + (has_brackets && *end);
    const char *value = getenv(name);
    if (!value)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "the environment does not set $%s", name);
    fputs(value, word);
    return true;
}

static const char *skip_blanks_and_comments(const char *at) {
    for (;;) {
        if (isspace((unsigned char)*at) || (*at == '\\' && isspace((unsigned char)at[1])))
            at++;
        else if (*at == '#' || strncmp(at, "//", 2) == 0)
            at += strcspn(at, "\r\n");
        else if (strncmp(at, "/*", 2) == 0)
            at = strstr(at + 2, "*/") ? strstr(at + 2, "*/") + 2 : strchr(at, '\0');
        else
            return at;
    }
}

static bool take_word(const char **at, weft_list *words, weft_error *error) {
    char *text = NULL;
    size_t size = 0;
    FILE *word = open_memstream(&text, &size);
    bool ok = word || weft_fail_no_memory(error), is_quoted = false;
    while (word && ok && **at && (is_quoted || !isspace((unsigned char)**at))) {
        if (**at == '$') {
            ok = expand_variable(word, at, error);
        } else if (**at == '"') {
            is_quoted = !is_quoted;
            ++*at;
        } else {
            *at += **at == '\\' && (*at)[1] == '"';
            fputc(*(*at)++, word);
        }
    }
    if (word && fclose(word) == 0)
        weft_list_add(words, "%s", text);
    free(text);
    return ok && (!words->lacks_memory || weft_fail_no_memory(error));
}

static bool read_words(const char *path, weft_list *words, weft_error *error) {
    FILE *file = path ? fopen(path, "re") : NULL;
    char *text = file ? calloc(MAX_LIST_BYTES + 1, 1) : NULL;
    const size_t bytes = text ? fread(text, 1, MAX_LIST_BYTES, file) : 0;
    bool ok = text && !ferror(file);
    if (!ok)
        weft_fail(error, WEFT_EXIT_BAD_INPUT, "%s", strerror(errno));
    else if (bytes == MAX_LIST_BYTES || strlen(text) < bytes)
        ok = weft_fail(error, WEFT_EXIT_BAD_INPUT,
                       "a file list must be plain text, not UTF-16, of less than 1 MiB");
    const char *at = ok ? text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0) : "";
    while (ok && *(at = skip_blanks_and_comments(at)))
        ok = take_word(&at, words, error);
    free(text);
    if (file)
        fclose(file);
    return ok;
}

static bool add_file(weft_design_sources *sources, place from, const char *word, bool is_list,
                     weft_error *error);

static bool is_one_of(const char *flag, const char *a, const char *b) {
    return strcmp(flag, a) == 0 || strcmp(flag, b) == 0;
}

// Another tool's flag is passed over.
static bool add_flag(weft_design_sources *sources, place from, const char *flag, const char *value,
                     weft_error *error) {
    char path[PATH_MAX];
    if (is_one_of(flag, "-f", "-F"))
        return add_file(sources, from, value, true, error);
    if (is_one_of(flag, "-I", "incdir"))
        return find(sources, from, value, true, path, error) &&
               add_once(&sources->includes, path, error);
    if (is_one_of(flag, "-D", "define"))
        return add_once(&sources->defines, value, error);
    if (is_one_of(flag, "-v", "-y")) {
        if (!find(sources, from, value, flag[1] == 'y', path, error))
            return false;
        weft_list_add(&sources->libraries, "%s", flag);
        weft_list_add(&sources->libraries, "%s", path);
    } else if (strcmp(flag, "libext") == 0) {
        weft_list_add(&sources->libraries, "+libext+%s", value);
    }
    return !sources->libraries.lacks_memory || weft_fail_no_memory(error);
}

static bool takes_next_word(const char *word) {
    static const char *const flags[] = {"-f", "-F",   "-v",    "-y",           "-I",
                                        "-D", "-top", "--top", "--top-module", "-timescale"};
    for (size_t index = 0; index < sizeof flags / sizeof *flags; index++)
        if (strcmp(word, flags[index]) == 0)
            return true;
    return false;
}

static bool add_words(weft_design_sources *sources, place from, char **word, weft_error *error) {
    bool ok = true;
    for (; ok && word && *word; word++) {
        char *rest = NULL;
        if (takes_next_word(*word)) {
            if (!word[1])
                return weft_fail(error, WEFT_EXIT_BAD_INPUT, "%s needs a value", *word);
            ok = add_flag(sources, from, word[0], word[1], error);
            word++;
        } else if (**word == '+') {
            const char *flag = strtok_r(*word, "+", &rest);
            for (const char *value; ok && flag && (value = strtok_r(NULL, "+", &rest));)
                ok = add_flag(sources, from, flag, value, error);
        } else if (**word != '-') {
            ok = add_file(sources, from, *word, false, error);
        } else if ((*word)[1] == 'I' || (*word)[1] == 'D') {
            ok = add_flag(sources, from, (char[]){'-', (*word)[1], '\0'}, *word + 2, error);
        }
    }
    return ok;
}

static bool add_file(weft_design_sources *sources, place from, const char *word, bool is_list,
                     weft_error *error) {
    static const char *const endings[] = {".f", ".vc", ".flist", ".lst"};
    char path[PATH_MAX];
    if (!find(sources, from, word, false, path, error))
        return false;
    for (size_t index = 0; index < sizeof endings / sizeof *endings; index++)
        is_list |= weft_path_ends_with(path, endings[index]);
    if (!is_list)
        return add_once(&sources->files, path, error);
    if (from.depth == MAX_LIST_DEPTH)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "%s lists itself", path);
    weft_list words = {0};
    char *whole = weft_design_path(sources, path);
    const bool ok = add_once(&sources->lists, path, error) && read_words(whole, &words, error) &&
                    add_words(sources, (place){path, from.depth + 1}, words.at, error);
    free(whole);
    weft_list_free(&words);
    return ok || (from.depth < 2 && weft_fail_at(error, "%s", path));
}

bool weft_design_add_source(weft_design_sources *sources, const char *path, weft_error *error) {
    return add_file(sources, (place){.path = ""}, path, false, error) &&
           add_once(&sources->given, path, error);
}

bool weft_design_add_include(weft_design_sources *sources, const char *path, weft_error *error) {
    return add_flag(sources, (place){.path = ""}, "-I", path, error);
}

void weft_design_sources_free(weft_design_sources *sources) {
    weft_list *const lists[] = {&sources->files,      &sources->includes,  &sources->defines,
                                &sources->parameters, &sources->libraries, &sources->lists,
                                &sources->given};
    for (size_t index = 0; index < sizeof lists / sizeof(weft_list *); index++)
        weft_list_free(lists[index]);
    free(sources->base);
    *sources = (weft_design_sources){0};
}
