// Empties a finished tile. A step takes one filter's sums or, where they are whole and become int8
// results, those of `Lanes` filters. A tile starts when every PE has finished it, its constants are
// loaded and, for the first tile of a strip, there is room where its sums go. The drain also steps
// through attention's numerators to have them divided, which needs nothing of the array.
module weft_drain
  import weft_pkg::*;
#(
    parameter int Rows = 8,
    parameter int Columns = 8,
    parameter int Lanes = 2
) (
    input  logic         clk_i,
    input  logic         clear_i,
    input  logic         requantise_i,
    input  logic         block_valid_i,
    output logic         block_ready_o,
    input  drain_block_t block_i,
    input  logic         constants_loaded_i,
    output logic         take_constants_o,
    output logic         long_strip_o,  // it needs both halves of the output buffer
    input  logic         strip_free_i,
    output logic         claim_strip_o,
    input  logic         score_slot_free_i,
    input  logic         has_reciprocals_i,
    input  logic         owed_i,
    output drain_t       drain_o,
    output logic         store_o  // the step goes to the requantiser
);
  coordinate_t pixel_q, pixels_left;
  logic [8:0] filters_left;
  logic [7:0] filter_q;
  logic [4:0] next_column;
  logic [3:0] column_q;
  logic [2:0] width;
  logic [$clog2(WriteBackCycles+1)-1:0] rest_q;  // until the last partial sum is written back
  logic taken_q, needs_constants, step, last_column, last_filter, divides, narrow, room, rests;
  result_tag_t tag;

  assign divides = block_i.kind == DrainDivide;
  assign narrow = requantise_i || divides;
  assign width = requantise_i && block_i.kind == DrainResults && block_i.stores ? 3'(Lanes) : 3'd1;
  assign long_strip_o = block_i.filters > 9'(narrow ? StripBytes / 2 : StripBytes / 8);
  assign needs_constants = block_i.new_constants && !taken_q;
  assign take_constants_o = block_valid_i && needs_constants && constants_loaded_i;
  assign room = rest_q == '0 && (strip_free_i || !block_i.stores)
      && (score_slot_free_i || block_i.kind != DrainScores) && (has_reciprocals_i || !divides);
  assign step = block_valid_i && !needs_constants
      && (column_q != '0 || ((owed_i || divides) && (filter_q != '0 || room)));
  assign store_o = step && block_i.stores;
  assign claim_strip_o = store_o && filter_q == '0;

  assign pixels_left = block_i.pixels - pixel_q;
  assign filters_left = block_i.filters - 9'(filter_q);
  assign next_column = 5'(column_q) + 5'(width);
  assign last_filter = filters_left <= 9'(width);
  assign last_column = last_filter || next_column == 5'(Columns);
  assign block_ready_o = step && last_filter && pixels_left <= 16'(Rows);
  // Attention's strips each have their own rules, so there the drain rests after every one.
  assign rests = block_i.kind == DrainMerge || divides
      || (block_ready_o && !block_i.stores && block_i.kind != DrainScores);

  assign tag = '{
          rows: pixels_left < 16'(Rows) ? pixels_left[4:0] : 5'(Rows),
          filter: filter_q,
          filters: last_filter ? filters_left[2:0] : width,
          last: last_filter,
          narrow: narrow,
          divides: divides
      };
  assign drain_o = '{
          step: step,
          takes: step && !divides,
          kind: block_i.kind,
          column: column_q,
          emptied: !step || divides ? '0
              : {MaxSide{1'b1}} << column_q & ~(last_column ? '0 : {MaxSide{1'b1}} << next_column),
          tile_ends: last_column,
          block_ends: block_ready_o,
          tag: tag
      };

  always_ff @(posedge clk_i) begin
    if (clear_i) rest_q <= '0;
    else if (step && last_filter && rests) rest_q <= $bits(rest_q)'(WriteBackCycles);
    else if (rest_q != '0) rest_q <= rest_q - 1'b1;

    if (clear_i || block_ready_o) begin
      pixel_q <= '0;
      filter_q <= '0;
      column_q <= '0;
      taken_q <= 1'b0;
    end else if (step) begin
      column_q <= last_column ? '0 : next_column[3:0];
      filter_q <= last_filter ? '0 : filter_q + 8'(width);
      if (last_filter) pixel_q <= pixel_q + 16'(Rows);
    end else if (take_constants_o) begin
      taken_q <= 1'b1;
    end
  end
endmodule
