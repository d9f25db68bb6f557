// Turns a score into a power of two in four stages: take it, multiply, shift to a logit in base 2
// with 16 fraction bits, and find 2^fraction along 16 straight segments.
module weft_exponential
  import weft_attention_pkg::*;
(
    input logic        clk_i,
    input logic [23:0] multiplier_i,
    input logic [5:0]  shift_i,

    input  logic [3:0]  valid_i,  // for each stage
    input  score_t      score_i,
    output score_t      score_o,  // one cycle later
    output whole_t      next_whole_o,  // two
    output whole_t      whole_o,  // three
    output logic [15:0] mantissa_o  // four
);
  // 2^(15 + index / 16)
  localparam logic [16:0] Knots[17] = '{
      32768, 34219, 35734, 37316, 38968, 40693, 42495, 44376, 46341,
      48393, 50535, 52773, 55109, 57549, 60097, 62757, 65536
  };

  logic signed [48:0] product_q;
  logic [15:0][15:0] lows;
  logic [15:0][11:0] rises;
  logic [15:0] fraction, fraction_q;

  for (genvar segment = 0; segment < 16; segment++) begin : g_segment
    assign lows[segment] = 16'(Knots[segment]);
    assign rises[segment] = 12'(Knots[segment+1] - Knots[segment]);
  end

  assign {next_whole_o, fraction} = 47'(product_q >>> shift_i);

  always_ff @(posedge clk_i) begin
    if (valid_i[3]) begin
      mantissa_o <= lows[fraction_q[15:12]]
          + 16'((24'(rises[fraction_q[15:12]]) * 24'(fraction_q[11:0])) >> 12);
    end
    if (valid_i[2]) {whole_o, fraction_q} <= {next_whole_o, fraction};
    if (valid_i[1]) product_q <= 49'(score_o) * $signed(49'(multiplier_i));
    if (valid_i[0]) score_o <= score_i;
  end
endmodule
