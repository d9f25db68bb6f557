// Turns a block's boxes into runs, in the order of their targets. Each box takes four
// cycles to set up, in which inner ranks that are contiguous both in memory and in the buffer are
// flattened into one run. Then it offers one run a cycle.
`include "pkg/weft_checks.svh"
module weft_box_walker
  import weft_pkg::*;
#(
    parameter int BufferBytes = weft_pkg::BufferBytes
) (
    input  logic        clk_i,
    input  logic        clear_i,
    /* verilator lint_off UNUSEDSIGNAL */  // each unit reads its own fields
    input  descriptor_t job_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic        block_valid_i,
    output logic        block_ready_o,
    input  load_block_t block_i,
    output logic        valid_o,
    input  logic        ready_i,
    output run_t        run_o,
    output logic        too_large_o
);
  localparam int Room = BufferBytes < MaxBoxBytes ? BufferBytes : MaxBoxBytes;
  localparam logic [2:0] Choose = 3'd4, Walk = 3'd3;  // phases 0, 1 and 2 flatten that rank

  // The box's three outer ranks, as weft_loop_nest lists them.
  coordinate_t [2:0] extents_q, pitches_q;
  logic [2:0][31:0] strides_q, sources;
  logic [2:0][17:0] destinations;

  logic [2:0] phase_q;
  logic [1:0] rank;
  target_e target_q;
  format_e format_q;
  logic [TargetCount-1:0] begun_q, pending;
  logic [31:0] source_q, length_q;
  logic [17:0] destination;
  coordinate_t destination_q;
  logic contiguous_q, advance, last_run, unused_last;

  assign pending = block_i.targets & ~begun_q;
  assign rank = phase_q[1:0];
  assign destination = 18'(destination_q) + destinations[0] + destinations[1] + destinations[2];
  assign too_large_o = phase_q == Walk && 33'(destination) + 33'(length_q) > 33'(Room);
  assign valid_o = phase_q == Walk && !too_large_o;
  assign advance = valid_o && ready_i;
  assign block_ready_o = advance && last_run && pending == '0;

  assign run_o = '{
          target: target_q,
          last: last_run && (buffer_of(target_q) != BufferConstants || pending == '0),
          format: format_q,
          source: source_q + sources[0] + sources[1] + sources[2],
          destination: destination[15:0],
          length: length_q[15:0]
      };

  weft_loop_nest #(32) u_source (
      .clk_i,
      .clear_i,
      .extents_i(extents_q),
      .steps_i(strides_q),
      .advance_i(advance),
      .offsets_o(sources),
      .last_o(last_run)
  );

  weft_loop_nest #(18) u_destination (
      .clk_i,
      .clear_i,
      .extents_i(extents_q),
      .steps_i({18'(pitches_q[2]), 18'(pitches_q[1]), 18'(pitches_q[0])}),
      .advance_i(advance),
      .offsets_o(destinations),
      .last_o(unused_last)
  );

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      phase_q <= Choose;
      begun_q <= '0;
    end else if (phase_q == Choose) begin
      if (block_valid_i) begin
        phase_q <= '0;
        begun_q <= begun_q | (pending & -pending);
        contiguous_q <= 1'b1;
        format_q <= FormatDense;
        destination_q <= '0;
        extents_q <= {3{16'd1}};
        if (pending[TargetInput]) begin
          target_q <= TargetInput;
          source_q <= block_i.input_source;
          strides_q <= {job_i.input_stride_0, job_i.input_stride_1, job_i.input_stride_2};
          pitches_q <= {job_i.input_pitch_0, job_i.input_pitch_1, job_i.input_pitch_2};
          length_q <= '0;
          if (block_i.lines != '0 && block_i.pixels != '0) begin
            format_q <= job_i.input_format;
            destination_q <= block_i.input_destination;
            extents_q <= {block_i.images, block_i.lines, block_i.pixels};
            length_q <= 32'(block_i.input_channels);
          end
        end else if (pending[TargetWeight]) begin
          target_q <= TargetWeight;
          source_q <= block_i.weight_source;
          strides_q <= {job_i.weight_stride_0, job_i.weight_stride_1, job_i.weight_stride_2};
          pitches_q <= {job_i.weight_pitch_0, job_i.weight_pitch_1, job_i.weight_pitch_2};
          format_q <= job_i.weight_format;
          extents_q <= {16'(block_i.filters), block_i.filter_lines, block_i.taps};
          length_q <= 32'(block_i.weight_channels);
        end else if (pending[TargetShift:TargetBias] != '0) begin
          target_q <= pending[TargetBias] ? TargetBias
              : pending[TargetMultiplier] ? TargetMultiplier : TargetShift;
          source_q <= {block_i.first_filter, 2'b00};
          length_q <= 32'({block_i.filters, 2'b00});
        end else begin
          source_q <= block_i.weight_source;
          extents_q[2] <= 16'(block_i.filters);
          length_q <= 32'(block_i.weight_channels);
          if (pending[TargetValue]) begin
            target_q <= TargetValue;
            strides_q[2] <= stored_length(job_i.value_format, 24'(block_i.weight_channels));
            pitches_q[2] <= 16'(Slice);
            format_q <= job_i.value_format;
          end else if (pending[TargetScores]) begin
            target_q <= TargetScores;
            strides_q[2] <= 4 * Slice;
            pitches_q[2] <= 16'(4 * Slice);
          end else begin
            target_q <= TargetMask;
            strides_q[2] <= job_i.heads_per_mask == 24'd1 ? job_i.mask_stride : '0;
            pitches_q[2] <=
                job_i.mask_has_one_query ? 16'(ShortLineBytes) : block_i.weight_channels;
          end
        end
      end
    end else if (phase_q != Walk) begin
      phase_q <= phase_q + 1'b1;
      if (extents_q[rank] != 16'd1) begin
        if (contiguous_q && length_q == strides_q[rank] && length_q == 32'(pitches_q[rank])) begin
          length_q <= 32'(length_q[15:0]) * 32'(extents_q[rank]);
          extents_q[rank] <= 16'd1;
        end else begin
          contiguous_q <= 1'b0;
        end
      end
    end else if (advance && last_run) begin
      phase_q <= Choose;
      if (block_ready_o) begun_q <= '0;
    end
  end

  `WEFT_STREAM(u_check, valid_o, ready_i, run_o)
  `WEFT_STAGES(BoxSetupCycles, int'(Walk) + 1)
endmodule
