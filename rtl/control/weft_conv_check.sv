// What a convolution asks of a descriptor. Whether its blocks fit the buffers shows only as they
// are walked, and is checked there.
module weft_conv_check
  import weft_pkg::*;
#(
    parameter int BusBytes = weft_pkg::BusBytes,
    parameter bit TakesMaximum = 1
) (
    /* verilator lint_off UNUSEDSIGNAL */  // most fields take any value
    input  descriptor_t job_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic        engine_accepts_i,
    output logic        accepts_o
);
  localparam int BeatBits = $clog2(BusBytes);

  logic sized, blocked, whole_groups, reduces, adds, looks_up;

  assign sized = |job_i.batch && |job_i.height && |job_i.width && |job_i.groups && |job_i.channels
      && |job_i.filters && |job_i.filter_height && |job_i.filter_width && |job_i.output_height
      && |job_i.output_width && |job_i.stride_height && |job_i.stride_width
      && |job_i.dilation_height && |job_i.dilation_width;

  assign blocked = |job_i.block_batch && |job_i.block_height && |job_i.block_width
      && |job_i.block_groups && |job_i.block_filters && |job_i.block_filter_height
      && |job_i.block_filter_width && |job_i.block_channels;

  assign whole_groups = job_i.block_groups == 16'd1
      || (24'(job_i.block_filters) >= job_i.filters && 24'(job_i.block_channels) >= job_i.channels);

  assign reduces = job_i.reduction == ReducerSum || (TakesMaximum && !job_i.has_bias
      && job_i.input_zero_point == {!job_i.input_unsigned, 7'd0});

  assign adds = !job_i.adds_residual || (job_i.requantise
      && BeatBits'(job_i.residual_address) == BeatBits'(job_i.output_address)
      && $signed(job_i.total_clamp_low) <= $signed(job_i.total_clamp_high));

  assign looks_up = !job_i.has_table || (job_i.requantise && BeatBits'(job_i.table_address) == '0);

  // Only an int8 result is compressed.
  assign accepts_o = sized && blocked && whole_groups && reduces && adds && looks_up && engine_accepts_i
      && (job_i.output_format == FormatDense || job_i.requantise);
endmodule
