// What the loader and the storer spend on a block, from averages.
#ifndef WEFT_DRIVER_TRANSFER_H
#define WEFT_DRIVER_TRANSFER_H

#include "harness/driver/blocking.h"

typedef struct {
    double bytes; // on the bus
    double bus;   // cycles for which they hold the memory
    double unit;  // cycles of the loader or the storer, were the memory's bandwidth no limit
} weft_transfer;

// The formats worth trying for an operand: `given` alone, or with `is_free` also those that may be
// faster. `given` is then the smallest.
weft_storage_list weft_storages_for(const weft_tensor *tensor, weft_format given, bool is_free,
                                    weft_array array);

// From a unit's request until it has the memory's answer.
double weft_trip_cycles(const weft_planning *planning);
// For which so many bytes keep the memory busy.
double weft_bus_cycles(double bytes, const weft_planning *planning);
// Of the input's or the weights' box, which lies in a tensor of `size` coordinates.
weft_transfer weft_load_transfer(const weft_box *box, int64_t size, const weft_storage *storage,
                                 const weft_planning *planning);
// Of a block's bias, multipliers and shifts.
weft_transfer weft_constants_transfer(const weft_descriptor *d, const weft_planning *planning);
// Whether a strip's results take all of the output buffer, so that they are drained and packed by
// turns.
bool weft_has_long_strips(const weft_descriptor *d);
// Of all the job's results.
weft_transfer weft_store_transfer(const weft_descriptor *d, const weft_planning *planning);
// What follows the last block if the results must be read back to be compressed.
weft_transfer weft_staging_transfer(const weft_descriptor *d, const weft_planning *planning);

#endif
