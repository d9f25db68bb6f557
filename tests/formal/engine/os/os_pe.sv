// An output-stationary PE whose clock is gated gives the same results, in the same cycles, as one
// whose clock always runs, be that through `dense` mode or through the test enable.
module os_pe
  import weft_pkg::*;
#(
    parameter int Window = 4,
    parameter int Depth  = 2,
    localparam int ABytes = ring_bytes(Window, Depth, 1),
    localparam int BBytes = ring_bytes(Window, Depth, 0)
) (
    input logic                    clk_i,
    input logic                    clear_i,
    input logic                    skip_i,
    input logic [7:0]              a_zero_point_i,
    input logic [7:0]              b_zero_point_i,
    input logic [7:0]              value_zero_point_i,
    input logic [8*ABytes-1:0]     a_payloads_i,
    input logic [8*BBytes-1:0]     b_payloads_i,
    input logic [Window-1:0]       a_mask_i,
    input logic [Window-1:0]       b_mask_i,
    input logic [$clog2(ABytes)-1:0] a_place_i,
    input logic [$clog2(BBytes)-1:0] b_place_i,
    input logic [Window-1:0]       a_share_i,
    input lane_span_t [0:0]        b_spans_i,
    input logic [2:0]              piece_i,
    input logic                    wide_i,
    input logic                    closes_i,
    input logic                    covered_i,
    input logic [$clog2(Depth):0]  published_i,
    input pe_state_e               delay_cause_i,
    input logic                    drained_i
);
  logic dense_q;
  logic [$clog2(Depth):0] gated_consumed, running_consumed;
  logic [31:0] gated_result, running_result;
  logic gated_owes, running_owes, has_result_q, held_q, resumed_q;

  weft_os_pe #(
      .Depth(Depth),
      .Window(Window)
  ) u_gated (
      .test_enable_i(1'b0),
      .free_running_i(1'b0),
      .maximum_i(1'b0),
      .consumed_o(gated_consumed),
      .owed_o(gated_owes),
      .result_o(gated_result),
      .state_o(),
      .intersected_o(),
      .*
  );

  weft_os_pe #(
      .Depth(Depth),
      .Window(Window)
  ) u_running (
      .test_enable_i(!dense_q),
      .free_running_i(dense_q),
      .maximum_i(1'b0),
      .consumed_o(running_consumed),
      .owed_o(running_owes),
      .result_o(running_result),
      .state_o(),
      .intersected_o(),
      .*
  );

  always_ff @(posedge clk_i) begin
    has_result_q <= !clear_i && (has_result_q || u_gated.hand_over_q);
    held_q       <= !clear_i && u_gated.summing_q && !u_gated.clk_gated;
    resumed_q    <= !clear_i && held_q && u_gated.clk_gated;
  end

  always_ff @(posedge clk_i) dense_q <= dense_q;  // the solver chooses it once

  logic power_up = 1'b1;
  always_ff @(posedge clk_i) power_up <= 1'b0;

  always_comb begin : assumptions
    assume (!power_up || clear_i);
  end

  always_comb begin : hints
    few_payloads:
    assume (a_payloads_i == 'h03_02 && b_payloads_i == 'h07_01_05);
    narrow_work:
    assume (a_mask_i == 'b101 && b_mask_i == 'b111 && a_place_i == 2
        && b_place_i == 3 && {a_zero_point_i, b_zero_point_i, wide_i} == '0);
  end

  always_comb if (!power_up) begin : claims
    same_pace: assert (gated_consumed == running_consumed && gated_owes == running_owes);
    same_result: assert (!has_result_q || gated_result == running_result);
  end

  always_comb if (!power_up) begin : lemmas
    one_is_ungated: assert (u_running.clk_gated);
    same_place:
    assert (u_gated.u_intersect.begun_q == u_running.u_intersect.begun_q
        && (!u_gated.u_intersect.begun_q
            || u_gated.u_intersect.taken_q == u_running.u_intersect.taken_q)
        && u_gated.hand_over_q == u_running.hand_over_q
        && u_gated.undrained_q == u_running.undrained_q);
    same_sum:
    assert ((u_gated.summing_q ? u_gated.sum : '0) == (u_running.summing_q ? u_running.sum : '0));
  end

  // Between the selectors and the MAC, the PEs differ only in pairs that hold a zero.
  for (genvar i = 0; i < OsSelectCycles; i++) begin : g_stage
    logic [16:0] a;
    logic [8:0] b;
    logic effectual;

    assign a = u_running.u_a.g_stages.stages_q[i];
    assign b = u_running.u_b.g_stages.stages_q[i];
    assign effectual = u_running.u_effectual.g_stages.stages_q[i];

    always_comb if (!power_up) begin : lemmas
      same_step:
      assert (u_gated.u_effectual.g_stages.stages_q[i] == effectual
          && u_gated.u_closes.g_stages.stages_q[i] == u_running.u_closes.g_stages.stages_q[i]);
      same_pair:
      assert (effectual
          ? u_gated.u_a.g_stages.stages_q[i] == a && u_gated.u_b.g_stages.stages_q[i] == b
          : a == '0 || b == '0);
    end
  end

  always_comb if (!power_up) begin : covers
    clock_stops_within_a_sum: cover (!u_gated.clk_gated && u_gated.summing_q && u_gated.sum != '0);
    sum_is_resumed_and_closed: cover (resumed_q && u_gated.hand_over_q && !has_result_q && !dense_q);
    gives_a_result: cover (has_result_q && gated_result != '0 && dense_q);
  end
endmodule
