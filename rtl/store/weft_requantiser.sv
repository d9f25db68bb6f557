// Requantises sums by TensorFlow Lite's reference rule. A lane has one filter's sums, which share
// its constants. Counted from `valid_i`:
//
//     + 1   the constants arrive
//     + 2   the sums arrive, and are shifted left
//     + 3   they are multiplied
//     + 4   the products are shifted right and clamped, and are in `bytes_o`
//
// An int32 result is multiplied by one, and is in `words_o` then. Attention's last step has
// numerators for sums, and the reciprocal of each row's denominator for the multiplier.
`include "pkg/weft_checks.svh"
module weft_requantiser
  import weft_pkg::*;
#(
    parameter int Rows = 8,
    parameter int Lanes = 2,
    parameter bit Divides = 1  // the engine runs attention
) (
    input logic        clk_i,
    input logic        clear_i,
    /* verilator lint_off UNUSEDSIGNAL */  // each unit reads its own fields
    input descriptor_t job_i,
    /* verilator lint_on UNUSEDSIGNAL */

    input logic                       valid_i,
    input result_tag_t                tag_i,
    input logic [Lanes-1:0][31:0]     multipliers_i,
    input logic [Lanes-1:0][5:0]      shifts_i,
    input sum_t [Lanes-1:0][Rows-1:0] sums_i,
    input reciprocal_t [Rows-1:0]     reciprocals_i,  // with the sums

    output logic                            valid_o,
    output result_tag_t                     tag_o,
    output logic [Lanes-1:0][Rows-1:0][7:0] bytes_o,
    output sum_t [Rows-1:0]                 words_o
);
  localparam logic [4:0] QuotientShift = 5'd21;  // a reciprocal is 2^39 / denominator
  localparam logic [32:0] One = 33'h0_8000_0000;

  // A multiplier in base 4, which halves the rows of a product. The lower 15 digits go from -1 to
  // 2, so none needs an adder, and are stored plus one. The top one is signed, from -2 to 2.
  typedef logic [32:0] digits_t;

  logic [4:1] valid_q;
  result_tag_t [4:1] tags_q;

  function automatic digits_t recode(logic [32:0] multiplier);
    return multiplier + 33'h0_1555_5555;
  endfunction

  // value * multiplier / 2^31, with halves rounded upward. The rule saturates the one product that
  // needs bit 32, which changes no int8 result.
  function automatic logic [32:0] doubling_high(sum_t value, digits_t digits);
    logic [32:0] once, twice, row;
    logic [63:0] sum, negated;
    once = {value[31], value};
    twice = {value, 1'b0};
    negated = '0;
    // Each row has its sign bit inverted in place of an extension, and this makes up for that.
    sum = 64'h4000_0000 - 64'h5555_5555_0000_0000;
    for (int place = 0; place < 30; place += 2) begin
      negated[place] = digits[place+:2] == 2'd0;
      row = ~once & {33{digits[place+:2] == 2'd0}} | once & {33{digits[place+:2] == 2'd2}}
          | twice & {33{digits[place+:2] == 2'd3}};
      sum += 64'({!row[32], row[31:0]}) << place;
    end
    negated[30] = digits[32];
    row = (digits[30] ? once : digits[31] ? twice : '0) ^ {33{digits[32]}};
    sum += 64'({!row[32], row[31:0]}) << 30;
    return 33'((sum + negated) >> 31);
  endfunction

  // Shifts right, rounding halves away from zero, adds the zero point and clamps. A quotient of
  // more than nine bits is clamped whatever the zero point.
  function automatic logic [7:0] to_byte(logic [32:0] value, logic [4:0] shift);
    logic signed [33:0] doubled;
    logic signed [9:0] moved;
    logic [31:0] kept;
    logic negative, fits, rounds_up;
    negative = value[32];
    doubled = {value, 1'b0};
    for (int stage = 4; stage >= 0; stage--) if (shift[stage]) doubled >>>= 1 << stage;
    kept = 32'hffff_ffff << shift;
    fits = ((value[31:0] ^ {32{negative}}) & kept << 8) == '0;
    rounds_up = doubled[0] && (!negative || (value[31:0] & ~kept >> 1) != '0);
    moved = {{2{negative}}, doubled[8:1]} + 10'($signed(job_i.output_zero_point)) + 10'(rounds_up);
    if (fits ? moved < 10'($signed(job_i.clamp_low)) : negative) return job_i.clamp_low;
    if (!fits || moved > 10'($signed(job_i.clamp_high))) return job_i.clamp_high;
    return moved[7:0];
  endfunction

  assign valid_o = valid_q[4];
  assign tag_o = tags_q[4];

  always_ff @(posedge clk_i) begin
    valid_q <= clear_i ? '0 : {valid_q[3:1], valid_i};
    if (valid_i || valid_q != '0) tags_q <= {tags_q[3:1], tag_i};
  end

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    localparam bit HasReciprocals = Divides && lane == 0;

    logic [4:1] holds;  // the stage has a filter in this lane
    logic [32:0] multiplier_q;
    logic [4:0] left_q;
    logic [4:2][4:0] right_q;
    digits_t digits_q;

    for (genvar stage = 1; stage <= 4; stage++) begin : g_stage
      assign holds[stage] = valid_q[stage] && (lane == 0 || tags_q[stage].filters > 3'(lane));
    end

    always_ff @(posedge clk_i) begin
      if (holds[3]) right_q[4] <= right_q[3];
      if (holds[2]) {right_q[3], digits_q} <= {right_q[2], recode(multiplier_q)};
      if (holds[1]) begin
        if (job_i.requantise) begin
          multiplier_q <= 33'($signed(multipliers_i[lane]));
          left_q <= shifts_i[lane][5] ? '0 : shifts_i[lane][4:0];
          right_q[2] <= shifts_i[lane][5] ? -shifts_i[lane][4:0] : '0;
        end else begin
          multiplier_q <= One;
          left_q <= '0;
          right_q[2] <= QuotientShift - 5'(job_i.gain_shift);
        end
      end
    end

    for (genvar row = 0; row < Rows; row++) begin : g_row
      sum_t scaled_q;
      logic [32:0] high_q;
      digits_t digits;

      // A reciprocal's lower digits are zero, as those of `One` are.
      if (HasReciprocals) begin : g_own_digits
        logic [32:12] upper_q;
        logic unused;

        assign digits = {upper_q, digits_q[11:0]};
        assign unused = ^digits_q[32:12];

        always_ff @(posedge clk_i) begin
          if (holds[2]) begin
            upper_q <= 21'((tags_q[2].divides
                ? recode({2'b00, reciprocals_i[row], 13'd0}) : recode(multiplier_q)) >> 12);
          end
        end
      end else begin : g_shared_digits
        logic unused;

        assign digits = digits_q;
        assign unused = ^reciprocals_i[row];
      end

      always_ff @(posedge clk_i) begin
        if (holds[3]) high_q <= doubling_high(scaled_q, digits);
        if (holds[2]) scaled_q <= sums_i[lane][row] << left_q;
      end

      always_comb begin
        bytes_o[lane][row] = '0;
        if (holds[4] && tags_q[4].narrow) bytes_o[lane][row] = to_byte(high_q, right_q[4]);
      end

      if (lane == 0) begin : g_word
        assign words_o[row] = high_q[31:0];
      end
    end
  end

  `WEFT_STAGES(RequantiserCycles, 2)
endmodule
