#include "harness/sim/engine_folder.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/hash.h"
#include "harness/base/path.h"
#include "harness/base/words.h"
#include "harness/sim/rules.h"
#include "harness/sim/sources.h"
#include "harness/workload/field.h"

#define SETTINGS "engine.yaml"
#define TOP_ENDING "engine"

bool weft_name_engine(const char *folder, weft_outside_engine *engine, weft_error *error) {
    char *real = weft_path_resolve(folder);
    if (!real)
        return weft_fail_no_memory(error);
    const size_t length =
        (size_t)snprintf(engine->name, sizeof engine->name, "%s", strrchr(real, '/') + 1);
    free(real);
    // It stands in file names, in YAML and in the lists of --vary.
    for (char *at = engine->name; *at; at++)
        if (!isalnum((unsigned char)*at) && *at != '-' && *at != '.')
            *at = '_';
    if (length >= sizeof engine->name || !isalnum((unsigned char)*engine->name) ||
        strcasecmp(engine->name, "null") == 0)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "%s: an engine takes its folder's name, which must be a word of at most "
                         "%zu characters that begins with a letter or a digit",
                         folder, sizeof engine->name - 1);
    const int same = weft_word_index(engine->name, weft_dataflow_names());
    return same < 0 ||
           weft_fail(error, WEFT_EXIT_BAD_INPUT,
                     "%s: an engine takes its folder's name, and `%s` is already %s; rename the "
                     "folder",
                     folder, weft_dataflow_names()[same],
                     same < WEFT_DATAFLOW_COUNT ? "a built-in dataflow" : "another engine's");
}

static bool read_settings(weft_outside_engine *engine, weft_error *error) {
    enum { TOP, SKIPS, WIDE_DRAIN, KEYS };
    static const char *const keys[] = {"top", "skips", "wide-drain", NULL};
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/engine.yml", engine->folder);
    if (access(path, F_OK) == 0)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "%s: only " SETTINGS " is read; rename it",
                         path);
    snprintf(path, sizeof path, "%s/" SETTINGS, engine->folder);
    if (access(path, F_OK) != 0)
        return true;
    weft_document document;
    weft_field fields[KEYS];
    const char *top = "";
    const bool ok =
        weft_document_read(&document, path, error) &&
        weft_field_split(
            &(weft_field){.node = document.root, .path = path, .line = document.root->line}, keys,
            fields, error) &&
        weft_field_text(&fields[TOP], &top, error) &&
        weft_field_boolean(&fields[SKIPS], &engine->skips, error) &&
        weft_field_boolean(&fields[WIDE_DRAIN], &engine->drains_wide, error);
    snprintf(engine->top, sizeof engine->top, "%s", top);
    weft_document_free(&document);
    return ok;
}

// The module that the settings name, or else the only one whose name has the ending.
static bool find_top(weft_outside_engine *engine, const weft_sources *sources, weft_error *error) {
    regex_t pattern;
    if (regcomp(&pattern,
                "^[^/[:alnum:]]*module[[:space:]]+(automatic[[:space:]]+)?([[:alnum:]_]+)",
                REG_EXTENDED | REG_NEWLINE) != 0)
        return weft_fail_no_memory(error);
    char found[2][sizeof engine->top] = {"", ""};
    regmatch_t parts[3];
    for (const weft_source *file = sources->files; file < sources->files + sources->count; file++)
        for (const char *rest = file->text;
             weft_is_compiled(file) && regexec(&pattern, rest, 3, parts, 0) == 0;
             rest += parts[0].rm_eo) {
            char name[sizeof engine->top];
            snprintf(name, sizeof name, "%.*s", parts[2].rm_eo - parts[2].rm_so,
                     rest + parts[2].rm_so);
            if (*engine->top ? strcmp(name, engine->top) == 0
                             : weft_path_ends_with(name, TOP_ENDING))
                memcpy(found[*found[0] != '\0'], name, sizeof name);
        }
    regfree(&pattern);
    if (!*found[0] && *engine->top)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "%s: no .sv or .v file has the module `%s`, which " SETTINGS " names",
                         engine->folder, engine->top);
    if (!*found[0])
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "%s: no .sv or .v file has a module whose name ends in `" TOP_ENDING
                         "`; name the top with `top` in " SETTINGS
                         ", or start from `weft new engine DIR`",
                         engine->folder);
    if (*found[1])
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "%s: both `%s` and `%s` could be the top; remove one, or name it with "
                         "`top` in " SETTINGS,
                         engine->folder, found[0], found[1]);
    memcpy(engine->top, found[0], sizeof engine->top);
    return true;
}

static bool load_rules(weft_outside_engine *engine, const weft_sources *sources,
                       weft_error *error) {
    weft_list names = {0};
    for (const weft_source *file = sources->files; file < sources->files + sources->count; file++)
        if (weft_path_ends_with(file->name, ".c"))
            weft_list_add(&names, "%s", weft_outside_name(file));
    const bool ok = names.lacks_memory ? weft_fail_no_memory(error)
                                       : names.count == 0 || weft_load_rules(engine, &names, error);
    weft_list_free(&names);
    return ok;
}

static bool read_folder(weft_outside_engine *engine, weft_error *error) {
    static const char *const endings[] = {".sv", ".svh", ".v", ".vh", ".c", ".h", NULL};
    weft_sources sources = {0};
    const bool ok = read_settings(engine, error) &&
                    weft_sources_read_engine(&sources, engine->folder, endings, error) &&
                    find_top(engine, &sources, error) && load_rules(engine, &sources, error);
    engine->hash = weft_hash_text(2 * engine->skips + engine->drains_wide, engine->top);
    for (const weft_source *file = sources.files; ok && file < sources.files + sources.count;
         file++)
        engine->hash =
            weft_hash_bytes(weft_hash_text(engine->hash, file->name), file->text, file->bytes);
    weft_sources_free(&sources);
    return ok;
}

bool weft_load_engine(const char *folder, weft_dataflow *dataflow, weft_error *error) {
    struct stat status, other;
    if (stat(folder, &status) != 0)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "%s: no engine's folder: %s%s", folder,
                         strerror(errno),
                         weft_word_index(folder, weft_dataflow_names()) >= 0
                             ? "; --dataflow chooses a built-in one"
                             : "");
    if (!S_ISDIR(status.st_mode))
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "%s: not a folder; name the engine's folder",
                         folder);
    for (*dataflow = WEFT_DATAFLOW_COUNT; weft_outside_engine_of(*dataflow); ++*dataflow)
        if (stat(weft_outside_engine_of(*dataflow)->folder, &other) == 0 &&
            other.st_dev == status.st_dev && other.st_ino == status.st_ino)
            return true;

    char *kept = strdup(folder); // for as long as the process lasts
    if (!kept)
        return weft_fail_no_memory(error);
    for (size_t length = strlen(kept); length > 1 && kept[length - 1] == '/';)
        kept[--length] = '\0';
    weft_outside_engine engine = {.folder = kept, .skips = true};
    if (weft_name_engine(kept, &engine, error) && read_folder(&engine, error) &&
        (weft_add_outside_engine(&engine) >= 0 ||
         weft_fail(error, WEFT_EXIT_BAD_INPUT, "at most %d engines", WEFT_MAX_OUTSIDE_ENGINES)))
        return true;
    free(kept);
    return false;
}
