// Holds a block's bias, multiplier and shift for each filter. They follow a read by one cycle.
// A RAM word holds a line of four filters, so a read that continues the one before is often free.
module weft_constant_buffer
  import weft_pkg::*;
#(
    parameter int Filters = weft_pkg::BlockFilters,  // a power of two, at least 16
    parameter int Lanes = 2  // lane w has filter `filter_i` | w
) (
    input logic  clk_i,
    input logic  has_bias_i,
    input logic  requantise_i,
    input logic  read_half_i,
    /* verilator lint_off UNUSEDSIGNAL */  // the tables are short
    input fill_t fill_i,
    input  logic [8*ShortLineBytes-1:0] fill_data_i,
    /* verilator lint_on UNUSEDSIGNAL */

    input  logic                   read_i,
    input  logic                   continues_i,
    input  logic [6:0]             filter_i,
    output logic [Lanes-1:0][31:0] biases_o,  // 0 after a cycle with no read
    output logic [Lanes-1:0][31:0] multipliers_o,
    output logic [Lanes-1:0][5:0]  shifts_o,
    output logic [1:0]             reads_o
);
  localparam int WordBits = $clog2(Filters / 4);

  logic [31:0] values[3][Lanes];
  logic biased_q;
  logic [2:0] read;
  logic [1:0] lane_q;

  assign read = read_i && !(continues_i && filter_i[1:0] != '0)
      ? {requantise_i, requantise_i, has_bias_i} : '0;
  assign reads_o = 2'($countones(read));

  for (genvar constant = 0; constant < 3; constant++) begin : g_table
    localparam int Bits = constant == 2 ? 6 : 32;  // a shift is short
    logic [3:0][Bits-1:0] filled, stored;

    for (genvar lane = 0; lane < 4; lane++) begin : g_lane
      assign filled[lane] = fill_data_i[32*lane+:Bits];
    end
    for (genvar lane = 0; lane < Lanes; lane++) begin : g_value
      assign values[constant][lane] = 32'(stored[32'(lane_q)|lane]);
    end

    weft_ram #(
        .Width(4 * Bits),
        .Depth(2 << WordBits)
    ) u_ram (
        .clk_i,
        .write_i(fill_i.write && fill_i.target == TargetBias + 3'(constant)),
        .write_address_i({!read_half_i, WordBits'(fill_i.line)}),
        .write_data_i(filled),
        .read_i(read[constant]),
        .read_address_i({read_half_i, WordBits'(filter_i[6:2])}),
        .read_data_o(stored)
    );
  end

  always_ff @(posedge clk_i) if (read_i) lane_q <= filter_i[1:0];

  always_ff @(posedge clk_i) biased_q <= read_i && has_bias_i;

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_output
    assign biases_o[lane] = biased_q ? values[0][lane] : '0;
    assign multipliers_o[lane] = values[1][lane];
    assign shifts_o[lane] = 6'(values[2][lane]);
  end
endmodule
