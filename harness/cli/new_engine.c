#include "harness/cli/new_engine.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/path.h"
#include "harness/sim/engine_folder.h"
#include "harness/sim/sources.h"

static const char rules_head[] =
    "// This engine's timing rules, against which its cycles and clock edges are checked. They "
    "are\n"
    "// optional: without a C file here, only values and identities are. See docs/engines.md.\n"
    "#include \"golden/engine/common/feeder.h\"\n\n"
    "enum { STEP_CYCLES = WEFT_%s_STEP_CYCLES }; // as in my_pkg.sv\n";

// Pairs of what to find and what to put in its place. The first that fits is taken.
static void list_renamings(const char *name, const char *capitals, weft_list *pairs) {
    weft_list_add(pairs, "weft_engine weft_%s_engine", name);
    weft_list_add(pairs, "weft_engine weft_rules");
    weft_list_add(pairs, "weft_%s_", name);
    weft_list_add(pairs, "my_");
    weft_list_add(pairs, "weft_%s", name);
    weft_list_add(pairs, "my_state");
    weft_list_add(pairs, "%c%sStepCycles", *capitals, name + 1);
    weft_list_add(pairs, "my_pkg::StepCycles");
    weft_list_add(pairs, "WEFT_%s_STEP_CYCLES", capitals);
    weft_list_add(pairs, "STEP_CYCLES");
}

static void write_renamed(FILE *stream, const char *text, const char *end, const weft_list *pairs) {
    while (text < end) {
        size_t pair = 0;
        while (pair < pairs->count && strncmp(text, pairs->at[pair], strlen(pairs->at[pair])) != 0)
            pair += 2;
        if (pair < pairs->count) {
            fputs(pairs->at[pair + 1], stream);
            text += strlen(pairs->at[pair]);
        } else {
            fputc(*text++, stream);
        }
    }
}

// A file of C becomes a part of one, so it loses its guard and the includes that this makes idle.
static void write_part(FILE *stream, const char *text, bool is_header, const weft_list *pairs) {
    fputc('\n', stream);
    for (bool is_blank = false; *text;) {
        const char *end = strchrnul(text, '\n');
        end += *end != '\0';
        const bool is_own_include =
            *text == '#' && memmem(text, (size_t)(end - text), "/state.h", 8);
        if (!(is_header && *text == '#') && !is_own_include && !(is_blank && *text == '\n')) {
            write_renamed(stream, text, end, pairs);
            is_blank = *text == '\n';
        }
        text = end;
    }
}

typedef struct {
    char *text;
    size_t bytes;
    FILE *stream;
} draft;

static bool begin(draft *file) {
    return (file->stream = open_memstream(&file->text, &file->bytes)) != NULL;
}

static void finish(draft *file, weft_list *list, const char *start) {
    if (file->stream && fclose(file->stream) == 0)
        weft_list_add(list, "%s%s", start, file->text);
    else
        list->lacks_memory = true;
    free(file->text);
    *file = (draft){0};
}

static void add_renamed(weft_list *list, const char *start, const char *text,
                        const weft_list *pairs) {
    draft file = {0};
    if (begin(&file))
        write_renamed(file.stream, text, text + strlen(text), pairs);
    finish(&file, list, start);
}

// The state comes first, and the table of functions last.
static int rank_of(const char *name) {
    return strcmp(name, "limits.c") == 0     ? -1
           : weft_path_ends_with(name, ".h") ? 0
           : strcmp(name, "engine.c") == 0   ? 2
                                             : 1;
}

static void add_rules(const weft_sources *parts, const char *capitals, const weft_list *pairs,
                      weft_list *texts) {
    draft file = {0};
    if (begin(&file))
        fprintf(file.stream, rules_head, capitals);
    for (int rank = 0; file.stream && rank <= 2; rank++)
        for (const weft_source *part = parts->files; part < parts->files + parts->count; part++)
            if (rank_of(weft_outside_name(part)) == rank)
                write_part(file.stream, part->text, rank == 0, pairs);
    finish(&file, texts, "");
}

bool weft_derive_engine(const char *folder, weft_list *names, weft_list *texts, weft_error *error) {
    static const struct {
        const char *top, *below, *to; // `to` is NULL for the parts of rules.c
    } sides[] = {{"rtl", "", "/"}, {"harness", "/probes", "/probes/"}, {"golden", "", NULL}};
    static const char *const endings[] = {".sv", ".svh", ".c", ".h", NULL};
    const char *name = weft_dataflow_names()[WEFT_PLAINEST_DATAFLOW];
    char capitals[32] = "", path[2 * PATH_MAX];
    for (size_t index = 0; name[index]; index++)
        capitals[index] = (char)toupper(name[index]);
    weft_list pairs = {0};
    list_renamings(name, capitals, &pairs);

    bool ok = (!pairs.lacks_memory || weft_fail_no_memory(error)) &&
              weft_name_engine(folder, &(weft_outside_engine){0}, error);
    for (size_t side = 0; ok && side < sizeof sides / sizeof *sides; side++) {
        weft_sources files = {0};
        snprintf(path, sizeof path, "%s/%s/engine/%s%s", weft_home(WEFT_HOME_ROOT), sides[side].top,
                 name, sides[side].below);
        ok = weft_sources_read_engine(&files, path, endings, error);
        for (size_t index = 0; ok && sides[side].to && index < files.count; index++) {
            add_renamed(names, sides[side].to, weft_outside_name(&files.files[index]), &pairs);
            add_renamed(texts, "", files.files[index].text, &pairs);
        }
        if (ok && !sides[side].to) {
            weft_list_add(names, "/rules.c");
            add_rules(&files, capitals, &pairs, texts);
        }
        weft_sources_free(&files);
    }
    weft_list_free(&pairs);
    return ok && (!(names->lacks_memory || texts->lacks_memory) || weft_fail_no_memory(error));
}
