// The non-zero payloads of a window queue, in order and without gaps. A push brings two words and
// keeps any of their bytes. A place is a byte of the ring, below a bit that flips with each lap.
module weft_payload_ring
  import weft_pkg::*;
#(
    parameter int Bytes = 128,  // a power of two, at least 32
    localparam int Bits = $clog2(Bytes)
) (
    input logic clk_i,
    input logic clear_i,

    input  logic          aligned_i,  // the push begins at an even place
    output logic          room_o,  // for the bytes to keep
    input  logic          push_i,
    input  bank_word_t    even_word_i,
    input  bank_word_t    odd_word_i,
    input  logic [15:0]   keep_i,  // a bit for each byte of the even word, and then of the odd one
    input  logic          odd_first_i,
    output logic [Bits:0] end_o,  // the place after the push's last byte

    input logic          free_i,
    input logic [Bits:0] tail_i,  // all before this place

    /* verilator tracing_off */
    output payload_t [Bytes/PairBytes-1:0][PairBytes-1:0] payloads_o
    /* verilator tracing_on */
);
  typedef logic [Bits:0] place_t;

  place_t head_q, tail_q, start;
  logic [3:0] even_count, odd_count;
  logic [4:0] count;

  assign start = aligned_i && head_q[0] ? head_q + 1'b1 : head_q;
  assign room_o = place_t'(end_o - tail_q) <= place_t'(Bytes);
  assign even_count = 4'($countones(keep_i[7:0]));
  assign odd_count = 4'($countones(keep_i[15:8]));
  assign count = 5'(even_count) + 5'(odd_count);
  assign end_o = start + place_t'(count);

  always_ff @(posedge clk_i) begin
    if (push_i && keep_i != '0) begin : write
      logic [3:0] middle;
      logic [Bits-5:0] next_row;
      logic [PairBytes-1:0] in_row;
      logic [2*PairBytes-1:0] written;
      bank_word_t even, odd, from_odd, lower, upper;
      // The butterfly's last stage: the second word has the eight bytes from `middle` on.
      middle = start[3:0] + (odd_first_i ? odd_count : even_count);
      even = compact(even_word_i, keep_i[7:0], odd_first_i ? middle[2:0] : start[2:0]);
      odd = compact(odd_word_i, keep_i[15:8], odd_first_i ? start[2:0] : middle[2:0]);
      from_odd = '1 << {middle[2:0], 3'b000} ^ {64{middle[3] != odd_first_i}};
      lower = odd & from_odd | even & ~from_odd;
      upper = even & from_odd | odd & ~from_odd;

      next_row = start[Bits-1:4] + 1'b1;
      written = '1 << start[3:0] & ~('1 << 5'(start[3:0]) + count);
      for (int row = 0; row < Bytes / PairBytes; row++) begin
        in_row = start[Bits-1:4] == (Bits - 4)'(row) ? written[15:0]
            : next_row == (Bits - 4)'(row) ? written[31:16] : '0;
        if (in_row != '0) begin
          for (int i = 0; i < WordBytes; i++) begin
            if (in_row[i]) payloads_o[row][i] <= lower[8*i+:8];
            if (in_row[WordBytes+i]) payloads_o[row][WordBytes+i] <= upper[8*i+:8];
          end
        end
      end
    end
    if (clear_i || push_i) head_q <= clear_i ? '0 : end_o;
    if (clear_i || free_i) tail_q <= clear_i ? '0 : tail_i;
  end
endmodule
