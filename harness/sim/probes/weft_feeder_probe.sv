// Tiles, slices and fetches, in any engine that has this feeder.
`include "harness/sim/probes/weft_operand_probe_pkg.svh"
module weft_feeder_probe
  import weft_pkg::*, weft_probe_pkg::*, weft_operand_probe_pkg::*;
#(
    parameter int Rows = 1,
    parameter int Columns = 1,
    parameter int Window = 1
) (
    input logic clk_i,
    input logic tile_valid, tile_ready, new_slice,
    input logic [Rows-1:0] built_rows,
    input logic [Columns-1:0] built_columns,
    input tile_t built,
    input slice_t slice,
    input issue_t issue_o,
    input fetch_t [Rows-1:0] rows_o,
    input fetch_t [Columns-1:0] columns_o
);
  lanes_t lanes;  // of this part

  assign lanes = Window < Slice ? (1 << Window) - 1 << Window * issue_o.part : '1;

  always @(posedge clk_i) begin
    if (tile_valid && tile_ready) tell(OnTile, 0, built.new_strip ? built_rows : 0, built_columns);
    if (new_slice) tell(OnWindow, 0, slice.weight_offset, slice.position);
    if (issue_o.fetched) begin
      tell(OnFetch, 0, 0, issue_o.closes);
      for (int r = 0; r < Rows; r++) tell_fetch(OnProject, r, rows_o[r], lanes);
      for (int c = 0; c < Columns; c++) tell_fetch(OnProject, Rows + c, columns_o[c], lanes);
    end
  end
endmodule

bind weft_feeder weft_feeder_probe #(Rows, Columns, Window) u_probe (.*);
