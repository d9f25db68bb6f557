// Requantises sums by TensorFlow Lite's reference rule. A lane has one filter's sums, which share
// its constants. Counted from `valid_i`:
//
//     + 1   the constants arrive
//     + 2   the sums arrive, and are shifted left
//     + 3   they are multiplied
//     + 4   the products are shifted right and clamped, and are in `bytes_o`
//
// An int32 result passes as its product with a half, and is in `words_o` then. Attention's last
// step has numerators for sums, and the reciprocal of each row's denominator for the multiplier.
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
    /* verilator lint_off UNUSEDSIGNAL */  // without attention
    input reciprocal_t [Rows-1:0]     reciprocals_i,  // with the sums
    /* verilator lint_on UNUSEDSIGNAL */

    output logic                            valid_o,
    output result_tag_t                     tag_o,
    output logic [Lanes-1:0][Rows-1:0][7:0] bytes_o,
    output sum_t [Rows-1:0]                 words_o
);
  localparam logic [4:0] QuotientShift = 5'd21;  // a reciprocal is 2^39 / denominator
  localparam logic [31:0] Half = 32'h4000_0000;

  logic [4:1] valid_q;
  result_tag_t [4:1] tags_q;

  assign valid_o = valid_q[4];
  assign tag_o = tags_q[4];

  always_ff @(posedge clk_i) begin
    valid_q <= clear_i ? '0 : {valid_q[3:1], valid_i};
    if (valid_i || valid_q != '0) tags_q <= {tags_q[3:1], tag_i};
  end

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    localparam bit HasReciprocals = Divides && lane == 0;

    logic [4:1] holds;  // the stage has a filter in this lane
    /* verilator lint_off UNUSEDSIGNAL */  // where each row has its own bits
    logic [3:2][31:0] multiplier_q;
    /* verilator lint_on UNUSEDSIGNAL */
    logic [4:0] left_q;
    logic [4:2][4:0] right_q;

    for (genvar stage = 1; stage <= 4; stage++) begin : g_stage
      assign holds[stage] = valid_q[stage] && (lane == 0 || tags_q[stage].filters > 3'(lane));
    end

    always_ff @(posedge clk_i) begin
      if (holds[3]) right_q[4] <= right_q[3];
      if (holds[2]) {right_q[3], multiplier_q[3]} <= {right_q[2], multiplier_q[2]};
      if (holds[1]) begin
        if (job_i.requantise) begin
          multiplier_q[2] <= multipliers_i[lane];
          left_q <= shifts_i[lane][5] ? '0 : shifts_i[lane][4:0];
          right_q[2] <= shifts_i[lane][5] ? -shifts_i[lane][4:0] : '0;
        end else begin
          multiplier_q[2] <= Half;
          left_q <= '0;
          right_q[2] <= QuotientShift - 5'(job_i.gain_shift);
        end
      end
    end

    for (genvar row = 0; row < Rows; row++) begin : g_row
      logic signed [31:0] scaled_q, multiplier;
      /* verilator lint_off UNUSEDSIGNAL */  // bit 30 is for int32 results, which lane 0 has
      logic [63:30] product_q;
      /* verilator lint_on UNUSEDSIGNAL */

      // Only these bits of a multiplier differ between the rows.
      if (HasReciprocals) begin : g_own_bits
        reciprocal_t own_q;

        assign multiplier = {multiplier_q[3][31], own_q, multiplier_q[3][12:0]};

        always_ff @(posedge clk_i) begin
          if (holds[2]) own_q <= tags_q[2].divides ? reciprocals_i[row] : multiplier_q[2][30:13];
        end
      end else begin : g_shared_bits
        assign multiplier = multiplier_q[3];
      end

      // Bits 63:31 are rounded to nearest, halves upward.
      always_ff @(posedge clk_i) begin
        if (holds[3]) begin
          product_q <= 34'((64'(multiplier) * 64'(scaled_q)
              + 64'($signed({1'b0, tags_q[3].narrow, 30'd0}))) >> 30);
        end
        if (holds[2]) scaled_q <= sums_i[lane][row] << left_q;
      end

      always_comb begin
        bytes_o[lane][row] = '0;
        if (holds[4] && tag_o.narrow) begin
          bytes_o[lane][row] = to_byte(product_q[63:31], right_q[4], job_i.output_zero_point,
                                       job_i.clamp_low, job_i.clamp_high);
        end
      end

      if (lane == 0) begin : g_word
        assign words_o[row] = product_q[61:30];
      end
    end
  end

  `WEFT_STAGES(RequantiserCycles, 2)
endmodule
