// The storer, which takes sums from the engine to memory: drain, packer, finisher, encoder and
// write port.
#ifndef WEFT_TIMING_STORE_STORER_H
#define WEFT_TIMING_STORE_STORER_H

#include "golden/job/dataflow.h"
#include "golden/timing/links.h"
#include "golden/timing/memory.h"

typedef struct {
    int64_t address, beats;
    int64_t closed; // the cycle of the fragment that ended it
    bool last, ends_scores, ends_staging;
} weft_burst;

typedef enum {
    WEFT_ENCODE_POINT,
    WEFT_ENCODE_TAKE,
    WEFT_ENCODE_MASK,
    WEFT_ENCODE_VALUES,
    WEFT_ENCODE_ENTRY,
    WEFT_ENCODE_END_SEGMENT,
    WEFT_ENCODE_FLUSH,
    WEFT_ENCODE_FINISH,
    WEFT_ENCODE_DONE,
} weft_encode_step;

// Which results are zero decides the cycles, so the model has to compute them.
typedef struct {
    int32_t *results, zero_point;
    uint8_t *image; // only while events are wanted
    bool started;
    weft_timeline offered, taken; // of the packer's beats, unless the result is staged

    weft_encode_step step;
    int64_t free;
    int64_t word, lane;    // the open word's first coordinate, and how far the step has got in it
    int64_t next, entries; // of rle: the coordinate after the last entry, and those of the group
    int64_t group_bytes;   // stored of that group
    int64_t pointers, offset; // stored so far, and of the next byte
    int64_t written;          // the offset up to which bytes have gone into beats
} weft_encoder;

// Only for events: a beat's bytes, and the index of the result in each, or -1.
typedef struct {
    int16_t bytes[WEFT_MAX_BUS_BYTES]; // -1 where the strobe is low
    int64_t outputs[WEFT_MAX_BUS_BYTES];
} weft_told_beat;

typedef struct {
    int64_t address;
    uint64_t strobes;
    bool ends_burst, last;
} weft_waiting_beat;

enum { WEFT_MAX_FINISHER_BEATS = WEFT_FINISHER_BYTES / WEFT_MIN_BUS_BYTES };

typedef struct {
    weft_beat_reads *reads;
    int64_t table_beats, opened;
    weft_waiting_beat beats[WEFT_MAX_FINISHER_BEATS];
    weft_timeline completed, finished; // of beats
    int64_t free;
    weft_told_beat *told; // of each of `beats`
} weft_finisher;

// The packer and the encoder may act in the same cycles. These are the cycles of the one that is
// ahead, which the other has not reached.
enum { WEFT_MOST_AHEAD = 1024 }; // more steps than either takes over the beats between them
typedef struct {
    bool of_encoder;
    int64_t passed, count;
    int64_t cycles[WEFT_MOST_AHEAD];
} weft_overlap;

typedef struct {
    const weft_context *job;
    weft_queue *drain_blocks, *write_blocks;
    weft_sums *sums;
    weft_buffer *constants, *scores;
    weft_factor_queue *factors;
    weft_timeline *scores_answered; // of blocks of spilled scores
    weft_beats *read_back;
    weft_memory_state *memory;
    const weft_operator_values *values;
    weft_geometry geometry; // of the engine

    int64_t drain_free, drain_pixel, drain_filter;
    int64_t written_back; // the cycle from which the last partial sums can be read
    bool constants_taken;
    bool was_long; // the last strip in the output buffer
    weft_timeline strip_ready, strip_packed;

    int64_t pack_free, pack_pixel, pack_address, pack_fragment, beats_opened;
    int64_t pack_beat; // 1 + the address of the beat that the packer holds open; 0 for none
    weft_burst open_burst;
    weft_burst bursts[WEFT_HISTORY];
    int64_t burst_count;
    weft_timeline sent, answered; // of beats, and of bursts
    weft_finisher finisher;
    weft_encoder encoder;
    weft_overlap overlap;

    // Only for events.
    uint32_t *partial_sums; // of each step of a block, and each row
    uint8_t strips[2][WEFT_MAX_ARRAY_SIDE][WEFT_STRIP_BYTES];
    weft_told_beat *beats; // the last WEFT_WRITE_QUEUE that were opened
} weft_storer;

// Each takes one step of its rule, and is false if that has to wait.
bool weft_drain_tile(weft_storer *storer);
bool weft_finish_beat(weft_storer *storer);
bool weft_encode(weft_storer *storer);
// Takes all the steps that it can.
bool weft_pack_fragments(weft_storer *storer);

// The cycle of the next burst's address handshake; false if no burst is known to wait.
bool weft_next_write(const weft_storer *storer, int64_t *cycle);
// Gives the burst, whose answer is then the last of `answered`.
const weft_burst *weft_send_write(weft_storer *storer, int64_t cycle);
// Adds a beat to the open burst, or closes that and starts another.
void weft_open_beat(weft_storer *storer, int64_t address, int64_t cycle);
void weft_close_burst(weft_storer *storer, int64_t cycle);
// Whether the beat at `address` can follow that at `before` in a burst.
bool weft_continues_burst(const weft_context *job, int64_t before, int64_t address);
// Closes the open burst, which is the last of the job's dense results.
void weft_close_results(weft_storer *storer, int64_t cycle);

// Asks for the table.
void weft_finisher_start(weft_storer *storer);
// What the packer does to the finisher's queue. The first holds `*cycle` back until there is room,
// and is false if that is not known yet.
bool weft_finisher_open(weft_storer *storer, int64_t address, int64_t *cycle);
void weft_finisher_fill(weft_storer *storer, int64_t first, int64_t end);
void weft_finisher_flush(weft_storer *storer, int64_t cycle);

// Counts a cycle in which the packer or the encoder acts, unless the other has counted it.
void weft_count_packing(weft_storer *storer, bool of_encoder, int64_t cycle);

// The storer must be wired before, and closed even after a failure.
weft_status weft_storer_open(weft_storer *storer);
void weft_storer_close(weft_storer *storer);
// The staged result is read back from `cycle` on.
void weft_encoder_start(weft_encoder *encoder, int64_t cycle);

// Only for events.
void weft_tell_column(weft_storer *storer, const weft_tile *tile, int column, int lane,
                      int64_t cycle);
void weft_tell_fragment(weft_storer *storer, const weft_block *block, int64_t address, bool opens);
// The finisher's next beat is complete in `cycle`, and is the one that was opened last.
void weft_tell_finished(weft_storer *storer, int64_t address, int64_t cycle);
// Notes the bytes of the image from `first` up to `end` as the beat that was opened last.
void weft_note_image_beat(weft_storer *storer, int64_t first, int64_t end);
void weft_tell_beat(const weft_storer *storer, int64_t address, int64_t cycle);

#endif
