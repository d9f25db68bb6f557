// The output-stationary engine: a feeder, the PE array that it feeds, and the attention unit.
// docs/dataflows.md has its loop nest, and docs/timing-os.md its rules.
module weft_os_engine
  import weft_pkg::*, weft_attention_pkg::*;
#(
    parameter build_t Build = '0,
    parameter int Pixels = 8,
    localparam int Lanes = drain_width(Build.columns)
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

    output logic                         owed_o,
    input  drain_t                       drain_i,
    output sum_t [Lanes-1:0][Pixels-1:0] sums_o,

    input  attention_request_t attention_i,
    output attention_reply_t   attention_o,
    output activity_t          activity_o
    /* verilator lint_on UNUSEDSIGNAL */
);
  localparam int Rows = Build.rows;
  localparam int Columns = Build.columns;
  localparam int Window = Build.intersect_window;

  if (!is_power_of_two_within(Window, MinWindow, MaxWindow)) begin : g_bad_window
    $fatal(1, "IntersectWindow must be a power of two from 4 to 128");
  end
  if (Build.intersect_depth < 1) begin : g_bad_depth
    $fatal(1, "IntersectDepth must be at least 1");
  end

  /* verilator lint_off UNUSEDSIGNAL */  // only Q waits for its half
  operands_t awaited;
  /* verilator lint_on UNUSEDSIGNAL */
  operands_t loaded, take;
  issue_t issue;
  pe_state_e delay_cause;
  logic valid, ready, first_part, last_part;
  logic [Rows-1:0] row_covered;
  part_place_t row_places[Rows], column_places[Columns];
  bank_word_t row_even_words[Rows], row_odd_words[Rows];
  bank_word_t column_even_words[Columns], column_odd_words[Columns];
  logic attends, holds_queries_q, frees_input;
  logic awaits_values, holds_keys, take_mask, has_probabilities, take_probabilities;
  lanes_t [Rows-1:0] weighed;
  logic [Rows-1:0][Columns-1:0] allowed;
  probabilities_t [Rows-1:0] probabilities;
  lent_t [lent_rams(Rows)-1:0] lent;
  bank_word_t [lent_rams(Rows)-1:0] lent_words;
  tally_t tally;
  amount_t operand_bytes;
  traffic_t attention_traffic;

  assign accepts_o = 1'b1;  // the storer keeps the sums that blocks cut
  assign attends = job_i.op == OpAttention;
  assign loaded = '{
          inputs: loads_i.loaded[BufferInput] && !holds_queries_q,
          weights: loads_i.loaded[BufferWeight] && !holds_keys
      };
  assign take_o = operand_buffers(frees_input, take.weights) | buffers_t'(take_mask) << BufferMask;
  assign activity_o = '{
          tally: tally,
          traffic: attention_traffic + buffer_traffic(operand_bytes, '0)
      };

  // Attention has the input buffer's other half, so the loader gets Q's back only when the next Q
  // is wanted.
  assign frees_input = attends ? holds_queries_q && awaited.inputs : take.inputs;

  always_ff @(posedge clk_i) begin
    holds_queries_q <= !clear_i && attends && (take.inputs || (holds_queries_q && !awaited.inputs));
  end

  weft_feeder #(
      .Rows(Rows),
      .Columns(Columns),
      .Window(Window),
      .Lent(lent_rams(Rows)),
      .BufferBytes(Build.buffer_bytes),
      .LineBytes(line_bytes(Build.bus_bytes))
  ) u_feeder (
      .awaited_o(awaited),
      .awaits_values_o(awaits_values),
      .loaded_i(loaded),
      .take_o(take),
      .read_bytes_o(operand_bytes),
      .valid_o(valid),
      .ready_i(ready),
      .issue_o(issue),
      .first_part_o(first_part),
      .last_part_o(last_part),
      .row_covered_o(row_covered),
      .row_places_o(row_places),
      .row_even_words_o(row_even_words),
      .row_odd_words_o(row_odd_words),
      .column_places_o(column_places),
      .column_even_words_o(column_even_words),
      .column_odd_words_o(column_odd_words),
      .delay_cause_o(delay_cause),
      .lent_i(lent),
      .lent_words_o(lent_words),
      .*
  );

  weft_os_array #(
      .Rows(Rows),
      .Columns(Columns),
      .Window(Window),
      .Depth(Build.intersect_depth)
  ) u_array (
      .valid_i(valid),
      .ready_o(ready),
      .issue_i(issue),
      .first_part_i(first_part),
      .last_part_i(last_part),
      .row_covered_i(row_covered),
      .row_places_i(row_places),
      .row_even_words_i(row_even_words),
      .row_odd_words_i(row_odd_words),
      .column_places_i(column_places),
      .column_even_words_i(column_even_words),
      .column_odd_words_i(column_odd_words),
      .delay_cause_i(delay_cause),
      .has_probabilities_i(has_probabilities),
      .take_probabilities_o(take_probabilities),
      .probabilities_i(probabilities),
      .weighed_i(weighed),
      .allowed_i(allowed),
      .tally_o(tally),
      .*
  );

  weft_attention #(
      .Rows(Rows),
      .Columns(Columns),
      .BufferBytes(Build.buffer_bytes)
  ) u_attention (
      .fill_data_i(fill_data_i[8*ShortLineBytes-1:0]),
      .request_i(attention_i),
      .reply_o(attention_o),
      .take_mask_o(take_mask),
      .sums_i(sums_o[0]),
      .wants_values_i(awaits_values),
      .holds_keys_o(holds_keys),
      .take_weights_i(take.weights),
      .tile_ends_i(valid && ready && last_part && issue.closes && !issue.probabilities),
      .allowed_o(allowed),
      .has_probabilities_o(has_probabilities),
      .take_probabilities_i(take_probabilities),
      .probabilities_o(probabilities),
      .weighed_o(weighed),
      .lent_o(lent),
      .lent_words_i(lent_words),
      .traffic_o(attention_traffic),
      .*
  );
endmodule
