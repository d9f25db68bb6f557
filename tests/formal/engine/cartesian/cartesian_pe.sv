// A Cartesian PE whose clock is gated adds the same amounts to the same sums, in the same cycles,
// as one whose clock always runs.
module cartesian_pe
  import weft_pkg::*, weft_cartesian_pkg::*;
#(
    parameter int Banks = 128
) (
    input logic         clk_i,
    input logic         clear_i,
    input logic         publish_i,
    input element_t     activation_i,
    input element_t     weight_i,
    input logic [11:0]  lines_i,
    input logic [11:0]  pixels_i,
    input pe_state_e    delay_cause_i,
    input logic         grant_i
);
  localparam int TargetBits = $clog2(Banks) + 2;

  logic dense_q;
  logic [StepDepth-1:0][15:0] a_values_i, b_values_i;  // as the array queues them
  logic [StepDepth-1:0] slot_agrees;
  logic [3:0] published_i, queued, gated_consumed, running_consumed;
  logic [21:0] gated_sum, running_sum;
  logic [17:0] gated_product, running_product;
  logic gated_asks, running_asks, gated_adds, running_adds;
  logic granted_q, gated_adds_q, running_adds_q;

  weft_cartesian_pe #(
      .Banks(Banks)
  ) u_gated (
      .test_enable_i(1'b0),
      .free_running_i(1'b0),
      .consumed_o(gated_consumed),
      .request_o(gated_asks),
      .bank_o(gated_sum[9:0]),
      .word_o(gated_sum[21:10]),
      .adds_o(gated_adds),
      .product_o(gated_product),
      .state_o(),
      .intersected_o(),
      .*
  );

  weft_cartesian_pe #(
      .Banks(Banks)
  ) u_running (
      .test_enable_i(!dense_q),
      .free_running_i(dense_q),
      .consumed_o(running_consumed),
      .request_o(running_asks),
      .bank_o(running_sum[9:0]),
      .word_o(running_sum[21:10]),
      .adds_o(running_adds),
      .product_o(running_product),
      .state_o(),
      .intersected_o(),
      .*
  );

  assign queued = published_i - gated_consumed;

  for (genvar slot = 0; slot < StepDepth; slot++) begin : g_slot
    logic [TargetBits-1:0] target;
    logic [2:0] place;
    logic a_lives, b_lives;
    assign {a_lives, b_lives} = {a_values_i[slot][8:0] != '0, b_values_i[slot][8:0] != '0};
    assign target = u_gated.targets_q[slot];
    assign place = 3'(slot) - gated_consumed[2:0];
    // The top bits are `covered` and `lands`.
    assign slot_agrees[slot] = 4'(place) >= queued
        || (target == u_running.targets_q[slot]
            && target[TargetBits-1-:2] != 2'b01
            && {a_values_i[slot][9], b_values_i[slot][9]} == {a_lives, b_lives}
            && (!(a_lives && b_lives) || u_gated.words_q[slot] == u_running.words_q[slot]));
  end

  always_ff @(posedge clk_i) begin
    published_i    <= clear_i ? '0 : published_i + 4'(publish_i);
    if (publish_i) begin
      a_values_i[published_i[2:0]] <= {6'd0, activation_i.value != '0, activation_i.value};
      b_values_i[published_i[2:0]] <= {6'd0, weight_i.value != '0, weight_i.value};
    end
    granted_q      <= !clear_i && gated_asks && grant_i;
    gated_adds_q   <= gated_adds;
    running_adds_q <= running_adds;
  end

  always_ff @(posedge clk_i) dense_q <= dense_q;  // the solver chooses it once

  logic power_up = 1'b1;
  always_ff @(posedge clk_i) power_up <= 1'b0;

  always_comb begin : assumptions
    assume (!power_up || clear_i);
    assume (!publish_i || queued != 4'(StepDepth));
  end

  always_comb if (!power_up) begin : claims
    same_pace: assert (gated_consumed == running_consumed && gated_asks == running_asks);
    same_bank: assert (!gated_asks || gated_sum[9:0] == running_sum[9:0]);
    same_sum: assert (!(gated_asks && gated_adds) || gated_sum == running_sum);
    same_amount:
    assert (!granted_q || (gated_adds_q ? gated_product : '0)
        == (running_adds_q ? running_product : '0));
  end

  always_comb if (!power_up) begin : lemmas
    one_is_ungated: assert (u_running.clk_gated);
    same_queue: assert (queued <= 4'(StepDepth) && &slot_agrees);
  end

  always_comb if (!power_up) begin : covers
    clock_stops_on_old_operands: cover (!u_gated.clk_gated && granted_q && gated_product != '0);
    adds_a_product: cover (granted_q && gated_adds_q && gated_product != '0);
  end
endmodule
