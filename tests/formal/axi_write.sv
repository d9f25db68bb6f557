// The write port keeps AXI4's rules against any slave that does. Each burst has as many beats as
// its address says, whichever of the two channels the slave takes first.
module axi_write
  import weft_pkg::*;
(
    input logic         clk_i,
    input logic         clear_i,
    input logic         abort_i,
    input write_t       write_i,
    input logic [127:0] data_i,
    input logic [15:0]  strobes_i,
    input logic         m_axi_awready,
    input logic         m_axi_wready,
    input logic         m_axi_bvalid,
    input logic [1:0]   m_axi_bresp
);
  localparam logic [4:0] Queue = 5'(WriteQueue);
  localparam logic [5:0] MostBursts = 6'(WriteBursts);

  write_status_t status;
  logic [31:0] m_axi_awaddr;
  logic [7:0] m_axi_awlen, length, length_q, beats_q;
  logic [127:0] m_axi_wdata;
  logic [15:0] m_axi_wstrb;
  logic [5:0] unanswered_q;
  logic m_axi_awvalid, m_axi_wvalid, m_axi_wlast, aw_waited, aw_holds, aw_moves;
  logic w_waited, w_holds, w_moves, address_ahead_q, data_ahead_q;
  logic has_address, has_data, open, shown;

  weft_write_port u_port (
      .status_o(status),
      .m_axi_awid(),
      .m_axi_awsize(),
      .m_axi_awburst(),
      .m_axi_bready(),
      .m_axi_bid(1'b0),
      .*
  );

  channel_watch #(
      .Width(40)
  ) u_aw (
      .clk_i,
      .reset_i(clear_i),
      .valid_i(m_axi_awvalid),
      .ready_i(m_axi_awready),
      .payload_i({m_axi_awaddr, m_axi_awlen}),
      .waited_o(aw_waited),
      .holds_o(aw_holds),
      .moves_o(aw_moves)
  );

  channel_watch #(
      .Width(145)
  ) u_w (
      .clk_i,
      .reset_i(clear_i),
      .valid_i(m_axi_wvalid),
      .ready_i(m_axi_wready),
      .payload_i({m_axi_wdata, m_axi_wstrb, m_axi_wlast}),
      .waited_o(w_waited),
      .holds_o(w_holds),
      .moves_o(w_moves)
  );

  // The burst as the slave sees it.
  assign has_address = address_ahead_q || aw_moves;
  assign has_data = data_ahead_q || (w_moves && m_axi_wlast);
  assign length = address_ahead_q ? length_q : m_axi_awlen;
  assign open = aw_waited || address_ahead_q;
  assign shown = m_axi_awvalid || address_ahead_q;

  always_ff @(posedge clk_i) begin
    length_q <= length;
    address_ahead_q <= !clear_i && has_address && !has_data;
    data_ahead_q <= !clear_i && has_data && !has_address;
    beats_q <= clear_i || (has_address && has_data) ? '0 : beats_q + 8'(w_moves);
    unanswered_q <= clear_i ? '0 : unanswered_q + 6'(has_address && has_data) - 6'(m_axi_bvalid);
  end

  logic power_up = 1'b1;
  always_ff @(posedge clk_i) power_up <= 1'b0;

  always_comb begin : assumptions
    // The packer keeps to its credits, which the port asserts in every simulation.
    assume (!power_up || clear_i);
    assume (!write_i.beat_valid || u_port.beat_room);
    assume (!write_i.burst_valid || u_port.burst_room);
    // The slave answers a burst after its address and its last beat.
    assume (!m_axi_bvalid || unanswered_q != '0);
  end

  always_comb if (!power_up) begin : claims
    aw_holds_still: assert (aw_holds);
    w_holds_still: assert (w_holds);
    silent_in_reset: assert (!clear_i || !(m_axi_awvalid || m_axi_wvalid));
    address_does_not_wait_for_ready:
    assert (clear_i || abort_i || !u_port.burst_valid || unanswered_q == MostBursts || shown);
    data_does_not_wait_for_ready:
    assert (clear_i || !shown || !u_port.beat_valid || data_ahead_q || m_axi_wvalid);
    aligned_and_short: assert (!m_axi_awvalid || (m_axi_awaddr[3:0] == '0 && m_axi_awlen < 8'd16));
    one_address_for_a_burst: assert (!m_axi_awvalid || !address_ahead_q);
    beats_belong_to_a_burst:
    assert (!m_axi_wvalid || (shown && !data_ahead_q && beats_q <= length));
    last_beat_is_marked: assert (!m_axi_wvalid || m_axi_wlast == (beats_q == length));
    responses_are_bounded: assert (unanswered_q <= MostBursts - 6'(open));
    quiet_if_nothing_is_owed: assert (status.quiet == (!open && unanswered_q == '0));
    nothing_new_after_abort: assert (!abort_i || open || !(m_axi_awvalid || m_axi_wvalid));
  end

  always_comb if (!power_up) begin : lemmas
    queues_do_not_overflow:
    assert (u_port.u_beats.pushed_q - u_port.u_beats.popped_q <= Queue
        && u_port.u_bursts.pushed_q - u_port.u_bursts.popped_q <= Queue);
    same_progress:
    assert (u_port.begun_q == open && u_port.address_done_q == address_ahead_q
        && u_port.data_done_q == data_ahead_q);
    same_burst:
    assert (!open || (u_port.burst_valid && m_axi_awlen == length_q && !(aw_waited
        && address_ahead_q)));
    same_beats:
    assert (data_ahead_q ? aw_waited : beats_q == 8'(u_port.sent_q)
        && beats_q <= (open ? length_q : '0));
    bursts_are_counted: assert (u_port.in_flight_q == unanswered_q + 6'(address_ahead_q));
    beat_waits_in_a_burst: assert (!w_waited || (open && u_port.beat_valid && !data_ahead_q));
  end

  always_comb if (!power_up) begin : covers
    data_goes_first: cover (data_ahead_q && aw_moves && beats_q == 8'd2);
    burst_ends_after_an_abort: cover (address_ahead_q && w_waited && has_data && abort_i);
    two_await_their_response: cover (unanswered_q == 6'd2 && m_axi_bvalid);
  end
endmodule
