// Lays the encoder's pointers and bytes into a compressed image: it gathers each into beats, and
// joins beats that follow each other into bursts. A beat is pushed one cycle after its last step.
module weft_image_writer
  import weft_pkg::*;
#(
    parameter int BusBytes = weft_pkg::BusBytes
) (
    input logic                         clk_i,
    input logic                         clear_i,
    input logic [31-$clog2(BusBytes):0] image_beat_i,
    input logic [31:0]                  table_bytes_i,

    output logic                  room_o,  // for a step of the encoder
    /* verilator lint_off UNUSEDSIGNAL */  // a header is bytes like any others
    input  encoded_t              encoded_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic [8*BusBytes-1:0] bytes_i,
    output logic                  pointer_beat_o,

    input  logic                  beat_sent_i,
    output write_t                write_o,
    output logic [8*BusBytes-1:0] data_o,
    output logic [BusBytes-1:0]   strobes_o
);
  localparam int ByteBits = $clog2(BusBytes);
  localparam int BeatBits = 32 - ByteBits;
  localparam int Pointers = BusBytes / 4;  // in a beat

  logic [31:0] offset_q;
  logic [29:0] pointer_q;
  logic [8*BusBytes-1:0] bytes_q, pointers_q;
  logic [BusBytes-1:0] strobes_q;
  logic [31-ByteBits:0] beat, first_beat_q;
  logic [6:0] reserved_q;
  logic [3:0] length_q;
  logic [3:0] pointer_place;
  logic any_q, beat_full, pushes, continues;

  assign pointer_place = pointer_q[3:0] & 4'(Pointers - 1);
  assign room_o = reserved_q != 7'(WriteQueue);
  assign pointer_beat_o = encoded_i.point && (encoded_i.ends || pointer_place == 4'(Pointers - 1));
  assign beat_full = 7'(offset_q[ByteBits-1:0]) + 7'(encoded_i.append) >= 7'(BusBytes);
  assign pushes = pointer_beat_o || beat_full || (encoded_i.flush && strobes_q != '0);
  assign beat = image_beat_i + (encoded_i.point ? pointer_q[29:ByteBits-2] : offset_q[31:ByteBits]);
  assign continues = any_q && beat == first_beat_q + BeatBits'(length_q) + 1'b1
      && beat % BeatBits'(WriteBurstBeats) != '0;

  always_ff @(posedge clk_i) begin : gather
    logic [16*BusBytes-1:0] bytes;
    logic [8*BusBytes-1:0] pointers;
    logic [2*BusBytes-1:0] strobes;
    if (clear_i) begin
      offset_q <= table_bytes_i;
      pointer_q <= '0;
      bytes_q <= '0;
      strobes_q <= '0;
    end else if (encoded_i.point) begin
      pointers = (pointer_place == '0 ? '0 : pointers_q)
          | (8 * BusBytes)'(offset_q) << {pointer_place, 5'd0};
      pointer_q <= pointer_q + 1'b1;
      pointers_q <= pointers;
      data_o <= pointers;
      strobes_o <= {BusBytes{1'b1}} >> {4'(Pointers - 1) - pointer_place, 2'd0};
    end else if (encoded_i.append != '0 || encoded_i.flush) begin
      bytes = (16 * BusBytes)'(bytes_q)
          | (16 * BusBytes)'(bytes_i) << {offset_q[ByteBits-1:0], 3'd0};
      strobes = (2 * BusBytes)'(strobes_q)
          | ~({2 * BusBytes{1'b1}} << encoded_i.append) << offset_q[ByteBits-1:0];
      offset_q <= offset_q + 32'(encoded_i.append);
      bytes_q <= beat_full ? bytes[8*BusBytes+:8*BusBytes] : bytes[0+:8*BusBytes];
      strobes_q <= beat_full ? strobes[BusBytes+:BusBytes] : strobes[0+:BusBytes];
      data_o <= bytes[0+:8*BusBytes];
      strobes_o <= strobes[0+:BusBytes];
    end
  end

  always_ff @(posedge clk_i) begin : join_beats
    write_o.beat_valid <= pushes && !clear_i;
    write_o.burst_valid <= (encoded_i.finish || (pushes && any_q && !continues)) && !clear_i;
    reserved_q <= clear_i ? '0 : reserved_q + 7'(pushes) - 7'(beat_sent_i);
    any_q <= !clear_i && (any_q || pushes);
    if (pushes || encoded_i.finish) begin
      write_o.burst <= '{
          fence: 1'b0, last: encoded_i.finish, first_beat: 30'(first_beat_q), length: length_q
      };
      length_q <= continues ? length_q + 1'b1 : '0;
      if (!continues) first_beat_q <= beat;
    end
  end
endmodule
