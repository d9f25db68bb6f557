// Counts the PEs in each state, and those that end an intersection. One cycle.
module weft_tally
  import weft_pkg::*;
#(
    parameter int Rows = 8,
    parameter int Columns = 8
) (
    input  logic       clk_i,
    input  pe_report_t reports_i[Rows][Columns],
    output tally_t     tally_o
);
  localparam int Counts = PeStateCount + 1;  // as in tally_t

  pe_report_t reports_q[Rows][Columns];  // they settle late in their cycle

  for (genvar row = 0; row < Rows; row++) begin : g_row
    for (genvar column = 0; column < Columns; column++) begin : g_report
      pe_report_t report_q;

      assign reports_q[row][column] = report_q;

      always_ff @(posedge clk_i) report_q <= reports_i[row][column];
    end
  end

  // No count of a row carries into the next, so a simulator adds them all at once.
  always_comb begin : add
    logic [63:0] counts[Rows];
    pes_t [Counts-1:0] totals;
    pes_t total;
    for (int row = 0; row < Rows; row++) begin
      counts[row] = '0;
      for (int column = 0; column < Columns; column++) begin
        counts[row] += (64'd1 << 6'd5 * reports_q[row][column].state)
            + (64'(reports_q[row][column].intersected) << 5 * PeStateCount);
      end
    end
    for (int which = 0; which < Counts; which++) begin
      total = '0;
      for (int row = 0; row < Rows; row++) total += pes_t'(counts[row][5*which+:5]);
      totals[which] = total;
    end
    tally_o = totals;
  end
endmodule
