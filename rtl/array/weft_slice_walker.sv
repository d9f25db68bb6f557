// Walks a tile's slices, one a cycle: filter lines, the runs of each, and 32 coordinates of a run
// at a time. It takes the next tile in the cycle in which the last slice leaves.
//
// With `skip_i` it jumps over the slices that weft_skip_ahead found empty. That answer is for the
// slice two before the one that leaves, so a run's first three slices are never skipped. Nor is
// its last.
`include "pkg/weft_checks.svh"
module weft_slice_walker
  import weft_pkg::*;
(
    input  logic        clk_i,
    input  logic        clear_i,
    input  coordinate_t weight_line_pitch_i,
    input  coordinate_t weight_tap_pitch_i,
    input  logic        skip_i,
    output logic        look_o,  // ahead of the slice that left last
    input  logic [SkipAheadSlices-1:0] live_i,
    input  logic        tile_valid_i,
    output logic        tile_ready_o,
    input  tile_t       tile_i,

    output logic   valid_o,
    input  logic   ready_i,
    output logic   last_o,  // of the tile
    output tile_t  tile_o,  // its `needs` are those of the first slice alone
    output slice_t slice_o
);
  coordinate_t line_q, run_q, weight_line_q;
  logic [10:0] previous_q, looked_from_q;  // positions, in slices
  logic [1:0] earlier_q;  // slices of this run that have left, up to 2
  logic run_ends, line_ends;

  // How many slices may be left out after this one.
  function automatic logic [10:0] jump();
    logic [SkipAheadSlices-1:0] empty;
    logic [10:0] count, before_last;
    empty = ~live_i >> (slice_o.position[15:5] - looked_from_q);
    empty = empty & ~(empty + 1'b1);  // up to the first live one
    count = 11'($countones(empty));
    before_last = 11'((tile_o.run_end - slice_o.position - 16'd1) >> 5) - 1'b1;
    jump = count < before_last ? count : before_last;
  endfunction

  assign run_ends = 17'(slice_o.position) + 17'(Slice) >= 17'(tile_o.run_end);
  assign line_ends = run_ends && run_q == tile_o.runs;
  assign last_o = line_ends && line_q == tile_o.filter_lines;
  assign look_o = skip_i && valid_o && ready_i && earlier_q != '0 && !run_ends;
  assign tile_ready_o = !valid_o || (ready_i && last_o);

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      valid_o <= 1'b0;
    end else if (tile_ready_o) begin
      valid_o <= tile_valid_i;
      if (tile_valid_i) begin
        tile_o <= tile_i;
        slice_o <= '{position: tile_i.run_begin, default: '0};
        line_q <= 16'd1;
        run_q <= 16'd1;
        earlier_q <= '0;
        weight_line_q <= '0;
      end
    end else if (ready_i) begin
      tile_o.needs <= '0;
      previous_q <= slice_o.position[15:5];
      looked_from_q <= previous_q;
      earlier_q <= run_ends ? '0 : earlier_q + 2'(earlier_q != 2'd2);
      if (run_ends) slice_o.position <= tile_o.run_begin;
      else if (skip_i && earlier_q == 2'd2)
          slice_o.position <= slice_o.position + {jump() + 11'd1, 5'd0};
      else slice_o.position <= slice_o.position + 16'(Slice);
      if (line_ends) begin
        line_q <= line_q + 1'b1;
        run_q <= 16'd1;
        slice_o.input_y <= slice_o.input_y + tile_o.filter_line_step;
        slice_o.input_x <= '0;
        weight_line_q <= weight_line_q + weight_line_pitch_i;
        slice_o.weight_offset <= weight_line_q + weight_line_pitch_i;
      end else if (run_ends) begin
        run_q <= run_q + 1'b1;
        slice_o.input_x <= slice_o.input_x + tile_o.run_step;
        slice_o.weight_offset <= slice_o.weight_offset + weight_tap_pitch_i;
      end
    end
  end

  `WEFT_STREAM(u_check, valid_o, ready_i, {tile_o, slice_o})
  `WEFT_STAGES(SkipAheadLag, 2)
endmodule
