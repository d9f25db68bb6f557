// A ring of slots, each for one strip's scores with one tile of keys. The drain fills a slot a key
// at a time, or the loader a line at a time. The softmax unit reads and releases them.
//
// Each of the RAMs' two sets can be written only in every second cycle, so both writers' scores may
// wait here for one.
`include "pkg/weft_checks.svh"
module weft_score_ring
  import weft_pkg::*, weft_attention_pkg::*;
#(
    parameter int Rows = 8,
    parameter int Slots = 16
) (
    input  logic clk_i,
    input  logic clear_i,
    output logic free_o,

    /* verilator lint_off UNUSEDSIGNAL */  // the rest is for other units, and a score has 25 bits
    input drain_t              drain_i,
    input sum_t [Rows-1:0]     sums_i,
    input logic                claim_i,
    input logic                fill_i,
    input logic [6:0]          fill_line_i,  // the row, then the line of its tile
    input sum_t [LineKeys-1:0] fill_data_i,
    input logic                filled_i,
    /* verilator lint_on UNUSEDSIGNAL */

    output logic [4:0] filled_o,  // slots so far, modulo 32
    output logic [4:0] released_o,
    input  logic       release_i,

    // See weft_score_rams.
    input  logic                   written_set_i,
    output line_access_t           write_line_o,
    output score_t [LineKeys-1:0]  line_o,
    output pairs_access_t          write_pairs_o,
    output score_t [Rows-1:0][1:0] pairs_o
);
  typedef struct packed {
    logic valid, last;
    logic [4:0] rows, key;
  } step_t;

  step_t step, arriving, arrived_q;
  line_access_t line, line_q;
  pairs_access_t pairs_q;
  score_t [LineKeys-1:0] scores, line_scores_q;
  score_t [Rows-1:0] even_scores_q;
  logic [6:0] last_line_q;
  logic [4:0] claimed_q;
  logic ended_q, has_lines_q, fill_set, pairs_up;

  assign step = '{
          drain_i.step && drain_i.kind == DrainScores,
          drain_i.tag.last,
          drain_i.tag.rows,
          drain_i.tag.filter[4:0]
      };
  // A strip's last key may have no partner. It then takes the next cycle for one.
  assign free_o = claimed_q - released_o != 5'(Slots) && !ended_q;
  assign pairs_up = arriving.valid ? arriving.key[0]
      : arrived_q.valid && arrived_q.last && !arrived_q.key[0];

  always_comb begin
    write_pairs_o = pairs_q;
    if (pairs_q.line[0] != written_set_i) write_pairs_o.rows = '0;
  end

  // Lines go to the sets in turn, whatever their addresses, so that one can come in every cycle.
  assign fill_set = line_q.line[0] ^ !(has_lines_q && fill_line_i == last_line_q);
  assign line = '{fill_i, filled_o[3:0], fill_line_i[6:3], {fill_line_i[2:1], fill_set}};
  assign write_line_o = fill_i && fill_set == written_set_i ? line : line_q;
  assign line_o = fill_i && fill_set == written_set_i ? scores : line_scores_q;

  for (genvar key = 0; key < LineKeys; key++) begin : g_key
    assign scores[key] = score_t'(fill_data_i[key]);
  end

  weft_delay #(step_t, DrainCycles) u_arriving (
      .data_i(step),
      .data_o(arriving),
      .*
  );

  always_ff @(posedge clk_i) begin
    if (pairs_up) begin
      pairs_q <= arriving.valid ? {arriving.rows, filled_o[3:0], arriving.key[4:1]}
          : {arrived_q.rows, filled_o[3:0], arrived_q.key[4:1]};
      for (int row = 0; row < Rows; row++) begin
        pairs_o[row] <= {score_t'(sums_i[row]), even_scores_q[row]};
      end
    end else if (write_pairs_o.rows != '0) begin
      pairs_q.rows <= '0;
    end
    if (arriving.valid && !arriving.key[0]) begin
      for (int row = 0; row < Rows; row++) even_scores_q[row] <= score_t'(sums_i[row]);
    end
    arrived_q <= arriving;
    ended_q <= step.valid && step.last;

    if (fill_i) begin
      line_q <= line;
      line_scores_q <= scores;
      last_line_q <= fill_line_i;
    end
    line_q.valid <= fill_i && fill_set != written_set_i;
    has_lines_q <= (has_lines_q || fill_i) && !filled_i;

    if (clear_i) begin
      {arrived_q.valid, ended_q, pairs_q.rows, line_q.valid, has_lines_q} <= '0;
      line_q.line[0] <= 1'b1;
      claimed_q <= '0;
      filled_o <= '0;
      released_o <= '0;
    end else begin
      if (claim_i || (step.valid && step.key == '0)) claimed_q <= claimed_q + 1'b1;
      if (filled_i || (arrived_q.valid && arrived_q.last)) filled_o <= filled_o + 1'b1;
      if (release_i) released_o <= released_o + 1'b1;
    end
  end

  `WEFT_STAGES(ScoreWriteCycles, 2)
  `WEFT_ASSERT(!write_line_o.valid || write_pairs_o.rows == '0, "two writers of scores meet")
endmodule
