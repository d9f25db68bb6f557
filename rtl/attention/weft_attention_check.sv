// What attention asks of a descriptor.
module weft_attention_check
  import weft_pkg::*, weft_attention_pkg::*;
#(
    parameter build_t Build = '0
) (
    /* verilator lint_off UNUSEDSIGNAL */  // most fields take any value
    input  descriptor_t job_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic        accepts_o
);
  localparam int Rows = Build.rows;
  localparam int BeatBits = $clog2(Build.bus_bytes);
  localparam int PartialSteps = partial_steps(Rows, Build.buffer_bytes);
  localparam int BoxRoom = Build.buffer_bytes < MaxBoxBytes ? Build.buffer_bytes : MaxBoxBytes;
  localparam int ScoreSlots = score_slots(Rows, Build.buffer_bytes);

  logic [7:0] strips;
  logic known, sized, fits, spills, holds_heads;

  assign strips = (job_i.block_queries + 8'(Rows - 1)) / 8'(Rows);
  assign spills = job_i.three_passes && job_i.spill_scores;

  assign known = !job_i.has_bias && !job_i.requantise && int'(job_i.value_format) < FormatCount
      && job_i.reduction == ReducerSum && !job_i.adds_residual && !job_i.has_table
      && int'(job_i.mask) < MaskCount && job_i.logit_shift >= 6'd2
      && BeatBits'(job_i.value_address | job_i.mask_address | job_i.score_address) == '0;

  assign sized = |job_i.key_heads && |job_i.heads_per_key_head && |job_i.queries && |job_i.keys
      && |job_i.key_size && job_i.key_size <= 9'd256 && |job_i.value_size
      && job_i.value_size <= 9'd256 && |job_i.block_queries
      && job_i.block_queries <= 8'(BlockStrips * Rows);

  assign fits = 24'(job_i.block_queries) * 24'(job_i.input_pitch_1) <= 24'(BoxRoom)
      && 17'(strips) * 17'(job_i.value_size) <= 17'(PartialSteps)
      && (!job_i.three_passes || spills || (job_i.keys <= 24'(Slice * ScoreSlots)
      && 9'(strips[3:0]) * 9'((job_i.keys[9:0] + 10'd31) >> 5) <= 9'(ScoreSlots)));

  assign holds_heads = job_i.block_heads <= 8'd1 || (job_i.queries[23:8] == '0
      && 16'(job_i.block_heads) * 16'(job_i.queries[7:0]) <= 16'(job_i.block_queries));

  // Scores on their way to memory would pass for results, so a job that has them must stage.
  assign accepts_o = known && sized && fits && holds_heads
      && (job_i.output_format == FormatDense || job_i.stage_results || !spills);
endmodule
