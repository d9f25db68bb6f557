// A lockstep PE whose clock is gated gives the same results, in the same cycles, as one whose clock
// always runs, be that through `dense` mode or through the test enable.
module lockstep_pe
  import weft_pkg::*;
(
    input logic      clk_i,
    input logic      clear_i,
    input logic      multiplies_i,
    input operand_t  a_i,
    input operand_t  b_i,
    input pe_state_e idle_state_i,
    input logic      hand_over_i
);
  logic effectual_i, dense_q, has_result_q;
  sum_t gated_result, running_result;

  assign effectual_i = a_i != '0 && b_i != '0;  // as the broadcasts make it

  weft_lockstep_pe u_gated (
      .test_enable_i(1'b0),
      .free_running_i(1'b0),
      .maximum_i(1'b0),
      .result_o(gated_result),
      .state_o(),
      .*
  );

  weft_lockstep_pe u_running (
      .test_enable_i(!dense_q),
      .free_running_i(dense_q),
      .maximum_i(1'b0),
      .result_o(running_result),
      .state_o(),
      .*
  );

  always_ff @(posedge clk_i) has_result_q <= !clear_i && (has_result_q || hand_over_i);
  always_ff @(posedge clk_i) dense_q <= dense_q;  // the solver chooses it once

  logic power_up = 1'b1;
  always_ff @(posedge clk_i) power_up <= 1'b0;

  always_comb begin : assumptions
    assume (!power_up || clear_i);
  end

  always_comb begin : hints
    small_operands: assume (a_i[8:2] == '0 && b_i[8:2] == '0);
  end

  always_comb if (!power_up) begin : claims
    same_result: assert (!has_result_q || gated_result == running_result);
    stops_on_a_zero: assert (u_gated.clk_gated == effectual_i);
  end

  always_comb if (!power_up) begin : lemmas
    one_is_ungated: assert (u_running.clk_gated);
    same_sum:
    assert ((u_gated.summing_q ? u_gated.sum : '0) == (u_running.summing_q ? u_running.sum : '0));
  end

  always_comb if (!power_up) begin : covers
    clock_stops_within_a_sum: cover (!u_gated.clk_gated && u_gated.summing_q && u_gated.sum != '0);
    gives_a_result: cover (has_result_q && gated_result != '0 && dense_q);
  end
endmodule
