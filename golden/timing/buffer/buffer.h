// The input buffer or the weight buffer, as an engine reads it.
#ifndef WEFT_TIMING_BUFFER_BUFFER_H
#define WEFT_TIMING_BUFFER_BUFFER_H

#include "golden/job/banks.h"
#include "golden/timing/links.h"
#include "golden/timing/source.h"

enum { WEFT_BUFFER_SLOTS = WEFT_MAX_BUFFER_BYTES / WEFT_SLICE };

// What a reader sees of a slice. Lane i stands for the coordinate at `address` + i.
typedef struct {
    int32_t address;
    uint32_t lanes;   // those that it reads
    uint32_t nonzero; // among them; weft_read_views() fills this in
    uint32_t cover;   // those that a dense array multiplies: padding too
} weft_view;

// What a fetch takes of one buffer, and the non-zeros that each part brings to each reader.
typedef struct {
    weft_rounds rounds;
    uint8_t payloads[WEFT_MAX_PARTS][WEFT_MAX_ARRAY_SIDE];
} weft_reading;

// An engine makes the same fetches again and again, such as a strip's for each of its tiles. So the
// latest are kept with their outcome, until the box changes.
enum { WEFT_KNOWN_FETCHES = 256, WEFT_FETCH_HASH_BITS = 12 };

typedef struct {
    int readers;
    weft_reading reading;
    weft_view views[WEFT_MAX_ARRAY_SIDE];
} weft_known_fetch;

typedef struct {
    int64_t count; // since the box was taken
    unsigned last; // that was wanted
    uint8_t by_hash[1 << WEFT_FETCH_HASH_BITS];
    weft_known_fetch latest[WEFT_KNOWN_FETCHES];
} weft_known_fetches;

// The box that was taken last. An engine uses it through the functions below.
typedef struct {
    const weft_context *job;
    weft_buffer *loads;
    const weft_source *sources; // of each target
    int bank_shift;
    bool packs; // the engine sets this

    weft_target target;
    uint32_t nonzero[WEFT_BUFFER_SLOTS + 2];
    uint8_t slots[WEFT_BUFFER_SLOTS]; // each a weft_slot
    // A bit for each slot that is not empty. A smaller buffer's bits repeat, as its addresses wrap.
    uint64_t occupied[WEFT_BUFFER_SLOTS / WEFT_WORD_BITS];
    int32_t *values, *indices; // only for events: of each coordinate, and its place in the tensor
    weft_known_fetches *known;
} weft_operand_buffer;

// Takes the block's box of `target` in `*cycle`, or once it is filled. False if that is not known
// yet.
bool weft_take_operand(weft_operand_buffer *buffer, const weft_block *block, weft_target target,
                       int64_t *cycle);

// The same for a box that the engine knows to be filled. The loader does not get a half back.
void weft_hold_operand(weft_operand_buffer *buffer, const weft_block *block, weft_target target);

// One fetch: fills in each reader's `nonzero`, and counts the words that are read. What it gives
// lasts until the next fetch.
const weft_reading *weft_read_parts(const weft_operand_buffer *buffer, weft_view *views,
                                    int readers);
// The same for an engine that takes whole slices. Gives the bank cycles.
int64_t weft_read_views(const weft_operand_buffer *buffer, weft_view *views, int readers);

// Whether each of the 64 slots from `first` on is not empty. Addresses wrap at the buffer's
// end.
static inline uint64_t weft_occupied_from(const weft_operand_buffer *buffer, uint64_t first) {
    const uint64_t parts = WEFT_BUFFER_SLOTS / WEFT_WORD_BITS, bit = first % WEFT_WORD_BITS;
    const uint64_t low = buffer->occupied[first / WEFT_WORD_BITS % parts];
    const uint64_t high = buffer->occupied[(first / WEFT_WORD_BITS + 1) % parts];
    return low >> bit | high << 1 << (WEFT_WORD_BITS - 1 - bit);
}

// The rest is only for events.

// Each lane's value and its index in the tensor; 0 and -1 for a lane that is not read.
typedef struct {
    int32_t values[WEFT_SLICE], indices[WEFT_SLICE];
} weft_lanes;

// Tells `project` for a view that is fetched in `cycle`, and gives its lanes.
void weft_tell_view(const weft_operand_buffer *buffer, int reader, const weft_view *view,
                    int64_t cycle, weft_lanes *lanes);
// Tells `operand` for each lane, numbered from `first_lane`.
void weft_tell_operands(const weft_operand_buffer *buffer, int reader, const weft_lanes *lanes,
                        int first_lane, int64_t cycle);

#endif
