// The sums of two bands, each in a RAM with a word for each strip and filter: the array adds to one
// while the drain empties the other. A turn's word is read one cycle after the turn, and written
// in the next. A drained word is in `sums_o` one cycle after `drain_i`.
`include "pkg/weft_checks.svh"
module weft_ws_accumulators
  import weft_pkg::*, weft_ws_pkg::*;
#(
    parameter int Columns = 8
) (
    input logic clk_i,
    input logic clear_i,
    input logic maximum_i,

    input turn_t                     turn_i,
    input column_sum_t [Columns-1:0] column_sums_i,  // two cycles later

    output logic                 owed_o,
    /* verilator lint_off UNUSEDSIGNAL */  // the rest is for other units
    input  drain_t               drain_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic [WsFilters-1:0] added_i,  // the other filters' words are stale, and stand for 0
    output logic                 release_o,
    output sum_t [Columns-1:0]   sums_o,

    output logic [1:0] reads_o,
    output logic       write_o
);
  /* verilator lint_off UNUSEDSIGNAL */  // the rest was for the array
  turn_t reading_q, adding_q;
  /* verilator lint_on UNUSEDSIGNAL */
  sum_t [Columns-1:0] words[2];
  sum_t [Columns-1:0] earlier, total, total_q;
  logic [1:0] closed_q, drained_q, drain_strip_q;  // bands so far, modulo 4
  logic [4:0] drain_filter;
  logic forward, forward_q, read, drain_read, drain_read_q, drain_half_q;

  // Two turns in a row on one word pass it on without the RAM.
  assign forward = adding_q.works
      && {adding_q.strip, adding_q.filter} == {reading_q.strip, reading_q.filter};
  assign read = reading_q.works && !reading_q.fresh && !forward;
  assign earlier = adding_q.fresh ? '0 : forward_q ? total_q : words[adding_q.half];
  assign write_o = adding_q.works;

  assign drain_filter = drain_i.tag.filter[4:0];
  assign owed_o = closed_q != drained_q;
  assign drain_read = drain_i.takes && added_i[drain_filter];
  assign release_o = drain_i.takes && drain_i.tag.last
      && (drain_i.block_ends || drain_strip_q == 2'(WsStrips - 1));
  assign sums_o = drain_read_q ? words[drain_half_q] : '0;
  assign reads_o = 2'(read) + 2'(drain_read);

  for (genvar c = 0; c < Columns; c++) begin : g_column
    assign total[c] = maximum_i ? 32'(greater_byte(earlier[c][7:0], column_sums_i[c][7:0]))
        : earlier[c] + 32'($signed(column_sums_i[c]));
  end

  for (genvar half = 0; half < 2; half++) begin : g_half
    logic drains;

    assign drains = drain_read && drained_q[0] == 1'(half);

    weft_ram #(
        .Width(32 * Columns),
        .Depth(WsStrips * WsFilters)
    ) u_ram (
        .clk_i,
        .write_i(write_o && adding_q.half == 1'(half)),
        .write_address_i({adding_q.strip, adding_q.filter}),
        .write_data_i(total),
        .read_i(drains || (read && reading_q.half == 1'(half))),
        .read_address_i(
            drains ? {drain_strip_q, drain_filter} : {reading_q.strip, reading_q.filter}),
        .read_data_o(words[half])
    );
  end

  always_ff @(posedge clk_i) begin
    if (write_o) total_q <= total;
    forward_q <= forward;
    drain_read_q <= drain_read;
    drain_half_q <= drained_q[0];
    if (clear_i) begin
      {reading_q, adding_q, closed_q, drained_q, drain_strip_q} <= '0;
    end else begin
      reading_q <= turn_i;
      adding_q <= reading_q;
      if (adding_q.closes) closed_q <= closed_q + 1'b1;
      if (release_o) drained_q <= drained_q + 1'b1;
      if (drain_i.takes && drain_i.tag.last) drain_strip_q <= release_o ? '0 : drain_strip_q + 1'b1;
    end
  end

  `WEFT_ASSERT(!drain_i.takes || owed_o, "the drain takes sums that are not closed")
  `WEFT_ASSERT(!write_o || !owed_o || adding_q.half != drained_q[0],
               "the array adds to sums that wait for the drain")
  `WEFT_STAGES(WsSumCycles, 2)
endmodule
