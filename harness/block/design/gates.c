#include "harness/block/design/gates.h"

#include <stdlib.h>
#include <string.h>

#include "harness/block/design/nets.h"

enum { MAX_COPIES = 1000 }; // ends a loop of them

typedef struct {
    weft_design_nets nets;
    const weft_net *clock;
    int64_t clock_bit;
    int visit;
} search;

// Where a clock comes from: a bit of a net, or else an expression after `posedge`.
typedef struct {
    weft_net *net;
    int64_t bit;
    weft_term logic;
} origin;

static bool has_bit(const weft_net_driver *driver, int64_t bit) {
    return bit >= driver->offset && bit < driver->offset + driver->width;
}

static bool reads_clock(search *run, weft_term term);

// A `bit` of -1 is any.
static bool net_reads_clock(search *run, weft_net *net, int64_t bit) {
    if (net == run->clock)
        return bit < 0 || bit == run->clock_bit;
    if (net->visit == run->visit)
        return false;
    net->visit = run->visit;
    const weft_net_driver *drivers = net->drivers.items;
    for (int64_t index = 0; index < net->drivers.length; index++)
        if ((bit < 0 || has_bit(&drivers[index], bit)) && reads_clock(run, drivers[index].source))
            return true;
    return false;
}

static bool reads_clock(search *run, weft_term term) {
    weft_net *net = weft_net_named(&run->nets, term);
    if (net)
        return net_reads_clock(run, net, -1);
    WEFT_EACH_CHILD(child, term.node)
        if (reads_clock(run, (weft_term){child, term.scope}))
            return true;
    return false;
}

// Goes through what only moves or inverts a bit, to a variable. NULL if there is logic on the way.
static weft_net *copied_net(const search *run, weft_term term, int64_t *bit) {
    const weft_design_nets *nets = &run->nets;
    for (;;) {
        const weft_xml *node = term.node, *first = weft_xml_child(node, 0),
                       *second = weft_xml_child(node, 1);
        const int64_t width = first ? weft_term_width(nets, first) : 0;
        term.node = first;
        if (weft_xml_is(node, "sel arraysel") && weft_select_offset(nets, node) >= 0) {
            *bit += weft_select_offset(nets, node);
        } else if (weft_xml_is(node, "replicate") && width > 0) {
            *bit %= width;
        } else if (weft_xml_is(node, "concat") && *bit < weft_term_width(nets, second)) {
            term.node = second;
        } else if (weft_xml_is(node, "concat")) {
            *bit -= weft_term_width(nets, second);
        } else if (!weft_xml_is(node, "not lognot extend") || *bit >= width) {
            return weft_net_named(nets, (weft_term){node, term.scope});
        }
    }
}

static void print_bit(FILE *stream, const search *run, const weft_net *net, int64_t bit,
                      bool is_code) {
    const weft_netlist *netlist = run->nets.netlist;
    const char *name = weft_xml_get(net->var, "name");
    if (is_code) // any name may be escaped
        fprintf(stream, "1'(" WEFT_DUT ".%.*s\\%s ", (int)(strlen(net->path) - strlen(name)),
                net->path, name);
    else
        fputs(net->path, stream);
    const weft_xml *element =
        weft_print_unpacked(stream, netlist, weft_type_of(netlist, net->var), &bit);
    const long long right = strtoll(weft_xml_get(element, "right"), NULL, 10);
    if (is_code)
        fprintf(stream, " >> %lld)", (long long)bit);
    else if (weft_type_width(netlist, element) > 1)
        fprintf(stream, "[%lld]",
                strtoll(weft_xml_get(element, "left"), NULL, 10) < right ? right - bit
                                                                         : right + bit);
}

// Returns false unless it is logic on single bits.
static bool print_logic(FILE *stream, const search *run, weft_term term, bool is_code,
                        bool is_inner) {
    const weft_xml *node = term.node;
    if (weft_xml_is(node, "not lognot")) {
        fputc('~', stream);
        return print_logic(stream, run, (weft_term){node->first, term.scope}, is_code, true);
    }
    int64_t bit = 0;
    const weft_net *net = copied_net(run, term, &bit);
    if (net)
        print_bit(stream, run, net, bit, is_code);
    if (net || !weft_xml_is(node, "and logand or logor xor cond"))
        return net && weft_term_width(&run->nets, node) == 1;
    bool ok = true;
    fputs(is_inner ? "(" : "", stream);
    WEFT_EACH_CHILD(operand, node) {
        ok = ok && print_logic(stream, run, (weft_term){operand, term.scope}, is_code, true);
        fputs(!operand->next                    ? ""
              : weft_xml_is(node, "and logand") ? " & "
              : weft_xml_is(node, "or logor")   ? " | "
              : weft_xml_is(node, "xor")        ? " ^ "
              : operand == node->first          ? " ? "
                                                : " : ",
              stream);
    }
    fputs(is_inner ? ")" : "", stream);
    return ok;
}

// NULL if it cannot be written, or without memory.
static char *describe(const search *run, origin from, bool is_code) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return NULL;
    if (from.net)
        print_bit(stream, run, from.net, from.bit, is_code);
    const bool ok = from.net || print_logic(stream, run, from.logic, is_code, false);
    if (fclose(stream) == 0 && ok)
        return text;
    free(text);
    return NULL;
}

static void add_name(weft_list *names, const search *run, origin from) {
    char *name = describe(run, from, false);
    if (name)
        weft_list_add_once(names, name);
    free(name);
}

// One step toward the origin. Returns false at the origin itself.
static bool follow_copy(const search *run, origin *from) {
    const weft_net_driver *drivers = from->net->drivers.items, *only = NULL;
    for (int64_t index = 0; index < from->net->drivers.length; index++)
        if (has_bit(&drivers[index], from->bit)) {
            if (only || drivers[index].is_conditional)
                return false;
            only = &drivers[index];
        }
    int64_t bit = only ? only->first + from->bit - only->offset : 0;
    weft_net *net = only ? copied_net(run, only->source, &bit) : NULL;
    if (net)
        *from = (origin){.net = net, .bit = bit};
    return net != NULL;
}

static origin trace_back(const search *run, weft_term edge, weft_list *names) {
    origin from = {.logic = edge};
    from.net = copied_net(run, edge, &from.bit);
    int copies = 0;
    do
        add_name(names, run, from);
    while (from.net && copies++ < MAX_COPIES && follow_copy(run, &from));
    return from;
}

static size_t depth_of(const char *name) {
    size_t dots = 0;
    for (; *name; name++)
        dots += *name == '.';
    return dots;
}

// Takes over `signal`.
static weft_gated_clock *gate_of(weft_gated_clocks *gates, char *signal, weft_error *error) {
    for (int gate = 0; gate < WEFT_MAX_BLOCK_GATES && gates->at[gate].signal; gate++)
        if (strcmp(gates->at[gate].signal, signal) == 0) {
            free(signal);
            return &gates->at[gate];
        }
    if (gates->count < WEFT_MAX_BLOCK_GATES) {
        gates->at[gates->count].signal = signal;
        return &gates->at[gates->count++];
    }
    free(signal);
    weft_fail(error, WEFT_EXIT_BAD_INPUT, "a block may have at most %d gated clocks",
              WEFT_MAX_BLOCK_GATES);
    return NULL;
}

static bool add_gate(weft_gated_clocks *gates, const search *run, origin from,
                     const weft_list *names, weft_error *error) {
    char *signal = describe(run, from, true);
    if (!signal) {
        fputs("note: a gated clock is not counted, as its `posedge` is of more than logic on "
              "single bits; give it a wire of its own\n",
              stderr);
        return true;
    }
    weft_gated_clock *gate = gate_of(gates, signal, error);
    if (!gate)
        return false;
    for (size_t index = names->count; index-- > 0;) {
        if (weft_list_has(&gate->names, names->at[index]))
            continue;
        const char *name = weft_list_add(&gate->names, "%s", names->at[index]);
        if (!gate->name || depth_of(name) < depth_of(gate->name))
            gate->name = name;
    }
    return (gate->name && !gate->names.lacks_memory) || weft_fail_no_memory(error);
}

static bool add_edge(weft_gated_clocks *gates, search *run, weft_term edge, weft_error *error) {
    weft_list names = {0};
    const origin from = trace_back(run, edge, &names);
    bool ok = true;
    run->visit++;
    if (from.net == run->clock && from.bit == run->clock_bit) {
        for (size_t index = 0; index < names.count; index++)
            weft_list_add_once(&gates->ungated, names.at[index]);
    } else if (from.net ? net_reads_clock(run, from.net, from.bit) : reads_clock(run, edge)) {
        ok = add_gate(gates, run, from, &names, error);
    }
    weft_list_free(&names);
    return ok;
}

static void find_clock(search *run, weft_wire clock) {
    const weft_netlist *netlist = run->nets.netlist;
    const weft_net_scope *top = run->nets.scopes;
    while (top->older)
        top = top->older;
    const weft_port *port = netlist->ports;
    WEFT_EACH_CHILD(var, netlist->top) {
        if (!weft_xml_is(var, "var") || !*weft_xml_get(var, "dir"))
            continue;
        const weft_wire wire = port++->wire;
        if (wire.is_input && clock.offset >= wire.offset &&
            clock.offset < wire.offset + wire.width) {
            run->clock = weft_net_named(&run->nets, (weft_term){var, top});
            run->clock_bit = clock.offset - wire.offset;
        }
    }
}

static int compare_gates(const void *a, const void *b) {
    return strverscmp(((const weft_gated_clock *)a)->name, ((const weft_gated_clock *)b)->name);
}

bool weft_find_gated_clocks(weft_gated_clocks *gates, const weft_netlist *netlist, weft_wire clock,
                            weft_error *error) {
    *gates = (weft_gated_clocks){0};
    if (clock.width == 0)
        return true;
    gates->at = calloc(WEFT_MAX_BLOCK_GATES, sizeof *gates->at);
    search run = {0};
    if (!gates->at || !weft_design_nets_read(&run.nets, netlist)) {
        weft_design_nets_free(&run.nets);
        return weft_fail_no_memory(error);
    }
    find_clock(&run, clock);
    bool ok = true;
    for (int64_t index = 0; ok && index < run.nets.edges.length; index++)
        ok = add_edge(gates, &run, ((const weft_term *)run.nets.edges.items)[index], error);
    if (ok)
        qsort(gates->at, (size_t)gates->count, sizeof *gates->at, compare_gates);
    weft_design_nets_free(&run.nets);
    return ok;
}

void weft_gated_clocks_free(weft_gated_clocks *gates) {
    for (int index = 0; index < gates->count; index++) {
        weft_list_free(&gates->at[index].names);
        free(gates->at[index].signal);
    }
    free(gates->at);
    weft_list_free(&gates->ungated);
    *gates = (weft_gated_clocks){0};
}
