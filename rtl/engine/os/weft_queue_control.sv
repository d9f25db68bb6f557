// Decides when the window queues take a part, and when they free their oldest window. A strip's
// probabilities are copied in, a quarter at a time, before its first part.
module weft_queue_control
  import weft_pkg::*;
#(
    parameter int Depth = 8,
    localparam int SlotBits = index_bits(Depth)
) (
    input logic clk_i,
    input logic clear_i,

    input  logic      valid_i,
    output logic      ready_o,
    /* verilator lint_off UNUSEDSIGNAL */  // some fields
    input  issue_t    issue_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic      first_part_i,
    input  logic      last_part_i,
    input  pe_state_e delay_cause_i,
    input  logic      row_room_i,  // in all their rings, for the copy or else the part
    input  logic      column_room_i,

    input  logic       has_probabilities_i,
    output logic       take_probabilities_o,
    output logic       copying_o,
    output logic       copy_o,
    output logic [1:0] quarter_o,

    output logic [SlotBits:0] published_o,  // the place of the next window
    output pe_state_e         delay_cause_o,  // why it is not here
    input  logic              holds_oldest_i,  // some PE has not finished that at `freed_o`
    output logic              free_o,
    output logic [SlotBits:0] freed_o
);
  logic copied_q;

  assign copying_o = valid_i && issue_i.new_probabilities && first_part_i && !copied_q;
  assign copy_o = copying_o && has_probabilities_i && row_room_i;
  assign take_probabilities_o = copy_o && quarter_o == '1;
  assign ready_o = !copying_o && column_room_i && row_room_i
      && published_o != {!freed_o[SlotBits], freed_o[SlotBits-1:0]};
  assign free_o = !holds_oldest_i;

  weft_slot_counter #(Depth) u_published (
      .advance_i(valid_i && ready_o && last_part_i && issue_i.completes),
      .place_o(published_o),
      .*
  );
  weft_slot_counter #(Depth) u_freed (.advance_i(free_o), .place_o(freed_o), .*);

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {copied_q, quarter_o} <= '0;
      delay_cause_o <= PeStateControl;
    end else begin
      if (copy_o) quarter_o <= quarter_o + 1'b1;
      copied_q <= take_probabilities_o || (copied_q && !ready_o);
      if (!valid_i) delay_cause_o <= delay_cause_i;
      else if (copying_o) delay_cause_o <= PeStateStarved;
      else if (!ready_o) delay_cause_o <= PeStateImbalance;
      else delay_cause_o <= last_part_i ? PeStateControl : PeStateConflict;
    end
  end
endmodule
