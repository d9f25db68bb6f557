// One lane of weft_requantiser as a stream. Its constants follow `valid_i` by a cycle, and its sums
// by two.
module requantiser_stream
  import weft_pkg::*;
(
    input  logic        clk_i,
    input  logic        clear_i,
    input  descriptor_t job_i,
    input  result_tag_t tag_i,
    input  logic        valid_i,
    input  sum_t        sum_i,
    input  logic [31:0] multiplier_i,
    input  logic [ 5:0] shift_i,
    output logic        valid_o,
    output logic [ 7:0] result_o
);
  sum_t [2:1] sums_q;
  logic [31:0] multiplier_q;
  logic [5:0] shift_q;

  always_ff @(posedge clk_i) begin
    sums_q <= {sums_q[1], sum_i};
    multiplier_q <= multiplier_i;
    shift_q <= shift_i;
  end

  weft_requantiser #(.Rows(1), .Lanes(1)) u_unit (
      .clk_i, .clear_i, .job_i, .valid_i, .tag_i,
      .multipliers_i(multiplier_q), .shifts_i(shift_q), .sums_i(sums_q[2]), .reciprocals_i('0),
      .valid_o, .tag_o(), .bytes_o(result_o), .words_o()
  );
endmodule
