// Divides 2^39, times the gain, by a denominator: two bits at `start_i`, and two in each of the
// next eight cycles. `reciprocal_o` follows those, and the last of them may start the next
// division.
module weft_reciprocal
  import weft_pkg::*;
(
    input  logic        clk_i,
    input  logic [7:0]  gain_fraction_i,
    input  logic        busy_i,
    input  logic        start_i,
    input  logic [22:0] first_denominator_i,  // at `start_i`
    input  logic [22:0] denominator_i,  // the same, afterwards
    output reciprocal_t reciprocal_o  // 0 for a denominator of 0
);
  logic [23:0] remainder_q;
  logic [15:0] quotient_q;

  // Gives two bits of the quotient, and the remainder.
  function automatic logic [25:0] divide(input logic [23:0] dividend, input logic [22:0] divisor);
    logic [24:0] difference;
    divide = 26'(dividend);
    for (int place = 25; place >= 24; place--) begin
      difference = 25'(divide[23:0]) - 25'(divisor);
      divide[place] = !difference[24];
      divide[23:0] = (difference[24] ? divide[23:0] : difference[23:0]) << 1;
    end
  endfunction

  always_ff @(posedge clk_i) begin
    if (busy_i) begin : step
      logic [25:0] next;
      next = divide(remainder_q, denominator_i);
      if (start_i) begin
        reciprocal_o <= denominator_i != '0 ? {quotient_q, next[25:24]} : '0;
        next = divide({2'b01, gain_fraction_i, 14'd0}, first_denominator_i);
      end
      {quotient_q, remainder_q} <= {quotient_q[13:0], next};
    end
  end
endmodule
