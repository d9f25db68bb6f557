// The buffers: how the loader fills them, and how they are read.

// What a load fills. A block's boxes are loaded in this order.
typedef enum logic [2:0] {
  TargetInput,
  TargetWeight,
  TargetBias,
  TargetMultiplier,
  TargetShift,
  TargetValue,
  TargetScores,
  TargetMask
} target_e;
localparam int TargetCount = 8;

// Each has two halves, but for the scores, which have a ring.
typedef enum logic [2:0] {
  BufferInput,
  BufferWeight,
  BufferConstants,
  BufferMask,
  BufferScores
} buffer_e;
localparam int BufferCount = 5;
typedef logic [BufferCount-1:0] buffers_t;  // a bit for each

function automatic buffer_e buffer_of(target_e target);
  case (target)
    TargetInput: buffer_of = BufferInput;
    TargetWeight, TargetValue: buffer_of = BufferWeight;
    TargetMask: buffer_of = BufferMask;
    TargetScores: buffer_of = BufferScores;
    default: buffer_of = BufferConstants;
  endcase
endfunction

// Where the loads stand; see weft_double_buffer.
typedef struct packed {
  buffers_t claim;  // a load's last piece is being decoded
  buffers_t loaded;  // the other half is full, and may be taken
  buffers_t read_half;
} loads_t;

function automatic logic is_operand(target_e target);
  return target == TargetInput || target == TargetWeight || target == TargetValue;
endfunction

// The loader writes one aligned line a cycle. This is the length of an operand's.
function automatic int line_bytes(int bus_bytes);
  return bus_bytes <= 8 ? Slice : 4 * bus_bytes < MaxLineBytes ? 4 * bus_bytes : MaxLineBytes;
endfunction

// A cycle's write to a buffer. The line's data travels beside it, because its width is a parameter;
// a short line lies in the low bytes. Lines come in rising order. One may be written again, with
// more merged in, and an operand's that holds only zeros may be left out.
typedef struct packed {
  target_e target;
  logic last;  // of the load; it may come without a write
  logic write;
  logic [11:0] line;
} fill_t;

// What a reader fetches: some lanes of the slice that starts at any address.
typedef struct packed {
  coordinate_t address;
  lane_span_t span;
} fetch_t;

// Attention borrows some of the input buffer's RAMs. This is a cycle's use of one.
typedef struct packed {
  logic enable, write;
  logic [7:0] address;
  logic [63:0] data;
} lent_t;

function automatic int lent_rams(int rows);
  return rows > 4 ? 2 << $clog2(rows) : 8;
endfunction
