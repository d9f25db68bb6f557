// The words of an operand buffer, and the parts in which a fetch brings them.
//
// A slot of 32 coordinates is empty, raw or packed. A raw slot has four words of eight payloads. A
// packed one uses the first two, each for 16 coordinates: their mask, above up to six non-zeros.

localparam int WordBytes = 8;
localparam int PairBytes = 2 * WordBytes;  // an even word and the odd one after it
localparam int PackedPayloads = 6;

typedef logic [8*WordBytes-1:0] bank_word_t;

// Which coordinates a fetched word holds.
typedef struct packed {
  logic wanted;  // otherwise the word means nothing
  logic is_packed;
  logic [1:0] sixteen;  // of the 64 in the reader's two slots
} word_place_t;

// What goes with a reader's even and odd word. Its lanes are counted from its first slot's start.
typedef struct packed {
  word_place_t [1:0] words;
  logic has_lanes;
  logic [4:0] offset;  // of lane 0
  logic [5:0] first, last;
} part_place_t;

// Whether a reader's slot, and each of those after it, has a flag.
typedef logic [SkipAheadSlices+1:0] nearby_t;

// The slots that share their flags, and so are empty, raw or packed together.
function automatic int flag_slots(int line_slots);
  return line_slots > 1 ? 2 : 1;
endfunction

localparam int MinLentBits = 7;  // of a lent RAM's address

// The banks of each parity.
function automatic int operand_banks(int readers, int bytes_in_line);
  return readers > 8 ? 16 : readers > 4 || bytes_in_line > 4 * PairBytes ? 8 : 4;
endfunction

// A ring holds half of what its windows could, but at least a full one, and two parts. A row's has
// room for a window behind a strip's probabilities.
function automatic int ring_bytes(int window, int depth, bit is_row);
  int least = is_row ? window + 2 * Slice : window > 2 * PairBytes ? window : 2 * PairBytes;
  return 1 << $clog2(window * depth / 2 > least ? window * depth / 2 : least);
endfunction

function automatic lane_span_t span_of(part_place_t place);
  return '{place.has_lanes, place.first[4:0] - place.offset, place.last[4:0] - place.offset};
endfunction

// Those of a word's 16 coordinates that do not lie before the reader's lanes, and not after them.
function automatic logic [15:0] from_first_lane(part_place_t place, logic odd);
  return 16'hffff << (place.words[odd].sixteen == place.first[5:4] ? place.first[3:0] : 4'd0);
endfunction

function automatic logic [15:0] up_to_last_lane(part_place_t place, logic odd);
  return 16'hffff >> (place.words[odd].sixteen == place.last[5:4] ? ~place.last[3:0] : 4'd0);
endfunction

function automatic logic [7:0] nonzero_bytes(bank_word_t word);
  return {nonzero_lanes(word[63:32]), nonzero_lanes(word[31:0])};
endfunction

// A raw word, with 0 for all but the reader's lanes.
function automatic bank_word_t lanes_of_word(part_place_t place, logic odd, bank_word_t word);
  logic [7:0] lanes;
  lanes = 8'((from_first_lane(place, odd) & up_to_last_lane(place, odd)) >> {odd, 3'b000});
  if (!place.words[odd].wanted) lanes = '0;
  return word & {lane_bits(lanes[7:4]), lane_bits(lanes[3:0])};
endfunction

// Of a fetch that has only lanes from the eight that start at 8 * `eighth`, in raw slots.
function automatic bank_word_t eight_lanes(part_place_t place, logic eighth, bank_word_t even, odd);
  bank_word_t of_even, of_odd, low, high;
  of_even = lanes_of_word(place, 1'b0, even);
  of_odd = lanes_of_word(place, 1'b1, odd);
  low = place.offset[3] != eighth ? of_odd : of_even;
  high = place.offset[3] != eighth ? of_even : of_odd;
  return low >> {place.offset[2:0], 3'b000} | high << 8 << {~place.offset[2:0], 3'b000};
endfunction

// Moves the bytes to `keep` together, so that they begin at byte `start` and wrap round. It is an
// inverse butterfly. Each stage merges two halves whose kept bytes already lie at their places
// modulo a half, and the upper half's begin at `start` plus the kept bytes before it.
function automatic bank_word_t compact(bank_word_t word, logic [7:0] keep, logic [2:0] start);
  logic [2:0] at_2, at_4;
  logic [1:0] at_6;
  bank_word_t swap, bytes;
  at_2 = start + 3'(keep[0]) + 3'(keep[1]);
  at_4 = at_2 + 3'(keep[2]) + 3'(keep[3]);
  at_6 = at_4[1:0] + 2'(keep[4]) + 2'(keep[5]);

  swap = ~{{16{at_6[0] ^ keep[6]}}, {16{at_4[0] ^ keep[4]}},
           {16{at_2[0] ^ keep[2]}}, {16{start[0] ^ keep[0]}}};
  bytes = word & ~swap | ((word & {4{16'h00ff}}) << 8 | word >> 8 & {4{16'h00ff}}) & swap;

  swap = {{2{{{8{!at_6[1]}}, {8{at_6[1] == at_6[0]}}}}},
          {2{{{8{!at_2[1]}}, {8{at_2[1] == at_2[0]}}}}}};
  bytes = bytes & ~swap | ((bytes & {2{32'hffff}}) << 16 | bytes >> 16 & {2{32'hffff}}) & swap;

  swap = {2{32'hffff_ffff << {at_4[1:0], 3'b000} ^ {32{at_4[2]}}}};
  return bytes & ~swap | {bytes[31:0], bytes[63:32]} & swap;
endfunction
