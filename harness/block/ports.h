// Joins the names in a block's file to the ports of its design.
#ifndef WEFT_BLOCK_PORTS_H
#define WEFT_BLOCK_PORTS_H

#include "harness/block/block.h"

typedef enum { WEFT_INPUT = 1, WEFT_OUTPUT = 2 } weft_direction;

// `field` must be there, and name a port of one of `directions` with at most `most_bits`. No bit
// of an input may be named twice.
bool weft_bind_port(weft_user_block *block, const weft_field *field, unsigned directions,
                    int most_bits, weft_wire *wire, weft_error *error);
// For a port that a block may lack.
bool weft_says_none(const weft_field *field);
// Entry `index` of a mapping whose keys are the user's own. Returns NULL if the key is not a text.
const char *weft_mapping_entry(const weft_field *mapping, size_t index, weft_field *value,
                               weft_error *error);
bool weft_check_identifier(const weft_field *field, const char *name, weft_error *error);

// `settings` is the mapping under `reference`, or absent.
bool weft_read_streams(weft_user_block *block, const weft_field *streams,
                       const weft_field *settings, weft_error *error);

#endif
