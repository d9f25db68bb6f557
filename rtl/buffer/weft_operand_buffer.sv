// The input buffer or the weight buffer. Each reader fetches a slice of 32 coordinates at any
// address, which takes up to one even and one odd word. Hold `fetch_i` until `served_o`; bank
// conflicts make that take more than one cycle. The words follow two cycles after the last.
//
// An occupancy bit for each word is the rank above the coordinates. A load starts with all of them
// clear, so it need write only the words that hold a non-zero; the others read as zeros.
//
// While `lend_i` is high, both halves lie in the first half's RAMs, at half their size. The second
// half's are then scratch space: an even and an odd bank for each reader.
module weft_operand_buffer
  import weft_pkg::*;
#(
    parameter buffer_e Buffer = BufferInput,
    parameter int Readers = 8,
    parameter bit Lends = 0,
    parameter int BufferBytes = weft_pkg::BufferBytes,
    parameter int LineBytes = 64
) (
    input logic        clk_i,
    input logic        clear_i,
    /* verilator lint_off UNUSEDSIGNAL */  // some fields of each
    input descriptor_t job_i,
    input fill_t       fill_i,
    input  logic [8*LineBytes-1:0] fill_data_i,
    input loads_t      loads_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input logic        take_i,

    input  logic                      new_slice_i,  // the addresses change at the end of this cycle
    input  logic                      fetch_i,
    input  fetch_t [Readers-1:0]      fetches_i,
    output logic                      served_o,
    output word_t [Readers-1:0]       even_words_o,
    output word_t [Readers-1:0]       odd_words_o,
    output amount_t                   read_bytes_o,
    output logic [BufferBytes/32-1:0] occupancy_o,  // of the half that is read

    input  logic                lend_i,
    input  scratch_t            even_scratch_i,
    input  word_t [Readers-1:0] even_scratch_words_i,
    output word_t [Readers-1:0] even_scratch_words_o,
    input  scratch_t            odd_scratch_i,
    input  word_t [Readers-1:0] odd_scratch_words_i,
    output word_t [Readers-1:0] odd_scratch_words_o
);
  localparam int Bits = $clog2(BufferBytes);
  localparam int PairBits = Bits - 6;

  logic [Readers-1:0] even_request, odd_request, even_grant, odd_grant, even_done_q, odd_done_q;
  logic [Readers-1:0] even_occupied, odd_occupied;
  logic [Readers-1:0][PairBits-1:0] even_pairs, odd_pairs;
  logic [BufferBytes/32-1:0] filling_q;
  logic [PairBits-1:0] write_half, write_pair;
  word_t [1:0] write_words;
  logic [4:0] even_reads, odd_reads;
  logic [2:0] bank_shift;
  logic [1:0] write;
  logic read_half, read_zeros;

  assign read_half = loads_i.read_half[Buffer];
  assign bank_shift = Buffer == BufferInput ? job_i.input_bank_shift : job_i.weight_bank_shift;
  assign read_zeros = job_i.mode == ModeDense;
  assign write = !fill_i.write || buffer_of(fill_i.target) != Buffer ? 2'b00
      : LineBytes == Slice ? 2'b01 << fill_i.line[0] : 2'b11;
  assign write_pair = PairBits'(fill_i.line >> (LineBytes == Slice));
  assign write_words = {2 * Slice / LineBytes{fill_data_i}};

  always_comb begin : split
    logic [Bits-1:0] address;
    lanes_t [1:0] lanes;
    address = '0;
    lanes = '0;
    even_request = '0;
    odd_request = '0;
    even_occupied = '0;
    odd_occupied = '0;
    even_pairs = '0;
    odd_pairs = '0;
    if (fetch_i) begin
      for (int reader = 0; reader < Readers; reader++) begin
        address = Bits'(fetches_i[reader].address);
        even_occupied[reader] = occupancy_o[{address[Bits-1:6]+PairBits'(address[5]), 1'b0}];
        odd_occupied[reader] = occupancy_o[{address[Bits-1:6], 1'b1}];
        address[Bits-1] = address[Bits-1] ^ (lend_i && read_half);
        // A reader with no lanes may have X for an address.
        lanes = 64'(fetches_i[reader].lanes);
        if (lanes != '0) lanes = lanes << address[4:0];
        even_request[reader] = |(address[5] ? lanes[1] : lanes[0]);
        odd_request[reader] = |(address[5] ? lanes[0] : lanes[1]);
        even_pairs[reader] = address[Bits-1:6] + PairBits'(address[5]);
        odd_pairs[reader] = address[Bits-1:6];
      end
      even_request = even_request & ~even_done_q;
      odd_request = odd_request & ~odd_done_q;
    end
  end

  assign write_half = {lend_i && !read_half, (PairBits - 1)'(0)};
  assign served_o = even_grant == even_request && odd_grant == odd_request;
  assign read_bytes_o = (amount_t'(even_reads) + amount_t'(odd_reads)) * amount_t'(Slice);

  always_ff @(posedge clk_i) begin
    even_done_q <= new_slice_i ? '0 : even_done_q | even_grant;
    odd_done_q <= new_slice_i ? '0 : odd_done_q | odd_grant;
    if (take_i) occupancy_o <= filling_q;
    if (clear_i || take_i) begin
      filling_q <= '0;
    end else begin
      for (int parity = 0; parity < 2; parity++) begin
        if (write[parity]) begin
          filling_q[{write_pair, parity[0]}] <= write_words[parity] != '0;
        end
      end
    end
  end

  weft_bank_group #(
      .Readers(Readers),
      .Lends(Lends),
      .PairBits(PairBits)
  ) u_even (
      .read_half_i(read_half),
      .bank_shift_i(bank_shift),
      .read_zeros_i(read_zeros),
      .write_i(write[0]),
      .write_pair_i(write_pair ^ write_half),
      .write_data_i(write_words[0]),
      .request_i(even_request),
      .occupied_i(even_occupied),
      .pairs_i(even_pairs),
      .grant_o(even_grant),
      .words_o(even_words_o),
      .reads_o(even_reads),
      .scratch_i(even_scratch_i),
      .scratch_words_i(even_scratch_words_i),
      .scratch_words_o(even_scratch_words_o),
      .*
  );

  weft_bank_group #(
      .Readers(Readers),
      .Lends(Lends),
      .PairBits(PairBits)
  ) u_odd (
      .read_half_i(read_half),
      .bank_shift_i(bank_shift),
      .read_zeros_i(read_zeros),
      .write_i(write[1]),
      .write_pair_i(write_pair ^ write_half),
      .write_data_i(write_words[1]),
      .request_i(odd_request),
      .occupied_i(odd_occupied),
      .pairs_i(odd_pairs),
      .grant_o(odd_grant),
      .words_o(odd_words_o),
      .reads_o(odd_reads),
      .scratch_i(odd_scratch_i),
      .scratch_words_i(odd_scratch_words_i),
      .scratch_words_o(odd_scratch_words_o),
      .*
  );
endmodule
