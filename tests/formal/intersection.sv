// The intersection unit offers each common coordinate once, lowest first, and nothing else.
module intersection #(
    parameter int Width = 32
) (
    input logic             clk_i,
    input logic             clear_i,
    input logic [Width-1:0] a_i,
    input logic [Width-1:0] b_i,
    input logic             advance_i
);
  logic [Width-1:0] match, above, common, taken_q, common_q;
  logic [$clog2(Width)-1:0] lane;
  logic last;

  weft_intersect #(
      .Width(Width)
  ) u_intersect (
      .match_o(match),
      .lane_o(lane),
      .above_o(above),
      .last_o(last),
      .*
  );

  assign common = a_i & b_i;

  always_ff @(posedge clk_i) begin
    common_q <= common;
    if (clear_i || (advance_i && last)) taken_q <= '0;
    else if (advance_i) taken_q <= taken_q | match;
  end

  logic power_up = 1'b1;
  always_ff @(posedge clk_i) power_up <= 1'b0;

  always_comb begin : assumptions
    assume (!power_up || clear_i);
    assume (power_up || taken_q == '0 || common == common_q);
  end

  always_comb if (!power_up) begin : claims
    one_at_a_time: assert ((match & (match - 1'b1)) == '0);
    only_common: assert ((match & ~common) == '0);
    above_all_before: assert (common == '0 || match > taken_q);
    lane_is_the_match: assert (match == '0 || match == Width'(1) << lane);
    above_follows_it: assert (match == '0 || above == ~(match | match - 1'b1));
    last_when_none_is_left: assert (last == ((taken_q | match) == common));
  end

  always_comb if (!power_up) begin : lemmas
    begun_with_the_first: assert (u_intersect.begun_q == (taken_q != '0));
    all_behind_are_taken: assert (taken_q == (common & ~u_intersect.ahead));
    some_are_left: assert (taken_q == '0 || taken_q != common);
  end

  always_comb if (!power_up) begin : covers
    both_ends: cover (advance_i && last && taken_q == 'b101 && match[Width-1]);
    nothing_in_common: cover (advance_i && last && a_i != '0 && b_i != '0 && match == '0);
  end
endmodule
