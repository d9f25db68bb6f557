#include "harness/sim/roll/code.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/hash.h"

enum { BUCKETS = 1 << 17 };

void weft_code_give_up(weft_code *code) {
    longjmp(code->escape, 1);
}

static void *take_chunk(void *code, long bytes) {
    void *chunk = malloc((size_t)bytes);
    if (!chunk)
        weft_code_give_up(code);
    return chunk;
}

static void free_chunk(void *code, void *chunk) {
    (void)code;
    free(chunk);
}

void *weft_code_take(weft_code *code, size_t bytes) {
    void *taken = bytes <= INT_MAX / 2 ? obstack_alloc(&code->memory, (int)bytes) : NULL;
    if (!taken)
        weft_code_give_up(code);
    return memset(taken, 0, bytes);
}

void *weft_code_grow(weft_code *code, void *items, int count, int *room, size_t size) {
    if (count < *room)
        return items;
    *room = 2 * count + 4;
    void *more = weft_code_take(code, (size_t)*room * size);
    return count > 0 ? memcpy(more, items, (size_t)count * size) : more;
}

weft_word *weft_code_word(weft_code *code, const char *text, size_t length) {
    uint64_t hash = length;
    for (size_t at = 0; at < length; at += sizeof hash) {
        uint64_t piece = 0;
        memcpy(&piece, text + at, length - at < sizeof piece ? length - at : sizeof piece);
        hash = weft_hash_number(hash, piece);
    }
    weft_word **link = &code->words[hash % BUCKETS];
    for (; *link; link = &(*link)->next)
        if ((*link)->hash == hash && strncmp((*link)->text, text, length) == 0 &&
            (*link)->text[length] == '\0')
            return *link;
    *link = weft_code_take(code, sizeof **link);
    (*link)->text = memcpy(weft_code_take(code, length + 1), text, length);
    (*link)->hash = hash;
    return *link;
}

// `kind` gives the type. A variable of a type that is not understood has a family of its own.
static weft_variable *add_variable(weft_code *code, weft_word *name, const weft_family *kind) {
    char *key = weft_code_take(code, strlen(kind->type) + strlen(name->text) + 2);
    char *end = key + sprintf(key, "%s ", kind->type);
    for (const char *letter = name->text; *letter; letter++) {
        *end++ = *letter;
        if (kind->cell_bytes > 0 && letter > name->text && letter[0] == '_' && letter[-1] == '_')
            letter += strspn(letter + 1, "0123456789");
    }
    weft_word *word = weft_code_word(code, key, (size_t)(end - key));
    if (!word->meaning) {
        weft_family *added = word->meaning = weft_code_take(code, sizeof *added);
        *added = *kind;
        added->number = code->families.count;
        WEFT_APPEND(code, code->families) = added;
    }
    weft_family *family = word->meaning;
    name->variable = weft_code_take(code, sizeof *name->variable);
    *name->variable = (weft_variable){.name = name, .family = family};
    return WEFT_APPEND(code, family->members) = name->variable;
}

static const weft_family unknown_kind = {.type = "", .cells = 1};

void weft_code_open(weft_code *code) {
    obstack_specify_allocation_with_arg(&code->memory, 1 << 20, 0, take_chunk, free_chunk, code);
    code->words = weft_code_take(code, BUCKETS * sizeof(weft_word *));
    code->world = add_variable(code, weft_code_word(code, " ", 1), &unknown_kind);
}

void weft_code_close(weft_code *code) {
    if (code->memory.chunk)
        obstack_free(&code->memory, NULL);
}

static char *after(weft_code *code, char *text, const char *mark) {
    char *found = strstr(text, mark);
    if (!found)
        weft_code_give_up(code);
    return found + strlen(mark);
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static char *skip_blanks(weft_code *code, char *text) {
    for (;;) {
        if (isspace((unsigned char)*text))
            text++;
        else if (*text == '/' && (text[1] == '/' || text[1] == '*'))
            text = after(code, text + 2, text[1] == '/' ? "\n" : "*/");
        else if (*text == '#' && starts_with(text, "#ifdef VL_DEBUG\n"))
            text = after(code, text, "#endif");
        else
            return text;
    }
}

static size_t word_length(weft_code *code, const char *text) {
    static const char *const pairs[] = {"->", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "::"};
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    if (length > 0 && !(isdigit((unsigned char)*text) && text[length] == '.'))
        return length;
    if (*text == '+' && starts_with(text, "++__Vi")) // the counter of a loop that zeroes a local
        return 2;
    if (*text == '"') {
        for (length = 1; text[length] && text[length] != '"'; length++)
            length += text[length] == '\\' && text[length + 1];
        if (text[length])
            return length + 1;
    }
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        if (text[0] == pairs[i][0] && text[1] == pairs[i][1] && (i > 2 || text[2] != '='))
            return 2;
    // Writes are found by their `=`, so any other way to change a variable must not pass.
    if (length > 0 || strchr("#'\"", *text) || (text[1] == '=' && strchr("+-*/%&|^", *text)) ||
        (text[1] == *text && strchr("+-<>", *text)))
        weft_code_give_up(code);
    return 1;
}

weft_phrase weft_code_phrase(weft_code *code, char **text, char last) {
    WEFT_ARRAY_OF(weft_word *) words = {0};
    for (int depth = 0;;) {
        char *at = skip_blanks(code, *text);
        const bool member =
            *at == 'v' && starts_with(at, WEFT_SELF) && !starts_with(at, WEFT_SELF "vlSymsp");
        at += member ? strlen(WEFT_SELF) : 0;
        const size_t length = word_length(code, at);
        *text = at + length;
        weft_word *word = WEFT_APPEND(code, words) = weft_code_word(code, at, length);
        if (member && !word->variable)
            add_variable(code, word, &unknown_kind)->foreign = true;
        if (member && word->variable->family->cell_bytes > 0 && starts_with(*text, ".at(")) {
            memcpy(*text, "   [", 4); // a trigger, which model/runtime.h lets us index
            after(code, *text, ")")[-1] = ']';
        }
        depth += (*at == '{') - (*at == '}');
        if (depth == 0 && *at == last)
            return (weft_phrase){words.at, words.at + words.count};
    }
}

// Reads a type into `kind`, and returns the word after it, or NULL.
static weft_word **read_type(weft_word **word, weft_word **end, weft_family *kind) {
    static const char *const cells[] = {"CData", "SData", "IData", "QData"};
    for (int i = 0; i < 4; i++) {
        if (weft_word_is(*word, cells[i])) {
            kind->cell_bytes = 1 << i;
            return word + 1;
        }
    }
    if (end - word < 5 || !weft_word_is(word[1], "<") || kind->rank == WEFT_MAX_RANK)
        return NULL;
    int *size = &kind->sizes[kind->rank++];
    if (weft_word_is(*word, "VlUnpacked")) {
        word = read_type(word + 2, end, kind);
    } else if (weft_word_is(*word, "VlWide") || weft_word_is(*word, "VlTriggerVec")) {
        kind->cell_bytes = weft_word_is(*word++, "VlWide") ? 4 : 1;
    } else {
        return NULL;
    }
    if (!word || end - word < 4 || !weft_word_is(word[2], ">"))
        return NULL;
    *size = (int)weft_word_value(word[1]);
    return *size <= 0 || __builtin_mul_overflow(kind->cells, *size, &kind->cells) ? NULL : word + 3;
}

// Later Verilators number their temporaries afresh, so one name may have several types.
static void rename_local(weft_code *code, weft_word **name, weft_word **scope_end,
                         const weft_word *type) {
    const weft_word *old = *name;
    if (!old->variable->local)
        weft_code_give_up(code);
    const size_t room = strlen(old->text) + sizeof "_as_0123456789abcdef";
    char *text = weft_code_take(code, room);
    const int length = snprintf(text, room, "%s_as_%" PRIx64, old->text, type->hash);
    weft_word *renamed = weft_code_word(code, text, (size_t)length);
    for (; name < scope_end; name++)
        if (*name == old)
            *name = renamed;
}

weft_variable *weft_code_declare(weft_code *code, weft_phrase declaration, weft_word **scope_end) {
    weft_family kind = {.cells = 1};
    weft_word **name = read_type(declaration.from, declaration.to, &kind);
    if (name != declaration.to - 2)
        return NULL;
    char type[256] = "";
    for (weft_word **word = declaration.from; word < name; word++)
        snprintf(type + strlen(type), sizeof type - strlen(type), "%s ", (*word)->text);
    const weft_word *type_word = weft_code_word(code, type, strlen(type));
    kind.type = type_word->text;
    if ((*name)->variable && (*name)->variable->family->type != kind.type)
        rename_local(code, name, scope_end, type_word);
    return (*name)->variable ? (*name)->variable : add_variable(code, *name, &kind);
}

weft_store *weft_store_of(weft_variable *variable) {
    return variable->family->pooled ? &variable->family->pool : &variable->store;
}

const weft_guard *weft_guard_at(const weft_guard *guard, int depth) {
    while (guard && guard->depth > depth)
        guard = guard->outer;
    return guard;
}

bool weft_word_is(const weft_word *word, const char *text) {
    return *word->text == *text && strcmp(word->text, text) == 0;
}

bool weft_word_is_constant(const weft_word *word) {
    return isdigit((unsigned char)*word->text) && word->text[strlen(word->text) - 1] == 'U';
}

uint32_t weft_word_value(const weft_word *word) {
    return (uint32_t)strtoul(word->text, NULL, 0);
}

weft_word **weft_after_group(weft_word **bracket) {
    int depth = 0;
    do {
        const char letter = *(*bracket++)->text;
        depth += (letter == '(' || letter == '[' || letter == '{') -
                 (letter == ')' || letter == ']' || letter == '}');
    } while (depth > 0);
    return bracket;
}
