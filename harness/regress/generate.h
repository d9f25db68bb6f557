// Draws cases. Each depends only on the seed, its number and the pins.
#ifndef WEFT_REGRESS_GENERATE_H
#define WEFT_REGRESS_GENERATE_H

#include "harness/regress/case.h"

// What all cases share.
typedef struct {
    uint64_t seed;
    weft_options options;    // those that are given are not drawn
    bool has_op, is_network; // --op names a layer's op, or networks
    weft_layer_op op;
} weft_pins;

// The array of the first cases, and the one that shrinking moves to. It builds in seconds.
#define WEFT_FIRST_ARRAY ((weft_array){.rows = 2, .columns = 4})

enum { WEFT_MAX_CHOICES = 16 };

typedef struct {
    int count;
    char words[WEFT_MAX_CHOICES][sizeof((weft_option_value *)0)->text];
} weft_choices;

// The values of an option that has a list of them; none for any other.
weft_choices weft_option_choices(weft_option option);
// Whether it can make a difference to the case.
bool weft_option_applies(weft_option option, const weft_case *c);

// Fails if no case can have all the pins.
bool weft_check_pins(const weft_pins *pins, weft_error *error);
// Fills only the op and the options, which is enough to know the case's model.
void weft_draw_options(const weft_pins *pins, int64_t number, weft_case *c);
weft_case weft_draw_case(const weft_pins *pins, int64_t number);

#endif
