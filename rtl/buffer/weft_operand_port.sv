// An operand buffer, and the one request that waits for it. Each reader asks for a slice: some of
// the 32 coordinates from any address. The slices must be cut once, from two cycles after
// `fetched_o` until the next fetch is a cycle old; their other lanes are 0.
`include "pkg/weft_checks.svh"
module weft_operand_port
  import weft_pkg::*;
#(
    parameter buffer_e Buffer = BufferInput,
    parameter int Readers = 8,
    parameter int BufferBytes = weft_pkg::BufferBytes,
    parameter int LineBytes = 64
) (
    input  logic        clk_i,
    input  logic        clear_i,
    input  descriptor_t job_i,
    input  fill_t       fill_i,
    input  logic [8*LineBytes-1:0] fill_data_i,
    input  loads_t      loads_i,
    output logic        take_o,
    output amount_t     read_bytes_o,

    input  logic                 valid_i,
    output logic                 ready_o,
    input  logic                 needs_load_i,
    input  fetch_t [Readers-1:0] fetches_i,  // they follow the request by a cycle, and stay
    output logic                 holds_o,  // a request

    input  logic                 room_i,
    output logic                 fetched_o,
    output pe_state_e            delay_cause_o,
    input  logic                 cut_i,
    output word_t [Readers-1:0]  slices_o,
    output lanes_t [Readers-1:0] lanes_o
);
  logic enters, untaken_q, fetch, ends_part, served;
  logic [1:0] earlier_part_q;  // one that is not the fetch's last is on its way, or here
  logic continues_q;
  part_place_t places[Readers];
  bank_word_t even_words[Readers], odd_words[Readers];
  bank_word_t [3:0] gathered[Readers], gathered_q[Readers];  // as they lie in a slot

  assign take_o = untaken_q && loads_i.loaded[Buffer];
  assign fetch = holds_o && !untaken_q && room_i;
  assign fetched_o = fetch && served;
  assign ready_o = !holds_o || fetched_o;
  assign enters = valid_i && ready_o;
  assign delay_cause_o = untaken_q ? PeStateStarved
      : fetch && !served ? PeStateConflict : PeStateControl;

  weft_raw_buffer #(Buffer, Readers, BufferBytes, LineBytes) u_buffer (
      .take_i(take_o),
      .fetch_i(fetch),
      .ends_part_o(ends_part),
      .served_o(served),
      .places_o(places),
      .even_words_o(even_words),
      .odd_words_o(odd_words),
      .*
  );

  always_comb begin
    for (int reader = 0; reader < Readers; reader++) begin
      gathered[reader] = '0;
      slices_o[reader] = '0;
      lanes_o[reader] = lanes_of(span_of(places[reader]));
      if (cut_i || earlier_part_q[1]) begin
        if (continues_q) gathered[reader] = gathered_q[reader];
        for (int word = 0; word < 4; word++) begin
          if (places[reader].words[word%2].sixteen[0] == word[1]) begin
            gathered[reader][word] |= lanes_of_word(places[reader], word[0],
                word[0] ? odd_words[reader] : even_words[reader]);
          end
        end
      end
      // A reader with no lanes may have X for an offset.
      if (cut_i && places[reader].has_lanes) begin
        slices_o[reader] = word_t'({2{gathered[reader]}} >> {places[reader].offset, 3'b000});
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (earlier_part_q[1]) for (int i = 0; i < Readers; i++) gathered_q[i] <= gathered[i];
    earlier_part_q <= clear_i ? '0 : {earlier_part_q[0], ends_part && !served};
    continues_q <= !clear_i && (earlier_part_q[1] || (continues_q && !cut_i));
    holds_o <= !clear_i && (valid_i || !ready_o);
    untaken_q <= !clear_i && (enters ? needs_load_i : untaken_q && !take_o);
  end

  `WEFT_STAGES(BufferReadCycles, 2)
endmodule
