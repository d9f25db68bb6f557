// An operand buffer, and the one request that waits for it. Each reader asks for a slice: some of
// the 32 coordinates from any address. The slices can be cut from two cycles after `fetched_o`
// until the next fetch is a cycle old; their other lanes are 0.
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
  logic [BufferBytes/32-1:0] unused_occupancy;
  logic enters, untaken_q, waiting_q, fetch, served;
  logic [Readers-1:0][5:0] offsets_1_q, offsets_2_q;  // within a pair of words
  lanes_t [Readers-1:0] lanes_1_q;
  word_t [Readers-1:0] even_words, odd_words, unused_even_words, unused_odd_words;

  assign take_o = untaken_q && loads_i.loaded[Buffer];
  assign fetch = holds_o && !untaken_q && room_i;
  assign fetched_o = fetch && served;
  assign ready_o = !holds_o || fetched_o;
  assign enters = valid_i && ready_o;
  assign delay_cause_o = untaken_q ? PeStateStarved
      : fetch && !served ? PeStateConflict : PeStateControl;

  weft_operand_buffer #(
      .Buffer(Buffer),
      .Readers(Readers),
      .BufferBytes(BufferBytes),
      .LineBytes(LineBytes)
  ) u_buffer (
      .take_i(take_o),
      .occupancy_o(unused_occupancy),
      .new_slice_i(enters),
      .fetch_i(fetch),
      .served_o(served),
      .even_words_o(even_words),
      .odd_words_o(odd_words),
      .lend_i(1'b0),
      .even_scratch_i('0),
      .even_scratch_words_i('0),
      .even_scratch_words_o(unused_even_words),
      .odd_scratch_i('0),
      .odd_scratch_words_i('0),
      .odd_scratch_words_o(unused_odd_words),
      .*
  );

  always_comb begin : cut
    word_t slice;
    for (int reader = 0; reader < Readers; reader++) begin
      slice = '0;
      if (cut_i) begin
        slice = word_t'((offsets_2_q[reader][5] ? {even_words[reader], odd_words[reader]}
            : {odd_words[reader], even_words[reader]}) >> {offsets_2_q[reader][4:0], 3'b000});
        for (int quad = 0; quad < 8; quad++) begin
          slice[32*quad+:32] &= lane_bits(lanes_o[reader][4*quad+:4]);
        end
      end
      slices_o[reader] = slice;
    end
  end

  always_ff @(posedge clk_i) begin
    if (waiting_q) begin
      offsets_2_q <= offsets_1_q;
      lanes_o <= lanes_1_q;
    end
    if (fetched_o) begin
      for (int reader = 0; reader < Readers; reader++) begin
        offsets_1_q[reader] <= fetches_i[reader].address[5:0];
        lanes_1_q[reader] <= fetches_i[reader].lanes;
      end
    end
    waiting_q <= fetched_o;
    holds_o <= !clear_i && (valid_i || !ready_o);
    untaken_q <= !clear_i && (enters ? needs_load_i : untaken_q && !take_o);
  end

  `WEFT_STAGES(BufferReadCycles, 2)
endmodule
