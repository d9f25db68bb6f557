// Gives all the PEs of one row, or of one column, their operand of a step. A fetch has up to eight
// steps. The first takes its words from the feeder, which can then bring the next. The operand is 0
// for padding, and in a cycle with no step.
module weft_lockstep_broadcast
  import weft_pkg::*;
(
    input logic       clk_i,
    input logic       clear_i,
    input logic [7:0] zero_point_i,  // as uint8

    input logic       steps_i,
    input logic [2:0] step_i,

    // With step 0.
    input logic        eighth_i,  // of the slice, modulo 2
    input part_place_t place_i,
    input bank_word_t  even_word_i,
    input bank_word_t  odd_word_i,
    input logic [7:0]  cover_i,  // the steps that the dense loop nest visits

    output logic     covered_o,  // `LockstepStepCycles` later
    output logic     nonzero_o,
    output operand_t operand_o
);
  payload_t [7:0] payloads;
  payload_t [7:1] payloads_q;
  logic [7:1] cover_q;
  payload_t payload;
  logic takes, covered;

  assign takes = steps_i && step_i == '0;

  always_comb begin
    {payloads, payload, covered} = '0;
    if (takes) begin
      payloads = eight_lanes(place_i, eighth_i, even_word_i, odd_word_i);
      {payload, covered} = {payloads[0], cover_i[0]};
    end else if (steps_i) begin
      {payload, covered} = {payloads_q[step_i], cover_q[step_i]};
    end
  end

  always_ff @(posedge clk_i) if (takes) {payloads_q, cover_q} <= {payloads[7:1], cover_i[7:1]};

  weft_delay #(logic [10:0], LockstepStepCycles) u_operand (
      .data_i({covered, payload != '0, operand_of(payload, zero_point_i)}),
      .data_o({covered_o, nonzero_o, operand_o}),
      .*
  );
endmodule
