// Reads the next piece of a csr or rle stream (docs/formats.md): its next entry, and those after it
// that lie in the same line of the buffer. No register.
module weft_entry_parser
  import weft_pkg::*;
#(
    parameter int BusBytes = weft_pkg::BusBytes,
    localparam int LineBytes = line_bytes(BusBytes),
    localparam int Values = piece_values(BusBytes)
) (
    input logic                  is_csr_i,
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

  typedef logic [Seen-1:0] entries_t;  // a bit for each

  logic [31:0] headers[Groups];
  logic [PlaceBits-1:0] places[Seen];  // counted from the start of the cursor's line
  logic [PlaceBits-LaneBits-1:0] line;
  logic [Groups-1:0] missing;  // the piece may take it, but it has not landed
  entries_t seen, padding, in_line, done;

  always_comb begin : groups
    logic goes_on;
    goes_on = 1'b1;
    headers = '{default: 'x};
    {missing, seen, padding} = 'x;
    if (is_rle_i) begin
      {missing, seen, padding} = '0;
      for (int group = 0; group < Groups; group++) begin
        headers[group] = window_i[GroupBytes*group+:4];
        goes_on = goes_on && bytes_i >= span_t'(GroupBytes * (group + 1));
        missing[group] = goes_on && landed_i < span_t'(GroupBytes * (group + 1));
        goes_on = goes_on && !missing[group];
        seen[Entries*group+:Entries] = {Entries{goes_on}};
        goes_on = goes_on && !headers[group][31];
        for (int entry = 0; entry < Entries; entry++) begin
          if (headers[group][5*entry+:5] == '0) begin
            padding[Entries*group+entry] = window_i[GroupBytes*group+4+entry] == zero_point_i;
          end
        end
      end
    end
  end

  weft_rle_scan #(LineBytes, Groups) u_scan (
      .active_i(is_rle_i),
      .headers_i(headers),
      .lane_i(cursor_i.coordinate[LaneBits-1:0]),
      .old_i(cursor_i.done[2:0]),
      .seen_i(seen),
      .padding_i(padding),
      .places_o(places),
      .line_o(line),
      .in_line_o(in_line),
      .done_o(done)
  );

  always_comb begin : parse
    logic [PlaceBits-1:0] last_place;
    logic [LaneBits-1:0] lane;
    logic [Entries-1:0] stops;  // the piece's last entry, within its group
    coordinate_t base, coordinate;
    entries_t taken;
    logic goes_on, ends_segment;
    {last_place, lane, stops, taken, goes_on, ends_segment} = '0;
    {base, coordinate} = '0;
    piece_o = '0;
    stored_o = '0;
    cursor_o = cursor_i;

    if (is_rle_i) begin
      base = cursor_i.coordinate & -coordinate_t'(LineBytes);
      piece_o.base = base + coordinate_t'({line, LaneBits'(0)});
      piece_o.skipped = cursor_i.done;
      piece_o.malformed = bytes_i < span_t'(GroupBytes);
      piece_o.waits = missing[0];
      taken = in_line;
      for (int group = 0; group < Groups; group++) begin
        stops |= Entries'((done & ~(done >> 1)) >> Entries * group);
        if (done[Entries*group+Entries-1]) begin
          piece_o.waits |= 1'(missing >> group + 1);
          piece_o.bytes = span_t'(GroupBytes * (group + 1));
          piece_o.metadata = 6'(4 * group + 4);
          piece_o.exhausts = bytes_i == span_t'(GroupBytes * (group + 1));
          last_place = places[Entries*group+Entries-1];
          ends_segment = headers[group][31];
        end
      end
      cursor_o.done = '0;
      for (int entry = 1; entry < Entries; entry++) begin
        cursor_o.done |= stops[entry-1] ? 5'(entry) : '0;
      end
      if (ends_segment) begin
        cursor_o.segment = cursor_i.segment + coordinate_t'(Segment);
        cursor_o.coordinate = cursor_o.segment;
      end else if (done[Entries-1]) begin
        cursor_o.coordinate = base - ~coordinate_t'(last_place);  // the sum + 1, in one adder
      end
    end else if (is_csr_i) begin
      // Records hold their own coordinates, so the cursor's stays as their offset.
      piece_o.malformed = bytes_i == span_t'(1) || bytes_i == span_t'(2);
      piece_o.waits = landed_i < bytes_i && landed_i < span_t'(3 * Records);
      piece_o.exhausts = bytes_i == '0;
      goes_on = 1'b1;
      for (int record = 0; record < Records; record++) begin
        coordinate = cursor_i.coordinate + window_i[3*record+:2];
        if (record == 0) piece_o.base = coordinate & -coordinate_t'(LineBytes);
        goes_on = goes_on && bytes_i >= span_t'(3 * record + 3)
            && coordinate[15:LaneBits] == piece_o.base[15:LaneBits];
        if (goes_on) begin
          taken[record] = 1'b1;
          piece_o.bytes = span_t'(3 * record + 3);
          piece_o.metadata = 6'(2 * record + 2);
          piece_o.exhausts = bytes_i == span_t'(3 * record + 3);
        end
      end
    end

    if (is_rle_i || is_csr_i) begin
      piece_o.lanes = span_t'(LineBytes);
      for (int entry = 0; entry < Seen; entry++) begin
        lane = LaneBits'(places[entry]);
        if (entry < Records && !is_rle_i) begin
          lane = LaneBits'(cursor_i.coordinate + window_i[3*(entry%Records)+:2]);
        end
        // The lane of any other may be X.
        stored_o |= taken[entry] ? LineBytes'(1) << lane : '0;
      end
    end
  end
endmodule
