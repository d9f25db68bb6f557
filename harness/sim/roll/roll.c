#include "harness/sim/roll/roll.h"

#include <ctype.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "harness/sim/roll/sleep.h"
#include "harness/sim/roll/statements.h"

#define SIGNATURE "(" WEFT_ROOT "* vlSelf)"

// What runs in every cycle. The first has the most instances' statements.
static const char *const regions[] = {WEFT_ROOT "___eval_nba", WEFT_ROOT "___eval_ico",
                                      WEFT_ROOT "___eval_triggers__act"};
enum { REGIONS = sizeof regions / sizeof *regions, FILE_SIZE = 30000 }; // words

typedef struct {
    weft_code code;
    const char *folder;
    glob_t paths;
    char *header, **texts;
    WEFT_ARRAY_OF(const weft_word *) preamble; // the files' includes, and their tables' names
    weft_parts parts;
    int ends[REGIONS]; // among the parts
    weft_printer printer;
} roller;

static FILE *open_file(roller *r, const char *name, const char *mode) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", r->folder, name);
    FILE *file = fopen(path, mode);
    if (!file)
        weft_code_give_up(&r->code);
    return file;
}

static void close_file(roller *r, FILE **file) {
    const bool failed = ferror(*file) | fclose(*file);
    *file = NULL;
    if (failed)
        weft_code_give_up(&r->code);
}

static char *read_file(roller *r, const char *name) {
    struct stat status = {0};
    fstat(fileno(r->printer.text = open_file(r, name, "r")), &status);
    char *text = weft_code_take(&r->code, (size_t)status.st_size + 1);
    if (fread(text, 1, (size_t)status.st_size, r->printer.text) == 0)
        weft_code_give_up(&r->code);
    close_file(r, &r->printer.text);
    return text;
}

static char *next_line(char *line) {
    char *end = strchr(line, '\n');
    return end ? end + 1 : NULL;
}

static void read_header(roller *r) {
    r->header = read_file(r, WEFT_ROOT ".h");
    // The fields of the RTL's unpacked structs come before the class.
    for (char *line = strstr(r->header, "public VerilatedModule"); line; line = next_line(line)) {
        char *end = line;
        if (strncmp(line, "Vl", 2) != 0 && (!*line || strncmp(line + 1, "Data", 4) != 0))
            continue;
        const weft_phrase declaration = weft_code_phrase(&r->code, &end, ';');
        weft_variable *member = weft_code_declare(&r->code, declaration, declaration.to);
        if (member)
            member->declaration = line;
    }
    // Public signals are found by their addresses.
    for (char *at = read_file(r, "Vweft__Syms.cpp"); (at = strstr(at, "&(TOP."));) {
        at += strlen("&(TOP.");
        const weft_word *name = weft_code_word(&r->code, at, strcspn(at, ")[."));
        if (name->variable)
            name->variable->family->exposed = true;
    }
}

static void find_functions(roller *r, char *text) {
    for (char *line = text; line; line = next_line(line)) {
        const size_t length = strcspn(line, "\n");
        if (strncmp(line, "#include ", 9) == 0 || strncmp(line, "extern const ", 13) == 0) {
            weft_word *word = weft_code_word(&r->code, line, length);
            if (!word->meaning)
                WEFT_APPEND(&r->code, r->preamble) = word->meaning = word;
        }
        char *name =
            memmem(line, length < 40 ? length : 40, "void " WEFT_ROOT, strlen(WEFT_ROOT) + 5);
        if (name && memmem(line, length, SIGNATURE " {", strlen(SIGNATURE) + 2))
            weft_code_word(&r->code, name + 5, strcspn(name + 5, "("))->body = line + length - 1;
    }
}

static const char *name_of(const roller *r, size_t file) {
    return strrchr(r->paths.gl_pathv[file], '/') + 1;
}

static void read_files(roller *r) {
    char pattern[4 * PATH_MAX], *end = pattern;
    for (const char *letter = r->folder; *letter && letter < r->folder + PATH_MAX; letter++)
        end += sprintf(end, "%s%c", strchr("*?[\\", *letter) ? "\\" : "", *letter);
    snprintf(end, PATH_MAX, "/" WEFT_ROOT "__DepSet_*[0-9].cpp");
    if (glob(pattern, 0, NULL, &r->paths) != 0)
        weft_code_give_up(&r->code);
    r->texts = weft_code_take(&r->code, r->paths.gl_pathc * sizeof(char *));
    for (size_t i = 0; i < r->paths.gl_pathc; i++)
        find_functions(r, r->texts[i] = read_file(r, name_of(r, i)));
}

static int compare_names(const void *a, const void *b) {
    return strverscmp((*(weft_variable *const *)a)->name->text,
                      (*(weft_variable *const *)b)->name->text);
}

// Of the members that are named after `owner` in code that stays as it is.
static void note_foreign(roller *r, const char *text, const char *owner) {
    while ((text = strstr(text, owner))) {
        const char *name = text += strlen(owner);
        while (isalnum((unsigned char)*text) || *text == '_')
            text++;
        weft_variable *variable = weft_code_word(&r->code, name, (size_t)(text - name))->variable;
        if (variable)
            variable->foreign = true;
    }
}

static void plan(roller *r, bool vectors) {
    weft_statements statements[REGIONS];
    for (int i = 0; i < REGIONS; i++) {
        const weft_word *root = weft_code_word(&r->code, regions[i], strlen(regions[i]));
        if (!root->body)
            weft_code_give_up(&r->code);
        statements[i] = weft_read_statements(&r->code, root);
    }
    for (size_t i = 0; i < r->paths.gl_pathc; i++) {
        note_foreign(r, r->texts[i], WEFT_SELF);
        note_foreign(r, r->texts[i], "vlSymsp->TOP.");
    }
    for (int i = 0; i < r->code.families.count; i++) {
        weft_family *family = r->code.families.at[i];
        qsort(family->members.at, (size_t)family->members.count, sizeof(weft_variable *),
              compare_names);
        for (int place = 0; place < family->members.count; place++)
            family->members.at[place]->place = place;
    }
    for (int i = 0; i < REGIONS; i++) {
        weft_plan_loops(&r->code, weft_schedule(&r->code, statements[i]), vectors, &r->parts);
        r->ends[i] = r->parts.count;
    }
    weft_plan_sleep(&r->code, r->parts);
}

// The code that stays as it is finds a pooled member through a macro.
static void write_header(roller *r) {
    char *end = strstr(r->header, "Vweft__Syms* const vlSymsp;");
    if (!end)
        weft_code_give_up(&r->code);
    for (int i = 0; i < r->code.families.count; i++) {
        const weft_family *family = r->code.families.at[i];
        for (int place = 0; family->pooled && place < family->members.count; place++)
            if (family->members.at[place]->declaration)
                memset(family->members.at[place]->declaration, '/', 2);
    }
    FILE *file = r->printer.text = open_file(r, WEFT_ROOT ".h", "w");
    fwrite(r->header, 1, (size_t)(end - r->header), file);
    for (int i = 0; i < r->code.families.count; i++) {
        const weft_family *family = r->code.families.at[i];
        if (family->pooled)
            fprintf(file, "alignas(%d) %spool%d[%d] = {}; // %s\n", family->widened ? 32 : 8,
                    family->widened ? "IData " : family->type, i, family->members.count,
                    family->members.at[0]->name->text);
        for (int place = 0; place < family->members.count; place++) {
            const weft_variable *member = family->members.at[place];
            if (family->pooled && !member->local)
                fprintf(file, "#define %s pool%d[%d]\n", member->name->text, i, place);
            else if (!family->pooled && member->local && member->home < 0)
                fprintf(file, "%s%s = {};\n", family->type, member->name->text);
        }
    }
    fprintf(file, "uint64_t awake[%d] = {", r->parts.count / 64 + 1);
    for (int word = 0; word <= r->parts.count / 64; word++)
        fputs("~0ULL, ", file);
    fprintf(file, "};\nchar room_for_a_vector[32];\n%s", end);
    close_file(r, &r->printer.text);
}

static FILE *start_file(roller *r, const char *name) {
    r->printer.text = open_file(r, name, "w");
    for (int i = 0; i < r->preamble.count; i++)
        fprintf(r->printer.text, "%s\n", r->preamble.at[i]->text);
    fputs("#include \"harness/sim/model/changes.h\"\n", r->printer.text);
    return r->printer.text;
}

// Returns the first part that is left.
static int write_parts(roller *r, int next, bool vectors) {
    char name[64];
    snprintf(name, sizeof name, "rolled_%d.cpp", next);
    FILE *file = start_file(r, name);
    snprintf(name, sizeof name, "rolled_%d_tables.h", next);
    r->printer.tables = open_file(r, name, "w");
    fprintf(file, "%s#include \"%s\"\n", vectors ? "#include \"harness/sim/model/lanes.h\"\n" : "",
            name);
    for (int size = 0; size < FILE_SIZE && next < r->parts.count; next++) {
        const weft_part *part = &r->parts.at[next];
        fprintf(file, "[[gnu::noinline]] void rolled_%d" SIGNATURE " {\n", part->number);
        fputs("Vweft__Syms* const vlSymsp = vlSelf->vlSymsp;\n", file);
        weft_print_watches(&r->printer, r->parts, part);
        weft_print_part(&r->printer, part);
        weft_print_wakes(&r->printer, r->parts, part);
        fputs("}\n", file);
        size += part->size;
    }
    close_file(r, &r->printer.tables);
    close_file(r, &r->printer.text);
    return next;
}

// Parts that share a trigger and a byte of `awake` are first tested together. Returns how many.
static int write_calls(roller *r, const weft_part *first, const weft_part *end) {
    FILE *file = r->printer.text;
    int count = 1;
    while (first + count < end && first[count].number % 8 != 0 && !first->restless &&
           !first[count].restless && first[count].trigger == first->trigger)
        count++;
    const char *test = "if (VL_UNLIKELY(byte_of(vlSelf->awake, %d) & %d)) ";
    if (count > 2)
        fprintf(file, test, first->number / 8, ((1 << count) - 1) << first->number % 8);
    fputs("{\n", file);
    for (const weft_part *part = first; part < first + count; part++) {
        if (!part->restless)
            fprintf(file, test, first->number / 8, 1 << part->number % 8);
        fprintf(file, "rolled_%d(vlSelf);\n", part->number);
    }
    fputs("}\n", file);
    return count;
}

static void write_regions(roller *r) {
    FILE *file = start_file(r, "rolled.cpp");
    for (int i = 1; i <= r->parts.count; i++)
        fprintf(file, "void rolled_%d" SIGNATURE ";\n", i);
    for (int region = 0, next = 0; region < REGIONS; region++) {
        fprintf(file, "void %s" SIGNATURE " {\n", regions[region]);
        const weft_part *end = r->parts.at + r->ends[region];
        while (next < r->ends[region]) {
            const weft_part *first = &r->parts.at[next];
            if (first->trigger)
                weft_print_guard(&r->printer, first->batches.at, 1);
            while (next < r->ends[region] && r->parts.at[next].trigger == first->trigger)
                next += write_calls(r, &r->parts.at[next], end);
            fputs(first->trigger ? "}\n" : "", file);
        }
        fputs("}\n", file);
    }
    close_file(r, &r->printer.text);
}

static void write_files(roller *r, bool vectors) {
    write_header(r);
    for (size_t i = 0; i < r->paths.gl_pathc; i++) {
        FILE *file = r->printer.text = open_file(r, name_of(r, i), "w");
        for (const char *at = r->texts[i]; *at;) {
            at += strspn(at, " "); // model.mk deals the files out by their sizes
            const size_t length = strcspn(at, "\n");
            fprintf(file, "%.*s\n", (int)length, at);
            at += length + (at[length] != '\0');
        }
        close_file(r, &r->printer.text);
    }
    for (int next = 0; next < r->parts.count;)
        next = write_parts(r, next, vectors);
    write_regions(r);
}

static bool attempt(roller *r, bool vectors) {
    if (setjmp(r->code.escape) != 0)
        return false;
    weft_code_open(&r->code);
    read_header(r);
    read_files(r);
    plan(r, vectors);
    write_files(r, vectors);
    return true;
}

bool weft_roll(const char *folder, bool vectors) {
    roller r = {.folder = folder, .printer.code = &r.code};
    const bool rolled = attempt(&r, vectors);
    if (r.printer.text)
        fclose(r.printer.text);
    if (r.printer.tables)
        fclose(r.printer.tables);
    globfree(&r.paths);
    weft_code_close(&r.code);
    return rolled;
}
