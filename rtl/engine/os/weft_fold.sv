// Adds up the sums of the rows that share a pixel; see weft_project. Only the first `pixels_i` of
// the results mean anything.
module weft_fold
  import weft_pkg::*;
#(
    parameter int Rows = 8
) (
    /* verilator lint_off UNUSEDSIGNAL */  // by a single row
    input  logic            maximum_i,
    input  logic [4:0]      pixels_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  sum_t [Rows-1:0] sums_i,
    output sum_t [Rows-1:0] sums_o
);
  logic [Rows-1:0][7:0] greatest;

  // The comparisons have a tree of their own, so that they do not lengthen that of the adders.
  always_comb begin
    greatest = '0;
    sums_o = sums_i;
    for (int half = sharing_rows(Rows) / 2; half > 0; half /= 2) begin
      for (int row = 0; row < half; row++) begin
        sums_o[row] += pixels_i <= 5'(half) ? sums_o[row+half] : '0;
      end
    end
    if (maximum_i) begin
      for (int row = 0; row < Rows; row++) greatest[row] = sums_i[row][7:0];
      for (int half = sharing_rows(Rows) / 2; half > 0; half /= 2) begin
        for (int row = 0; row < half; row++) begin
          if (pixels_i <= 5'(half)) greatest[row] = greater_byte(greatest[row], greatest[row+half]);
        end
      end
      for (int row = 0; row < sharing_rows(Rows) / 2; row++) sums_o[row] = 32'(greatest[row]);
    end
  end
endmodule
