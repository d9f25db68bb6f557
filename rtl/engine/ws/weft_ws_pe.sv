// One weight-stationary PE: its row's weight times the activation that the weight's coordinate
// selects from its column's window. Both operand registers are on the gated clock, so the
// multiplier's inputs rest while the PE is gated. The product follows the turn by one cycle.
`include "pkg/weft_checks.svh"
module weft_ws_pe
  import weft_pkg::*;
(
    input logic       clk_i,
    input logic       test_enable_i,
    input logic       free_running_i,  // dense mode
    input logic [7:0] zero_point_i,  // of the activations, as uint8

    input logic                         multiplies_i,
    input pe_state_e                    idle_state_i,  // if not
    input operand_t                     weight_i,
    input logic [7:0]                   coordinate_i,
    /* verilator tracing_off */
    input quad_t [WsSlices*Slice/4-1:0] window_i,
    /* verilator tracing_on */

    output logic signed [17:0] product_o,
    output pe_state_e          state_o
);
  payload_t payload;
  operand_t activation;
  /* verilator lint_off UNUSEDSIGNAL */  // one product has 18 bits
  logic [31:0] product;
  /* verilator lint_on UNUSEDSIGNAL */
  logic effectual, effectual_q, clock_enable, clk_gated;

  assign payload =
      multiplies_i ? 8'(window_i[coordinate_i[7:2]] >> {coordinate_i[1:0], 3'b000}) : '0;
  // This is operand_of(), written out: Verilator 5.006 keeps a function's arguments in memory.
  assign activation = 9'(8'(payload ^ zero_point_i)) - 9'(zero_point_i);
  assign effectual = payload != '0 && weight_i != '0;
  assign clock_enable = effectual || free_running_i;
  assign product_o = effectual_q ? product[17:0] : '0;
  assign state_o = effectual ? PeStateUseful
      : !multiplies_i ? idle_state_i
      : free_running_i ? PeStateWasted : PeStateGated;

  weft_clock_gate u_gate (
      .clk_i,
      .enable_i(clock_enable),
      .test_enable_i,
      .clk_o(clk_gated)
  );

  // Every product starts a new sum, because the column does the adding.
  weft_mac #(
      .Accumulates(0)
  ) u_mac (
      .clk_i(clk_gated),
      .maximum_i(1'b0),
      .continue_i(1'b0),
      .a_i(activation),
      .b_i(weight_i),
      .sum_o(product)
  );

  always_ff @(posedge clk_i) effectual_q <= effectual;

  `WEFT_STAGES(MacCycles, 1)
endmodule
