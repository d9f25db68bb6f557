// The read port keeps AXI4's rules against any slave that does, asks for just the beats of each
// stream, and has room for every beat that it asks for.
module axi_read
  import weft_pkg::*;
(
    input logic         clk_i,
    input logic         clear_i,
    input logic         abort_i,
    input logic         pointer_valid_i,
    input logic [27:0]  pointer_beat_i,
    input logic         read_valid_i,
    input read_t        read_i,
    input logic         beat_ready_i,
    input logic         m_axi_arready,
    input logic         m_axi_rvalid,
    input logic         m_axi_rid,
    input logic [127:0] m_axi_rdata,
    input logic [1:0]   m_axi_rresp,
    input logic         m_axi_rlast
);
  localparam logic [8:0] Queue = 9'(ReadQueue), Pointers = 9'(2 * RunQueue);

  logic [31:0] m_axi_araddr;
  logic [7:0] m_axi_arlen;
  logic [27:0] due_beat, due_beats, stream_beat_q, stream_beats_q;
  logic [8:0] beats, shown_beats, owed_beats_q, owed_bursts_q, owed_pointers_q, held_q;
  logic m_axi_arvalid, m_axi_arid, quiet, stream_ready, beat_valid, waited, holds, moves;
  logic fresh, fresh_data, data_comes, pointer_comes, starts, beat_leaves, aborted_q, had_work_q;

  weft_read_port u_port (
      .quiet_o(quiet),
      .bus_error_o(),
      .pointer_ready_o(),
      .pointers_valid_o(),
      .read_ready_o(stream_ready),
      .beat_valid_o(beat_valid),
      .beat_o(),
      .m_axi_arsize(),
      .m_axi_arburst(),
      .m_axi_rready(),
      .*
  );

  channel_watch #(
      .Width(41)
  ) u_ar (
      .clk_i,
      .reset_i(clear_i),
      .valid_i(m_axi_arvalid),
      .ready_i(m_axi_arready),
      .payload_i({m_axi_arid, m_axi_araddr, m_axi_arlen}),
      .waited_o(waited),
      .holds_o(holds),
      .moves_o(moves)
  );

  assign starts = read_valid_i && stream_ready;
  assign beat_leaves = beat_valid && beat_ready_i;
  assign beats = 9'(m_axi_arlen) + 1'b1;
  assign shown_beats = u_port.asking_q && !m_axi_arid ? beats : '0;
  assign fresh = u_port.asking_q && !waited;
  assign fresh_data = fresh && !m_axi_arid;
  assign data_comes = m_axi_rvalid && !m_axi_rid;
  assign pointer_comes = m_axi_rvalid && m_axi_rid;
  // What is left of the stream, after the bursts shown so far.
  assign due_beat = stream_beat_q + (fresh_data ? 28'(beats) : '0);
  assign due_beats = stream_beats_q - (fresh_data ? 28'(beats) : '0);

  always_ff @(posedge clk_i) begin
    aborted_q <= abort_i;
    had_work_q <= !clear_i && !abort_i && quiet && held_q == '0
        && (pointer_valid_i || !stream_ready);
    stream_beat_q <= starts ? read_i.address[31:4] : due_beat;
    stream_beats_q <=
        starts ? 28'((32'(read_i.address[3:0]) + read_i.bytes + 32'd15) >> 4) : due_beats;
    owed_beats_q <= owed_beats_q + (moves ? shown_beats : '0) - 9'(data_comes);
    owed_bursts_q <= owed_bursts_q + 9'(moves && !m_axi_arid) - 9'(data_comes && m_axi_rlast);
    owed_pointers_q <= owed_pointers_q + 9'(moves && m_axi_arid) - 9'(pointer_comes);
    held_q <= held_q + 9'(data_comes) - 9'(beat_leaves);
    if (clear_i) {stream_beats_q, owed_beats_q, owed_bursts_q, owed_pointers_q, held_q} <= '0;
  end

  logic power_up = 1'b1;
  always_ff @(posedge clk_i) power_up <= 1'b0;

  always_comb begin : assumptions
    // The loader.
    assume (!power_up || clear_i);
    assume (!pointer_valid_i || owed_pointers_q + 9'(u_port.asking_q && m_axi_arid) < Pointers);
    // The slave answers only what it was asked, and the two IDs in any order.
    assume (!pointer_comes || (owed_pointers_q != '0 && m_axi_rlast));
    assume (!data_comes || (m_axi_rlast ? owed_bursts_q > 9'd1 || owed_beats_q == 9'd1
        : owed_beats_q > owed_bursts_q));
  end

  always_comb begin : hints
    long_read: assume (read_i.address[3:0] == '0 && read_i.address < 4096 && read_i.bytes == 4096);
  end

  always_comb if (!power_up) begin : claims
    ar_holds: assert (holds);
    silent_in_reset: assert (!clear_i || !m_axi_arvalid);
    valid_does_not_wait_for_ready: assert (!had_work_q || clear_i || m_axi_arvalid);
    aligned_and_short: assert (!u_port.asking_q || (m_axi_araddr[3:0] == '0 && beats <= 9'd16));
    within_4_kib: assert (!u_port.asking_q || 9'(m_axi_araddr[11:4]) + beats <= 9'd256);
    pointer_is_one_beat: assert (!u_port.asking_q || !m_axi_arid || beats == 9'd1);
    bursts_follow_the_stream:
    assert (!fresh_data || (m_axi_araddr[31:4] == stream_beat_q && 28'(beats) <= stream_beats_q));
    stream_ends_when_all_is_asked: assert (stream_ready == (due_beats == '0));
    room_for_all_that_is_asked:
    assert (11'(held_q) + 11'(owed_beats_q) + 11'(shown_beats) <= 11'(Queue));
    quiet_if_nothing_is_owed:
    assert (quiet == (!u_port.asking_q && owed_beats_q == '0 && owed_pointers_q == '0));
    nothing_new_after_abort: assert (!aborted_q || !fresh);
  end

  always_comb if (!power_up) begin : lemmas
    same_stream:
    assert (u_port.beats_left_q == due_beats && (stream_ready || u_port.beat_q == due_beat));
    shown_while_waiting: assert (!waited || u_port.asking_q);
    bursts_have_beats:
    assert (owed_bursts_q <= owed_beats_q && (owed_bursts_q != '0 || owed_beats_q == '0));
    pointers_are_bounded: assert (owed_pointers_q <= Pointers - 9'(u_port.asking_q && m_axi_arid));
    bursts_are_counted:
    assert (u_port.in_flight_q == owed_bursts_q + owed_pointers_q + 9'(u_port.asking_q));
    beats_are_reserved: assert (u_port.reserved_q == 13'(9'(held_q + owed_beats_q + shown_beats)));
    beats_are_queued:
    assert (held_q == (9'(u_port.u_beats.written_q) - 9'(u_port.u_beats.fetched_q)) % (2 * Queue)
        + 9'(beat_valid));
  end

  always_comb if (!power_up) begin : covers
    waits_through_an_abort: cover (waited && aborted_q && moves);
    pointer_overtakes_data: cover (pointer_comes && owed_bursts_q != '0 && beat_leaves);
    runs_out_of_room: cover (owed_beats_q == Queue && !stream_ready);
  end
endmodule
