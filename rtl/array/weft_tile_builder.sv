// Cuts a block into tiles: each strip of Rows pixels, against each Columns filters in turn. It
// places as many filters a cycle as the widest drain takes. Meanwhile it places the next strip, a
// pixel a cycle, so `row_covered_o` and `origins_o` are valid only with a strip's first tile.
`include "pkg/weft_checks.svh"
module weft_tile_builder
  import weft_pkg::*;
#(
    parameter int Rows = 8,
    parameter int Columns = 8
) (
    input  logic        clk_i,
    input  logic        clear_i,
    /* verilator lint_off UNUSEDSIGNAL */  // some fields of each
    input  descriptor_t job_i,
    input  logic        block_valid_i,
    output logic        block_ready_o,
    input  tile_block_t block_i,
    /* verilator lint_on UNUSEDSIGNAL */

    output logic                  valid_o,
    input  logic                  ready_i,
    output tile_t                 tile_o,
    output logic [Rows-1:0]       row_covered_o,
    output origin_t [Rows-1:0]    origins_o,
    output logic [Columns-1:0]    column_covered_o,
    output filter_t [Columns-1:0] filters_o
);
  localparam int Width = drain_width(Columns);
  localparam int Steps = Columns / Width;

  // The next filter to place.
  typedef struct packed {
    logic [8:0] index, member;  // within the block, and from 1 within its group
    filter_t place;
  } filter_walk_t;
  localparam filter_walk_t FirstFilter = '{member: 9'd1, default: '0};

  filter_walk_t next_q;
  origin_t origin;
  coordinate_t run_begin_q, run_end_q;
  logic [4:0] row_q, step_q, row, step;  // placed so far
  logic first_tile_q, new_strip_q, pixels_done_q, last_strip_q;
  logic accept, filters_done, last_pixel, last_strip, place_row, place_filters;

  assign valid_o = step_q == 5'(Steps) && (!new_strip_q || row_q == 5'(Rows));
  assign accept = valid_o && ready_i;
  assign filters_done = next_q.index == block_i.filters;
  assign last_strip = new_strip_q ? pixels_done_q : last_strip_q;
  assign block_ready_o = accept && filters_done && last_strip;

  // The cycle in which a tile leaves is the first of the next one in its block. `accept` comes
  // late, so it only decides whether filters are placed, not which.
  assign step = step_q == 5'(Steps) ? '0 : step_q;
  assign row = accept && new_strip_q ? '0 : row_q;
  assign place_filters = block_valid_i && !block_ready_o && (accept || step_q != 5'(Steps));
  assign place_row = block_valid_i && row != 5'(Rows) && !(row == '0 && pixels_done_q);

  assign tile_o = '{
          needs: '{
              inputs: first_tile_q && block_i.new_input,
              weights: first_tile_q && block_i.new_weight
          },
          new_strip: new_strip_q,
          probabilities: block_i.probabilities,
          closes: block_i.closes,
          filter_lines: block_i.filter_lines,
          filter_line_step: block_i.filter_line_step,
          runs: block_i.runs,
          run_step: block_i.run_step,
          run_length: block_i.run_length,
          run_begin: run_begin_q,
          run_end: run_end_q,
          bounds: block_i.bounds
      };

  weft_loop_nest u_pixels (
      .clk_i,
      .clear_i,
      .extents_i({block_i.images, block_i.lines, block_i.pixels}),
      .steps_i({job_i.input_pitch_0, block_i.line_step, block_i.pixel_step}),
      .advance_i(place_row && !pixels_done_q),
      .offsets_o(origin),
      .last_o(last_pixel)
  );

  always_ff @(posedge clk_i) begin : rows
    if (place_row) begin
      for (int r = 0; r < Rows; r++) begin
        if (row == 5'(r)) begin
          row_covered_o[r] <= !pixels_done_q;
          origins_o[r] <= origin;
        end
      end
    end
    if (clear_i) row_q <= '0;
    else if (accept || place_row) row_q <= row + 5'(place_row);
    if (clear_i || block_ready_o) pixels_done_q <= 1'b0;
    else if (place_row && last_pixel) pixels_done_q <= 1'b1;
  end

  always_ff @(posedge clk_i) begin : columns
    filter_walk_t walk;
    coordinate_t last_channel;
    logic covered;
    if (clear_i || block_ready_o) begin
      next_q <= FirstFilter;
      step_q <= '0;
    end else if (place_filters) begin
      walk = step_q == 5'(Steps) && filters_done ? FirstFilter : next_q;
      last_channel = walk.place.channel;
      if (step == '0) run_begin_q <= walk.place.channel;
      for (int lane = 0; lane < Width; lane++) begin
        covered = walk.index != block_i.filters;
        for (int s = 0; s < Steps; s++) begin
          if (step == 5'(s)) begin
            column_covered_o[Width*s+lane] <= covered;
            filters_o[Width*s+lane] <= walk.place;
          end
        end
        if (covered) begin
          last_channel = walk.place.channel;
          walk.index += 1'b1;
        end
        walk.place.base += block_i.probabilities ? 16'(Slice) : job_i.weight_pitch_0;
        if (walk.member == block_i.group_filters) walk.place.channel += block_i.group_channels;
        walk.member = walk.member == block_i.group_filters ? 9'd1 : walk.member + 1'b1;
      end
      if (step_q == 5'(Steps) || !filters_done) run_end_q <= last_channel + block_i.run_length;
      next_q <= walk;
      step_q <= step + 1'b1;
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i || accept) begin
      first_tile_q <= clear_i || block_ready_o;
      new_strip_q <= clear_i || filters_done;
      last_strip_q <= last_strip;
    end
  end

  `WEFT_STREAM(u_check, valid_o, ready_i, {tile_o, new_strip_q ? origins_o : '0, filters_o})
endmodule
