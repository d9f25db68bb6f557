// The simulation's top: the accelerator, of which it sees only the pins.
//
// The harness gives each input one cycle ahead, and a register here applies it. Inputs then change
// on the rising edge, as in a real system, and no logic has to be evaluated again for them.
module weft_sim_top #(
    parameter int Rows            = 8,
    parameter int Columns         = 8,
    parameter int Dataflow        = 0,
    parameter int Banks           = 2 * Rows * Columns,
    parameter int IntersectWindow = weft_pkg::Window,
    parameter int IntersectDepth  = weft_pkg::WindowDepth,
    parameter int BufferBytes     = weft_pkg::BufferBytes,
    parameter int BusBytes        = weft_pkg::BusBytes
) (
    input logic clk_i,

    /* verilator tracing_off */
    input logic                  next_rst_ni,
    input logic                  next_s_axil_awvalid,
    input logic [          11:0] next_s_axil_awaddr,
    input logic                  next_s_axil_wvalid,
    input logic [          31:0] next_s_axil_wdata,
    input logic [           3:0] next_s_axil_wstrb,
    input logic                  next_s_axil_bready,
    input logic                  next_s_axil_arvalid,
    input logic [          11:0] next_s_axil_araddr,
    input logic                  next_s_axil_rready,
    input logic                  next_m_axi_arready,
    input logic                  next_m_axi_rvalid,
    input logic                  next_m_axi_rid,
    input logic [8*BusBytes-1:0] next_m_axi_rdata,
    input logic [           1:0] next_m_axi_rresp,
    input logic                  next_m_axi_rlast,
    input logic                  next_m_axi_awready,
    input logic                  next_m_axi_wready,
    input logic                  next_m_axi_bvalid,
    input logic                  next_m_axi_bid,
    input logic [           1:0] next_m_axi_bresp,

    output logic                  irq_o,
    output logic                  s_axil_awready,
    output logic                  s_axil_wready,
    output logic                  s_axil_bvalid,
    output logic [           1:0] s_axil_bresp,
    output logic                  s_axil_arready,
    output logic                  s_axil_rvalid,
    output logic [          31:0] s_axil_rdata,
    output logic [           1:0] s_axil_rresp,
    output logic                  m_axi_arvalid,
    output logic                  m_axi_arid,
    output logic [          31:0] m_axi_araddr,
    output logic [           7:0] m_axi_arlen,
    output logic [           2:0] m_axi_arsize,
    output logic [           1:0] m_axi_arburst,
    output logic                  m_axi_rready,
    output logic                  m_axi_awvalid,
    output logic                  m_axi_awid,
    output logic [          31:0] m_axi_awaddr,
    output logic [           7:0] m_axi_awlen,
    output logic [           2:0] m_axi_awsize,
    output logic [           1:0] m_axi_awburst,
    output logic                  m_axi_wvalid,
    output logic [8*BusBytes-1:0] m_axi_wdata,
    output logic [  BusBytes-1:0] m_axi_wstrb,
    output logic                  m_axi_wlast,
    output logic                  m_axi_bready,

    output logic busy_o
);
  logic         rst_ni = 0;
  logic         s_axil_awvalid = 0;
  logic [ 11:0] s_axil_awaddr;
  logic         s_axil_wvalid = 0;
  logic [ 31:0] s_axil_wdata;
  logic [  3:0] s_axil_wstrb;
  logic         s_axil_bready;
  logic         s_axil_arvalid = 0;
  logic [ 11:0] s_axil_araddr;
  logic         s_axil_rready;
  logic         m_axi_arready;
  logic         m_axi_rvalid = 0;
  logic         m_axi_rid;
  logic [8*BusBytes-1:0] m_axi_rdata;
  logic [  1:0] m_axi_rresp;
  logic         m_axi_rlast;
  logic         m_axi_awready;
  logic         m_axi_wready;
  logic         m_axi_bvalid = 0;
  logic         m_axi_bid;
  logic [  1:0] m_axi_bresp;
  /* verilator tracing_on */

  always_ff @(posedge clk_i) begin
    rst_ni         <= next_rst_ni;
    s_axil_awvalid <= next_s_axil_awvalid;
    s_axil_awaddr  <= next_s_axil_awaddr;
    s_axil_wvalid  <= next_s_axil_wvalid;
    s_axil_wdata   <= next_s_axil_wdata;
    s_axil_wstrb   <= next_s_axil_wstrb;
    s_axil_bready  <= next_s_axil_bready;
    s_axil_arvalid <= next_s_axil_arvalid;
    s_axil_araddr  <= next_s_axil_araddr;
    s_axil_rready  <= next_s_axil_rready;
    m_axi_arready  <= next_m_axi_arready;
    m_axi_rvalid   <= next_m_axi_rvalid;
    m_axi_rid      <= next_m_axi_rid;
    m_axi_rdata    <= next_m_axi_rdata;
    m_axi_rresp    <= next_m_axi_rresp;
    m_axi_rlast    <= next_m_axi_rlast;
    m_axi_awready  <= next_m_axi_awready;
    m_axi_wready   <= next_m_axi_wready;
    m_axi_bvalid   <= next_m_axi_bvalid;
    m_axi_bid      <= next_m_axi_bid;
    m_axi_bresp    <= next_m_axi_bresp;
  end

  weft_top #(
      .Rows           (Rows),
      .Columns        (Columns),
      .Dataflow       (Dataflow),
      .Banks          (Banks),
      .IntersectWindow(IntersectWindow),
      .IntersectDepth (IntersectDepth),
      .BufferBytes    (BufferBytes),
      .BusBytes       (BusBytes)
  ) dut (
      .test_enable_i(1'b0),
      .*
  );

  // A job or a list runs from its start until the interrupt, which the harness always enables.
  logic starts, started_q = 0;
  assign starts = s_axil_wvalid && s_axil_wready && s_axil_wstrb[0] && s_axil_wdata[0]
      && (s_axil_awaddr[11:2] == weft_pkg::RegStart[11:2]
          || s_axil_awaddr[11:2] == weft_pkg::RegStartList[11:2]);
  assign busy_o = started_q && !irq_o;
  always_ff @(posedge clk_i) started_q <= rst_ni && (starts || busy_o);

  // For the reader of a trace: 0 in a job's first busy cycle.
  logic [63:0] cycle = 0;
  always_ff @(posedge clk_i) cycle <= busy_o ? cycle + 1 : 0;

  // What an edge in this cycle adds to a gate's signature; docs/timing.md, "Clock gates".
  /* verilator tracing_off */
  logic [31:0] spread, key, edge_weight_low, edge_weight_high;
  assign spread = (cycle[36:5] + 1) * 32'h9e37_79b9;
  assign key = (spread ^ spread >> 15) * 32'h85eb_ca6b | 1;
  assign edge_weight_low = key << cycle[4:0];
  assign edge_weight_high = key >> 1 >> ~cycle[4:0];
endmodule
