// One operand's buffer, and the fetches that fill a patch from it. After `start_i` it follows its
// scan for a patch's worth of fetches, or to the scan's end. A fetch reads up to eight channels
// for each lane, and leaves two cycles after it is served.
`include "pkg/weft_checks.svh"
module weft_gather
  import weft_pkg::*, weft_cartesian_pkg::*;
#(
    parameter buffer_e Buffer = BufferInput,
    parameter int Lanes = 8,
    parameter int BufferBytes = weft_pkg::BufferBytes,
    parameter int LineBytes = 64
) (
    input  logic        clk_i,
    input  logic        clear_i,
    input  descriptor_t job_i,
    input  fill_t       fill_i,
    input  logic [8*LineBytes-1:0] fill_data_i,
    input  loads_t      loads_i,
    input  logic        take_i,
    output amount_t     read_bytes_o,

    input  logic start_i,
    output logic busy_o,
    output logic scanned_o,  // the scan stands at its start

    output logic             advance_o,
    input  logic             last_i,
    input  coordinate_t      address_i,
    input  coordinate_t      lane_pitch_i,
    input  logic [Lanes-1:0] cover_i,
    input  logic [7:0]       channels_i,
    input  point_t           point_i,

    output logic                   valid_o,
    output logic [3:0]             slot_o,
    output logic [Lanes-1:0]       cover_o,
    output point_t                 point_o,
    output logic [Lanes-1:0][63:0] payloads_o  // eight channels for each lane
);
  logic [3:0] next_slot_q, slot_q, slot_1_q;
  fetch_t [Lanes-1:0] fetches_q;
  logic [Lanes-1:0] cover_q, cover_1_q;
  point_t point_q, point_1_q;
  part_place_t places[Lanes];
  bank_word_t even_words[Lanes], odd_words[Lanes];
  logic scanning_q, fetch_q, served, fetched, valid_1_q, unused_ends_part;

  assign fetched = fetch_q && served;
  assign advance_o = scanning_q && (!fetch_q || served);
  assign busy_o = scanning_q || fetch_q;

  // Eight channels lie in one part.
  weft_raw_buffer #(Buffer, Lanes, BufferBytes, LineBytes) u_buffer (
      .fetch_i(fetch_q),
      .fetches_i(fetches_q),
      .ends_part_o(unused_ends_part),
      .served_o(served),
      .places_o(places),
      .even_words_o(even_words),
      .odd_words_o(odd_words),
      .*
  );

  always_comb begin
    payloads_o = '0;
    if (valid_o) begin
      for (int lane = 0; lane < Lanes; lane++) begin
        payloads_o[lane] = eight_lanes(places[lane], 1'b0, even_words[lane], odd_words[lane]);
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (valid_1_q) {slot_o, cover_o, point_o} <= {slot_1_q, cover_1_q, point_1_q};
    if (fetched) {slot_1_q, cover_1_q, point_1_q} <= {slot_q, cover_q, point_q};
    if (advance_o) begin
      {slot_q, cover_q, point_q} <= {next_slot_q, cover_i, point_i};
      for (int lane = 0; lane < Lanes; lane++) begin
        fetches_q[lane].address <= address_i + 16'(lane) * lane_pitch_i;
        fetches_q[lane].span <= '{cover_i[lane], '0, 5'($countones(channels_i) - 1)};
      end
    end

    if (clear_i) begin
      {scanning_q, fetch_q, valid_1_q, valid_o} <= '0;
      scanned_o <= 1'b1;
    end else begin
      fetch_q <= advance_o || (fetch_q && !served);
      valid_1_q <= fetched;
      valid_o <= valid_1_q;
      if (start_i) begin
        scanning_q <= 1'b1;
        next_slot_q <= '0;
      end else if (advance_o) begin
        scanning_q <= !last_i && next_slot_q != 4'(PatchFetches - 1);
        next_slot_q <= next_slot_q + 1'b1;
        scanned_o <= last_i;
      end
    end
  end

  `WEFT_ASSERT(!start_i || !busy_o, "a patch starts before the last one is fetched")
  `WEFT_STAGES(BufferReadCycles, 2)
endmodule
