// One PE: a MAC whose clock stops when either operand is zero, and a register that keeps a finished
// sum for the drain.
`include "pkg/weft_checks.svh"
module weft_lockstep_pe
  import weft_pkg::*;
(
    input logic clk_i,
    input logic clear_i,
    input logic test_enable_i,
    input logic free_running_i,  // dense mode
    input logic maximum_i,

    input logic      multiplies_i,  // the dense loop nest has a product for it
    input logic      effectual_i,  // neither operand is zero
    input operand_t  a_i,
    input operand_t  b_i,
    input pe_state_e idle_state_i,

    input  logic      hand_over_i,  // the sum is complete, and these operands begin the next
    output sum_t      result_o,
    output pe_state_e state_o
);
  sum_t sum;
  logic clock_enable, clk_gated;
  logic summing_q;  // a stopped MAC cannot be cleared, so this says whether `sum` is this tile's

  assign clock_enable = effectual_i || free_running_i;
  assign state_o = effectual_i ? PeStateUseful
      : !multiplies_i ? idle_state_i
      : free_running_i ? PeStateWasted : PeStateGated;

  weft_clock_gate u_gate (
      .clk_i,
      .enable_i(clock_enable),
      .test_enable_i,
      .clk_o(clk_gated)
  );

  weft_mac u_mac (
      .clk_i(clk_gated),
      .maximum_i,
      .continue_i(summing_q && !hand_over_i),
      .a_i,
      .b_i,
      .sum_o(sum)
  );

  always_ff @(posedge clk_i) begin
    if (hand_over_i) result_o <= summing_q ? sum : '0;
    summing_q <= !clear_i && (clock_enable || (summing_q && !hand_over_i));
  end

  `WEFT_STAGES(MacCycles, 1)
endmodule
