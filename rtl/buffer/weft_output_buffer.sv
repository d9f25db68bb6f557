// Turns a strip around: results come in by filter, for all pixels, and go out by pixel, a beat a
// word. Each half holds a strip, but a long strip runs on into the other half. A word follows its
// read by one cycle.
//
// The banks are four bytes wide, and quad q of pixel r lies in bank (r + q) mod `Banks`. So one
// quad of all pixels is written at once, and neighbouring quads of one pixel are read at once.
`include "pkg/weft_checks.svh"
module weft_output_buffer
  import weft_pkg::*;
#(
    parameter int Rows = 8,
    parameter int Lanes = 2,
    parameter int BusBytes = weft_pkg::BusBytes
) (
    input logic clk_i,
    input logic clear_i,

    input  logic                            long_i,  // the strip that is to be drained next
    output logic                            free_o,  // for that strip
    input  logic                            claim_i,  // it begins to drain
    input  logic                            result_valid_i,
    /* verilator lint_off UNUSEDSIGNAL */  // a quotient is a result like any other
    input  result_tag_t                     tag_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic [Lanes-1:0][Rows-1:0][7:0] bytes_i,
    input  sum_t [Rows-1:0]                 words_i,
    output logic [4:0]                      writes_o,  // quads

    output logic                   filled_o,  // it has a strip to read
    input  logic                   release_i,
    input  logic                   read_i,
    input  logic [3:0]             read_row_i,
    input  logic [5:0]             read_word_i,
    output quad_t [BusBytes/4-1:0] word_o
);
  localparam int Quads = StripBytes / 4;  // of a pixel, in both halves
  localparam int BusQuads = BusBytes / 4;
  localparam int RowPlaces = 1 << $clog2(Rows);
  localparam int Banks = RowPlaces > BusQuads ? RowPlaces : BusQuads;
  localparam int Depth = Quads / Banks * RowPlaces;

  typedef logic [$clog2(Quads)-1:0] place_t;  // of a quad
  typedef logic [$clog2(Depth)-1:0] address_t;

  quad_t gathered[RowPlaces], stored[Banks];
  place_t write_place_q, read_place;
  logic [4:0] writes_q;
  logic [3:0] first_bank, first_bank_q;
  logic [1:0] claimed_q, filled_q, released_q, held;
  logic quad_ends, write_half_q, long_q;

  function automatic place_t place_of(logic half, place_t quad);
    return quad ^ place_t'(half ? Quads / 2 : 0);
  endfunction

  function automatic address_t address_of(place_t place, logic [3:0] row);
    return address_t'(32'(place) / Banks * RowPlaces + 32'(row) % RowPlaces);
  endfunction

  function automatic logic [3:0] wrap(logic [3:0] bank);
    return bank & 4'(Banks - 1);
  endfunction

  assign held = claimed_q - released_q;
  assign free_o = held == 2'd0 || (held == 2'd1 && !long_i && !long_q);
  assign filled_o = filled_q != released_q;
  assign quad_ends = tag_i.last || !tag_i.narrow || 3'(tag_i.filter[1:0]) + tag_i.filters == 3'd4;
  assign writes_o = result_valid_i && quad_ends ? tag_i.rows : '0;
  assign read_place = place_of(released_q[0], read_word_i << $clog2(BusQuads));
  assign first_bank = wrap(read_row_i + read_place[3:0]);

  // A step's first filter is in lane 0, and its others are in the lanes of their places in a quad.
  // Bytes after those are overwritten by later steps, or never used.
  for (genvar row = 0; row < RowPlaces; row++) begin : g_row
    if (row < Rows) begin : g_gather
      for (genvar place = 0; place < 4; place++) begin : g_byte
        logic [7:0] byte_q;

        assign gathered[row][8*place+:8] = byte_q;

        always_ff @(posedge clk_i) begin
          if (result_valid_i && (!tag_i.narrow || 3'(place + 1) > 3'(tag_i.filter[1:0]))) begin
            byte_q <= !tag_i.narrow ? words_i[row][8*place+:8]
                : tag_i.filters == 3'd1 ? bytes_i[0][row] : bytes_i[place%Lanes][row];
          end
        end
      end
    end else begin : g_absent
      assign gathered[row] = '0;
    end
  end

  for (genvar bank = 0; bank < Banks; bank++) begin : g_bank
    logic [3:0] row;

    assign row = wrap(4'(bank) - write_place_q[3:0]);

    weft_ram #(
        .Width(32),
        .Depth(Depth)
    ) u_ram (
        .clk_i,
        .write_i(5'(row) < writes_q),
        .write_address_i(address_of(write_place_q, row)),
        .write_data_i(gathered[32'(row)%RowPlaces]),
        .read_i(read_i && 5'(wrap(4'(bank) - first_bank)) < 5'(BusQuads)),
        .read_address_i(address_of(read_place, read_row_i)),
        .read_data_o(stored[bank])
    );
  end

  for (genvar quad = 0; quad < BusQuads; quad++) begin : g_quad
    assign word_o[quad] = stored[(32'(first_bank_q)+quad)%Banks];
  end

  always_ff @(posedge clk_i) begin
    writes_q <= writes_o;
    if (result_valid_i) begin
      write_place_q <=
          place_of(write_half_q, tag_i.narrow ? tag_i.filter[7:2] : tag_i.filter[5:0]);
    end
    if (read_i) first_bank_q <= first_bank;
    if (claim_i) long_q <= long_i;
    if (clear_i) begin
      claimed_q <= '0;
      filled_q <= '0;
      released_q <= '0;
      write_half_q <= 1'b0;
    end else begin
      if (claim_i) claimed_q <= claimed_q + 1'b1;
      if (result_valid_i && tag_i.last) write_half_q <= !write_half_q;
      if (filled_q[0] != write_half_q) filled_q <= filled_q + 1'b1;
      if (release_i) released_q <= released_q + 1'b1;
    end
  end

  `WEFT_STAGES(OutputBufferCycles, 2)
endmodule
