// Tiles, slices and fetches, in any engine that has this feeder.
`include "harness/sim/probes/weft_operand_probe_pkg.svh"
module weft_feeder_probe
  import weft_pkg::*, weft_probe_pkg::*, weft_operand_probe_pkg::*;
#(
    parameter int Rows = 1,
    parameter int Columns = 1
) (
    input logic clk_i,
    input logic tile_valid, tile_ready, new_slice, fetched,
    input logic [Rows-1:0] built_rows,
    input logic [Columns-1:0] built_columns,
    input tile_t built,
    input slice_t slice,
    input issue_t issue,
    input fetch_t [Rows-1:0] rows,
    input fetch_t [Columns-1:0] columns
);
  always @(posedge clk_i) begin
    if (tile_valid && tile_ready) tell(OnTile, 0, built.new_strip ? built_rows : 0, built_columns);
    if (new_slice) tell(OnWindow, 0, slice.weight_offset, slice.position);
    if (fetched) begin
      tell(OnFetch, 0, 0, issue.closes);
      for (int r = 0; r < Rows; r++) tell_fetch(OnProject, r, rows[r]);
      for (int c = 0; c < Columns; c++) tell_fetch(OnProject, Rows + c, columns[c]);
    end
  end
endmodule

bind weft_feeder weft_feeder_probe #(Rows, Columns) u_probe (.*);
