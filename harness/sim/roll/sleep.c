#include "harness/sim/roll/sleep.h"

#include <inttypes.h>
#include <string.h>

#include "harness/sim/roll/statements.h"

enum { MOST_WATCHED_BYTES = 512, MOST_TRACKED_CELLS = 256, MAX_DEPTH = 256 };

// Follows a part's text, to find the reads that may see what an earlier run left.
typedef struct {
    weft_code *code;
    weft_part *part;
    int blocks[MAX_DEPTH], depth; // those that are open, by their numbers
    int last_block;
} walk;

// A local of one part's function, which keeps nothing from run to run.
static bool is_private(const weft_variable *variable) {
    return variable->local && variable->home > 0 && !variable->family->pooled;
}

static int first_cell(const weft_variable *variable) {
    return variable->family->pooled ? variable->place * variable->family->cells : 0;
}

static weft_touch *touch(walk *w, weft_variable *variable) {
    weft_store *store = weft_store_of(variable);
    const int count = store->touches.count;
    if (count == 0 || store->touches.at[count - 1].part != w->part->number) {
        WEFT_APPEND(w->code, store->touches) = (weft_touch){.part = w->part->number};
        WEFT_APPEND(w->code, w->part->variables) = variable;
    }
    return &store->touches.at[store->touches.count - 1];
}

static void cover(weft_cells *cells, int from, int to) {
    cells->from = cells->to == 0 || from < cells->from ? from : cells->from;
    cells->to = to > cells->to ? to : cells->to;
}

static void open_block(walk *w) {
    if (++w->depth == MAX_DEPTH)
        weft_code_give_up(w->code);
    w->blocks[w->depth] = ++w->last_block;
}

// Whether the cell was written in a block that is still open.
static bool is_fresh(const walk *w, const weft_variable *variable, int cell) {
    const weft_written *written = variable->written ? &variable->written[cell] : NULL;
    return written && written->depth <= w->depth && w->blocks[written->depth] == written->block;
}

static void note_written(walk *w, weft_word **word) {
    weft_variable *variable = (*word)->variable;
    const int cells = variable->family->cells;
    const weft_operand operand = weft_operand_at(word);
    if (!weft_word_is(*operand.rest, "=") || cells > MOST_TRACKED_CELLS)
        return;
    if (!variable->written)
        variable->written = weft_code_take(w->code, (size_t)cells * sizeof *variable->written);
    for (int cell = operand.from; cell < operand.to; cell++)
        if (!is_fresh(w, variable, cell))
            variable->written[cell] = (weft_written){w->depth, w->blocks[w->depth]};
}

static void follow_text(walk *w, weft_phrase text) {
    weft_word **assigned = NULL;
    for (weft_word **word = text.from; word < text.to; word++) {
        weft_variable *variable = (*word)->variable;
        if (variable && weft_is_assigned(word)) {
            assigned = word;
        } else if (variable && !is_private(variable)) {
            const weft_operand operand = weft_operand_at(word);
            int cell = operand.from;
            while (cell < operand.to && is_fresh(w, variable, cell))
                cell++;
            touch(w, variable)->reads_old |= cell < operand.to;
        } else if (weft_word_is(*word, ";") && assigned) {
            note_written(w, assigned);
            assigned = NULL;
        } else if (weft_word_is(*word, "{")) {
            assigned = NULL; // a lambda runs before the assignment that holds it
            open_block(w);
        } else if (weft_is_label(*word) && weft_word_is(word[1], ":")) {
            w->blocks[w->depth] = ++w->last_block; // a jump may have passed the block's writes
        } else if (weft_word_is(*word, "}")) {
            w->depth--;
        }
    }
}

static void follow_statement(walk *w, const weft_guard *open, const weft_statement *statement,
                             bool vector) {
    const weft_guard *own = statement->guard;
    while (open && open != weft_guard_at(own, open->depth))
        open = open->outer;
    for (w->depth = open ? open->depth : 0; own && w->depth < own->depth; open_block(w))
        follow_text(w, weft_guard_at(own, w->depth + 1)->condition);
    follow_text(w, statement->text);

    w->part->restless |=
        weft_is_restless(statement) || (statement->trigger_accesses > 0 && !w->part->trigger);
    for (int i = 0; i < statement->accesses.count - statement->trigger_accesses; i++) {
        const weft_access *access = &statement->accesses.at[i];
        weft_variable *variable = access->variable;
        if (is_private(variable) || variable == w->code->world)
            continue;
        weft_touch *own_touch = touch(w, variable);
        const int first = first_cell(variable);
        cover(&own_touch->used, first + access->from, first + access->to);
        if (access->writes)
            cover(&own_touch->written, first + access->from, first + access->to);
        own_touch->written_unmarked |= access->writes && (vector || !access->assigns);
    }
}

void weft_plan_sleep(weft_code *code, weft_parts parts) {
    walk w = {.code = code};
    for (w.part = parts.at; w.part < parts.at + parts.count; w.part++) {
        const weft_guard *open = w.part->trigger;
        w.blocks[0] = w.blocks[1] = ++w.last_block;
        for (int i = 0; i < w.part->batches.count; i++) {
            const weft_batch *batch = &w.part->batches.at[i];
            for (int lane = 0; lane < batch->count; open = batch->lanes[lane++]->guard)
                follow_statement(&w, open, batch->lanes[lane], batch->vector);
        }
    }
}

// What a part writes of one store, and the parts that a change of it wakes.
typedef struct {
    weft_store *store;
    const weft_touch *touch;
    int offset, bytes;
    bool compared; // with a copy; otherwise any write counts as a change
    WEFT_ARRAY_OF(int) wakes;
} watch;

static watch watch_of(weft_code *code, weft_parts parts, const weft_part *part, int index) {
    weft_variable *variable = part->variables.at[index];
    watch found = {.store = weft_store_of(variable)};
    const weft_touch *first = found.store->touches.at;
    for (found.touch = first; found.touch->part != part->number;)
        found.touch++;
    const weft_cells written = found.touch->written;
    const int cell_bytes = variable->family->widened ? 4 : variable->family->cell_bytes;
    found.offset = written.from * cell_bytes;
    found.bytes = (written.to - written.from) * cell_bytes;
    found.compared = found.bytes <= MOST_WATCHED_BYTES || variable->family->widened;
    for (const weft_touch *other = first; other < first + found.store->touches.count; other++)
        if (!parts.at[other->part - 1].restless && (other != found.touch || other->reads_old) &&
            other->used.from < written.to && written.from < other->used.to)
            WEFT_APPEND(code, found.wakes) = other->part;
    return found;
}

static void print_place(weft_printer *printer, const weft_variable *variable, const watch *w) {
    weft_print(printer, "(&");
    weft_print_variable(printer,
                        variable->family->pooled ? variable->family->members.at[0] : variable);
    weft_print(printer, ", %d)", w->offset);
}

void weft_print_watches(weft_printer *printer, weft_parts parts, const weft_part *part) {
    if (!part->restless)
        weft_print(printer, "vlSelf->awake[%d] &= ~(1ULL << %d);\n", part->number / 64,
                   part->number % 64);
    printer->part = part->number;
    for (int i = 0; i < part->variables.count; i++) {
        const watch w = watch_of(printer->code, parts, part, i);
        w.store->mark = w.wakes.count > 0 && !w.compared ? i + 1 : 0;
        if (w.store->mark) {
            weft_print(printer, "bool w%d = %d;\n", i + 1, w.touch->written_unmarked);
        } else if (w.wakes.count > 0) {
            weft_print(printer, "const auto w%d = copy_of<%d>", i + 1, w.bytes);
            print_place(printer, part->variables.at[i], &w);
            weft_print(printer, ";\n");
        }
    }
}

void weft_print_wakes(weft_printer *printer, weft_parts parts, const weft_part *part) {
    const int count = part->variables.count;
    watch *watches = weft_code_take(printer->code, (size_t)(count + 1) * sizeof *watches);
    for (int i = 0; i < count; i++)
        watches[i] = watch_of(printer->code, parts, part, i);
    for (int i = 0; i < count; i++) {
        const watch first = watches[i];
        if (first.wakes.count == 0)
            continue;
        weft_print(printer, "{\nChanges changes;\n");
        for (int j = i; j < count; j++) {
            watch *w = &watches[j];
            if (w->wakes.count != first.wakes.count ||
                memcmp(w->wakes.at, first.wakes.at, (size_t)w->wakes.count * sizeof(int)) != 0)
                continue;
            weft_print(printer, "changes.add(w%d", j + 1);
            if (w->compared) {
                weft_print(printer, ", copy_of<%d>", w->bytes);
                print_place(printer, part->variables.at[j], w);
            }
            weft_print(printer, ");\n");
            w->wakes.count = 0;
        }
        for (int j = 0; j < first.wakes.count;) {
            const int word = first.wakes.at[j] / 64;
            uint64_t bits = 0;
            for (; j < first.wakes.count && first.wakes.at[j] / 64 == word; j++)
                bits |= UINT64_C(1) << first.wakes.at[j] % 64;
            weft_print(printer, "vlSelf->awake[%d] |= changes.mask() & 0x%" PRIx64 "ULL;\n", word,
                       bits);
        }
        weft_print(printer, "}\n");
    }
}
