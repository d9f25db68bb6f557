// The even words of a buffer, or the odd ones, in banks that work side by side. In a round each
// bank serves its lowest-numbered reader and all others that want the same word. Their words wait
// at the RAMs' outputs until `move_i`, and are then in `words_o` until the reader's next move.
//
// Each half has single-port RAMs of its own. While `lend_i` is high, half 0 is both written and
// read, though never at once, and the first `Lent` RAMs of half 1 are the borrower's.
`include "pkg/weft_checks.svh"
module weft_bank_group
  import weft_pkg::*;
#(
    parameter int Readers = 8,
    parameter int Banks = 8,
    parameter int LinePairs = 4,
    parameter int PairBits = 11,
    parameter int Lent = 0
) (
    input logic       clk_i,
    input logic       read_half_i,
    input logic [3:0] bank_shift_i,

    input logic                       write_i,
    input logic [PairBits-1:0]        write_pair_i,  // the line's first
    input bank_word_t [LinePairs-1:0] write_words_i,

    input  logic [Readers-1:0]  request_i,
    input  logic [PairBits-1:0] pairs_i[Readers],
    output logic [Readers-1:0]  grant_o,
    input  logic                read_i,  // the round takes place
    output logic [4:0]          reads_o,  // RAMs that it reads
    input  logic                move_i,
    output bank_word_t          words_o[Readers],

    input  logic       lend_i,
    /* verilator lint_off UNUSEDSIGNAL */  // by the banks that are not lent
    input  lent_t      lent_i[Banks],
    /* verilator lint_on UNUSEDSIGNAL */
    output bank_word_t lent_words_o[Banks]
);
  localparam int BankBits = $clog2(Banks);
  localparam int RowBits = PairBits - BankBits;

  typedef logic [BankBits-1:0] bank_t;
  typedef logic [RowBits-1:0] row_t;

  logic [Banks-1:0] wanted, reads, writes;
  row_t rows[Banks], write_row;
  bank_t banks[Readers], banks_q[Readers], turned_bits, write_bank;
  logic [3:0] turn_shift;
  logic [Readers-1:0] granted_q;
  bank_word_t turned_words[LinePairs], bank_words[Banks];
  logic read_half, write_half, half_q;

  // Bits of the row turn the bank, so that readers whose pitch is a power of two do not meet.
  function automatic bank_t bank_of(logic [PairBits-1:0] pair);
    return bank_t'(pair) ^ bank_t'(pair >> BankBits >> turn_shift) & turned_bits;
  endfunction

  assign turn_shift = bank_shift_i > 4'(BankBits) ? bank_shift_i - 4'(BankBits) : '0;
  assign turned_bits = ~(bank_t'('1) << bank_shift_i);
  assign read_half = read_half_i && !lend_i;
  assign write_half = !read_half_i && !lend_i;
  assign write_bank = bank_of(write_pair_i);
  assign write_row = write_pair_i[PairBits-1:BankBits];
  assign writes =
      write_i ? Banks'({LinePairs{1'b1}}) << (write_bank & ~bank_t'(LinePairs - 1)) : '0;
  assign reads = read_i ? wanted : '0;
  assign reads_o = 5'($countones(reads));

  for (genvar i = 0; i < LinePairs; i++) begin : g_turn
    assign turned_words[i] = write_words_i[32'(write_bank)%LinePairs^i];
  end

  always_comb begin : arbitrate
    wanted = '0;
    grant_o = '0;
    for (int bank = 0; bank < Banks; bank++) rows[bank] = '0;
    for (int reader = 0; reader < Readers; reader++) banks[reader] = '0;
    if (request_i != '0) begin
      for (int reader = Readers - 1; reader >= 0; reader--) begin
        banks[reader] = bank_of(pairs_i[reader]);
        if (request_i[reader]) begin
          wanted[banks[reader]] = 1'b1;
          rows[banks[reader]] = pairs_i[reader][PairBits-1:BankBits];
        end
      end
      for (int reader = 0; reader < Readers; reader++) begin
        grant_o[reader] =
            request_i[reader] && rows[banks[reader]] == pairs_i[reader][PairBits-1:BankBits];
      end
    end
  end

  for (genvar bank = 0; bank < Banks; bank++) begin : g_bank
    localparam int SecondBits = bank < Lent && RowBits < MinLentBits ? MinLentBits : RowBits;
    logic lent, writes_first;
    bank_word_t first_word;

    assign bank_words[bank] = half_q ? lent_words_o[bank] : first_word;
    assign lent = bank < Lent && lend_i;
    assign writes_first = writes[bank] && !write_half;

    weft_single_port_ram #($bits(bank_word_t), 1 << RowBits) u_first (
        .clk_i,
        .write_i(writes_first),
        .read_i(reads[bank] && !read_half),
        .address_i(writes_first ? write_row : rows[bank]),
        .write_data_i(turned_words[bank%LinePairs]),
        .read_data_o(first_word)
    );

    weft_single_port_ram #($bits(bank_word_t), 1 << SecondBits) u_second (
        .clk_i,
        .write_i(lent ? lent_i[bank].enable && lent_i[bank].write : writes[bank] && write_half),
        .read_i(lent ? lent_i[bank].enable && !lent_i[bank].write : reads[bank] && read_half),
        .address_i(lent ? SecondBits'(lent_i[bank].address)
            : write_half ? SecondBits'(write_row) : SecondBits'(rows[bank])),
        .write_data_i(lent ? lent_i[bank].data : turned_words[bank%LinePairs]),
        .read_data_o(lent_words_o[bank])
    );
  end

  always_ff @(posedge clk_i) begin
    if (move_i) begin
      for (int reader = 0; reader < Readers; reader++) begin
        if (granted_q[reader]) words_o[reader] <= bank_words[banks_q[reader]];
      end
    end
    if (read_i) begin
      granted_q <= grant_o;
      half_q <= read_half;
      for (int reader = 0; reader < Readers; reader++) banks_q[reader] <= banks[reader];
    end
  end

  `WEFT_STAGES(BufferWriteCycles, 1)
  `WEFT_STAGES(BufferReadCycles, 2)
endmodule
