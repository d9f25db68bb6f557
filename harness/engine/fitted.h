// What `make area-table` and `make power-table` measure of a dataflow, and write into its folder.
#ifndef WEFT_HARNESS_ENGINE_FITTED_H
#define WEFT_HARNESS_ENGINE_FITTED_H

#include "golden/fibertree/bits.h"
#include "golden/job/banks.h"

// As docs/synthesis.md divides the chip.
typedef enum {
    WEFT_UNIT_PE,
    WEFT_UNIT_ENGINE,
    WEFT_UNIT_BUFFER,
    WEFT_UNIT_ATTENTION,
    WEFT_UNIT_LOAD,
    WEFT_UNIT_STORE,
    WEFT_UNIT_CONTROL,
    WEFT_UNIT_COUNT,
} weft_unit;

// In square millimetres.
typedef struct {
    double logic[WEFT_UNIT_COUNT], rams[WEFT_UNIT_COUNT];
} weft_area;

// A list of them ends with `{0}`.
typedef struct {
    int ports, width, words;
    double area;
} weft_ram_macro;

// The least that one kind of macro takes, side by side and stacked.
static inline double weft_ram_area(const weft_ram_macro *macro, int ports, int width,
                                   int64_t words) {
    double least = 0;
    for (; macro->ports; macro++) {
        const int64_t count = ((width - 1) / macro->width + 1) * ((words - 1) / macro->words + 1);
        const double area = (double)count * macro->area;
        if (macro->ports >= ports && (least == 0 || area < least))
            least = area;
    }
    return least;
}

// These two serve the terms of scripts/synth/area_terms.py.
static inline int weft_operand_banks(weft_array array, int readers) {
    return 1 << weft_banks_for(array, readers, 0).bits;
}

static inline int weft_power_of_two_from(int count) {
    return count > 1 ? weft_banks_of_one_parity(count) : 1;
}

// Of the energy table. A list of them ends with `{0}`.
typedef struct {
    const char *name;
    double picojoules;
} weft_fitted_entry;

#endif
