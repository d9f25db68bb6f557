// The intersection unit: offers each coordinate that two masks have in common once, lowest first,
// one for each `advance_i`. The masks must stay until an advance with `last_o`; where they have
// nothing in common, that is the first.
module weft_intersect #(
    parameter int Width = 32
) (
    input  logic                     clk_i,
    input  logic                     clear_i,
    input  logic [Width-1:0]         a_i,
    input  logic [Width-1:0]         b_i,
    input  logic                     advance_i,
    output logic [Width-1:0]         match_o,  // one-hot, or 0
    output logic [$clog2(Width)-1:0] lane_o,  // the same as a number
    output logic [Width-1:0]         above_o,  // all the lanes after it
    output logic                     last_o
);
  logic [Width-1:0] ahead, pending;
  logic [$clog2(Width)-1:0] taken_q;
  logic begun_q;

  assign ahead = begun_q ? {{Width - 1{1'b1}}, 1'b0} << taken_q : '1;
  assign pending = a_i & b_i & ahead;
  assign above_o = ~(pending ^ (pending - 1'b1));
  assign match_o = pending & ~above_o;
  assign last_o = (pending & above_o) == '0;
  assign lane_o = $clog2(Width)'({
    |(match_o & Width'({{64{1'b1}}, 64'd0})),
    |(match_o & Width'({2{64'hffff_ffff_0000_0000}})),
    |(match_o & Width'({4{32'hffff_0000}})),
    |(match_o & Width'({4{32'hff00_ff00}})),
    |(match_o & Width'({4{32'hf0f0_f0f0}})),
    |(match_o & Width'({4{32'hcccc_cccc}})),
    |(match_o & Width'({4{32'haaaa_aaaa}}))
  });

  always_ff @(posedge clk_i) begin
    if (advance_i) taken_q <= lane_o;
    if (clear_i || advance_i) begun_q <= !clear_i && !last_o;
  end
endmodule
