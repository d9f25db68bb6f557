// The plain dense array. A feeder issues one coordinate a cycle, a broadcast gives each row and
// each column its operand there, and all PEs multiply together. engine/weft_engine.sv describes
// the ports, and docs/timing-lockstep.md has the rules.
module weft_lockstep_engine
  import weft_pkg::*;
#(
    parameter build_t Build = '0,
    parameter int Pixels = 8
) (
    /* verilator lint_off UNUSEDSIGNAL */  // an engine reads the fields that it needs
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic        test_enable_i,
    input  descriptor_t job_i,
    output logic        accepts_o,

    input  logic        block_valid_i,
    output logic        block_ready_o,
    input  tile_block_t block_i,

    input  fill_t    fill_i,
    input  logic [8*line_bytes(Build.bus_bytes)-1:0] fill_data_i,
    input  loads_t   loads_i,
    output buffers_t take_o,

    output logic              owed_o,
    input  drain_t            drain_i,
    output sum_t [Pixels-1:0] sums_o,

    input  attention_request_t attention_i,
    output attention_reply_t   attention_o,
    output activity_t          activity_o
    /* verilator lint_on UNUSEDSIGNAL */
);
  localparam int Rows = Build.rows;
  localparam int Columns = Build.columns;

  /* verilator lint_off UNUSEDSIGNAL */  // what only sparse arrays and attention need
  operands_t awaited;
  issue_t issue;
  bank_word_t lent_word;
  logic awaits_values, first_part, last_part;
  /* verilator lint_on UNUSEDSIGNAL */
  operands_t loaded, take;
  logic valid, ready, steps, hand_over;
  logic [2:0] step;
  pe_state_e delay_cause, idle_state;
  part_place_t row_places[Rows], column_places[Columns];
  bank_word_t row_even_words[Rows], row_odd_words[Rows];
  bank_word_t column_even_words[Columns], column_odd_words[Columns];
  logic [Rows-1:0] has_pixel, a_covered, a_nonzero;
  logic [Columns-1:0] b_covered, b_nonzero;
  operand_t a[Rows], b[Columns];
  tally_t tally;
  amount_t read_bytes;

  assign accepts_o = 1'b1;  // the storer keeps the sums that blocks cut
  assign loaded = '{inputs: loads_i.loaded[BufferInput], weights: loads_i.loaded[BufferWeight]};
  assign take_o = operand_buffers(take.inputs, take.weights);
  assign attention_o = '0;
  assign activity_o = '{tally: tally, traffic: buffer_traffic(read_bytes, '0)};

  weft_feeder #(
      .Rows(Rows),
      .Columns(Columns),
      .Window(WordBytes),
      .Sparse(0),
      .BufferBytes(Build.buffer_bytes),
      .LineBytes(line_bytes(Build.bus_bytes))
  ) u_feeder (
      .awaited_o(awaited),
      .awaits_values_o(awaits_values),
      .loaded_i(loaded),
      .take_o(take),
      .read_bytes_o(read_bytes),
      .valid_o(valid),
      .ready_i(ready),
      .issue_o(issue),
      .first_part_o(first_part),
      .last_part_o(last_part),
      .row_covered_o(has_pixel),
      .row_places_o(row_places),
      .row_even_words_o(row_even_words),
      .row_odd_words_o(row_odd_words),
      .column_places_o(column_places),
      .column_even_words_o(column_even_words),
      .column_odd_words_o(column_odd_words),
      .delay_cause_o(delay_cause),
      .lent_i('0),
      .lent_words_o(lent_word),
      .*
  );

  weft_lockstep_control u_control (
      .valid_i(valid),
      .ready_o(ready),
      .last_step_i(issue.last_lane[2:0]),
      .closes_i(issue.closes),
      .delay_cause_i(delay_cause),
      .steps_o(steps),
      .step_o(step),
      .idle_state_o(idle_state),
      .hand_over_o(hand_over),
      .drained_i(drain_i.takes && drain_i.tile_ends),
      .*
  );

  // Padding counts as work, so a row that has a pixel covers every lane.
  for (genvar r = 0; r < Rows; r++) begin : g_inputs
    weft_lockstep_broadcast u_broadcast (
        .zero_point_i(unsigned_zero_point(job_i.input_zero_point, job_i.input_unsigned)),
        .steps_i(steps),
        .step_i(step),
        .eighth_i(issue.piece[0]),
        .place_i(row_places[r]),
        .cover_i({8{has_pixel[r]}}),
        .even_word_i(row_even_words[r]),
        .odd_word_i(row_odd_words[r]),
        .covered_o(a_covered[r]),
        .nonzero_o(a_nonzero[r]),
        .operand_o(a[r]),
        .*
    );
  end

  for (genvar c = 0; c < Columns; c++) begin : g_weights
    weft_lockstep_broadcast u_broadcast (
        .zero_point_i(unsigned_zero_point(job_i.weight_zero_point, job_i.weight_unsigned)),
        .steps_i(steps),
        .step_i(step),
        .eighth_i(issue.piece[0]),
        .place_i(column_places[c]),
        .cover_i(8'(lanes_of(span_of(column_places[c])) >> 8 * issue.piece[1:0])),
        .even_word_i(column_even_words[c]),
        .odd_word_i(column_odd_words[c]),
        .covered_o(b_covered[c]),
        .nonzero_o(b_nonzero[c]),
        .operand_o(b[c]),
        .*
    );
  end

  weft_lockstep_array #(Rows, Columns) u_array (
      .free_running_i(job_i.mode == ModeDense && !clear_i),
      .maximum_i(job_i.reduction == ReducerMax),
      .a_covered_i(a_covered),
      .a_nonzero_i(a_nonzero),
      .a_i(a),
      .b_covered_i(b_covered),
      .b_nonzero_i(b_nonzero),
      .b_i(b),
      .idle_state_i(idle_state),
      .hand_over_i(hand_over),
      .drain_column_i(drain_i.column[index_bits(Columns)-1:0]),
      .tally_o(tally),
      .*
  );
endmodule
