#include "harness/block/design/testbench.h"

#include <string.h>

// With more than 64 bits, Verilator always keeps a port as an array of words.
enum { SPARE_BITS = 96 };

static void connect_port(FILE *stream, const weft_netlist *netlist, int number) {
    const weft_port *port = &netlist->ports[number];
    const weft_xml *element = port->type;
    fputs("  logic ", stream);
    while (weft_xml_is(element, "unpackarraydtype"))
        element = weft_element_type(netlist, element);
    const int width = (int)weft_type_width(netlist, element);
    fprintf(stream, "[%d:0] port_%d", width - 1, number);
    weft_print_unpacked(stream, netlist, port->type, NULL);
    fputs(";\n", stream);
    for (int first = 0; first < port->wire.width; first += width) {
        const int offset = port->wire.offset + first;
        if (port->wire.is_input)
            fprintf(stream, "  assign port_%d", number);
        else
            fprintf(stream, "  assign outs[%d+:%d] = port_%d", offset, width, number);
        weft_print_unpacked(stream, netlist, port->type, &(int64_t){first});
        if (port->wire.is_input)
            fprintf(stream, " = ins[%d+:%d]", offset, width);
        fputs(";\n", stream);
    }
}

static void instantiate(FILE *stream, const weft_design_sources *sources,
                        const weft_netlist *netlist) {
    fprintf(stream, "  %s #(", sources->top);
    for (size_t index = 0; index < sources->parameters.count; index++) {
        const char *setting = sources->parameters.at[index], *sign = strchr(setting, '=');
        fprintf(stream, "%s.%.*s(%s)", index ? ", " : "", (int)(sign - setting), setting, sign + 1);
    }
    fputs(") " WEFT_DUT " (", stream);
    for (int number = 0; number < netlist->port_count; number++) {
        fprintf(stream, "%s\n    .\\%s (", number ? "," : "", netlist->ports[number].name);
        if (netlist->ports[number].wire.width > 0)
            fprintf(stream, "port_%d", number);
        fputc(')', stream);
    }
    fputs(");\n", stream);
}

void weft_write_testbench(FILE *stream, const weft_design_sources *sources,
                          const weft_netlist *netlist, const weft_gated_clocks *gates) {
    fprintf(stream,
            "/* verilator tracing_off */\n"
            "module " WEFT_TESTBENCH " (input wire [%d:0] ins, output wire [%d:0] outs);\n",
            netlist->input_bits + SPARE_BITS,
            weft_edges_wire(netlist, gates->count).offset + SPARE_BITS);
    for (int number = 0; number < netlist->port_count; number++)
        if (netlist->ports[number].wire.width > 0)
            connect_port(stream, netlist, number);
    for (int gate = 0; gate < gates->count; gate++)
        fprintf(stream,
                "  wire gate_%1$d = %2$s;\n"
                "  logic [63:0] edges_%1$d = 0;\n"
                "  always @(posedge gate_%1$d) edges_%1$d <= edges_%1$d + 1;\n"
                "  assign outs[%3$d+:64] = edges_%1$d;\n",
                gate, gates->at[gate].signal, weft_edges_wire(netlist, gate).offset);
    fprintf(stream, "  /* verilator tracing_on */\n  wire signed [31:0] cycle = ins[%d+:32];\n",
            weft_cycle_wire(netlist).offset);
    instantiate(stream, sources, netlist);
    fputs("endmodule\n", stream);
}
