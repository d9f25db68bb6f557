// Feeds an array that has a pixel on each row and a filter on each column. Blocks become tiles,
// tiles slices, and each slice is projected and fetched from the two operand buffers for every row
// and column. It offers the fetches' parts as a stream.
module weft_feeder
  import weft_pkg::*;
#(
    parameter int Rows = 8,
    parameter int Columns = 8,
    parameter int Window = Slice,  // see weft_slice_issue
    parameter bit Sparse = 1,  // it packs slots, shares rows, and in `skip` skips ahead
    parameter int Lent = 0,  // RAMs of the input buffer
    parameter int BufferBytes = weft_pkg::BufferBytes,
    parameter int LineBytes = 64,
    localparam int LentPorts = Lent > 0 ? Lent : 1
) (
    input  logic        clk_i,
    input  logic        clear_i,
    input  descriptor_t job_i,
    input  logic        block_valid_i,
    output logic        block_ready_o,
    input  tile_block_t block_i,

    input  fill_t                  fill_i,
    input  logic [8*LineBytes-1:0] fill_data_i,
    input  loads_t                 loads_i,
    output operands_t              awaited_o,
    output logic                   awaits_values_o,  // the weights are attention's V
    input  operands_t              loaded_i,  // which it may take
    output operands_t              take_o,
    output amount_t                read_bytes_o,

    output logic            valid_o,
    input  logic            ready_i,
    output issue_t          issue_o,
    output logic            first_part_o,  // of its fetch
    output logic            last_part_o,
    output logic [Rows-1:0] row_covered_o,
    output part_place_t     row_places_o[Rows],
    output bank_word_t      row_even_words_o[Rows],
    output bank_word_t      row_odd_words_o[Rows],
    output part_place_t     column_places_o[Columns],
    output bank_word_t      column_even_words_o[Columns],
    output bank_word_t      column_odd_words_o[Columns],
    output pe_state_e       delay_cause_o,  // why there is no part

    input  lent_t [LentPorts-1:0]      lent_i,
    output bank_word_t [LentPorts-1:0] lent_words_o
);
  tile_t built, tile;
  slice_t slice;
  issue_t issue;
  pe_state_e delay_cause;
  logic tile_valid, tile_ready, slice_valid, slice_ready, last_slice, new_slice, look;
  logic fetch, read, ends_part, fetched, move;
  logic input_served, weight_served, last_input_part, last_weight_part;
  logic [SkipAheadSlices-1:0] live;
  logic [2:0] folds;
  logic [Rows-1:0] built_rows, row_covered;
  logic [Columns-1:0] built_columns, column_covered;
  origin_t [Rows-1:0] origins;
  filter_t [Columns-1:0] filters;
  fetch_t [Rows-1:0] projected_rows, rows;
  fetch_t [Columns-1:0] projected_columns, columns;
  nearby_t row_nearby[Rows], column_nearby[Columns];
  logic [8*LineBytes-1:0] line;
  logic [LineBytes/Slice/flag_slots(LineBytes/Slice)-1:0] packed_slots;
  amount_t input_bytes, weight_bytes;
  bank_word_t unused_lent_word;

  assign new_slice = slice_valid && slice_ready;
  assign read_bytes_o = input_bytes + weight_bytes;
  assign awaits_values_o = issue.probabilities;

  if (Window < Slice) begin : g_narrow
    always_comb begin : cut
      lane_span_t piece;
      piece = '{1'b1, 5'(Window) * 5'(issue.piece), 5'(Window) * 5'(issue.piece) | 5'(Window - 1)};
      {rows, columns} = {projected_rows, projected_columns};
      for (int i = 0; i < Rows; i++) rows[i].span = overlap(rows[i].span, piece);
      for (int i = 0; i < Columns; i++) columns[i].span = overlap(columns[i].span, piece);
    end
  end else begin : g_whole
    assign rows = projected_rows;
    assign columns = projected_columns;
  end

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
      .skip_i(Sparse && job_i.mode == ModeSkip),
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
      .Columns(Columns),
      .Ways(Sparse ? Window : 1)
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
      .folds_o(folds),
      .row_covered_o(row_covered),
      .rows_o(projected_rows),
      .column_covered_o(column_covered),
      .columns_o(projected_columns),
      .*
  );

  if (Sparse) begin : g_sparse
    // A packed word lies in another bank than a raw one, and readers of one word would meet.
    weft_slot_packer #(LineBytes / Slice) u_packer (
        .enable_i(fill_i.write && (job_i.op == OpAttention || job_i.block_groups == 16'd1)),
        .words_i(fill_data_i),
        .words_o(line),
        .packed_o(packed_slots)
    );

    weft_skip_ahead #(Rows, Columns) u_skip_ahead (
        .clk_i,
        .look_i(look),
        .row_covered_i(row_covered),
        .column_covered_i(column_covered),
        .rows_i(rows),
        .columns_i(columns),
        .row_nearby_i(row_nearby),
        .column_nearby_i(column_nearby),
        .live_o(live)
    );
  end else begin : g_dense
    logic unused;
    assign unused = ^{look, column_covered, row_nearby[0], column_nearby[0]};
    assign line = fill_data_i;
    assign packed_slots = '0;
    assign live = '1;
  end

  weft_slice_issue #(Window) u_slice_issue (
      .valid_i(slice_valid),
      .ready_o(slice_ready),
      .tile_i(tile),
      .position_i(slice.position),
      .ends_tile_i(last_slice),
      .folds_i(folds),
      .fetch_o(fetch),
      .delay_cause_o(delay_cause),
      .issue_o(issue),
      .fetched_i(fetched),
      .*
  );

  weft_part_issue #(Rows) u_part_issue (
      .fetch_i(fetch),
      .delay_cause_i(delay_cause),
      .issue_i(issue),
      .row_covered_i(row_covered),
      .fetched_o(fetched),
      .served_i(input_served && weight_served),
      .last_part_i(last_input_part && last_weight_part),
      .read_o(read),
      .ends_part_o(ends_part),
      .move_o(move),
      .*
  );

  weft_operand_buffer #(
      .Buffer(BufferInput),
      .Readers(Rows),
      .BufferBytes(BufferBytes),
      .LineBytes(LineBytes),
      .Packs(Sparse),
      .Lent(Lent)
  ) u_input_buffer (
      .fill_data_i(line),
      .packed_i(packed_slots),
      .take_i(take_o.inputs),
      .fetch_i(fetch),
      .fetches_i(rows),
      .served_o(input_served),
      .last_part_o(last_input_part),
      .nearby_o(row_nearby),
      .read_i(read),
      .ends_part_i(ends_part),
      .ends_fetch_i(fetched),
      .read_bytes_o(input_bytes),
      .move_i(move),
      .places_o(row_places_o),
      .even_words_o(row_even_words_o),
      .odd_words_o(row_odd_words_o),
      .*
  );

  weft_operand_buffer #(
      .Buffer(BufferWeight),
      .Readers(Columns),
      .BufferBytes(BufferBytes),
      .LineBytes(LineBytes),
      .Packs(Sparse)
  ) u_weight_buffer (
      .fill_data_i(line),
      .packed_i(packed_slots),
      .take_i(take_o.weights),
      .fetch_i(fetch),
      .fetches_i(columns),
      .served_o(weight_served),
      .last_part_o(last_weight_part),
      .nearby_o(column_nearby),
      .read_i(read),
      .ends_part_i(ends_part),
      .ends_fetch_i(fetched),
      .read_bytes_o(weight_bytes),
      .move_i(move),
      .places_o(column_places_o),
      .even_words_o(column_even_words_o),
      .odd_words_o(column_odd_words_o),
      .lent_i('0),
      .lent_words_o(unused_lent_word),
      .*
  );
endmodule
