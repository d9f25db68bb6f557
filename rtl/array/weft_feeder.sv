// Feeds an array that has a pixel on each row and a filter on each column. Blocks become tiles,
// tiles slices, and each slice is projected and fetched from the two operand buffers for every row
// and column.
module weft_feeder
  import weft_pkg::*;
#(
    parameter int Rows = 8,
    parameter int Columns = 8,
    parameter int Window = Slice,  // see weft_slice_issue
    parameter bit Skips = 1,  // in `skip` it leaves out slices that can hold no match
    parameter bit Lends = 1,  // see weft_operand_buffer
    parameter int BufferBytes = weft_pkg::BufferBytes,
    parameter int LineBytes = 64
) (
    input  logic        clk_i,
    input  logic        clear_i,
    input  descriptor_t job_i,
    input  logic        block_valid_i,
    output logic        block_ready_o,
    input  tile_block_t block_i,

    input  fill_t     fill_i,
    input  logic [8*LineBytes-1:0] fill_data_i,
    input  loads_t    loads_i,
    input  operands_t loaded_i,  // which it may take
    output operands_t take_o,
    output amount_t   read_bytes_o,

    input  logic                 room_i,  // for a fetch
    output issue_t               issue_o,
    output pe_state_e            delay_cause_o,  // why none ends in this cycle
    output logic [Rows-1:0]      row_covered_o,
    output fetch_t [Rows-1:0]    rows_o,
    output fetch_t [Columns-1:0] columns_o,
    output word_t [Rows-1:0]     row_even_words_o,  // `BufferReadCycles` after the fetch
    output word_t [Rows-1:0]     row_odd_words_o,
    output word_t [Columns-1:0]  column_even_words_o,
    output word_t [Columns-1:0]  column_odd_words_o,

    input  logic             lend_i,  // the input buffer's banks
    input  scratch_t         even_scratch_i,
    input  word_t [Rows-1:0] even_scratch_words_i,
    output word_t [Rows-1:0] even_scratch_words_o,
    input  scratch_t         odd_scratch_i,
    input  word_t [Rows-1:0] odd_scratch_words_i,
    output word_t [Rows-1:0] odd_scratch_words_o
);
  tile_t built, tile;
  slice_t slice;
  logic tile_valid, tile_ready, slice_valid, slice_ready, last_slice, new_slice;
  logic fetch, input_served, weight_served, look;
  logic [63:0] live;
  logic [BufferBytes/32-1:0] input_occupancy, weight_occupancy;
  logic [Rows-1:0] built_rows;
  logic [Columns-1:0] built_columns, column_covered;
  origin_t [Rows-1:0] origins;
  filter_t [Columns-1:0] filters;
  amount_t input_bytes, weight_bytes;
  word_t [Columns-1:0] unused_even_words, unused_odd_words;

  assign new_slice = slice_valid && slice_ready;
  assign read_bytes_o = input_bytes + weight_bytes;

  weft_tile_builder #(
      .Rows(Rows),
      .Columns(Columns)
  ) u_tile_builder (
      .valid_o(tile_valid),
      .ready_i(tile_ready),
      .tile_o(built),
      .row_covered_o(built_rows),
      .origins_o(origins),
      .column_covered_o(built_columns),
      .filters_o(filters),
      .*
  );

  weft_slice_walker u_slice_walker (
      .clk_i,
      .clear_i,
      .weight_line_pitch_i(job_i.weight_pitch_1),
      .weight_tap_pitch_i(job_i.weight_pitch_2),
      .skip_i(Skips && job_i.mode == ModeSkip),
      .look_o(look),
      .live_i(live),
      .tile_valid_i(tile_valid),
      .tile_ready_o(tile_ready),
      .tile_i(built),
      .valid_o(slice_valid),
      .ready_i(slice_ready),
      .last_o(last_slice),
      .tile_o(tile),
      .slice_o(slice)
  );

  weft_project #(
      .Rows(Rows),
      .Columns(Columns)
  ) u_project (
      .new_tile_i(tile_valid && tile_ready),
      .new_strip_i(built.new_strip),
      .row_covered_i(built_rows),
      .origins_i(origins),
      .column_covered_i(built_columns),
      .filters_i(filters),
      .new_slice_i(new_slice),
      .tile_i(tile),
      .slice_i(slice),
      .column_covered_o(column_covered),
      .*
  );

  if (Skips) begin : g_skips
    weft_skip_ahead #(
        .Rows(Rows),
        .Columns(Columns),
        .BufferBytes(BufferBytes)
    ) u_skip_ahead (
        .clk_i,
        .look_i(look),
        .input_occupancy_i(input_occupancy),
        .weight_occupancy_i(weight_occupancy),
        .row_covered_i(row_covered_o),
        .column_covered_i(column_covered),
        .rows_i(rows_o),
        .columns_i(columns_o),
        .live_o(live)
    );
  end else begin : g_no_skips
    logic unused;
    assign unused = ^{look, input_occupancy, weight_occupancy, column_covered};
    assign live = '1;
  end

  weft_slice_issue #(Window) u_issue (
      .valid_i(slice_valid),
      .ready_o(slice_ready),
      .tile_i(tile),
      .position_i(slice.position),
      .ends_tile_i(last_slice),
      .fetch_o(fetch),
      .served_i(input_served && weight_served),
      .*
  );

  weft_operand_buffer #(
      .Buffer(BufferInput),
      .Readers(Rows),
      .Lends(Lends),
      .BufferBytes(BufferBytes),
      .LineBytes(LineBytes)
  ) u_input_buffer (
      .take_i(take_o.inputs),
      .new_slice_i(new_slice),
      .fetch_i(fetch),
      .fetches_i(rows_o),
      .served_o(input_served),
      .even_words_o(row_even_words_o),
      .odd_words_o(row_odd_words_o),
      .read_bytes_o(input_bytes),
      .occupancy_o(input_occupancy),
      .*
  );

  weft_operand_buffer #(
      .Buffer(BufferWeight),
      .Readers(Columns),
      .BufferBytes(BufferBytes),
      .LineBytes(LineBytes)
  ) u_weight_buffer (
      .take_i(take_o.weights),
      .new_slice_i(new_slice),
      .fetch_i(fetch),
      .fetches_i(columns_o),
      .served_o(weight_served),
      .even_words_o(column_even_words_o),
      .odd_words_o(column_odd_words_o),
      .read_bytes_o(weight_bytes),
      .occupancy_o(weight_occupancy),
      .lend_i(1'b0),
      .even_scratch_i('0),
      .even_scratch_words_i('0),
      .even_scratch_words_o(unused_even_words),
      .odd_scratch_i('0),
      .odd_scratch_words_i('0),
      .odd_scratch_words_o(unused_odd_words),
      .*
  );
endmodule
