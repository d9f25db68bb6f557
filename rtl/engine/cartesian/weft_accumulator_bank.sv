// One bank of accumulators. In a cycle it starts one addition, or one read that leaves a zero
// behind. The product comes in the next cycle, and the word as it was is in `sum_o` in the one
// after. A bit for each word stands in for clearing the RAM.
`include "pkg/weft_checks.svh"
module weft_accumulator_bank
  import weft_pkg::*;
#(
    parameter int Words = 24
) (
    input  logic                     clk_i,
    input  logic                     clear_i,
    input  logic                     maximum_i,
    input  logic                     add_i,
    input  logic                     take_i,
    input  logic [$clog2(Words)-1:0] word_i,
    input  logic [17:0]              product_i,
    output logic [31:0]              sum_o
);
  logic [$clog2(Words)-1:0] read_word_q, write_word_q;
  logic [Words-1:0] occupied_q;
  logic [17:0] product_q;
  logic [31:0] stored, sum, written_q;
  logic read_q, add_q, write_q, forward, forward_q, was_occupied_q;

  assign forward = write_q && write_word_q == read_word_q;
  assign sum_o = forward_q ? written_q : was_occupied_q ? stored : '0;
  assign sum = maximum_i ? 32'(greater_byte(sum_o[7:0], product_q[7:0]))
      : sum_o + {{14{product_q[17]}}, product_q};

  weft_ram #(
      .Width(32),
      .Depth(Words)
  ) u_ram (
      .clk_i,
      .write_i(write_q),
      .write_address_i(write_word_q),
      .write_data_i(sum),
      .read_i(read_q && !forward),
      .read_address_i(read_word_q),
      .read_data_o(stored)
  );

  always_ff @(posedge clk_i) begin
    if (write_q) written_q <= sum;
    if (read_q) begin
      forward_q <= forward;
      was_occupied_q <= occupied_q[read_word_q];
      occupied_q[read_word_q] <= add_q;
      write_word_q <= read_word_q;
      product_q <= product_i;
    end
    if (add_i || take_i) read_word_q <= word_i;
    write_q <= add_q;
    add_q <= add_i;
    read_q <= add_i || take_i;
    if (clear_i) occupied_q <= {Words{1'b0}};
  end

  `WEFT_STAGES(CartesianAddCycles, 1)
  `WEFT_STAGES(CartesianUnloadCycles, 2)
endmodule
