// Ends the job. Its first fault is its outcome, and it then ends as soon as the bus is quiet.
module weft_job
  import weft_pkg::*;
(
    input  logic          clk_i,
    input  logic          running_i,
    input  logic          host_aborts_i,
    input  logic          fetching_i,  // the list's next descriptor
    input  logic          refused_i,  // by the operator
    input  logic          too_few_results_i,
    input  load_status_t  load_status_i,
    /* verilator lint_off UNUSEDSIGNAL */  // the rest is the storer's
    input  write_status_t write_status_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic          clear_o,
    output logic          abort_o,
    output logic          finish_o,
    output outcome_e      outcome_o
);
  assign clear_o = !running_i;
  assign abort_o = outcome_o != OutcomeOk;
  assign finish_o = (write_status_i.sent_all || abort_o) && load_status_i.quiet
      && write_status_i.quiet && !fetching_i && running_i;

  always_ff @(posedge clk_i) begin
    if (clear_o) begin
      outcome_o <= OutcomeOk;
    end else if (!abort_o) begin
      if (load_status_i.bus_error || write_status_i.bus_error) outcome_o <= OutcomeBusError;
      else if (load_status_i.bad_data) outcome_o <= OutcomeBadData;
      else if (refused_i || load_status_i.too_large || too_few_results_i)
        outcome_o <= OutcomeBadDescriptor;
      else if (host_aborts_i) outcome_o <= OutcomeAborted;
    end
  end
endmodule
