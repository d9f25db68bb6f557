// An operand buffer with no packed slots, for a reader that never holds a part up. Hold `fetch_i`
// until `served_o`. Each part shows two cycles after its last round, and the fetch's last part
// stays until the next fetch is a cycle old.
`include "pkg/weft_checks.svh"
module weft_raw_buffer
  import weft_pkg::*;
#(
    parameter buffer_e Buffer = BufferInput,
    parameter int Readers = 8,
    parameter int BufferBytes = weft_pkg::BufferBytes,
    parameter int LineBytes = 64
) (
    input logic                   clk_i,
    input logic                   clear_i,
    input descriptor_t            job_i,
    input fill_t                  fill_i,
    input logic [8*LineBytes-1:0] fill_data_i,
    input loads_t                 loads_i,
    input logic                   take_i,

    input  logic                 fetch_i,
    input  fetch_t [Readers-1:0] fetches_i,
    output logic                 ends_part_o,
    output logic                 served_o,
    output amount_t              read_bytes_o,

    output part_place_t places_o[Readers],
    output bank_word_t  even_words_o[Readers],
    output bank_word_t  odd_words_o[Readers]
);
  nearby_t unused_nearby[Readers];
  bank_word_t unused_lent_word;
  logic part_served, last_part, read_q;

  assign ends_part_o = fetch_i && part_served;
  assign served_o = part_served && last_part;

  always_ff @(posedge clk_i) read_q <= fetch_i;

  weft_operand_buffer #(Buffer, Readers, BufferBytes, LineBytes) u_buffer (
      .packed_i('0),
      .served_o(part_served),
      .last_part_o(last_part),
      .nearby_o(unused_nearby),
      .read_i(fetch_i),
      .ends_part_i(ends_part_o),
      .ends_fetch_i(last_part),
      .move_i(read_q),
      .lent_i('0),
      .lent_words_o(unused_lent_word),
      .*
  );

  `WEFT_STAGES(BufferReadCycles, 2)
endmodule
