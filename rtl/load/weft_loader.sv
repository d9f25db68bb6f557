// Fills the buffers from memory: blocks become runs, runs bursts, and beats lines.
`include "pkg/weft_checks.svh"
module weft_loader
  import weft_pkg::*;
#(
    parameter int BufferBytes = weft_pkg::BufferBytes,
    parameter int BusBytes = weft_pkg::BusBytes,
    localparam int LineBytes = line_bytes(BusBytes)
) (
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic        abort_i,
    input  descriptor_t job_i,
    input  logic        block_valid_i,
    output logic        block_ready_o,
    input  load_block_t block_i,

    output fill_t                  fill_o,
    output logic [8*LineBytes-1:0] fill_data_o,
    output loads_t                 loads_o,
    input  buffers_t               engine_take_i,
    input  buffers_t               storer_take_i,
    input  logic                   score_slot_free_i,

    input  residual_request_t residual_i,
    output finisher_reply_t   finisher_o,

    input  logic read_back_i,  // the staged result, once all else is read; it passes the decoder by
    output logic                  staged_valid_o,
    input  logic                  staged_ready_i,
    output logic [8*BusBytes-1:0] staged_o,

    output load_status_t status_o,
    output traffic_t     traffic_o,
    output logic         decoder_was_busy_o,

    output logic                  m_axi_arvalid,
    input  logic                  m_axi_arready,
    output logic                  m_axi_arid,
    output logic [31:0]           m_axi_araddr,
    output logic [7:0]            m_axi_arlen,
    output logic [2:0]            m_axi_arsize,
    output logic [1:0]            m_axi_arburst,
    input  logic                  m_axi_rvalid,
    output logic                  m_axi_rready,
    input  logic                  m_axi_rid,
    input  logic [8*BusBytes-1:0] m_axi_rdata,
    input  logic [1:0]            m_axi_rresp,
    input  logic                  m_axi_rlast
);
  localparam amount_t Beat = amount_t'(BusBytes);
  localparam int Values = piece_values(BusBytes);

  run_t run;
  stream_t located, stream;
  read_t read;
  decoded_t decoded;
  buffers_t free, claim, loaded, read_half;
  logic run_valid, located_valid, stream_valid, pointer_valid, beat_valid;
  logic run_ready, read_ready, stream_ready, pointer_ready, beat_ready;
  logic stream_room, launch, pointers_valid, decoded_valid, reading_back_q;
  logic quiet, bus_error, bad_pointer, bad_piece, too_large;
  logic [31-$clog2(BusBytes):0] pointer_beat, single_beat;
  logic single_valid, single_ready, single_arrives;
  logic [5:0] decoded_metadata;
  logic [LineBytes-1:0] decoded_lanes;
  logic [8*Values-1:0] decoded_values;
  amount_t written_bytes;

  assign launch = located_valid && read_ready && stream_room;
  assign staged_valid_o = beat_valid && reading_back_q;
  assign loads_o = '{claim: claim, loaded: loaded, read_half: read_half};
  assign status_o = '{quiet, bus_error, bad_pointer || bad_piece, too_large};
  assign traffic_o = '{
          metadata: (pointer_valid && pointer_ready ? Beat : '0) + amount_t'(decoded_metadata),
          partial: launch && located.target == TargetScores
              ? (amount_t'(located.bytes) + Beat - 1'b1) & -Beat
              : staged_valid_o && staged_ready_i ? Beat : '0,
          buffer_read: '0,
          buffer_written: written_bytes
      };

  always_ff @(posedge clk_i) reading_back_q <= !clear_i && (reading_back_q || read_back_i);

  weft_box_walker #(BufferBytes) u_box_walker (
      .valid_o(run_valid),
      .ready_i(run_ready),
      .run_o(run),
      .too_large_o(too_large),
      .*
  );

  weft_run_locator #(
      .BufferBytes(BufferBytes),
      .BusBytes(BusBytes)
  ) u_locator (
      .clk_i,
      .clear_i,
      .job_i,
      .run_valid_i(run_valid),
      .run_ready_o(run_ready),
      .run_i(run),
      .pointer_valid_o(pointer_valid),
      .pointer_ready_i(pointer_ready),
      .pointer_beat_o(pointer_beat),
      .pointers_valid_i(pointers_valid),
      .pointers_i(m_axi_rdata),
      .valid_o(located_valid),
      .ready_i(read_ready && stream_room),
      .stream_o(located),
      .read_o(read),
      .bad_data_o(bad_pointer)
  );

  weft_beat_reads #(BusBytes) u_beat_reads (
      .pointer_valid_i(pointer_valid),
      .pointer_ready_o(pointer_ready),
      .pointer_beat_i(pointer_beat),
      .pointers_arrive_o(pointers_valid),
      .valid_o(single_valid),
      .ready_i(single_ready),
      .beat_o(single_beat),
      .arrives_i(single_arrives),
      .*
  );

  weft_read_port #(BusBytes) u_read_port (
      .quiet_o(quiet),
      .bus_error_o(bus_error),
      .pointer_valid_i(single_valid),
      .pointer_ready_o(single_ready),
      .pointer_beat_i(single_beat),
      .pointers_valid_o(single_arrives),
      .read_valid_i(read_back_i || (located_valid && stream_room)),
      .read_ready_o(read_ready),
      .read_i(read_back_i ? {job_i.output_address, job_i.result_count} : read),
      .beat_valid_o(beat_valid),
      .beat_ready_i(reading_back_q ? staged_ready_i : beat_ready),
      .beat_o(staged_o),
      .*
  );

  weft_fifo #(stream_t, queued_runs(BusBytes)) u_streams (
      .clk_i,
      .clear_i,
      .valid_i(located_valid && read_ready),
      .ready_o(stream_room),
      .data_i(located),
      .valid_o(stream_valid),
      .ready_i(stream_ready),
      .data_o(stream)
  );

  weft_decoder #(BusBytes) u_decoder (
      .clk_i,
      .clear_i,
      .job_i,
      .free_i(free),
      .stream_valid_i(stream_valid),
      .stream_ready_o(stream_ready),
      .stream_i(stream),
      .beat_valid_i(beat_valid && !reading_back_q),
      .beat_ready_o(beat_ready),
      .beat_i(staged_o),
      .claim_o(claim),
      .metadata_bytes_o(decoded_metadata),
      .bad_data_o(bad_piece),
      .was_busy_o(decoder_was_busy_o),
      .valid_o(decoded_valid),
      .decoded_o(decoded),
      .stored_o(decoded_lanes),
      .values_o(decoded_values)
  );

  weft_expander #(
      .LineBytes(LineBytes),
      .Values(Values)
  ) u_expander (
      .clk_i,
      .clear_i,
      .valid_i(decoded_valid),
      .piece_i(decoded),
      .stored_i(decoded_lanes),
      .values_i(decoded_values),
      .fill_o,
      .line_o(fill_data_o),
      .written_bytes_o(written_bytes)
  );

  for (genvar buffer = 0; buffer < BufferCount; buffer++) begin : g_buffer
    if (buffer == int'(BufferScores)) begin : g_ring
      assign {free[buffer], loaded[buffer], read_half[buffer]} = {score_slot_free_i, 2'b00};
    end else begin : g_halves
      weft_double_buffer u_halves (
          .clk_i,
          .clear_i,
          .free_o(free[buffer]),
          .claim_i(claim[buffer]),
          .filled_i(fill_o.last && int'(buffer_of(fill_o.target)) == buffer),
          .loaded_o(loaded[buffer]),
          .take_i(engine_take_i[buffer] || storer_take_i[buffer]),
          .read_half_o(read_half[buffer])
      );
    end
  end

  `WEFT_ASSERT(!read_back_i || read_ready, "the result is read back before all else is read")
  `WEFT_ASSERT(((engine_take_i | storer_take_i) & ~loaded) == '0, "a buffer is taken too soon")
endmodule
