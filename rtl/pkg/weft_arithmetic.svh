// Arithmetic that several units share.

// Shifts right, rounding halves away from zero, adds the zero point and clamps. A quotient of
// more than nine bits is clamped whatever the zero point. The rule saturates the one value that
// needs bit 32, which changes no result.
function automatic logic [7:0] to_byte(logic [32:0] value, logic [4:0] shift,
                                       logic [7:0] zero_point, low, high);
  logic signed [33:0] doubled;
  logic signed [9:0] moved;
  logic [31:0] kept;
  logic negative, fits, rounds_up;
  negative = value[32];
  doubled = {value, 1'b0};
  for (int stage = 4; stage >= 0; stage--) if (shift[stage]) doubled >>>= 1 << stage;
  kept = 32'hffff_ffff << shift;
  fits = ((value[31:0] ^ {32{negative}}) & kept << 8) == '0;
  rounds_up = doubled[0] && (!negative || (value[31:0] & ~kept >> 1) != '0);
  moved = {{2{negative}}, doubled[8:1]} + 10'($signed(zero_point)) + 10'(rounds_up);
  if (fits ? moved < 10'($signed(low)) : negative) return low;
  if (!fits || moved > 10'($signed(high))) return high;
  return moved[7:0];
endfunction

// Under `reduction` max every product is a byte, and each adder of sums keeps the greater.
function automatic logic [7:0] greater_byte(logic [7:0] a, b);
  return a > b ? a : b;
endfunction
