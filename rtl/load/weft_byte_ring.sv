// The beats in front of the decoder, which sees a window of bytes from where it stands. A stream
// starts anywhere in a beat of its own.
//
// A bitmask word's length follows from its mask, so finding several in a cycle would chain their
// counts. The ring counts as the beats land, for a word at every byte, and then only looks up.
module weft_byte_ring
  import weft_pkg::*;
#(
    parameter int BusBytes = weft_pkg::BusBytes,
    localparam int Quads = piece_values(BusBytes) / 4 + 1,
    localparam int Headers = piece_headers(BusBytes)
) (
    input logic clk_i,
    input logic clear_i,

    input  logic                  beat_valid_i,
    output logic                  beat_ready_o,
    input  logic [8*BusBytes-1:0] beat_i,
    input  logic                  has_bitmask_i,  // some stream of the job is in that format

    input  logic                active_i,  // or else the window is garbage
    input  logic                is_bitmask_i,
    output span_t               landed_o,  // bytes; the window is garbage from there on
    output quad_t [Quads-1:0]   window_o,
    output span_t [Headers-1:0] word_ends_o,  // in the window

    input logic                        advance_i,
    input logic                        ends_i,  // past the stream's end
    /* verilator lint_off UNUSEDSIGNAL */  // a narrow bus has a short ring
    input span_t                       bytes_i,
    input span_t                       rest_i,  // of the stream, if it ends
    /* verilator lint_on UNUSEDSIGNAL */
    input logic                        begins_i,
    input logic [$clog2(BusBytes)-1:0] offset_i
);
  localparam int ByteBits = $clog2(BusBytes);
  localparam int Bytes = DecodeRing * BusBytes > DecodeBytes ? DecodeRing * BusBytes : DecodeBytes;
  localparam int Bits = $clog2(Bytes);
  localparam int Beats = Bytes / BusBytes;
  localparam int Quarter = Bytes / 16;  // of the ring, in quads

  // Pointers have one more bit, to tell full from empty.
  typedef logic [Bits:0] position_t;
  typedef logic [Bits-ByteBits:0] beats_t;
  localparam position_t WholeBeats = -position_t'(BusBytes);

  quad_t [Beats-1:0][BusBytes/4-1:0] beats_q;
  quad_t [Bytes/4-1:0] quads;
  // For a mask whose last byte is here, where that of the next mask is.
  position_t [BusBytes-1:0] next_q[Beats];
  logic [2:0][3:0] ones_q;  // in the last three bytes that landed
  position_t position_q;
  beats_t landed_q, held;
  logic lands;

  assign quads = beats_q;
  assign held = landed_q - position_q[Bits:ByteBits];
  assign beat_ready_o = held != beats_t'(Beats);
  assign lands = beat_valid_i && beat_ready_o;
  assign landed_o =
      held == '0 ? '0 : span_t'({held, ByteBits'(0)}) - span_t'(position_q[ByteBits-1:0]);

  // The long steps come first, so that each has fewer bytes to move than the one before. The first
  // is a choice of four, because the position reaches its many selectors late.
  always_comb begin : rotate
    quad_t moved[Quads+Quarter];
    moved = '{default: 'x};
    window_o = 'x;
    if (active_i) begin
      for (int quad = 0; quad < Quads + Quarter; quad++) begin
        moved[quad] = quads[{position_q[Bits-1-:2] + 2'(quad / Quarter), (Bits - 4)'(quad)}];
      end
      for (int power = Bits - 5; power >= 0; power--) begin
        if (position_q[power+2]) begin
          for (int quad = 0; quad < Quads + (1 << power); quad++) begin
            moved[quad] = moved[quad+(1<<power)];
          end
        end
      end
      for (int quad = 0; quad < Quads; quad++) begin
        window_o[quad] = 32'({moved[quad+1], moved[quad]} >> {position_q[1:0], 3'b000});
      end
    end
  end

  always_comb begin : follow
    position_t first, mask_end;
    first = position_q + position_t'(3);
    mask_end = first;
    word_ends_o = 'x;
    if (is_bitmask_i) begin
      for (int word = 0; word < Headers; word++) begin
        mask_end = next_q[mask_end[Bits-1:ByteBits]][mask_end[ByteBits-1:0]];
        word_ends_o[word] = span_t'(position_t'(mask_end - first));
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (lands) beats_q[landed_q[Bits-ByteBits-1:0]] <= beat_i;
    if (lands && has_bitmask_i) begin : count
      logic [3:0] ones[BusBytes+3];
      logic [4:0] pairs[BusBytes+2];
      position_t [BusBytes-1:0] next;
      for (int at = 0; at < 3; at++) ones[at] = ones_q[at];
      for (int at = 0; at < BusBytes; at++) ones[at+3] = 4'($countones(beat_i[8*at+:8]));
      for (int at = 0; at < 2; at++) pairs[at] = 5'(ones[at]) + 5'(ones[at+1]);
      for (int at = 0; at < BusBytes; at++) begin
        pairs[at+2] = 5'(ones[at+2]) + 5'(ones[at+3]);
        next[at] = {landed_q, ByteBits'(0)} + position_t'(at + 4)
            + position_t'(pairs[at]) + position_t'(pairs[at+2]);
      end
      next_q[landed_q[Bits-ByteBits-1:0]] <= next;
      ones_q <= {ones[BusBytes+2], ones[BusBytes+1], ones[BusBytes]};
    end

    if (clear_i) begin
      landed_q <= '0;
      position_q <= '0;
    end else begin
      if (lands) landed_q <= landed_q + 1'b1;
      if (advance_i) begin
        position_q <= !ends_i ? position_q + position_t'(bytes_i)
            : (position_q + position_t'(rest_i) + position_t'(BusBytes - 1)) & WholeBeats;
      end
      if (begins_i) position_q[ByteBits-1:0] <= offset_i;
    end
  end
endmodule
