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

    // The feeder's parts.
    input  logic            valid_i,
    output logic            ready_o,
    input  issue_t          issue_i,
    input  logic            first_part_i,
    input  logic            last_part_i,
    input  logic [Rows-1:0] row_covered_i,
    input  part_place_t     row_places_i[Rows],
    input  bank_word_t      row_even_words_i[Rows],
    input  bank_word_t      row_odd_words_i[Rows],
    input  part_place_t     column_places_i[Columns],
    input  bank_word_t      column_even_words_i[Columns],
    input  bank_word_t      column_odd_words_i[Columns],
    input  pe_state_e       delay_cause_i,

    // See weft_attention.
    input  logic                         has_probabilities_i,
    output logic                         take_probabilities_o,
    input  probabilities_t [Rows-1:0]    probabilities_i,
    input  lanes_t [Rows-1:0]            weighed_i,
    input  logic [Rows-1:0][Columns-1:0] allowed_i,

    output logic                       owed_o,
    input  drain_t                     drain_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output sum_t [Lanes-1:0][Rows-1:0] sums_o,
    output tally_t                     tally_o
);
  localparam int SlotBits = index_bits(Depth);
  localparam int ColumnBits = index_bits(Columns);
  localparam int RowRing = ring_bytes(Window, Depth, 1), ColumnRing = ring_bytes(Window, Depth, 0);
  localparam int Slices = Window > Slice ? Window / Slice : 1;
  localparam int Pieces = Window < Slice ? Slice / Window : 1;
  localparam int Ways = sharing_rows(Rows) < Window ? sharing_rows(Rows) : Window;

  pe_state_e delay_cause;
  pe_report_t reports[Rows][Columns];
  logic [SlotBits:0] published, freed;
  logic [SlotBits-1:0] slot;
  logic closes_q[Depth], wide_q[Depth];
  logic [2:0] pieces_q[Depth], folds_q[Depth];
  logic [Rows-1:0] row_room, row_holds_oldest, row_owed;
  logic [Columns-1:0] column_room, column_covered;
  logic [ColumnBits-1:0] drain_column_q;
  logic [4:0] drain_pixels_q;
  logic [7:0] a_zero_point, b_zero_point, value_zero_point;
  logic [1:0] quarter;
  sum_t [Lanes-1:0][Rows-1:0] row_sums;
  bank_word_t [1:0] quarters[Rows];
  logic [7:0] quarter_keys[Rows];
  logic skip, free_running, push, ends_fetch, continues, copying, copy, free;

  assign skip = job_i.mode == ModeSkip;
  assign free_running = job_i.mode == ModeDense && !clear_i;
  assign a_zero_point = unsigned_zero_point(job_i.input_zero_point, job_i.input_unsigned);
  assign b_zero_point = unsigned_zero_point(job_i.weight_zero_point, job_i.weight_unsigned);
  assign value_zero_point = unsigned_zero_point(job_i.value_zero_point, job_i.value_unsigned);
  assign slot = published[SlotBits-1:0];
  assign push = valid_i && ready_o;
  assign ends_fetch = push && last_part_i;
  assign continues = Window > Slice && issue_i.piece != '0;
  assign owed_o = &row_owed;

  weft_queue_control #(Depth) u_control (
      .row_room_i(&row_room),
      .column_room_i(&column_room),
      .holds_oldest_i(|row_holds_oldest),
      .copying_o(copying),
      .copy_o(copy),
      .quarter_o(quarter),
      .published_o(published),
      .free_o(free),
      .freed_o(freed),
      .delay_cause_o(delay_cause),
      .*
  );

  always_ff @(posedge clk_i) begin
    if (ends_fetch) begin
      closes_q[slot] <= issue_i.closes;
      wide_q[slot] <= issue_i.probabilities;
      pieces_q[slot] <= Window < Slice ? issue_i.piece : '0;
      folds_q[slot] <= issue_i.folds;
    end
    if (drain_i.takes) begin
      drain_column_q <= ColumnBits'(drain_i.column);
      drain_pixels_q <= drain_i.tag.rows;
    end
  end

  for (genvar c = 0; c < Columns; c++) begin : g_weights
    /* verilator tracing_off */
    payload_t [ColumnRing-1:0] payloads;
    /* verilator tracing_on */
    logic [Window-1:0] masks[Depth];
    logic [$clog2(ColumnRing):0] places[Depth];
    lane_span_t [Slices-1:0] spans_q[Depth];

    assign column_covered[c] = column_places_i[c].has_lanes;

    weft_window_queue #(
        .Depth(Depth),
        .Window(Window),
        .IsRow(0)
    ) u_queue (
        .room_o(column_room[c]),
        .push_i(push),
        .place_i(column_places_i[c]),
        .even_word_i(column_even_words_i[c]),
        .odd_word_i(column_odd_words_i[c]),
        .slot_i(slot),
        .copying_i(1'b0),
        .copy_i(1'b0),
        .quarter_i('0),
        .probabilities_i('0),
        .keys_i('0),
        .free_i(free),
        .freed_slot_i(freed[SlotBits-1:0]),
        .payloads_o(payloads),
        .masks_o(masks),
        .places_o(places),
        .*
    );

    always_ff @(posedge clk_i) begin
      if (ends_fetch && !skip) begin
        for (int i = 0; i < Slices; i++) begin
          if (Slices == 1 || issue_i.piece == 3'(i))
              spans_q[slot][i] <= span_of(column_places_i[c]);
          else if (!continues) spans_q[slot][i].any <= 1'b0;
        end
      end
    end
  end

  for (genvar r = 0; r < Rows; r++) begin : g_row
    /* verilator tracing_off */
    payload_t [RowRing-1:0] payloads;
    /* verilator tracing_on */
    logic [Window-1:0] masks[Depth];
    logic [$clog2(RowRing):0] places[Depth];
    logic [Window-1:0] shares[8];  // by folds
    logic [Columns-1:0] works_with_q[Depth], holds_oldest, owed;
    logic [index_bits(Rows)-1:0] pixels[8], pixel;
    logic [Pieces-1:0] weighs_q;  // its query may see some key of that window
    sum_t results[Columns];

    assign pixel = pixels[issue_i.folds];
    assign row_holds_oldest[r] = holds_oldest != '0;
    assign row_owed[r] = &owed;

    for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
      assign row_sums[lane][r] = results[drain_column_q|ColumnBits'(lane)];
    end
    for (genvar folds = 0; folds < 8; folds++) begin : g_folds
      localparam logic [Ways-1:0] Share = Ways'(shared_lanes(r, Rows, Window, 3'(folds)));
      localparam int Pixel = shared_pixel(r, Rows, 3'(folds));

      assign shares[folds] = {Window / Ways{Share}};
      assign pixels[folds] = index_bits(Rows)'(Pixel);
    end

    always_comb begin
      quarters[r] = probabilities_i[r][8*quarter+:8];
      quarter_keys[r] = weighed_i[r][8*quarter+:8];
      if (copying && skip) begin
        for (int key = 0; key < 8; key++) begin
          quarter_keys[r][key] &= quarters[r][key/4][16*(key%4)+:16] != '0;
        end
      end
    end

    weft_window_queue #(
        .Depth(Depth),
        .Window(Window)
    ) u_queue (
        .room_o(row_room[r]),
        .push_i(push),
        .place_i(row_places_i[r]),
        .even_word_i(row_even_words_i[r]),
        .odd_word_i(row_odd_words_i[r]),
        .slot_i(slot),
        .copying_i(copying),
        .copy_i(copy),
        .quarter_i(quarter),
        .probabilities_i(quarters[pixel]),
        .keys_i(row_covered_i[r] ? quarter_keys[pixel] : '0),
        .free_i(free),
        .freed_slot_i(freed[SlotBits-1:0]),
        .payloads_o(payloads),
        .masks_o(masks),
        .places_o(places),
        .*
    );

    // Padding counts as work, so a row that has a pixel covers every lane.
    always_ff @(posedge clk_i) begin
      if (take_probabilities_o) begin
        for (int i = 0; i < Pieces; i++) begin
          weighs_q[i] <= weighed_i[pixel][Slice/Pieces*i+:Slice/Pieces] != '0;
        end
      end
      if (ends_fetch) begin
        works_with_q[slot] <= (continues ? works_with_q[slot] : '0)
            | column_covered & {Columns{row_covered_i[r]}}
            & (issue_i.probabilities ? {Columns{weighs_q[32'(issue_i.piece)%Pieces]}}
                : allowed_i[pixel]);
      end
    end

    for (genvar c = 0; c < Columns; c++) begin : g_column
      logic [SlotBits:0] consumed;
      logic [SlotBits-1:0] at;
      pe_state_e state;
      logic intersected;

      assign at = consumed[SlotBits-1:0];
      assign reports[r][c] = {intersected, state};
      assign holds_oldest[c] = consumed == freed;

      weft_os_pe #(
          .Depth(Depth),
          .Window(Window)
      ) u_pe (
          .clk_i,
          .clear_i,
          .test_enable_i,
          .skip_i(skip),
          .free_running_i(free_running),
          .maximum_i(job_i.reduction == ReducerMax),
          .a_zero_point_i(a_zero_point),
          .b_zero_point_i(b_zero_point),
          .value_zero_point_i(value_zero_point),
          .a_payloads_i(payloads),
          .b_payloads_i(g_weights[c].payloads),
          .a_mask_i(masks[at]),
          .b_mask_i(g_weights[c].masks[at]),
          .a_place_i($clog2(RowRing)'(places[at])),
          .b_place_i($clog2(ColumnRing)'(g_weights[c].places[at])),
          .a_share_i(shares[folds_q[at]]),
          .b_spans_i(g_weights[c].spans_q[at]),
          .piece_i(pieces_q[at]),
          .wide_i(wide_q[at]),
          .closes_i(closes_q[at]),
          .covered_i((works_with_q[at] & Columns'(1) << c) != '0),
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

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_fold
    weft_fold #(Rows) u_fold (
        .maximum_i(job_i.reduction == ReducerMax),
        .pixels_i(drain_pixels_q),
        .sums_i(row_sums[lane]),
        .sums_o(sums_o[lane])
    );
  end

  weft_tally #(Rows, Columns) u_tally (.reports_i(reports), .*);
endmodule
