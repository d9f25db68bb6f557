// Leads a fetch's rounds through two stages, the RAMs' outputs and the word registers, and offers
// each part once it is whole. A stage takes a round as soon as it has passed the last one on, so
// only the end of the pipeline asks for room.
`include "pkg/weft_checks.svh"
module weft_part_issue
  import weft_pkg::*;
#(
    parameter int Rows = 8
) (
    input logic clk_i,
    input logic clear_i,

    input  logic            fetch_i,
    input  pe_state_e       delay_cause_i,  // why there is none
    input  issue_t          issue_i,
    input  logic [Rows-1:0] row_covered_i,
    output logic            fetched_o,

    input  logic served_i,  // see weft_operand_buffer
    input  logic last_part_i,
    output logic read_o,
    output logic ends_part_o,
    output logic move_o,

    output logic            valid_o,
    input  logic            ready_i,
    output issue_t          issue_o,
    output logic            first_part_o,  // of its fetch
    output logic            last_part_o,
    output logic [Rows-1:0] row_covered_o,
    output pe_state_e       delay_cause_o  // why there is none
);
  issue_t issue_q;
  logic [Rows-1:0] row_covered_q;
  pe_state_e delay_cause_q;
  logic waiting_q, ends_part_q, last_part_q;

  assign move_o = waiting_q && (!valid_o || ready_i);
  assign read_o = fetch_i && (!waiting_q || move_o);
  assign ends_part_o = read_o && served_i;
  assign fetched_o = ends_part_o && last_part_i;

  always_ff @(posedge clk_i) begin
    if (move_o) {issue_o, row_covered_o, last_part_o} <= {issue_q, row_covered_q, last_part_q};
    if (read_o) begin
      {issue_q, row_covered_q} <= {issue_i, row_covered_i};
      {ends_part_q, last_part_q} <= {served_i, last_part_i};
    end
    if (clear_i) begin
      {waiting_q, valid_o} <= '0;
      first_part_o <= 1'b1;
      {delay_cause_q, delay_cause_o} <= {2{PeStateControl}};
    end else begin
      waiting_q <= read_o || (waiting_q && !move_o);
      valid_o <= move_o ? ends_part_q : valid_o && !ready_i;
      if (valid_o && ready_i) first_part_o <= last_part_o;
      delay_cause_q <= delay_cause_i;
      delay_cause_o <= waiting_q ? PeStateConflict : delay_cause_q;
    end
  end

  `WEFT_STREAM(u_check, valid_o, ready_i, {issue_o, first_part_o, last_part_o})
  `WEFT_STAGES(BufferReadCycles, 2)
endmodule
