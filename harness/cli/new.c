// `weft new`
#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/escape.h"
#include "harness/base/list.h"
#include "harness/base/output.h"
#include "harness/base/words.h"
#include "harness/cli/commands.h"
#include "harness/cli/new_engine.h"
#include "harness/sim/home.h"

// Each is the folder of its name in scripts/templates.
static const struct {
    const char *name, *summary;
    const char *command, *operand; // what to run next: `weft COMMAND DIR/OPERAND`
    // Adds files that are made from Weft's own; may be NULL.
    bool (*derive)(const char *folder, weft_list *names, weft_list *texts, weft_error *error);
} templates[] = {
    {"block", "a sparse dot product for `weft block`, with its timing in C", "block", "/dot.yaml",
     NULL},
    {"skip-ahead", "the tutorial's intersection unit, which has a bug", "block", "/skip_ahead.yaml",
     NULL},
    {"engine", "a dense PE array for --engine, with its rules in C", "regress --engine", "",
     weft_derive_engine},
};
enum { TEMPLATES = sizeof templates / sizeof *templates };

static int compare_names(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

// The paths below `folder`, each with the slash before it.
static bool list_files(char *folder, weft_list *names, weft_error *error) {
    FTS *walk = fts_open((char *const[]){folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_names);
    for (const FTSENT *entry; walk && (entry = fts_read(walk));)
        if (entry->fts_info == FTS_F && entry->fts_name[0] != '.')
            weft_list_add(names, "%s", entry->fts_path + strlen(folder));
    if (walk)
        fts_close(walk);
    if (names->lacks_memory)
        return weft_fail_no_memory(error);
    return names->count > 0 || weft_fail(error, WEFT_EXIT_ENVIRONMENT, "%s has no files", folder);
}

static bool read_files(const char *folder, const weft_list *names, weft_list *texts,
                       weft_error *error) {
    for (size_t index = 0; index < names->count; index++) {
        char path[3 * PATH_MAX], *text = NULL;
        snprintf(path, sizeof path, "%s%s", folder, names->at[index]);
        FILE *file = fopen(path, "re");
        const bool ok = file && getdelim(&text, &(size_t){0}, '\0', file) > 0;
        if (ok)
            weft_list_add(texts, "%s", text);
        else
            weft_fail(error, WEFT_EXIT_ENVIRONMENT, "%s: %s", path, strerror(errno));
        free(text);
        if (file)
            fclose(file);
        if (!ok)
            return false;
    }
    return !texts->lacks_memory || weft_fail_no_memory(error);
}

static bool write_file(const char *text, char *to, weft_error *error) {
    char *slash = strrchr(to, '/');
    *slash = '\0';
    const bool has_folder = !*to || weft_make_directories(to, error);
    *slash = '/';
    return has_folder && weft_output_save(to, text, strlen(text), error);
}

// It replaces nothing, and leaves no file if one cannot be written.
static bool write_files(const weft_list *names, const weft_list *texts, const char *to,
                        weft_error *error) {
    weft_list paths = {0};
    bool ok = true;
    for (size_t index = 0; ok && index < names->count; index++) {
        struct stat status;
        const char *path = weft_list_add(&paths, "%s%s", to, names->at[index]);
        ok = paths.lacks_memory ? weft_fail_no_memory(error)
                                : lstat(path, &status) != 0 ||
                                      weft_fail(error, WEFT_EXIT_BAD_INPUT,
                                                "%s is already there; name another folder", path);
    }
    size_t copied = 0;
    for (; ok && copied < names->count; copied += ok)
        ok = write_file(texts->at[copied], paths.at[copied], error);
    for (size_t index = 0; index < copied; index++)
        if (ok)
            puts(paths.at[index]);
        else
            unlink(paths.at[index]);
    weft_list_free(&paths);
    return ok;
}

static bool fail_usage(weft_error *error) {
    fputs("usage: weft new TEMPLATE DIR, where TEMPLATE is one of\n", stderr);
    for (int index = 0; index < TEMPLATES; index++)
        fprintf(stderr, "  %-12s %s\n", templates[index].name, templates[index].summary);
    return weft_fail(error, WEFT_EXIT_BAD_INPUT, "%s", "");
}

static bool write_template(const weft_arguments *arguments, weft_error *error) {
    const char *const *operands = arguments->operands;
    const char *choices[TEMPLATES + 1] = {0};
    for (int index = 0; index < TEMPLATES; index++)
        choices[index] = templates[index].name;
    const int index = weft_word_index(operands[0], choices);
    if (!operands[1] || !*operands[1] || operands[2])
        return fail_usage(error);
    if (index < 0)
        return weft_fail_unknown(error, "template", operands[0], choices);

    char from[2 * PATH_MAX], to[PATH_MAX], next[2 * PATH_MAX];
    snprintf(from, sizeof from, "%s/%s", weft_home(WEFT_HOME_TEMPLATES), choices[index]);
    size_t length = strlen(operands[1]);
    while (length > 1 && operands[1][length - 1] == '/')
        length--;
    snprintf(to, sizeof to, "%.*s", (int)length, operands[1]);
    weft_list names = {0}, texts = {0};
    const bool ok =
        list_files(from, &names, error) && read_files(from, &names, &texts, error) &&
        (!templates[index].derive || templates[index].derive(to, &names, &texts, error)) &&
        write_files(&names, &texts, to, error);
    weft_list_free(&texts);
    weft_list_free(&names);
    snprintf(next, sizeof next, "%s%s", to, templates[index].operand);
    char *quoted = ok ? weft_shell_quote(next) : NULL;
    if (quoted)
        printf("Next: %s %s %s\n", arguments->program, templates[index].command, quoted);
    free(quoted);
    return ok;
}

const weft_command weft_new_command = {
    .name = "new",
    .operands = "TEMPLATE DIR",
    .summary = "Write a starting point into a folder, as with `weft new block DIR`",
    .run = write_template,
};
