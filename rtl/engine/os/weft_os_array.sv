// Rows x Columns PEs and their window queues. A row shares a pixel's inputs, a column a filter.
module weft_os_array
  import weft_pkg::*, weft_attention_pkg::*;
#(
    parameter int Rows = 8,
    parameter int Columns = 8,
    parameter int Window = weft_pkg::Window,
    parameter int Depth = weft_pkg::WindowDepth,
    localparam int Lanes = drain_width(Columns)
) (
    input logic        clk_i,
    input logic        clear_i,
    input logic        test_enable_i,
    /* verilator lint_off UNUSEDSIGNAL */  // some fields of each
    input descriptor_t job_i,

    output logic                 room_o,
    input  issue_t               issue_i,
    input  pe_state_e            delay_cause_i,
    input  logic [Rows-1:0]      row_covered_i,
    input  fetch_t [Rows-1:0]    rows_i,
    input  fetch_t [Columns-1:0] columns_i,
    input  word_t [Rows-1:0]     row_even_words_i,
    input  word_t [Rows-1:0]     row_odd_words_i,
    input  word_t [Columns-1:0]  column_even_words_i,
    input  word_t [Columns-1:0]  column_odd_words_i,

    output logic [Rows-1:0]           read_probabilities_o,
    input  probabilities_t [Rows-1:0] probabilities_i,  // one cycle later
    input  lanes_t [Rows-1:0]         allowed_i,  // likewise; see weft_pair_mask

    output logic                       owed_o,
    input  drain_t                     drain_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output sum_t [Lanes-1:0][Rows-1:0] sums_o,
    output tally_t                     tally_o
);
  localparam int SlotBits = index_bits(Depth);
  localparam int ColumnBits = index_bits(Columns);

  issue_t arriving;  // the fetch whose words are here
  pe_state_e delay_cause;
  pe_report_t reports[Rows][Columns];
  logic [SlotBits:0] overwritten, published;  // the first is the window whose slot a fetch takes
  logic [SlotBits-1:0] slot;
  logic [Depth-1:0] closes_q, wide_q;
  logic [Rows-1:0] row_holds_slot, row_owed;
  logic [ColumnBits-1:0] drain_column_q;
  logic [7:0] a_zero_point, b_zero_point, value_zero_point;
  logic waiting_q, skip, free_running;

  assign skip = job_i.mode == ModeSkip;
  assign free_running = job_i.mode == ModeDense && !clear_i;
  assign a_zero_point = unsigned_zero_point(job_i.input_zero_point, job_i.input_unsigned);
  assign b_zero_point = unsigned_zero_point(job_i.weight_zero_point, job_i.weight_unsigned);
  assign value_zero_point = unsigned_zero_point(job_i.value_zero_point, job_i.value_unsigned);
  assign slot = published[SlotBits-1:0];
  assign room_o = row_holds_slot == '0;
  assign owed_o = &row_owed;

  weft_delay #(issue_t, BufferReadCycles) u_arriving (.data_i(issue_i), .data_o(arriving), .*);
  weft_delay #(pe_state_e, OsWindowCycles, PeStateControl) u_delay_cause (
      .data_i(delay_cause_i), .data_o(delay_cause), .*);

  weft_slot_counter #(.Depth(Depth), .FirstLap(1)) u_overwritten (
      .advance_i(issue_i.fetched && issue_i.completes), .place_o(overwritten), .*);
  weft_slot_counter #(Depth) u_published (
      .advance_i(arriving.fetched && arriving.completes), .place_o(published), .*);

  always_ff @(posedge clk_i) begin
    if (arriving.fetched) begin
      closes_q[slot] <= arriving.closes;
      wide_q[slot] <= arriving.probabilities;
    end
    read_probabilities_o <=
        issue_i.fetched && issue_i.probabilities && issue_i.part == '0 ? row_covered_i : '0;
    if (drain_i.takes) drain_column_q <= ColumnBits'(drain_i.column);
    waiting_q <= !clear_i && issue_i.fetched;
  end

  for (genvar c = 0; c < Columns; c++) begin : g_weights
    /* verilator tracing_off */
    payload_t [Depth*Window-1:0] payloads, unused_high_bytes;
    /* verilator tracing_on */
    logic [Depth-1:0][Window-1:0] nonzero, work;
    logic [Depth-1:0] covered;

    weft_window_queue #(
        .Depth(Depth),
        .Wide(0),
        .Window(Window)
    ) u_queue (
        .clk_i,
        .skip_i(skip),
        .fetched_i(issue_i.fetched),
        .fetch_i(columns_i[c]),
        .cover_i(columns_i[c].lanes),
        .waiting_i(waiting_q),
        .arriving_i(arriving),
        .slot_i(slot),
        .even_word_i(column_even_words_i[c]),
        .odd_word_i(column_odd_words_i[c]),
        .probabilities_i('0),
        .allowed_i('0),
        .high_bytes_o(unused_high_bytes),
        .payloads_o(payloads),
        .nonzero_o(nonzero),
        .work_o(work),
        .covered_o(covered)
    );
  end

  for (genvar r = 0; r < Rows; r++) begin : g_row
    /* verilator tracing_off */
    payload_t [Depth*Window-1:0] payloads, high_bytes;
    /* verilator tracing_on */
    logic [Depth-1:0][Window-1:0] nonzero, work;
    logic [Depth-1:0] covered;
    logic [Columns-1:0] holds_slot, owed;
    sum_t results[Columns];

    assign row_holds_slot[r] = holds_slot != '0;
    assign row_owed[r] = &owed;

    for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
      assign sums_o[lane][r] = results[drain_column_q|ColumnBits'(lane)];
    end

    // Padding counts as work, so a row that has a pixel covers every lane.
    weft_window_queue #(
        .Depth(Depth),
        .Window(Window)
    ) u_queue (
        .clk_i,
        .skip_i(skip),
        .fetched_i(issue_i.fetched),
        .fetch_i(rows_i[r]),
        .cover_i({Slice{row_covered_i[r]}}),
        .waiting_i(waiting_q),
        .arriving_i(arriving),
        .slot_i(slot),
        .even_word_i(row_even_words_i[r]),
        .odd_word_i(row_odd_words_i[r]),
        .probabilities_i(probabilities_i[r]),
        .allowed_i(allowed_i[r]),
        .high_bytes_o(high_bytes),
        .payloads_o(payloads),
        .nonzero_o(nonzero),
        .work_o(work),
        .covered_o(covered)
    );

    for (genvar c = 0; c < Columns; c++) begin : g_column
      logic [SlotBits:0] consumed;
      logic [Depth-1:0] allowed_q;
      pe_state_e state;
      logic intersected;

      assign reports[r][c] = {intersected, state};
      assign holds_slot[c] = consumed == overwritten;

      always_ff @(posedge clk_i) begin
        if (arriving.fetched) allowed_q[slot] <= arriving.probabilities || allowed_i[r][c];
      end

      weft_os_pe #(
          .Depth(Depth),
          .Window(Window)
      ) u_pe (
          .clk_i,
          .clear_i,
          .test_enable_i,
          .free_running_i(free_running),
          .a_zero_point_i(a_zero_point),
          .b_zero_point_i(b_zero_point),
          .value_zero_point_i(value_zero_point),
          .wide_i(wide_q),
          .a_high_bytes_i(high_bytes),
          .a_payloads_i(payloads),
          .b_payloads_i(g_weights[c].payloads),
          .a_nonzero_i(nonzero),
          .a_work_i(work),
          .a_covered_i(covered & allowed_q),
          .b_nonzero_i(g_weights[c].nonzero),
          .b_work_i(g_weights[c].work),
          .b_covered_i(g_weights[c].covered),
          .closes_i(closes_q),
          .published_i(published),
          .consumed_o(consumed),
          .delay_cause_i(delay_cause),
          .owed_o(owed[c]),
          .drained_i(drain_i.emptied[c]),
          .result_o(results[c]),
          .state_o(state),
          .intersected_o(intersected)
      );
    end
  end

  weft_tally #(Rows, Columns) u_tally (.reports_i(reports), .*);
endmodule
