#include "harness/block/design/netlist.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/words.h"

enum { MAX_NAME = 256 };

typedef struct {
    int64_t left, right;
} bounds;

static int64_t number_of(const weft_xml *node, const char *attribute) {
    return strtoll(weft_xml_get(node, attribute), NULL, 10);
}

// Its name is such as "8'hff" or "32'sh1".
int64_t weft_constant_value(const weft_xml *constant) {
    char *rest;
    const long width = strtol(weft_xml_get(constant, "name"), &rest, 10);
    const char *digits = *rest == '\'' ? strchr(rest, 'h') : NULL;
    if (!digits)
        return 0;
    const size_t count = strlen(++digits);
    const uint64_t bits = strtoull(digits + (count > 16 ? count - 16 : 0), NULL, 16);
    const uint64_t sign = rest[1] == 's' && width > 0 && width < 64 ? 1ULL << (width - 1) : 0;
    return (int64_t)((bits ^ sign) - sign);
}

static const weft_xml *type_at(const weft_netlist *netlist, int64_t id) {
    const weft_xml *const *types = netlist->types.items;
    const weft_xml *type = id > 0 && id < netlist->types.length ? types[id] : NULL;
    return weft_xml_is(type, "refdtype enumdtype paramtypedtype constdtype")
               ? type_at(netlist, number_of(type, "sub_dtype_id"))
               : type;
}

const weft_xml *weft_type_of(const weft_netlist *netlist, const weft_xml *node) {
    return type_at(netlist, number_of(node, "dtype_id"));
}

const weft_xml *weft_element_type(const weft_netlist *netlist, const weft_xml *type) {
    return type_at(netlist, number_of(type, "sub_dtype_id"));
}

static bool is_array(const weft_xml *type) {
    return weft_xml_is(type, "packarraydtype unpackarraydtype");
}

static bounds bounds_of(const weft_xml *type) {
    if (!is_array(type))
        return (bounds){number_of(type, "left"), number_of(type, "right")};
    return (bounds){(int32_t)weft_constant_value(weft_xml_child(weft_xml_find(type, "range"), 0)),
                    (int32_t)weft_constant_value(weft_xml_child(weft_xml_find(type, "range"), 1))};
}

static int64_t lowest(bounds range) {
    return range.left < range.right ? range.left : range.right;
}

static int64_t count_of(bounds range) {
    return llabs(range.left - range.right) + 1;
}

int64_t weft_type_width(const weft_netlist *netlist, const weft_xml *type) {
    static const char *const bitless[] = {"real", "string", "chandle", "event", NULL};
    if (weft_xml_is(type, "basicdtype"))
        return weft_word_index(weft_xml_get(type, "name"), bitless) < 0 ? count_of(bounds_of(type))
                                                                        : 0;
    if (is_array(type))
        return count_of(bounds_of(type)) *
               weft_type_width(netlist, weft_element_type(netlist, type));
    int64_t width = 0;
    if (weft_xml_is(type, "structdtype uniondtype"))
        WEFT_EACH_CHILD(member, type) {
            const int64_t own = weft_type_width(netlist, weft_element_type(netlist, member));
            width = weft_xml_is(type, "structdtype") ? width + own : own > width ? own : width;
        }
    return width;
}

const weft_xml *weft_print_unpacked(FILE *stream, const weft_netlist *netlist, const weft_xml *type,
                                    int64_t *bit) {
    for (; weft_xml_is(type, "unpackarraydtype"); type = weft_element_type(netlist, type)) {
        const bounds range = bounds_of(type);
        const int64_t stride = weft_type_width(netlist, weft_element_type(netlist, type));
        if (bit && stride > 0) {
            fprintf(stream, "[%lld]", (long long)lowest(range) + *bit / stride);
            *bit %= stride;
        } else {
            fprintf(stream, "[%lld:%lld]", (long long)range.left, (long long)range.right);
        }
    }
    return type;
}

const weft_xml *weft_netlist_module(const weft_netlist *netlist, const char *name) {
    WEFT_EACH_CHILD(module, netlist->top->parent)
        if (weft_xml_is(module, "module iface") && strcmp(weft_xml_get(module, "name"), name) == 0)
            return module;
    return NULL;
}

const weft_xml *weft_netlist_parameter(const weft_netlist *netlist, const char *name) {
    WEFT_EACH_CHILD(var, netlist->top)
        if ((*weft_xml_get(var, "param") || *weft_xml_get(var, "localparam")) &&
            strcmp(weft_xml_get(var, "name"), name) == 0)
            return var;
    return NULL;
}

static bool index_types(weft_netlist *netlist, const weft_xml *table) {
    WEFT_EACH_CHILD(type, table) {
        const int64_t id = number_of(type, "id");
        if (!weft_vector_extend(&netlist->types, id + 1, sizeof(const weft_xml *)))
            return false;
        ((const weft_xml **)netlist->types.items)[id] = type;
    }
    return true;
}

static bool add_port(weft_netlist *netlist, const weft_xml *var, weft_error *error) {
    weft_port *ports = reallocarray(netlist->ports, netlist->port_count + 1U, sizeof *ports);
    if (!ports)
        return weft_fail_no_memory(error);
    netlist->ports = ports;
    weft_port *port = &ports[netlist->port_count++];
    *port = (weft_port){.name = weft_xml_get(var, "name"), .type = weft_type_of(netlist, var)};
    const bool is_input = strcmp(weft_xml_get(var, "dir"), "input") == 0;
    if (!is_input && strcmp(weft_xml_get(var, "dir"), "output") != 0)
        return true;
    const int64_t width = weft_type_width(netlist, port->type);
    if (width + netlist->input_bits + netlist->output_bits > WEFT_MAX_PORT_BITS)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "the port '%s' is too wide: all ports together may have %d bits",
                         port->name, WEFT_MAX_PORT_BITS);
    int *bits = is_input ? &netlist->input_bits : &netlist->output_bits;
    port->wire = (weft_wire){*bits, (int)width, is_input};
    *bits += (int)width;
    return true;
}

bool weft_netlist_read(weft_netlist *netlist, const char *path, weft_error *error) {
    *netlist = (weft_netlist){.root = weft_xml_read(path, error)};
    if (!netlist->root)
        return false;
    const weft_xml *modules = weft_xml_find(netlist->root, "netlist");
    const weft_xml *table = weft_xml_find(modules, "typetable");
    for (const weft_xml *module = weft_xml_child(modules, 0); module; module = module->next)
        if (*weft_xml_get(module, "topModule"))
            netlist->top = module;
    if (!netlist->top || !table)
        return weft_fail(error, WEFT_EXIT_ENVIRONMENT, "Verilator's XML has no top module");
    if (!index_types(netlist, table))
        return weft_fail_no_memory(error);
    WEFT_EACH_CHILD(var, netlist->top)
        if (weft_xml_is(var, "var") && *weft_xml_get(var, "dir") && !add_port(netlist, var, error))
            return false;
    return true;
}

void weft_netlist_free(weft_netlist *netlist) {
    weft_xml_free(netlist->root);
    weft_vector_free(&netlist->types);
    free(netlist->ports);
    *netlist = (weft_netlist){0};
}

// What has been read of a port's name, and what that selects.
typedef struct {
    const weft_netlist *netlist;
    const char *text, *rest;
    const weft_xml *type; // NULL for bits that have been sliced out
    weft_wire wire;
} selection;

static void take_name(selection *at, char name[MAX_NAME]) {
    const int length = (int)strcspn(at->rest, ".[ ");
    snprintf(name, MAX_NAME, "%.*s", length, at->rest);
    at->rest += length;
}

// Frees the names.
static bool fail_lacking(const char *owner, int length, const char *noun, const char *name,
                         weft_list *names, weft_error *error) {
    const char *nearest = weft_nearest_word(name, weft_list_words(names));
    weft_fail(error, WEFT_EXIT_BAD_INPUT, "%.*s has no %s '%s'%s%s%s", length, owner, noun, name,
              nearest ? "; did you mean '" : "", nearest ? nearest : "", nearest ? "'?" : "");
    weft_list_free(names);
    return false;
}

static bool select_port(selection *at, weft_error *error) {
    const weft_netlist *netlist = at->netlist;
    char name[MAX_NAME];
    take_name(at, name);
    const weft_port *end = netlist->ports + netlist->port_count;
    for (const weft_port *port = netlist->ports; port < end; port++)
        if (strcmp(port->name, name) == 0) {
            at->type = port->type;
            at->wire = port->wire;
            return port->wire.width > 0 ||
                   weft_fail(error, WEFT_EXIT_BAD_INPUT,
                             "the port '%s' is an inout or has no bits; only inputs and outputs "
                             "of bits can be used",
                             name);
        }
    weft_list names = {0};
    for (const weft_port *port = netlist->ports; port < end; port++)
        weft_list_add(&names, "%s", port->name);
    return fail_lacking(weft_xml_get(netlist->top, "origName"), MAX_NAME, "port", name, &names,
                        error);
}

// A struct's first member has its highest bits.
static bool select_member(selection *at, weft_error *error) {
    const int before = (int)(at->rest++ - at->text);
    char name[MAX_NAME];
    take_name(at, name);
    weft_list names = {0};
    int top = at->wire.width;
    if (weft_xml_is(at->type, "structdtype uniondtype"))
        WEFT_EACH_CHILD(member, at->type) {
            const weft_xml *type = weft_element_type(at->netlist, member);
            const int width = (int)weft_type_width(at->netlist, type);
            top -= width;
            if (strcmp(weft_list_add(&names, "%s", weft_xml_get(member, "name")), name) == 0) {
                at->wire.offset += weft_xml_is(at->type, "structdtype") ? top : 0;
                at->wire.width = width;
                at->type = type;
                weft_list_free(&names);
                return true;
            }
        }
    return fail_lacking(at->text, before, "member", name, &names, error);
}

// "[I]", "[LEFT:RIGHT]" or "[LOW+:COUNT]".
static bool take_indices(selection *at, bounds *wanted) {
    int first = 0, second = 0, length = 0;
    if (sscanf(at->rest, "[%9d +:%9d ]%n", &first, &second, &length) == 2 && length && second > 0)
        *wanted = (bounds){(int64_t)first + second - 1, first};
    else if (sscanf(at->rest, "[%9d :%9d ]%n", &first, &second, &length) == 2 && length)
        *wanted = (bounds){first, second};
    else if (sscanf(at->rest, "[%9d ]%n", &first, &length) == 1 && length)
        *wanted = (bounds){first, first};
    else
        return false;
    at->rest += length;
    return true;
}

static bool select_indices(selection *at, weft_error *error) {
    const int before = (int)(at->rest - at->text);
    bounds wanted;
    if (!take_indices(at, &wanted))
        return weft_fail(error, WEFT_EXIT_BAD_INPUT,
                         "'%.200s' is not a port, a member such as a.valid, or bits such as "
                         "data[7:0]; in {...}, put quotes around a name with brackets",
                         at->text);
    const bounds range = is_array(at->type) || weft_xml_is(at->type, "basicdtype")
                             ? bounds_of(at->type)
                             : (bounds){at->wire.width - 1, 0};
    const int64_t below = lowest(wanted) - lowest(range), count = count_of(wanted);
    const int64_t above = count_of(range) - below - count;
    if (below < 0 || above < 0)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "'%s' lies outside %.*s[%lld:%lld]", at->text,
                         before, at->text, (long long)range.left, (long long)range.right);
    const bool ascends = range.left < range.right && !weft_xml_is(at->type, "unpackarraydtype");
    const int64_t stride = at->wire.width / count_of(range);
    at->wire.offset += (int)((ascends ? above : below) * stride);
    at->wire.width = (int)(count * stride);
    at->type = is_array(at->type) && count == 1 ? weft_element_type(at->netlist, at->type) : NULL;
    return true;
}

bool weft_netlist_select(const weft_netlist *netlist, const char *text, weft_wire *wire,
                         weft_error *error) {
    selection at = {.netlist = netlist, .text = text, .rest = text};
    bool ok = select_port(&at, error);
    while (ok && *(at.rest += strspn(at.rest, " ")))
        ok = (*at.rest == '.' ? select_member : select_indices)(&at, error);
    *wire = at.wire;
    return ok;
}
