// Reads the next piece of a csr or rle stream (docs/formats.md): its next entry, and those after it
// that lie in the same line of the buffer. No register.
module weft_entry_parser
  import weft_pkg::*;
#(
    parameter int BusBytes = weft_pkg::BusBytes,
    localparam int LineBytes = line_bytes(BusBytes),
    localparam int Values = piece_values(BusBytes)
) (
    input logic                  active_i,
    input logic                  is_rle_i,
    input payload_t              zero_point_i,
    input cursor_t               cursor_i,
    /* verilator lint_off UNUSEDSIGNAL */  // most values are the decoder's
    input payload_t [Values+3:0] window_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input span_t                 bytes_i,  // of the stream, in the window
    input span_t                 landed_i,

    output piece_t               piece_o,
    output logic [LineBytes-1:0] stored_o,  // the lanes that have a value
    output cursor_t              cursor_o
);
  localparam int LaneBits = $clog2(LineBytes);
  localparam int Groups = piece_headers(BusBytes);
  localparam int Records = piece_records(BusBytes);
  localparam int Seen = Groups * Entries;
  localparam int GroupBytes = 4 + Entries;
  localparam int PlaceBits = $clog2(LineBytes + Seen * Slice);

  logic [$bits(window_i)-1:0] bits;

  assign bits = window_i;

  function automatic logic [4:0] run_of(int entry);
    return bits[8*GroupBytes*(entry/Entries)+5*(entry%Entries)+:5];
  endfunction

  function automatic logic is_padding(int entry);
    return run_of(entry) == '0
        && window_i[GroupBytes*(entry/Entries)+4+entry%Entries] == zero_point_i;
  endfunction

  always_comb begin
    logic [PlaceBits-1:0] places[Seen];  // counted from the start of the cursor's line
    logic [PlaceBits-LaneBits-1:0] line;
    logic [Seen-1:0] in_line;
    coordinate_t base, coordinate;
    logic seen, has_landed, is_old, done;
    places = '{default: '0};
    {line, in_line, base, coordinate, seen, has_landed, is_old, done} = '0;
    piece_o = '0;
    stored_o = '0;
    cursor_o = cursor_i;

    if (active_i && is_rle_i) begin
      base = cursor_i.coordinate & -coordinate_t'(LineBytes);
      for (int entry = 0; entry < Seen; entry++) places[entry] = PlaceBits'(run_of(entry));
      places[0] = places[0] + PlaceBits'(cursor_i.coordinate[LaneBits-1:0]);
      // The running sums, as a tree.
      for (int span = 1; span < Seen; span = 2 * span) begin
        for (int entry = span; entry < Seen; entry++) begin
          if ((entry & span) != 0) places[entry] = places[entry] + places[(entry&-span)-1] + 1'b1;
        end
      end
      for (int entry = 0; entry < Entries; entry++) begin
        if (cursor_i.done[2:0] == 3'(entry)) line = places[entry][PlaceBits-1:LaneBits];
      end
      piece_o.base = base + coordinate_t'({line, LaneBits'(0)});
      piece_o.skipped = cursor_i.done;
      piece_o.malformed = bytes_i < span_t'(GroupBytes);

      seen = 1'b1;
      done = 1'b1;
      for (int group = 0; group < Groups; group++) begin
        seen = seen && bytes_i >= span_t'(GroupBytes * (group + 1));
        has_landed = landed_i >= span_t'(GroupBytes * (group + 1));
        piece_o.waits = piece_o.waits || (seen && done && !has_landed);
        seen = seen && has_landed;
        for (int entry = Entries * group; entry < Entries * (group + 1); entry++) begin
          is_old = group == 0 && 3'(entry) < cursor_i.done[2:0];
          in_line[entry] = seen && !is_old && places[entry][PlaceBits-1:LaneBits] == line;
          done = is_old || in_line[entry] || (seen && done && is_padding(entry));
          if (done) cursor_o.done = 5'((entry + 1) % Entries);
        end
        seen = seen && !window_i[GroupBytes*group+3][7];
        if (done) begin
          piece_o.bytes = span_t'(GroupBytes * (group + 1));
          piece_o.metadata = 6'(4 * group + 4);
          piece_o.exhausts = bytes_i == span_t'(GroupBytes * (group + 1));
          cursor_o.coordinate = base + coordinate_t'(places[Entries*group+Entries-1]) + 1'b1;
          if (window_i[GroupBytes*group+3][7]) begin
            cursor_o.segment = cursor_i.segment + coordinate_t'(Segment);
            cursor_o.coordinate = cursor_i.segment + coordinate_t'(Segment);
          end
        end
      end
    end else if (active_i) begin
      // Records hold their own coordinates, so the cursor's stays as their offset.
      piece_o.malformed = bytes_i == span_t'(1) || bytes_i == span_t'(2);
      piece_o.waits = landed_i < bytes_i && landed_i < span_t'(3 * Records);
      piece_o.exhausts = bytes_i == '0;
      seen = 1'b1;
      for (int record = 0; record < Records; record++) begin
        coordinate = cursor_i.coordinate + window_i[3*record+:2];
        if (record == 0) piece_o.base = coordinate & -coordinate_t'(LineBytes);
        seen = seen && bytes_i >= span_t'(3 * record + 3)
            && coordinate[15:LaneBits] == piece_o.base[15:LaneBits];
        places[record] = PlaceBits'(coordinate);
        in_line[record] = seen;
        if (seen) begin
          piece_o.bytes = span_t'(3 * record + 3);
          piece_o.metadata = 6'(2 * record + 2);
          piece_o.exhausts = bytes_i == span_t'(3 * record + 3);
        end
      end
    end

    if (active_i) begin
      piece_o.lanes = span_t'(LineBytes);
      for (int entry = 0; entry < Seen; entry++) begin
        // The place of any other may be X.
        stored_o = stored_o | (in_line[entry] ? LineBytes'(1) << places[entry][LaneBits-1:0] : '0);
      end
    end
  end
endmodule
