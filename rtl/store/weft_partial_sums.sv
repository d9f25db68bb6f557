// Adds to the engine's sums their bias, and what earlier blocks have left of them. Totals that are
// not final go back to a RAM, which has a word for each step of a block. Attention's numerators are
// such sums, with both terms shifted by the row's rule.
//
//     step + 1   the sums and the bias are added, and the word is read
//     step + 2   the word is added, and written back; `totals_o` holds the outcome
//
// Even and odd steps have a RAM each, so one port is enough. Only lane 0 reaches them.
`include "pkg/weft_checks.svh"
module weft_partial_sums
  import weft_pkg::*, weft_attention_pkg::*;
#(
    parameter int Rows = 8,
    parameter int Lanes = 2,
    parameter int Steps = 512,  // a power of two, or 0 for no RAM
    parameter bit Merges = 1  // the engine runs attention
) (
    input logic clk_i,
    input logic clear_i,
    /* verilator lint_off UNUSEDSIGNAL */  // without a RAM
    input logic maximum_i,
    /* verilator lint_on UNUSEDSIGNAL */

    /* verilator lint_off UNUSEDSIGNAL */  // some fields of each
    input drain_t                     drain_i,
    input rule_t [Rows-1:0]           rules_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input logic                       store_i,  // the step's totals are final
    input sum_t [Lanes-1:0][Rows-1:0] sums_i,
    input sum_t [Lanes-1:0]           biases_i,

    output sum_t [Lanes-1:0][Rows-1:0] totals_o,
    output logic                       read_o,
    output logic                       write_o
);
  localparam logic [5:0] Dropped = 6'd32;  // as a shift

  typedef struct packed {
    logic valid, wide, reads, writes, merges, divides, block_ends;
  } step_t;

  step_t step;
  /* verilator lint_off UNUSEDSIGNAL */  // without a RAM
  step_t [2:1] steps_q;
  /* verilator lint_on UNUSEDSIGNAL */
  sum_t [Lanes-1:0][Rows-1:0] biased_q;

  // Shifts `value` right, rounding to nearest and halves upward, and adds it to `other`.
  function automatic sum_t add_shifted(sum_t other, value, logic [5:0] shift);
    logic [32:0] doubled;
    doubled = $signed({value, 1'b0}) >>> shift[4:0];
    if (shift[5]) doubled = '0;
    return other + doubled[32:1] + 32'(doubled[0]);
  endfunction

  always_comb begin
    step = '0;
    if (drain_i.step && !clear_i) begin
      step.merges = Merges && drain_i.kind == DrainMerge;
      step.divides = Merges && drain_i.kind == DrainDivide;
      step.reads = step.merges || step.divides || drain_i.kind == DrainAdd;
      step.writes = !store_i && drain_i.kind != DrainScores;
      step.valid = store_i || step.writes;
      step.wide = drain_i.tag.filters != 3'd1;
      step.block_ends = drain_i.block_ends;
    end
  end

  assign read_o = steps_q[1].reads;
  assign write_o = steps_q[2].writes;

  always_ff @(posedge clk_i) begin
    steps_q <= {clear_i ? '0 : steps_q[1], step};
    if (steps_q[1].valid) begin
      for (int row = 0; row < Rows; row++) begin
        biased_q[0][row] <= add_shifted(biases_i[0],
            sums_i[0][row] << (Merges && steps_q[1].merges ? rules_i[row].tile_left : '0),
            !Merges ? '0 : steps_q[1].merges ? rules_i[row].tile_right
            : steps_q[1].divides ? Dropped : '0);
      end
    end
    if (steps_q[1].wide) begin
      for (int lane = 1; lane < Lanes; lane++) begin
        for (int row = 0; row < Rows; row++) begin
          biased_q[lane][row] <= biases_i[lane] + sums_i[lane][row];
        end
      end
    end
  end

  if (Steps == 0) begin : g_no_ram
    assign totals_o = biased_q;
  end else begin : g_ram
    localparam int Bits = $clog2(Steps);

    logic [Bits-1:0] read_address_q, write_address_q;
    sum_t [Rows-1:0] words[2];

    always_ff @(posedge clk_i) begin
      if (clear_i || steps_q[1].block_ends) read_address_q <= '0;
      else if (steps_q[1].reads || steps_q[1].writes) read_address_q <= read_address_q + 1'b1;
      if (steps_q[1].valid) write_address_q <= read_address_q;
    end

    // A query that sees no key has no reciprocal, and its numerators may never have been written.
    always_comb begin
      totals_o = biased_q;
      if (steps_q[2].reads) begin
        for (int row = 0; row < Rows; row++) begin
          totals_o[0][row] = add_shifted(biased_q[0][row], words[write_address_q[0]][row],
              !Merges ? '0 : steps_q[2].merges ? rules_i[row].running_right
              : steps_q[2].divides && rules_i[row] == '0 ? Dropped : '0);
          if (maximum_i) begin
            totals_o[0][row] =
                32'(greater_byte(biased_q[0][row][7:0], words[write_address_q[0]][row][7:0]));
          end
        end
      end
    end

    for (genvar bank = 0; bank < 2; bank++) begin : g_bank
      logic read, write;

      assign read = read_o && read_address_q[0] == 1'(bank);
      assign write = write_o && write_address_q[0] == 1'(bank);

      weft_single_port_ram #(
          .Width(32 * Rows),
          .Depth(Steps / 2)
      ) u_ram (
          .clk_i,
          .write_i(write),
          .read_i(read),
          .address_i(write ? write_address_q[Bits-1:1] : read_address_q[Bits-1:1]),
          .write_data_i(totals_o[0]),
          .read_data_o(words[bank])
      );

      `WEFT_ASSERT(!(read && write), "two steps meet in a RAM of partial sums")
    end
  end

  `WEFT_STAGES(DrainCycles, 1)
  `WEFT_STAGES(MergeCycles, 1)
  `WEFT_STAGES(WriteBackCycles, 3)
endmodule
