// A PE's products, and where they go.
`include "harness/sim/probes/weft_probe_pkg.svh"
module weft_cartesian_pe_probe
  import weft_pkg::*, weft_probe_pkg::*;
#(
    parameter int Banks = 1
) (
    input logic clk_i,
    input logic multiplies, nonzero, grant_i, adds_o,
    input logic [9:0] bank_o,
    input logic [11:0] word_o,
    input logic signed [17:0] product_o
);
  logic multiplied_q;
  int pe;

  initial pe = place_of($sformatf("%m"), 2);

  always @(posedge clk_i) begin
    if (grant_i && adds_o) tell(OnScatter, pe, 0, word_o * Banks + bank_o);
    if (multiplied_q) tell(OnProduct, pe, 0, product_o);
    multiplied_q <= multiplies && nonzero;
  end
endmodule

bind weft_cartesian_pe weft_cartesian_pe_probe #(Banks) u_probe (.*);
