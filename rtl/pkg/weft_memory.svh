// Records on the way from memory to the buffers, and from the output buffer to memory.

localparam int TwoOfFourBytes = 20;  // in a word

// The coordinates that a fiber takes in memory: 2:4 fills its last group up.
function automatic logic [31:0] stored_length(format_e format, logic [23:0] length);
  return format == FormatTwoOfFour ? (32'(length) + 32'd3) & ~32'd3 : 32'(length);
endfunction

// Coordinates that are consecutive both in memory and in a buffer.
typedef struct packed {
  target_e target;
  logic last;  // of the load that fills this half
  format_e format;
  logic [31:0] source;
  coordinate_t destination;
  coordinate_t length;  // 0 where the whole box is padding
} run_t;

// A run whose bytes are known.
typedef struct packed {
  target_e target;
  logic last;
  format_e format;
  coordinate_t destination, length;
  coordinate_t skip;  // coordinates before the run, from where its bytes count them
  logic [5:0] offset;  // of the first byte in its beat
  logic [17:0] bytes;
} stream_t;

typedef struct packed {logic [31:0] address, bytes;} read_t;

// The loader grows with the bus. These are the runs in each of its two queues,
function automatic int queued_runs(int bus_bytes);
  return bus_bytes > 32 ? 2 * RunQueue : RunQueue;
endfunction

// and the most that a piece holds: of values, of words or rle groups, and of csr records.
function automatic int piece_values(int bus_bytes);
  return bus_bytes <= 16 ? Slice : 2 * bus_bytes;
endfunction

function automatic int piece_headers(int bus_bytes);
  return line_bytes(bus_bytes) / Slice + 1;
endfunction

function automatic int piece_records(int bus_bytes);
  return Entries * piece_values(bus_bytes) / Slice;
endfunction

typedef logic [8:0] span_t;  // of bytes in front of the decoder, or of lanes in a line

// Where the decoder stands in a stream. Coordinates are addresses in the buffer, modulo 2^16.
typedef struct packed {
  coordinate_t coordinate;  // the next; in rle, the first that this group can hold
  coordinate_t segment;  // rle: the first coordinate of this one
  logic [4:0] done;  // lanes of this word, or entries of this group, that earlier lines took
} cursor_t;

// What a stream's next bytes hold of one line. All 0 from a parser that is not active.
typedef struct packed {
  logic malformed;
  logic waits;  // for bytes to land; until then the rest is garbage
  logic exhausts;  // it uses up all bytes of the stream that the window shows
  logic leaves_line_open;  // the stream's next piece is known to lie in the same line
  span_t bytes;  // that it uses up
  logic [5:0] metadata;  // of those
  coordinate_t base;  // the address of lane 0
  span_t lanes;  // the first lane behind it
  logic [4:0] skipped;  // values before its first
} piece_t;

// A piece on its way to the expander. Its mask and its values travel beside it.
typedef struct packed {
  target_e target;
  logic last;  // of the load
  logic leaves_line_open;
  coordinate_t base;
  span_t lanes;
  logic [4:0] skipped;
  coordinate_t low, high;  // the addresses of its run
} decoded_t;

typedef struct packed {
  logic quiet;  // nothing is in flight
  logic bus_error, bad_data;
  logic too_large;  // a box does not fit its buffer
} load_status_t;

// The beats that may wait in the finisher.
function automatic int finisher_beats(int bus_bytes);
  return FinisherBytes / bus_bytes > FinisherQueue ? FinisherBytes / bus_bytes : FinisherQueue;
endfunction

// The finisher's read of a beat of the residual, and what the loader tells it. The data is the
// bus's own.
typedef struct packed {
  logic valid;
  logic [29:0] beat;
} residual_request_t;

typedef struct packed {
  logic granted, residual_arrives;
  logic lacks_table, table_arrives;
  logic [5:0] table_beat;
} finisher_reply_t;

// What the encoder does in a cycle.
typedef struct packed {
  logic point;  // at the next byte
  logic ends;  // that pointer is the last
  logic [5:0] append;  // bytes
  logic header;  // they start with one
  logic flush, finish;
} encoded_t;

typedef struct packed {
  logic fence;  // what was written up to here will be read back
  logic last;  // of the job
  logic [29:0] first_beat;
  logic [3:0] length;  // beats, less one
} burst_t;

// What the write port is given in a cycle: a beat, a burst whose beats it has, or both. The
// beat's data and strobes travel beside it, because their width is a parameter.
typedef struct packed {
  logic beat_valid, burst_valid;
  burst_t burst;
} write_t;

typedef struct packed {
  logic beat_sent, fence_sent, sent_all;
  logic quiet;  // nothing is in flight
  logic bus_error;
} write_status_t;
