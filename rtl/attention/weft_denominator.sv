// Adds one query's tile to its running maximum and denominator (docs/attention.md). The denominator
// stays between 2^22 and 2^23, and has an exponent that the numerators share; `rule_o` tells the
// drain how to follow. A new query comes every eight cycles, which `beat_i` counts:
//
//     beat 4   its state and its tile's maximum meet
//     5 to 4   the weights are summed
//     5        the sum is normalised, and compared with the denominator
//     6        the two are added; `rule_o` is valid, and `state_o` in the next beat
module weft_denominator
  import weft_pkg::*, weft_attention_pkg::*;
(
    input logic        clk_i,
    input logic [4:0]  cutoff_i,
    input softmax_op_e op_i,
    input logic        first_i,

    input  logic                      busy_i,
    input  logic [2:0]                beat_i,
    input  query_state_t              state_i,
    input  whole_t                    tile_maximum_i,
    output logic [22:0]               denominator_o,  // `state_i`'s, while the weights are summed
    output logic [15:0]               kept_o,  // a weight with none of these bits is cut off
    input  logic [LineKeys-1:0][15:0] weights_i,

    output rule_t        rule_o,
    output query_state_t state_o
);
  localparam logic [5:0] ShiftedOut = 6'd32;

  // Exponents count from the new maximum.
  typedef logic signed [7:0] exponent_t;

  whole_t maximum_q;
  exponent_t exponent_q, merged_exponent_q;
  logic [23:0] total;
  logic [22:0] normal_sum_q;
  logic [20:0] sum_q;
  logic [5:0] running_right_q, tile_right_q;
  logic [4:0] behind_q, merged_behind_q;  // the tile's maximum, where that leaves any weight
  logic [2:0] tile_left_q;
  logic carries;

  function automatic logic [5:0] saturate(input exponent_t shift);
    saturate = shift < 8'(ShiftedOut) ? shift[5:0] : ShiftedOut;
  endfunction

  function automatic logic [23:0] rounded(input logic [22:0] value, input logic [5:0] shift);
    rounded = 24'(((25'({value, 1'b0}) >> shift) + 25'd1) >> 1);
  endfunction

  assign total = rounded(state_o.denominator, running_right_q)
      + rounded(normal_sum_q, tile_right_q);
  assign carries = total[23] && op_i != SoftmaxWeigh;

  always_comb begin
    rule_o = '{'0, running_right_q + 6'(carries), tile_left_q, tile_right_q + 6'(carries)};
    // The numerators hold anything before their first tile.
    if (op_i == SoftmaxWeigh ? first_i : state_o.denominator == '0) begin
      rule_o.running_right = ShiftedOut;
    end
  end

  always_ff @(posedge clk_i) begin
    if (busy_i) begin
      if (beat_i == 3'd4) begin
        state_o.maximum <= maximum_q;
        state_o.denominator <= denominator_o;
        merged_exponent_q <= exponent_q;
        merged_behind_q <= behind_q;
      end else if (beat_i == 3'd5) begin : normalise
        exponent_t unit;
        logic [2:0] left;
        left = 3'd7;  // the sum is 0, or has 16 to 21 bits
        for (int top = 16; top <= 20; top++) if (sum_q[top]) left = 3'(22 - top);
        unit = -(8'(merged_behind_q) + 8'(left));
        tile_left_q <= left;
        normal_sum_q <= 23'(sum_q) << left;
        running_right_q <= '0;
        tile_right_q <= '0;
        if (sum_q != '0 && state_o.denominator != '0 && merged_exponent_q >= unit) begin
          tile_right_q <= saturate(merged_exponent_q - unit);
        end else if (sum_q != '0) begin
          running_right_q <= saturate(unit - merged_exponent_q);
          merged_exponent_q <= unit;
        end
      end else if (beat_i == 3'd6) begin
        state_o.exponent <= 7'(merged_exponent_q) + 7'(carries);
        state_o.denominator <= 23'(total >> carries);
      end

      sum_q <= (beat_i == 3'd5 ? '0 : sum_q) + 21'(weights_i[0]) + 21'(weights_i[1])
          + 21'(weights_i[2]) + 21'(weights_i[3]);

      if (beat_i == 3'd4) begin : meet
        logic signed [31:0] ahead;
        logic [4:0] reach;  // powers of two below the tile's maximum that the cutoff leaves
        ahead = 32'(state_i.maximum) - 32'(tile_maximum_i);
        reach = cutoff_i - (ahead < 0 ? '0 : ahead[4:0]);
        maximum_q <= ahead < 0 ? tile_maximum_i : state_i.maximum;
        // A rise of 64 shifts any denominator out.
        exponent_q <= 8'(state_i.exponent) + (ahead < -64 ? -8'sd64 : ahead < 0 ? ahead[7:0] : '0);
        behind_q <= ahead < 0 ? '0 : ahead[4:0];
        denominator_o <= state_i.denominator;
        kept_o <= op_i == SoftmaxMaximum || ahead > $signed(32'(cutoff_i)) ? '0
            : ~(16'h7fff >> reach);
      end
    end
  end
endmodule
