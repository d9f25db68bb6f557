// Counts through the slots of a window queue. A place is a slot, below a bit that flips with each
// lap.
module weft_slot_counter
  import weft_pkg::*;
#(
    parameter int Depth = 8,
    localparam int SlotBits = index_bits(Depth)
) (
    input  logic              clk_i,
    input  logic              clear_i,
    input  logic              advance_i,
    output logic [SlotBits:0] place_o
);
  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      place_o <= '0;
    end else if (advance_i) begin
      place_o <= Depth != 1 << SlotBits && place_o[SlotBits-1:0] == SlotBits'(Depth - 1)
          ? {!place_o[SlotBits], SlotBits'(0)} : place_o + 1'b1;
    end
  end
endmodule
