// The AXI4 read channels. It cuts each read into bursts, and asks for a burst only
// when the beat queue has room for all of it, so it never holds up the R channel. Pointers, and the
// finisher's single beats, use ID 1 and go first. After `abort_i` it asks for nothing more.
module weft_read_port
  import weft_pkg::*;
#(
    parameter int BusBytes = weft_pkg::BusBytes
) (
    input  logic clk_i,
    input  logic clear_i,
    input  logic abort_i,
    output logic quiet_o,  // nothing is in flight
    output logic bus_error_o,

    input  logic                         pointer_valid_i,
    output logic                         pointer_ready_o,
    input  logic [31-$clog2(BusBytes):0] pointer_beat_i,
    output logic                         pointers_valid_o,  // they are in `m_axi_rdata`

    input  logic  read_valid_i,
    output logic  read_ready_o,
    input  read_t read_i,

    output logic                  beat_valid_o,
    input  logic                  beat_ready_i,
    output logic [8*BusBytes-1:0] beat_o,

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
    /* verilator lint_off UNUSEDSIGNAL */  // bit 1 alone tells an error
    input  logic [1:0]            m_axi_rresp,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic                  m_axi_rlast
);
  localparam int ByteBits = $clog2(BusBytes);
  localparam int BeatBits = 32 - ByteBits;
  localparam int BurstBits = $clog2(BurstBeats);

  logic [31-ByteBits:0] beat_q, beats_left_q;
  logic [12:0] to_boundary, burst_beats, reserved_q;
  logic [8:0] in_flight_q;
  logic asking_q, pointer_grant, data_grant;

  assign to_boundary = 13'(BurstBeats) - 13'(beat_q[BurstBits-1:0]);
  assign burst_beats = beats_left_q < BeatBits'(to_boundary) ? 13'(beats_left_q) : to_boundary;
  assign read_ready_o = beats_left_q == '0;

  assign m_axi_arvalid = asking_q && !clear_i;
  assign m_axi_arsize = 3'(ByteBits);
  assign m_axi_arburst = 2'b01;  // INCR
  assign m_axi_rready = 1'b1;
  assign pointer_ready_o = !abort_i && (!asking_q || m_axi_arready);
  assign pointer_grant = pointer_valid_i && pointer_ready_o;
  assign data_grant = pointer_ready_o && !pointer_valid_i && !read_ready_o
      && reserved_q + burst_beats <= 13'(ReadQueue);

  assign pointers_valid_o = m_axi_rvalid && m_axi_rid;
  assign bus_error_o = m_axi_rvalid && m_axi_rresp[1];
  assign quiet_o = in_flight_q == '0;

  weft_ram_fifo #(
      .Width(8 * BusBytes),
      .Depth(ReadQueue)
  ) u_beats (
      .clk_i,
      .clear_i,
      .valid_i(m_axi_rvalid && !m_axi_rid),
      .data_i(m_axi_rdata),
      .valid_o(beat_valid_o),
      .ready_i(beat_ready_i),
      .data_o(beat_o)
  );

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      asking_q <= 1'b0;
      m_axi_arid <= 1'b0;
      m_axi_araddr <= '0;
      m_axi_arlen <= '0;
      beats_left_q <= '0;
      reserved_q <= '0;
      in_flight_q <= '0;
    end else begin
      if (pointer_grant || data_grant) begin
        asking_q <= 1'b1;
        m_axi_arid <= pointer_valid_i;
        m_axi_araddr <= {pointer_valid_i ? pointer_beat_i : beat_q, ByteBits'(0)};
        m_axi_arlen <= pointer_valid_i ? '0 : 8'(burst_beats - 1'b1);
      end else if (m_axi_arready) begin
        asking_q <= 1'b0;
      end
      if (read_valid_i && read_ready_o) begin
        beat_q <= read_i.address[31:ByteBits];
        beats_left_q <=
            BeatBits'((read_i.address % BusBytes + read_i.bytes + 32'(BusBytes - 1)) >> ByteBits);
      end else if (data_grant) begin
        beat_q <= beat_q + BeatBits'(burst_beats);
        beats_left_q <= beats_left_q - BeatBits'(burst_beats);
      end
      reserved_q <= reserved_q + (data_grant ? burst_beats : '0)
          - 13'(beat_valid_o && beat_ready_i);
      in_flight_q <= in_flight_q + 9'(pointer_grant || data_grant)
          - 9'(m_axi_rvalid && m_axi_rlast);
    end
  end
endmodule
