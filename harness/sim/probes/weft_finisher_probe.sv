// Each result that leaves the finisher.
`include "harness/sim/probes/weft_probe_pkg.svh"
module weft_finisher_probe
  import weft_pkg::*, weft_probe_pkg::*;
#(
    parameter int BusBytes = 1
) (
    input logic clk_i,
    input logic complete_q,
    input write_t write_o,
    input logic [BusBytes-1:0][7:0] data_o,
    input logic [BusBytes-1:0] strobes_o
);
  always @(posedge clk_i) begin
    if (complete_q) begin
      automatic logic [31:0] address = (write_o.burst.first_beat + write_o.burst.length) * BusBytes;
      for (int lane = 0; lane < BusBytes; lane++) begin
        if (strobes_o[lane]) tell(OnFinished, 0, address + lane, byte'(data_o[lane]));
      end
    end
  end
endmodule

bind weft_finisher weft_finisher_probe #(BusBytes) u_probe (.*);
