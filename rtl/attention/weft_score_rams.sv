// Lays the scores and the queries' states out in the RAMs that the input buffer lends. Those have
// one port each, and nobody ever waits for it:
//
// - The RAMs form two *sets*, for a query's even and odd lines of four scores. In each cycle one
//   set is the writers' and the other is softmax's, and then they change over.
// - A line takes a *couple* of RAMs, and two rows share a couple. The upper row has its halves the
//   other way round, so that the drain can write half a line of every row at once.
// - The state of an even row lies in an odd row's couple, and the reverse. Softmax reads and writes
//   it while it reads the scores of that row, or of the second after it.
`include "pkg/weft_checks.svh"
module weft_score_rams
  import weft_pkg::*, weft_attention_pkg::*;
#(
    parameter int Rows = 8,
    parameter int Slots = 16,
    localparam int Rams = lent_rams(Rows)
) (
    input  logic clk_i,
    input  logic clear_i,
    output logic written_set_o,

    input line_access_t           write_line_i,
    input score_t [LineKeys-1:0]  line_i,
    input pairs_access_t          write_pairs_i,
    input score_t [Rows-1:0][1:0] pairs_i,

    input  line_access_t          read_line_i,
    output score_t [LineKeys-1:0] line_o,  // one cycle later
    input  state_access_t         state_access_i,  // while the first set is the writers'
    input  query_state_t          state_i,
    output query_state_t          state_o,  // likewise

    output lent_t [Rams-1:0]      lent_o,
    /* verilator lint_off UNUSEDSIGNAL */  // two scores or a state do not fill a word
    input  logic [Rams-1:0][63:0] lent_words_i
    /* verilator lint_on UNUSEDSIGNAL */
);
  localparam int Couples = Rams / 4;
  localparam int CoupleBits = $clog2(Couples);

  typedef score_t [1:0] half_t;

  half_t [1:0] couple_words[Couples][2], read, loaded;
  logic [CoupleBits:0] read_row_q;
  logic [7:0] state_address;
  logic odd_state_q;

  function automatic logic [7:0] address_of(input logic [3:0] slot, input logic [1:0] lines,
                                            input logic is_upper);
    address_of = {1'b0, slot & 4'(Slots - 1), lines, is_upper};
  endfunction

  function automatic half_t [1:0] turned(input half_t [1:0] line, input logic is_upper);
    turned = is_upper ? {line[0], line[1]} : line;
  endfunction

  assign loaded = turned(line_i, write_line_i.row[CoupleBits]);
  assign read = couple_words[read_row_q[CoupleBits-1:0]][written_set_o];
  assign line_o = turned(read, read_row_q[CoupleBits]);
  assign state_address =
      8'(TileLines * Slots) | 8'({state_access_i.strip, state_access_i.row[3:1]});
  assign state_o = query_state_t'(odd_state_q ? lent_words_i[1] : lent_words_i[5]);

  always_ff @(posedge clk_i) begin
    written_set_o <= !clear_i && !written_set_o;
    if (read_line_i.valid) read_row_q <= read_line_i.row[CoupleBits:0];
    odd_state_q <= state_access_i.row[0];
  end

  for (genvar ram = 0; ram < Rams; ram++) begin : g_ram
    localparam logic [CoupleBits-1:0] Couple = CoupleBits'(ram / 4);
    localparam bit Half = 1'(ram / 2), Set = 1'(ram);
    localparam bit HasStates = Couple <= 1 && !Half && Set;
    localparam int Lower = ram / 4 % Rows, Upper = (ram / 4 + Couples) % Rows;

    logic is_upper, drains, loads, reads, has_state;

    assign is_upper = Half ^ write_pairs_i.half;
    assign drains = 5'({is_upper, Couple}) < write_pairs_i.rows;
    assign loads = write_line_i.valid && write_line_i.row[CoupleBits-1:0] == Couple;
    assign reads = read_line_i.valid && read_line_i.row[CoupleBits-1:0] == Couple;
    assign has_state = HasStates && state_access_i.valid && state_access_i.row[0] != Couple[0];
    assign couple_words[Couple][Set][Half] = half_t'(lent_words_i[ram]);

    always_comb begin
      lent_o[ram].data = write_line_i.valid ? 64'(loaded[Half])
          : is_upper ? 64'(pairs_i[Upper]) : 64'(pairs_i[Lower]);
      if (Set == written_set_o) begin
        lent_o[ram].enable = drains || loads;
        lent_o[ram].write = 1'b1;
        lent_o[ram].address = write_line_i.valid
            ? address_of(write_line_i.slot, write_line_i.line[2:1], write_line_i.row[CoupleBits])
            : address_of(write_pairs_i.slot, write_pairs_i.line[2:1], is_upper);
      end else if (has_state) begin
        lent_o[ram] = '{1'b1, state_access_i.write, state_address, 64'(state_i)};
      end else begin
        lent_o[ram].enable = reads;
        lent_o[ram].write = 1'b0;
        lent_o[ram].address =
            address_of(read_line_i.slot, read_line_i.line[2:1], read_line_i.row[CoupleBits]);
      end
    end

    `WEFT_ASSERT(!has_state || (!reads && !written_set_o), "a state meets a score in a RAM")
  end

  `WEFT_ASSERT(!read_line_i.valid || read_line_i.line[0] != written_set_o, "a read is out of turn")
endmodule
