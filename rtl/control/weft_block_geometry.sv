// Works out where a block lies in memory and in the buffers. One multiplier computes one term
// a cycle, a * b + c; the block is valid 38 cycles after `restart_i` falls. Each term goes
// straight into the field that needs it.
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
    FirstFilter, Weight0, Weight1, Weight, Output0, Output1, Output2, Output, Input0, Input1,
    Top0, Top, Bottom0, Bottom, LineHigh, YHigh, YLow, Input2,
    Left0, Left, Right0, Right, PixelHigh, XHigh, XLow, Input,
    Channels, Filters, Pixels0, Pixels, Strips, Sums,
    LineStep, PixelStep, FilterLineStep, TapStep, FilterLineLength
  } term_e;
  localparam int Terms = int'(FilterLineLength) + 1;
  localparam int MostBytes = StripBytes < BlockFilters ? StripBytes : BlockFilters;
  localparam int MostWords = StripBytes / 4 < BlockFilters ? StripBytes / 4 : BlockFilters;

  typedef struct packed {logic [31:0] a, b, c;} operation_t;

  logic [5:0] term_q;
  operation_t next;
  logic [31:0] last_q;  // the term before
  logic [31:0] first_q;  // FirstFilter, then Top, then Left
  logic [23:0] low_q;  // those two, clipped to the input
  logic [23:0] clipped, seen;
  logic [31:0] result_bytes, most_filters;
  coordinate_t offset;
  logic fused, drains;

  function automatic logic [31:0] origin(rank_e rank);
    return 32'(origins_i[rank]);
  endfunction

  function automatic logic [31:0] extent(rank_e rank);
    return 32'(extents_i[rank]);
  endfunction

  function automatic logic [23:0] clip(input logic [31:0] coordinate, input logic [23:0] size);
    clip = coordinate[31] ? '0 : coordinate > 32'(size) ? size : coordinate[23:0];
  endfunction

  function automatic operation_t term(logic [31:0] a, b, c);
    return {a, b, c};
  endfunction

  assign drains = closes_i || Traits.partial_steps != 0;
  assign result_bytes = job_i.requantise ? 1 : 4;
  assign most_filters = job_i.requantise ? MostBytes : MostWords;
  assign clipped = clip(last_q, term_q < Left0 ? job_i.height : job_i.width);
  assign seen = last_q[23:0] - low_q;
  assign offset = (term_q == YLow || term_q == XLow ? 16'(low_q) : 16'(last_q)) - 16'(first_q);

  always_comb begin
    case (term_q)
      FirstFilter: next = term(origin(RankGroup), 32'(job_i.filters), origin(RankFilter));
      Weight0: next = term(last_q, job_i.weight_stride_0, origin(RankChannel));
      Weight1: next = term(origin(RankFilterLine), job_i.weight_stride_1, last_q);
      Weight: next = term(origin(RankTap), job_i.weight_stride_2, last_q);
      Output0: next = term(first_q, result_bytes, job_i.output_address);
      Output1: next = term(origin(RankImage), job_i.output_stride_0, last_q);
      Output2: next = term(origin(RankLine), job_i.output_stride_1, last_q);
      Output: next = term(origin(RankPixel), job_i.output_stride_2, last_q);
      Input0: next = term(origin(RankGroup), 32'(job_i.channels), origin(RankChannel));
      Input1: next = term(origin(RankImage), job_i.input_stride_0, last_q);
      Top0: next = term(origin(RankLine), 32'(job_i.stride_height), 0 - 32'(job_i.pad_top));
      Top: next = term(origin(RankFilterLine), 32'(job_i.dilation_height), last_q);
      Bottom0: next = term(extent(RankLine) - 1, 32'(job_i.stride_height), last_q + 1);
      Bottom: next = term(extent(RankFilterLine) - 1, 32'(job_i.dilation_height), last_q);
      LineHigh, PixelHigh: next = term(0, 0, 32'(clipped));
      YHigh, YLow: next = term(32'(offset), 32'(job_i.input_pitch_1), 0);
      Input2: next = term(32'(low_q), job_i.input_stride_1, block_o.load.input_source);
      Left0: next = term(origin(RankPixel), 32'(job_i.stride_width), 0 - 32'(job_i.pad_left));
      Left: next = term(origin(RankTap), 32'(job_i.dilation_width), last_q);
      Right0: next = term(extent(RankPixel) - 1, 32'(job_i.stride_width), last_q + 1);
      Right: next = term(extent(RankTap) - 1, 32'(job_i.dilation_width), last_q);
      XHigh, XLow: next = term(32'(offset), 32'(job_i.input_pitch_2), 0);
      Input: next = term(32'(low_q), job_i.input_stride_2, block_o.load.input_source);
      Channels: next = term(extent(RankGroup), extent(RankChannel), 0);
      Filters: next = term(extent(RankGroup), extent(RankFilter), 0);
      Pixels0: next = term(extent(RankImage), extent(RankLine), 0);
      Pixels: next = term(last_q, extent(RankPixel), 0);
      Strips: next = term(0, 0, 32'(16'((16'(last_q) - 1'b1) / 16'(Traits.strip_pixels))));
      Sums: next = term(last_q, 32'(block_o.drain.filters), 32'(block_o.drain.filters));
      LineStep: next = term(32'(job_i.stride_height), 32'(job_i.input_pitch_1), 0);
      PixelStep: next = term(32'(job_i.stride_width), 32'(job_i.input_pitch_2), 0);
      FilterLineStep: next = term(32'(job_i.dilation_height), 32'(job_i.input_pitch_1), 0);
      TapStep: next = term(32'(job_i.dilation_width), 32'(job_i.input_pitch_2), 0);
      FilterLineLength: next = term(extent(RankTap), extent(RankChannel), 0);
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
      fits_o <= 1'b1;
    end else if (term_q != 6'(Terms)) begin
      last_q <= next.a * next.b + next.c;
      term_q <= term_q + 1'b1;
      case (term_q - 1'b1)
        FirstFilter: {first_q, block_o.load.first_filter} <= {last_q, 30'(last_q)};
        Weight: block_o.load.weight_source <= last_q;
        Output: block_o.write.address <= last_q;
        Input1, Input2, Input: block_o.load.input_source <= last_q;
        Top, Left: {first_q, low_q} <= {last_q, clipped};
        LineHigh: block_o.load.lines <= 16'(seen);
        YHigh: block_o.tile.bounds.y_high <= 16'(last_q);
        YLow: block_o.tile.bounds.y_low <= 16'(last_q);
        PixelHigh: block_o.load.pixels <= 16'(seen);
        XHigh: block_o.tile.bounds.x_high <= 16'(last_q);
        XLow: block_o.tile.bounds.x_low <= 16'(last_q);
        Channels: block_o.load.input_channels <= 16'(last_q);
        Filters: begin
          {block_o.load.filters, block_o.tile.filters, block_o.drain.filters} <= {3{9'(last_q)}};
          block_o.write.bytes <= 10'(job_i.requantise ? last_q : last_q << 2);
        end
        Pixels: block_o.drain.pixels <= 16'(last_q);
        LineStep: block_o.tile.line_step <= 16'(last_q);
        PixelStep: block_o.tile.pixel_step <= 16'(last_q);
        FilterLineStep: block_o.tile.filter_line_step <= 16'(last_q);
        TapStep: block_o.tile.run_step <= 16'(last_q);
        default: ;
      endcase
      case (term_q - 1'b1)
        LineHigh, PixelHigh: if (seen > 24'hffff) fits_o <= 1'b0;
        Channels, Pixels0, Pixels: if (last_q > 32'hffff) fits_o <= 1'b0;
        Filters: if (last_q > most_filters) fits_o <= 1'b0;
        // The storer has a word of partial sums for each strip and filter.
        Sums: if (drains && !closes_i && last_q > Traits.partial_steps) fits_o <= 1'b0;
        default: ;
      endcase
    end else if (!valid_o) begin
      valid_o <= 1'b1;
      block_o.queues <= '{softmax: 1'b0, write: closes_i, drain: drains, tile: 1'b1, load: 1'b1};
      block_o.softmax <= '0;

      block_o.load.targets <= {
        3'b000, {2{new_constants_i && job_i.requantise}}, new_constants_i && job_i.has_bias,
        new_weight_i, new_input_i
      };
      block_o.load.input_destination <= block_o.tile.bounds.y_low + block_o.tile.bounds.x_low;
      block_o.load.images <= 16'(extent(RankImage));
      block_o.load.filter_lines <= 16'(extent(RankFilterLine));
      block_o.load.taps <= 16'(extent(RankTap));
      block_o.load.weight_channels <= 16'(extent(RankChannel));

      block_o.tile.new_input <= new_input_i;
      block_o.tile.new_weight <= new_weight_i;
      block_o.tile.probabilities <= 1'b0;
      block_o.tile.closes <= drains;
      block_o.tile.images <= 16'(extent(RankImage));
      block_o.tile.lines <= 16'(extent(RankLine));
      block_o.tile.pixels <= 16'(extent(RankPixel));
      block_o.tile.group_filters <= 9'(extent(RankFilter));
      block_o.tile.group_channels <= 16'(extent(RankChannel));
      block_o.tile.filter_lines <= 16'(extent(RankFilterLine));
      block_o.tile.taps <= 16'(extent(RankTap));
      block_o.tile.runs <= fused ? 16'd1 : 16'(extent(RankTap));
      block_o.tile.run_length <= fused ? 16'(last_q) : 16'(extent(RankChannel));
      block_o.tile.run_span <= fused ? 16'(last_q) : block_o.load.input_channels;

      block_o.drain.kind <= continues_i && Traits.partial_steps != 0 ? DrainAdd : DrainResults;
      block_o.drain.stores <= closes_i;
      block_o.drain.new_constants <= new_constants_i;

      block_o.write.scores <= 1'b0;
      block_o.write.last <= last_i;
      block_o.write.images <= 16'(extent(RankImage));
      block_o.write.lines <= 16'(extent(RankLine));
      block_o.write.pixels <= 16'(extent(RankPixel));
    end
  end

  `WEFT_STAGES(GeometryCycles, Terms + 2)
endmodule
