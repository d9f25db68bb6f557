// Cuts a function, and those that it calls, into statements, and finds what each reads and writes.
#ifndef WEFT_SIM_ROLL_STATEMENTS_H
#define WEFT_SIM_ROLL_STATEMENTS_H

#include "harness/sim/roll/code.h"

// A variable, and the constant indices that follow it.
typedef struct {
    int from, to;     // the cells that those leave
    int rank;         // that they leave
    weft_word **rest; // the word after them
} weft_operand;

weft_operand weft_operand_at(weft_word **variable);
bool weft_is_assigned(weft_word **variable);
bool weft_is_label(const weft_word *word);
// Whether it is the function of a `$display`, an `$error` or a `$stop`.
bool weft_is_report(const weft_word *word);
// Whether running it again may have an effect even though no rolled statement has written since.
bool weft_is_restless(const weft_statement *statement);
// The word after the statement that starts here.
weft_word **weft_after_statement(weft_word **first);
// Leaves only the functions' declarations in their files' texts.
weft_statements weft_read_statements(weft_code *code, const weft_word *function);

#endif
