// The AXI4 write channels. A burst starts only when all its beats are queued, so it never holds up
// the bus. After `abort_i` it finishes the burst that it has shown, and starts no other.
`include "pkg/weft_checks.svh"
module weft_write_port
  import weft_pkg::*;
#(
    parameter int BusBytes = weft_pkg::BusBytes
) (
    input  logic          clk_i,
    input  logic          clear_i,
    input  logic          abort_i,
    output write_status_t status_o,

    /* verilator lint_off UNUSEDSIGNAL */  // a beat's number is sized for the narrowest bus
    input write_t                write_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input logic [8*BusBytes-1:0] data_i,
    input logic [BusBytes-1:0]   strobes_i,

    output logic                  m_axi_awvalid,
    input  logic                  m_axi_awready,
    output logic                  m_axi_awid,
    output logic [31:0]           m_axi_awaddr,
    output logic [7:0]            m_axi_awlen,
    output logic [2:0]            m_axi_awsize,
    output logic [1:0]            m_axi_awburst,
    output logic                  m_axi_wvalid,
    input  logic                  m_axi_wready,
    output logic [8*BusBytes-1:0] m_axi_wdata,
    output logic [BusBytes-1:0]   m_axi_wstrb,
    output logic                  m_axi_wlast,
    input  logic                  m_axi_bvalid,
    output logic                  m_axi_bready,
    /* verilator lint_off UNUSEDSIGNAL */  // all writes have ID 0, and bit 1 alone tells an error
    input  logic                  m_axi_bid,
    input  logic [1:0]            m_axi_bresp
    /* verilator lint_on UNUSEDSIGNAL */
);
  localparam int ByteBits = $clog2(BusBytes);
  localparam int BeatBits = 32 - ByteBits;

  typedef struct packed {
    logic fence, last;
    logic [BeatBits-1:0] first_beat;
    logic [3:0] length;
  } queued_burst_t;

  queued_burst_t burst;
  logic [9*BusBytes-1:0] beat;
  logic [5:0] in_flight_q;
  logic [3:0] sent_q;
  logic burst_valid, beat_valid, active, begun_q, address_done_q, data_done_q;
  logic beat_room, burst_room;
  logic sent_all_q, address_sent, beat_sent, address_done, data_done, burst_done;

  assign m_axi_awid = 1'b0;
  assign m_axi_awsize = 3'(ByteBits);
  assign m_axi_awburst = 2'b01;  // INCR
  assign m_axi_bready = 1'b1;

  assign active = !clear_i
      && (begun_q || (burst_valid && !abort_i && in_flight_q != 6'(WriteBursts)));
  assign m_axi_awvalid = active && !address_done_q;
  assign m_axi_awaddr = burst_valid ? {burst.first_beat, ByteBits'(0)} : '0;
  assign m_axi_awlen = burst_valid ? 8'(burst.length) : '0;
  assign m_axi_wvalid = active && beat_valid && !data_done_q;
  assign {m_axi_wstrb, m_axi_wdata} = beat_valid ? beat : '0;
  assign m_axi_wlast = burst_valid && sent_q == burst.length;

  assign address_sent = m_axi_awvalid && m_axi_awready;
  assign beat_sent = m_axi_wvalid && m_axi_wready;
  assign address_done = address_done_q || address_sent;
  assign data_done = data_done_q || (beat_sent && m_axi_wlast);
  assign burst_done = address_done && data_done;
  // A beat's credit also stands for a place among the bursts, so the last waits for the address.
  assign status_o = '{
          beat_sent: burst_done || (beat_sent && !m_axi_wlast),
          fence_sent: burst_done && burst.fence,
          sent_all: sent_all_q,
          quiet: !begun_q && in_flight_q == '0,
          bus_error: m_axi_bvalid && m_axi_bresp[1]
      };

  // So few places are smaller in flip-flops than in RAMs.
  weft_fifo #(logic [9*BusBytes-1:0], WriteQueue) u_beats (
      .clk_i,
      .clear_i,
      .valid_i(write_i.beat_valid),
      .ready_o(beat_room),
      .data_i({strobes_i, data_i}),
      .valid_o(beat_valid),
      .ready_i(beat_sent),
      .data_o(beat)
  );

  weft_fifo #(queued_burst_t, WriteQueue) u_bursts (
      .clk_i,
      .clear_i,
      .valid_i(write_i.burst_valid),
      .ready_o(burst_room),
      .data_i({
        write_i.burst.fence, write_i.burst.last,
        write_i.burst.first_beat[BeatBits-1:0], write_i.burst.length
      }),
      .valid_o(burst_valid),
      .ready_i(burst_done),
      .data_o(burst)
  );

  always_ff @(posedge clk_i) begin
    if (clear_i || burst_done) begin
      begun_q <= 1'b0;
      address_done_q <= 1'b0;
      data_done_q <= 1'b0;
      sent_q <= '0;
      sent_all_q <= !clear_i && burst.last;
    end else begin
      begun_q <= active;
      address_done_q <= address_done;
      data_done_q <= data_done;
      sent_q <= sent_q + 4'(beat_sent);
    end
    in_flight_q <= clear_i ? '0 : in_flight_q + 6'(address_sent) - 6'(m_axi_bvalid);
  end

  `WEFT_ASSERT((beat_room || !write_i.beat_valid) && (burst_room || !write_i.burst_valid),
               "an item enters a full write queue")
  `WEFT_STAGES(WriteQueueCycles, 1)
endmodule
