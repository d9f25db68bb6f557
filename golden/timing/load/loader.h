// The loader, which brings the boxes of each block from memory into the buffers.
#ifndef WEFT_TIMING_LOAD_LOADER_H
#define WEFT_TIMING_LOAD_LOADER_H

#include "golden/timing/links.h"
#include "golden/timing/load/pieces.h"
#include "golden/timing/memory.h"
#include "golden/timing/source.h"

typedef struct {
    weft_target target;
    bool last; // of its load
    weft_format format;
    int64_t source, destination, length;
    int64_t address, bytes;
    int pointer_beats;
    weft_attention_place place;
} weft_load_run;

typedef struct {
    const weft_context *job;
    const weft_source *sources; // of each target
    weft_queue *blocks;
    weft_buffer *buffers; // of each kind
    weft_beats *beats;
    weft_beat_reads *finisher;
    weft_memory_state *memory;
    const weft_operator_values *values;

    weft_load_run runs[WEFT_KEPT];
    weft_timeline accepted, launched, requested, begun, decoded; // of runs
    weft_timeline pointer_granted, pointer_arrived;
    weft_timeline freed; // of data beats
    int64_t handed_on;   // blocks popped and loads filled
    bool reads_back;     // and so the beats are the encoder's

    // The box that is being walked, and how far.
    weft_box box;
    weft_target target;
    int64_t box_run;
    int64_t pointers_owed, pointers_used; // counted from the job's start
    int64_t beats_requested;              // of the run that is being requested
    int64_t port_free;
    // The run that is being decoded.
    weft_stream stream;
    weft_cursor cursor; // past `piece`, if that waits for its beats
    weft_piece piece;
    bool piece_waits;
    int64_t position, piece_cycle;
    // The line that was touched last.
    struct {
        bool is_held, is_owed; // pieces may merge into it; it has yet to be written
        weft_target target;
        int64_t address;
        uint32_t slots; // a bit for each that holds a stored value
        int32_t values[WEFT_MAX_LINE_BYTES], sources[WEFT_MAX_LINE_BYTES]; // only for events
    } line;
} weft_loader;

// Each takes one step of its rule, and is false if that has to wait.
bool weft_accept_run(weft_loader *loader);
bool weft_launch_run(weft_loader *loader);
// Takes all the steps that it can.
bool weft_decode_pieces(weft_loader *loader);

// The cycle of the next burst's address handshake; false if no burst is known to wait.
bool weft_next_read(const weft_loader *loader, int64_t *cycle);
// True if the storer waits for its beats.
bool weft_send_read(weft_loader *loader);
// Starts to read the staged result in `cycle`.
void weft_read_back(weft_loader *loader, int64_t cycle);

// Only for events: a piece that is decoded in `cycle` enters the line, and the line is written.
void weft_tell_payloads(weft_loader *loader, const weft_load_run *run, const weft_piece *piece,
                        int64_t cycle);
void weft_tell_fill(const weft_loader *loader, int64_t cycle);

static inline int64_t weft_target_address(const weft_descriptor *d, weft_target target) {
    const uint32_t addresses[] = {d->input_address,      d->weight_address, d->bias_address,
                                  d->multiplier_address, d->shift_address,  d->value_address,
                                  d->score_address,      d->mask_address};
    return addresses[target];
}

static inline int64_t weft_first_chunk(const weft_load_run *run) {
    return run->source / weft_chunk_size(run->format);
}

static inline int64_t weft_end_chunk(const weft_load_run *run) {
    return weft_divide_up(run->source + run->length, weft_chunk_size(run->format));
}

// The beat that holds a chunk's pointer.
static inline int64_t weft_pointer_beat(const weft_context *job, weft_target target,
                                        int64_t chunk) {
    return weft_beat_of(job,
                        weft_target_address(job->descriptor, target) + WEFT_FIELD_BYTES * chunk);
}

#endif
