#include "harness/sim/roll/statements.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "harness/base/hash.h"

// Each statement repeats its guards' accesses, which in a long `else if` would take quadratic time.
enum { MOST_GUARDS = 32 };

// What the function around an operand may do to it.
typedef enum { READS, WRITES_ARRAYS, WRITES_ALL } treatment;

static bool starts_with_any(const weft_word *word, const char *const *starts) {
    while (*starts && strncmp(word->text, *starts, strlen(*starts)) != 0)
        starts++;
    return *starts != NULL;
}

static bool is_any(const weft_word *word, const char *const *texts) {
    while (*texts && !weft_word_is(word, *texts))
        texts++;
    return *texts != NULL;
}

static bool is_name(const weft_word *word) {
    return isalpha((unsigned char)*word->text) || *word->text == '_';
}

static bool is_assignment(const weft_word *function) {
    return strncmp(function->text, "VL_ASSIGN", 9) == 0;
}

static treatment treatment_by(const weft_word *function) {
    // Later Verilators read triggers with `word`, and write them with `set`.
    static const char *const plain[] = {"if",       "while", "for", "VL_LIKELY", "VL_UNLIKELY",
                                        "assertOn", "word",  "set", NULL};
    static const char *const arithmetic[] = {
        "VL_ADD",    "VL_SUB", "VL_MUL",    "VL_DIV",       "VL_MODDIV", "VL_NEGATE", "VL_SHIFT",
        "VL_EXTEND", "VL_LT",  "VL_GT",     "VL_EQ",        "VL_RED",    "VL_ONEHOT", "VL_CLOG2",
        "VL_ZERO_W", "VL_SEL", "VL_CONCAT", "VL_COUNTONES", NULL};
    if (is_any(function, plain))
        return READS;
    return starts_with_any(function, arithmetic) ? WRITES_ARRAYS : WRITES_ALL;
}

static bool calls_world(weft_word **word) {
    return is_name(*word) && weft_word_is(word[1], "(") && treatment_by(*word) == WRITES_ALL &&
           !is_assignment(*word);
}

// Of a name that is neither a variable nor a call. Any other may hold a value that we cannot
// follow: a local real, string or struct, or something of the RTL's own C++.
static bool is_harmless(weft_word **word) {
    static const char *const names[] = {"CData", "SData", "IData",  "QData",          "EData",
                                        "int",   "void",  "else",   "goto",           "true",
                                        "false", "std",   "string", "_vm_contextp__", NULL};
    static const char *const starts[] = {"__Vlabel", "__Vi", "Vweft__ConstPool__", NULL};
    if (weft_word_is(*word, "vlSymsp")) // which also leads to the modules that were not inlined
        return weft_word_is(word[2], "name") || weft_word_is(word[2], "_vm_contextp__");
    return is_any(*word, names) || starts_with_any(*word, starts) || weft_word_is(word[-1], ".");
}

weft_operand weft_operand_at(weft_word **variable) {
    const weft_family *family = (*variable)->variable->family;
    weft_operand operand = {0, family->cells, family->rank, variable + 1};
    for (; operand.rank > 0 && weft_word_is(*operand.rest, "[") &&
           weft_word_is_constant(operand.rest[1]) && weft_word_is(operand.rest[2], "]");
         operand.rest += 3) {
        const int size = family->sizes[family->rank - operand.rank--];
        const int cells = (operand.to - operand.from) / size;
        operand.from += cells * (int)(weft_word_value(operand.rest[1]) % (uint32_t)size);
        operand.to = operand.from + cells;
    }
    return operand;
}

bool weft_is_assigned(weft_word **variable) {
    weft_word **word = variable + 1;
    while (weft_word_is(*word, "["))
        word = weft_after_group(word);
    return weft_word_is(*word, "=");
}

bool weft_is_label(const weft_word *word) {
    return strncmp(word->text, "__Vlabel", 8) == 0;
}

bool weft_is_report(const weft_word *word) {
    return weft_word_is(word, "VL_WRITEF") || weft_word_is(word, "VL_STOP_MT");
}

static void note_operand(weft_code *code, weft_word **word, treatment around,
                         weft_accesses *found) {
    weft_variable *variable = (*word)->variable;
    const weft_operand operand = weft_operand_at(word);
    int rank = operand.rank;
    for (word = operand.rest; weft_word_is(*word, "["); word = weft_after_group(word))
        rank--;
    const bool may_be_array = rank > 0 || variable->family->cell_bytes == 0;
    const bool assigns = weft_word_is(*word, "=");
    const bool reads_triggers = variable->family->cell_bytes > 0 && weft_word_is(*word, ".") &&
                                weft_word_is(word[1], "word");
    const bool writes = assigns || (weft_word_is(*word, ".") && !reads_triggers) ||
                        around == WRITES_ALL || (around == WRITES_ARRAYS && may_be_array);
    // An object may be shared with others, and a method of the model may use any variable.
    if (weft_word_is(*word, "->") || weft_word_is(*word, "("))
        weft_code_give_up(code);
    variable->family->exposed |= around == WRITES_ALL;
    WEFT_APPEND(code, *found) = (weft_access){variable, operand.from, operand.to, writes, assigns};
}

static void note_accesses(weft_code *code, weft_phrase text, treatment around,
                          weft_accesses *found) {
    static const char *const leaves_statement[] = {"Vweft___", "return", NULL};
    for (weft_word **word = text.from; word < text.to; word++) {
        if ((*word)->variable) {
            note_operand(code, word, around, found);
        } else if (!is_name(*word)) {
            continue;
        } else if (weft_word_is(word[1], "(") && !starts_with_any(*word, leaves_statement)) {
            const treatment own = treatment_by(*word);
            const weft_phrase arguments = {word + 1, weft_after_group(word + 1)};
            if (calls_world(word))
                WEFT_APPEND(code, *found) = (weft_access){code->world, 0, 1, true, false};
            note_accesses(code, arguments, own > around ? own : around, found);
            word = arguments.to - 1;
        } else if (!is_harmless(word)) {
            weft_code_give_up(code);
        }
    }
}

// Verilator's `if` around the functions of one clock, which leave its triggers alone.
static bool tests_triggers(weft_phrase condition) {
    for (weft_word **word = condition.from; word < condition.to; word++)
        if ((*word)->variable && !strstr((*word)->variable->family->type, "VlTriggerVec"))
            return false;
    return condition.to[1]->body != NULL;
}

weft_word **weft_after_statement(weft_word **first) {
    if (weft_word_is(*first, "{"))
        return weft_after_group(first);
    if (weft_word_is(*first, "if") || weft_word_is(*first, "while") ||
        weft_word_is(*first, "for")) {
        weft_word **end = weft_after_statement(weft_after_group(first + 1));
        return weft_word_is(*end, "else") ? weft_after_statement(end + 1) : end;
    }
    while (!weft_word_is(*first, ";") && !weft_word_is(*first, "}"))
        first = weft_after_group(first);
    return first + 1;
}

static const weft_guard *guard_of(weft_code *code, const weft_guard *outer, weft_phrase condition) {
    const bool on_triggers = !outer && tests_triggers(condition);
    uint64_t hash = 0;
    for (weft_word **word = condition.from; word < condition.to; word++)
        hash = weft_hash_number(hash, (*word)->hash);
    char key[64];
    const int length = snprintf(key, sizeof key, "if %p %" PRIx64, (const void *)outer, hash);
    weft_word *word = weft_code_word(code, key, (size_t)length);
    if (!word->meaning) {
        weft_guard *both = word->meaning = weft_code_take(code, 2 * sizeof *both);
        const int depth = outer ? outer->depth + 1 : 1;
        both[0] = (weft_guard){outer, &both[1], condition, false, on_triggers, depth};
        both[1] = (weft_guard){outer, &both[0], condition, true, on_triggers, depth};
    }
    return word->meaning;
}

// An `if` on a signal of the whole design may hold the statements of many instances.
static bool comes_apart(weft_code *code, weft_phrase text, weft_phrase condition) {
    if (tests_triggers(condition))
        return true;
    weft_accesses tested = {0}, all = {0};
    note_accesses(code, condition, READS, &tested);
    for (int i = 0; i < tested.count; i++)
        if (tested.at[i].writes || strstr(tested.at[i].variable->name->text, "__BRA__"))
            return false;
    note_accesses(code, text, READS, &all);
    bool has_instances = false;
    for (int i = 0; i < all.count; i++) {
        for (int j = 0; all.at[i].writes && j < tested.count; j++)
            if (all.at[i].variable == tested.at[j].variable)
                return false;
        has_instances |= all.at[i].writes && strstr(all.at[i].variable->name->text, "__BRA__");
    }
    return has_instances;
}

// A report wakes its own part. Any other call to the world may answer differently each time.
static bool asks_world(weft_phrase text) {
    for (weft_word **word = text.from; word < text.to - 1; word++) {
        if (weft_is_report(*word))
            word = weft_after_group(word + 1) - 1;
        else if (calls_world(word))
            return true;
    }
    return false;
}

bool weft_is_restless(const weft_statement *statement) {
    bool restless = statement->asks_world;
    for (int i = 0; i < statement->accesses.count - statement->trigger_accesses; i++)
        restless |= statement->accesses.at[i].variable->foreign;
    return restless;
}

// Empties the statement that zeroed a local, if this next one to use it only overwrites it.
static void drop_idle_zeroing(const weft_statement *next, weft_statements *found) {
    for (int i = next->accesses.count - 1; i >= 0; i--) {
        weft_variable *variable = next->accesses.at[i].variable;
        weft_statement *zeroing = variable->zeroed_by ? &found->at[variable->zeroed_by - 1] : NULL;
        if (zeroing && zeroing->guard == next->guard && i == 0 &&
            (*next->text.from)->variable == variable && weft_word_is(next->text.from[1], "="))
            zeroing->text.to = zeroing->text.from;
        variable->zeroed_by = 0;
    }
}

static void read_function(weft_code *, const weft_word *, const weft_guard *, weft_statements *);
static void read_block(weft_code *, weft_word **, const weft_guard *, weft_statements *);

static void read_statement(weft_code *code, weft_phrase text, const weft_guard *guard,
                           weft_statements *found) {
    if ((*text.from)->body) {
        read_function(code, *text.from, guard, found);
        return;
    }
    if (weft_word_is(*text.from, "if") && (!guard || guard->depth < MOST_GUARDS)) {
        const weft_phrase condition = {text.from + 1, weft_after_group(text.from + 1)};
        if (weft_word_is(*condition.to, "{") && comes_apart(code, text, condition)) {
            const weft_guard *inner = guard_of(code, guard, condition);
            weft_word **other = weft_after_group(condition.to) + 1;
            read_block(code, condition.to, inner, found);
            if (other < text.to && weft_word_is(*other, "{"))
                read_block(code, other, inner->opposite, found);
            else if (other < text.to)
                read_statement(code, (weft_phrase){other, text.to}, inner->opposite, found);
            return;
        }
    }
    weft_statement statement = {.guard = guard, .text = text, .asks_world = asks_world(text)};
    note_accesses(code, text, READS, &statement.accesses);
    for (; guard; guard = guard->outer) {
        const int before = statement.accesses.count;
        note_accesses(code, guard->condition, READS, &statement.accesses);
        statement.trigger_accesses = guard->on_triggers ? statement.accesses.count - before : 0;
    }
    drop_idle_zeroing(&statement, found);
    WEFT_APPEND(code, *found) = statement;
}

static bool is_preamble(weft_word **first) {
    return weft_word_is(*first, "Vweft__Syms") || weft_word_is(*first, "VL_DEBUG_IF") ||
           (weft_word_is(*first, "if") && weft_word_is(first[2], "false"));
}

static void read_block(weft_code *code, weft_word **brace, const weft_guard *guard,
                       weft_statements *found) {
    weft_word **end = weft_after_group(brace);
    weft_variable *declared = NULL;
    for (weft_phrase text = {.to = brace + 1}; !weft_word_is(*text.to, "}");) {
        text = (weft_phrase){text.to, weft_after_statement(text.to)};
        // Verilator zeroes a local in the statement after its declaration.
        weft_variable *zeroed = (*text.from)->variable == declared ? declared : NULL;
        if ((declared = weft_code_declare(code, text, end)))
            declared->local = true;
        else if (!is_preamble(text.from))
            read_statement(code, text, guard, found);
        if (zeroed && text.to - text.from == 4 && weft_word_is(text.from[2], "0"))
            zeroed->zeroed_by = found->count;
    }
}

static void read_function(weft_code *code, const weft_word *function, const weft_guard *guard,
                          weft_statements *found) {
    if (*function->body == ';') // it has a second caller
        weft_code_give_up(code);
    char *end = function->body;
    const weft_phrase body = weft_code_phrase(code, &end, '}');
    // What is left in the file declares the function, and names no variable.
    memset(function->body, ' ', (size_t)(end - function->body));
    *function->body = ';';
    read_block(code, body.from, guard, found);
}

weft_statements weft_read_statements(weft_code *code, const weft_word *function) {
    weft_statements found = {0};
    read_function(code, function, NULL, &found);
    const int count = found.count;
    found.count = 0;
    for (const weft_statement *each = found.at; each < found.at + count; each++) {
        for (int i = 0; i < each->accesses.count; i++)
            each->accesses.at[i].variable->zeroed_by = 0;
        if (each->text.to > each->text.from)
            found.at[found.count++] = *each;
    }
    return found;
}
