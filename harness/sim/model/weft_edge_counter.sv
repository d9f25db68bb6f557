// Counts and signs the rising edges on the net of each clock gate. model.cpp finds every instance.
// The counts are in halves, since sim/roll works on 32 bits of many instances at once.
module weft_edge_counter (
    /* verilator tracing_off */
    /* verilator coverage_off */
    input logic clk_o
);
  logic [31:0] edges_low  /* verilator public_flat_rd */ = 0;
  logic [31:0] edges_high  /* verilator public_flat_rd */ = 0;
  logic [31:0] signature_low  /* verilator public_flat_rd */ = 0;
  logic [31:0] signature_high  /* verilator public_flat_rd */ = 0;

  always_ff @(posedge clk_o) begin
    edges_low <= edges_low + 1;
    edges_high <= edges_high + 32'(&edges_low);
    signature_low <= signature_low + weft_sim_top.edge_weight_low;
    signature_high <= signature_high + weft_sim_top.edge_weight_high
        + 32'(signature_low > ~weft_sim_top.edge_weight_low);
  end
endmodule

bind weft_clock_gate weft_edge_counter u_edge_counter (.clk_o);
