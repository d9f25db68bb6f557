// A block's tiles and slices, for engines that walk them.

// Where a pixel's patch starts in the input buffer: at the sum of these.
typedef struct packed {coordinate_t image, y, x;} origin_t;

// Where a filter starts in the weight buffer, and its group's first channel.
typedef struct packed {coordinate_t base, channel;} filter_t;

// The operands that a PE array waits for.
typedef struct packed {logic weights, inputs;} operands_t;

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

// What a fetch is; see weft_slice_issue.
typedef struct packed {
  logic [2:0] piece;  // of the slice, or of the window
  logic [4:0] last_lane;  // that a narrow window has of its run
  logic completes;  // a window
  logic closes;  // a tile's sums
  logic probabilities, new_probabilities;
  logic [2:0] folds;  // see below
} issue_t;

// A strip that would leave half of the rows idle is folded over them, as often as that holds. Each
// pixel then has several rows, which deal its lanes among them. These are the rows that can share.
function automatic int sharing_rows(int rows);
  return 1 << $clog2(rows + 1) - 1;
endfunction

function automatic int shared_pixel(int row, int rows, logic [2:0] folds);
  shared_pixel = row;
  for (int i = 1; sharing_rows(rows) >> i > 0; i++) begin
    if (folds == 3'(i) && row < sharing_rows(rows)) shared_pixel = row % (sharing_rows(rows) >> i);
  end
endfunction

// Of the first 16. A window has no lane for the rows past its width.
function automatic logic [15:0] shared_lanes(int row, int rows, int window, logic [2:0] folds);
  shared_lanes = '1;
  for (int i = 1; sharing_rows(rows) >> i > 0; i++) begin
    if (folds == 3'(i)) begin
      shared_lanes = row / (sharing_rows(rows) >> i) >= window ? '0
          : 16'(32'hffff / ((1 << (1 << i < window ? 1 << i : window)) - 1)
              << row / (sharing_rows(rows) >> i));
    end
  end
endfunction

// A slice over one pixel's patch: those of the run's lanes that are not padding.
function automatic fetch_t project_input(origin_t origin, slice_t slice, bounds_t bounds,
                                         logic covered, lane_span_t in_run);
  coordinate_t y, x;
  y = origin.y + slice.input_y;
  x = origin.x + (slice.input_x + slice.position);
  project_input.address = origin.image + y + x;
  project_input.span = overlap(
      span_between(18'(bounds.x_low) - 18'(x), 18'(bounds.x_high) - 18'(x)), in_run);
  project_input.span.any &= covered && y >= bounds.y_low && y < bounds.y_high;
endfunction

// A slice over one filter: the lanes of its own group's run.
function automatic fetch_t project_weights(filter_t filter, coordinate_t weight_offset, position,
                                           logic covered, coordinate_t run_length);
  logic signed [17:0] low;
  low = 18'(filter.channel) - 18'(position);
  project_weights.address = filter.base + weight_offset - low[15:0];
  project_weights.span = span_between(low, low + 18'(run_length));
  project_weights.span.any &= covered;
endfunction
