// Verilator's C++ as the roller sees it: words, variables and statements.
#ifndef WEFT_SIM_ROLL_CODE_H
#define WEFT_SIM_ROLL_CODE_H

#include <obstack.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WEFT_ROOT "Vweft___024root"
#define WEFT_SELF "vlSelf->"

enum { WEFT_MAX_RANK = 6, WEFT_VECTOR_LANES = 8 };

#define WEFT_ARRAY_OF(type) \
    struct {                \
        type *at;           \
        int count, room;    \
    }
// Adds an item, and is its place.
#define WEFT_APPEND(code, array)                                                   \
    (*((array).at = weft_code_grow(code, (array).at, (array).count, &(array).room, \
                                   sizeof(__typeof__(*(array).at))),               \
       &(array).at[(array).count++]))

typedef struct weft_variable weft_variable;

// Equal texts are one word. `vlSelf->` is left out.
typedef struct weft_word {
    const char *text;
    uint64_t hash;
    struct weft_word *next;
    weft_variable *variable;
    void *meaning; // of a made-up word, which is the key of a family, a guard or a shape
    char *body;    // of a function, in its file's text
} weft_word;

typedef struct {
    weft_word **from, **to;
} weft_phrase;

typedef struct {
    int from, to;
} weft_cells;

// What one part does with a store.
typedef struct {
    int part;
    weft_cells used, written; // from the first to the last
    bool reads_old;           // a value that it has not just written
    bool written_unmarked;    // by other means than an assignment of one lane
} weft_touch;

// A pool, or a variable outside any.
typedef struct {
    WEFT_ARRAY_OF(weft_touch) touches;
    int mark; // the flag that each assignment sets, in the part that is being written
} weft_store;

typedef struct {
    int depth, block;
} weft_written;

// Variables of one type whose names differ only in their numbers.
typedef struct {
    WEFT_ARRAY_OF(weft_variable *) members;
    int number;
    const char *type;
    int cell_bytes; // 0 if the type is not understood
    int rank, sizes[WEFT_MAX_RANK];
    int cells;
    bool pooled;  // its members lie in one array
    bool exposed; // something holds a member's address
    bool widened; // to 32 bits
    weft_store pool;
} weft_family;

typedef struct {
    int from, to; // cells
    int statement;
} weft_use;

struct weft_variable {
    const weft_word *name;
    weft_family *family;
    int place; // in the family
    bool local;
    bool foreign;      // code that is not rolled may write it, or its type is not understood
    char *declaration; // of a member, in the header's text
    int zeroed_by; // the statement that gave a local its first value, from 1, until its next use
    int home;      // the one function that uses it, from 1; -1 if several do
    WEFT_ARRAY_OF(weft_use) reads, writes;
    weft_store store;
    weft_written *written; // where each cell last was
};

typedef struct {
    weft_variable *variable;
    int from, to;
    bool writes, assigns; // it may also be written by a call
} weft_access;

typedef WEFT_ARRAY_OF(weft_access) weft_accesses;

// The condition of an `if` whose statements are treated one by one.
typedef struct weft_guard {
    const struct weft_guard *outer, *opposite;
    weft_phrase condition;
    bool negated;
    bool on_triggers;
    int depth;
} weft_guard;

typedef struct {
    const weft_guard *guard; // the innermost
    weft_phrase text;
    weft_accesses accesses; // then its guards', from the innermost
    int trigger_accesses;   // the last ones
    bool asks_world;        // for more than to take a report
} weft_statement;

typedef WEFT_ARRAY_OF(weft_statement) weft_statements;

typedef struct {
    struct obstack memory;
    jmp_buf escape;
    weft_word **words;
    WEFT_ARRAY_OF(weft_family *) families;
    weft_variable *world; // what all calls with an effect of their own write
} weft_code;

// Jumps to `escape`, as does a lack of memory.
_Noreturn void weft_code_give_up(weft_code *code);
// Zeroed, and freed by weft_code_close().
void *weft_code_take(weft_code *code, size_t bytes);
void *weft_code_grow(weft_code *code, void *items, int count, int *room, size_t size);
void weft_code_open(weft_code *code);
void weft_code_close(weft_code *code);

weft_word *weft_code_word(weft_code *code, const char *text, size_t length);
// Reads up to `last`, outside any braces, and leaves `*text` after it.
weft_phrase weft_code_phrase(weft_code *code, char **text, char last);
// NULL if the phrase is no declaration of a type that is understood. A local whose name has had
// another type is renamed, up to `scope_end`.
weft_variable *weft_code_declare(weft_code *code, weft_phrase declaration, weft_word **scope_end);

const weft_guard *weft_guard_at(const weft_guard *guard, int depth);
weft_store *weft_store_of(weft_variable *variable);

bool weft_word_is(const weft_word *word, const char *text);
// Whether it is a number of 32 bits that is used as a value.
bool weft_word_is_constant(const weft_word *word);
uint32_t weft_word_value(const weft_word *word);
// The word after the bracket that closes this one.
weft_word **weft_after_group(weft_word **bracket);

#endif
