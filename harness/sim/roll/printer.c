#include "harness/sim/roll/printer.h"

#include <inttypes.h>
#include <stdarg.h>

#include "harness/sim/roll/statements.h"

weft_copies weft_copies_of(weft_code *code, const weft_batch *batch, int depth) {
    weft_copies copies = {.count = batch->count};
    copies.starts = weft_code_take(code, (size_t)batch->count * sizeof(weft_word **));
    for (int lane = batch->count - 1; lane >= 0; lane--) {
        const weft_statement *statement = batch->lanes[lane];
        copies.first = depth ? weft_guard_at(statement->guard, depth)->condition : statement->text;
        copies.starts[lane] = copies.first.from;
    }
    return copies;
}

weft_word **weft_copy_in(const weft_copies *copies, int lane, weft_word **word) {
    return copies->starts[lane] + (word - copies->first.from);
}

void weft_print(weft_printer *printer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (printer->text)
        vfprintf(printer->text, format, arguments);
    va_end(arguments);
}

int weft_print_table(weft_printer *printer, const uint32_t *values, int count) {
    weft_printer tables = {.text = printer->tables};
    weft_print(&tables, "static const IData t%d[] = {", ++printer->names);
    for (int i = 0; i < count; i++)
        weft_print(&tables, "%" PRIu32 "U,", values[i]);
    weft_print(&tables, "};\n");
    return printer->names;
}

void weft_print_sequence(weft_printer *printer, const uint32_t *values, int count) {
    const int64_t step = count > 1 ? (int64_t)values[1] - values[0] : 0;
    for (int i = 2; i < count; i++) {
        if ((int64_t)values[i] - values[i - 1] != step) {
            weft_print(printer, "t%d[i]", weft_print_table(printer, values, count));
            return;
        }
    }
    weft_print(printer, "(%" PRIu32 "U + %" PRId64 " * i)", values[0], step);
}

void weft_print_variable(weft_printer *printer, const weft_variable *variable) {
    if (variable->family->pooled)
        weft_print(printer, "vlSelf->pool%d[%d]", variable->family->number, variable->place);
    else
        weft_print(printer, "%s%s", variable->local && variable->home > 0 ? "" : "vlSelf->",
                   variable->name->text);
}

static void print_word(weft_printer *printer, const weft_copies *copies, weft_word **word) {
    const weft_variable *variable = (*word)->variable;
    bool varies = false;
    for (int lane = 1; lane < copies->count; lane++)
        varies |= *weft_copy_in(copies, lane, word) != *word;
    if (!varies && variable) {
        weft_print_variable(printer, variable);
    } else if (weft_is_label(*word)) { // Verilator numbers the labels of each file afresh
        weft_print(printer, "%s_%d", (*word)->text, printer->phrases);
    } else if (!varies) {
        weft_print(printer, "%s", (*word)->text);
    } else {
        uint32_t *values = weft_code_take(printer->code, (size_t)copies->count * sizeof *values);
        for (int lane = 0; lane < copies->count; lane++) {
            const weft_word *own = *weft_copy_in(copies, lane, word);
            values[lane] = variable ? (uint32_t)own->variable->place : weft_word_value(own);
        }
        if (variable)
            weft_print(printer, "vlSelf->pool%d[", variable->family->number);
        else
            weft_print(printer, "IData(");
        weft_print_sequence(printer, values, copies->count);
        weft_print(printer, "%s", variable ? "]" : ")");
    }
}

void weft_print_copies(weft_printer *printer, const weft_copies *copies) {
    printer->phrases++;
    for (weft_word **word = copies->first.from; word < copies->first.to; word++) {
        weft_variable *variable = (*word)->variable;
        if (variable && weft_store_of(variable)->mark && weft_is_assigned(word))
            weft_print(printer, "w%d = true, ", weft_store_of(variable)->mark);
        if (weft_is_report(*word))
            weft_print(printer, "vlSelf->awake[%d] |= 1ULL << %d, ", printer->part / 64,
                       printer->part % 64);
        print_word(printer, copies, word);
        weft_print(printer, weft_word_is(*word, ";") || weft_word_is(*word, "{") ? "\n" : " ");
    }
}
