// Each total that goes back to the RAM: a merged numerator, or a sum of several blocks.
`include "harness/sim/probes/weft_probe_pkg.svh"
module weft_partial_sums_probe
  import weft_pkg::*, weft_probe_pkg::*;
#(
    parameter int Rows = 1,
    parameter int Lanes = 1
) (
    input logic clk_i,
    input drain_t drain_i,
    input logic write_o,
    input sum_t [Lanes-1:0][Rows-1:0] totals_o
);
  drain_t [2:1] steps_q;

  always @(posedge clk_i) begin
    for (int r = 0; r < Rows; r++) begin
      if (write_o && r < steps_q[2].tag.rows) begin
        if (steps_q[2].kind == DrainMerge) tell(OnNumerator, r, 0, int'(totals_o[0][r]));
        if (steps_q[2].kind == DrainAdd) tell(OnKeptSum, r, 0, int'(totals_o[0][r]));
      end
    end
    steps_q <= {steps_q[1], drain_i};
  end
endmodule

bind weft_partial_sums weft_partial_sums_probe #(Rows, Lanes) u_probe (.*);
