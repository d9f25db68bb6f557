// What the host knows of each dataflow: one row, in harness/engine/NAME/engine.c. The table is
// WEFT_DATAFLOWS in golden/job/dataflow.h, which also has what a dataflow allows, and its options.
#ifndef WEFT_HARNESS_ENGINE_ENGINE_H
#define WEFT_HARNESS_ENGINE_ENGINE_H

#include <math.h>

#include "golden/job/conv.h"
#include "golden/job/dataflow.h"
#include "golden/job/latencies.h"
#include "harness/engine/breaker.h"
#include "harness/engine/fitted.h"

// What the slots of one read of an operand buffer are like.
enum { WEFT_ALL_RAW, WEFT_SOME_PACKED, WEFT_ALL_PACKED, WEFT_FETCH_KINDS };

typedef struct {
    double with[WEFT_FETCH_KINDS];
} weft_fetch_cycles;

// How an operand's non-zeros fall, if they do at random.
typedef struct {
    double density;
    // For each number of slots: the chance of each kind of fetch, and that of any non-zero.
    double kinds[WEFT_MAX_ARRAY_SIDE + 1][WEFT_FETCH_KINDS], occupied[WEFT_MAX_ARRAY_SIDE + 1];
} weft_sparsity;

weft_sparsity weft_sparsity_of(double density);

enum { WEFT_STRIP_SIZES = 5 };

// What the planner has worked out of a blocking, all of it averages.
typedef struct {
    weft_array array;
    weft_geometry geometry;
    const weft_sparsity *input, *weight;
    weft_fetch_cycles input_fetch, weight_fetch;
    double strips[WEFT_STRIP_SIZES]; // the share whose pixels round up to 2^index
    double tiles;                    // in a block
    double parts;                    // blocks in a sum
    double store_cycles;             // that a block's results take on the bus
} weft_blocking_facts;

// About what a tile takes, if its operands are there.
typedef struct {
    double dense, skipping;
} weft_tile_cycles;

// In doubles, as the products of a bad descriptor's fields fit no integer.
typedef struct {
    double images, lines, pixels, groups, filters, filter_lines, taps, channels;
} weft_block_size;

typedef struct {
    // The planner's cost, in constant time. It need only rank blockings.
    weft_tile_cycles (*tile_cycles)(const weft_descriptor *d, const weft_blocking_facts *facts);
    // Then a tile of that cost is a strip and one filter, whose slices the weights' readers share.
    bool takes_filters_singly;
    int fetched_lanes; // of a run, in one read of the buffers
    // These set any fields of the dataflow's own for the block sizes, and may be NULL. The first is
    // false if no such block fits; the second is for random blockings.
    bool (*lay_out)(weft_descriptor *d, weft_array array);
    void (*draw_layout)(weft_descriptor *d, weft_random *random);
    // Adds descriptors that break the dataflow's limits on a block.
    void (*break_limits)(weft_breaker *breaker);

    // For the watchdog: more cycles than the engine can spend on a block.
    double (*most_block_cycles)(const weft_block_size *block, const weft_descriptor *d,
                                weft_array array);
    // It does the MACs that meet no padding, and may do others that belong to no result.
    bool skips_padding;
    // In events, a reader is a PE row, or the number of rows plus a PE column.
    bool rows_and_columns_read;

    // From fitted_area.h and fitted_energy.h. With NULL, a dataflow has no estimate.
    weft_area (*area)(weft_array array);
    const weft_fitted_entry *energy;
} weft_host_engine;

#define WEFT_DECLARE_HOST_ENGINE(code, name) extern const weft_host_engine weft_##name##_host;
WEFT_DATAFLOWS(WEFT_DECLARE_HOST_ENGINE)

const weft_host_engine *weft_host_engine_of(weft_array array);

// Parts for the rows.

// The runs of one filter line, for a tile of `columns` filters.
weft_block_runs weft_runs_in_tile(const weft_descriptor *d, int columns);
// The slices of such a tile. A run takes at least `unskipped`, and then the share `live` of all of
// its own.
double weft_slices_in_tile(const weft_descriptor *d, int columns, int unskipped, double live);
// The products in a block's part of a sum.
double weft_macs_in_tile(const weft_descriptor *d, const weft_blocking_facts *facts);
// The least cycles for a tile that the tile builder and the drain allow an array with one sum in
// each PE, which has a tile's sums `delay` cycles after the drain has made room for them.
double weft_tile_interval(const weft_descriptor *d, const weft_blocking_facts *facts, int delay);
// `most_block_cycles` of an engine that works tile by tile, a slice at a time.
double weft_most_tiled_cycles(const weft_block_size *block, const weft_descriptor *d,
                              weft_array array);

enum { WEFT_TILE_OVERHEAD_CYCLES = 32 };

// fmax() and fmin() are calls into the library, which a search would spend most of its time in.
static inline double weft_greater(double a, double b) {
    return a > b ? a : b;
}

static inline double weft_lesser(double a, double b) {
    return a < b ? a : b;
}

// The cycles of two units with a queue between them. Where they take about as long, now one waits
// and now the other.
static inline double weft_coupled(double a, double b) {
    const double a4 = a * a * a * a, b4 = b * b * b * b;
    return sqrt(sqrt(sqrt(a4 * a4 + b4 * b4)));
}

static inline double weft_within_buffer(double coordinates) {
    return coordinates < WEFT_MAX_BUFFER_BYTES ? coordinates : WEFT_MAX_BUFFER_BYTES;
}

#endif
