#include "harness/block/design/nets.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "golden/fibertree/bits.h"
#include "harness/base/text.h"
#include "harness/base/vector.h"

#define INTERFACE "__Viftop" // ends the name of the variable beside an interface's instance

enum { MAX_LEVELS = 100, MAX_NAME = 512 };

static int compare_nets(const void *a, const void *b) {
    return strcmp(((const weft_net *)a)->path, ((const weft_net *)b)->path);
}

static void free_net(void *pointer) {
    weft_net *net = pointer;
    free(net->path);
    weft_vector_free(&net->drivers);
    free(net);
}

// Takes over `path`.
static weft_net *net_at(const weft_design_nets *nets, char *path) {
    weft_net **found = path ? tfind(&(weft_net){.path = path}, &nets->tree, compare_nets) : NULL;
    free(path);
    return found ? *found : NULL;
}

// A port that is an interface leads up to the variable that Verilator puts beside its instance.
static weft_net *net_in_interface(const weft_design_nets *nets, const weft_net *port,
                                  const char *name) {
    for (int level = 0; port && port->drivers.length > 0 && level < MAX_LEVELS; level++)
        port = weft_net_named(nets, ((const weft_net_driver *)port->drivers.items)->source);
    const char *ending = port ? strstr(port->path, INTERFACE) : NULL;
    return ending ? net_at(nets, weft_text("%.*s.%s", (int)(ending - port->path), port->path, name))
                  : NULL;
}

weft_net *weft_net_named(const weft_design_nets *nets, weft_term term) {
    const char *name = weft_xml_get(term.node, "name"), *within = weft_xml_get(term.node, "dotted");
    weft_net *net = NULL;
    if (!weft_xml_is(term.node, "var varref varxref"))
        return NULL;
    for (const weft_net_scope *scope = term.scope; scope && !net; scope = scope->outer) {
        net = net_at(nets, weft_text("%s%s%s%s", scope->path, within, *within ? "." : "", name));
        if (!net && *within)
            net =
                net_in_interface(nets, net_at(nets, weft_text("%s%s", scope->path, within)), name);
    }
    return net;
}

int64_t weft_term_width(const weft_design_nets *nets, const weft_xml *node) {
    return weft_type_width(nets->netlist, weft_type_of(nets->netlist, node));
}

int64_t weft_select_offset(const weft_design_nets *nets, const weft_xml *select) {
    const weft_xml *index = weft_xml_child(select, 1);
    if (!weft_xml_is(index, "const"))
        return -1;
    return weft_constant_value(index) *
           (weft_xml_is(select, "arraysel") ? weft_term_width(nets, select) : 1);
}

static void append(weft_design_nets *nets, weft_vector *vector, const void *item, size_t bytes) {
    nets->lacks_memory |= !weft_vector_append(vector, item, bytes);
}

static void declare(weft_design_nets *nets, const weft_net_scope *scope, const weft_xml *var) {
    weft_net *net = malloc(sizeof *net), **kept = NULL;
    if (net) {
        *net = (weft_net){.path = weft_text("%s%s", scope->path, weft_xml_get(var, "name")),
                          .var = var};
        kept = net->path ? tsearch(net, &nets->tree, compare_nets) : NULL;
    }
    nets->lacks_memory |= !kept;
    if (net && (!kept || *kept != net))
        free_net(net);
}

// `driver` says which bits of `target` it sets.
static void drive(weft_design_nets *nets, weft_term target, weft_net_driver driver) {
    for (; weft_xml_is(target.node, "sel arraysel"); target.node = target.node->first) {
        const int64_t offset = weft_select_offset(nets, target.node);
        driver.is_conditional |= offset < 0;
        if (offset < 0) {
            driver.offset = 0;
            driver.width = weft_term_width(nets, target.node->first);
        } else {
            driver.offset += offset;
        }
    }
    weft_net *net = weft_net_named(nets, target);
    if (net)
        append(nets, &net->drivers, &driver, sizeof driver);
    if (!weft_xml_is(target.node, "concat"))
        return;
    int64_t low = weft_term_width(nets, target.node);
    WEFT_EACH_CHILD(part, target.node) {
        const int64_t width = weft_term_width(nets, part);
        low -= width;
        const int64_t first = weft_greatest(driver.offset, low);
        const int64_t end = weft_least(driver.offset + driver.width, low + width);
        if (first < end)
            drive(nets, (weft_term){part, target.scope},
                  (weft_net_driver){driver.source, driver.first + first - driver.offset,
                                    first - low, end - first, driver.is_conditional});
    }
}

static const weft_net_scope *open_scope(weft_design_nets *nets, const char *within,
                                        const char *name, const weft_net_scope *outer) {
    weft_net_scope *scope = malloc(sizeof *scope + strlen(within) + strlen(name) + 2);
    nets->lacks_memory |= !scope;
    if (!scope)
        return NULL;
    scope->outer = outer;
    scope->older = nets->scopes;
    stpcpy(stpcpy(stpcpy(scope->path, within), name), *name ? "." : "");
    return nets->scopes = scope;
}

static void walk(weft_design_nets *nets, const weft_xml *node, const weft_net_scope *scope,
                 bool is_conditional);

static void declare_all(weft_design_nets *nets, const weft_xml *node, const weft_net_scope *scope) {
    WEFT_EACH_CHILD(child, node)
        if (weft_xml_is(child, "var"))
            declare(nets, scope, child);
}

// A port that is an interface has no index, so it is found by counting.
static const weft_xml *port_of(const weft_xml *module, const weft_xml *pin) {
    const bool is_in_order = strstr(weft_xml_get(pin, "name"), "__pinNumber") != NULL;
    const long wanted = strtol(weft_xml_get(pin, "portIndex"), NULL, 10);
    long index = 0;
    WEFT_EACH_CHILD(var, module) {
        const char *name = weft_xml_get(var, "name");
        if (*weft_xml_get(var, "pinIndex"))
            index = strtol(weft_xml_get(var, "pinIndex"), NULL, 10);
        else if (strcmp(weft_xml_get(var, "vartype"), "ifaceref") == 0 && !strstr(name, INTERFACE))
            index++;
        else
            continue;
        if (is_in_order ? index == wanted : strcmp(name, weft_xml_get(pin, "name")) == 0)
            return var;
    }
    return NULL;
}

// In an array of instances, this one takes slice number `place` of each pin that is wider.
static void walk_instance(weft_design_nets *nets, const weft_xml *instance,
                          const weft_net_scope *scope, const char *name, int64_t place) {
    const weft_xml *module = weft_netlist_module(nets->netlist, weft_xml_get(instance, "defName"));
    const weft_net_scope *inner = open_scope(nets, scope->path, name, NULL);
    if (!module || !inner)
        return;
    declare_all(nets, module, inner);
    WEFT_EACH_CHILD(pin, instance) {
        const weft_xml *var = weft_xml_is(pin, "port") && pin->first ? port_of(module, pin) : NULL;
        if (!var)
            continue;
        const weft_term inside = {var, inner}, outside = {pin->first, scope};
        const int64_t width = weft_term_width(nets, var);
        const int64_t slice = weft_term_width(nets, pin->first) > width ? place * width : 0;
        if (strcmp(weft_xml_get(var, "dir"), "output") == 0)
            drive(nets, outside, (weft_net_driver){inside, .offset = slice, .width = width});
        else
            drive(nets, inside, (weft_net_driver){outside, .first = slice, .width = width});
    }
    walk(nets, module, inner, false);
}

static void walk_instances(weft_design_nets *nets, const weft_xml *instance,
                           const weft_net_scope *scope) {
    const weft_xml *range = weft_xml_find(instance, "range");
    const int64_t left = weft_constant_value(weft_xml_child(range, 0));
    const int64_t right = weft_constant_value(weft_xml_child(range, 1));
    for (int64_t place = 0; place <= llabs(left - right); place++) {
        char name[MAX_NAME];
        snprintf(name, sizeof name, range ? "%s[%lld]" : "%s", weft_xml_get(instance, "name"),
                 (long long)(left < right ? right - place : right + place));
        walk_instance(nets, instance, scope, name, place);
    }
}

// Returns whether the procedure has any.
static bool add_edges(weft_design_nets *nets, const weft_xml *always, const weft_net_scope *scope) {
    const int64_t before = nets->edges.length;
    for (const weft_xml *item = weft_xml_child(weft_xml_find(always, "sentree"), 0); item;
         item = item->next) {
        const char *edge = weft_xml_get(item, "edgeType");
        if (strcmp(edge, "POS") == 0 || strcmp(edge, "NEG") == 0 || strcmp(edge, "BOTH") == 0)
            append(nets, &nets->edges, &(weft_term){item->first, scope}, sizeof(weft_term));
    }
    return nets->edges.length > before;
}

static void walk(weft_design_nets *nets, const weft_xml *node, const weft_net_scope *scope,
                 bool is_conditional) {
    if (!scope)
        return;
    declare_all(nets, node, scope);
    WEFT_EACH_CHILD(child, node) {
        const char *name = weft_xml_get(child, "name");
        if (weft_xml_is(child, "contassign assign assigndly assignalias"))
            drive(nets, (weft_term){weft_xml_child(child, 1), scope},
                  (weft_net_driver){{child->first, scope},
                                    .width = weft_term_width(nets, weft_xml_child(child, 1)),
                                    .is_conditional = is_conditional});
        else if (weft_xml_is(child, "instance"))
            walk_instances(nets, child, scope);
        else if (weft_xml_is(child, "begin genblock") && *name)
            walk(nets, child, open_scope(nets, scope->path, name, scope), is_conditional);
        else if (weft_xml_is(child, "always") && !add_edges(nets, child, scope))
            walk(nets, child, scope, true);
        else if (!weft_xml_is(child, "always var func task initial initialstatic final"))
            walk(nets, child, scope, is_conditional);
    }
}

bool weft_design_nets_read(weft_design_nets *nets, const weft_netlist *netlist) {
    *nets = (weft_design_nets){.netlist = netlist};
    walk(nets, netlist->top, open_scope(nets, "", "", NULL), false);
    return !nets->lacks_memory;
}

void weft_design_nets_free(weft_design_nets *nets) {
    tdestroy(nets->tree, free_net);
    for (weft_net_scope *older; nets->scopes; nets->scopes = older) {
        older = nets->scopes->older;
        free(nets->scopes);
    }
    weft_vector_free(&nets->edges);
}
