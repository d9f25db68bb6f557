// Items on an output's wires: reads them, compares them and puts them in words.
#ifndef WEFT_BLOCK_ITEMS_H
#define WEFT_BLOCK_ITEMS_H

#include "harness/block/script.h"

weft_item weft_read_item(weft_block_pins pins, const weft_stream *stream);
// Only in what `expected` cares about.
bool weft_item_agrees(const weft_stream *stream, const weft_item *seen, const weft_item *expected);

typedef struct {
    char text[400];
} weft_item_text;

// Such as "{coordinate 3, a 1, b -2, last}" or "{end}".
weft_item_text weft_describe_item(const weft_stream *stream, const weft_item *item);

#endif
