// Adds int8 values of two scales by TensorFlow Lite's reference rule. Without `adds_residual` it
// hands `own_i` on. Bit i of `valid_i` says that values came i cycles ago:
//
//     0   both lose their zero points
//     1   they are multiplied
//     2   the products are shifted right, and added
//     3   the sum is multiplied
//     4   that is shifted right and clamped, and is in `totals_o`
module weft_residual_adder
  import weft_pkg::*;
#(
    parameter int Lanes = 2
) (
    input logic        clk_i,
    /* verilator lint_off UNUSEDSIGNAL */  // each unit reads its own fields
    input descriptor_t job_i,
    /* verilator lint_on UNUSEDSIGNAL */

    input  logic [4:0]            valid_i,
    input  logic [Lanes-1:0][7:0] own_i,
    input  logic [Lanes-1:0][7:0] residual_i,
    output logic [Lanes-1:0][7:0] totals_o
);
  // A difference of two bytes with 20 fraction bits, and the sum of two.
  typedef logic signed [28:0] term_t;
  typedef logic signed [29:0] total_t;

  // value * 2^20 * multiplier / 2^31, rounded to nearest, halves upward.
  function automatic term_t widened(logic signed [8:0] value, logic [30:0] multiplier);
    return 29'((40'(value) * 40'($signed({1'b0, multiplier})) + 40'sd1024) >>> 11);
  endfunction

  // Halves are rounded away from zero.
  function automatic total_t shifted_right(term_t value, logic [4:0] shift);
    logic signed [29:0] doubled;
    logic [28:0] below_half;
    doubled = $signed({value, 1'b0}) >>> shift;
    below_half = 29'(~(32'hffff_ffff << shift) >> 1);
    return {doubled[29], doubled[29:1]}
        + 30'(doubled[0] && (!value[28] || (value & below_half) != '0));
  endfunction

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    logic signed [8:0] own_q, residual_q;
    term_t own_term_q, residual_term_q;
    total_t sum_q, product_q;

    always_ff @(posedge clk_i) begin
      if (job_i.adds_residual) begin
        if (valid_i[3]) begin
          product_q <= 30'((61'(sum_q) * 61'($signed({1'b0, job_i.total_multiplier}))
              + 61'sh4000_0000) >>> 31);
        end
        if (valid_i[2]) begin
          sum_q <= shifted_right(own_term_q, job_i.own_shift)
              + shifted_right(residual_term_q, job_i.residual_shift);
        end
        if (valid_i[1]) begin
          own_term_q <= widened(own_q, job_i.own_multiplier);
          residual_term_q <= widened(residual_q, job_i.residual_multiplier);
        end
        if (valid_i[0]) begin
          own_q <= 9'($signed(own_i[lane])) - 9'($signed(job_i.own_zero_point));
          residual_q <= 9'($signed(residual_i[lane])) - 9'($signed(job_i.residual_zero_point));
        end
      end else if (valid_i[3:0] != '0) begin
        product_q[7:0] <= sum_q[7:0];
        sum_q[7:0] <= own_term_q[7:0];
        own_term_q[7:0] <= own_q[7:0];
        own_q[7:0] <= own_i[lane];
      end
    end

    always_comb begin
      totals_o[lane] = product_q[7:0];
      if (valid_i[4] && job_i.adds_residual) begin
        totals_o[lane] = to_byte(33'(product_q), job_i.total_shift, job_i.total_zero_point,
                                 job_i.total_clamp_low, job_i.total_clamp_high);
      end
    end
  end
endmodule
