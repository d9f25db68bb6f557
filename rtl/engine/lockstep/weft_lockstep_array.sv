// Rows x Columns PEs. A row shares a pixel's input, and a column a filter's weight.
module weft_lockstep_array
  import weft_pkg::*;
#(
    parameter int Rows = 8,
    parameter int Columns = 8
) (
    input logic clk_i,
    input logic clear_i,
    input logic test_enable_i,
    input logic free_running_i,  // dense mode
    input logic maximum_i,

    input logic [Rows-1:0]    a_covered_i,
    input logic [Rows-1:0]    a_nonzero_i,
    input operand_t           a_i[Rows],
    input logic [Columns-1:0] b_covered_i,
    input logic [Columns-1:0] b_nonzero_i,
    input operand_t           b_i[Columns],
    input pe_state_e          idle_state_i,
    input logic               hand_over_i,

    input  logic [index_bits(Columns)-1:0] drain_column_i,
    output sum_t [Rows-1:0]                sums_o,  // of that column, one cycle later
    output tally_t                         tally_o
);
  pe_report_t reports[Rows][Columns];
  logic [index_bits(Columns)-1:0] drain_column_q;

  always_ff @(posedge clk_i) drain_column_q <= drain_column_i;

  for (genvar r = 0; r < Rows; r++) begin : g_row
    sum_t results[Columns];

    assign sums_o[r] = results[drain_column_q];

    for (genvar c = 0; c < Columns; c++) begin : g_column
      pe_state_e state;

      assign reports[r][c] = '{intersected: 1'b0, state: state};

      weft_lockstep_pe u_pe (
          .multiplies_i(a_covered_i[r] && b_covered_i[c]),
          .effectual_i(a_nonzero_i[r] && b_nonzero_i[c]),
          .a_i(a_i[r]),
          .b_i(b_i[c]),
          .result_o(results[c]),
          .state_o(state),
          .*
      );
    end
  end

  weft_tally #(Rows, Columns) u_tally (.reports_i(reports), .*);
endmodule
