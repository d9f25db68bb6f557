#include "harness/sim/roll/graph.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "harness/base/hash.h"
#include "harness/sim/roll/statements.h"

enum { LEAST_LANES = 4, MOST_LAZY_DEPTH = 2000 };

static void follow(weft_graph *g, int earlier, int later) {
    weft_node *first = &g->nodes[earlier];
    const int count = first->followers.count;
    if (earlier == later || (count > 0 && first->followers.at[count - 1] == later))
        return;
    WEFT_APPEND(g->code, first->followers) = later;
    WEFT_APPEND(g->code, g->nodes[later].leaders) = earlier;
    g->nodes[later].awaited++;
}

// Returns how many uses are left. A write stands for the earlier uses that it covers.
static int follow_uses(weft_graph *g, weft_use *uses, int count, weft_access access, int later) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
        if (uses[i].from < access.to && access.from < uses[i].to)
            follow(g, uses[i].statement, later);
        if (!access.writes || uses[i].from < access.from || uses[i].to > access.to)
            uses[kept++] = uses[i];
    }
    return kept;
}

static void note_overwritten(weft_graph *g, weft_access access, int later) {
    const weft_guard *trigger = weft_guard_at(g->statements.at[later].guard, 1);
    for (int i = 0; i < access.variable->writes.count; i++) {
        const weft_use old = access.variable->writes.at[i];
        g->nodes[old.statement].lazy |=
            old.statement != later && old.from < access.to && access.from < old.to &&
            weft_guard_at(g->statements.at[old.statement].guard, 1) == trigger;
    }
}

static void find_dependences(weft_graph *g) {
    for (int index = 0; index < g->statements.count; index++) {
        const weft_accesses *accesses = &g->statements.at[index].accesses;
        for (int i = 0; i < accesses->count; i++) {
            const weft_access access = accesses->at[i];
            weft_variable *v = access.variable;
            const weft_use use = {access.from, access.to, index};
            if (access.assigns)
                note_overwritten(g, access, index);
            g->nodes[index].lazy |= access.assigns && v->local && i == 0;
            v->writes.count = follow_uses(g, v->writes.at, v->writes.count, access, index);
            if (access.writes) {
                v->reads.count = follow_uses(g, v->reads.at, v->reads.count, access, index);
                WEFT_APPEND(g->code, v->writes) = use;
            } else {
                WEFT_APPEND(g->code, v->reads) = use;
            }
        }
    }
    for (int index = 0; index < g->statements.count; index++) {
        const weft_accesses *accesses = &g->statements.at[index].accesses;
        for (int i = 0; i < accesses->count; i++)
            accesses->at[i].variable->reads.count = accesses->at[i].variable->writes.count = 0;
    }
}

// Of the path up to its last loop or instance, without the numbers; 0 if the name has no path.
static uint64_t hash_path(const char *name) {
    const char *path = strstr(name, "weft_sim_top"), *end = NULL;
    for (const char *at = path; at && (at = strstr(at, "__KET__")); at++)
        end = at;
    for (const char *at = end ? NULL : path; at && (at = strstr(at, "__DOT__u_")); at++)
        end = strstr(at + 1, "__DOT__") ? strstr(at + 1, "__DOT__") : end;
    uint64_t hash = 0;
    for (; end && path < end; path++)
        hash = isdigit((unsigned char)*path) ? hash : weft_hash_number(hash, (uint64_t)*path);
    return hash;
}

// A statement belongs to the instance that it writes. If it writes only a temporary, it belongs
// with the next statement, and if only a signal between instances, to the one that it reads.
static void find_paths(weft_graph *g) {
    uint64_t path = 0;
    for (int index = g->statements.count - 1; index >= 0; index--) {
        const weft_accesses *accesses = &g->statements.at[index].accesses;
        uint64_t written = 0, read = 0;
        bool is_temporary = true;
        for (const weft_access *a = accesses->at + accesses->count; a-- > accesses->at;) {
            const char *name = a->variable->name->text;
            const uint64_t own = hash_path(name);
            if (own)
                *(a->writes ? &written : &read) = own;
            is_temporary &= !a->writes || (strncmp(name, "__V", 3) == 0 && !strstr(name, "Vdfg"));
        }
        g->nodes[index].path = path = written ? written : read && !is_temporary ? read : path;
    }
}

static uint64_t hash_shape(uint64_t hash, weft_phrase text) {
    for (weft_word **word = text.from; word < text.to; word++) {
        const weft_variable *variable = (*word)->variable;
        hash = weft_hash_number(hash, variable ? (uint64_t)variable->family->number + 1
                                      : weft_word_is_constant(*word) ? 0
                                                                     : (*word)->hash);
    }
    return hash;
}

// The object that goes by this hash in this region.
static void *named(weft_graph *g, uint64_t hash, size_t bytes) {
    char key[64];
    const int length = snprintf(key, sizeof key, "%p %zu %" PRIx64, (void *)g->nodes, bytes, hash);
    weft_word *word = weft_code_word(g->code, key, (size_t)length);
    return word->meaning ? word->meaning : (word->meaning = weft_code_take(g->code, bytes));
}

static void find_shapes(weft_graph *g) {
    for (int index = 0; index < g->statements.count; index++) {
        const weft_statement *statement = &g->statements.at[index];
        uint64_t hash = hash_shape(g->nodes[index].path, statement->text);
        for (const weft_guard *guard = statement->guard; guard; guard = guard->outer)
            hash = hash_shape(weft_hash_number(hash, guard->negated), guard->condition);
        weft_shape *own = g->nodes[index].shape = named(g, hash, sizeof(weft_shape));
        const weft_guard *trigger = weft_guard_at(statement->guard, 1);
        own->trigger = own->left == 0 || own->trigger == trigger ? trigger : NULL;
        if (++own->left == LEAST_LANES) {
            WEFT_APPEND(g->code, g->shapes) = own;
            own->number = g->shapes.count;
        }
    }
}

// A shape cannot be rolled if one of its statements leads to another. Each sweep tries 64 shapes.
static void drop_chains(weft_graph *g) {
    const size_t bytes = (size_t)g->statements.count * sizeof(uint64_t);
    uint64_t *behind = weft_code_take(g->code, bytes);
    for (int first = 0; first < g->shapes.count; first += 64) {
        uint64_t chains = 0;
        memset(behind, 0, bytes);
        for (int index = 0; index < g->statements.count; index++) {
            const weft_node *n = &g->nodes[index];
            const int bit = n->shape->number - 1 - first;
            const uint64_t own = bit >= 0 && bit < 64 ? UINT64_C(1) << bit : 0;
            chains |= behind[index] & own;
            for (int i = 0; i < n->followers.count; i++)
                behind[n->followers.at[i]] |= behind[index] | own;
        }
        for (; chains; chains &= chains - 1)
            g->shapes.at[first + __builtin_ctzll(chains)]->number = 0;
    }
}

// Statements that can never sleep keep to themselves.
static void find_units(weft_graph *g) {
    for (int index = 0; index < g->statements.count; index++) {
        const weft_statement *statement = &g->statements.at[index];
        weft_node *n = &g->nodes[index];
        n->shape->lazy = n->lazy && (n->shape->lazy || !n->shape->unit);
        const weft_guard *trigger =
            n->shape->number ? n->shape->trigger : weft_guard_at(statement->guard, 1);
        const uint64_t path = weft_is_restless(statement) ? 0 : n->path;
        n->unit = n->shape->unit =
            named(g, weft_hash_number(path, (uintptr_t)trigger), sizeof(weft_unit));
        if (n->unit->number == 0) {
            WEFT_APPEND(g->code, g->units) = n->unit;
            n->unit->number = g->units.count;
        }
    }
}

// The schedule follows a chain of lazy statements by recursion.
static void cut_long_chains(weft_graph *g) {
    int *depths = weft_code_take(g->code, (size_t)(g->statements.count + 1) * sizeof *depths);
    for (int index = 0; index < g->statements.count; index++) {
        weft_node *n = &g->nodes[index];
        for (int i = 0; i < n->leaders.count; i++)
            if (g->nodes[n->leaders.at[i]].lazy && depths[n->leaders.at[i]] >= depths[index])
                depths[index] = depths[n->leaders.at[i]] + 1;
        n->lazy &= n->followers.count > 0 && depths[index] < MOST_LAZY_DEPTH;
    }
}

weft_graph weft_make_graph(weft_code *code, weft_statements statements) {
    weft_graph g = {.code = code, .statements = statements};
    g.nodes = weft_code_take(code, (size_t)(statements.count + 1) * sizeof *g.nodes);
    find_dependences(&g);
    cut_long_chains(&g);
    find_paths(&g);
    find_shapes(&g);
    drop_chains(&g);
    find_units(&g);
    return g;
}
