// What passes between an engine and the rest; engine/weft_engine.sv has the contract.

// The parameters of weft_top.
typedef struct packed {
  dataflow_e dataflow;
  int rows, columns, banks, intersect_window, intersect_depth, buffer_bytes, bus_bytes;
} build_t;

// What the shared units must know of an engine.
typedef struct packed {
  int strip_pixels;  // a filter's sums in one step of the drain
  int tile_filters;  // at most 16
  int drain_filters;  // the most in one step: 1, 2 or 4, and a divisor of `tile_filters`
  int partial_steps;  // strips x filters whose sums the storer keeps; 0 if the engine keeps its own
  int block_filters;  // the most in a block: a power of two from 16 to `BlockFilters`
  logic [OpCount-1:0] operators;  // a bit for each that it runs
  logic takes_maximum;  // its adders heed `reduction`
} traits_t;

// The `drain_filters` that empty a tile in about four steps.
function automatic int drain_width(int columns);
  return columns == 16 ? 4 : columns >= 8 && columns % 2 == 0 ? 2 : 1;
endfunction

// The `partial_steps` of an engine that keeps one sum in each PE.
function automatic int partial_steps(int rows, int buffer_bytes);
  return buffer_bytes / (rows <= 2 ? 16 : rows <= 4 ? 32 : 64);
endfunction

// A step's results for each pixel of a strip, on their way from the engine to the output buffer.
typedef struct packed {
  logic [4:0] rows;  // the pixels that the strip has
  logic [7:0] filter;  // the first, within the block
  logic [2:0] filters;  // one in each lane
  logic last;  // of the strip
  logic narrow;  // int8
  logic divides;
} result_tag_t;

// What the drain does in a cycle.
typedef struct packed {
  logic step;  // the rest describes it
  logic takes;  // it takes sums from the engine, as all but `DrainDivide` do
  drain_kind_e kind;
  logic [3:0] column;  // the first filter, within the tile
  logic [MaxSide-1:0] emptied;  // the columns that it takes, and at a tile's end all later ones
  logic tile_ends, block_ends;
  result_tag_t tag;
} drain_t;

// A row's reciprocal of its denominator or, for a merge, its rule.
typedef logic [17:0] reciprocal_t;

// The stream of softmax blocks, into an engine that runs attention.
typedef struct packed {
  logic valid;
  softmax_block_t block;
} attention_request_t;

// What such an engine tells the shared units. All 0 from any other.
typedef struct packed {
  logic ready;
  logic score_slot_free;
  logic has_reciprocals;
  logic mask_loaded;
  lanes_t mask_live;  // with it, for a summary: the tiles that some query sees
  reciprocal_t [MaxSide-1:0] reciprocals;
} attention_reply_t;

// The bytes that a unit adds to the counters in a cycle.
typedef logic [12:0] amount_t;
typedef struct packed {amount_t metadata, partial, buffer_read, buffer_written;} traffic_t;

// What a PE does in a cycle.
typedef struct packed {
  logic intersected;  // it ends an intersection
  pe_state_e state;
} pe_report_t;

// How many PEs were in each state in the cycle before, and how many ended an intersection.
typedef logic [8:0] pes_t;
typedef struct packed {
  pes_t intersections;
  pes_t [PeStateCount-1:0] states;
} tally_t;

typedef struct packed {
  tally_t tally;
  traffic_t traffic;
} activity_t;

// For an engine's `take_o`.
function automatic buffers_t operand_buffers(logic inputs, weights);
  return buffers_t'(inputs) << BufferInput | buffers_t'(weights) << BufferWeight;
endfunction

// For its `activity_o`.
function automatic traffic_t buffer_traffic(amount_t read, written);
  return '{buffer_read: read, buffer_written: written, default: '0};
endfunction

// For its `accepts_o`: whether a block has only some of a sum's products, and whether it
// has at most so many pixels, or filters.
function automatic logic cuts_sums(descriptor_t job);
  return 24'(job.block_channels) < job.channels || 24'(job.block_filter_height) < job.filter_height
      || 24'(job.block_filter_width) < job.filter_width;
endfunction

function automatic logic pixels_at_most(descriptor_t job, logic [6:0] most);
  return (job.block_batch | job.block_height | job.block_width) < 16'd128
      && 21'(job.block_batch[6:0]) * 21'(job.block_height[6:0]) * 21'(job.block_width[6:0])
      <= 21'(most);
endfunction

function automatic logic filters_at_most(descriptor_t job, logic [5:0] most);
  return (job.block_groups | job.block_filters) < 16'd64
      && 12'(job.block_groups[5:0]) * 12'(job.block_filters[5:0]) <= 12'(most);
endfunction
