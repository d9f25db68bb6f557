// A block's tiles and slices, for engines that walk them.

// Where a pixel's patch starts in the input buffer: at the sum of these.
typedef struct packed {coordinate_t image, y, x;} origin_t;

// Where a filter starts in the weight buffer, and its group's first channel.
typedef struct packed {coordinate_t base, channel;} filter_t;

// The operands that a PE array waits for.
typedef struct packed {logic probabilities, weights, inputs;} operands_t;

// What the slices of one tile share.
typedef struct packed {
  operands_t needs;  // a new load
  logic new_strip;  // only then does the builder give its rows
  logic probabilities, closes;
  coordinate_t filter_lines, filter_line_step, runs, run_step;
  coordinate_t run_length;  // for one filter
  coordinate_t run_begin, run_end;  // the columns' groups together span these
  bounds_t bounds;
} tile_t;

// One slice of a tile's sums.
typedef struct packed {
  coordinate_t position;  // of lane 0 in its run
  coordinate_t input_y, input_x;  // where the run starts in a pixel's patch
  coordinate_t weight_offset;  // and in a filter
} slice_t;

// What the feeder does in a cycle; see weft_slice_issue.
typedef struct packed {
  logic fetched;  // a fetch ends, and the rest describes it
  logic [4:0] part;  // of the slice, or of the window
  logic completes;  // a window
  logic closes;  // a tile's sums
  logic probabilities;
} issue_t;

// A slice over one pixel's patch: those of `lanes` that are not padding.
function automatic fetch_t project_input(origin_t origin, slice_t slice, bounds_t bounds,
                                         lanes_t lanes);
  coordinate_t y, x;
  y = origin.y + slice.input_y;
  x = origin.x + slice.input_x + slice.position;
  project_input.address = origin.image + y + x;
  project_input.lanes = lanes != '0 && y >= bounds.y_low && y < bounds.y_high
      ? lanes & lanes_within(18'(x), 18'(bounds.x_low), 18'(bounds.x_high)) : '0;
endfunction

// A slice over one filter: the lanes of its own group's run.
function automatic fetch_t project_weights(filter_t filter, coordinate_t weight_offset, position,
                                           logic covered, coordinate_t run_length);
  logic signed [17:0] first;
  first = 18'(position) - 18'(filter.channel);
  project_weights.address = filter.base + weight_offset + first[15:0];
  project_weights.lanes = covered ? lanes_within(first, '0, 18'(run_length)) : '0;
endfunction
