// Two tiles of a mask tensor: for each query of the block, a bit for each of 32 keys. With a load's
// last word it gives the union over the queries. Where the load is a summary, with a bit for each
// of 32 tiles, those are the live tiles.
module weft_mask_buffer
  import weft_pkg::*, weft_attention_pkg::*;
#(
    parameter int Rows = 8
) (
    input logic clk_i,
    input logic clear_i,
    input logic read_half_i,
    input logic one_query_i,  // a load is one query's bits, which stand for all

    input  logic              fill_i,
    input  logic [4:0]        fill_line_i,
    input  lanes_t [3:0]      fill_data_i,
    input  logic              filled_i,
    output lanes_t            live_o,

    input  logic [2:0]        strip_i,  // of the softmax unit
    output lanes_t [Rows-1:0] masks_o,
    input  logic [2:0]        array_strip_i,
    output lanes_t [Rows-1:0] array_masks_o
);
  // A line holds four queries, and a block has eight strips.
  lanes_t [2*Rows-1:0][3:0] first_q, second_q;
  lanes_t [BlockStrips-1:0][Rows-1:0] tile;
  lanes_t [3:0] queries;
  lanes_t live_q;

  assign queries = one_query_i ? {4{fill_data_i[0]}} : fill_data_i;
  assign tile = read_half_i ? second_q : first_q;
  assign masks_o = tile[strip_i];
  assign array_masks_o = tile[array_strip_i];

  always_comb begin
    live_o = live_q;
    if (fill_i) for (int query = 0; query < 4; query++) live_o = live_o | fill_data_i[query];
  end

  always_ff @(posedge clk_i) begin
    live_q <= filled_i || clear_i ? '0 : live_o;
    if (fill_i) begin
      for (int line = 0; line < 2 * Rows; line++) begin
        if (one_query_i || fill_line_i == 5'(line)) begin
          if (read_half_i) first_q[line] <= queries;
          else second_q[line] <= queries;
        end
      end
    end
  end
endmodule
