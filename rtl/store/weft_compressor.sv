// Stands between the finisher and the write port. A dense result passes through. One that is to be
// compressed goes to the encoder: straight from the packer if the blocks give it in order, and
// otherwise read back from memory once all of it is there.
`include "pkg/weft_checks.svh"
module weft_compressor
  import weft_pkg::*;
#(
    parameter int BusBytes = weft_pkg::BusBytes
) (
    input logic        clk_i,
    input logic        clear_i,
    /* verilator lint_off UNUSEDSIGNAL */  // each unit reads its own fields
    input descriptor_t job_i,
    /* verilator lint_on UNUSEDSIGNAL */

    input  write_t                packed_i,
    input  logic [8*BusBytes-1:0] packed_data_i,
    input  logic [BusBytes-1:0]   packed_strobes_i,
    output logic [6:0]            packer_credits_o,
    output logic                  packer_credit_o,

    output write_t                write_o,
    output logic [8*BusBytes-1:0] data_o,
    output logic [BusBytes-1:0]   strobes_o,
    /* verilator lint_off UNUSEDSIGNAL */  // the rest is the job's
    input  write_status_t         status_i,
    /* verilator lint_on UNUSEDSIGNAL */

    output logic                  read_back_o,  // for one cycle
    input  logic                  staged_valid_i,
    output logic                  staged_ready_o,
    input  logic [8*BusBytes-1:0] staged_i,

    output logic       too_few_o,  // results, for `result_count`
    output logic       busy_o,  // the encoder takes a step
    output logic [6:0] metadata_bytes_o
);
  localparam int ByteBits = $clog2(BusBytes);

  write_t image_write;
  encoded_t encoded;
  logic compresses, direct, rle, encoding, packed_q, staged_q, reading_q;
  logic queued, queue_room, wants_beat, beat_ready, room, pointer_beat;
  logic [8*BusBytes-1:0] queued_beat, bytes, image_data;
  logic [BusBytes-1:0] image_strobes;
  logic [31:0] last_chunk;
  logic [7:0] zero_point;

  assign compresses = job_i.output_format != FormatDense;
  assign direct = compresses && !job_i.stage_results;
  assign rle = job_i.output_format == FormatRle;
  assign encoding = !clear_i && (direct || reading_q);
  assign zero_point =
      job_i.adds_residual || job_i.has_table ? job_i.final_zero_point : job_i.output_zero_point;
  assign last_chunk =
      (job_i.result_count - 1) >> (rle ? $clog2(Segment) : $clog2(Chunk));

  assign packer_credits_o = direct ? 7'(EncoderQueue) : 7'(WriteQueue);
  assign packer_credit_o = direct ? queued && beat_ready : status_i.beat_sent;
  assign read_back_o = staged_q && status_i.quiet && !reading_q;
  assign staged_ready_o = beat_ready;
  assign too_few_o = direct && packed_q && wants_beat && !queued;
  assign metadata_bytes_o = pointer_beat ? 7'(BusBytes) : 7'({encoded.header, 2'b00});
  assign data_o = encoding ? image_data : packed_data_i;
  assign strobes_o = encoding ? image_strobes : packed_strobes_i;

  always_comb begin
    write_o = packed_i;
    if (encoding) begin
      write_o = image_write;
    end else if (compresses) begin
      write_o.burst.last = 1'b0;
      write_o.burst.fence = packed_i.burst.fence || packed_i.burst.last;
    end
  end

  always_ff @(posedge clk_i) begin
    packed_q <= !clear_i && (packed_q || packed_i.burst.last);
    staged_q <= !clear_i && (staged_q || (compresses && packed_q && status_i.fence_sent));
    reading_q <= !clear_i && (reading_q || read_back_o);
  end

  weft_fifo #(logic [8*BusBytes-1:0], EncoderQueue) u_beats (
      .clk_i,
      .clear_i,
      .valid_i(direct && packed_i.beat_valid),
      .ready_o(queue_room),
      .data_i(packed_data_i),
      .valid_o(queued),
      .ready_i(beat_ready),
      .data_o(queued_beat)
  );

  weft_encoder #(BusBytes) u_encoder (
      .clk_i,
      .clear_i,
      .rle_i(rle),
      .count_i(job_i.result_count),
      .zero_point_i(zero_point),
      .beat_valid_i(direct ? queued : staged_valid_i),
      .beat_ready_o(beat_ready),
      .beat_i(direct ? queued_beat : staged_i),
      .wants_beat_o(wants_beat),
      .room_i(encoding && room),
      .busy_o,
      .encoded_o(encoded),
      .bytes_o(bytes)
  );

  weft_image_writer #(BusBytes) u_writer (
      .clk_i,
      .clear_i,
      .image_beat_i(job_i.image_address[31:ByteBits]),
      .table_bytes_i((last_chunk + 2) << 2),
      .room_o(room),
      .encoded_i(encoded),
      .bytes_i(bytes),
      .pointer_beat_o(pointer_beat),
      .beat_sent_i(encoding && status_i.beat_sent),
      .write_o(image_write),
      .data_o(image_data),
      .strobes_o(image_strobes)
  );

  `WEFT_ASSERT(!direct || !packed_i.beat_valid || queue_room, "the packer exceeds its credits")
  `WEFT_STAGES(EncoderOfferCycles, 2)
endmodule
