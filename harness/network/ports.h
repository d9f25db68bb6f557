// What inputs and outputs share.
#ifndef WEFT_NETWORK_PORTS_H
#define WEFT_NETWORK_PORTS_H

#include "harness/network/reader.h"

// `type`, which is left alone if absent.
bool weft_parse_port_type(const weft_node_reader *reader, weft_port_type *type);

// How far the port's integers lie above its node's.
static inline int32_t weft_port_offset(const weft_network_port *port) {
    return port->type == WEFT_PORT_UINT8 ? -INT8_MIN : 0;
}

// Walks the source's stream, with indices into the source as transposed by `order`.
weft_walk weft_stream_walk(const weft_tensor_source *source, const weft_rank_order *order);

#endif
