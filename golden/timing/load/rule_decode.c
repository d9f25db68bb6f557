// docs/timing.md, "Decoding".
#include "golden/timing/load/loader.h"

#include <string.h>

static bool land_beat(weft_loader *loader) {
    const int64_t beat = loader->beats->landed.count;
    const int64_t ring =
        weft_greatest(WEFT_DECODE_RING, weft_beat_of(loader->job, WEFT_DECODE_BYTES));
    int64_t cycle = weft_after_last(&loader->beats->landed, 1);
    if (!weft_wait(&cycle, &loader->beats->arrived, beat, WEFT_RAM_QUEUE_CYCLES) ||
        !weft_wait(&cycle, &loader->freed, beat - ring, 1)) {
        return false;
    }
    weft_record(&loader->beats->landed, cycle);
    return true;
}

static bool begin_run(weft_loader *loader, const weft_load_run *run) {
    const int64_t index = loader->begun.count;
    const int64_t last_piece = weft_cycle_of(&loader->decoded, index - 1);
    int64_t cycle = last_piece + (index > 0 && loader->runs[(index - 1) % WEFT_KEPT].last);
    if (!weft_wait(&cycle, &loader->launched, index, 1) ||
        !weft_wait_for_room(&loader->buffers[weft_buffer_of(run->target)], &cycle)) {
        return false;
    }
    weft_record(&loader->begun, cycle);
    weft_count(loader->job, WEFT_COUNTER_BUSY_CYCLES_DECODER, cycle > last_piece);
    loader->piece_cycle = cycle;
    const int64_t first = weft_first_chunk(run) * weft_chunk_size(run->format);
    loader->stream = (weft_stream){
        .format = run->format,
        .occupancy = loader->sources[run->target].occupancy,
        .limits = weft_piece_limits_of(loader->job->array),
        .first = run->source,
        .end = run->source + run->length,
        .shift = run->destination - run->source,
    };
    if (!loader->sources[run->target].operand) {
        loader->stream.limits.lanes = WEFT_SHORT_LINE_BYTES;
    }
    loader->cursor = (weft_cursor){first, run->bytes, first + WEFT_SEGMENT, 0};
    loader->position +=
        run->bytes > 0 ? run->address - weft_beat_start(loader->job, run->address) : 0;
    return true;
}

// Merges a piece into its line, and writes that unless the next piece is known to add to it.
static void fill_line(weft_loader *loader, const weft_load_run *run, const weft_piece *piece,
                      int64_t cycle) {
    if (piece->slots != 0) {
        if (!loader->line.is_held || loader->line.address != piece->line ||
            loader->line.target != run->target) {
            loader->line.slots = 0;
            if (loader->job->events) {
                memset(loader->line.values, 0, sizeof loader->line.values);
            }
        }
        loader->line.is_held = loader->line.is_owed = true;
        loader->line.address = piece->line;
        loader->line.target = run->target;
        loader->line.slots |= piece->slots;
    }
    if (loader->job->events) {
        weft_tell(loader->job, cycle, WEFT_EVENT_DECODE, (int32_t)run->target, 0, piece->bytes);
        weft_tell_payloads(loader, run, piece, cycle);
    }
    if (loader->line.is_owed && !piece->leaves_line_open) {
        loader->line.is_owed = false;
        weft_count(loader->job, WEFT_COUNTER_BUFFER_BYTES_WRITTEN,
                   weft_least(loader->stream.limits.lanes, WEFT_SLICE) *
                       weft_count_ones_in_lane(loader->line.slots));
        if (loader->job->events) {
            weft_tell_fill(loader, cycle);
        }
    }
}

static bool decode_piece(weft_loader *loader, const weft_load_run *run) {
    const weft_piece *piece = &loader->piece;
    if (!loader->piece_waits) {
        weft_next_piece(&loader->stream, &loader->cursor, &loader->piece);
    }
    const int64_t end_beat = weft_beats_for(loader->job, loader->position + piece->needs);
    int64_t cycle = loader->piece_cycle + 1;
    loader->piece_waits = !weft_wait(&cycle, &loader->beats->landed, end_beat - 1, 1);
    if (loader->piece_waits) {
        return false;
    }
    const bool ends = loader->cursor.bytes_left == 0;
    fill_line(loader, run, piece, cycle);
    weft_count(loader->job, WEFT_COUNTER_BYTES_METADATA, piece->metadata);
    weft_count(loader->job, WEFT_COUNTER_BUSY_CYCLES_DECODER, 1);
    loader->piece_cycle = cycle;
    loader->position =
        ends ? end_beat * loader->job->array.bus_bytes : loader->position + piece->bytes;
    while (loader->freed.count < weft_beat_of(loader->job, loader->position)) {
        weft_record(&loader->freed, cycle);
    }
    if (ends) {
        weft_record(&loader->decoded, cycle);
        if (run->last) {
            weft_record(&loader->buffers[weft_buffer_of(run->target)].filled,
                        cycle + WEFT_FILL_CYCLES);
            loader->line.is_held = false;
            loader->handed_on++;
        }
    }
    return true;
}

bool weft_decode_pieces(weft_loader *loader) {
    bool moved = false;
    while (!loader->reads_back) {
        while (land_beat(loader)) {
            moved = true;
        }
        const weft_load_run *run = &loader->runs[loader->decoded.count % WEFT_KEPT];
        const bool is_begun = loader->begun.count > loader->decoded.count;
        if (!(is_begun ? decode_piece(loader, run) : begin_run(loader, run))) {
            break;
        }
        moved = true;
    }
    return moved;
}
