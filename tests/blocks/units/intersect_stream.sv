// weft_intersect as a stream: a pair of masks goes in, and a fiber of their matches comes out.
module intersect_stream #(
    parameter int Width = 32
) (
    input  logic             clk_i,
    input  logic             clear_i,
    input  logic             valid_i,
    output logic             ready_o,
    input  logic [Width-1:0] a_i,
    input  logic [Width-1:0] b_i,
    output logic             valid_o,
    input  logic             ready_i,
    output logic [Width-1:0] match_o,
    output logic             last_o
);
  assign valid_o = valid_i;
  logic [$clog2(Width)-1:0] unused_lane;
  logic [Width-1:0] unused_above;

  assign ready_o = ready_i && last_o;

  weft_intersect #(.Width(Width)) u_unit (
      .clk_i, .clear_i, .a_i, .b_i, .advance_i(valid_i && ready_i), .match_o, .last_o,
      .lane_o(unused_lane), .above_o(unused_above)
  );
endmodule
