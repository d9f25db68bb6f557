// Packs the slots of a line on their way into an operand buffer: those that have few enough
// non-zeros in both halves, as has the slot with which they share a flag. pkg/weft_parts.svh has
// the layout.
module weft_slot_packer
  import weft_pkg::*;
#(
    parameter int Slots = 2,
    localparam int Share = flag_slots(Slots)
) (
    input  logic                        enable_i,
    input  bank_word_t [Slots-1:0][3:0] words_i,
    output bank_word_t [Slots-1:0][3:0] words_o,
    output logic [Slots/Share-1:0]      packed_o
);
  function automatic bank_word_t pack(bank_word_t low, high, logic [15:0] mask);
    logic [2:0] in_low;
    bank_word_t from_high;
    in_low = 3'($countones(mask[7:0]));
    from_high = '1 << {in_low, 3'b000};
    pack = compact(low, mask[7:0], '0) & ~from_high | compact(high, mask[15:8], in_low) & from_high;
    pack[63:8*PackedPayloads] = mask;
  endfunction

  always_comb begin : slots
    lanes_t masks[Slots];
    masks = '{default: '0};
    words_o = words_i;
    packed_o = {Slots / Share{enable_i}};
    if (enable_i) begin
      for (int slot = 0; slot < Slots; slot++) begin
        for (int i = 0; i < 4; i++) masks[slot][8*i+:8] = nonzero_bytes(words_i[slot][i]);
        packed_o[slot/Share] &= $countones(masks[slot][15:0]) <= PackedPayloads
            && $countones(masks[slot][31:16]) <= PackedPayloads;
      end
      for (int slot = 0; slot < Slots; slot++) begin
        if (packed_o[slot/Share]) begin
          words_o[slot][0] = pack(words_i[slot][0], words_i[slot][1], masks[slot][15:0]);
          words_o[slot][1] = pack(words_i[slot][2], words_i[slot][3], masks[slot][31:16]);
        end
      end
    end
  end
endmodule
