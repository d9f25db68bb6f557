// Walks a list of descriptors (docs/timing.md, "Lists"): takes the one that was fetched, lets the
// core clear, and runs the job while the next is fetched. A job from the registers just runs.
`include "pkg/weft_checks.svh"
module weft_list
  import weft_pkg::*;
(
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        start_i,  // of a job or a list
    input  logic        start_list_i,
    input  logic        busy_i,
    input  list_index_t length_i,
    output logic        walks_o,
    output list_index_t position_o,
    output logic        finish_o,
    output outcome_e    outcome_o,

    output logic fetch_o,
    input  logic fetching_i,
    input  logic fetch_failed_i,
    output logic take_o,

    output logic     running_o,
    input  logic     job_finish_i,
    input  outcome_e job_outcome_i
);
  logic [ClearingCycles-1:0] clearing_q;
  logic runs_q, between, begins, is_last, job_ends_well;

  assign running_o = busy_i && runs_q;
  assign between = busy_i && !runs_q && clearing_q == '0 && !fetching_i;
  assign take_o = between && !fetch_failed_i && position_o != length_i;
  assign begins = busy_i && clearing_q[ClearingCycles-1];
  assign is_last = !walks_o || position_o + 1'b1 == length_i;
  assign fetch_o = start_list_i ? length_i != '0 : begins && !is_last;

  // A descriptor that could not be read is the fault of its own job, so the one before ends first.
  assign job_ends_well = job_finish_i && job_outcome_i == OutcomeOk;
  assign finish_o = between ? !take_o : job_finish_i && (is_last || !job_ends_well);
  assign outcome_o = runs_q ? job_outcome_i : fetch_failed_i ? OutcomeBusError : OutcomeOk;

  always_ff @(posedge clk_i) begin
    clearing_q <= busy_i ? ClearingCycles'({clearing_q, take_o}) : '0;
    runs_q <= busy_i ? begins || (runs_q && !job_finish_i) : !start_list_i;
    if (!busy_i) walks_o <= start_list_i;
    if (start_i || !rst_ni) position_o <= '0;
    else if (job_ends_well) position_o <= position_o + 1'b1;
  end

  `WEFT_STAGES(DescriptorTakeCycles, 1)
endmodule
