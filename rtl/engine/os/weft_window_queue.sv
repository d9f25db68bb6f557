// The last few windows of one PE row or column, which its PEs read at their own pace. A window is a
// mask of its non-zeros, and the place in the ring after their payloads. Both show in the cycle
// after the push.
//
// A row's queue also takes a strip's probabilities, two bytes each and zeros included, in four
// copies. All the strip's windows then have the place of the first byte, which keeps them there.
`include "pkg/weft_checks.svh"
module weft_window_queue
  import weft_pkg::*;
#(
    parameter int Depth = 8,
    parameter int Window = Slice,
    parameter bit IsRow = 1,
    localparam int RingBytes = ring_bytes(Window, Depth, IsRow),
    localparam int SlotBits = index_bits(Depth)
) (
    input logic clk_i,
    input logic clear_i,

    output logic                room_o,
    input  logic                push_i,
    /* verilator lint_off UNUSEDSIGNAL */  // some fields of each
    input  issue_t              issue_i,
    input  part_place_t         place_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic                first_part_i,
    input  logic                last_part_i,
    input  bank_word_t          even_word_i,
    input  bank_word_t          odd_word_i,
    input  logic [SlotBits-1:0] slot_i,

    input logic             copying_i,  // the next push has to wait for it
    input logic             copy_i,
    input logic [1:0]       quarter_i,
    input bank_word_t [1:0] probabilities_i,
    input logic [7:0]       keys_i,  // those of them that take a step

    input logic                free_i,
    input logic [SlotBits-1:0] freed_slot_i,

    /* verilator tracing_off */
    output payload_t [RingBytes-1:0] payloads_o,
    /* verilator tracing_on */
    output logic [Window-1:0]            masks_o[Depth],
    output logic [$clog2(RingBytes):0]   places_o[Depth]
);
  localparam int Lanes = Window < Slice ? Window : Slice;  // that one fetch brings

  typedef logic [$clog2(RingBytes):0] place_t;

  logic wide, copying;
  logic [15:0] keep;
  lanes_t arriving, gathered_q;  // by their places in a slot
  place_t end_place;

  // The port byte by byte would slow every traced build, so traces show it as a whole.
  /* verilator lint_off UNUSEDSIGNAL */
  logic [8*RingBytes-1:0] ring;
  /* verilator lint_on UNUSEDSIGNAL */
  assign ring = payloads_o;

  assign wide = IsRow && issue_i.probabilities;
  assign copying = IsRow && copying_i;

  always_comb begin : select
    bank_word_t word;
    logic [15:0] from_first, to_last, mask;
    logic [7:0] kept;
    {word, from_first, to_last, mask, kept} = '0;
    keep = {16{copying}};
    arriving = '0;
    for (int odd = 0; odd < 2; odd++) begin
      if (place_i.words[odd].wanted) begin
        word = odd == 0 ? even_word_i : odd_word_i;
        from_first = from_first_lane(place_i, odd[0]);
        to_last = up_to_last_lane(place_i, odd[0]);
        if (place_i.words[odd].is_packed) begin
          mask = word[63:48] & from_first & to_last;
          kept = 8'h3f << 3'($countones(word[63:48] & ~from_first))
              & ~(8'hff << 3'($countones(word[63:48] & to_last))) & 8'h3f;
        end else begin
          mask = 16'(nonzero_bytes(word)) << 8 * odd & from_first & to_last;
          kept = mask[8*odd+:8];
        end
        keep[8*odd+:8] |= kept;
        arriving |= place_i.words[odd].sixteen[0] ? {mask, 16'd0} : {16'd0, mask};
      end
    end
  end

  weft_payload_ring #(RingBytes) u_ring (
      .aligned_i(copying),
      .push_i(push_i || (IsRow && copy_i)),
      .even_word_i(copying ? probabilities_i[0] : even_word_i),
      .odd_word_i(copying ? probabilities_i[1] : odd_word_i),
      .keep_i(keep),
      .odd_first_i(place_i.words[0].wanted && place_i.words[1].sixteen < place_i.words[0].sixteen),
      .end_o(end_place),
      .tail_i(places_o[freed_slot_i]),
      .*
  );

  always_ff @(posedge clk_i) begin
    if (push_i) begin : note
      lanes_t mask;
      mask = (first_part_i && !wide ? '0 : gathered_q) | arriving;
      if (!last_part_i) gathered_q <= mask;
      if (last_part_i) begin
        mask = lanes_t'({2{mask}} >> (wide ? 5'd0 : place_i.offset));
        if (Window < Slice) mask >>= Lanes * 32'(issue_i.piece);
        masks_o[slot_i] <= Window > Slice && issue_i.piece != '0
            ? masks_o[slot_i] | Window'(mask) << Lanes * 32'(issue_i.piece) : Window'(mask);
        places_o[slot_i] <= wide ? end_place - place_t'(2 * Slice) : end_place;
      end
    end else if (IsRow && copy_i) begin
      gathered_q[8*quarter_i+:8] <= keys_i;
    end
  end

  `WEFT_STAGES(OsQueueCycles, 1)
endmodule
