// One multiplier of the Cartesian product. For each step it works out the output coordinate of its
// row's activation and its column's weight, and queues it. It multiplies in the cycle in which that
// output's bank is granted, or at once if the output lies outside the block. The product is in
// `product_o` one cycle later.
//
// Outside dense mode, a pair with a zero only holds its bank. Its word is not queued, and the
// selectors of the word and the operands rest on slot 0.
`include "pkg/weft_checks.svh"
module weft_cartesian_pe
  import weft_pkg::*, weft_cartesian_pkg::*;
#(
    parameter int Banks = 128
) (
    input logic clk_i,
    input logic clear_i,
    input logic test_enable_i,
    input logic free_running_i,  // dense mode

    input logic        publish_i,
    /* verilator lint_off UNUSEDSIGNAL */  // the values are queued once for a row or a column
    input element_t    activation_i,
    input element_t    weight_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input logic [11:0] lines_i,
    input logic [11:0] pixels_i,

    input  logic [3:0]                 published_i,  // steps so far, modulo twice the queue's depth
    output logic [3:0]                 consumed_o,
    /* verilator lint_off UNUSEDSIGNAL */  // each queued step's {non-zero, value} is padded
    /* verilator tracing_off */
    input  logic [StepDepth-1:0][15:0] a_values_i,
    input  logic [StepDepth-1:0][15:0] b_values_i,
    /* verilator tracing_on */
    /* verilator lint_on UNUSEDSIGNAL */
    input  pe_state_e                  delay_cause_i,

    output logic        request_o,
    output logic [9:0]  bank_o,
    output logic [11:0] word_o,
    output logic        adds_o,  // false for a gated product, which only holds the bank
    input  logic        grant_i,
    output logic [17:0] product_o,
    output pe_state_e   state_o,
    output logic        intersected_o  // it is done with a pair, within the block or not
);
  localparam int BankBits = index_bits(Banks);
  localparam int WordBits = $clog2(bank_words(Banks));

  logic [BankBits+1:0] targets_q[StepDepth];
  logic [WordBits-1:0] words_q[StepDepth];
  logic [BankBits-1:0] bank;
  logic [2:0] slot, read_slot;
  operand_t a, b;
  logic [13:0] unused_sign;
  logic has_step, covered, lands, advance, multiplies, nonzero, clock_enable, clk_gated;

  assign slot = consumed_o[2:0];
  assign has_step = consumed_o != published_i;
  assign {covered, lands, bank} = targets_q[slot];
  assign nonzero = has_step && a_values_i[slot][9] && b_values_i[slot][9];
  assign read_slot = adds_o ? slot : '0;
  assign a = has_step && adds_o ? a_values_i[read_slot][8:0] : '0;
  assign b = has_step && adds_o ? b_values_i[read_slot][8:0] : '0;

  assign request_o = has_step && lands;
  assign bank_o = 10'(bank);
  assign word_o = adds_o ? 12'(words_q[read_slot]) : '0;
  assign adds_o = nonzero || free_running_i;
  assign advance = has_step && (!lands || grant_i);
  assign multiplies = advance && covered;
  assign intersected_o = multiplies;
  assign clock_enable = (multiplies && nonzero) || free_running_i;

  weft_clock_gate u_gate (
      .clk_i,
      .enable_i(clock_enable),
      .test_enable_i,
      .clk_o(clk_gated)
  );

  weft_mac #(
      .Accumulates(0)
  ) u_mac (
      .clk_i(clk_gated),
      .maximum_i(1'b0),
      .continue_i(1'b0),
      .a_i(a),
      .b_i(b),
      .sum_o({unused_sign, product_o})
  );

  always_comb begin
    if (!has_step) state_o = delay_cause_i;
    else if (!advance) state_o = PeStateConflict;
    else if (!covered) state_o = PeStateTail;
    else if (lands && nonzero) state_o = PeStateUseful;
    else state_o = clock_enable ? PeStateWasted : PeStateGated;
  end

  always_ff @(posedge clk_i) begin
    if (publish_i) begin : project
      coordinate_t line, pixel;
      logic [11:0] sum;
      logic paired;
      line = activation_i.point.line - weight_i.point.line;
      pixel = activation_i.point.pixel - weight_i.point.pixel;
      sum = activation_i.point.sum + weight_i.point.sum;
      paired = activation_i.valid && weight_i.valid;
      targets_q[published_i[2:0]] <= {
        paired,
        paired && line < 16'(lines_i) && pixel < 16'(pixels_i),
        BankBits'(sum % 12'(Banks))
      };
      if (free_running_i || (activation_i.value != '0 && weight_i.value != '0)) begin
        words_q[published_i[2:0]] <= WordBits'(sum / 12'(Banks));
      end
    end
    if (clear_i) consumed_o <= '0;
    else if (advance) consumed_o <= consumed_o + 1'b1;
  end

  `WEFT_STAGES(MacCycles, 1)
endmodule
