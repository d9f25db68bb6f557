// Decodes streams of any format, a piece a cycle. A piece is what a stream holds of one line of its
// buffer, or as much of that as the window of bytes shows. It comes out a cycle later, as a mask
// and its values, each XORed with the zero point so that from here on a zero is 0.
`include "pkg/weft_checks.svh"
module weft_decoder
  import weft_pkg::*;
#(
    parameter int BusBytes = weft_pkg::BusBytes,
    localparam int LineBytes = line_bytes(BusBytes),
    localparam int Values = piece_values(BusBytes)
) (
    input logic        clk_i,
    input logic        clear_i,
    /* verilator lint_off UNUSEDSIGNAL */  // only the formats and the zero points
    input descriptor_t job_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input buffers_t    free_i,  // a stream waits until its buffer is

    input  logic                  stream_valid_i,
    output logic                  stream_ready_o,
    /* verilator lint_off UNUSEDSIGNAL */  // a narrow bus has fewer offsets
    input  stream_t               stream_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic                  beat_valid_i,
    output logic                  beat_ready_o,
    input  logic [8*BusBytes-1:0] beat_i,

    output buffers_t   claim_o,  // the last piece of a load is being decoded
    output logic [5:0] metadata_bytes_o,
    output logic       bad_data_o,
    output logic       was_busy_o,  // in the cycle before, it decoded or began a stream

    output logic                 valid_o,
    output decoded_t             decoded_o,
    output logic [LineBytes-1:0] stored_o,  // the lanes that have a value
    output quad_t [Values/4-1:0] values_o
);
  localparam int Headers = piece_headers(BusBytes);
  localparam int Records = piece_records(BusBytes);
  localparam int WindowBytes = Values + 4;

  logic active_q, last_q;
  target_e target_q;
  format_e format_q;
  coordinate_t low_q, high_q;
  logic [17:0] bytes_left_q;
  cursor_t cursor_q, word_cursor, entry_cursor;

  quad_t [Values/4:0] window;
  span_t [Headers-1:0] bitmask_ends, word_ends;
  span_t landed, bytes;
  piece_t piece, word_piece, entry_piece;
  logic [LineBytes-1:0] word_lanes, entry_lanes;
  payload_t zero_point;
  logic has_entries, shows_all, decode, ends, begins;

  assign has_entries = format_q == FormatCsr || format_q == FormatRle;
  assign zero_point = target_q == TargetInput ? job_i.input_zero_point
      : target_q == TargetWeight ? job_i.weight_zero_point
      : target_q == TargetValue ? job_i.value_zero_point : '0;
  assign shows_all = bytes_left_q <= 18'(WindowBytes);
  assign bytes = shows_all ? span_t'(bytes_left_q[$clog2(Values):0]) : span_t'(WindowBytes);
  for (genvar word = 0; word < Headers; word++) begin : g_end
    assign word_ends[word] = format_q == FormatBitmask ? bitmask_ends[word]
        : span_t'((word + 1) * (format_q == FormatRle ? 4 + Entries : TwoOfFourBytes));
  end

  assign piece = word_piece | entry_piece;
  assign bad_data_o = piece.malformed;
  assign decode = active_q && !piece.waits && !piece.malformed;
  assign ends = shows_all && piece.exhausts;
  // After a load's last piece, `free_i` takes a cycle to follow.
  assign stream_ready_o =
      (!active_q || (decode && ends && !last_q)) && free_i[buffer_of(stream_i.target)];
  assign begins = stream_valid_i && stream_ready_o;
  assign claim_o = decode && ends && last_q ? buffers_t'(1) << buffer_of(target_q) : '0;
  assign metadata_bytes_o = decode ? piece.metadata : '0;

  weft_byte_ring #(BusBytes) u_ring (
      .has_bitmask_i(job_i.input_format == FormatBitmask || job_i.weight_format == FormatBitmask
          || (job_i.op == OpAttention && job_i.value_format == FormatBitmask)),
      .active_i(active_q),
      .is_bitmask_i(active_q && format_q == FormatBitmask),
      .landed_o(landed),
      .window_o(window),
      .word_ends_o(bitmask_ends),
      .advance_i(decode),
      .bytes_i(piece.bytes),
      .ends_i(ends),
      .rest_i(bytes),
      .begins_i(begins),
      .offset_i(stream_i.offset[$clog2(BusBytes)-1:0]),
      .*
  );

  weft_word_parser #(BusBytes) u_words (
      .active_i(active_q && !has_entries),
      .format_i(format_q),
      .short_line_i(!is_operand(target_q)),
      .cursor_i(cursor_q),
      .window_i(window),
      .bytes_i(bytes),
      .landed_i(landed),
      .ends_i(word_ends),
      .piece_o(word_piece),
      .stored_o(word_lanes),
      .cursor_o(word_cursor)
  );

  weft_entry_parser #(BusBytes) u_entries (
      .is_csr_i(active_q && format_q == FormatCsr),
      .is_rle_i(active_q && format_q == FormatRle),
      .zero_point_i(zero_point),
      .cursor_i(cursor_q),
      .window_i(window),
      .bytes_i(bytes),
      .landed_i(landed),
      .piece_o(entry_piece),
      .stored_o(entry_lanes),
      .cursor_o(entry_cursor)
  );

  always_ff @(posedge clk_i) begin
    active_q <= !clear_i && (begins || (active_q && !(decode && ends)));
    was_busy_o <= !clear_i && (begins || decode);
    valid_o <= !clear_i && decode;

    if (begins) begin
      target_q <= stream_i.target;
      last_q <= stream_i.last;
      format_q <= stream_i.format;
      low_q <= stream_i.destination;
      high_q <= stream_i.destination + stream_i.length;
      bytes_left_q <= stream_i.bytes;
      cursor_q <= {{2{stream_i.destination - stream_i.skip}}, 5'd0};
    end else if (decode) begin
      bytes_left_q <= bytes_left_q - 18'(piece.bytes);
      cursor_q <= has_entries ? entry_cursor : word_cursor;
    end

    if (decode) begin : gather
      quad_t values[Values/4];  // those of the window, without the headers between them
      logic [Values-1:0] ahead;
      for (int quad = 0; quad < Values / 4; quad++) values[quad] = window[quad];
      if (format_q == FormatCsr) begin
        for (int record = 0; record < Records; record++) begin
          values[record/4][8*(record%4)+:8] = window[(3*record+2)/4][8*((3*record+2)%4)+:8];
        end
      end else if (format_q != FormatDense) begin
        for (int quad = 0; quad <= Values / 4 - Headers; quad++) begin
          values[quad] = window[quad+Headers];
        end
        for (int header = Headers - 2; header >= 0; header--) begin
          // The values that come before the next header.
          ahead = ~({Values{1'b1}} << (word_ends[header] - span_t'(4 * header + 4)));
          for (int quad = 0; quad < Values / 4 - header; quad++) begin
            values[quad] = select_lanes(ahead[4*quad+:4], window[quad+header+1], values[quad]);
          end
        end
      end
      for (int quad = 0; quad < Values / 4; quad++) begin
        values_o[quad] <= values[quad] ^ {4{zero_point}};
      end
      stored_o <= word_lanes | entry_lanes;
      decoded_o <= '{
          target: target_q,
          last: ends && last_q,
          leaves_line_open: piece.leaves_line_open && !ends,
          base: piece.base,
          lanes: piece.lanes,
          skipped: piece.skipped,
          low: low_q,
          high: high_q
      };
    end
  end

  `WEFT_STAGES(DecoderCycles, 1)
endmodule
