// A PE's matches and sums.
`include "harness/sim/probes/weft_probe_pkg.svh"
module weft_os_pe_probe
  import weft_pkg::*, weft_probe_pkg::*;
#(
    parameter int Window = 1
) (
    input logic clk_i,
    input logic multiplies, mac_effectual,
    input logic [$clog2(Window)-1:0] lane,
    input sum_t sum
);
  logic added_q;
  int pe;

  initial pe = place_of($sformatf("%m"), 2);

  always @(posedge clk_i) begin
    if (multiplies) tell(OnMatch, pe, 0, lane);
    if (added_q) tell(OnMac, pe, 0, int'(sum));
    added_q <= mac_effectual;
  end
endmodule

bind weft_os_pe weft_os_pe_probe #(Window) u_probe (.*);
