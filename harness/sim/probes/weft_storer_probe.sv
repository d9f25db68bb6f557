// The drain's steps, their sums, and the results.
`include "harness/sim/probes/weft_probe_pkg.svh"
module weft_storer_probe
  import weft_pkg::*, weft_probe_pkg::*;
#(
    parameter int Rows = 1,
    parameter int Lanes = 1
) (
    input logic clk_i,
    input drain_t drain_o,
    input sum_t [Lanes-1:0][Rows-1:0] sums_i,
    input logic [Lanes-1:0][Rows-1:0][7:0] result_bytes,
    input sum_t [Rows-1:0] result_words,
    input logic result_valid,
    input result_tag_t result_tag
);
  result_tag_t taken_q;

  always @(posedge clk_i) begin
    if (drain_o.step) tell(OnDrain, 0, 0, drain_o.column);
    for (int lane = 0; lane < Lanes; lane++) begin
      for (int r = 0; r < Rows; r++) begin
        if (lane < taken_q.filters && r < taken_q.rows) tell(OnSum, r, lane, int'(sums_i[lane][r]));
        if (result_valid && lane < result_tag.filters && r < result_tag.rows) begin
          tell(OnResult, r, lane,
               result_tag.narrow ? byte'(result_bytes[lane][r]) : int'(result_words[r]));
        end
      end
    end
    taken_q <= drain_o.takes ? drain_o.tag : '0;
  end
endmodule

bind weft_storer weft_storer_probe #(Rows, Lanes) u_probe (.*);
