// An operator cuts a job into blocks, and each unit has its own view of them.

// The ranks that a convolution is cut along.
typedef enum logic [2:0] {
  RankChannel,
  RankTap,
  RankFilterLine,
  RankFilter,
  RankPixel,
  RankLine,
  RankImage,
  RankGroup
} rank_e;
localparam int RankCount = 8;

// For the loader: boxes of tensors to copy.
typedef struct packed {
  logic [TargetCount-1:0] targets;  // a bit for each target to load
  logic [31:0] input_source;  // the box's first coordinate in memory
  coordinate_t input_destination;  // and in the buffer
  coordinate_t images, lines, pixels, input_channels;
  logic [31:0] weight_source;
  logic [8:0] filters;
  coordinate_t filter_lines, taps, weight_channels;
  logic [29:0] first_filter;
} load_block_t;

// Offsets in the input buffer, outside which lies padding.
typedef struct packed {coordinate_t y_low, y_high, x_low, x_high;} bounds_t;

// For the engine. Steps are offsets in the input buffer.
typedef struct packed {
  logic new_input, new_weight;
  logic probabilities;  // the rows take them, not the input buffer
  logic closes;  // the drain takes its sums; always so where the storer has partial sums
  logic [8:0] filters, group_filters;
  coordinate_t group_channels;
  coordinate_t images, lines, pixels;  // of output
  coordinate_t line_step, pixel_step;
  coordinate_t filter_lines, filter_line_step, taps;
  coordinate_t runs, run_step;  // in a filter line
  coordinate_t run_length;  // for one filter
  coordinate_t run_span;  // for all groups
  bounds_t bounds;
} tile_block_t;

typedef enum logic [2:0] {
  DrainResults,  // the first of their sums, or all
  DrainScores,
  DrainMerge,  // into the running numerators
  DrainDivide,  // it takes the numerators, not the array's sums
  DrainAdd  // to the partial sums of the block before
} drain_kind_e;

// For the drain.
typedef struct packed {
  drain_kind_e kind;
  logic stores;  // through the output buffer; other results stay as partial sums
  logic new_constants;
  coordinate_t pixels;
  logic [8:0] filters;
} drain_block_t;

// For the packer.
typedef struct packed {
  logic scores;  // not results
  logic last;  // of the job
  logic [31:0] address;
  coordinate_t images, lines, pixels;
  logic [9:0] bytes;  // for each pixel
} write_block_t;

// What the softmax unit does for each strip of a block. The first four are the passes.
typedef enum logic [2:0] {
  SoftmaxOnline,
  SoftmaxMaximum,
  SoftmaxSum,
  SoftmaxWeigh,
  SoftmaxReciprocal,
  SoftmaxAwaitMask
} softmax_op_e;

// Keys from `first` to below `bound`, counted from a tile's first, and kept from -128 to 32.
typedef struct packed {logic signed [7:0] first, bound;} key_range_t;

// For the softmax unit.
typedef struct packed {
  softmax_op_e op;
  logic first;  // tile of keys in this pass
  logic releases;  // no later pass needs the scores
  logic takes_mask;  // as it ends, which lets the loader bring the next
  logic [2:0] first_strip;  // within the block of queries
  logic [7:0] queries;
  logic [5:0] keys;
  key_range_t causal;  // those that the block's first query sees, but for a tensor mask
} softmax_block_t;

typedef struct packed {logic softmax, write, drain, tile, load;} queues_t;

typedef struct packed {
  queues_t queues;  // the views that it has
  softmax_block_t softmax;
  write_block_t write;
  drain_block_t drain;
  load_block_t load;
  tile_block_t tile;
} block_t;
