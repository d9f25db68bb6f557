// One loop of the block walker: cuts a rank into pieces of equal span, the last one shorter.
module weft_split_uniform (
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic [23:0] size_i,
    input  logic [15:0] span_i,
    input  logic        advance_i,  // wraps after the last piece
    output logic [23:0] origin_o,
    output logic [15:0] extent_o,  // these two follow the origin by one cycle
    output logic        last_o,
    output logic        moves_o  // advancing now changes the origin
);
  logic [23:0] left;
  logic moved_q;

  assign left = size_i - origin_o;
  assign moves_o = advance_i && !(last_o && origin_o == '0);

  always_ff @(posedge clk_i) begin
    moved_q <= clear_i || advance_i;
    if (moved_q) begin
      last_o <= left <= 24'(span_i);
      extent_o <= left <= 24'(span_i) ? left[15:0] : span_i;
    end
    if (clear_i || (advance_i && last_o)) origin_o <= '0;
    else if (advance_i) origin_o <= origin_o + 24'(span_i);
  end
endmodule
