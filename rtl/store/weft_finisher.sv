// Stands between the packer and the compressor. In a job with a residual or a table, beats of int8
// results wait here while their residuals are read, and then go through the addition and the table,
// `FinisherLanes` bytes in a step. In any other job they pass straight through.
`include "pkg/weft_checks.svh"
module weft_finisher
  import weft_pkg::*;
#(
    parameter int BusBytes = weft_pkg::BusBytes
) (
    input logic        clk_i,
    input logic        clear_i,
    input descriptor_t job_i,

    input  logic                         opened_i,  // the packer begins a beat
    input  logic [31-$clog2(BusBytes):0] opened_beat_i,
    input  write_t                       packed_i,
    input  logic [8*BusBytes-1:0]        packed_data_i,
    input  logic [BusBytes-1:0]          packed_strobes_i,
    output logic [6:0]                   packer_credits_o,
    output logic                         packer_credit_o,

    output residual_request_t     request_o,
    input  finisher_reply_t       reply_i,
    input  logic [8*BusBytes-1:0] read_data_i,

    input  logic [6:0]            credits_i,  // beats that may be begun and not passed on
    input  logic                  credit_i,
    output write_t                write_o,
    output logic [8*BusBytes-1:0] data_o,
    output logic [BusBytes-1:0]   strobes_o
);
  localparam int ByteBits = $clog2(BusBytes);
  localparam int BeatBits = 32 - ByteBits;
  localparam int BurstBits = $clog2(WriteBurstBeats);
  localparam int Depth = finisher_beats(BusBytes);
  localparam int Bits = $clog2(Depth);
  localparam int Lanes = FinisherLanes;
  localparam int Groups = BusBytes / Lanes;
  localparam int TableBeats = TableEntries / BusBytes;

  typedef logic [Lanes-1:0][7:0] group_t;
  typedef struct packed {
    logic [$clog2(Groups)-1:0] group;
    logic ends_beat;
  } step_t;

  // The queue, and the beats that have passed each point of it.
  logic [BeatBits-1:0] addresses_q[Depth];
  group_t [Groups-1:0] results_q[Depth], residuals_q[Depth];
  logic [BusBytes-1:0] strobes_q[Depth];
  logic [Depth-1:0] ends_burst_q, last_q;
  logic [Bits:0] opened_q, asked_q, arrived_q, packed_q, stepped_q;
  logic [Bits-1:0] finished_q;

  logic [BusBytes-1:0][7:0] table_q[TableBeats];
  logic [6:0] reserved_q;
  logic [$clog2(Groups)-1:0] next_group_q;
  logic [BurstBits-1:0] length_q;
  logic [FinisherCycles:1] valid_q;
  step_t [FinisherCycles:1] steps_q;
  step_t step;
  group_t own, residual, totals, entries;
  group_t [Groups-1:0] beat_q;
  logic active, steps, begins, complete_q;

  assign active = job_i.adds_residual || job_i.has_table;
  assign packer_credits_o = active ? 7'(Depth) : credits_i;
  assign packer_credit_o = active ? complete_q : credit_i;

  always_comb begin
    request_o = '0;
    if (job_i.adds_residual && asked_q != opened_q) begin
      request_o.valid = 1'b1;
      request_o.beat[BeatBits-1:0] = addresses_q[asked_q[Bits-1:0]]
          - job_i.output_address[31:ByteBits] + job_i.residual_address[31:ByteBits];
    end
  end

  // A step takes the next group of the beat that holds a result.
  assign steps = active && stepped_q != packed_q && !reply_i.lacks_table
      && (!job_i.adds_residual || stepped_q != arrived_q)
      && (next_group_q != '0 || reserved_q != credits_i);
  assign begins = steps && next_group_q == '0;

  always_comb begin : choose
    logic [Groups-1:0] left;
    {left, step, own, residual} = '0;
    if (steps) begin
      for (int group = 0; group < Groups; group++) begin
        left[group] = strobes_q[stepped_q[Bits-1:0]][Lanes*group+:Lanes] != '0;
      end
      left &= {Groups{1'b1}} << next_group_q;
      for (int group = Groups - 1; group >= 0; group--) begin
        if (left[group]) step.group = $clog2(Groups)'(group);
      end
      step.ends_beat = (left & (left - 1'b1)) == '0;
      own = results_q[stepped_q[Bits-1:0]][step.group];
      residual = residuals_q[stepped_q[Bits-1:0]][step.group];
    end
  end

  weft_residual_adder #(Lanes) u_adder (
      .clk_i,
      .job_i,
      .valid_i({valid_q, steps}),
      .own_i(own),
      .residual_i(residual),
      .totals_o(totals)
  );

  always_comb begin
    entries = totals;
    if (job_i.has_table) begin
      for (int lane = 0; lane < Lanes; lane++) begin
        entries[lane] =
            table_q[{!totals[lane][7], totals[lane][6:ByteBits]}][totals[lane][ByteBits-1:0]];
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {opened_q, asked_q, arrived_q, packed_q, stepped_q, finished_q} <= '0;
      {reserved_q, next_group_q, length_q, valid_q, complete_q} <= '0;
    end else if (active) begin
      if (opened_i) opened_q <= opened_q + 1'b1;
      if (request_o.valid && reply_i.granted) asked_q <= asked_q + 1'b1;
      if (reply_i.residual_arrives) arrived_q <= arrived_q + 1'b1;
      if (packed_i.beat_valid) packed_q <= packed_q + 1'b1;
      if (steps) next_group_q <= step.ends_beat ? '0 : step.group + 1'b1;
      if (step.ends_beat) stepped_q <= stepped_q + 1'b1;
      if (complete_q) begin
        finished_q <= finished_q + 1'b1;
        length_q <= ends_burst_q[finished_q] ? '0 : length_q + 1'b1;
      end
      reserved_q <= reserved_q + 7'(begins) - 7'(credit_i);
      valid_q <= {valid_q[FinisherCycles-1:1], steps};
      complete_q <= valid_q[FinisherCycles] && steps_q[FinisherCycles].ends_beat;
    end
  end

  always_ff @(posedge clk_i) begin
    if (active) begin
      if (opened_i) addresses_q[opened_q[Bits-1:0]] <= opened_beat_i;
      if (packed_i.beat_valid) begin
        results_q[packed_q[Bits-1:0]] <= packed_data_i;
        strobes_q[packed_q[Bits-1:0]] <= packed_strobes_i;
        ends_burst_q[packed_q[Bits-1:0]] <= packed_i.burst_valid;
        last_q[packed_q[Bits-1:0]] <= packed_i.burst.last;
      end
      if (reply_i.residual_arrives) residuals_q[arrived_q[Bits-1:0]] <= read_data_i;
      if (reply_i.table_arrives) table_q[reply_i.table_beat[7-ByteBits:0]] <= read_data_i;
      steps_q <= {steps_q[FinisherCycles-1:1], step};
      if (valid_q[FinisherCycles]) begin
        for (int group = 0; group < Groups; group++) begin
          if (int'(steps_q[FinisherCycles].group) == group) beat_q[group] <= entries;
        end
      end
    end
  end

  always_comb begin : pass_on
    logic [BeatBits-1:0] first_beat;
    first_beat = '0;
    write_o = packed_i;
    data_o = packed_data_i;
    strobes_o = packed_strobes_i;
    if (active) begin
      first_beat = addresses_q[finished_q];
      first_beat[BurstBits-1:0] -= length_q;
      write_o = '{
              beat_valid: complete_q,
              burst_valid: complete_q && ends_burst_q[finished_q],
              burst: {1'b0, complete_q && last_q[finished_q], 30'(first_beat), 4'(length_q)}
          };
      strobes_o = strobes_q[finished_q];
      data_o = beat_q;
      for (int quad = 0; quad < BusBytes / 4; quad++) begin
        data_o[32*quad+:32] &= lane_bits(strobes_o[4*quad+:4]);
      end
    end
  end

  `WEFT_ASSERT(!reply_i.residual_arrives || arrived_q != asked_q, "a residual comes unasked")
  `WEFT_STAGES(FinisherQueueCycles, 2)
  `WEFT_STAGES(FinisherCycles, 4)
endmodule
