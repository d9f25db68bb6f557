// Compresses a result, which comes as dense beats in order, into the bitmask or the rle format
// (docs/formats.md). It takes one step a cycle: a pointer, an entry, or a part of a word to take or
// to store. A part is a beat, but no more than the word.
module weft_encoder
  import weft_pkg::*;
#(
    parameter int BusBytes = weft_pkg::BusBytes
) (
    input logic        clk_i,
    input logic        clear_i,
    input logic        rle_i,
    input logic [31:0] count_i,
    input logic [7:0]  zero_point_i,

    input  logic                  beat_valid_i,
    output logic                  beat_ready_o,
    input  logic [8*BusBytes-1:0] beat_i,
    output logic                  wants_beat_o,

    input  logic                  room_i,  // for a step
    output logic                  busy_o,  // it takes one
    output encoded_t              encoded_o,
    output logic [8*BusBytes-1:0] bytes_o  // that it appends; the others are 0
);
  localparam int GroupBytes = 4 + Entries;
  localparam int PartBytes = BusBytes < 32 ? BusBytes : 32;
  localparam int LastOfWord = 32 / PartBytes - 1;  // each of these takes a step for each part
  localparam int LastOfGroup = (GroupBytes - 1) / BusBytes;

  typedef enum logic [3:0] {
    Point, Take, Mask, Values, Entry, EndSegment, Flush, Finish, Done
  } step_e;

  step_e step_q, after_word;
  logic [2:0] part_q;  // of the word or the group
  logic [31:0] left_q;  // coordinates from this word on
  logic [3:0] word_index_q;  // in its segment
  word_t word_q;
  lanes_t mask_q;  // of the non-zeros that are still to be stored
  logic [8:0] next_q;  // the segment's coordinate after the last entry
  logic [2:0] entries_q;
  logic [Entries-1:0][4:0] runs_q;
  logic [Entries-1:0][7:0] values_q;
  logic [5:0] append;
  logic [31:0] leading_zeros;
  logic [PartBytes-1:0][7:0] part;
  logic [PartBytes-1:0] part_mask;
  logic acts, group_full, stores_group, last_part, chunk_ends, header, beat_ends;

  function automatic logic [PartBytes-1:0] nonzeros(logic [PartBytes-1:0][7:0] bytes);
    for (int lane = 0; lane < PartBytes; lane++) nonzeros[lane] = bytes[lane] != zero_point_i;
  endfunction

  function automatic logic [8*PartBytes-1:0] compact(logic [PartBytes-1:0][7:0] bytes,
                                                     logic [PartBytes-1:0] present);
    compact = '0;
    for (int lane = PartBytes - 1; lane >= 0; lane--) begin
      if (present[lane]) compact = {compact[8*PartBytes-9:0], bytes[lane]};
    end
  endfunction

  // The widest beat holds two words.
  assign part = word_index_q[0] ? beat_i[8*BusBytes-1-:8*PartBytes] : beat_i[0+:8*PartBytes];
  assign beat_ends = BusBytes == PartBytes || word_index_q[0] || left_q <= 32'd32;
  assign leading_zeros = ~mask_q & (mask_q - 32'd1);
  assign part_mask = mask_q[PartBytes-1:0];
  assign wants_beat_o = step_q == Take;
  assign acts = room_i && (beat_valid_i || !wants_beat_o);
  assign beat_ready_o = room_i && wants_beat_o && beat_ends;
  assign busy_o = acts && step_q != Done;
  assign encoded_o = '{
          point: acts && step_q == Point,
          ends: left_q == '0,
          append: append,
          header: header,
          flush: acts && step_q == Flush,
          finish: acts && step_q == Finish
      };
  assign group_full = step_q == Entry && mask_q != '0 && entries_q == 3'(Entries);
  assign stores_group = step_q == EndSegment || group_full;
  assign header = acts && (step_q == Mask || (stores_group && part_q == '0));
  assign last_part = stores_group ? part_q == 3'(LastOfGroup)
      : part_q == 3'(LastOfWord) || (step_q == Take && left_q <= (32'(part_q) + 1) * PartBytes);
  assign chunk_ends = left_q <= 32'd32 || (rle_i ? &word_index_q : &word_index_q[1:0]);
  assign after_word = !chunk_ends ? Take : rle_i ? EndSegment : Point;

  always_comb begin
    append = '0;
    bytes_o = '0;
    if (acts && stores_group) begin
      append = 6'(last_part ? GroupBytes - LastOfGroup * BusBytes : BusBytes);
      bytes_o = (8 * BusBytes)'((8 * GroupBytes)'({values_q, !group_full, 1'b0, runs_q}
          >> 8 * BusBytes * part_q));
    end else if (header) begin
      append = 6'd4;
      bytes_o = (8 * BusBytes)'(mask_q);
    end else if (acts && step_q == Values) begin
      append = 6'($countones(part_mask));
      bytes_o = (8 * BusBytes)'(compact(word_q[8*PartBytes-1:0], part_mask));
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      step_q <= Point;
      part_q <= '0;
      left_q <= count_i;
      word_index_q <= '0;
    end else if (acts) begin : step
      logic [31:0] stored;
      logic [8:0] run;
      logic [4:0] lane;
      stored = '0;
      run = '0;
      lane = '0;
      if (step_q == Take || step_q == Values || stores_group) begin
        part_q <= last_part ? '0 : part_q + 1'b1;
      end
      if (step_q == Point || (group_full && last_part)) begin
        entries_q <= '0;
        runs_q <= '0;
        values_q <= {Entries{zero_point_i}};
      end
      if ((step_q == Values && last_part) || (step_q == Entry && mask_q == '0)) begin
        step_q <= after_word;
        left_q <= left_q <= 32'd32 ? '0 : left_q - 32'd32;
        word_index_q <= word_index_q + 1'b1;
      end
      case (step_q)
        Point: begin
          step_q <= left_q == '0 ? Flush : Take;
          next_q <= '0;
        end
        Take: begin
          stored = left_q < 32'd32 ? lanes_below(18'(left_q)) : '1;
          word_q[8*PartBytes*part_q+:8*PartBytes] <= part;
          mask_q <= (part_q == '0 ? '0 : mask_q)
              | ((32'(nonzeros(part)) << PartBytes * part_q) & stored);
          if (last_part) step_q <= rle_i ? Entry : Mask;
        end
        Mask: step_q <= Values;
        Values: begin
          word_q <= word_q >> 8 * PartBytes;
          mask_q <= mask_q >> PartBytes;
        end
        Entry:
        if (mask_q != '0 && !group_full) begin
          lane = 5'($countones(leading_zeros));
          run = {word_index_q, lane} - next_q;
          entries_q <= entries_q + 1'b1;
          if (run > 9'd31) begin
            runs_q[entries_q] <= 5'd31;
            next_q <= next_q + 9'd32;
          end else begin
            runs_q[entries_q] <= run[4:0];
            values_q[entries_q] <= word_q[8*lane+:8];
            mask_q[lane] <= 1'b0;
            next_q <= {word_index_q, lane} + 1'b1;
          end
        end
        EndSegment: if (last_part) step_q <= Point;
        Flush: step_q <= Finish;
        Finish: step_q <= Done;
        default: ;
      endcase
    end
  end
endmodule
