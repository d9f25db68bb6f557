// Finds the places of the rle entries in the window, and how far the next piece reaches. This is
// the longest step of the decoder's loop. It stands alone so that synthesis speeds up nothing else
// with it. No register.
module weft_rle_scan
  import weft_pkg::*;
#(
    parameter int LineBytes = 64,
    parameter int Groups = 3,
    localparam int Seen = Groups * Entries,
    localparam int LaneBits = $clog2(LineBytes),
    localparam int PlaceBits = $clog2(LineBytes + Seen * Slice)
) (
    input logic                active_i,  // or else the outputs are garbage
    /* verilator lint_off UNUSEDSIGNAL */  // only the runs
    input logic [31:0]         headers_i[Groups],
    /* verilator lint_on UNUSEDSIGNAL */
    input logic [LaneBits-1:0] lane_i,  // the first that the first group can hold
    input logic [2:0]          old_i,  // its entries that earlier pieces took
    input logic [Seen-1:0]     seen_i,  // the entries that the piece may take
    input logic [Seen-1:0]     padding_i,

    output logic [PlaceBits-1:0]          places_o[Seen],  // from the start of that lane's line
    output logic [PlaceBits-LaneBits-1:0] line_o,  // of the piece, likewise
    output logic [Seen-1:0]               in_line_o,
    output logic [Seen-1:0]               done_o  // old, in the line, or padding behind those
);
  typedef logic [PlaceBits-1:0] place_t;

  // a + b + 1, in one adder.
  function automatic place_t behind(place_t a, b);
    return a - ~b;
  endfunction

  // a + b + c + 2, in a carry-save adder and one more.
  function automatic place_t behind_both(place_t a, b, c);
    return behind(a ^ b ^ c, (a & b | (a ^ b) & c) << 1 | place_t'(1));
  endfunction

  always_comb begin
    logic [Seen-1:0] fits, passes;
    {fits, passes} = 'x;
    places_o = '{default: 'x};
    line_o = 'x;
    in_line_o = 'x;
    done_o = 'x;
    if (active_i) begin
      for (int entry = 0; entry < Seen; entry++) begin
        places_o[entry] = place_t'(headers_i[entry/Entries][5*(entry%Entries)+:5]);
      end
      // The running sums, as a tree that joins three spans at a time. In it the lane stands before
      // the first entry, so entry e is number e + 1.
      places_o[1] = place_t'(lane_i) + places_o[0] + places_o[1] + 1'b1;
      places_o[0] = place_t'(lane_i) + places_o[0];
      for (int span = 1; span <= Seen; span = 3 * span) begin
        for (int entry = Seen - 1; entry > 1; entry--) begin
          if ((entry + 1) / span % 3 == 1) begin
            places_o[entry] = behind(places_o[(entry+1)/span*span-2], places_o[entry]);
          end else if ((entry + 1) / span % 3 == 2) begin
            places_o[entry] = behind_both(places_o[(entry+1)/span*span-span-2],
                                          places_o[(entry+1)/span*span-2], places_o[entry]);
          end
        end
      end

      line_o = '0;
      for (int entry = 0; entry < Entries; entry++) begin
        line_o |= old_i == 3'(entry) ? places_o[entry][PlaceBits-1:LaneBits] : '0;
      end
      fits = '0;
      for (int entry = 0; entry < Seen; entry++) begin
        fits |= Seen'(places_o[entry][PlaceBits-1:LaneBits] == line_o) << entry;
      end
      in_line_o = fits & seen_i & '1 << old_i;

      done_o = in_line_o | ~('1 << old_i);
      passes = padding_i & seen_i;
      for (int span = 1; span < Seen; span = 2 * span) begin
        done_o |= passes & done_o << span;
        passes &= passes << span;
      end
    end
  end
endmodule
