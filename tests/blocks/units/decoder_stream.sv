// weft_decoder and weft_expander as a stream. The decoder must know an image's length, so this keeps
// the whole image first. Then it collects the lines that they write, and gives their non-zeros.
module decoder_stream
  import weft_pkg::*;
(
    input logic        clk_i,
    input logic        clear_i,
    input descriptor_t job_i,

    input  logic         valid_i,
    output logic         ready_o,
    input  logic [127:0] data_i,
    input  logic [ 15:0] keep_i,
    input  logic [ 10:0] size_i,
    input  logic         end_i,

    output logic        valid_o,
    input  logic        ready_i,
    output logic [10:0] coordinate_o,
    output logic [ 7:0] payload_o,
    output logic        end_o
);
  localparam int BusBytes = 16, LineBytes = line_bytes(BusBytes), Values = piece_values(BusBytes);

  enum logic [1:0] {Keep, Start, Decode, Give} state_q;
  logic [127:0] beats_q[512];
  logic [8*LineBytes-1:0] lines_q[64], line;
  logic [63:0] written_q;
  logic [8:0] kept_q, sent_q;
  logic [6:0] dice_q;  // makes gaps between the beats
  logic [11:0] at;
  stream_t stream_q;
  fill_t fill;
  logic stream_ready, beat_valid, beat_ready, piece_valid, bad_data;
  decoded_t piece;
  logic [LineBytes-1:0] stored;
  quad_t [Values/4-1:0] values;

  assign ready_o = state_q == Keep;
  assign beat_valid = state_q == Decode && sent_q < kept_q && dice_q[0];
  assign at = 12'(coordinate_o) + 12'(stream_q.destination);
  assign payload_o = written_q[at/LineBytes] ? lines_q[at/LineBytes][8*(at%LineBytes)+:8] : '0;
  assign end_o = 16'(coordinate_o) == stream_q.length;
  assign valid_o = state_q == Give && (end_o || payload_o != '0);

  weft_decoder #(BusBytes) u_decoder (
      .clk_i, .clear_i, .job_i, .free_i('1),
      .stream_valid_i(state_q == Start), .stream_ready_o(stream_ready), .stream_i(stream_q),
      .beat_valid_i(beat_valid), .beat_ready_o(beat_ready), .beat_i(beats_q[sent_q]),
      .claim_o(), .metadata_bytes_o(), .bad_data_o(bad_data), .was_busy_o(),
      .valid_o(piece_valid), .decoded_o(piece), .stored_o(stored), .values_o(values)
  );

  weft_expander #(LineBytes, Values) u_expander (
      .clk_i, .clear_i, .valid_i(piece_valid), .piece_i(piece), .stored_i(stored), .values_i(values),
      .fill_o(fill), .line_o(line), .written_bytes_o()
  );

  always_ff @(posedge clk_i) begin
    assert (!bad_data) else $error("the decoder takes the image for malformed");
    dice_q <= {dice_q[5:0], dice_q[6] ~^ dice_q[5]};
    if (beat_valid && beat_ready) sent_q <= sent_q + 1'b1;
    if (fill.write) {written_q[fill.line], lines_q[fill.line]} <= {1'b1, line};

    if (valid_i && ready_o && !end_i) begin
      beats_q[kept_q] <= data_i;
      kept_q <= kept_q + 1'b1;
      stream_q.bytes <= stream_q.bytes + 18'($countones(keep_i));
    end else if (valid_i && ready_o) begin
      stream_q.length <= 16'(size_i);
      // Anywhere in a line, so that words straddle two.
      stream_q.destination <= 16'(dice_q) & (stream_q.format == FormatTwoOfFour ? ~16'd3 : '1);
      state_q <= Start;
    end
    if (state_q == Start && stream_ready) state_q <= Decode;
    if (fill.last) state_q <= Give;
    if (state_q == Give && (!valid_o || ready_i)) coordinate_o <= coordinate_o + 1'b1;

    if (clear_i || (valid_o && ready_i && end_o)) begin
      state_q <= Keep;
      {kept_q, sent_q, written_q, coordinate_o} <= '0;
      stream_q <= '{target: TargetInput, last: 1'b1, format: job_i.input_format, default: '0};
    end
    if (clear_i) dice_q <= '0;
  end
endmodule
