// What limits a layer, from its counters alone.
#ifndef WEFT_REPORT_LIMIT_H
#define WEFT_REPORT_LIMIT_H

#include "harness/report/figures.h"

typedef struct {
    const char *unit;      // as reports name it; NULL without counters
    const char *statement; // such as "The decoder limits it"
    const char *evidence;  // which `share` completes, and then `whole`
    const char *whole;
    double share;
} weft_limit;

// The busiest of the array, the memory, the decoder, the drain and the packer, unless the array
// waits longer still for a reason that none of them explains. The array is busy whenever it is
// neither starved nor blocked, and is named after what it spends that time on.
weft_limit weft_limit_of(const weft_figures *figures);

// A layer's `limit`: the unit, its share, and the busy shares of all.
json_t *weft_json_limit(const weft_figures *figures);

#endif
