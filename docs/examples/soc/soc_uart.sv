// Sends each byte with a start bit, no parity and one stop bit. It takes the byte once that is out.
module soc_uart #(
    parameter int BitCycles = 4
) (
    input  logic       clk_i,
    input  logic       rst_ni,
    input  logic       valid_i,
    output logic       ready_o,
    input  logic [7:0] data_i,
    output logic       line_o
);
  logic [9:0] frame;
  int cycle_q;

  assign frame = {1'b1, data_i, 1'b0};
  assign ready_o = cycle_q == $bits(frame) * BitCycles - 1;

  always_ff @(posedge clk_i) begin
    cycle_q <= rst_ni && valid_i && !ready_o ? cycle_q + 1 : 0;
    line_o <= !rst_ni || !valid_i || frame[cycle_q/BitCycles];
  end
endmodule
