// What every operator asks of a descriptor.
module weft_descriptor_check
  import weft_pkg::*;
#(
    parameter int BusBytes = weft_pkg::BusBytes
) (
    /* verilator lint_off UNUSEDSIGNAL */  // most fields take any value
    input  descriptor_t job_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic        accepts_o
);
  localparam int BeatBits = $clog2(BusBytes);

  logic known, aligned, output_valid;

  assign known = int'(job_i.mode) < ModeCount && int'(job_i.input_format) < FormatCount
      && int'(job_i.weight_format) < FormatCount
      && (!job_i.requantise || $signed(job_i.clamp_low) <= $signed(job_i.clamp_high));

  assign aligned = BeatBits'(job_i.input_address | job_i.weight_address | job_i.bias_address
      | job_i.multiplier_address | job_i.shift_address) == '0;

  assign output_valid = job_i.output_format == FormatDense ? !job_i.stage_results
      : (job_i.output_format == FormatBitmask || job_i.output_format == FormatRle)
          && |job_i.result_count && BeatBits'(job_i.image_address | job_i.output_address) == '0;

  assign accepts_o = known && aligned && output_valid;
endmodule
