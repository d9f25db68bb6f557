#include "harness/sim/roll/vector.h"

#include <inttypes.h>
#include <string.h>

#include "harness/sim/roll/statements.h"

enum { LANES = WEFT_VECTOR_LANES, WORTH_A_TEST = 64 }; // words that a mask of zeros may spare

typedef struct {
    weft_printer *printer;
    weft_copies copies;
    weft_word **at;   // in the first lane
    uint32_t *values; // one for each lane
    bool fits;
} reader;

#define PRINT(r, ...) weft_print((r)->printer, __VA_ARGS__)

static bool skip(reader *r, const char *text) {
    const bool found = r->fits && weft_word_is(*r->at, text);
    r->at += found;
    return found;
}

static void expect(reader *r, const char *text) {
    r->fits = skip(r, text);
}

// Whether in each group the values rise by `step` from lane to lane.
static bool groups_rise_by(const reader *r, uint32_t step) {
    for (int lane = 0; lane < r->copies.count; lane++)
        if (lane % LANES != 0 && r->values[lane] != r->values[lane - 1] + step)
            return false;
    return true;
}

// Uses the values up.
static void print_first_of_group(reader *r) {
    const int groups = r->copies.count / LANES;
    for (int group = 0; group < groups; group++)
        r->values[group] = r->values[group * LANES];
    weft_print_sequence(r->printer, r->values, groups);
}

static void print_values(reader *r) {
    const size_t later = (size_t)(r->copies.count - LANES) * sizeof *r->values;
    if (memcmp(r->values, r->values + LANES, later) != 0) {
        PRINT(r, "load(t%d + 8 * i)", weft_print_table(r->printer, r->values, r->copies.count));
        return;
    }
    for (int lane = 0; lane < LANES; lane++)
        PRINT(r, "%s%" PRIu32 "U%s", lane ? "," : "Lanes{", r->values[lane],
              lane == LANES - 1 ? "}" : "");
}

// Takes a variable and its constant indices. The values are then each lane's first cell.
static weft_operand locate(reader *r) {
    const weft_family *family = (*r->at)->variable->family;
    const weft_operand operand = weft_operand_at(r->at);
    for (int lane = 0; lane < r->copies.count; lane++) {
        weft_word **own = weft_copy_in(&r->copies, lane, r->at);
        const int place = family->pooled ? (*own)->variable->place : 0;
        r->values[lane] = (uint32_t)(place * family->cells + weft_operand_at(own).from);
    }
    r->fits &= family->cell_bytes > 0 && family->cell_bytes <= 4;
    r->at = operand.rest;
    return operand;
}

static void print_cells(reader *r, const weft_variable *variable) {
    const weft_family *family = variable->family;
    const int bytes = family->widened ? 4 : family->cell_bytes;
    PRINT(r, "(%cData *)&", bytes == 1 ? 'C' : bytes == 2 ? 'S' : 'I');
    weft_print_variable(r->printer, family->pooled ? family->members.at[0] : variable);
}

static void expression(reader *r);

static void variable_read(reader *r) {
    const weft_variable *variable = (*r->at)->variable;
    const weft_operand operand = locate(r);
    const bool shared = groups_rise_by(r, 0), consecutive = groups_rise_by(r, 1);
    if (operand.rank > 0)
        PRINT(r, "look_up<%d>(", operand.to - operand.from);
    else
        PRINT(r, "%s(", shared ? "spread" : consecutive ? "load" : "gather");
    print_cells(r, variable);
    if (shared || (consecutive && operand.rank == 0)) {
        PRINT(r, " + ");
        print_first_of_group(r);
    } else {
        PRINT(r, ", ");
        print_values(r);
    }
    if (operand.rank > 0) {
        r->fits &= operand.rank == 1;
        expect(r, "[");
        PRINT(r, ", ");
        expression(r);
        expect(r, "]");
    }
    PRINT(r, ")");
}

// The last arguments are values; those before them are widths.
static void call(reader *r) {
    static const char *const known[] = {"VL_COUNTONES_I", "VL_EXTENDS_II", "VL_MULS_III",
                                        "VL_SHIFTL_III",  "VL_SHIFTR_III", NULL};
    const char *const *name = known;
    while (*name && !skip(r, *name))
        name++;
    r->fits &= *name != NULL;
    expect(r, "(");
    PRINT(r, "lanes_%s(", *name ? *name : "");
    while (r->fits && strspn((*r->at)->text, "0123456789") == strlen((*r->at)->text)) {
        PRINT(r, "%s, ", (*r->at++)->text);
        expect(r, ",");
    }
    for (expression(r); skip(r, ","); expression(r))
        PRINT(r, ", ");
    expect(r, ")");
    PRINT(r, ")");
}

static void operand(reader *r) {
    if (!r->fits)
        return;
    if ((*r->at)->variable) {
        variable_read(r);
    } else if (weft_word_is_constant(*r->at)) {
        for (int lane = 0; lane < r->copies.count; lane++)
            r->values[lane] = weft_word_value(*weft_copy_in(&r->copies, lane, r->at));
        print_values(r);
        r->at++;
    } else if (skip(r, "~") || skip(r, "-")) {
        PRINT(r, "%s", r->at[-1]->text);
        operand(r);
    } else if (!skip(r, "(")) {
        call(r);
    } else if (skip(r, "IData")) {
        expect(r, ")");
        operand(r);
    } else {
        expression(r);
        expect(r, ")");
    }
}

// Verilator puts each operation in brackets, so there is no precedence to heed.
static void expression(reader *r) {
    static const char *const arithmetic[] = {"&", "|", "^", "+", "-", "*", NULL};
    static const char *const others[][2] = {
        {"<<", "up"},   {">>", "down"},    {"==", "equal"},    {"!=", "unequal"}, {"<", "below"},
        {">", "above"}, {"<=", "at_most"}, {">=", "at_least"}, {"?", "choose"},   {NULL, NULL}};
    weft_word **sign = r->at; // looks past the first operand, as some operations become calls
    while (r->fits && (weft_word_is(*sign, "~") || weft_word_is(*sign, "-") ||
                       (weft_word_is(*sign, "(") && weft_word_is(sign[1], "IData"))))
        sign = weft_after_group(sign);
    for (sign = weft_after_group(sign); r->fits && strchr("([", *(*sign)->text);)
        sign = weft_after_group(sign);

    int other = 0;
    while (r->fits && others[other][0] && !weft_word_is(*sign, others[other][0]))
        other++;
    PRINT(r, "%s(", others[other][0] ? others[other][1] : "");
    operand(r);
    if (others[other][0]) {
        expect(r, others[other][0]);
        PRINT(r, ", ");
        operand(r);
        if (*others[other][0] == '?') {
            expect(r, ":");
            PRINT(r, ", ");
            operand(r);
        }
    } else {
        const char *const *found = arithmetic;
        while (*found && !skip(r, *found))
            found++;
        if (*found) {
            PRINT(r, " %s ", *found);
            operand(r);
        }
    }
    PRINT(r, ")");
}

// A mask is named by its number after an `m`; 0 stands for all lanes.
static int new_mask(reader *r, int outer) {
    PRINT(r, "const Lanes m%d = ", ++r->printer->names);
    if (outer)
        PRINT(r, "m%d & ", outer);
    return r->printer->names;
}

static int condition(reader *r, int outer, bool negated) {
    const int mask = new_mask(r, outer);
    PRINT(r, "%smask_of(", negated ? "~" : "");
    operand(r);
    PRINT(r, ");\n");
    return mask;
}

static void assignment(reader *r, int mask) {
    weft_variable *variable = (*r->at)->variable;
    r->fits &= variable && locate(r).rank == 0 && groups_rise_by(r, 1);
    expect(r, "=");
    if (!r->fits)
        return;
    PRINT(r, "store(");
    print_cells(r, variable);
    PRINT(r, " + ");
    print_first_of_group(r);
    PRINT(r, ", ");
    expression(r);
    expect(r, ";");
    if (mask)
        PRINT(r, ", m%d", mask);
    PRINT(r, ");\n");
}

static void statement(reader *r, int mask);

static void branch(reader *r, int mask) {
    if (r->fits && weft_after_statement(r->at) - r->at > WORTH_A_TEST)
        PRINT(r, "if (any(m%d)) ", mask);
    PRINT(r, "{\n");
    statement(r, mask);
    PRINT(r, "}\n");
}

static void statement(reader *r, int mask) {
    if (skip(r, "{")) {
        while (r->fits && !skip(r, "}"))
            statement(r, mask);
    } else if (skip(r, "if")) {
        const int taken = condition(r, mask, false);
        branch(r, taken);
        if (skip(r, "else")) {
            const int rest = new_mask(r, mask);
            PRINT(r, "~m%d;\n", taken);
            branch(r, rest);
        }
    } else if (r->fits) {
        assignment(r, mask);
    }
}

static void start(reader *r, const weft_batch *batch, int depth) {
    r->copies = weft_copies_of(r->printer->code, batch, depth);
    r->at = r->copies.first.from;
}

bool weft_print_vectors(weft_printer *printer, const weft_batch *batch) {
    reader r = {.printer = printer, .fits = true};
    r.values = weft_code_take(printer->code, (size_t)batch->count * sizeof *r.values);
    const weft_guard *shared = weft_shared_guard(batch), *own = batch->lanes[0]->guard;
    int mask = 0;
    for (int depth = shared ? shared->depth + 1 : 1; own && depth <= own->depth; depth++) {
        start(&r, batch, depth);
        mask = condition(&r, mask, weft_guard_at(own, depth)->negated);
    }
    start(&r, batch, 0);
    if (mask)
        branch(&r, mask);
    else
        statement(&r, 0);
    return r.fits;
}
