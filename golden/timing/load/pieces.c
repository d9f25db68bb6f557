// docs/timing.md, "Decoding".
#include "golden/timing/load/pieces.h"

// The first non-zero from `first` on, or `end` if there is none before it.
static int64_t next_nonzero(const uint32_t *occupancy, int64_t first, int64_t end) {
    for (; first < end; first += WEFT_SLICE - first % WEFT_SLICE) {
        const uint32_t bits = occupancy[first / WEFT_SLICE] >> first % WEFT_SLICE;
        if (bits != 0) {
            return weft_least(first + weft_lowest_one(bits), end);
        }
    }
    return end;
}

// An empty piece in the line that holds a coordinate.
static void begin_piece(const weft_stream *stream, weft_piece *piece, int64_t first) {
    *piece = (weft_piece){
        .first = first, .end = first, .line = (first + stream->shift) & -stream->limits.lanes};
}

static int64_t line_end(const weft_stream *stream, const weft_piece *piece) {
    return piece->line + stream->limits.lanes - stream->shift;
}

// Notes a stored value.
static inline void touch(const weft_stream *stream, weft_piece *piece, int64_t coordinate) {
    if (coordinate >= stream->first && coordinate < stream->end) {
        piece->slots |= 1U << (uint64_t)(coordinate + stream->shift - piece->line) / WEFT_SLICE;
    }
}

// Notes those that a word has from the piece's end up to `end`. They lie in at most two slots.
static inline void take_lanes(const weft_stream *stream, weft_piece *piece, int64_t word,
                              uint32_t stored, int64_t end) {
    stored &= weft_lanes_within(word, weft_greatest(piece->end, stream->first),
                                weft_least(end, stream->end));
    if (stored != 0) {
        touch(stream, piece, word + weft_lowest_one(stored));
        touch(stream, piece, word + WEFT_SLICE - 1 - __builtin_clz(stored));
    }
    piece->end = end;
}

static void dense_piece(const weft_stream *stream, const weft_cursor *cursor,
                        weft_piece *restrict piece) {
    begin_piece(stream, piece, cursor->coordinate);
    piece->bytes = piece->needs = weft_least(weft_least(cursor->bytes_left, stream->limits.values),
                                             line_end(stream, piece) - piece->first);
    piece->end = piece->first + piece->bytes;
    const int64_t low = weft_greatest(piece->first, stream->first) + stream->shift - piece->line;
    const int64_t high = weft_least(piece->end, stream->end) + stream->shift - piece->line;
    if (low < high) {
        piece->slots = (2U << (high - 1) / WEFT_SLICE) - (1U << low / WEFT_SLICE);
    }
}

// Each group of four stores its non-zeros, and its lowest zeros to make two.
static uint32_t two_of_four_lanes(uint32_t lanes) {
    for (int turn = 0; turn < 2; turn++) {
        const uint32_t has_two = (lanes & lanes >> 1) | (lanes >> 2 & lanes >> 3) |
                                 ((lanes | lanes >> 1) & (lanes >> 2 | lanes >> 3));
        lanes |= lanes + (~has_two & 0x11111111);
    }
    return lanes;
}

WEFT_CPU_DISPATCH static void word_piece(const weft_stream *stream, const weft_cursor *cursor,
                                         weft_piece *restrict piece) {
    begin_piece(stream, piece, cursor->coordinate);
    const int64_t end = line_end(stream, piece);
    const int64_t window = weft_least(cursor->bytes_left, stream->limits.values + WEFT_FIELD_BYTES);
    while (piece->end < end && piece->bytes + WEFT_FIELD_BYTES <= window) {
        const int64_t word = piece->end & -WEFT_SLICE;
        uint32_t stored = stream->occupancy[word / WEFT_SLICE];
        stored = stream->format == WEFT_FORMAT_BITMASK ? stored : two_of_four_lanes(stored);
        piece->needs = piece->bytes + WEFT_FIELD_BYTES;
        if (piece->needs + weft_count_ones(stored) > window) {
            break;
        }
        piece->needs += weft_count_ones(stored);
        take_lanes(stream, piece, word, stored, weft_least(word + WEFT_SLICE, end));
        if (word + WEFT_SLICE <= end) {
            piece->bytes = piece->needs;
            piece->metadata += WEFT_FIELD_BYTES;
        }
    }
}

static void csr_piece(const weft_stream *stream, const weft_cursor *cursor,
                      weft_piece *restrict piece) {
    if (cursor->bytes_left == 0) {
        begin_piece(stream, piece, cursor->coordinate);
        return;
    }
    int64_t record = next_nonzero(stream->occupancy, cursor->coordinate, INT64_MAX);
    begin_piece(stream, piece, record);
    const int64_t end = line_end(stream, piece);
    piece->needs =
        weft_least(cursor->bytes_left, (int64_t)WEFT_CSR_RECORD_BYTES * stream->limits.records);
    for (; record < end && piece->bytes < piece->needs;
         record = next_nonzero(stream->occupancy, record + 1, end)) {
        touch(stream, piece, record);
        piece->end = record + 1;
        piece->bytes += WEFT_CSR_RECORD_BYTES;
        piece->metadata += WEFT_CSR_RECORD_BYTES - 1;
    }
}

// The coordinate of the entry that follows `next`: `nonzero`, the end of a longest run, or padding.
static int64_t rle_entry(int64_t next, int64_t nonzero, int64_t segment_end) {
    return nonzero == segment_end ? next : weft_least(nonzero, next + WEFT_RLE_LONGEST_RUN);
}

static void rle_piece(const weft_stream *stream, weft_cursor *cursor, weft_piece *restrict piece) {
    const int64_t segment_end = cursor->segment_end;
    int64_t nonzero = next_nonzero(stream->occupancy, cursor->coordinate, segment_end);
    int64_t entry = rle_entry(cursor->coordinate, nonzero, segment_end);
    begin_piece(stream, piece, entry);
    const int64_t end = line_end(stream, piece);
    const int64_t window =
        weft_least(cursor->bytes_left, (int64_t)WEFT_RLE_GROUP_BYTES * stream->limits.groups);
    piece->needs = WEFT_RLE_GROUP_BYTES;
    while (piece->bytes < window && (entry < end || nonzero == segment_end)) {
        if (entry < end) {
            touch(stream, piece, entry);
            piece->end = weft_least(entry + 1, segment_end);
        }
        cursor->coordinate = entry + 1;
        nonzero = next_nonzero(stream->occupancy, cursor->coordinate, segment_end);
        entry = rle_entry(cursor->coordinate, nonzero, segment_end);
        if (++cursor->entry == WEFT_ENTRIES) {
            cursor->entry = 0;
            piece->bytes += WEFT_RLE_GROUP_BYTES;
            piece->metadata += WEFT_FIELD_BYTES;
            if (nonzero == segment_end) {
                cursor->coordinate = segment_end;
                cursor->segment_end += WEFT_SEGMENT;
                break;
            }
            piece->needs = weft_least(piece->bytes + WEFT_RLE_GROUP_BYTES, window);
        }
    }
}

void weft_next_piece(const weft_stream *stream, weft_cursor *cursor, weft_piece *restrict piece) {
    if (stream->format == WEFT_FORMAT_RLE) {
        rle_piece(stream, cursor, piece);
    } else if (stream->format == WEFT_FORMAT_CSR) {
        csr_piece(stream, cursor, piece);
        cursor->coordinate = piece->end;
    } else {
        if (stream->format == WEFT_FORMAT_DENSE) {
            dense_piece(stream, cursor, piece);
        } else {
            word_piece(stream, cursor, piece);
        }
        piece->leaves_line_open =
            piece->end < line_end(stream, piece) && piece->bytes < cursor->bytes_left;
        cursor->coordinate = piece->end;
    }
    cursor->bytes_left -= piece->bytes;
}

WEFT_CPU_DISPATCH static int64_t chunk_bytes(weft_format format, const uint32_t *occupancy,
                                             int64_t first, int64_t size) {
    const int64_t end = first + weft_chunk_size(format);
    int64_t bytes = 0;
    if (format == WEFT_FORMAT_RLE) {
        int64_t entries = 0;
        for (int64_t nonzero; (nonzero = next_nonzero(occupancy, first, end)) < end;
             first = nonzero + 1) {
            entries += (nonzero - first) / (WEFT_RLE_LONGEST_RUN + 1) + 1;
        }
        return WEFT_RLE_GROUP_BYTES * weft_greatest(weft_divide_up(entries, WEFT_ENTRIES), 1);
    }
    for (; first < weft_least(end, size); first += WEFT_SLICE) {
        const int64_t nonzeros = weft_count_ones(occupancy[first / WEFT_SLICE]);
        bytes += format == WEFT_FORMAT_CSR ? WEFT_CSR_RECORD_BYTES * nonzeros
                                           : WEFT_FIELD_BYTES + nonzeros;
    }
    return bytes;
}

int64_t weft_chunk_bytes(weft_format format, const uint32_t *occupancy, int64_t first,
                         int64_t size) {
    return chunk_bytes(format, occupancy, first, size);
}
