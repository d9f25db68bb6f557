// Steps through each fetch. Hands a tile's sums over to the PEs' result registers, and those to the
// drain. If the drain has not emptied them yet, the sums stay in the MACs and no step is issued.
module weft_lockstep_control
  import weft_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  logic       valid_i,  // a fetch, which its first step takes
    output logic       ready_o,
    input  logic [2:0] last_step_i,
    input  logic       closes_i,  // its last step is the last of its sums
    input  pe_state_e  delay_cause_i,  // why the feeder has none
    output logic       steps_o,
    output logic [2:0] step_o,

    output pe_state_e idle_state_o,  // of a PE with nothing to multiply, `LockstepStepCycles` later
    output logic      hand_over_o,  // once the MACs have added that step

    output logic owed_o,
    input  logic drained_i  // the tile's last column
);
  pe_state_e idle_state;
  logic [2:0] last_step_q;
  logic ends_fetch, closes_q, complete, hands_over, arrives;
  logic waiting_q;  // complete sums wait in the MACs
  logic full_q;  // the result registers hold sums, or will

  assign ready_o = step_o == '0 && !waiting_q;
  assign steps_o = step_o != '0 || (valid_i && ready_o);
  assign ends_fetch = steps_o && step_o == (step_o == '0 ? last_step_i : last_step_q);
  assign complete = (ends_fetch && (step_o == '0 ? closes_i : closes_q)) || waiting_q;
  assign hands_over = complete && !full_q;
  assign idle_state = steps_o ? PeStateTail : waiting_q ? PeStateBlocked : delay_cause_i;

  weft_delay #(pe_state_e, LockstepStepCycles, PeStateControl) u_idle_state (
      .data_i(idle_state), .data_o(idle_state_o), .*);
  weft_delay #(logic, LockstepStepCycles) u_arrives (.data_i(hands_over), .data_o(arrives), .*);
  weft_delay #(logic, MacCycles) u_hand_over (.data_i(arrives), .data_o(hand_over_o), .*);

  always_ff @(posedge clk_i) begin
    if (valid_i && ready_o) {last_step_q, closes_q} <= {last_step_i, closes_i};
    if (clear_i) begin
      {step_o, waiting_q, full_q, owed_o} <= '0;
    end else begin
      if (steps_o) step_o <= ends_fetch ? '0 : step_o + 1'b1;
      waiting_q <= complete && full_q;
      full_q <= hands_over || (full_q && !drained_i);
      owed_o <= arrives || (owed_o && !drained_i);
    end
  end
endmodule
