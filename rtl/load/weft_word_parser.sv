// Reads the next piece of a dense, bitmask or 2:4 stream (docs/formats.md): the words that lie in
// one line of the buffer, as far as the window holds them. A word that straddles two lines is read
// for both, and the second uses it up. No register.
module weft_word_parser
  import weft_pkg::*;
#(
    parameter int BusBytes = weft_pkg::BusBytes,
    localparam int LineBytes = line_bytes(BusBytes),
    localparam int Values = piece_values(BusBytes),
    localparam int Words = piece_headers(BusBytes)
) (
    input logic               active_i,
    input format_e            format_i,
    input logic               short_line_i,
    input cursor_t            cursor_i,
    input quad_t [Values/4:0] window_i,
    input span_t              bytes_i,  // of the stream, in the window
    input span_t              landed_i,
    input span_t [Words-1:0]  ends_i,  // of the words

    output piece_t               piece_o,
    output logic [LineBytes-1:0] stored_o,  // the lanes that have a value, and garbage above them
    output cursor_t              cursor_o
);
  localparam int LaneBits = $clog2(LineBytes);
  localparam int WindowBits = $clog2(Values + 1);
  localparam lanes_t Firsts = 32'h1111_1111;  // the first lane of each group of four

  // In each group, the lane that the group's low two bits name.
  function automatic lanes_t named_lanes(quad_t indices);
    lanes_t pairs;
    pairs = ~indices & Firsts | (indices & Firsts) << 1;
    return pairs & ~twice(indices >> 1) | (pairs & twice(indices >> 1)) << 2;
  endfunction

  // Each group's first bit, in its second too.
  function automatic lanes_t twice(lanes_t bits);
    return bits & Firsts | (bits & Firsts) << 1;
  endfunction

  // Whether each group's second index is greater than its first.
  function automatic logic indices_rise(quad_t indices);
    quad_t less, same;
    less = ~indices & indices >> 2;
    same = ~(indices ^ indices >> 2);
    return ((less >> 1 | same >> 1 & less) & Firsts) == Firsts;
  endfunction

  function automatic quad_t header_at(logic [WindowBits-1:0] offset);
    logic [63:0] quads;
    quads = {window_i[32'(offset[WindowBits-2:2])+1], window_i[32'(offset[WindowBits-2:2])]};
    return offset[WindowBits-1] ? window_i[Values/4] : 32'(quads >> {offset[1:0], 3'b000});
  endfunction

  always_comb begin
    logic [Slice*Words-1:0] masks;
    quad_t indices;
    lanes_t mask;
    span_t line, lane, reach, start;  // `reach` is the lane behind a word, were the line longer
    logic [LaneBits:0] first_reach;
    logic goes_on;
    masks = '0;
    {indices, mask} = '0;
    {line, lane, reach, start, first_reach, goes_on} = '0;
    piece_o = '0;
    stored_o = '0;
    cursor_o = cursor_i;

    if (active_i) begin
      line = span_t'(short_line_i ? ShortLineBytes : LineBytes);
      lane = span_t'(cursor_i.coordinate) & (line - 1'b1);
      first_reach = (LaneBits + 1)'(lane + span_t'(Slice) - span_t'(cursor_i.done));
      piece_o.base = cursor_i.coordinate & -coordinate_t'(line);

      if (format_i == FormatDense) begin
        masks = '1;
        piece_o.bytes = line - lane < span_t'(Values) ? line - lane : span_t'(Values);
        if (bytes_i < piece_o.bytes) piece_o.bytes = bytes_i;
        piece_o.lanes = lane + piece_o.bytes;
        piece_o.waits = piece_o.bytes > landed_i;
        piece_o.exhausts = piece_o.bytes == bytes_i;
      end else begin
        goes_on = 1'b1;
        for (int word = 0; word < Words; word++) begin
          indices = window_i[TwoOfFourBytes/4*word%(Values/4)];  // it wraps only if it cannot fit
          if (format_i == FormatBitmask) mask = header_at(WindowBits'(start));
          else mask = named_lanes(indices) | named_lanes(indices >> 2);
          masks[Slice*word+:Slice] = mask;
          reach = span_t'(first_reach) + span_t'(Slice * word);
          // Until a header has landed, the word's end is garbage.
          goes_on = goes_on && start + span_t'(4) <= bytes_i;
          piece_o.waits = piece_o.waits || (goes_on && start + span_t'(4) > landed_i);
          goes_on = goes_on && ends_i[word] <= bytes_i;
          if (word == 0) piece_o.malformed = !piece_o.waits && !goes_on;
          piece_o.waits = piece_o.waits || (goes_on && ends_i[word] > landed_i);
          if (goes_on && reach > span_t'(LineBytes)) begin
            piece_o.lanes = span_t'(LineBytes);
            cursor_o.done = -first_reach[4:0];
          end else if (goes_on) begin
            piece_o.lanes = reach;
            piece_o.bytes = ends_i[word];
            piece_o.metadata = 6'(4 * word + 4);
            piece_o.exhausts = ends_i[word] == bytes_i;
            cursor_o.done = '0;
          end
          if (goes_on && format_i == FormatTwoOfFour && !piece_o.waits) begin
            if (!indices_rise(indices)) piece_o.malformed = 1'b1;
          end
          goes_on = goes_on && reach < span_t'(LineBytes);
          start = ends_i[word];
        end
        piece_o.skipped = 5'($countones(masks[Slice-1:0] & lanes_below(18'(cursor_i.done))));
      end

      stored_o = LineBytes'((masks << first_reach) >> Slice);
      piece_o.leaves_line_open = piece_o.lanes != line;
      cursor_o.coordinate = piece_o.leaves_line_open
          ? piece_o.base | coordinate_t'(piece_o.lanes) : piece_o.base + coordinate_t'(line);
    end
  end
endmodule
