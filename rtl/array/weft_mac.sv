// The multiply-accumulate registers, all on the PE's gated clock. One edge takes a pair of operands
// and adds the product of the pair before, so a MAC costs one edge and the multiplier's inputs
// move only with the clock. `sum_o` includes the last pair taken.
//
// For a maximum `a_i` is a byte and `b_i` 0 or 1, so the comparison need not wait for the product,
// and only nine bits of the sum can be wrong.
module weft_mac #(
    parameter int ABits = 9,
    parameter int BBits = 9,
    parameter bit Accumulates = 1  // if not, each pair is a sum of its own
) (
    input  logic                    clk_i,
    input  logic                    maximum_i,  // in place of the sum; needs `Accumulates`
    input  logic                    continue_i,  // low for the first pair of a sum
    input  logic signed [ABits-1:0] a_i,
    input  logic signed [BBits-1:0] b_i,
    output logic [31:0]             sum_o
);
  logic signed [ABits-1:0] a_q;
  logic signed [BBits-1:0] b_q;
  logic signed [31:0] product;
  logic [31:0] accumulator_q;

  assign product = 32'(a_q) * 32'(b_q);

  always_comb begin
    sum_o = Accumulates ? accumulator_q + product : product;
    if (Accumulates && maximum_i) begin
      sum_o[8:0] = {1'b0, b_q[0] && a_q[7:0] > accumulator_q[7:0] ? a_q[7:0] : accumulator_q[7:0]};
    end
  end

  always_ff @(posedge clk_i) begin
    a_q <= a_i;
    b_q <= b_i;
    accumulator_q <= continue_i ? sum_o : '0;
  end
endmodule
