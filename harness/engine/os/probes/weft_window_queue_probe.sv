// A window's operands, in the cycle in which the PEs first see them.
`include "harness/sim/probes/weft_operand_probe_pkg.svh"
module weft_window_queue_probe
  import weft_pkg::*, weft_probe_pkg::*, weft_operand_probe_pkg::*;
#(
    parameter int Depth = 1,
    parameter int Window = 1,
    parameter int IsRow = 1,
    parameter int RingBytes = 32
) (
    input logic clk_i,
    input descriptor_t job_i,
    input logic push_i, last_part_i,
    input issue_t issue_i,
    input logic [index_bits(Depth)-1:0] slot_i,
    input payload_t [RingBytes-1:0] payloads_o,
    input logic [Window-1:0] masks_o[Depth],
    input logic [$clog2(RingBytes):0] places_o[Depth]
);
  issue_t issue_q;
  logic pushed_q;
  int slot_q, reader;

  initial reader = place_of($sformatf("%m"), 1) + (IsRow != 0 ? 0 : weft_sim_top.Rows);

  always @(posedge clk_i) begin
    if (pushed_q) begin
      automatic target_e target =
          IsRow != 0 ? TargetInput : issue_q.probabilities ? TargetValue : TargetWeight;
      for (logic [Window-1:0] left = masks_o[slot_q]; left != '0; left &= left - 1) begin
        automatic int lane = $countones((left & -left) - Window'(1));
        automatic int key = lane + (Window < Slice ? Window * issue_q.piece : 0);
        automatic logic [$clog2(RingBytes)-1:0] place = places_o[slot_q] - $countones(left);
        automatic int value = value_of(payloads_o[place], zero_point_of(job_i, target));
        if (IsRow != 0 && issue_q.probabilities) begin
          place = places_o[slot_q] + 2 * key;
          value = {payloads_o[place+1], payloads_o[place]};
        end
        if (value != 0) tell(OnOperand, reader, lane, value);
      end
    end
    pushed_q <= push_i && last_part_i && issue_i.completes;
    issue_q <= issue_i;
    slot_q <= slot_i;
  end
endmodule

bind weft_window_queue weft_window_queue_probe #(Depth, Window, IsRow, RingBytes) u_probe (
    .job_i(weft_os_array.job_i),
    .*
);
