// Shows model.cpp when a list's jobs run, and the counters between two of them.
module weft_list_monitor
  import weft_pkg::*;
#(
    parameter int LowBits = 1
) (
    /* verilator tracing_off */
    /* verilator coverage_off */
    input logic clk_i,
    input logic running_i,
    input logic [LowBits-1:0] lows[CounterCount],
    input logic [63:LowBits] highs[CounterCount],
    input logic [CounterCount-1:0] carries
);
  logic running  /* verilator public_flat_rd */;
  logic [63:0] counts[CounterCount]  /* verilator public_flat_rd */;

  assign running = running_i;

  always_ff @(posedge clk_i) begin
    if (!running_i) begin
      foreach (counts[i]) counts[i] <= {highs[i], lows[i]} + (64'(carries[i]) << LowBits);
    end
  end
endmodule

bind weft_counters weft_list_monitor #(LowBits) u_list_monitor (.*);
