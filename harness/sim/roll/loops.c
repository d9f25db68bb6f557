#include "harness/sim/roll/loops.h"

#include "harness/sim/roll/vector.h"

// In words. A compiler takes more than twice as long for a function of twice the size, and a
// processor overlaps the turns of a loop only if they are short.
enum { WORTH_A_LOOP = 40, PART_SIZE = 30000, LOOP_SIZE = 300 };

static int size_of(const weft_batch *batch) {
    return (int)(batch->lanes[0]->text.to - batch->lanes[0]->text.from);
}

// The lanes of a batch have their accesses in the same order.
static bool varies(const weft_batch *batch, int access) {
    for (int lane = 1; lane < batch->count; lane++)
        if (batch->lanes[lane]->accesses.at[access].variable !=
            batch->lanes[0]->accesses.at[access].variable)
            return true;
    return false;
}

static void pool_variables(const weft_batch *batch) {
    const weft_accesses *accesses = &batch->lanes[0]->accesses;
    for (int i = 0; i < accesses->count; i++)
        accesses->at[i].variable->family->pooled |= varies(batch, i);
}

// Vectors of narrower cells would have to be packed for each store, and unpacked for each load.
static void widen_results(const weft_batch *batch) {
    const weft_accesses *accesses = &batch->lanes[0]->accesses;
    for (int i = 0; i < accesses->count; i++) {
        weft_family *family = accesses->at[i].variable->family;
        family->widened |= accesses->at[i].writes && family->rank == 0 && !family->exposed;
    }
}

static void start_part(weft_code *code, weft_parts *parts, const weft_batch *batch, bool first) {
    const weft_guard *trigger = weft_guard_at(weft_shared_guard(batch), 1);
    trigger = trigger && trigger->on_triggers ? trigger : NULL;
    const weft_part *last = first ? NULL : &parts->at[parts->count - 1];
    if (last && last->trigger == trigger && last->size < PART_SIZE && last->unit == batch->unit)
        return;
    const int number = parts->count + 1;
    WEFT_APPEND(code, *parts) =
        (weft_part){.number = number, .unit = batch->unit, .trigger = trigger};
}

static void add(weft_code *code, weft_parts *parts, weft_batch batch) {
    weft_part *part = &parts->at[parts->count - 1];
    WEFT_APPEND(code, part->batches) = batch;
    part->size += size_of(&batch);
    for (int lane = 0; lane < batch.count; lane++) {
        const weft_accesses *accesses = &batch.lanes[lane]->accesses;
        for (int i = 0; i < accesses->count; i++) {
            int *home = &accesses->at[i].variable->home;
            *home = *home == 0 || *home == part->number ? part->number : -1;
        }
    }
}

void weft_plan_loops(weft_code *code, weft_batches batches, bool vectors, weft_parts *parts) {
    weft_printer trial = {.code = code};
    for (int i = 0; i < batches.count; i++) {
        weft_batch rest = batches.at[i];
        start_part(code, parts, &rest, i == 0);
        const weft_batch groups = {rest.lanes, rest.count - rest.count % WEFT_VECTOR_LANES, true,
                                   rest.unit};
        if (vectors && groups.count > 0) {
            pool_variables(&groups);
            if (weft_print_vectors(&trial, &groups)) {
                widen_results(&groups);
                add(code, parts, groups);
                rest = (weft_batch){rest.lanes + groups.count, rest.count - groups.count, false,
                                    rest.unit};
            }
        }
        if (rest.count > 1 && size_of(&rest) >= WORTH_A_LOOP) {
            pool_variables(&rest);
            add(code, parts, rest);
        } else {
            for (int lane = 0; lane < rest.count; lane++)
                add(code, parts, (weft_batch){rest.lanes + lane, 1, false, rest.unit});
        }
    }
}

// Whether each lane has the same cells in both accesses.
static bool same_cells(const weft_batch *a, int in_a, const weft_batch *b, int in_b) {
    for (int lane = 0; lane < a->count; lane++) {
        const weft_access *one = &a->lanes[lane]->accesses.at[in_a];
        const weft_access *other = &b->lanes[lane]->accesses.at[in_b];
        if (one->variable != other->variable || one->from != other->from || one->to != other->to)
            return false;
    }
    return true;
}

// The lanes of a batch write different cells. So two batches may take turns, lane by lane, if all
// that one writes is for the same lane of the other.
static bool may_share_loop(const weft_batch *a, const weft_batch *b) {
    if (a->count != b->count || a->vector != b->vector ||
        weft_shared_guard(a) != weft_shared_guard(b))
        return false;
    const weft_accesses *first = &a->lanes[0]->accesses, *second = &b->lanes[0]->accesses;
    for (int i = 0; i < first->count; i++)
        for (int j = 0; j < second->count; j++)
            if (first->at[i].variable->family == second->at[j].variable->family &&
                (first->at[i].writes || second->at[j].writes) && !same_cells(a, i, b, j))
                return false;
    return true;
}

// Returns how many batches from the first go in one loop.
static int loop_length(const weft_batch *first, int most) {
    int length = 1;
    for (int size = size_of(first); length < most; length++) {
        if ((size += size_of(&first[length])) > LOOP_SIZE)
            return length;
        for (int earlier = 0; earlier < length; earlier++)
            if (!may_share_loop(&first[earlier], &first[length]))
                return length;
    }
    return length;
}

void weft_print_guard(weft_printer *printer, const weft_batch *batch, int depth) {
    const weft_copies condition = weft_copies_of(printer->code, batch, depth);
    weft_print(printer, "if (%s", weft_guard_at(batch->lanes[0]->guard, depth)->negated ? "!" : "");
    weft_print_copies(printer, &condition);
    weft_print(printer, ") {\n");
}

static int depth_of(const weft_guard *guard) {
    return guard ? guard->depth : 0;
}

// No statement changes its own guards, so an open one still holds.
static void change_guards(weft_printer *printer, const weft_guard *open, const weft_guard *wanted,
                          const weft_batch *batch) {
    while (open && open != weft_guard_at(wanted, open->depth)) {
        const weft_guard *opposite = open->opposite;
        if (!open->negated && opposite == weft_guard_at(wanted, open->depth)) {
            weft_print(printer, "} else {\n");
            open = opposite;
        } else {
            weft_print(printer, "}\n");
            open = open->outer;
        }
    }
    for (int depth = depth_of(open) + 1; depth <= depth_of(wanted); depth++)
        weft_print_guard(printer, &(weft_batch){.lanes = batch->lanes, .count = 1}, depth);
}

static void print_scalars(weft_printer *printer, const weft_batch *batch) {
    const int shared = depth_of(weft_shared_guard(batch)), all = depth_of(batch->lanes[0]->guard);
    for (int depth = shared + 1; depth <= all; depth++)
        weft_print_guard(printer, batch, depth);
    const weft_copies text = weft_copies_of(printer->code, batch, 0);
    weft_print_copies(printer, &text);
    for (int depth = all; depth > shared; depth--)
        weft_print(printer, "}\n");
}

static void print_locals(weft_printer *printer, const weft_part *part) {
    for (int i = 0; i < printer->code->families.count; i++) {
        const weft_family *family = printer->code->families.at[i];
        for (int place = 0; !family->pooled && place < family->members.count; place++) {
            const weft_variable *variable = family->members.at[place];
            if (variable->local && variable->home == part->number)
                weft_print(printer, "%s%s%s;\n", family->type, variable->name->text,
                           family->rank == 0 ? " = 0" : "");
        }
    }
}

void weft_print_part(weft_printer *printer, const weft_part *part) {
    print_locals(printer, part);
    const weft_guard *open = part->trigger;
    for (const weft_batch *batch = part->batches.at, *end = batch + part->batches.count;
         batch < end;) {
        change_guards(printer, open, weft_shared_guard(batch), batch);
        open = weft_shared_guard(batch);
        if (batch->count == 1) {
            print_scalars(printer, batch++);
            continue;
        }
        weft_print(printer, "for (size_t i = 0; i < %d; i++) {\n",
                   batch->count / (batch->vector ? WEFT_VECTOR_LANES : 1));
        for (int left = loop_length(batch, (int)(end - batch)); left > 0; left--, batch++) {
            if (batch->vector)
                weft_print_vectors(printer, batch);
            else
                print_scalars(printer, batch);
        }
        weft_print(printer, "}\n");
    }
    change_guards(printer, open, part->trigger, part->batches.at);
}
