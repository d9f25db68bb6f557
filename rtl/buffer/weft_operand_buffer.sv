// The input buffer or the weight buffer. Each reader fetches some consecutive lanes of the 32
// coordinates from any address. The words that hold those come in up to three parts, each with an
// even and an odd word for every reader. Readers that meet in a bank make a part take several
// rounds. docs/timing.md has the rule, and pkg/weft_parts.svh the words' layout.
//
// The slots' flags are the rank above the coordinates. A load starts with all slots empty,
// so it need write only the lines that hold a non-zero, and no empty slot is read.
`include "pkg/weft_checks.svh"
module weft_operand_buffer
  import weft_pkg::*;
#(
    parameter buffer_e Buffer = BufferInput,
    parameter int Readers = 8,
    parameter int BufferBytes = weft_pkg::BufferBytes,
    parameter int LineBytes = 64,
    parameter bit Packs = 0,
    parameter int Lent = 0,  // RAMs; see weft_bank_group
    localparam int LineSlots = LineBytes / Slice,
    localparam int LineFlags = LineSlots / flag_slots(LineSlots),
    localparam int LentPorts = Lent > 0 ? Lent : 1
) (
    input logic                            clk_i,
    input logic                            clear_i,
    /* verilator lint_off UNUSEDSIGNAL */  // some fields of each
    input descriptor_t                     job_i,
    input fill_t                           fill_i,
    input loads_t                          loads_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input bank_word_t [LineSlots-1:0][3:0] fill_data_i,
    /* verilator lint_off UNUSEDSIGNAL */  // unless it packs
    input logic [LineFlags-1:0]            packed_i,  // see weft_slot_packer
    /* verilator lint_on UNUSEDSIGNAL */
    input logic                            take_i,

    input  logic                 fetch_i,
    input  fetch_t [Readers-1:0] fetches_i,
    output logic                 served_o,  // a round now would complete the part
    output logic                 last_part_o,
    output nearby_t              nearby_o[Readers],

    input  logic    read_i,  // a round
    input  logic    ends_part_i,  // with it; that may wait for another buffer
    input  logic    ends_fetch_i,
    output amount_t read_bytes_o,

    input  logic        move_i,  // the last round's words, from the RAMs' outputs to these
    output part_place_t places_o[Readers],
    output bank_word_t  even_words_o[Readers],
    output bank_word_t  odd_words_o[Readers],

    /* verilator lint_off UNUSEDSIGNAL */  // unless it lends
    input  lent_t [LentPorts-1:0]      lent_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output bank_word_t [LentPorts-1:0] lent_words_o
);
  localparam int Slots = BufferBytes / Slice;
  localparam int SlotBits = $clog2(Slots);
  localparam int Banks = operand_banks(Readers, LineBytes);

  typedef logic [SlotBits-1:0] slot_t;

  slot_t slots[Readers], write_slot;
  /* verilator lint_off UNUSEDSIGNAL */  // only the reader's two slots
  nearby_t packed_nearby[Readers];
  /* verilator lint_on UNUSEDSIGNAL */
  logic [LineFlags-1:0] occupied;
  logic [1:0][Readers-1:0] wanted, request, grant, granted_q;  // by parity
  logic [SlotBits:0] even_pairs[Readers], odd_pairs[Readers];
  part_place_t places[Readers], places_q[Readers];
  logic [4:0] reads[2];
  logic [1:0] part_q;
  logic write;

  // A bit for each of the four words of one parity in the reader's two slots.
  function automatic logic [3:0] words_of(logic odd, logic [7:0] eighths, logic [1:0] is_packed);
    logic [7:0] words;
    words[3:0] = is_packed[0] ? {2'b00, |eighths[3:2], |eighths[1:0]} : eighths[3:0];
    words[7:4] = is_packed[1] ? {2'b00, |eighths[7:6], |eighths[5:4]} : eighths[7:4];
    words >>= odd;
    return {words[6], words[4], words[2], words[0]};
  endfunction

  for (genvar reader = 0; reader < Readers; reader++) begin : g_reader
    assign slots[reader] = slot_t'(fetches_i[reader].address >> 5);
  end

  always_comb begin : note
    occupied = '0;
    if (write) begin
      for (int slot = 0; slot < LineSlots; slot++) begin
        occupied[slot/flag_slots(LineSlots)] |= fill_data_i[slot] != '0;
      end
    end
  end

  weft_slot_flags #(Readers, Slots, LineSlots) u_occupied (
      .write_i(write),
      .write_slot_i(write_slot),
      .flags_i(occupied),
      .look_i(fetch_i),
      .slots_i(slots),
      .*
  );

  if (Packs) begin : g_packs
    weft_slot_flags #(Readers, Slots, LineSlots) u_packed (
        .write_i(write),
        .write_slot_i(write_slot),
        .flags_i(packed_i),
        .look_i(fetch_i),
        .slots_i(slots),
        .nearby_o(packed_nearby),
        .*
    );
  end else begin : g_raw
    assign packed_nearby = '{default: '0};
  end

  always_comb begin : split
    fetch_t fetch;
    part_place_t place;
    slot_t slot;
    logic [1:0] is_packed, pair;
    logic [7:0] eighths;
    logic [3:0] left;
    {fetch, place, slot, is_packed, pair, eighths, left} = '0;
    wanted = '0;
    last_part_o = 1'b1;
    for (int reader = 0; reader < Readers; reader++) begin
      places[reader] = '0;
      even_pairs[reader] = '0;
      odd_pairs[reader] = '0;
      if (fetch_i) begin
        fetch = fetches_i[reader];
        slot = slots[reader];
        is_packed = packed_nearby[reader][1:0];
        place.has_lanes = fetch.span.any;
        place.offset = fetch.address[4:0];
        place.first = 6'(fetch.address[4:0]) + 6'(fetch.span.first);
        place.last = 6'(fetch.address[4:0]) + 6'(fetch.span.last);
        // A reader with no lanes may have X for an address.
        eighths = !fetch.span.any ? '0 : 8'hff << place.first[5:3] & 8'hff >> ~place.last[5:3]
            & {{4{nearby_o[reader][1]}}, {4{nearby_o[reader][0]}}};
        if (!fetch.span.any) is_packed = '0;
        for (int odd = 0; odd < 2; odd++) begin
          left = words_of(odd[0], eighths, is_packed);
          if (part_q != 2'd0) left &= left - 1'b1;
          if (part_q[1]) left &= left - 1'b1;
          pair = {left[1:0] == '0, !left[0] && (left[1] || !left[2])};
          wanted[odd][reader] = left != '0;
          last_part_o &= (left & left - 1'b1) == '0;
          place.words[odd] = '{
                  wanted: left != '0,
                  is_packed: is_packed[pair[1]],
                  sixteen: {pair[1], is_packed[pair[1]] ? odd[0] : pair[0]}
              };
          if (odd == 0) even_pairs[reader] = {pair[1] ? slot + 1'b1 : slot, pair[0]};
          else odd_pairs[reader] = {pair[1] ? slot + 1'b1 : slot, pair[0]};
        end
        places[reader] = place;
      end
    end
  end

  assign write = fill_i.write && buffer_of(fill_i.target) == Buffer;
  assign write_slot = slot_t'(32'(fill_i.line) * LineSlots);
  assign request = wanted & ~granted_q;
  assign served_o = grant == request;
  assign read_bytes_o = (amount_t'(reads[0]) + amount_t'(reads[1])) * amount_t'(WordBytes);

  always_ff @(posedge clk_i) begin
    if (move_i) for (int i = 0; i < Readers; i++) places_o[i] <= places_q[i];
    if (read_i) for (int i = 0; i < Readers; i++) places_q[i] <= places[i];
    if (clear_i || read_i) granted_q <= clear_i || ends_part_i ? '0 : granted_q | grant;
    if (clear_i || ends_part_i) part_q <= clear_i || ends_fetch_i ? '0 : part_q + 1'b1;
  end

  for (genvar odd = 0; odd < 2; odd++) begin : g_parity
    localparam int LentHere = (Lent + 1 - odd) / 2;
    bank_word_t [2*LineSlots-1:0] line_words;
    logic [SlotBits:0] pairs[Readers];
    bank_word_t words[Readers];
    lent_t lent[Banks];
    /* verilator lint_off UNUSEDSIGNAL */  // of the banks that are not lent
    bank_word_t lent_words[Banks];
    /* verilator lint_on UNUSEDSIGNAL */

    if (odd == 0) begin : g_even
      assign pairs = even_pairs;
      assign even_words_o = words;
    end else begin : g_odd
      assign pairs = odd_pairs;
      assign odd_words_o = words;
    end
    for (genvar pair = 0; pair < 2 * LineSlots; pair++) begin : g_pair
      assign line_words[pair] = fill_data_i[pair/2][pair%2*2+odd];
    end
    for (genvar bank = 0; bank < Banks; bank++) begin : g_lent
      if (bank < LentHere) begin : g_is
        assign lent[bank] = lent_i[2*bank+odd];
        assign lent_words_o[2*bank+odd] = lent_words[bank];
      end else begin : g_is_not
        assign lent[bank] = '0;
      end
    end

    weft_bank_group #(
        .Readers(Readers),
        .Banks(Banks),
        .LinePairs(2 * LineSlots),
        .PairBits(SlotBits + 1),
        .Lent(LentHere)
    ) u_banks (
        .read_half_i(loads_i.read_half[Buffer]),
        .bank_shift_i(Buffer == BufferInput ? job_i.input_bank_shift : job_i.weight_bank_shift),
        .write_i(write),
        .write_pair_i({write_slot, 1'b0}),
        .write_words_i(line_words),
        .request_i(request[odd]),
        .pairs_i(pairs),
        .grant_o(grant[odd]),
        .reads_o(reads[odd]),
        .words_o(words),
        .lend_i(Lent > 0 && job_i.op == OpAttention),
        .lent_i(lent),
        .lent_words_o(lent_words),
        .*
    );
  end

  if (Lent == 0) begin : g_lends_none
    assign lent_words_o = '0;
  end

  `WEFT_ASSERT(!(Lent > 0 && job_i.op == OpAttention && write && read_i),
               "Q is loaded while it is read")
endmodule
