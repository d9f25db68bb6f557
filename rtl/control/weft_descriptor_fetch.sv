// Reads a list's next descriptor, and holds it. It stands between the loader and the AXI read
// channels: its bursts go out before the job's first, so the first beats with ID 0 are its own.
`include "pkg/weft_checks.svh"
module weft_descriptor_fetch
  import weft_pkg::*;
#(
    parameter int BusBytes = weft_pkg::BusBytes
) (
    input  logic                     clk_i,
    input  logic                     clear_i,  // while neither a job nor a list runs
    input  logic [31:DescriptorBits] list_address_i,
    input  logic                     fetch_i,  // as a list starts, or just before a job
    output logic                     fetching_o,
    output logic                     failed_o,
    output descriptor_t              next_o,

    input  logic          loader_valid_i,
    output logic          loader_ready_o,
    input  read_request_t loader_request_i,
    output logic          loader_rvalid_o,

    output logic                  m_axi_arvalid,
    input  logic                  m_axi_arready,
    output logic                  m_axi_arid,
    output logic [31:0]           m_axi_araddr,
    output logic [7:0]            m_axi_arlen,
    input  logic                  m_axi_rvalid,
    input  logic                  m_axi_rid,
    input  logic [8*BusBytes-1:0] m_axi_rdata,
    /* verilator lint_off UNUSEDSIGNAL */  // bit 1 alone tells an error
    input  logic [1:0]            m_axi_rresp
    /* verilator lint_on UNUSEDSIGNAL */
);
  localparam int Beats = DescriptorBytes / BusBytes;
  localparam int BurstBytes = BusBytes * (Beats < BurstBeats ? Beats : BurstBeats);
  localparam int KeptBeats = ($bits(descriptor_t) + 8 * BusBytes - 1) / (8 * BusBytes);

  if (KeptBeats > Beats) begin : g_too_many_fields
    $fatal(1, "The descriptor's fields take more than descriptor_bytes");
  end

  logic [31:$clog2(BurstBytes)] burst_q;
  logic [$clog2(Beats)-1:0] beat_q;
  /* verilator lint_off UNUSEDSIGNAL */  // the last beat's rest
  logic [KeptBeats-1:0][8*BusBytes-1:0] beats_q;
  /* verilator lint_on UNUSEDSIGNAL */
  logic [31:0] address;
  logic asking_q, asks, receives;

  assign address = {burst_q, $clog2(BurstBytes)'(0)};
  assign asks = asking_q && !clear_i;
  assign receives = fetching_o && m_axi_rvalid && !m_axi_rid;
  assign next_o = $bits(descriptor_t)'(beats_q);

  assign m_axi_arvalid = asks || loader_valid_i;
  assign {m_axi_arid, m_axi_araddr, m_axi_arlen} =
      asks ? {1'b0, address, 8'(BurstBytes / BusBytes - 1)} : loader_request_i;
  assign loader_ready_o = m_axi_arready && !asks;
  assign loader_rvalid_o = m_axi_rvalid && !receives;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      burst_q <= $bits(burst_q)'(list_address_i) << $clog2(DescriptorBytes / BurstBytes);
      beat_q <= '0;
      {asking_q, fetching_o, failed_o} <= '0;
    end else begin
      if (asks && m_axi_arready) begin
        burst_q <= burst_q + 1'b1;
        asking_q <= address % DescriptorBytes != DescriptorBytes - BurstBytes;
      end
      if (receives) begin
        beat_q <= beat_q + 1'b1;
        fetching_o <= beat_q != '1;
        if (m_axi_rresp[1]) failed_o <= 1'b1;
      end
    end
    if (fetch_i) {asking_q, fetching_o} <= '1;
    if (receives) begin
      for (int beat = 0; beat < KeptBeats; beat++) begin
        if (int'(beat_q) == beat) beats_q[beat] <= m_axi_rdata;
      end
    end
  end

  `WEFT_ASSERT(!(fetch_i && (fetching_o || loader_valid_i)),
               "a descriptor is fetched while other reads are under way")
endmodule
