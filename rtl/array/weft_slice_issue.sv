// Holds the projected slice until it has been fetched, and first takes the buffers that it needs.
//
// The PEs may take windows of another width than a slice's. With a narrower `Window` a slice gives
// several fetches, each with some of its lanes; with a wider one, several make up a window.
module weft_slice_issue
  import weft_pkg::*;
#(
    parameter int Window = Slice
) (
    input logic clk_i,
    input logic clear_i,

    input  logic        valid_i,
    output logic        ready_o,
    /* verilator lint_off UNUSEDSIGNAL */  // some fields matter, and some at some widths only
    input  tile_t       tile_i,
    input  coordinate_t position_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic        ends_tile_i,
    input  logic [2:0]  folds_i,

    output operands_t awaited_o,
    input  operands_t loaded_i,
    output operands_t take_o,
    output logic      fetch_o,
    output pe_state_e delay_cause_o,  // why there is none
    output issue_t    issue_o,
    input  logic      fetched_i
);
  logic [2:0] piece, folds_q;
  logic [4:0] last_lane;
  logic valid_q, closes_q, probabilities_q, new_strip_q, ends_slice, completes;

  assign take_o = awaited_o & loaded_i;
  assign fetch_o = valid_q && awaited_o == '0;
  assign ready_o = !valid_q || (fetched_i && ends_slice);
  assign delay_cause_o = valid_q ? PeStateStarved : PeStateControl;
  assign issue_o = '{
          piece: piece,
          last_lane: last_lane,
          completes: completes,
          closes: closes_q && ends_slice,
          probabilities: probabilities_q,
          new_probabilities: probabilities_q && new_strip_q && piece == '0,
          folds: folds_q
      };

  if (Window < Slice) begin : g_narrow
    coordinate_t left;  // of the run, from this slice on
    logic [4:0] last_lane_q;

    assign left = tile_i.run_end - position_i;
    assign {ends_slice, completes} = {5'(piece) == last_lane_q / 5'(Window), 1'b1};
    assign last_lane = ends_slice ? last_lane_q % 5'(Window) : 5'(Window - 1);
    always_ff @(posedge clk_i) begin
      if (ready_o) last_lane_q <= left < 16'd32 ? left[4:0] - 1'b1 : '1;
      piece <= ready_o ? '0 : piece + 3'(fetched_i);
    end
  end else if (Window > Slice) begin : g_wide
    logic ends_tile_q;

    assign {ends_slice, last_lane} = '1;
    assign completes = ends_tile_q || piece == 3'(Window / Slice - 1);
    always_ff @(posedge clk_i) begin
      if (ready_o) ends_tile_q <= ends_tile_i;
      if (clear_i || fetched_i) piece <= clear_i || completes ? '0 : piece + 1'b1;
    end
  end else begin : g_whole
    assign {ends_slice, completes, last_lane} = '1;
    assign piece = '0;
  end

  always_ff @(posedge clk_i) begin
    if (valid_i && ready_o) begin
      closes_q <= tile_i.closes && ends_tile_i;
      {probabilities_q, new_strip_q, folds_q} <= {tile_i.probabilities, tile_i.new_strip, folds_i};
    end
    if (clear_i) begin
      valid_q <= 1'b0;
      awaited_o <= '0;
    end else if (ready_o) begin
      valid_q <= valid_i;
      awaited_o <= valid_i ? tile_i.needs : '0;
    end else begin
      awaited_o <= awaited_o & ~loaded_i;
    end
  end
endmodule
