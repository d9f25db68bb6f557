// Works out where a block lies in memory and in the buffers. One multiplier computes one term
// a cycle, a * b + c; the block is valid 38 cycles after `restart_i` falls.
`include "pkg/weft_checks.svh"
module weft_block_geometry
  import weft_pkg::*;
#(
    parameter traits_t Traits = '0
) (
    input  logic                        clk_i,
    input  logic                        restart_i,
    /* verilator lint_off UNUSEDSIGNAL */  // each unit reads its own fields
    input  descriptor_t                 job_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic [RankCount-1:0][23:0]  origins_i,
    input  coordinate_t [RankCount-1:0] extents_i,  // one cycle later
    input  logic                        new_input_i,
    input  logic                        new_weight_i,
    input  logic                        new_constants_i,
    input  logic                        continues_i,  // the sums of the block before
    input  logic                        closes_i,
    input  logic                        last_i,
    output logic                        valid_o,
    output logic                        fits_o,
    output block_t                      block_o
);
  // The terms, in order. Top to Right bound the input that the block sees, padding included.
  typedef enum logic [5:0] {
    Top0, Top, Left0, Left, Bottom0, Bottom, Right0, Right, LineLow, LineHigh, PixelLow, PixelHigh,
    YLow, YHigh, XLow, XHigh, LineStep, PixelStep, FilterLineStep, TapStep, FilterLineLength,
    Channels, Filters, FirstFilter, Pixels0, Pixels, Input0, Input1, Input2, Input, Weight0,
    Weight1, Weight, Output0, Output1, Output2, Output
  } term_e;
  localparam int Terms = int'(Output) + 1;

  typedef struct packed {logic [31:0] a, b, c;} operation_t;

  logic [31:0] t_q[Terms];
  logic [5:0] term_q;
  operation_t next;
  logic [31:0] result_bytes;
  logic fused, drains;

  function automatic logic [31:0] origin(rank_e rank);
    return 32'(origins_i[rank]);
  endfunction

  function automatic logic [31:0] extent(rank_e rank);
    return 32'(extents_i[rank]);
  endfunction

  function automatic logic [31:0] clip(input logic [31:0] coordinate, input logic [23:0] size);
    clip = coordinate[31] ? '0 : coordinate > 32'(size) ? 32'(size) : coordinate;
  endfunction

  function automatic operation_t term(logic [31:0] a, b, c);
    return {a, b, c};
  endfunction

  // Whether the storer has a word of partial sums for each strip and filter.
  function automatic logic holds_sums(coordinate_t pixels, logic [7:0] filters);
    coordinate_t strips;
    strips = (pixels - 1'b1) / 16'(Traits.strip_pixels) + 1'b1;
    return 24'(strips) * 24'(filters) <= 24'(Traits.partial_steps);
  endfunction

  assign drains = closes_i || Traits.partial_steps != 0;
  assign result_bytes = job_i.requantise ? 1 : 4;

  always_comb begin
    case (term_q)
      Top0: next = term(origin(RankLine), 32'(job_i.stride_height), 0 - 32'(job_i.pad_top));
      Top: next = term(origin(RankFilterLine), 32'(job_i.dilation_height), t_q[Top0]);
      Left0: next = term(origin(RankPixel), 32'(job_i.stride_width), 0 - 32'(job_i.pad_left));
      Left: next = term(origin(RankTap), 32'(job_i.dilation_width), t_q[Left0]);
      Bottom0: next = term(extent(RankLine) - 1, 32'(job_i.stride_height), t_q[Top] + 1);
      Bottom: next = term(extent(RankFilterLine) - 1, 32'(job_i.dilation_height), t_q[Bottom0]);
      Right0: next = term(extent(RankPixel) - 1, 32'(job_i.stride_width), t_q[Left] + 1);
      Right: next = term(extent(RankTap) - 1, 32'(job_i.dilation_width), t_q[Right0]);
      LineLow: next = term(0, 0, clip(t_q[Top], job_i.height));
      LineHigh: next = term(0, 0, clip(t_q[Bottom], job_i.height));
      PixelLow: next = term(0, 0, clip(t_q[Left], job_i.width));
      PixelHigh: next = term(0, 0, clip(t_q[Right], job_i.width));
      YLow: next = term(t_q[LineLow] - t_q[Top], 32'(job_i.input_pitch_1), 0);
      YHigh: next = term(t_q[LineHigh] - t_q[Top], 32'(job_i.input_pitch_1), 0);
      XLow: next = term(t_q[PixelLow] - t_q[Left], 32'(job_i.input_pitch_2), 0);
      XHigh: next = term(t_q[PixelHigh] - t_q[Left], 32'(job_i.input_pitch_2), 0);
      LineStep: next = term(32'(job_i.stride_height), 32'(job_i.input_pitch_1), 0);
      PixelStep: next = term(32'(job_i.stride_width), 32'(job_i.input_pitch_2), 0);
      FilterLineStep: next = term(32'(job_i.dilation_height), 32'(job_i.input_pitch_1), 0);
      TapStep: next = term(32'(job_i.dilation_width), 32'(job_i.input_pitch_2), 0);
      FilterLineLength: next = term(extent(RankTap), extent(RankChannel), 0);
      Channels: next = term(extent(RankGroup), extent(RankChannel), 0);
      Filters: next = term(extent(RankGroup), extent(RankFilter), 0);
      FirstFilter: next = term(origin(RankGroup), 32'(job_i.filters), origin(RankFilter));
      Pixels0: next = term(extent(RankImage), extent(RankLine), 0);
      Pixels: next = term(t_q[Pixels0], extent(RankPixel), 0);
      Input0: next = term(origin(RankGroup), 32'(job_i.channels), origin(RankChannel));
      Input1: next = term(origin(RankImage), job_i.input_stride_0, t_q[Input0]);
      Input2: next = term(t_q[LineLow], job_i.input_stride_1, t_q[Input1]);
      Input: next = term(t_q[PixelLow], job_i.input_stride_2, t_q[Input2]);
      Weight0: next = term(t_q[FirstFilter], job_i.weight_stride_0, origin(RankChannel));
      Weight1: next = term(origin(RankFilterLine), job_i.weight_stride_1, t_q[Weight0]);
      Weight: next = term(origin(RankTap), job_i.weight_stride_2, t_q[Weight1]);
      Output0: next = term(t_q[FirstFilter], result_bytes, job_i.output_address);
      Output1: next = term(origin(RankImage), job_i.output_stride_0, t_q[Output0]);
      Output2: next = term(origin(RankLine), job_i.output_stride_1, t_q[Output1]);
      Output: next = term(origin(RankPixel), job_i.output_stride_2, t_q[Output2]);
      default: next = '0;
    endcase
  end

  // The taps of a filter line are one run where they are adjacent in both buffers.
  assign fused = job_i.dilation_width == 16'd1 && extents_i[RankChannel] == job_i.input_pitch_2
      && extents_i[RankChannel] == job_i.weight_pitch_2;

  always_ff @(posedge clk_i) begin
    if (restart_i) begin
      term_q <= '0;
      valid_o <= 1'b0;
    end else if (term_q != 6'(Terms)) begin
      t_q[term_q] <= next.a * next.b + next.c;
      term_q <= term_q + 1'b1;
    end else if (!valid_o) begin
      valid_o <= 1'b1;
      fits_o <= t_q[Filters] <= BlockFilters
          && t_q[Filters] * result_bytes <= StripBytes
          && (closes_i || !drains || holds_sums(16'(t_q[Pixels]), 8'(t_q[Filters])))
          && (t_q[Pixels0] | t_q[Pixels] | t_q[Channels] | (t_q[LineHigh] - t_q[LineLow])
              | (t_q[PixelHigh] - t_q[PixelLow])) < 32'h1_0000;

      block_o.queues <= '{softmax: 1'b0, write: closes_i, drain: drains, tile: 1'b1, load: 1'b1};
      block_o.softmax <= '0;

      block_o.load.targets <= {
        3'b000, {2{new_constants_i && job_i.requantise}}, new_constants_i && job_i.has_bias,
        new_weight_i, new_input_i
      };
      block_o.load.input_source <= t_q[Input];
      block_o.load.input_destination <= 16'(t_q[YLow] + t_q[XLow]);
      block_o.load.images <= 16'(extent(RankImage));
      block_o.load.lines <= 16'(t_q[LineHigh] - t_q[LineLow]);
      block_o.load.pixels <= 16'(t_q[PixelHigh] - t_q[PixelLow]);
      block_o.load.input_channels <= 16'(t_q[Channels]);
      block_o.load.weight_source <= t_q[Weight];
      block_o.load.filters <= 9'(t_q[Filters]);
      block_o.load.filter_lines <= 16'(extent(RankFilterLine));
      block_o.load.taps <= 16'(extent(RankTap));
      block_o.load.weight_channels <= 16'(extent(RankChannel));
      block_o.load.first_filter <= 30'(t_q[FirstFilter]);

      block_o.tile.new_input <= new_input_i;
      block_o.tile.new_weight <= new_weight_i;
      block_o.tile.probabilities <= 1'b0;
      block_o.tile.closes <= drains;
      block_o.tile.images <= 16'(extent(RankImage));
      block_o.tile.lines <= 16'(extent(RankLine));
      block_o.tile.pixels <= 16'(extent(RankPixel));
      block_o.tile.line_step <= 16'(t_q[LineStep]);
      block_o.tile.pixel_step <= 16'(t_q[PixelStep]);
      block_o.tile.filters <= 9'(t_q[Filters]);
      block_o.tile.group_filters <= 9'(extent(RankFilter));
      block_o.tile.group_channels <= 16'(extent(RankChannel));
      block_o.tile.bounds <= {16'(t_q[YLow]), 16'(t_q[YHigh]), 16'(t_q[XLow]), 16'(t_q[XHigh])};
      block_o.tile.filter_lines <= 16'(extent(RankFilterLine));
      block_o.tile.filter_line_step <= 16'(t_q[FilterLineStep]);
      block_o.tile.taps <= 16'(extent(RankTap));
      block_o.tile.runs <= fused ? 16'd1 : 16'(extent(RankTap));
      block_o.tile.run_step <= 16'(t_q[TapStep]);
      block_o.tile.run_length <= fused ? 16'(t_q[FilterLineLength]) : 16'(extent(RankChannel));
      block_o.tile.run_span <= fused ? 16'(t_q[FilterLineLength]) : 16'(t_q[Channels]);

      block_o.drain.kind <= continues_i && Traits.partial_steps != 0 ? DrainAdd : DrainResults;
      block_o.drain.stores <= closes_i;
      block_o.drain.new_constants <= new_constants_i;
      block_o.drain.pixels <= 16'(t_q[Pixels]);
      block_o.drain.filters <= 9'(t_q[Filters]);

      block_o.write.scores <= 1'b0;
      block_o.write.last <= last_i;
      block_o.write.address <= t_q[Output];
      block_o.write.images <= 16'(extent(RankImage));
      block_o.write.lines <= 16'(extent(RankLine));
      block_o.write.pixels <= 16'(extent(RankPixel));
      block_o.write.bytes <= 10'(t_q[Filters] * result_bytes);
    end
  end

  `WEFT_STAGES(GeometryCycles, Terms + 2)
endmodule
