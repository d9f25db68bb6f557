// Operands, and the lanes of a slice.

localparam int Slice = 32;  // coordinates in a slot of a buffer, and in a fetch
localparam int MaxSide = 16;  // the most `Rows`, and the most `Columns`

typedef logic [15:0] coordinate_t;  // or a count of them, or an address in a buffer
typedef logic [Slice-1:0] lanes_t;  // a bit for each
typedef logic [8*Slice-1:0] word_t;
typedef logic [31:0] sum_t;

// On chip a value is a payload: its byte XOR the zero point, so that a zero is 0.
typedef logic [7:0] payload_t;
typedef payload_t [Slice-1:0] payloads_t;  // a word, by lane
typedef logic [31:0] quad_t;  // four payloads, which is what a simulator loads in one piece
typedef logic signed [8:0] operand_t;  // the value less the zero point

// A zero point as uint8, whatever its tensor's type.
function automatic logic [7:0] unsigned_zero_point(logic [7:0] zero_point, logic is_unsigned);
  return zero_point ^ {!is_unsigned, 7'd0};
endfunction

// `zero_point` is as above.
function automatic operand_t operand_of(payload_t payload, logic [7:0] zero_point);
  return 9'(8'(payload ^ zero_point)) - 9'(zero_point);
endfunction

// The lanes below `count`, which may lie outside 0 to 32.
function automatic lanes_t lanes_below(logic signed [17:0] count);
  if (count <= 0) lanes_below = '0;
  else if (count >= 32) lanes_below = '1;
  else lanes_below = ~(32'hffff_ffff << count[4:0]);
endfunction

// The lanes whose coordinates lie in [low, high), where lane 0 stands at `first`.
function automatic lanes_t lanes_within(logic signed [17:0] first, low, high);
  return lanes_below(high - first) & ~lanes_below(low - first);
endfunction

// Consecutive lanes.
typedef struct packed {
  logic any;
  logic [4:0] first, last;
} lane_span_t;

// The lanes from `low` to below `high`, which may lie outside 0 to 32.
function automatic lane_span_t span_between(logic signed [17:0] low, high);
  span_between.first = low < 0 ? '0 : low[4:0];
  span_between.last = high > 32 ? '1 : high[4:0] - 1'b1;
  span_between.any = low < 32 && high > 0 && span_between.first <= span_between.last;
endfunction

function automatic lane_span_t overlap(lane_span_t a, b);
  overlap.first = a.first > b.first ? a.first : b.first;
  overlap.last = a.last < b.last ? a.last : b.last;
  overlap.any = a.any && b.any && overlap.first <= overlap.last;
endfunction

function automatic lanes_t lanes_of(lane_span_t span);
  return span.any ? 32'hffff_ffff << span.first & 32'hffff_ffff >> ~span.last : '0;
endfunction

// Eight one bits for each of four lanes that is set. 
function automatic quad_t lane_bits(logic [3:0] lanes);
  return {{8{lanes[3]}}, {8{lanes[2]}}, {8{lanes[1]}}, {8{lanes[0]}}};
endfunction

// Four payloads: those of `chosen` in the lanes that are set, and of `other` in the rest.
function automatic quad_t select_lanes(logic [3:0] lanes, quad_t chosen, other);
  return chosen & lane_bits(lanes) | other & ~lane_bits(lanes);
endfunction

// Which of four payloads are not zero.
function automatic logic [3:0] nonzero_lanes(quad_t quad);
  return {|quad[31:24], |quad[23:16], |quad[15:8], |quad[7:0]};
endfunction

function automatic bit is_power_of_two_within(int size, low, high);
  return size >= low && size <= high && (size & size - 1) == 0;
endfunction

// The bits that number `count` things.
function automatic int index_bits(int count);
  return count > 1 ? $clog2(count) : 1;
endfunction
