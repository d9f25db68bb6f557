// Finds the bytes of each run. In dense and 2:4 they follow from its coordinates; in the other
// formats it first reads two pointers, in one beat or in two. Later runs' pointers are read while
// earlier runs are fetched.
`include "pkg/weft_checks.svh"
module weft_run_locator
  import weft_pkg::*;
#(
    parameter int BufferBytes = weft_pkg::BufferBytes,
    parameter int BusBytes = weft_pkg::BusBytes
) (
    input  logic        clk_i,
    input  logic        clear_i,
    /* verilator lint_off UNUSEDSIGNAL */  // each unit reads its own fields
    input  descriptor_t job_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic        run_valid_i,
    output logic        run_ready_o,
    input  run_t        run_i,

    output logic pointer_valid_o,  // a read of the beat that holds a pointer
    input  logic                         pointer_ready_i,
    output logic [31-$clog2(BusBytes):0] pointer_beat_o,
    input  logic                         pointers_valid_i,  // its answer
    input  logic [8*BusBytes-1:0]        pointers_i,

    output logic    valid_o,
    input  logic    ready_i,
    output stream_t stream_o,
    output read_t   read_o,  // of its bytes
    output logic    bad_data_o
);
  localparam int ByteBits = $clog2(BusBytes);
  localparam int BeatBits = 32 - ByteBits;
  localparam int Pointers = BusBytes / 4;  // in a beat
  localparam int Runs = queued_runs(BusBytes);
  localparam int MostBytes = 3 * (BufferBytes + 2 * Segment);  // of full csr

  typedef logic [index_bits(Pointers)-1:0] place_t;  // of a pointer in its beat
  typedef struct packed {
    place_t first, second;
    logic apart;  // in two beats
  } places_t;
  typedef struct packed {logic [31:0] first, second;} pointers_t;

  run_t head;
  places_t places, awaited;
  pointers_t pointers;
  logic room, asks, head_valid, awaits, answered, has_first_q, pointers_valid, pointed, located;
  logic place_room, pointer_room;
  logic [1:0] unrequested_q;
  logic [31-ByteBits:0] second_beat_q;
  logic [31:0] from_chunk, to_chunk, first_q, first_pointer, first, bytes, address;
  logic [ByteBits-1:0] offset;

  function automatic logic [31:0] base(input target_e target);
    case (target)
      TargetInput: base = job_i.input_address;
      TargetWeight: base = job_i.weight_address;
      TargetBias: base = job_i.bias_address;
      TargetMultiplier: base = job_i.multiplier_address;
      TargetShift: base = job_i.shift_address;
      TargetValue: base = job_i.value_address;
      TargetScores: base = job_i.score_address;
      default: base = job_i.mask_address;
    endcase
  endfunction

  function automatic logic has_pointers(input format_e format);
    has_pointers = format != FormatDense && format != FormatTwoOfFour;
  endfunction

  // A chunk is the least that can be read alone.
  function automatic logic [3:0] chunk_bits(input format_e format);
    case (format)
      FormatDense: chunk_bits = 4'd0;
      FormatBitmask: chunk_bits = 4'($clog2(Chunk));
      FormatTwoOfFour: chunk_bits = 4'($clog2(Slice));
      default: chunk_bits = 4'($clog2(Segment));
    endcase
  endfunction

  function automatic logic [31:0] chunk_of(format_e format, logic [31:0] coordinate);
    return coordinate >> chunk_bits(format);
  endfunction

  function automatic logic [31-ByteBits:0] beat_of(input target_e target,
                                                   input logic [31:0] chunk);
    beat_of = BeatBits'(base(target) >> ByteBits) + BeatBits'(chunk / Pointers);
  endfunction

  assign run_ready_o = room && !pointer_valid_o;
  assign pointer_valid_o = unrequested_q != '0;
  assign asks = run_valid_i && run_ready_o && has_pointers(run_i.format);
  assign from_chunk = chunk_of(run_i.format, run_i.source);
  assign to_chunk = chunk_of(run_i.format, run_i.source + 32'(run_i.length) - 1) + 1;
  assign places = '{
          first: place_t'(from_chunk % Pointers),
          second: place_t'(to_chunk % Pointers),
          // A run is too short for the upper bits to differ alone.
          apart: 10'(from_chunk / Pointers) != 10'(to_chunk / Pointers)
      };
  assign answered = pointers_valid_i && (has_first_q || !awaited.apart);
  assign first_pointer = has_first_q ? first_q : pointers_i[32*awaited.first+:32];

  weft_fifo #(run_t, Runs) u_runs (
      .clk_i,
      .clear_i,
      .valid_i(run_valid_i && !pointer_valid_o),
      .ready_o(room),
      .data_i(run_i),
      .valid_o(head_valid),
      .ready_i(valid_o && ready_i),
      .data_o(head)
  );

  weft_fifo #(places_t, Runs) u_places (
      .clk_i,
      .clear_i,
      .valid_i(asks),
      .ready_o(place_room),
      .data_i(places),
      .valid_o(awaits),
      .ready_i(answered),
      .data_o(awaited)
  );

  weft_fifo #(pointers_t, Runs) u_pointers (
      .clk_i,
      .clear_i,
      .valid_i(answered),
      .ready_o(pointer_room),
      .data_i({first_pointer, pointers_i[32*awaited.second+:32]}),
      .valid_o(pointers_valid),
      .ready_i(valid_o && ready_i && pointed),
      .data_o(pointers)
  );

  assign pointed = has_pointers(head.format);
  assign located = head_valid && (!pointed || pointers_valid);

  always_comb begin
    first = head.source;
    bytes = 32'(head.length);
    if (pointed) begin
      first = pointers.first;
      bytes = pointers.second - pointers.first;
    end else if (head.format == FormatTwoOfFour) begin
      first = head.source / Slice * TwoOfFourBytes;
      bytes = (head.source % Slice + 32'(head.length) + Slice - 1)
          / Slice * TwoOfFourBytes;
    end
  end

  assign address = base(head.target) + first;
  assign bad_data_o = located && pointed
      && (bytes > MostBytes || (bytes == '0 && head.format != FormatCsr));
  assign valid_o = located && !bad_data_o;
  assign offset = bytes == '0 ? '0 : address[ByteBits-1:0];
  assign read_o = '{address: {address[31:ByteBits], offset}, bytes: 32'(bytes[17:0])};

  assign stream_o = '{
          target: head.target,
          last: head.last,
          format: head.format,
          destination: head.destination,
          length: head.length,
          skip: head.source[15:0]
              & (head.format == FormatCsr ? 16'hffff : ~(16'hffff << chunk_bits(head.format))),
          offset: 6'(offset),
          bytes: bytes[17:0]
      };

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      unrequested_q <= '0;
      has_first_q <= 1'b0;
    end else begin
      if (pointer_valid_o && pointer_ready_i) begin
        unrequested_q <= unrequested_q - 1'b1;
        pointer_beat_o <= second_beat_q;
      end else if (asks) begin
        unrequested_q <= places.apart ? 2'd2 : 2'd1;
        pointer_beat_o <= beat_of(run_i.target, from_chunk);
        second_beat_q <= beat_of(run_i.target, to_chunk);
      end
      if (pointers_valid_i) begin
        has_first_q <= !answered;
        first_q <= first_pointer;
      end
    end
  end

  `WEFT_ASSERT((!asks || place_room) && (!answered || pointer_room), "a pointer has no room")
  `WEFT_ASSERT(!pointers_valid_i || awaits, "a pointer comes that no run awaits")
  `WEFT_STREAM(u_pointer_check, pointer_valid_o, pointer_ready_i, pointer_beat_o)
  `WEFT_STREAM(u_check, valid_o, ready_i, {stream_o, read_o})
endmodule
