// The start of each softmax job, and each query's probabilities and denominator.
`include "harness/sim/probes/weft_probe_pkg.svh"
module weft_softmax_probe
  import weft_pkg::*, weft_attention_pkg::*, weft_probe_pkg::*;
(
    input logic clk_i,
    input logic start, busy, rules,
    input logic [2:0] strip, line,
    input softmax_block_t block_i,
    input turn_t weighing, ruling,
    input logic [LineKeys-1:0][15:0] weights,
    input logic [22:0] new_denominator,
    input reciprocal_t reciprocal
);
  probabilities_t tile;

  always @(posedge clk_i) begin
    if (start) tell(OnSoftmax, 0, strip, block_i.op);
    if (busy && weighing.valid && block_i.op <= SoftmaxWeigh) begin
      /* verilator lint_off BLKSEQ */
      tile[LineKeys*line+:LineKeys] = weights;
      /* verilator lint_on BLKSEQ */
      for (int key = 0; key < Slice && &weighing.cycle; key++) begin
        if (tile[key] != '0) tell(OnProbability, weighing.row, key, tile[key]);
      end
    end
    if (rules && block_i.op == SoftmaxReciprocal) tell(OnDenominator, ruling.row, 0, reciprocal);
    if (rules && (block_i.op == SoftmaxOnline || block_i.op == SoftmaxSum)) begin
      tell(OnDenominator, ruling.row, 0, new_denominator);
    end
  end
endmodule

bind weft_softmax weft_softmax_probe u_probe (
    .line(weighed_line),
    .new_denominator(23'(u_denominator.total >> u_denominator.carries)),
    .*
);
