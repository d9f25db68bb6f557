// A model of a RAM with a port for the core, and an AXI4 port for Weft that serves one read burst
// and one write burst at a time. It starts with the file that `+firmware=` names.
module soc_ram #(
    parameter int Bytes = 2 ** 20,
    parameter int BusBytes = 16
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic        valid_i,
    output logic        ready_o,
    input  logic [31:0] address_i,
    input  logic [3:0]  strobes_i,
    input  logic [31:0] data_i,
    output logic [31:0] data_o,

    input  logic                  m_axi_arvalid,
    output logic                  m_axi_arready,
    input  logic                  m_axi_arid,
    input  logic [31:0]           m_axi_araddr,
    input  logic [7:0]            m_axi_arlen,
    output logic                  m_axi_rvalid,
    input  logic                  m_axi_rready,
    output logic                  m_axi_rid,
    output logic [8*BusBytes-1:0] m_axi_rdata,
    output logic [1:0]            m_axi_rresp,
    output logic                  m_axi_rlast,
    input  logic                  m_axi_awvalid,
    output logic                  m_axi_awready,
    input  logic                  m_axi_awid,
    input  logic [31:0]           m_axi_awaddr,
    input  logic                  m_axi_wvalid,
    output logic                  m_axi_wready,
    input  logic [8*BusBytes-1:0] m_axi_wdata,
    input  logic [BusBytes-1:0]   m_axi_wstrb,
    input  logic                  m_axi_wlast,
    output logic                  m_axi_bvalid,
    input  logic                  m_axi_bready,
    output logic                  m_axi_bid,
    output logic [1:0]            m_axi_bresp
);
  localparam logic [1:0] Okay = 2'b00, DecodeError = 2'b11;

  logic [7:0] bytes[Bytes];
  logic [31:0] read_address_q, read_address, write_address_q;
  logic [7:0] beats_left_q;
  logic begins_read;
  string firmware;

  initial begin
    if ($value$plusargs("firmware=%s", firmware)) $readmemh(firmware, bytes);
    else $fatal(1, "name the firmware with +firmware=FILE");
  end

  assign m_axi_rlast = beats_left_q == '0;
  assign m_axi_arready = !m_axi_rvalid || (m_axi_rready && m_axi_rlast);
  assign m_axi_awready = !m_axi_wready && !m_axi_bvalid;
  assign begins_read = m_axi_arvalid && m_axi_arready;
  assign read_address = begins_read ? m_axi_araddr : read_address_q + BusBytes;

  always_ff @(posedge clk_i) begin
    ready_o <= valid_i && !ready_o;
    if (valid_i && !ready_o) begin
      for (int i = 0; i < 4; i++) begin
        data_o[8*i+:8] <= bytes[address_i+i];
        if (strobes_i[i]) bytes[address_i+i] <= data_i[8*i+:8];
      end
    end

    if (begins_read || (m_axi_rvalid && m_axi_rready && !m_axi_rlast)) begin
      m_axi_rvalid <= 1'b1;
      if (begins_read) m_axi_rid <= m_axi_arid;
      beats_left_q <= begins_read ? m_axi_arlen : beats_left_q - 1'b1;
      read_address_q <= read_address;
      m_axi_rresp <= read_address < Bytes ? Okay : DecodeError;
      for (int i = 0; i < BusBytes; i++) m_axi_rdata[8*i+:8] <= bytes[read_address+i];
    end else if (m_axi_rready) begin
      m_axi_rvalid <= 1'b0;
    end

    if (m_axi_awvalid && m_axi_awready) begin
      m_axi_wready <= 1'b1;
      m_axi_bid <= m_axi_awid;
      m_axi_bresp <= m_axi_awaddr < Bytes ? Okay : DecodeError;
      write_address_q <= m_axi_awaddr;
    end else if (m_axi_wvalid && m_axi_wready) begin
      for (int i = 0; i < BusBytes; i++) begin
        if (m_axi_wstrb[i] && m_axi_bresp == Okay) bytes[write_address_q+i] <= m_axi_wdata[8*i+:8];
      end
      write_address_q <= write_address_q + BusBytes;
      {m_axi_wready, m_axi_bvalid} <= {!m_axi_wlast, m_axi_wlast};
    end else if (m_axi_bready) begin
      m_axi_bvalid <= 1'b0;
    end

    if (!rst_ni) {ready_o, m_axi_rvalid, m_axi_wready, m_axi_bvalid} <= '0;
  end
endmodule
