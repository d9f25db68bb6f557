// A design as Verilator has elaborated it, from its XML: modules, types and the top's ports.
#ifndef WEFT_BLOCK_DESIGN_NETLIST_H
#define WEFT_BLOCK_DESIGN_NETLIST_H

#include <stdint.h>
#include <stdio.h>

#include "golden/fibertree/vector.h"
#include "harness/block/design/xml.h"

enum { WEFT_MAX_PORT_BITS = 1 << 20 }; // of all ports together

// Some bits of the testbench's inputs or of its outputs, which each hold all ports end to end.
typedef struct {
    int offset, width; // a width of 0 is none
    bool is_input;
} weft_wire;

typedef struct {
    const char *name;
    const weft_xml *type;
    weft_wire wire; // none for an inout, or a type that has no bits
} weft_port;

typedef struct {
    weft_xml *root;
    const weft_xml *top;
    weft_vector types; // const weft_xml *, by their ids
    weft_port *ports;
    int port_count, input_bits, output_bits;
} weft_netlist;

// Free the netlist after a failure too.
bool weft_netlist_read(weft_netlist *netlist, const char *path, weft_error *error);
void weft_netlist_free(weft_netlist *netlist);

// NULL if there is none.
const weft_xml *weft_netlist_module(const weft_netlist *netlist, const char *name);
const weft_xml *weft_netlist_parameter(const weft_netlist *netlist, const char *name);
// The low 64 bits of a <const>, extended by its sign if it has one.
int64_t weft_constant_value(const weft_xml *constant);

// Of a variable or an expression, with typedefs and enums seen through.
const weft_xml *weft_type_of(const weft_netlist *netlist, const weft_xml *node);
// Of an array's elements, or of a member.
const weft_xml *weft_element_type(const weft_netlist *netlist, const weft_xml *type);
// An unpacked array counts as its elements end to end, from the lowest index. 0 if it has no bits.
int64_t weft_type_width(const weft_netlist *netlist, const weft_xml *type);
// Prints the unpacked indices that lead to `*bit`, which becomes a place in that element. With a
// NULL `bit` it prints their ranges. Returns the element's type.
const weft_xml *weft_print_unpacked(FILE *stream, const weft_netlist *netlist, const weft_xml *type,
                                    int64_t *bit);

// Finds a port or a part of one, such as "a.lane[1].tag[3:0]". A failure is bad input.
bool weft_netlist_select(const weft_netlist *netlist, const char *text, weft_wire *wire,
                         weft_error *error);

#endif
