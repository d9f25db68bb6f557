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

  operands_t loaded, take;
  issue_t issue;
  pe_state_e delay_cause;
  logic room, take_mask, holds_keys, has_probabilities;
  logic [Rows-1:0] row_covered, read_probabilities;
  fetch_t [Rows-1:0] rows;
  fetch_t [Columns-1:0] columns;
  word_t [Rows-1:0] row_even_words, row_odd_words;
  word_t [Columns-1:0] column_even_words, column_odd_words;
  lanes_t [Rows-1:0] allowed;
  lanes_t [Rows-1:0] weighed, weighed_q;
  logic [Rows-1:0][Columns-1:0] allowed_pairs;
  probabilities_t [Rows-1:0] probabilities, new_probabilities, probabilities_q;
  word_t [Rows-1:0] unused_even_words, unused_odd_words;
  lent_t [lent_rams(Rows)-1:0] lent;
  logic [lent_rams(Rows)-1:0][63:0] lent_words;
  logic fetched_q, fetched_values_q, closes_q;
  tally_t tally;
  amount_t operand_bytes;
  traffic_t attention_traffic;

  assign accepts_o = 1'b1;  // the storer keeps the sums that blocks cut
  assign loaded = '{
          inputs: loads_i.loaded[BufferInput],
          weights: loads_i.loaded[BufferWeight] && !holds_keys,
          probabilities: has_probabilities
      };
  assign take_o = operand_buffers(take.inputs, take.weights) | buffers_t'(take_mask) << BufferMask;
  assign activity_o = '{
          tally: tally,
          traffic: attention_traffic + buffer_traffic(operand_bytes, '0)
      };

  weft_feeder #(
      .Rows(Rows),
      .Columns(Columns),
      .Window(Window),
      .BufferBytes(Build.buffer_bytes),
      .LineBytes(line_bytes(Build.bus_bytes))
  ) u_feeder (
      .loaded_i(loaded),
      .take_o(take),
      .read_bytes_o(operand_bytes),
      .room_i(room),
      .issue_o(issue),
      .delay_cause_o(delay_cause),
      .row_covered_o(row_covered),
      .rows_o(rows),
      .columns_o(columns),
      .row_even_words_o(row_even_words),
      .row_odd_words_o(row_odd_words),
      .column_even_words_o(column_even_words),
      .column_odd_words_o(column_odd_words),
      .lend_i(job_i.op == OpAttention),
      .even_scratch_i('0),
      .even_scratch_words_i('0),
      .even_scratch_words_o(unused_even_words),
      .odd_scratch_i('0),
      .odd_scratch_words_i('0),
      .odd_scratch_words_o(unused_odd_words),
      .*
  );

  weft_os_array #(
      .Rows(Rows),
      .Columns(Columns),
      .Window(Window),
      .Depth(Build.intersect_depth)
  ) u_array (
      .room_o(room),
      .issue_i(issue),
      .delay_cause_i(delay_cause),
      .row_covered_i(row_covered),
      .rows_i(rows),
      .columns_i(columns),
      .row_even_words_i(row_even_words),
      .row_odd_words_i(row_odd_words),
      .column_even_words_i(column_even_words),
      .column_odd_words_i(column_odd_words),
      .read_probabilities_o(read_probabilities),
      .probabilities_i(probabilities),
      .allowed_i(allowed),
      .tally_o(tally),
      .*
  );

  // The array reads a strip's probabilities for each of its tiles.
  always_ff @(posedge clk_i) begin
    fetched_q <= issue.fetched && !clear_i;
    fetched_values_q <= issue.probabilities;
    closes_q <= issue.closes;
    for (int row = 0; row < Rows; row++) begin
      if (read_probabilities[row]) probabilities[row] <= probabilities_q[row];
      if (fetched_q) allowed[row] <= fetched_values_q ? weighed_q[row] : 32'(allowed_pairs[row]);
    end
    if (take.probabilities) begin
      probabilities_q <= new_probabilities;
      weighed_q <= weighed;
    end
  end

  for (genvar ram = 0; ram < lent_rams(Rows); ram++) begin : g_lent
    weft_single_port_ram #(64, 256) u_ram (
        .clk_i,
        .write_i(lent[ram].enable && lent[ram].write),
        .read_i(lent[ram].enable && !lent[ram].write),
        .address_i(lent[ram].address),
        .write_data_i(lent[ram].data),
        .read_data_o(lent_words[ram])
    );
  end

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
      .wants_values_i(issue.probabilities),
      .holds_keys_o(holds_keys),
      .take_weights_i(take.weights),
      .tile_ends_i(fetched_q && closes_q && !fetched_values_q),
      .allowed_o(allowed_pairs),
      .has_probabilities_o(has_probabilities),
      .take_probabilities_i(take.probabilities),
      .probabilities_o(new_probabilities),
      .weighed_o(weighed),
      .lent_o(lent),
      .lent_words_i(lent_words),
      .traffic_o(attention_traffic),
      .*
  );
endmodule
