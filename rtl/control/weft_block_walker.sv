// Cuts a convolution into blocks that fit the buffers, and offers them in order. From the outside
// in: groups; pixels and filters, in either order; then the filter lines, taps and channels that
// are summed over.
module weft_block_walker
  import weft_pkg::*;
#(
    parameter traits_t Traits = '0
) (
    input  logic        clk_i,
    input  logic        clear_i,
    input  descriptor_t job_i,
    output logic        valid_o,
    input  logic        ready_i,
    output block_t      block_o,
    output logic        too_large_o
);
  logic [RankCount-1:0][23:0] sizes, origins;
  coordinate_t [RankCount-1:0] spans, extents;
  logic [RankCount-1:0] advance, last, moves;
  logic accept, closes, last_pixels, measured, fits;
  logic new_input_q, new_weight_q, new_filters_q, continues_q, finished_q;

  assign sizes = {
    job_i.groups, job_i.batch, job_i.output_height, job_i.output_width,
    job_i.filters, job_i.filter_height, job_i.filter_width, job_i.channels
  };
  assign spans = {
    job_i.block_groups, job_i.block_batch, job_i.block_height, job_i.block_width,
    job_i.block_filters, job_i.block_filter_height, job_i.block_filter_width, job_i.block_channels
  };

  assign valid_o = measured && fits && !finished_q;
  assign too_large_o = measured && !fits;
  assign accept = valid_o && ready_i;
  assign closes = &last[RankFilterLine:RankChannel];
  assign last_pixels = &last[RankImage:RankPixel];

  always_comb begin
    advance[RankChannel] = accept;
    advance[RankTap] = accept && last[RankChannel];
    advance[RankFilterLine] = accept && last[RankChannel] && last[RankTap];
    advance[RankFilter] = accept && closes && (last_pixels || !job_i.weights_outer);
    advance[RankPixel] = accept && closes && (last[RankFilter] || job_i.weights_outer);
    advance[RankLine] = advance[RankPixel] && last[RankPixel];
    advance[RankImage] = advance[RankPixel] && last[RankPixel] && last[RankLine];
    advance[RankGroup] = accept && closes && last_pixels && last[RankFilter];
  end

  for (genvar rank = 0; rank < RankCount; rank++) begin : g_rank
    weft_split_uniform u_split (
        .clk_i,
        .clear_i,
        .size_i(sizes[rank]),
        .span_i(spans[rank]),
        .advance_i(advance[rank]),
        .origin_o(origins[rank]),
        .extent_o(extents[rank]),
        .last_o(last[rank]),
        .moves_o(moves[rank])
    );
  end

  weft_block_geometry #(Traits) u_geometry (
      .clk_i,
      .restart_i(clear_i || accept),
      .job_i,
      .origins_i(origins),
      .extents_i(extents),
      .new_input_i(new_input_q),
      .new_weight_i(new_weight_q),
      .new_constants_i(new_filters_q && closes && (job_i.has_bias || job_i.requantise)),
      .continues_i(continues_q),
      .closes_i(closes),
      .last_i(&last),
      .valid_o(measured),
      .fits_o(fits),
      .block_o
  );

  // A buffer is loaded again only when a rank of its own tensor has moved.
  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      new_input_q <= 1'b1;
      new_weight_q <= 1'b1;
      new_filters_q <= 1'b1;
      continues_q <= 1'b0;
      finished_q <= 1'b0;
    end else if (accept) begin
      new_input_q <= |moves[RankGroup:RankPixel] || |moves[RankFilterLine:RankChannel];
      new_weight_q <= moves[RankGroup] || |moves[RankFilter:RankChannel];
      new_filters_q <= moves[RankGroup] || moves[RankFilter] || (new_filters_q && !closes);
      continues_q <= !closes;
      finished_q <= &last;
    end
  end
endmodule
