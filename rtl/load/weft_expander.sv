// Moves each value of a piece to its lane, and merges the piece into its line. A load moves only
// upward, so the last line is all that a piece can share, and the RAMs need no byte enables.
`include "pkg/weft_checks.svh"
module weft_expander
  import weft_pkg::*;
#(
    parameter int LineBytes = 64,
    parameter int Values = 32  // a power of two, and at most a line
) (
    input logic clk_i,
    input logic clear_i,

    input logic                 valid_i,
    input decoded_t             piece_i,
    input logic [LineBytes-1:0] stored_i,
    input quad_t [Values/4-1:0] values_i,

    output fill_t                   fill_o,
    output quad_t [LineBytes/4-1:0] line_o,
    output amount_t                 written_bytes_o
);
  localparam int Quads = LineBytes / 4;
  localparam int Slots = LineBytes / Slice;
  localparam int Bits = $clog2(Values);

  logic [LineBytes-1:0] kept;  // the stored lanes that belong to the piece and to its run
  logic [Slots-1:0] touched, touched_q;
  logic [Bits-1:0] firsts[2*Quads];  // the first value of each span of a tree: n has 2n and 2n + 1
  quad_t whole[Quads];  // the values of each span
  logic [11:0] line;
  logic held_q, owed_q, merges, owes;

  // A butterfly. A span of lanes needs at most as many values as it is long, and they follow each
  // other. So it keeps value v at place v modulo its length, and each place of a half of it
  // chooses between two places of the whole. It stops at quads.
  always_comb begin : butterfly
    logic [Bits-1:0] counts[2*Quads], first;
    quad_t halves[Quads];
    logic [Values/2-1:0] upper;
    {first, upper} = 'x;
    counts = '{default: 'x};
    firsts = '{default: 'x};
    halves = '{default: 'x};
    whole = '{default: 'x};
    if (touched != '0) begin
      for (int quad = 0; quad < Quads; quad++) begin
        counts[Quads+quad] = Bits'($countones(stored_i[4*quad+:4]));
        whole[quad] = values_i[quad%(Values/4)];
      end
      for (int span = Quads - 1; span > 0; span--) counts[span] = counts[2*span] + counts[2*span+1];
      firsts[1] = Bits'(piece_i.skipped);
      for (int span = 1; span < Quads; span++) begin
        firsts[2*span] = firsts[span];
        firsts[2*span+1] = firsts[span] + counts[2*span];
      end

      for (int power = Bits - 3; power >= 0; power--) begin  // a half has 2^power quads
        for (int half = 0; half < Quads >> power; half++) begin
          if (power > 3 || touched[(half<<power)/8]) begin
            // The places of this half that the upper half of the whole has for it.
            first = firsts[(Quads>>power)+half];
            upper = ~({Values / 2{1'b1}} << (first & Bits'((4 << power) - 1)));
            for (int quad = 0; quad < 1 << power; quad++) begin
              halves[(half<<power)+quad] = select_lanes(
                  upper[4*quad+:4] ^ {4{first[power+2]}},
                  whole[((half|1)<<power)+quad], whole[((half&~1)<<power)+quad]);
            end
          end else begin
            for (int quad = 0; quad < 1 << power; quad++) halves[(half<<power)+quad] = 'x;
          end
        end
        whole = halves;
      end
    end
  end

  function automatic logic [Quads-1:0][31:0] expand();
    logic [1:0] place;
    quad_t lanes;
    for (int quad = 0; quad < Quads; quad++) begin
      lanes = '0;
      if (kept[4*quad+:4] != '0) begin
        place = firsts[Quads+quad][1:0];
        for (int lane = 0; lane < 4; lane++) begin
          lanes |= (kept[4*quad+lane] ? whole[quad] >> 8 * place & 32'hff : '0) << 8 * lane;
          place = place + 2'(stored_i[4*quad+lane]);
        end
      end
      expand[quad] = lanes;
    end
  endfunction

  always_comb begin
    kept = '0;
    touched = '0;
    if (valid_i) begin
      // Coordinates before a buffer's first wrap around to beyond any box.
      for (int slot = 0; slot < Slots; slot++) begin
        kept[Slice*slot+:Slice] = stored_i[Slice*slot+:Slice]
            & lanes_below(18'(piece_i.lanes) - 18'(Slice * slot))
            & lanes_within(18'(piece_i.base) + 18'(Slice * slot), 18'(piece_i.low),
                           18'(piece_i.high));
        touched[slot] = kept[Slice*slot+:Slice] != '0;
      end
    end
  end

  assign line = 12'(is_operand(piece_i.target) ? piece_i.base >> $clog2(LineBytes)
      : piece_i.base >> $clog2(ShortLineBytes));
  // The tables of constants are one load, but each has a RAM of its own.
  assign merges = held_q && fill_o.line == line && fill_o.target == piece_i.target;
  assign owes = owed_q || touched != '0;
  assign written_bytes_o = !fill_o.write ? '0 : !is_operand(fill_o.target)
      ? amount_t'(ShortLineBytes) : amount_t'(Slice * $countones(touched_q));

  always_ff @(posedge clk_i) begin
    fill_o.write <= !clear_i && valid_i && owes && !piece_i.leaves_line_open;
    fill_o.last <= !clear_i && valid_i && piece_i.last;
    if (valid_i) fill_o.target <= piece_i.target;
    if (touched != '0) begin
      fill_o.line <= line;
      line_o <= expand() | (merges ? line_o : '0);
      touched_q <= touched | (merges ? touched_q : '0);
    end
    if (clear_i || (valid_i && piece_i.last)) begin
      held_q <= 1'b0;
      owed_q <= 1'b0;
    end else if (valid_i) begin
      held_q <= held_q || touched != '0;
      owed_q <= owes && piece_i.leaves_line_open;
    end
  end

  `WEFT_STAGES(ExpanderCycles, 1)
endmodule
