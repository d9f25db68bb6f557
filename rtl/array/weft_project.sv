// Coordinate projection: lays a slice of the tile's sums over each pixel's patch of the input and
// over each column's filter. For each it gives the buffer address of lane 0, and the lanes that
// hold data: the others are padding, past the run, or another group's channels. One cycle.
//
// With `Ways` above 1, a strip of few pixels gives each to up to that many rows.
module weft_project
  import weft_pkg::*;
#(
    parameter int Rows = 8,
    parameter int Columns = 8,
    parameter int Ways = 1
) (
    input logic                  clk_i,
    input logic                  new_tile_i,
    input logic                  new_strip_i,  // with it
    input logic [Rows-1:0]       row_covered_i,
    input origin_t [Rows-1:0]    origins_i,
    input logic [Columns-1:0]    column_covered_i,
    input filter_t [Columns-1:0] filters_i,

    input logic   new_slice_i,
    /* verilator lint_off UNUSEDSIGNAL */  // the loop bounds are the walker's
    input tile_t  tile_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input slice_t slice_i,

    output logic [2:0]           folds_o,  // of the tile; the others are of the slice
    output logic [Rows-1:0]      row_covered_o,
    output fetch_t [Rows-1:0]    rows_o,
    output logic [Columns-1:0]   column_covered_o,
    output fetch_t [Columns-1:0] columns_o
);
  logic [Rows-1:0] row_covered_q;
  origin_t [Rows-1:0] origins_q;
  logic [Columns-1:0] column_covered_q;
  filter_t [Columns-1:0] filters_q;

  always_ff @(posedge clk_i) begin
    if (new_slice_i) begin : project
      lane_span_t in_run;
      in_run = span_between('0, 18'(tile_i.run_end) - 18'(slice_i.position));
      row_covered_o <= row_covered_q;
      column_covered_o <= column_covered_q;
      for (int row = 0; row < Rows; row++) begin
        rows_o[row] <=
            project_input(origins_q[row], slice_i, tile_i.bounds, row_covered_q[row], in_run);
      end
      for (int column = 0; column < Columns; column++) begin
        columns_o[column] <= project_weights(filters_q[column], slice_i.weight_offset,
            slice_i.position, column_covered_q[column], tile_i.run_length);
      end
    end
    if (new_tile_i && new_strip_i) begin : share
      logic [2:0] folds;
      folds = '0;
      for (int half = sharing_rows(Rows) / 2; half > 0 && Ways > 1; half /= 2) begin
        folds += 3'(!row_covered_i[half]);
      end
      folds_o <= folds;
      for (int row = 0; row < Rows; row++) begin
        row_covered_q[row] <= row_covered_i[shared_pixel(row, Rows, folds)]
            && shared_lanes(row, Rows, Ways, folds) != '0;
        origins_q[row] <= origins_i[shared_pixel(row, Rows, folds)];
      end
    end
    if (new_tile_i) begin
      column_covered_q <= column_covered_i;
      filters_q <= filters_i;
    end
  end
endmodule
